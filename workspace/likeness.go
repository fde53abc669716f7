package workspace

import (
	"maps"
	"slices"

	"topolens/topology"
)

// Likeness says whether two texts are about one application.
type Likeness string

// The answers of Compare.
const (
	Same    Likeness = "same"
	Other   Likeness = "other"
	Unclear Likeness = "unclear" // the given text cannot be read, or is too incomplete to tell
)

// traits are what tells an application from its neighbours, and outlasts most changes to it.
type traits struct {
	ids, reads, writes, stores map[string]bool
	incomplete                 bool
}

func traitsOf(apps []*Application) traits {
	t := traits{ids: map[string]bool{}, reads: map[string]bool{}, writes: map[string]bool{}, stores: map[string]bool{}}
	for _, app := range apps {
		if !app.IDIsLabel {
			t.ids[app.ID] = true
		}
		for i := range app.Topologies {
			d, err := app.Topologies[i].Description()
			if t.incomplete = t.incomplete || err != nil || len(d.Problems) > 0; err == nil {
				t.add(d.Topology)
			}
		}
	}
	return t
}

func (t traits) add(top *topology.Topology) {
	for _, topic := range top.Topics() {
		if topic.Role == topology.Input {
			t.reads[topic.Name] = true
		} else if !topic.IsInternal() {
			t.writes[topic.Name] = true
		}
	}
	for _, store := range top.Stores() {
		if !topology.HasGeneratedPart(store.Name) {
			t.stores[store.Name] = true
		}
	}
	for node := range top.Nodes() {
		if node.IsPatternSource() {
			t.reads[node.Pattern] = true
		}
	}
}

// Compare says whether a given text is about the known application. It goes by the ids if both state them.
// Otherwise most of the inputs must agree, and most of the outputs too, since many applications read the same
// topics. With no outputs, the stores must.
func Compare(known, given []*Application) Likeness {
	a, b := traitsOf(known), traitsOf(given)
	same := mostlyShared(a.reads, b.reads)
	switch {
	case len(a.ids) > 0 && len(b.ids) > 0:
		same = shared(a.ids, b.ids) > 0
	case len(given) == 0, b.incomplete && (len(b.reads) == 0 || shared(a.reads, b.reads) > 0):
		return Unclear
	case len(a.writes) > 0:
		same = same && mostlyShared(a.writes, b.writes)
	case !a.incomplete:
		same = same && len(b.writes) == 0 && mostlyShared(a.stores, b.stores)
	}
	if same {
		return Same
	}
	return Other
}

func shared(a, b map[string]bool) int {
	return len(slices.DeleteFunc(slices.Collect(maps.Keys(a)), func(name string) bool { return !b[name] }))
}

// mostlyShared measures by the smaller set, so that an application may grow.
func mostlyShared(a, b map[string]bool) bool {
	return len(a)+len(b) == 0 || 2*shared(a, b) > min(len(a), len(b))
}
