package describe_test

import (
	"maps"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

func summary(topic, count string) string {
	return "Topic: " + topic + "\tTopicId: 3Zx_q-Pa\tPartitionCount: " + count + "\tReplicationFactor: 3\tConfigs: \n"
}

func TestAListingIsReadAsItIsSaved(t *testing.T) {
	listing := fixture.Text(t, "testdata/logs/topics.txt")
	for name, wrap := range map[string]wrapping{
		"plain":                   replace(),
		"twice":                   func(text string) string { return text + text },
		"timestamps":              around("09:14:07 ", ""),
		"wrapped after the count": replace("\tReplicationFactor", "\nReplicationFactor"),
		"cut to three columns":    perLine(func(_ int, text string) string { return strings.Split(text, "\tRepl")[0] }),
	} {
		if got, err := describe.ReadTopics(wrap(listing)); err != nil || len(got) != 6 || got["fares.events"].Partitions != 4 {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestADoubtfulListingNamesTheCause(t *testing.T) {
	twice := summary("a", "12") + summary("b", "2") + summary("a", "4")
	for text, want := range map[string]string{
		twice: "line 3: the topic “a” is listed twice with different partition counts: 12 partitions on line 1, and 4 here",

		summary("a", "1\n2"):                                      "line 1: the topic “a” has its partition count split by a line wrap",
		"Topic: a PartitionCount: 1\n2":                           "split by a line wrap",
		around("> ", "")(summary("a", "1\n2")):                    "split by a line wrap",
		summary("b", "2") + summary("a", "\n12"):                  "line 2: a line wrap separates the topic “a”",
		summary("b", "2") + summary("ord\ners", "12"):             "line 2: a line wrap separates the topic “orders”",
		summary("b", "2") + "Topic: a\tPartitionCount: 1":         "line 2: the topic “a” is truncated",
		summary("a", "1") + "\tTopic: a\tPartition: 1\tLeader: 1": "has a partition 1, but its partition count on line 1 is 1",
		summary("a", "0"):                                         "has 0 partitions",
	} {
		if got, err := describe.ReadTopics(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestNoWidthOfWrapGivesAWrongCount(t *testing.T) {
	listing := summary("orders", "128") + summary("customers.eu", "12")
	want := map[string]int{"orders": 128, "customers.eu": 12}
	for width := 20; width < 100; width++ {
		wrapped := perLine(func(_ int, text string) string { return strings.Join(chunks(text, width), "\n") })(listing)
		got, err := describe.ReadTopics(wrapped)
		isRight := maps.EqualFunc(got, want, func(l topology.Listed, n int) bool { return l.Partitions == n })
		if err == nil && !isRight || err != nil && !strings.Contains(err.Error(), "line wrap") {
			t.Errorf("at %d: %v, %v", width, got, err)
		}
	}
}

func TestNoWidthOfWrapGivesAWrongConfig(t *testing.T) {
	const configs = "cleanup.policy=compact,delete,retention.ms=90000000"
	listing := strings.Repeat("Topic: a\tPartitionCount: 2\tReplicationFactor: 3\tConfigs: "+configs+"\n", 2)
	for width := 20; width <= len(listing)/2; width++ {
		wrapped := perLine(func(_ int, text string) string { return strings.Join(chunks(text, width), "\n") })(listing)
		got, err := describe.ReadTopics(wrapped)
		config := got["a"].Config
		isRight := err == nil && config["cleanup.policy"] == "compact,delete" && config["retention.ms"] == "90000000"
		if (config != nil || width == len(listing)/2) && !isRight {
			t.Errorf("at %d: %v, %v", width, config, err)
		}
	}
}
