package provision

import (
	"maps"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/topology"
)

// minInSync is the topic config that a test sets to 1, to suit its single broker.
const minInSync = "min.insync.replicas"

// OverSnapshot returns the options, with each unset value taken from the snapshot. The result must not be saved.
func (o Options) OverSnapshot(s *topology.Snapshot) Options {
	recorded := Options{ExactlyOnce: s.IsExactlyOnce() && !o.NotExactlyOnce}
	if topic := s.Application().Value(topology.DeadLetterSetting); topology.IsTopicName(topic) {
		recorded.DeadLetterTopic = topic
	}
	return o.Over(recorded)
}

// computedConfigs lists the configs that Kafka sets for one store. A topic.* setting does not override them.
var computedConfigs = map[analyzer.StoreKind][]string{
	analyzer.Window:     {"retention.ms"},
	analyzer.Session:    {"retention.ms"},
	analyzer.JoinWindow: {"retention.ms"},
	analyzer.Versioned:  {"min.compaction.lag.ms"},
}

// withRecordedConfig applies the application's topic.* settings and then the store's own configs, in Kafka's order.
func (p *Plan) withRecordedConfig(a *analyzer.Analysis, topic analyzer.InternalTopic, defaults []Config) []Config {
	values := map[string]Value{}
	for _, config := range defaults {
		values[config.Name] = config.Value
	}
	shared := a.Topology.Snapshot.Application().WithPrefix(topology.TopicConfigPrefix)
	maps.DeleteFunc(shared, func(name, _ string) bool { return slices.Contains(computedConfigs[topic.Store.Kind], name) })
	if shared[minInSync] == "1" {
		delete(shared, minInSync)
		p.warnOnce("The snapshot has topic." + minInSync + "=1, as tests with one broker do. The topics get the brokers' default instead.")
	}
	maps.Copy(shared, a.Topology.Snapshot.Of(topology.OfStore, topic.StoreName).WithPrefix(topology.ChangelogKeyPrefix))
	for _, name := range slices.Sorted(maps.Keys(shared)) {
		if isPlainConfig(name, shared[name]) {
			values[name] = text(shared[name])
		} else {
			p.warnOnce("The snapshot has a topic config that Topolens cannot use. Compare the configs below with your code.")
		}
	}
	configs := make([]Config, 0, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		configs = append(configs, Config{name, values[name]})
	}
	return configs
}

// isPlainConfig reports whether the config was read, and has only the characters of Kafka's topic configs.
// Anything else could break out of a script.
func isPlainConfig(name, value string) bool {
	return topology.IsTopicName(name) && value != topology.UnknownFact && topology.HasOnlyNameChars(valueSigns.Replace(value))
}

var valueSigns = strings.NewReplacer(",", "", ":", "", "*", "", " ", "", "+", "")

func (p *Plan) warnOnce(warning string) {
	if !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}

// assumptionsNote says what the plan assumes about the code, or that it comes from a snapshot.
func assumptionsNote(analyses []*analyzer.Analysis) string {
	if slices.ContainsFunc(analyses, func(a *analyzer.Analysis) bool { return a.Topology.Snapshot == nil || a.HasOpenFacts() }) {
		return "Unless your settings say otherwise, Topolens assumes that each store has logging enabled, no table is versioned, " +
			"no repartition has an explicit partition count, and your code sets no topic configs."
	}
	return "The kinds of store, the retentions and the topic configs come from the snapshot."
}
