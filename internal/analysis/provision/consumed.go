package provision

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/topology"
)

// consumedTopics are the topics on which the application commits offsets, without the internal topics.
type consumedTopics struct {
	inputs       []string
	intermediate []string // topics that the application also writes
	byPattern    bool     // a source reads by pattern, so the description does not name every input
}

func consumedTopicsOf(analyses []*analyzer.Analysis, options Options) (r consumedTopics) {
	read := map[string]bool{}
	written := map[string]bool{}
	var patterns []*regexp.Regexp
	if options.DeadLetterTopic != "" {
		written[options.DeadLetterTopic] = true
	}
	for _, a := range analyses {
		for node := range a.Topology.Nodes() {
			if node.IsPatternSource() {
				r.byPattern = true
				// If Go cannot compile the pattern, an output that it matches is treated as an input.
				if pattern, err := regexp.Compile("^(?:" + node.Pattern + ")$"); err == nil {
					patterns = append(patterns, pattern)
				}
			}
			for topic := range strings.SplitSeq(options.TopicsOf[node.Name], ",") {
				topic = strings.TrimSpace(topic)
				if topology.IsTopicName(topic) {
					read[topic] = read[topic] || node.IsPatternSource()
					written[topic] = written[topic] || node.IsDynamicSink()
				}
			}
		}
		for _, topic := range a.Topics {
			if !topic.IsInternal() {
				// A global store commits no offsets.
				read[topic.Name] = read[topic.Name] || len(topic.Sources) > 0 && !topic.Sources[0].SubTopology.Global
				written[topic.Name] = written[topic.Name] || len(topic.Sinks) > 0
			}
		}
	}
	for _, topic := range slices.Sorted(maps.Keys(written)) {
		matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(topic) }
		switch {
		case written[topic] && (read[topic] || slices.ContainsFunc(patterns, matches)):
			r.intermediate = append(r.intermediate, topic)
		case read[topic]:
			r.inputs = append(r.inputs, topic)
		}
	}
	return r
}
