package fixes_test

import (
	"strings"

	"topolens/analyzer"
)

const (
	north    = `builder.<String, String>stream("north")`
	south    = `builder.<String, String>stream("south")`
	byValue  = `.selectKey((key, value) -> value)`
	dropped  = `orders.filter((id, order) -> order.isPaid()); orders.to("orders-copy");`
	later    = `builder.stream("clicks", Consumed.as("later")).to("clicks-copy");`
	archived = `.to("archive");`
)

func tasksGo(from, to int) func(before, after run) bool {
	return func(before, after run) bool { return before.Outcome.Tasks == from && after.Outcome.Tasks == to }
}

func copiesAll(_, after run) bool { return after.Written["orders-copy"].Records == 16 }

func ownRepartition(name string) string {
	return `.repartition(Repartitioned.<String, String>as("` + name + `").withNumberOfPartitions(3))`
}

var shapeClaims = []claim{
	{
		rule:    "topic-loop",
		says:    say("count the attempts", "the finding remains"),
		stays:   true,
		changes: true,
		shows: func(before, after run) bool {
			return before.Endless && after.Written["jobs-retry"].Records == 4 && after.holds("jobs-dead", "j=Job[attempts=5]")
		},
	},

	{
		rule:    "dead-end",
		says:    say("Use the result of the operator"),
		changes: true,
		shows: func(before, after run) bool {
			return before.Written["paid-orders"].Records == 16 && after.Written["paid-orders"].Records == 8
		},
	},
	{
		rule:   "dead-end",
		says:   say("use foreach"),
		before: code(dropped),
		after:  code(`orders.foreach((id, order) -> order.isPaid()); orders.to("orders-copy");`),
		shows:  copiesAll,
	},

	{
		rule: "dynamic-sink",
		says: say("write each topic by name"),
		shows: func(_, after run) bool {
			return after.Written["orders-eu"].Records == 10 && after.Written["orders-us"].Records == 6
		},
	},
	{
		rule:    "dynamic-sink",
		says:    say("return only topics that exist"),
		stays:   true,
		changes: true,
		before:  code(`orders.to((id, order, context) -> "no-orders");`),
		after:   code(exampleBefore("dynamic-sink")),
		shows:   func(before, _ run) bool { return before.stalls() },
	},

	{
		rule:  "pattern-source",
		says:  say("List the topics"),
		shows: tasksGo(7, 7),
	},
	{
		rule:    "pattern-source",
		says:    say("keep the pattern narrow"),
		stays:   true,
		changes: true,
		shows:   tasksGo(7, 5),
		after:   code(`builder.stream(Pattern.compile("audit[.]e.*"))`, archived),
	},

	{
		rule:  "unrelated-pipelines",
		says:  say("move it to its own application"),
		shows: func(before, after run) bool { return tasksGo(6+4, 6)(before, after) && after.second.Outcome.Tasks == 4 },
	},
	{
		rule:  "unrelated-pipelines",
		says:  say("it writes all its output again"),
		warns: true,
		after: trial{Over: exampleBefore("unrelated-pipelines")},
		shows: func(_, after run) bool {
			return len(after.Written) == 0 && after.second.holds("clicks-copy", "k=clicks")
		},
	},

	{
		rule:  "topics-share-tasks",
		says:  say("give each input its own stream", "separate streams they would have 12"),
		shows: tasksGo(3, 12),
	},
	{
		// The offsets belong to the topics, so nothing is read twice.
		rule:    "topics-share-tasks",
		says:    say("later sub-topologies are renumbered"),
		changes: true,
		before:  code(exampleBefore("topics-share-tasks"), later),
		after:   trial{Code: exampleAfter("topics-share-tasks") + later, Over: exampleBefore("topics-share-tasks") + later},
		shows: func(before, after run) bool {
			isRenumbered := strings.Contains(before.Describe, "1\n    Source: later") &&
				strings.Contains(after.Describe, "4\n    Source: later")
			return isRenumbered && len(after.Written) == 0
		},
	},
	{
		rule:   "topics-share-tasks",
		says:   say("do not merge the streams", "separate streams they would have 6"),
		shows:  tasksGo(3, 6),
		before: code(north, ".merge(", south, ")", sameValue, archived),
		after:  code(north, sameValue, archived, south, sameValue, archived),
	},
	{
		rule:   "topics-share-tasks",
		says:   say("patterns that do not overlap", "separate streams they would have 12"),
		shows:  tasksGo(7, 5+7),
		before: code(exampleBefore("pattern-source")),
		after: code(
			`builder.stream(Pattern.compile("audit[.]e.*"))`, archived,
			`builder.stream(Pattern.compile("audit[.][^e].*"))`, archived,
		),
	},
	{
		rule:     "topics-share-tasks",
		says:     say("call repartition() on each stream"),
		shows:    tasksGo(3+3, 3+3+3),
		before:   code(north, ".merge(", south, ")", byValue, grouped),
		after:    code(north, byValue, ownRepartition("north"), ".merge(", south, byValue, ownRepartition("south"), ")", grouped),
		settings: analyzer.Settings{Partitions: map[string]int{"north-repartition": 3, "south-repartition": 3}},
	},
}
