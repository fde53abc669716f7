package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
)

var stateWithoutRepartitionRule = Rule{
	Rule: finding.Rule{
		ID:       "state-without-repartition",
		Severity: finding.Warning,
		Title:    "A custom processor uses a store after a key change",
		Reason: "Kafka Streams never repartitions for a custom processor. Records with the same new key reach different tasks, " +
			"and each task has its own part of the store. State that is stored by the new key is then wrong, with no error.",
		Fix: "If the store does not use the new key, or the key does not really change, nothing is wrong. " +
			"Otherwise call repartition() between the key change and the processor." + rebuildState,
		Before: `orders.selectKey((id, order) -> order.customer())
      .processValues(FirstOfEachKey::new, seen)
      .to("new-customers");`,
		After: `orders.selectKey((id, order) -> order.customer())
      .repartition(Repartitioned.as("by-customer"))
      .processValues(FirstOfEachKey::new, seen)
      .to("new-customers");`,
		Many: "custom processors use a store after a key change",
	},
	Fires:  cases("state-after-a-key-change", "named-state-after-a-key-change"),
	Silent: cases("state-after-a-repartition", "process-then-state", "processor-api", "group-by-named"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for node := range a.Topology.Nodes() {
			if len(node.Stores) == 0 || !node.Operator().IsCustom() {
				continue
			}
			// An earlier process() may change the key too. Most do not, and reporting them would warn about almost every topology.
			if cause := a.KeyBefore(node).Rekeyed; cause != nil {
				o := aboutNode(node, "The processor ", append(a.PathFromKeyChange(node), cause.Key())...)
				o = withNode(o, node, " uses the store "+words.QuoteList(node.Stores)+" after ")
				found = append(found, withNode(o, cause, " may have changed the key. There is no repartition between the two."))
			}
		}
		return found
	},
}
