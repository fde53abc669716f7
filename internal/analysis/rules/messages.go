package rules

import (
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

func subTopology(sub *topology.SubTopology) string { return strings.ToLower(sub.Title()) }

// aboutTopic returns a finding whose message starts with the name of the topic.
func aboutTopic(topic *topology.Topic, rest string, others ...topology.Key) finding.Finding {
	return finding.Finding{
		Line:     topic.Line(),
		Message:  words.Quote(topic.Name) + " " + rest,
		Subjects: append([]topology.Key{topic.Key()}, others...),
		Name:     topic.Name,
	}
}

// aboutStore returns a finding whose message starts with the name of the store.
func aboutStore(a *analyzer.Analysis, store *topology.Store, rest string) finding.Finding {
	owner := a.Owner(store)
	kind := "Store "
	if store.Global {
		kind = "Global store "
	}
	return finding.Finding{
		Line:     owner.Line,
		Message:  kind + words.Quote(store.Name) + " " + rest,
		Subjects: []topology.Key{store.Key(), owner.Key()},
		Name:     store.Name,
	}
}

func aboutNode(node *topology.Node, message string, others ...topology.Key) finding.Finding {
	return finding.Finding{Line: node.Line, Message: message, Subjects: append([]topology.Key{node.Key()}, others...), Name: node.Name}
}

// withNode appends the node's operator and its line or number to the message, and then rest.
func withNode(f finding.Finding, step *topology.Node, rest string) finding.Finding {
	return f.Naming(step.Key(), analyzer.NodeInWords(step), rest)
}

// withName is like withNode, but uses the node's full name if its line of code is unknown.
func withName(f finding.Finding, node *topology.Node, rest string) finding.Finding {
	switch {
	case !node.Location.IsKnown():
		return f.Naming(node.Key(), words.Quote(node.Name), rest)
	case node.Kind != topology.Processor && topology.HasGeneratedPart(node.Name): // the message has said "sink" or "source" already
		return f.Naming(node.Key(), strings.TrimSpace(analyzer.WhereNodeIs(node)), rest)
	}
	return withNode(f, node, rest)
}

// withCause is like withNode, and also moves the finding to the line of the node that causes it. The finding keeps its position in the
// list, because SARIF's fingerprints use that position to tell generated names apart.
func withCause(f finding.Finding, cause *topology.Node, rest string) finding.Finding {
	f.SortLine = f.Line
	f.Line = cause.Line
	f.Source = cause.Location
	return withNode(f, cause, rest)
}

func topicNames(topics []*topology.Topic) []string {
	names := make([]string, len(topics))
	for i, topic := range topics {
		names[i] = topic.Name
	}
	return names
}
