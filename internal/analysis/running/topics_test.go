package running_test

import (
	"maps"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/running"
	"topolens/topology"
)

func TestThePartitionsOfATopic(t *testing.T) {
	three := listed("a", "3", "")
	for name, c := range map[string]struct {
		texts []string
		want  string
	}{
		"kafka-topics":                     {[]string{three}, "3"},
		"kafka-get-offsets":                {[]string{"a:0:5\na:1:5\na:2:5\n"}, "3"},
		"offsets with a row missing":       {[]string{"a:0:5\na:2:5\n"}, "unknown"},
		"a running group has every row":    {[]string{groupTable("a 0 5 0 a1", "a 1 5 0 a1")}, "2"},
		"a stopped group has only commits": {[]string{groupTable("a 0 5 0 -", "a 1 5 0 -")}, "unknown"},
		"other brokers may have more":      {[]string{logDirs("a-0=5 a-1=5")}, "about 2"},
		"another broker does have more":    {[]string{logDirs("a-0=5 a-2=5")}, "unknown"},
		"only its name":                    {[]string{"a\napp-s-changelog\n"}, "unknown"},
		"files that agree":                 {[]string{three, "a:2:5\n", listed("a", "3", "cleanup.policy=delete")}, "3"},
		"two listings that differ":         {[]string{three, listed("a", "4", "")}, "unknown"},
		"a partition past the listed ones": {[]string{three, "a:3:5\n"}, "unknown"},
	} {
		for _, report := range inBothOrders(t, "<a REDUCE[s] >o", c.texts) {
			if got := spelled(topic(t, report, "a").Partitions); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
			isSure := c.want != "unknown" && !strings.HasPrefix(c.want, "about")
			if tasks := report.Analyses[0].Summary.Tasks; isSure != (tasks != nil) {
				t.Errorf("%s: only a sure count gives the tasks, but got %v", name, tasks)
			}
		}
	}
}

func TestTheSizeLagSkewAndReplicasOfATopic(t *testing.T) {
	size := func(t *running.Topic) running.Figure { return t.Bytes }
	lag := func(t *running.Topic) running.Figure { return t.Lag }
	skew := func(t *running.Topic) running.Figure { return t.Skew }
	replicas := func(t *running.Topic) running.Figure { return t.ReplicationFactor }
	two, lagOfFirst := listed("a", "2", ""), groupTable("a 0 50 7 -")
	for name, c := range map[string]struct {
		figure func(*running.Topic) running.Figure
		texts  []string
		want   string
	}{
		"the larger replica of each":   {size, []string{logDirs("a-0=10 a-1=1"), logDirs("a-0=2 a-1=20")}, "30"},
		"a partition has no size":      {size, []string{two, logDirs("a-0=10")}, "at least 10"},
		"that partition has no record": {size, []string{two, logDirs("a-0=10"), "a:1:0\n"}, "10"},
		"a partition has no commit":    {lag, []string{two, lagOfFirst}, "at least 7"},
		"that partition has no bytes":  {lag, []string{two, lagOfFirst, logDirs("a-1=0")}, "7"},
		"the later of two tables":      {lag, []string{lagOfFirst, groupTable("a 0 90 3 -")}, "3"},
		"a later table with more rows": {lag, []string{lagOfFirst, groupTable("a 0 50 3 -", "a 1 10 0 -")}, "3"},
		"only an earlier owner has it": {lag, []string{scrapeOf("a1", 100, lagging("a", 0, 9)), consuming("b1", 200, 1, "0_0")},
			"about 9"},
		"a consumer has partition 1":     {lag, []string{scrapeOf("a1", 0, lagging("a", 1, 9))}, "about at least 9"},
		"end offsets come before sizes":  {skew, []string{"a:0:10\na:1:40\n", logDirs("a-0=5 a-1=10")}, "4"},
		"sizes, if an offset is missing": {skew, []string{"a:0:10\n", logDirs("a-0=5 a-1=10")}, "2"},
		"the earliest offsets":           {skew, []string{"a:0:0\na:1:0\n"}, "unknown"},
		"the earliest and the latest":    {skew, []string{"a:0:5\na:1:5\n", "a:0:10\na:1:30\n"}, "3"},
		"the most brokers that hold it":  {replicas, []string{logDirs("a-0=5", "a-0=5"), logDirs("a-0=5")}, "about 2"},
		"kafka-topics knows them all":    {replicas, []string{two, logDirs("a-0=5")}, "3"},
	} {
		for _, report := range inBothOrders(t, "<a >o", c.texts) {
			if got := spelled(c.figure(topic(t, report, "a"))); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		}
	}
}

func TestOfTwoCleanupPoliciesTheOneThatLosesMoreCounts(t *testing.T) {
	const changelog = "app-s-changelog"
	for _, c := range []struct{ safer, worse string }{{"compact", "delete"}, {"compact", "compact,delete"}, {"compact,delete", "delete"}} {
		texts := []string{listed(changelog, "1", "cleanup.policy="+c.safer), listed(changelog, "1", "cleanup.policy="+c.worse)}
		for _, report := range inBothOrders(t, "<a REDUCE[s]", texts) {
			got := report.Options(analyzer.Options{}).Changelogs[changelog].Policy
			if got != c.worse || len(found(report, "contradicting-files")) != 1 {
				t.Errorf("%v: got %s, with %v", c, got, report.Findings)
			}
		}
	}
}

func TestAListingWithoutConfigsContradictsNoPolicy(t *testing.T) {
	texts := []string{listed("app-s-changelog", "1", "cleanup.policy=compact"), "Topic: app-s-changelog\tPartitionCount: 1\n"}
	for _, report := range inBothOrders(t, "<a REDUCE[s]", texts) {
		if len(found(report, "contradicting-files"))+len(found(report, "changelog-loses-state")) > 0 {
			t.Errorf("%+v", report.Findings)
		}
	}
}

func TestTheTopicsOfAnApplicationAndTheirRoles(t *testing.T) {
	type roles = map[string]topology.Role
	const subscription = "app-j-subscription-response-topic"
	for name, c := range map[string]struct {
		given files
		want  roles
	}{
		"a topic that is read back": {given("<a >mid; <mid >o"), roles{"a": topology.Input, "mid": topology.Input, "o": topology.Output}},
		"a pattern matches none of Kafka's own topics": {
			given("~.*t.* >o", "a.stats\na.logs\n__consumer_offsets\n__transaction_state\n"),
			roles{"a.stats": topology.Input, "o": topology.Output},
		},
		"a pattern that only Java can read": {given("~(?!a).* >o", "a.logs\nb.logs\n"), roles{"o": topology.Output}},
		"no description": {
			given("", groupTable("a 0 5 0 a1", "app-r-repartition 0 5 0 a1", subscription+" 0 5 0 a1")),
			roles{"a": topology.Input, "app-r-repartition": topology.Repartition, subscription: topology.Subscription},
		},
	} {
		report := c.given.inspect(t, "app")
		got := roles{}
		for _, one := range report.Topics {
			got[one.Name] = one.Role
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	if report := given("", groupTable("a 0 5 2 a1"), groupTable("a 0 9 3 a1")).inspect(t, "app"); spelled(report.Totals.Lag) != "3" {
		t.Errorf("a topic in two tables counts once, but the lag is %s", spelled(report.Totals.Lag))
	}
}
