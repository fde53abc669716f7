package rules

import (
	"slices"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/graph"
	"topolens/internal/util/words"
	"topolens/topology"
)

var unrelatedPipelinesRule = Rule{
	Rule: finding.Rule{
		ID:       "unrelated-pipelines",
		Severity: finding.Info,
		Title:    "The application has unrelated pipelines",
		Reason: "The pipelines share threads, rebalances and deploys. If one fails or lags, it delays the others. " +
			"You can only scale them together.",
		Fix: "Do nothing if the pipelines belong together. To scale or deploy one pipeline separately, " +
			"move it to its own application. With its new id it has no state and no offsets, so by default it writes all its output again.",
		Before: `builder.stream("orders").to("orders-copy");
builder.stream("clicks").to("clicks-copy");`,
		After: `builder.stream("orders").to("orders-copy");
secondBuilder.stream("clicks").to("clicks-copy"); // with its own application.id`,
	},
	Fires:  cases("unrelated-pipelines"),
	Silent: cases("group-by", "through-a-topic", "global-table", "one-topic-read-twice", "two-inputs-one-output"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		subs := a.Topology.SubTopologies
		index := map[*topology.SubTopology]int{}
		for i, sub := range subs {
			index[sub] = i
		}
		related := make(graph.Directed, len(subs))
		for _, topic := range a.Topics {
			users := slices.Concat(topic.Sinks, topic.Sources)
			for _, node := range users[1:] {
				related[index[node.SubTopology]] = append(related[index[node.SubTopology]], index[users[0].SubTopology])
			}
		}
		var firsts []*topology.SubTopology
		var ids []string
		for _, component := range related.WeakComponents() {
			if at := slices.IndexFunc(component, func(i int) bool { return !subs[i].Global }); at >= 0 {
				firsts = append(firsts, subs[component[at]])
				ids = append(ids, strconv.Itoa(subs[component[at]].ID))
			}
		}
		if len(firsts) > 1 {
			message := strconv.Itoa(len(firsts)) + " pipelines share no topic. They start in sub-topologies " + words.List(ids) + "."
			found = append(found, finding.Finding{Line: firsts[1].Line, Message: message, Subjects: topology.Keys(firsts)})
		}
		return found
	},
}
