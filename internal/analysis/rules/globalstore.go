package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
)

var globalStoreRule = Rule{
	Rule: finding.Rule{
		ID:       "global-store",
		Severity: finding.Info,
		Title:    "A global store",
		Reason:   "It has no changelog and no task, but each instance reads the whole source topic before it starts, and holds all of it.",
		Fix: "Keep it for small data that changes slowly. For a large table, use a KTable, which is split among the instances; " +
			"the stream must then take the table's key." + CompareFirst,
		Before: `GlobalKTable<String, String> names = builder.globalTable("customers", Materialized.as("names"));
orders.join(names, (id, order) -> order.customer(), Enriched::new)
      .to("named-orders");`,
		After: `KTable<String, String> names = builder.table("customers", Materialized.as("names"));
orders.selectKey((id, order) -> order.customer())
      .join(names, Enriched::new, Joined.as("with-name"))
      .to("named-orders"); // now keyed by customer`,
		Many: "global stores, each copied in full to every instance",
	},
	Fires:  cases("global-table", "global-store-only"),
	Silent: cases("source-table", "read-only-store"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, store := range a.Stores {
			if store.Global {
				found = append(found, aboutStore(a, store, "is copied in full to every instance."))
			}
		}
		return found
	},
}
