package rules

import (
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

const namingAdvice = "In a new application, name it, " +
	"and set ensure.explicit.internal.resource.naming (Kafka 4.1) in the TopologyConfig for the StreamsBuilder’s constructor, " +
	"so that Kafka refuses the next one. It overlooks those of a foreign-key join."

var generatedNamesRule = Rule{
	Rule: finding.Rule{
		ID:       "generated-name",
		Severity: finding.Warning,
		Title:    "A generated name for a store or an internal topic",
		Reason: "The number in the name counts the steps built before it. " +
			"Add or remove one, and the name shifts: the application starts with an empty store, or strands unread records, " +
			"and reports no error. A table whose unnamed store is not built yet is only an info.",
		Fix: namingAdvice + " In a deployed one, a new name loses state, and some calls add a suffix or shift later names: " +
			"use the calls that the findings give, all at once, or leave the names until a comparison lists the pins.",
		Before: `orders.groupBy((id, order) -> order.customer())
      .count();`,
		After: `orders.groupBy((id, order) -> order.customer(), Grouped.as("by-customer"))
      .count(Materialized.as("orders-per-customer"));`,
		Many: "generated names, which the next edit can shift",
	},
	Fires:  cases("group-by", "stream-join", "foreign-key-join-unnamed", "stream-table-join", "global-join-only", "table-without-a-store"),
	Silent: cases("group-by-named", "stateless-filter", "global-table", "payments-reconciler"),
	check: func(a *analyzer.Analysis) []finding.Finding {
		return append(withNamingAdvice(append(numberedNames(a), topicsNamedAfterSteps(a)...)), withNamingAdvice(unbuiltStores(a))...)
	},
}

// numberedNames offers the present name only where that renames nothing.
func numberedNames(a *analyzer.Analysis) (found []finding.Finding) {
	const shifts = "has a generated name, which the next edit can shift."
	for _, name := range a.GeneratedNames() {
		var o finding.Finding
		if name.Store != nil {
			o = aboutStore(a, name.Store, shifts)
		} else {
			o = aboutTopic(name.Topic, shifts)
		}
		switch pin := name.Pin; {
		case pin == nil:
			o.Fix = "If it is deployed, leave it: no call gives this name, and any other loses what it holds."
		case name.WouldShift != "":
			o.Fix = "If it is deployed, leave it: " +
				"even its present name would shift " + words.Quote(name.WouldShift) + ", which no call can keep."
		default:
			place := analyzer.Step(pin.Node)
			if pin.Node.Kind == topology.Source {
				place = "its repartition()"
			}
			o.Fix = "If it is deployed, pass " + pin.Call + " to " + pin.Place(place) + "."
			o.Subjects = append(o.Subjects, pin.Node.Key())
			if name.ShiftsLater {
				o.Fix += " That shifts every later generated name, so use their calls at the same time."
			}
		}
		found = append(found, o)
	}
	return found
}

// withNamingAdvice adds what a group's own fix says, where there is no group.
func withNamingAdvice(found []finding.Finding) []finding.Finding {
	for i := 0; i < len(found) && len(found) <= mostUngrouped; i++ {
		found[i].Fix += " " + namingAdvice
	}
	return found
}

// topicsNamedAfterSteps finds the topic of an unnamed join, which takes the name of whichever step comes before it.
func topicsNamedAfterSteps(a *analyzer.Analysis) (found []finding.Finding) {
	named := map[string]bool{}
	for node := range a.Topology.Nodes() {
		if analyzer.IsNamedStep(node) || node.Operator() == topology.Branch {
			named[node.Name+"-repartition"] = !topology.HasGeneratedPart(node.Name)
		}
	}
	for _, topic := range a.TopicsThatAre(topology.Repartition) {
		if !named[a.BareName(topic)] {
			continue
		}
		join := analyzer.KeyedStep(topic)
		if join == nil || analyzer.NumberOf(join) < 0 {
			continue
		}
		if operator := join.Operator(); operator == topology.JoinWindow || operator == topology.Join || operator == topology.LeftJoin {
			o := withStep(aboutTopic(topic, "is named after the step before "), join, ", so a new step there renames it.")
			o.Fix = "If it is deployed, leave it, or drain the topic before you name the join."
			found = append(found, o)
		}
	}
	return found
}

// unbuiltStores finds a table whose unnamed store is not built until some step needs it. Kafka's check counts those.
func unbuiltStores(a *analyzer.Analysis) (found []finding.Finding) {
	for node := range a.Topology.Nodes() {
		if len(node.Stores) > 0 {
			continue
		}
		follows := func(operator topology.Operator) bool {
			return len(node.Predecessors) > 0 && node.Predecessors[0].Operator() == operator
		}
		isSourceTable := node.Operator() == topology.Table &&
			(topology.HasGeneratedPart(node.Name) || a.UsesDSL() && strings.HasSuffix(node.Predecessors[0].Name, "-source"))
		if isSourceTable || node.Operator() == topology.ToTable || follows(topology.TableJoin) || follows(topology.ForeignKeyResolve) {
			o := aboutNode(node, "The table of ")
			o = withStep(o, node, " has no store yet, but a later join would give it one with a generated name.")
			o.Severity = finding.Info
			o.Fix = "If it is deployed, leave it: a name builds the store, and shifts later generated names."
			found = append(found, o)
		}
	}
	return found
}
