package running

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/input/recording"
	"topolens/topology"
)

// way is how a record came to where it failed.
type way struct {
	source *topology.Node
	// ends are the nodes where it may have failed, and through those that it may have passed.
	ends, through []*topology.Node
	// isDeduced says that the stack trace gave the end, and isOpen that it may lie further on.
	isDeduced, isOpen bool
}

// processorOf has the class that runs an operator, where a stack trace tells it from the others.
var processorOf = map[topology.Operator]string{
	topology.Filter: "KStreamFilter", topology.NullKeyFilter: "KStreamFilter", topology.Map: "KStreamMap", topology.SelectKey: "KStreamMap",
	topology.MapValues: "KStreamMapValues", topology.FlatMap: "KStreamFlatMap", topology.FlatMapValues: "KStreamFlatMapValues",
	topology.Peek: "KStreamPeek", topology.Split: "KStreamBranch",
}

func mayRun(node *topology.Node, class string) bool {
	if node.Kind == topology.Sink || class == "SinkNode" {
		return node.Kind == topology.Sink && class == "SinkNode"
	}
	if own := processorOf[node.Operator()]; own != "" {
		return own == class
	}
	// Older releases run foreach as a peek.
	if node.Operator() == topology.Unknown || class == "KStreamPeek" && (node.Operator() == topology.Foreach || node.Operator() == topology.Print) {
		return true
	}
	for _, other := range processorOf {
		if other == class {
			return false
		}
	}
	return true
}

// wayOf is false if the failure names what the sub-topology does not have.
func (in *Report) wayOf(r *reported, a *analyzer.Analysis, sub *topology.SubTopology) (w way, fits bool) {
	if sub == nil {
		return w, false
	}
	var named *topology.Node
	var sinks []*topology.Node
	for _, node := range sub.Nodes {
		if node.Name == r.Node {
			named = node
		}
		uses := func(name string) bool {
			t := in.byName[name]
			return t != nil && t.Subject == node.UnnamedTopicKey() || slices.ContainsFunc(node.Topics, func(printed string) bool {
				// Without an id, only the end of an internal topic's name is known.
				topic := a.Topic(printed)
				return a.ClusterName(topic) == name || !a.IDIsKnown() && topic.IsInternal() && len(name) > len(printed) && name[len(name)-len(printed)-1:] == "-"+printed
			})
		}
		if node.Kind == topology.Source && (uses(r.Topic) || w.source == nil && node.IsPatternSource() && r.Topic != "") {
			w.source = node
		}
		if node.Kind == topology.Sink && r.SinkTopic != "" && (uses(r.SinkTopic) || node.IsDynamicSink()) {
			sinks = append(sinks, node)
		}
	}
	if r.Node != "" && named == nil || r.Topic != "" && w.source == nil {
		return w, false
	}
	if r.Topic == "" && r.Node == "" {
		w.source = sourceOfTrace(sub, r.Steps)
	}
	layers := walk(w.source, r.Steps)
	switch isVague := named == nil || named.Kind == topology.Source; {
	case sinks != nil:
		// A send fails later, while the task may be at another record.
		if w.ends = sinks; layers != nil && slices.ContainsFunc(layers[len(layers)-1], func(n *topology.Node) bool { return slices.Contains(sinks, n) }) {
			w.ends = slices.DeleteFunc(sinks, func(n *topology.Node) bool { return !slices.Contains(layers[len(layers)-1], n) })
		}
	case r.Stage == recording.Deserialization && w.source != nil:
		w.ends = []*topology.Node{w.source}
	case isVague && len(layers) > 1:
		w.ends, w.isDeduced = layers[len(layers)-1], true
	case named != nil:
		w.ends, w.isOpen = []*topology.Node{named}, isVague
	}
	w.through = w.between(layers)
	return w, true
}

// walk lists the nodes that fit each step of a stack trace, after the source. It is nil if none do.
func walk(source *topology.Node, classes []string) [][]*topology.Node {
	if source == nil {
		return nil
	}
	layers := [][]*topology.Node{{source}}
	for _, class := range classes {
		var next []*topology.Node
		for _, node := range layers[len(layers)-1] {
			for _, successor := range node.Successors {
				if mayRun(successor, class) && !slices.Contains(next, successor) {
					next = append(next, successor)
				}
			}
		}
		if next == nil {
			return nil
		}
		layers = append(layers, next)
	}
	return layers
}

// between lists the nodes on the ways from the source to the ends: those that fit the stack trace, if any do.
func (w way) between(layers [][]*topology.Node) (nodes []*topology.Node) {
	if w.source == nil || w.ends == nil {
		return nil
	}
	if len(layers) > 1 && slices.Contains(layers[len(layers)-1], w.ends[0]) {
		after := w.ends
		for _, layer := range slices.Backward(layers[:len(layers)-1]) {
			after = slices.DeleteFunc(slices.Clone(layer), func(n *topology.Node) bool {
				return !slices.ContainsFunc(n.Successors, func(next *topology.Node) bool { return slices.Contains(after, next) })
			})
			nodes = append(nodes, after...)
		}
		return nodes
	}
	leadsThere := map[*topology.Node]bool{}
	var visit func(*topology.Node) bool
	visit = func(node *topology.Node) bool {
		if _, seen := leadsThere[node]; !seen {
			leadsThere[node] = slices.Contains(w.ends, node)
			for _, next := range node.Successors {
				if visit(next) && !leadsThere[node] {
					leadsThere[node], nodes = true, append(nodes, node)
				}
			}
		}
		return leadsThere[node]
	}
	visit(w.source)
	return nodes
}

// keys goes on upstream of the source for as long as the record can have come only one way.
func (w way) keys(a *analyzer.Analysis, sub *topology.SubTopology) []topology.Key {
	keys := topology.Keys(slices.Concat(w.ends, w.through))
	if w.ends == nil {
		keys = append(keys, sub.Key())
	}
	seen := map[*topology.Node]bool{}
	for node := w.source; node != nil && !seen[node]; {
		seen[node] = true
		before := node.Predecessors
		if node != w.source {
			keys = append(keys, node.Key())
		}
		if node.IsPatternSource() {
			keys = append(keys, node.UnnamedTopicKey())
		} else if node.Kind == topology.Source && len(node.Topics) == 1 {
			keys, before = append(keys, topology.TopicKey(node.Topics[0])), nil
			// Others may write a topic of the user's.
			if topic := a.Topic(node.Topics[0]); topic.IsInternal() {
				before = topic.Sinks
			}
		}
		if node = nil; len(before) == 1 {
			node = before[0]
		}
	}
	return keys
}

// globalTask is the task id that Kafka logs for every global store.
const globalTask = "-1_-1"

// subTopologyOfFailure goes by the task. With no task, it is the only one that has the record's topic, or that fits the stack trace.
func (in *Report) subTopologyOfFailure(r *reported) (found *analyzer.Analysis, sub *topology.SubTopology) {
	if r.Task != "" && r.Task != globalTask {
		return in.subTopologyOf(r.Task)
	}
	for _, a := range in.Analyses {
		for _, one := range a.Topology.SubTopologies {
			w, fits := in.wayOf(r, a, one)
			if !fits || w.source == nil || r.Task == globalTask && !one.Global {
				continue
			}
			if sub != nil {
				return nil, nil
			}
			found, sub = a, one
		}
	}
	return found, sub
}

// sourceOfTrace is the only source from which the steps of a stack trace can follow.
func sourceOfTrace(sub *topology.SubTopology, classes []string) (source *topology.Node) {
	for _, node := range sub.Nodes {
		if node.Kind != topology.Source || len(classes) == 0 || walk(node, classes) == nil {
			continue
		}
		if source != nil {
			return nil
		}
		source = node
	}
	return source
}
