package analyzer

import (
	"slices"
	"strings"

	"topolens/internal/words"
	"topolens/topology"
)

const demandNames = "In a new application, name it, and set ensure.explicit.internal.resource.naming (Kafka 4.1) in the TopologyConfig for the StreamsBuilder’s constructor, so that Kafka refuses the next one. It overlooks those of a foreign-key join."

var generatedNamesRule = Rule{
	ID:       "generated-name",
	Severity: Warning,
	Title:    "A generated name for a store or an internal topic",
	Reason:   "The number in the name counts the steps built before it. Add or remove one, and the name shifts: the application starts with an empty store, or strands unread records, and reports no error. A table whose unnamed store is not built yet is only an info.",
	Fix:      demandNames + " In a deployed one, a new name loses state, and some calls add a suffix or shift later names: use the calls that the findings give, all at once, or leave the names until a comparison lists the pins.",
	Before: `orders.groupBy((id, order) -> order.customer())
      .count();`,
	After: `orders.groupBy((id, order) -> order.customer(), Grouped.as("by-customer"))
      .count(Materialized.as("orders-per-customer"));`,
	Fires:  cases("group-by", "stream-join", "foreign-key-join-unnamed", "stream-table-join", "global-join-only", "table-without-a-store"),
	Silent: cases("group-by-named", "stateless-filter", "global-table", "payments-reconciler"),
	many:   "generated names, which the next edit can shift",
	check: func(a *Analysis) []Occurrence {
		return append(withDemand(append(a.numberedNames(), a.borrowedNames()...)), withDemand(a.unbuiltStores())...)
	},
}

// numberedNames offers the present name only where that renames nothing: a pin shifts every generated name after it,
// so each of those needs a pin too.
func (a *Analysis) numberedNames() (found []Occurrence) {
	if !slices.ContainsFunc(a.Stores, func(store *topology.Store) bool { return topology.HasGeneratedPart(store.Name) }) &&
		!slices.ContainsFunc(a.Topics, func(topic *topology.Topic) bool { return topology.HasGeneratedPart(topic.Name) }) {
		return nil
	}
	present := map[topology.Key]string{}
	for _, store := range a.Stores {
		present[store.Key()] = store.Name
	}
	for _, topic := range a.Topics {
		present[topic.Key()] = a.BareName(topic)
	}
	unpinnable, pinsFollow := "", false
	for _, s := range slices.Backward(a.sites(present)) {
		if s.position() < 0 {
			break
		}
		c := newChoice(s, present)
		for _, p := range s.parts {
			if p.index < 0 {
				continue
			}
			const shifts = "has a generated name, which the next edit can shift."
			var o Occurrence
			if store := a.Store(p.name); store != nil && store.Key() == p.key {
				o = a.aboutStore(store, shifts)
			} else {
				o = aboutTopic(a.Topic(a.names.printed+p.name), shifts)
			}
			at := slices.IndexFunc(c.calls, func(pin Pin) bool { return slices.Contains(pin.Keys, p.key) })
			switch {
			case at < 0:
				o.Fix = "If it is deployed, leave it: no call gives this name, and any other loses what it holds."
			case s.saves > 0 && unpinnable != "":
				o.Fix = "If it is deployed, leave it: even its present name would shift " + words.Quote(unpinnable) + ", which no call can keep."
			default:
				pin := c.calls[at]
				place := Step(pin.Node)
				if pin.Node.Kind == topology.Source {
					place = "its repartition()"
				} else if pin.Node.Operator() == topology.JoinWindow {
					place = "the join with " + place
				}
				o.Fix, o.Subjects = "If it is deployed, pass "+pin.Call+" to "+place, append(o.Subjects, pin.Node.Key())
				if pin.Hint != "" {
					o.Fix += ", " + pin.Hint
				}
				if o.Fix += "."; s.saves > 0 && pinsFollow {
					o.Fix += " That shifts every later generated name, so use their calls at the same time."
				}
			}
			found = append(found, o)
		}
		if pinsFollow = true; c.calls == nil {
			unpinnable = s.parts[0].name
		}
	}
	return found
}

// withDemand adds what a group's own fix says, where there is no group.
func withDemand(found []Occurrence) []Occurrence {
	for i := 0; i < len(found) && len(found) <= mostUngrouped; i++ {
		found[i].Fix += " " + demandNames
	}
	return found
}

// borrowedNames finds the topic of an unnamed join, which takes the name of whichever step comes before it.
func (a *Analysis) borrowedNames() (found []Occurrence) {
	named := map[string]bool{}
	for node := range a.Topology.Nodes() {
		if isNamedStep(node) || node.Operator() == topology.Branch {
			named[node.Name+"-repartition"] = !topology.HasGeneratedPart(node.Name)
		}
	}
	for _, topic := range a.topicsThatAre(topology.Repartition) {
		if !named[a.BareName(topic)] {
			continue
		}
		if join := KeyedStep(topic); join != nil && numberOf(join) >= 0 && (join.Operator() == topology.JoinWindow || join.Operator() == topology.Join || join.Operator() == topology.LeftJoin) {
			o := aboutTopic(topic, "is named after the step before "+Step(join)+", so a new step there renames it.")
			o.Fix = "If it is deployed, leave it, or drain the topic before you name the join."
			found = append(found, o)
		}
	}
	return found
}

// unbuiltStores finds a table whose unnamed store is not built until some step needs it. Kafka's check counts those.
func (a *Analysis) unbuiltStores() (found []Occurrence) {
	for node := range a.Topology.Nodes() {
		follows := func(operator topology.Operator) bool {
			return len(node.Predecessors) > 0 && node.Predecessors[0].Operator() == operator
		}
		isTable := node.Operator() == topology.Table && (topology.HasGeneratedPart(node.Name) || a.usesDSL && strings.HasSuffix(node.Predecessors[0].Name, "-source"))
		if len(node.Stores) == 0 && (isTable || node.Operator() == topology.ToTable || follows(topology.TableJoin) || follows(topology.ForeignKeyResolve)) {
			o := aboutNode(node, "The table of "+Step(node)+" has no store yet, but a later join would give it one with a generated name.")
			o.severity, o.Fix = Info, "If it is deployed, leave it: a name builds the store, and shifts later generated names."
			found = append(found, o)
		}
	}
	return found
}
