package running

import (
	"maps"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/input/recording"
	"topolens/topology"
	"topolens/workspace"
)

// usedTopics are the description's topics, which show whether a file belongs to the application. It is empty without a description.
type usedTopics struct {
	external map[string]bool // by real name, and by the name in consumer metrics
	internal map[string]bool // names without the application id, starting with the hyphen
	outputs  map[string]bool
	// isOpen is true if the topology has a pattern or a dynamic sink. isReadBack is true if it reads an internal topic.
	isOpen, isReadBack bool
}

func usedTopicsOf(app *workspace.Application) usedTopics {
	s := usedTopics{external: map[string]bool{}, internal: map[string]bool{}, outputs: map[string]bool{}, isOpen: app == nil}
	if app == nil {
		return s
	}
	analyzed, _ := app.Analyze(analyzer.Options{}) // an unreadable description has no topics
	for _, a := range analyzed {
		for _, topic := range a.Topics {
			if topic.IsInternal() {
				s.isReadBack = true
				continue
			}
			s.external[topic.Name] = true
			s.external[inMetrics(topic.Name)] = true
			s.outputs[topic.Name] = len(topic.Sinks) > 0
		}
		for _, topic := range a.InternalTopics {
			s.internal[strings.TrimPrefix(topic.Name, a.ApplicationID)] = true
		}
		for node := range a.Topology.Nodes() {
			s.isOpen = s.isOpen || node.IsPatternSource() || node.IsDynamicSink()
		}
	}
	return s
}

// inMetrics returns a topic's name as consumer metrics write it before Kafka 5.
func inMetrics(topic string) string { return strings.ReplaceAll(topic, ".", "_") }

func (s usedTopics) hasInternal(id string, topics []string) bool {
	return slices.ContainsFunc(topics, func(topic string) bool {
		rest, has := strings.CutPrefix(topic, id)
		return has && s.internal[rest]
	})
}

// mayBe reports whether an application with that id and those topics may be the described application.
func (s usedTopics) mayBe(id string, topics []string) bool {
	if len(topics) == 0 || len(s.external)+len(s.internal) == 0 || s.hasInternal(id, topics) {
		return true
	}
	// If it has internal topics but none of ours, it is another application, or the same code under another id.
	if slices.ContainsFunc(topics, func(topic string) bool { return isInternalName(topic) && !s.external[topic] }) && id != "" {
		return false
	}
	return s.isOpen || slices.ContainsFunc(topics, func(topic string) bool { return s.external[topic] })
}

func (s usedTopics) reads(id string, g *recording.Group) bool {
	topics := slices.Collect(maps.Keys(g.Partitions))
	// A plain consumer of the same input reads no repartition topic.
	return s.mayBe(id, topics) && (!s.isReadBack || id == "" || topics == nil || s.hasInternal(id, topics))
}

func (s usedTopics) runs(id string, t *recording.Thread) bool {
	topics := topicsOf(t)
	if named := recording.IDInName(t.Name); named != "" && id != "" {
		return named == id || s.hasInternal(id, topics)
	}
	return s.mayBe(id, topics)
}

func topicsOf(t *recording.Thread) []string {
	topics := slices.Concat(slices.Collect(maps.Keys(t.Read)), slices.Collect(maps.Keys(t.Written)), slices.Collect(maps.Keys(t.Lag)))
	for _, task := range t.Tasks {
		topics = slices.AppendSeq(slices.AppendSeq(topics, maps.Keys(task.Read)), maps.Keys(task.Written))
	}
	return topics
}

func isInternalName(topic string) bool {
	return strings.HasSuffix(topic, "-changelog") || topology.IsRepartitionName(topic) || topology.IsSubscriptionName(topic)
}
