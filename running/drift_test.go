package running_test

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/analyzer"
	"topolens/finding"
	"topolens/testkit/ruletest"
)

func small(t testing.TB, more ...string) files {
	f := recorded(t, "small", "*.txt")
	for _, name := range more {
		f["topics.txt"] += listed(name, "2", "cleanup.policy=compact")
	}
	return f
}

// Whatever a neighbour calls its stores, none of its topics is ever offered for deletion.
func TestNoNeighbourIsDeleted(t *testing.T) {
	word := rapid.SampledFrom([]string{"eu", "v2", "totals", "weekly", "by", "store", "left", "x.y", "KSTREAM", "EU"})
	name := rapid.OneOf(
		rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(word, 1, 3).Draw(t, "words"), "-") }),
		rapid.SampledFrom([]string{"KSTREAM-AGGREGATE-STATE-STORE-0000000002", "orders-STATE-STORE-0000000000", "KSTREAM-JOINTHIS-0000000004-store", "this-join-store", "subscription-store"}),
	)
	base := small(t)
	rapid.Check(t, func(r *rapid.T) {
		other := "app-" + word.Draw(r, "id") + "-" + name.Draw(r, "name") + rapid.SampledFrom([]string{"-changelog", "-repartition", "-subscription-response-topic"}).Draw(r, "ending")
		in := files{"topology": base["topology.txt"], "topics": base["topics.txt"] + listed(other, "2", "")}.inspect(t, "app")
		if !slices.Equal(leftovers(in), []string{"app-weekly-changelog"}) || !slices.Equal(in.Unclear, []string{other}) || found(in, "unclear-owner")[0].Command != "" {
			r.Fatal(other, leftovers(in), in.Unclear)
		}
	})
}

func TestDoubtGivesNoCommand(t *testing.T) {
	group := func(id, member string) string {
		return "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n" + id + " " + weekly + " 0 1 1 0 " + member + " /h c\n"
	}
	text := small(t)["topology.txt"]
	for name, f := range map[string]files{
		"another group reads it":     small(t).with("lag", group("audit", "-")),
		"an instance reads it":       small(t).with("lag", group("app", "m")),
		"the description is cut":     small(t).with("topology.txt", strings.Replace(text, "--> none", "--> gone", 1)),
		"a log's description has it": small(t).with("log", "stream-client [app-1] starts\n"+strings.Replace(text, "[totals]", "[totals, weekly]", 1)),
	} {
		if in := f.inspect(t, "app"); len(leftovers(in)) > 0 || !slices.Contains(in.Unclear, weekly) {
			t.Error(name, leftovers(in), in.Unclear)
		}
	}
	if in := small(t).inspect(t); in.ID != "app" || len(leftovers(in)) > 0 {
		t.Error("with an id that only the topics suggest:", in.ID, leftovers(in))
	}
	if in := small(t).inspectWith(t, analyzer.Options{ApplicationID: "app", Settings: analyzer.Settings{Stores: map[string]string{"totals": "unlogged"}}}, nil); slices.Contains(leftovers(in), "app-totals-changelog") {
		t.Error("the changelog of a store that is only said to have none")
	}
	// The application shop may have a store eu-weekly.
	shorter := small(t, "shop-totals-changelog").edited(t, "topics.txt", "app-", "shop-eu-")
	if in := shorter.inspect(t, "shop-eu"); len(leftovers(in)) > 0 {
		t.Error("beside a shorter id:", leftovers(in))
	}
}

func TestTheDeleteCommandMatchesOneTopic(t *testing.T) {
	f := small(t).edited(t, "topics.txt", "app-", "a.b-")
	in := f.with("log", startOf("a.b", f["topology.txt"])).inspect(t, "a.b")
	pattern := regexp.MustCompile("^(?:" + strings.Split(found(in, "leftover-topic")[0].Command, "'")[1] + ")$")
	if !pattern.MatchString("a.b-weekly-changelog") || pattern.MatchString("a-b-weekly-changelog") {
		t.Error(pattern)
	}
}

func TestCleanupPolicies(t *testing.T) {
	for _, c := range []struct {
		store, configs string
		want           finding.Severity
	}{
		{"", "cleanup.policy=delete", finding.Error}, {"", "", finding.Error}, {"", "cleanup.policy=delete,retention.ms=-1", finding.Warning},
		{"", "cleanup.policy=delete,retention.ms=-1,retention.bytes=1000", finding.Error},
		{"", "cleanup.policy=compact", ""}, {"", "cleanup.policy=compact,delete,retention.ms=90000000", ""}, {"", "cleanup.policy=compact,delete", finding.Warning},
		{"key-value", "cleanup.policy=compact,delete,retention.ms=90000000", finding.Error}, {"key-value", "cleanup.policy=delete,compact,retention.ms=-1", ""},
		{"", "cleanup.policy=compact,delete,retention.ms=1000", finding.Warning}, {"", "cleanup.policy=compact,delete,retention.ms=90000000,retention.bytes=1000", finding.Error},
		{"join-window", "cleanup.policy=delete,retention.ms=90000000", ""},
	} {
		options := analyzer.Options{ApplicationID: "app", Settings: analyzer.Settings{Stores: map[string]string{"totals": c.store}}}
		var got finding.Severity
		for _, f := range found(small(t).edited(t, "topics.txt", "cleanup.policy=delete", c.configs).inspectWith(t, options, nil), "changelog-loses-state") {
			got = f.Severity
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestEachRuleHasAHitAndANearMiss(t *testing.T) {
	var trials []ruletest.Trial
	try := func(input string, f files, hits string, misses ...string) {
		ids := ruletest.IDs(f.inspect(t).Findings)
		for rule := range strings.FieldsSeq(hits) {
			trials = append(trials, ruletest.Trial{Rule: rule, Hit: true, Input: input, Found: ids})
		}
		for _, rule := range misses {
			trials = append(trials, ruletest.Trial{Rule: rule, Input: input, Found: ids})
		}
	}
	fares := func() files { return recorded(t, "fares") }
	try("fares", fares(), "task-failed lag skewed-partitions leftover-topic unclear-owner",
		"records-skipped", "idle-threads", "dropped-records", "missing-topic", "changelog-loses-state", "repartition-loses-records", "other-application", "contradicting-files")
	// A healthy start under this protocol logs that internal topics are missing.
	try("skips under the streams protocol", recorded(t, "streams-protocol", "*.txt", "pod-[ab].*"), "records-skipped dropped-records",
		"task-failed", "skewed-partitions", "leftover-topic", "unclear-owner", "wrong-partitions", "missing-source-topic", "missing-output-topic", "not-copartitioned", "too-few-brokers", "not-authorized", "not-authenticated")
	try("a lag of 1", recorded(t, "fares", "topology.txt", "lag.txt").without("lag.txt", "fares.events"), "", "lag")
	for name, log := range recorded(t, "start-up/kafka4", "*.log") {
		try(name, files{name: log}, startUpRules[strings.TrimSuffix(path.Base(name), ".log")], "task-failed")
	}
	try("a fifth member", fares().with("members.txt", fares()["members.txt"]+"fares x-StreamThread-3-consumer-1 /h x-StreamThread-3-consumer 0 - - - -\n"), "idle-threads")
	try("no changelog", recorded(t, "fares", "topology.txt", "topics.txt", "pod-b.log").without("topics.txt", "fares-owners-changelog"), "missing-topic")
	try("kafka3", recorded(t, "kafka3"), "changelog-loses-state")
	try("compacted repartitions", fares().edited(t, "topics.txt", "cleanup.policy=delete", "cleanup.policy=compact"), "repartition-loses-records")
	try("another's log", fares().with("other", recorded(t, "eos", "pod-b.log")["pod-b.log"]), "other-application")
	try("another cluster", recorded(t, "fares", "pod-a.log").with("topics", small(t)["topics.txt"]), "other-application", "missing-topic")
	try("two listings", fares().with("other", listed("fares.events", "8", "")), "contradicting-files")
	try("a renumbered step", recorded(t, "fares", "topology.txt", "pod-a.log").edited(t, "topology.txt", "PEEK-0000000014", "PEEK-0000000013"), "contradicting-files")
	try("a slow thread", fares().with("log", "[Consumer clientId=fares-1-StreamThread-1-consumer, groupId=fares] consumer poll timeout has expired."), "poll-timeout")
	try("one topic described", recorded(t, "fares", "pod-b.log").with("topics", listed("fares.events", "4", "")), "", "missing-topic", "poll-timeout")
	try("the brokers' description", recorded(t, "streams-protocol", "topology.txt", "group-topology.txt"), "", "contradicting-files", "other-application")
	troubles := func(names ...string) files { return recorded(t, "troubles", append(names, "parcels.txt")...) }
	try("fenced", troubles("fenced-on-send.log"), "producer-fenced", "unrecognised-log-entry", "task-failed", "several-descriptions", "unread-file")
	try("corrupted", troubles("task-corrupted.log"), "unrecognised-log-entry", "producer-fenced", "failure-of-unknown-application")
	try("two descriptions", troubles("global-store.txt"), "several-descriptions")
	try("a cut table in a log", troubles().with("log", ran("parcels")+"GROUP TOPIC PARTITION CURRENT-OFFSET\n"), "unread-file")
	try("no client is named", recorded(t, "troubles", "parcels.txt").with("log", ran("parcels")+ran("audit")+pasted).
		with("lag", lagTable("parcels parcel.scans 0 m", "parcels parcels-by-depot-repartition 0 m")), "failure-of-unknown-application")
	ruletest.Demand(t, finding.Running, trials)

	if in := small(t).edited(t, "topics.txt", "parcels\tPartitionCount: 2", "parcels\tPartitionCount: 4").inspect(t, "app"); len(found(in, "partitions-differ")) != 1 {
		t.Error(in.Findings)
	}
}
