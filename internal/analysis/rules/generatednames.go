package rules

import (
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

const namingAdvice = "In a new application, name every store and repartition topic. To make Kafka refuse generated names, " +
	"set ensure.explicit.internal.resource.naming (Kafka 4.1) in the TopologyConfig that you pass to the StreamsBuilder. " +
	"That setting does not check the topics of a foreign-key join."

var generatedNamesRule = Rule{
	Rule: finding.Rule{
		ID:       "generated-name",
		Severity: finding.Warning,
		Title:    "A store or an internal topic has a generated name",
		Reason: "Kafka Streams numbers the operators in the order of your code, and puts the number in the name. " +
			"If you add or remove an earlier operator, the name changes. A renamed store starts empty. " +
			"If a repartition topic is renamed, its unread records are lost. Kafka Streams reports no error in either case.",
		Fix: "In a deployed application, a different name loses the state. Either add all the listed calls in one deploy, " +
			"which keeps the current names, or change nothing until a comparison of two versions lists the calls that you need. " +
			namingAdvice,
		Before: `orders.groupBy((id, order) -> order.customer())
      .count();`,
		After: `orders.groupBy((id, order) -> order.customer(), Grouped.as("by-customer"))
      .count(Materialized.as("orders-per-customer"));`,
		Many: "names are generated",
	},
	Fires:  cases("group-by", "stream-join", "foreign-key-join-unnamed", "stream-table-join", "global-join-only", "table-without-a-store"),
	Silent: cases("group-by-named", "stateless-filter", "global-table", "payments-reconciler"),
	check: func(a *analyzer.Analysis) []finding.Finding {
		return append(withNamingAdvice(append(numberedNames(a), topicsNamedAfterProcessors(a)...)), withNamingAdvice(unbuiltStores(a))...)
	},
}

// numberedNames suggests a call that sets the current name, but only if that call renames nothing else.
func numberedNames(a *analyzer.Analysis) (found []finding.Finding) {
	const shifts = "has a generated name."
	for _, name := range a.GeneratedNames() {
		var o finding.Finding
		if name.Store != nil {
			o = aboutStore(a, name.Store, shifts)
			if name.Store.Global {
				o.Why = "The name of a global store changes if you add or remove an earlier operator. " +
					"Every instance then fills it again from its source topic, which delays the start."
			}
		} else {
			o = aboutTopic(name.Topic, shifts)
		}
		switch pin := name.Pin; {
		case pin == nil:
			o.Fix = "If it is deployed, do not name it: no call can set this name, and any other name loses the data."
		case name.WouldShift != "":
			o.Fix = "If it is deployed, do not name it: even its current name would change the generated name " +
				words.Quote(name.WouldShift) + ", which no call can set."
		default:
			place := analyzer.NodeInWords(pin.Node)
			if pin.Node.Kind == topology.Source {
				place = "its repartition()" + analyzer.WhereNodeIs(pin.Node)
			}
			o.Fix = "To keep the current name, pass " + pin.Call + " to " + pin.Place(place) + "."
			o.Subjects = append(o.Subjects, pin.Node.Key())
			if name.ShiftsLater {
				o.Fix += " Naming it changes all later generated names, so add the calls for those names in the same deploy."
			}
		}
		found = append(found, o)
	}
	return found
}

// withNamingAdvice adds the general advice to each finding, unless they will form a group, whose Fix has that advice.
func withNamingAdvice(found []finding.Finding) []finding.Finding {
	for i := 0; i < len(found) && len(found) <= mostUngrouped; i++ {
		found[i].Fix += " " + namingAdvice
	}
	return found
}

// topicsNamedAfterProcessors finds the repartition topic of an unnamed join. Kafka names it after the processor before the join.
func topicsNamedAfterProcessors(a *analyzer.Analysis) (found []finding.Finding) {
	named := map[string]bool{}
	for node := range a.Topology.Nodes() {
		if analyzer.IsNamedProcessor(node) || node.Operator() == topology.Branch || node.RecordedOperator() != topology.Unknown {
			named[node.Name+"-repartition"] = !topology.HasGeneratedPart(node.Name)
		}
	}
	for _, topic := range a.TopicsThatAre(topology.Repartition) {
		if !named[a.BareName(topic)] || topic.IsRecordedAsInternal() && a.IsMadeByRepartitionCall(topic) {
			continue
		}
		join := analyzer.KeyedProcessor(topic)
		if join == nil || analyzer.NumberOf(join) < 0 {
			continue
		}
		if operator := join.Operator(); operator == topology.JoinWindow || operator == topology.Join || operator == topology.LeftJoin {
			o := withNode(aboutTopic(topic, "is named after the operator before "), join, ". If you add an operator there, "+
				"the topic is renamed.")
			o.Fix = "If it is deployed, either change nothing, or drain the topic before you name the join."
			found = append(found, o)
		}
	}
	return found
}

// unbuiltStores finds each table whose unnamed store Kafka creates only when an operator needs it. Kafka's naming check rejects these too.
func unbuiltStores(a *analyzer.Analysis) (found []finding.Finding) {
	for node := range a.Topology.Nodes() {
		if len(node.Stores) > 0 {
			continue
		}
		follows := func(operator topology.Operator) bool {
			return len(node.Predecessors) > 0 && node.Predecessors[0].Operator() == operator
		}
		isSourceTable := node.RecordedOperator() == topology.Table || node.Operator() == topology.Table &&
			(topology.HasGeneratedPart(node.Name) || a.UsesDSL() && strings.HasSuffix(node.Predecessors[0].Name, "-source"))
		if isSourceTable || node.Operator() == topology.ToTable || follows(topology.TableJoin) || follows(topology.ForeignKeyResolve) {
			o := aboutNode(node, "The table of ")
			o = withNode(o, node, " has no store yet. If you join the table later, it gets a store with a generated name.")
			o.Severity = finding.Info
			o.Fix = "If it is deployed, do not name the store: a name creates the store, and changes later generated names."
			found = append(found, o)
		}
	}
	return found
}
