package rules

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var invalidTopicNameRule = Rule{
	Rule: finding.Rule{
		ID:       "invalid-topic-name",
		Severity: finding.Error,
		Title:    "Kafka does not allow a topic name",
		Reason: "A topic name may have at most 249 characters, and only letters, digits, dots, underscores and hyphens. " +
			"Materialized.as(String) and Named.as throw an exception at once on an illegal name. " +
			"A name that you give to a Stores supplier, StreamJoined, Suppressed or Repartitioned fails only at start-up. " +
			"A name that is too long together with the application id also fails only at start-up.",
		Fix: "Shorten or change the name of the store or the operator. Keep the application id, because a new id starts with no " +
			"state. If the name in your code is legal, the description was changed when it was copied.",
		Before: `orders.groupByKey()
      .count(Materialized.as(Stores.inMemoryKeyValueStore("order counts")));`,
		After: `orders.groupByKey()
      .count(Materialized.as(Stores.inMemoryKeyValueStore("order-counts")));`,
		Many: "topic names are not allowed",
	},
	Fires: cases("illegal-store-name", "topic-name-of-250"),
	Silent: append(
		cases("topic-name-of-249", "processor-api"),
		Fixture{"illegal-store-name", analyzer.Settings{Stores: map[string]string{"my counts": "unlogged"}}},
	),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, topic := range a.Topics {
			if fault := nameProblem(a, a.ClusterName(topic), topic.IsInternal()); fault != "" {
				found = append(found, aboutTopic(topic, "cannot exist: its name on the cluster "+fault+".").WithFacts(topic.Name))
			}
		}
		for _, store := range a.Stores {
			if fault := nameProblem(a, a.ChangelogName(store), true); fault != "" && a.StoreType(store).Kind.HasChangelog() {
				found = append(found, aboutStore(a, store, "cannot have a changelog: the topic's name "+fault+".").WithFacts(store.Name))
			}
		}
		return found
	},
}

func nameProblem(a *analyzer.Analysis, name string, internal bool) string {
	const longest = topology.LongestTopicName
	if internal && !a.IDIsKnown() {
		// The real id is unknown, so assume the shortest possible id.
		name = "a" + strings.TrimPrefix(name, a.ApplicationID)
	}
	if at := strings.IndexFunc(name, func(r rune) bool { return !topology.IsNameChar(r) }); at >= 0 {
		illegal, _ := utf8.DecodeRuneInString(name[at:])
		return "contains the illegal character " + words.Quote(string(illegal))
	}
	if len(name) > longest {
		return "is at least " + strconv.Itoa(len(name)) + " characters long, and Kafka allows " + strconv.Itoa(longest)
	}
	return ""
}
