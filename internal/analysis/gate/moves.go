package gate

import (
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

// storeKey identifies a store across applications: by its name, or by its operator and inputs if the name is generated.
func storeKey(a *analyzer.Analysis, store *topology.Store) string {
	if !topology.HasGeneratedPart(store.Name) {
		return store.Name
	}
	owner := a.Owner(store)
	var inputs []string
	for _, node := range owner.SubTopology.Nodes {
		if node.Kind == topology.Source {
			inputs = append(inputs, stableFacts(node.Topics)...)
		}
	}
	slices.Sort(inputs)
	return string(owner.OperatorByName()) + "\x00" + strings.Join(inputs, "\x00")
}

// keyedStore is a store that only one version of an application has.
type keyedStore struct{ key, name string }

// unpairedStores lists the stores that only this version has. It skips global stores, which are restored from their topics.
func (app *Application) unpairedStores(analyses []*analyzer.Analysis) (stores []keyedStore) {
	if app.Status == Unchanged || app.Diff == nil && app.leftBehind != nil {
		return nil
	}
	for i, a := range analyses {
		for _, store := range a.Stores {
			if !store.Global && (app.Diff == nil || !app.Diff.Comparisons[i].Stores.Has(store)) {
				stores = append(stores, keyedStore{storeKey(a, store), store.Name})
			}
		}
	}
	return stores
}

// checkMovedStores finds the stores that move from one application to another, as when services are merged or split.
// On its own, each half of the move would only be a caution. everyone lists the applications of the whole repository.
func (r *Result) checkMovedStores(everyone func() []*Application) {
	var gainedBy map[string][]*Application
	for _, app := range r.Applications {
		for _, lost := range app.unpairedStores(app.oldAnalyses) {
			if gainedBy == nil {
				gainedBy = gainedStores(everyone())
			}
			takers := gainedBy[lost.key]
			at := slices.IndexFunc(takers, func(other *Application) bool { return other.ID != app.Old.ID })
			if at < 0 {
				continue
			}
			message := "Store " + words.Quote(lost.name) + " is removed from " + words.Quote(app.Old.Title()) + ", and " +
				words.Quote(takers[at].Title) + " adds a similar store. If you moved the store, it starts empty in its new application."
			app.add(storeChangesApplication, finding.Finding{
				Message: message, Ambiguous: true, Stores: []string{lost.name}, Facts: []string{takers[at].Title},
			})
		}
	}
}

func gainedStores(apps []*Application) map[string][]*Application {
	gainedBy := map[string][]*Application{}
	for _, app := range apps {
		for _, gained := range app.unpairedStores(app.analyses) {
			gainedBy[gained.key] = append(gainedBy[gained.key], app)
		}
	}
	return gainedBy
}
