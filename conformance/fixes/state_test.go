package fixes_test

import (
	"strconv"
	"strings"

	"topolens/analyzer"
)

const (
	day = 24 * 60 * 60 * 1000

	withinADay = `JoinWindows.ofTimeDifferenceWithNoGrace(Duration.ofDays(1))`
	paidWithin = `(payments, Enriched::new, within, StreamJoined.as("paid")).to("paid-orders");`
	heldBack   = `orders.groupByKey().count(Materialized.as("counts"))` +
		`.suppress(Suppressed.<String>untilTimeLimit(Duration.ofDays(9), Suppressed.BufferConfig.unbounded()));`
)

func windowed(length string) trial {
	return code(`visits.groupByKey().windowedBy(TimeWindows.ofSizeWithNoGrace(`, length, `))`, counted)
}

// keptFor reports whether the store's changelog has a retention of that many days, plus the day that Kafka Streams adds.
func keptFor(r run, store string, days int) bool {
	return r.config(store, "retention.ms") == strconv.Itoa((days+1)*day)
}

func holdsLess(store string) func(before, after run) bool {
	return func(before, after run) bool {
		topic := "app-" + store + "-changelog"
		return len(after.Written[topic].Content) < len(before.Written[topic].Content)
	}
}

var stateClaims = []claim{
	{
		rule:    "state-without-repartition",
		says:    say("call repartition() between the key change and the processor", "is in the wrong tasks"),
		changes: true,
		shows: func(before, after run) bool {
			return before.splitsAKey("seen") && before.Written["new-customers"].Records > 8 && after.Written["new-customers"].Records == 8
		},
	},
	{
		rule:    "uneven-sources",
		says:    say("call repartition() before the store", "is in the wrong tasks"),
		changes: true,
		shows: func(before, after run) bool {
			return before.splitsAKey("counts") &&
				after.holds("app-counts-changelog", "c0=3", "c1=3", "c2=3", "c3=3", "c4=3", "c5=3", "c6=3", "c7=3")
		},
	},

	{
		rule:    "store-changelog",
		says:    say("use a window"),
		stays:   true,
		changes: true,
		shows: func(before, after run) bool {
			return before.config("visits", "cleanup.policy") == "compact" && keptFor(after, "visits-per-day", 1)
		},
	},
	{
		rule:  "store-changelog",
		says:  say("and starts empty"),
		warns: true,
		after: trial{Over: exampleBefore("store-changelog")},
		shows: func(_, after run) bool {
			return after.Outcome.Failure == "" && after.Restored == 0 && len(after.Written) == 0
		},
	},
	{
		rule:  "store-changelog",
		says:  say("needs a new name"),
		warns: true,
		after: trial{
			Code: strings.Replace(exampleAfter("store-changelog"), "visits-per-day", "visits", 1),
			Over: exampleBefore("store-changelog"),
		},
		shows: func(_, after run) bool { return after.failsToRun("Exception") },
	},
	{
		rule:    "store-changelog",
		says:    say("delete old keys"),
		stays:   true,
		changes: true,
		shows:   holdsLess("pages"),
		before:  code(`visits.toTable(Materialized.as("pages"));`),
		after:   code(`visits.mapValues(page -> page.equals("cart") ? null : page).toTable(Materialized.as("pages"));`),
	},
	{
		rule:     "store-changelog",
		says:     say("Disable logging"),
		changes:  true,
		settings: analyzer.Settings{Stores: map[string]string{"visits": "unlogged"}},
		after: code(
			`visits.groupByKey()`,
			`.count(Materialized.<String, Long>as(Stores.persistentKeyValueStore("visits")).withLoggingDisabled());`,
		),
		shows: func(before, after run) bool { return len(before.Outcome.Topics) == 1 && len(after.Outcome.Topics) == 0 },
	},
	{
		rule:   "store-changelog",
		says:   say("Standby replicas shorten the restore"),
		stays:  true,
		before: trial{Failover: true},
		after:  trial{Code: `props.put("num.standby.replicas", 1);` + exampleBefore("store-changelog"), Failover: true},
		shows:  func(before, after run) bool { return before.Restored > 0 && after.Restored == 0 },
	},
	{
		rule:   "store-changelog",
		says:   say("Keep the window and its grace period short"),
		stays:  true,
		before: code("orders.join", paidWithin),
		after:  code("orders.join", strings.Replace(paidWithin, "within", withinADay, 1)),
		shows: func(before, after run) bool {
			return keptFor(before, "paid-this-join-store", 7+7) && keptFor(after, "paid-this-join-store", 1+1)
		},
	},
	{
		rule:    "store-changelog",
		says:    say("shrink the values before the join"),
		stays:   true,
		changes: true,
		shows:   lessCrosses("app-paid-this-join-store-changelog"),
		before:  code("orders.join", paidWithin),
		after:   code("orders.mapValues(Order::customer).join", paidWithin),
	},
	{
		rule:    "store-changelog",
		says:    say("An inner join does not need this store", "keep the window and its grace period short"),
		stays:   true,
		changes: true,
		before:  code("orders.leftJoin", paidWithin),
		after:   code("orders.join", paidWithin),
		shows:   func(before, after run) bool { return len(before.Outcome.Topics) == 3 && len(after.Outcome.Topics) == 2 },
	},
	{
		rule:    "store-changelog",
		says:    say("use a window"),
		stays:   true,
		changes: true,
		before:  windowed("Duration.ofDays(7)"),
		after:   windowed("Duration.ofDays(1)"),
		shows:   func(before, after run) bool { return keptFor(before, "counts", 7) && keptFor(after, "counts", 1) },
	},
	{
		rule:    "store-changelog",
		says:    say("Buffer records no longer"),
		stays:   true,
		changes: true,
		shows:   holdsLess("KTABLE-SUPPRESS-STATE-STORE-0000000003"),
		before:  code(heldBack),
		after:   code(strings.Replace(heldBack, "ofDays(9)", "ofMinutes(9)", 1)),
	},
	{
		rule:    "store-changelog",
		says:    say("filter the left table before the join"),
		stays:   true,
		changes: true,
		shows:   holdsLess("fk-subscription-store"),
		before:  foreignKeyJoin,
		after:   code(orderTable, paid, lookedUp),
	},

	{
		rule:     "source-table-changelog",
		says:     say("set topology.optimization to reuse.ktable.source.topics"),
		changes:  true,
		settings: analyzer.Settings{ReuseSourceTopics: true},
		shows: func(before, after run) bool {
			return len(before.Outcome.Topics) == 1 && len(after.Outcome.Topics) == 0 && before.Describe == after.Describe
		},
	},
	{
		rule:     "source-table-changelog",
		says:     say("the stores restore from their source topics"),
		changes:  true,
		settings: analyzer.Settings{ReuseSourceTopics: true},
		after:    trial{Over: exampleBefore("source-table-changelog")},
		shows:    func(_, after run) bool { return after.Restored == 8 && len(after.Written) == 0 },
	},

	{
		rule:    "global-store",
		says:    say("use a KTable", "have the same key as the table"),
		changes: true,
		shows: func(before, after run) bool {
			return before.Written["named-orders"].Records == 16 && after.Written["named-orders"].Records == 16 &&
				after.Written["named-orders"].Content[0] == "c0=c0/10+name0" && after.Outcome.Topics["app-names-changelog"].Partitions == 3
		},
	},
}
