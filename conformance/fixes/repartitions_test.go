package fixes_test

import "strings"

const (
	same         = `.map((key, value) -> KeyValue.pair(key, value))`
	sameValue    = `.mapValues(value -> value)`
	grouped      = `.groupByKey(Grouped.as("grouped"))` + counted
	named        = `.join(customers, Enriched::new, Joined.as("with-name")).to("named-visits");`
	paid         = `.filter((key, order) -> order.isPaid())`
	first        = `.repartition(Repartitioned.as("first"))`
	byRegion     = `.groupBy((key, order) -> order.region(), Grouped.as("by-region"))` + counted
	ordersByName = `builder.<String, Order>stream("orders-by-customer")`
	orderTable   = `builder.<String, Order>table("orders", Materialized.as("all"))`
	lookedUp     = `.join(customers, Order::customer, Enriched::new, TableJoined.as("fk")).toStream().to("named-orders");`

	forkAfterValues = `var keyed = ` + byCustomer + `.processValues(CheckValue::new)`
	countedTwice    = `; keyed.groupByKey(Grouped.as("c1")).count(Materialized.as("c1"))` +
		`; keyed.groupByKey(Grouped.as("c2")).count(Materialized.as("c2"));`
	joinedTwice = `; keyed.join(customers, Enriched::new, Joined.as("a")).to("named-orders");
keyed.join(builder.<String, String>table("products", Materialized.as("products")), Enriched::new, Joined.as("b")).to("named-orders");`
)

var (
	foreignKeyJoin = code(orderTable, lookedUp)
	globalJoin     = code(
		`orders.join(builder.<String, String>globalTable("customers", Materialized.as("names")), `,
		`(id, order) -> order.customer(), Enriched::new).to("named-orders");`,
	)
	throughATopic = code(`orders.to("staged"); builder.stream("staged")`, grouped)
)

func oneRepartitionLess(before, after run) bool {
	return after.repartitions() == before.repartitions()-1
}

func noTopicBetween(before, after run) bool {
	return before.Written["staged"].Records == 16 && after.Written["staged"].Records == 0 && after.repartitions() == 0
}

func lessCrosses(topic string) func(before, after run) bool {
	return func(before, after run) bool {
		return after.Written[topic].Bytes > 0 && after.Written[topic].Bytes < before.Written[topic].Bytes
	}
}

func joinsGlobally(before, after run) bool {
	return before.repartitions() == 2 && after.repartitions() == 0 && len(after.Written["named-orders"].Content) == 16 &&
		after.holds("named-orders", before.Written["named-orders"].Content...)
}

func missesVisits(before, after run) bool { return findsAllVisits(after, before) }

var repartitionClaims = []claim{
	{
		rule:  "avoidable-repartition",
		says:  say("use mapValues instead", "use mapValues, flatMapValues or processValues"),
		shows: oneRepartitionLess,
	},
	{
		rule:   "avoidable-repartition",
		says:   say("use flatMapValues instead"),
		shows:  oneRepartitionLess,
		before: code(`orders.flatMap((id, order) -> List.of(KeyValue.pair(id, order)))`, grouped),
		after:  code(`orders.flatMapValues(order -> List.of(order))`, grouped),
	},
	{
		rule:   "avoidable-repartition",
		says:   say("use processValues instead"),
		shows:  oneRepartitionLess,
		before: code(`orders.process(Check::new)`, grouped),
		after:  code(`orders.processValues(CheckValue::new)`, grouped),
	},
	{
		rule:   "avoidable-repartition",
		says:   say("Do the same for the earlier operators"),
		shows:  oneRepartitionLess,
		before: code("orders", same, same, grouped),
		after:  code("orders", sameValue, sameValue, grouped),
	},
	{
		rule:   "avoidable-repartition",
		says:   say("The topic remains if an earlier operator that you have named may change the key"),
		warns:  true,
		before: code(`orders.selectKey((id, order) -> id, Named.as("hidden"))`, same, grouped),
		after:  code(`orders.selectKey((id, order) -> id, Named.as("hidden"))`, sameValue, grouped),
		shows:  func(_, after run) bool { return after.repartitions() == 1 },
	},
	{
		rule:   "avoidable-repartition",
		says:   say("use mapValues instead", "must be co-partitioned"),
		shows:  oneRepartitionLess,
		before: code("mobileVisits", same, named),
		after:  code("mobileVisits", sameValue, named),
	},

	{
		rule:  "repeated-repartition",
		says:  say("Call repartition() once after the key change"),
		shows: oneRepartitionLess,
	},
	{
		rule:   "repeated-repartition",
		says:   say("use its result for each join and aggregation"),
		shows:  oneRepartitionLess,
		before: code(forkAfterValues, countedTwice),
		after:  code(forkAfterValues, first, countedTwice),
	},
	{
		rule:   "repeated-repartition",
		says:   say("can break the build"),
		warns:  true,
		before: code(forkAfterValues, countedTwice),
		after:  code(merging, forkAfterValues, countedTwice),
		shows:  func(_, after run) bool { return after.failsToBuild("Exception") },
	},
	{
		rule:  "repeated-repartition",
		says:  say("must then have the same partition count"),
		warns: true,
		after: code("var keyed = ", byCustomer, first, joinedTwice),
		shows: func(_, after run) bool { return after.failsToRun("not co-partitioned") },
	},

	{
		rule:  "undone-repartition",
		says:  say("If you do not need the first repartition(), remove it"),
		shows: oneRepartitionLess,
	},
	{
		rule:   "undone-repartition",
		says:   say("the first repartition(), remove it"),
		shows:  oneRepartitionLess,
		before: code("orders", first, ".merge(", ordersByName, ")", byRegion),
		after:  code("orders.merge(", ordersByName, ")", byRegion),
	},
	{
		rule:   "undone-repartition",
		says:   say("Keep it if it sets a partition count"),
		warns:  true,
		before: code(`orders.repartition(Repartitioned.<String, Order>as("first").withNumberOfPartitions(12))`, byRegion),
		after:  code("orders", byRegion),
		shows:  func(before, after run) bool { return before.Outcome.Tasks == 6+12+12 && after.Outcome.Tasks == 6+6 },
	},
	{
		rule:   "undone-repartition",
		says:   say("also drops records with a null key"),
		warns:  true,
		before: code(`builder.<String, Order>stream("keyless-orders")`, first, byRegion),
		after:  code(`builder.<String, Order>stream("keyless-orders")`, byRegion),
		shows: func(before, after run) bool {
			return before.holds("app-counts-changelog") && after.holds("app-counts-changelog", "eu=1")
		},
	},

	{
		rule:  "filter-after-repartition",
		says:  say("Move the filter before the repartition"),
		shows: lessCrosses("app-spread-repartition"),
	},
	{
		rule:   "filter-after-repartition",
		says:   say("merge.repartition.topics has moved the repartition"),
		shows:  lessCrosses("app-grouped-repartition"),
		before: code(merging, byCustomer, paid, grouped),
		after:  code(merging, byCustomer, paid, `.repartition(Repartitioned.as("grouped"))`, grouped),
	},

	{
		rule:  "repartition-topic",
		says:  say("filter the records and shrink their values"),
		stays: true,
		shows: lessCrosses("app-by-customer-repartition"),
	},
	{
		rule:   "repartition-topic",
		says:   say("use groupByKey instead of groupBy", "have the producer of the input use the key"),
		shows:  oneRepartitionLess,
		before: code(ordersByName, `.groupBy((key, order) -> order.customer())`, counted),
		after:  code(ordersByName, grouped),
	},
	{
		rule:   "repartition-topic",
		says:   say("remove the selectKey", "must be co-partitioned"),
		shows:  oneRepartitionLess,
		before: code(`mobileVisits.selectKey((customer, page) -> customer)`, named),
		after:  code("mobileVisits", named),
	},
	{
		rule:   "repartition-topic",
		says:   say("needed even if the key does not change"),
		warns:  true,
		shows:  missesVisits,
		before: code(`visits.selectKey((customer, page) -> customer)`, named),
		after:  code("visits", named),
	},
	{
		rule:   "repartition-topic",
		says:   say("Regrouping a table always repartitions"),
		stays:  true,
		shows:  lessCrosses("app-counts-repartition"),
		before: code(orderTable, `.groupBy((id, order) -> KeyValue.pair(order.region(), order))`, counted),
		after:  code(orderTable, `.groupBy((id, order) -> KeyValue.pair(order.region(), ""))`, counted),
	},
	{
		rule:   "repartition-topic",
		says:   say("joins and aggregations repartition by themselves"),
		stays:  true,
		before: code(byCustomer, ".repartition()", grouped),
		after:  code(byCustomer, grouped),
		shows:  func(_, after run) bool { return after.repartitions() == 1 },
	},
	{
		rule:   "repartition-topic",
		says:   say("Keep the repartition() if it sets the partition count", "would add no repartition of its own"),
		warns:  true,
		shows:  missesVisits,
		before: code("visits", first, named),
		after:  code("visits", named),
	},
	{
		rule:   "repartition-topic",
		says:   say("remove the call only if the input is already partitioned"),
		shows:  oneRepartitionLess,
		before: code("mobileVisits", first, named),
		after:  code("mobileVisits", named),
	},
	{
		rule:   "repartition-topic",
		says:   say("Do not turn on merge.repartition.topics", "drop a needed repartition"),
		warns:  true,
		before: code(forkThenProcess),
		after:  code(merging, forkThenProcess),
		shows: func(before, after run) bool {
			return oneRepartitionLess(before, after) && countsRegionsRight(after, before)
		},
	},
	{
		rule:    "repartition-topic",
		says:    say("join a stream to a global table"),
		before:  foreignKeyJoin,
		after:   globalJoin,
		changes: true,
		shows:   joinsGlobally,
	},

	{
		rule:  "sub-topology-boundary",
		says:  say("have the producer of the input use the key"),
		shows: oneRepartitionLess,
	},
	{
		rule:    "sub-topology-boundary",
		says:    say("join a stream to a global table"),
		before:  foreignKeyJoin,
		after:   globalJoin,
		changes: true,
		shows:   joinsGlobally,
	},
	{
		rule:   "sub-topology-boundary",
		says:   say("connect the two operators directly"),
		before: throughATopic,
		after:  code("orders", grouped),
		shows:  noTopicBetween,
	},

	{
		rule: "reads-own-output",
		says: say("use repartition()"),
		shows: func(before, after run) bool {
			return after.holds("app-staged-repartition", before.Written["staged"].Content...) && after.repartitions() == 1
		},
	},
	{
		rule:   "reads-own-output",
		says:   say("connect the two operators directly"),
		before: throughATopic,
		after:  code("orders", grouped),
		shows:  noTopicBetween,
	},

	{
		rule:     "unpredictable-partitions",
		says:     say("Set the partition count with repartition()"),
		settings: explicit("by-region-repartition", 6),
		shows:    func(_, after run) bool { return after.Outcome.Topics["app-by-region-repartition"].Partitions == 6 },
	},
	{
		rule:     "unpredictable-partitions",
		says:     say("keep the current name and partition count"),
		changes:  true,
		settings: explicit("by-region-repartition", 6),
		after:    trial{Over: exampleBefore("unpredictable-partitions")},
		shows:    func(_, after run) bool { return after.Restored == 8+16 }, // the customers, and a count for each order
	},

	{
		rule:  "co-partitioning",
		says:  say("gives the repartition topic the count of the other side"),
		shows: func(_, after run) bool { return after.Written["paid-orders"].Records == 8 },
	},
	{
		rule:    "co-partitioning",
		says:    say("If you cannot"),
		changes: true,
		after:   code(strings.Replace(exampleAfter("co-partitioning"), "join(payments", "join(mobileVisits", 1)),
		shows:   func(_, after run) bool { return after.Outcome.Topics["app-orders-by-id-repartition"].Partitions == 3 },
	},
}

// hiddenCountClaims deploys each piece of advice over a version whose repartition() set an explicit partition count.
func hiddenCountClaims() []claim {
	inThree := func(name string) string {
		return `.repartition(Repartitioned.<String, Order>as("` + name + `").withNumberOfPartitions(3))`
	}
	overASizedOne := func(rule, before, after string) claim {
		return claim{
			rule: rule, says: say("look for withNumberOfPartitions"), warns: true,
			before: code(before), after: trial{Code: after, Over: before},
			shows: func(before, after run) bool {
				return before.Outcome.Failure == "" && after.failsToRun("invalid partitions")
			},
		}
	}
	const second = `.groupByKey().count(Materialized.as("more"));`
	return []claim{
		overASizedOne("undone-repartition", "orders"+inThree("first")+byRegion, "orders"+byRegion),
		overASizedOne("repartition-topic", "orders"+inThree("first")+grouped, "orders"+grouped),
		overASizedOne("sub-topology-boundary", "orders"+inThree("first")+grouped, "orders"+grouped),
		overASizedOne("repeated-repartition",
			"var keyed = "+byCustomer+"; keyed"+inThree("x")+grouped+" keyed"+inThree("y")+second,
			"var keyed = "+byCustomer+first+"; keyed"+grouped+" keyed"+second),
	}
}
