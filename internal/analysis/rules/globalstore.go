package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
)

var globalStoreRule = Rule{
	Rule: finding.Rule{
		ID:       "global-store",
		Severity: finding.Info,
		Title:    "Every instance has a full copy of a global store",
		Reason: "A global store has no changelog and no task. Each instance reads the whole source topic before it starts, " +
			"and stores all of it.",
		Fix: "Use a global store only for small data that changes slowly. For a large table, use a KTable, which is split among " +
			"the instances. The stream must then have the same key as the table.",
		Before: `GlobalKTable<String, String> names = builder.globalTable("customers", Materialized.as("names"));
orders.join(names, (id, order) -> order.customer(), Enriched::new)
      .to("named-orders");`,
		After: `KTable<String, String> names = builder.table("customers", Materialized.as("names"));
orders.selectKey((id, order) -> order.customer())
      .join(names, Enriched::new, Joined.as("with-name"))
      .to("named-orders"); // now keyed by customer`,
		Many: "global stores are copied in full to every instance",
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
