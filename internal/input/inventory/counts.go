package inventory

import (
	"maps"
	"slices"

	"topolens/analyzer"
	"topolens/topology"
	"topolens/workspace"
)

// Matching lists the topics that a pattern source would subscribe to. It lists none if the pattern cannot be evaluated.
func (v *Inventory) Matching(source *topology.Node) (names []string) {
	pattern, err := source.CompilePattern()
	if source.Pattern == "" || err != nil {
		return nil
	}
	for name := range v.Topics {
		if pattern.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Settings returns the application's settings with the partition counts and changelog configs of the topics that it uses.
// The files win over a count that the settings give for an input or an output, so that an outdated setting hides no change.
func (v *Inventory) Settings(app *workspace.Application) analyzer.Settings {
	analyzed, _ := app.Analyze(analyzer.Options{}) // a description that cannot be read uses no topics
	s := app.Settings
	s.Partitions = maps.Clone(s.Partitions)
	used := map[string]topology.Listed{}
	use := func(name string, isInternal bool) {
		if topic := v.Topics[name]; topic.Partitions > 0 {
			used[name] = topic
			if !isInternal {
				delete(s.Partitions, name)
			}
		}
	}
	for _, a := range workspace.Analyses(analyzed) {
		for _, topic := range a.Topics {
			use(a.ClusterName(topic), topic.IsInternal())
		}
		for _, topic := range a.InternalTopics {
			use(topic.Name, true)
		}
		for node := range a.Topology.Nodes() {
			if node.IsPatternSource() {
				for _, name := range v.Matching(node) {
					use(name, false)
				}
			}
		}
	}
	return analyzer.Settings{}.WithListing(used).Over(s)
}
