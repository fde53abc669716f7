package fixes_test

import (
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
)

const (
	streamsProtocol = `props.put("group.protocol", "streams");`
	merging         = `props.put("topology.optimization", "merge.repartition.topics");`

	byCustomer = `orders.selectKey((id, order) -> order.customer())`
	counted    = `.count(Materialized.as("counts"));`
	toThree    = `.repartition(Repartitioned.<String, String>as("fitted").withNumberOfPartitions(3))`

	suppressed = `var settled = customers.suppress(` +
		`Suppressed.<String>untilTimeLimit(Duration.ZERO, Suppressed.BufferConfig.unbounded()).withName("settled"));`
	joinedLate = `.join(settled, Enriched::new).to("named-visits");`
	cogrouped  = `.groupByKey().<String>cogroup((k, v, all) -> all + "x")` +
		`.cogroup(mobileVisits.groupByKey(), (k, v, all) -> all + "x")` +
		`.aggregate(() -> "", Materialized.as("counts"));`
	lastVisits = `builder.<String, String>table("visits", Materialized.as("last"))`
	withNames  = `.join(customers, Enriched::new).toStream().to("named-visits");`

	// A second key change, in a process, beside a count by the first key.
	forkThenProcess = `var keyed = ` + byCustomer + `; keyed.groupByKey(Grouped.as("c1")).count(Materialized.as("c1"));
keyed.process(KeyByRegion::new).groupByKey(Grouped.as("c2"))` + counted
)

func code(parts ...string) trial { return trial{Code: strings.Join(parts, "")} }

func say(parts ...string) []string { return parts }

func exampleBefore(rule string) string { return finding.RuleByID(rule).Before }

func exampleAfter(rule string) string { return finding.RuleByID(rule).After }

func findsAllVisits(before, after run) bool {
	missed := before.Written["named-visits"].Records
	return missed > 0 && missed < 16 && after.Written["named-visits"].Records == 16
}

// Every third of the 16 orders, starting with the first, is from the region "us".
func countsRegionsRight(before, after run) bool {
	return before.splitsAKey("counts") && after.holds("app-counts-changelog", "eu=10", "us=6")
}

func illegalName(says string, builds bool, java string) claim {
	return claim{rule: "invalid-topic-name", says: say(says), after: code(java), warns: true, shows: func(_, after run) bool {
		return builds && after.failsToRun("InvalidTopicException") || !builds && after.failsToBuild("illegal")
	}}
}

func explicit(topic string, count int) analyzer.Settings {
	return analyzer.Settings{Partitions: map[string]int{topic: count}}
}

var (
	grownFromThree = map[string]int{"by-customer-repartition": 3, "counts-changelog": 3}
	fittedToThree  = explicit("fitted-repartition", 3)
)

var errorClaims = []claim{
	{
		rule:    "co-partition-mismatch",
		says:    say("repartition() one side to the partition count of the other", "the application starts, but the join misses matches"),
		changes: true,
		shows:   findsAllVisits,
	},
	{
		rule:    "co-partition-mismatch",
		says:    say("call toStream(), repartition() and toTable()"),
		changes: true,
		shows:   findsAllVisits,
		before:  code(lastVisits, withNames),
		after:   code(`builder.<String, String>table("visits").toStream()`, toThree, `.toTable(Materialized.as("last"))`, withNames),
	},
	{
		rule:     "co-partition-mismatch",
		says:     say("one side comes from suppress"),
		changes:  true,
		settings: fittedToThree,
		shows:    findsAllVisits,
		before:   code(suppressed, "visits", joinedLate),
		after:    code(suppressed, "visits", toThree, joinedLate),
	},
	{
		rule:    "co-partition-mismatch",
		says:    say("repartition() one side"),
		changes: true,
		before:  code("visits", cogrouped),
		after:   code("visits", toThree, cogrouped),
		shows:   func(before, after run) bool { return before.splitsAKey("counts") && !after.splitsAKey("counts") },
	},
	{
		rule:    "co-partition-mismatch",
		says:    say("with group.protocol=streams, the application does not start"),
		changes: true,
		before:  code(streamsProtocol, exampleBefore("co-partition-mismatch")),
		after:   code(streamsProtocol, exampleAfter("co-partition-mismatch")),
		shows: func(before, after run) bool {
			return before.failsToRun("partitions") && after.Written["named-visits"].Records == 16
		},
	},
	{
		rule:     "co-partition-mismatch",
		says:     say("expected to start"),
		changes:  true,
		settings: fittedToThree,
		shows:    func(before, after run) bool { return before.stalls() && after.Written["named-visits"].Records == 16 },
		before:   code(streamsProtocol, suppressed, "visits", joinedLate),
		after:    code(streamsProtocol, suppressed, "visits", toThree, joinedLate),
	},

	{
		rule:    "invalid-topic-name",
		says:    say("change the name of the store", "a Stores supplier"),
		changes: true,
		shows:   func(before, _ run) bool { return before.failsToRun("InvalidTopicException") },
	},
	illegalName("Materialized.as(String)", false, `orders.groupByKey().count(Materialized.as("order counts"));`),
	illegalName("Named.as throw an exception at once", false, `orders.groupByKey().count(Named.as("order counts"));`),
	illegalName("StreamJoined", true, `orders.join(payments, Enriched::new, within, StreamJoined.as("paid orders")).to("paid-orders");`),
	illegalName("Suppressed", true, strings.ReplaceAll(suppressed, `"settled"`, `"settled names"`)),
	illegalName("Repartitioned fails only at start-up", true, `orders.repartition(Repartitioned.as("by id")).to("orders-copy");`),
	illegalName("too long together with the application id", true, `orders.groupByKey().count(Materialized.as("x".repeat(235)));`),

	{
		rule:     "partitions-differ",
		says:     say("make repartition() set the count that the topics have now"),
		before:   trial{Existing: grownFromThree},
		after:    trial{Existing: grownFromThree, Over: exampleAfter("partitions-differ")},
		settings: explicit("by-customer-repartition", 3),
		shows:    func(before, after run) bool { return before.failsToRun("invalid partitions") && after.Restored == 16 },
	},
	{
		// A reset leaves no internal topic and no offset.
		rule:    "partitions-differ",
		says:    say("Otherwise reset the application"),
		changes: true,
		before:  trial{Existing: grownFromThree},
		after:   code(exampleBefore("partitions-differ")),
		shows:   func(_, after run) bool { return len(after.results()["stores"]) == 8 },
	},

	{
		rule:    "dropped-repartition",
		says:    say("call repartition() after the process", "is in the wrong tasks", "“all” includes it"),
		changes: true,
		shows:   countsRegionsRight,
	},
	{
		rule:    "dropped-repartition",
		says:    say("leave merge.repartition.topics out"),
		changes: true,
		shows:   countsRegionsRight,
		before:  code(merging, forkThenProcess),
		after:   code(`props.put("topology.optimization", "reuse.ktable.source.topics,single.store.self.join");`, forkThenProcess),
	},
}
