package rules

import (
	"cmp"
	"slices"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/graph"
	"topolens/internal/util/words"
	"topolens/topology"
)

const streamForEach = "To get more tasks, give each input its own stream, with its own copy of the operators, and do not merge the streams."

const costOfSeparateStreams = " The records of different inputs are then no longer processed in timestamp order, " +
	"and later sub-topologies are renumbered."

var topicsShareTasksRule = Rule{
	Rule: finding.Rule{
		ID:       "topics-share-tasks",
		Severity: finding.Info,
		Title:    "Several inputs share the same tasks",
		Reason: "One task reads the same partition number of every topic in its sub-topology. " +
			"So there are only as many tasks as the largest topic has partitions. Further threads stay idle, and a busy input delays " +
			"the others.",
		Fix: streamForEach + costOfSeparateStreams,
		Before: `builder.stream(List.of("north", "south", "east", "west")) // 3 partitions each: 3 tasks
       .to("readings");`,
		After: `for (String topic : List.of("north", "south", "east", "west")) { // 12 tasks
    builder.stream(topic).to("readings");
}`,
		Many: "sub-topologies have inputs that share tasks",
	},
	Fires: cases(
		"topic-list", "inputs-merged", "pattern", "size-follows-the-largest-source",
		"merge-after-a-join", "processor-api-two-sources",
	),
	Silent: cases(
		"two-inputs-one-output", "stream-join", "table-join", "uneven-sources-of-one-store", "topic-list-into-a-store",
		"pattern-into-a-store", "cogroup-of-equal-inputs", "foreign-key-join", "repartition-merge-then-join", "global-table",
	),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		if a.Incomplete {
			return nil // the part that is missing may keep state
		}
		ties := groupSourcesByState(a)
		for _, sub := range a.Topology.SubTopologies {
			if !sub.Global {
				found = append(found, aboutSharedTasks(a, sub, inputGroupsOf(a, sub, ties))...)
			}
		}
		return found
	},
}

// inputGroup is a topic that could have its own tasks, or several topics that must share tasks because they feed the same state.
type inputGroup struct {
	source  *topology.Node
	input   string // names it; blank if it reads only internal topics
	several bool   // a pattern whose topics are unknown
	tasks   analyzer.Count
}

// groupSourcesByState gives the same number to all sources whose records must meet in one task. The result is indexed by the node's Index,
// and is 0 for a source that leads to no store.
func groupSourcesByState(a *analyzer.Analysis) []int {
	nodes := a.Topology.Numbered()
	edges := make([]graph.Edge, 0, len(nodes))
	var stateful []int
	for v, node := range nodes {
		for _, previous := range node.Predecessors {
			edges = append(edges, graph.Edge{From: v, To: previous.Index})
		}
		for _, name := range node.Stores {
			if store := a.Store(name); !store.Global {
				edges = append(edges, graph.Edge{From: v, To: store.Processors[0].Index})
				stateful = append(stateful, v)
			}
		}
	}
	behind := graph.Of(len(nodes), edges)
	tied := make(graph.Directed, len(nodes))
	reached := make([]bool, len(nodes))
	for _, v := range behind.Reach(stateful...) {
		tied[v] = behind[v]
		reached[v] = true
	}
	ties := make([]int, len(nodes))
	for tie, component := range tied.WeakComponents() {
		for _, v := range component {
			if reached[v] {
				ties[v] = tie + 1
			}
		}
	}
	return ties
}

func inputGroupsOf(a *analyzer.Analysis, sub *topology.SubTopology, ties []int) (parts []*inputGroup) {
	byTie := map[int]*inputGroup{}
	for _, source := range sub.Nodes {
		if source.Kind != topology.Source {
			continue
		}
		tie := ties[source.Index]
		isTied := tie > 0
		if listed := a.ListedMatches(source); !isTied && len(listed) > 0 {
			for _, f := range listed {
				parts = append(parts, &inputGroup{source: source, input: f.Name, tasks: f.Count})
			}
			continue
		}
		for _, f := range a.FeedsOfSource(source) {
			p := byTie[tie]
			if !isTied || p == nil {
				p = &inputGroup{source: source, several: !isTied && source.IsPatternSource()}
				parts = append(parts, p)
			}
			if isTied {
				byTie[tie] = p
			}
			p.tasks = p.tasks.Larger(f.Count)
			if !f.IsInternal() {
				p.input = cmp.Or(p.input, f.Name)
			}
		}
	}
	return parts
}

func aboutSharedTasks(a *analyzer.Analysis, sub *topology.SubTopology, parts []*inputGroup) []finding.Finding {
	var inputs []string
	var sources []*topology.Node
	apart := 0
	known := a.Tasks(sub).IsExact()
	several := false
	for _, p := range parts {
		apart += p.tasks.High
		known = known && p.tasks.IsExact() && !p.several
		several = several || p.several
		switch {
		case p.several:
			inputs = append(inputs, "the topics that match "+words.Quote(p.input))
		case p.input != "":
			inputs = append(inputs, words.Quote(p.input))
		default:
			continue
		}
		sources = append(sources, p.source)
	}
	if len(inputs) < 2 && !several {
		return nil
	}
	sources = slices.Compact(sources)
	o := finding.Finding{Line: sources[0].Line, Subjects: append(topology.Keys(sources), sub.Key())}
	o.Message = "In " + subTopology(sub) + ", " + words.List(inputs) + " share tasks, though no join or store there needs them together."
	if known {
		o.Message += " Together they have " + words.Count(a.Tasks(sub).High, "task") + ". As separate streams they would have " +
			strconv.Itoa(apart) + "."
	}
	if idle := a.Sizing.IdleThreads; idle != nil && *idle > 0 {
		o.Message += " The application has " + words.Count(*idle, "idle thread") + "."
	}
	o.Fix = streamForEach
	if slices.ContainsFunc(sources, (*topology.Node).IsPatternSource) {
		o.Fix += " Split a pattern into topics, or into patterns that do not overlap."
	}
	if slices.ContainsFunc(sub.Nodes, func(n *topology.Node) bool { return n.Kind == topology.Sink && n.FeedsInternalTopic() }) {
		o.Fix += " If a later operator needs all inputs, call repartition() on each stream with the same partition count, " +
			"and merge after that."
	}
	o.Fix += costOfSeparateStreams
	return []finding.Finding{o}
}
