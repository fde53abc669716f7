package rules

import (
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var storeRule = Rule{
	Rule: finding.Rule{
		ID:       "store-changelog",
		Severity: finding.Info,
		Title:    "A store has a changelog topic",
		Reason: "Each update of the store is also written to the changelog. When a task moves to another instance, " +
			"it restores the store from the changelog before it processes records again.",
		Fix: "If the number of keys grows without limit, use a window or delete old keys. " +
			"If you add a window, the store needs a new name, and starts empty. Disable logging only for state that you can afford to " +
			"lose. Standby replicas shorten the restore after a failure.",
		Before: `visits.groupByKey().count(Materialized.as("visits"));`,
		After: `visits.groupByKey()
      .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofDays(1)))
      .count(Materialized.as("visits-per-day"));`,
		Many: "stores are expected to have a changelog",
	},
	Fires: cases("aggregation", "stream-join", "processor-api"),
	Silent: append(
		cases("global-table", "table-without-a-store"),
		Fixture{"logging-disabled", analyzer.Settings{Stores: map[string]string{"counts": "unlogged"}}},
	),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, store := range a.Stores {
			if !a.StoreType(store).Kind.HasChangelog() {
				continue
			}
			owner := a.Owner(store)
			has := " is expected to have"
			if analyzer.IsRecordedAsLogged(store) {
				has = " has"
			}
			o := withNode(aboutStore(a, store, "of "), owner, has+" the changelog "+words.Quote(a.ChangelogName(store))+".")
			o.Why, o.Fix = storeAdvice(store, owner)
			if kind := a.StoreType(store).Kind; o.Fix == "" && (kind == analyzer.Window || kind == analyzer.Session) {
				o.Fix = "Keep the window and its grace period short, so that entries expire sooner. " +
					"Standby replicas shorten the restore after a failure."
			}
			found = append(found, o)
		}
		return found
	},
}

// storeAdvice is blank if the rule's general text is enough.
func storeAdvice(store *topology.Store, owner *topology.Node) (why, fix string) {
	switch operator := owner.Operator(); {
	case operator == topology.JoinWindow:
		return "Every record of the join is written to the changelog. It stays there for the window and its grace period, " +
				"plus one day by default. A task that moves to another instance restores all of these records.",
			"Keep the window and its grace period short, and shrink the values before the join."
	case topology.IsSharedJoinStore(store.Name):
		return "Each record that has no match yet is written to the changelog, and is restored when the task moves.",
			"An inner join does not need this store. Otherwise keep the window and its grace period short."
	case operator == topology.Suppress || strings.HasSuffix(store.Name, "-Buffer"):
		return "The buffered records are written to the changelog, and are restored when the task moves.",
			"Buffer records no longer than you must."
	case operator == topology.ForeignKeyReceive:
		return "The store has an entry for each row of the left table. A task that moves restores all of them.",
			"The foreign-key join needs this store. To make it smaller, filter the left table before the join."
	}
	return "", ""
}
