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
		Title:    "A store and its changelog",
		Reason:   "Updates are written to the brokers too, and a task that moves replays them before it works again.",
		Fix: "If keys never stop coming, use a window or delete old ones. " +
			"A store that gains a window needs a new name, and starts empty. Disable logging only for state you can afford to lose. " +
			"Standby replicas shorten the wait after a failure." + CompareFirst,
		Before: `visits.groupByKey().count(Materialized.as("visits"));`,
		After: `visits.groupByKey()
      .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofDays(1)))
      .count(Materialized.as("visits-per-day"));`,
		Many: "stores, each expected to have a changelog",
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
			o := withStep(aboutStore(a, store, "of "), owner, " is expected to have the changelog "+words.Quote(a.ChangelogName(store))+".")
			o.Why, o.Fix = storeAdvice(store, owner)
			if kind := a.StoreType(store).Kind; o.Fix == "" && (kind == analyzer.Window || kind == analyzer.Session) {
				o.Fix = "Its entries expire, so keep the window and its grace short. Standby replicas shorten the wait after a failure."
			}
			found = append(found, o)
		}
		return found
	},
}

// storeAdvice is blank where the rule's own words say it all.
func storeAdvice(store *topology.Store, owner *topology.Node) (why, fix string) {
	switch operator := owner.Operator(); {
	case operator == topology.JoinWindow:
		return "Every record is written to it, and stays until the window and its grace have passed, plus a day by default. " +
				"A task that moves replays them all.",
			"Keep the window and its grace short, and trim values before the join."
	case topology.IsSharedJoinStore(store.Name):
		return "Each record that has not found a match yet is written to it, and replayed when a task moves.",
			"An inner join does not need it. Otherwise keep the window and its grace short."
	case operator == topology.Suppress || strings.HasSuffix(store.Name, "-Buffer"):
		return "The records that are being held back are written to it, and replayed when a task moves.",
			"Hold records back no longer than you must."
	case operator == topology.ForeignKeyReceive:
		return "It holds an entry for each row of the left table, which a task that moves must replay.",
			"The foreign-key join needs it. Filter the left table before the join."
	}
	return "", ""
}
