package running_test

import (
	"strings"
	"testing"
)

func TestADescriptionThatLacksAnInputNeverKeepsUp(t *testing.T) {
	report := small(t).with("lag", lagTable("app parcels 0 m", "app returns 5000 -")).without("topics.txt", "parcels").inspect(t, "app")
	if *report.MoreInstances != "no" {
		t.Error("the offsets of a former input:", report.Answers.Slow)
	}
	for name, c := range map[string]struct {
		file string
		lag  float64
	}{
		"a member lags":            {lagTable("app parcels 0 m", "app returns 5000 m"), 5000},
		"a member does not lag":    {lagTable("app parcels 0 m", "app returns 0 m"), 0},
		"a repartition topic lags": {lagTable("app parcels 0 m", "app app-by-day-repartition 5000 m"), 5000},
		"a streams group lags":     {"GROUP TOPIC PARTITION OFFSET-LAG\napp parcels 0 0\napp returns 0 5000\n", 5000},
		"a task of another sub-topology": {"GROUP TOPIC PARTITION OFFSET-LAG\napp parcels 0 0\n" +
			"GROUP MEMBER PROCESS CLIENT-ID ASSIGNMENTS\napp m 78c944e1-6b96-4ccf-a664-091128235c95 c ACTIVE: 0:[0]; 1:[0];\n", 0},
		"its log subscribes to more": {lagTable("app parcels 0 m") +
			"INFO [Consumer clientId=app" + process +
			"-StreamThread-1-consumer, groupId=app] Subscribed to topic(s): parcels, returns (a.B)\n", 0},
	} {
		report := files{"topology": small(t)["topology.txt"], "lag": c.file}.inspect(t, "app")
		isCalm := report.MoreInstances != nil && *report.MoreInstances == "no" || strings.Contains(report.Answers.Slow, "keeps up")
		if isCalm || len(found(report, "contradicting-files")) != 1 || report.Totals.Lag.Least() != c.lag {
			t.Error(name, report.Answers.Slow, report.Totals.Lag, report.Findings)
		}
	}
	byPattern := files{"topology": strings.Replace(small(t)["topology.txt"], "[parcels]", "par.*", 1)}
	for topic, misfits := range map[string]int{"parts": 0, "returns": 1} {
		report := byPattern.with("lag", lagTable("app parcels 0 m", "app "+topic+" 0 m")).inspect(t, "app")
		if len(found(report, "contradicting-files")) != misfits {
			t.Error(topic, report.Findings)
		}
	}
}

func TestItKeepsUpOnlyIfNothingCastsDoubt(t *testing.T) {
	calm := func() files { return files{"topology": small(t)["topology.txt"], "lag": lagTable("app parcels 0 m")} }
	scrape := func(lag string) string {
		return `kafka_consumer_fetch_manager_records_lag{client_id="app-1-StreamThread-1-consumer",partition="0",topic="parcels"} ` +
			lag + "\n"
	}
	const (
		state  = "GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\napp broker:9092 (1) stream "
		stops  = "INFO stream-client [app" + process + "] State transition from PENDING_SHUTDOWN to NOT_RUNNING\n"
		thread = "INFO stream-thread [app" + process + "-StreamThread-1] "
	)
	evicted := "WARN [Consumer clientId=app-1-StreamThread-1-consumer, groupId=app] consumer poll timeout has expired.\n"
	for name, c := range map[string]struct {
		files   files
		keepsUp bool
	}{
		"the table alone":               {calm(), true},
		"a few more offsets":            {calm().with("offsets", "parcels:0:9999\n"), true},
		"many more offsets":             {calm().with("offsets", "parcels:0:10000\n"), false},
		"a scrape with little lag":      {calm().with("prom", scrape("999")), true},
		"a scrape with much lag":        {calm().with("prom", scrape("1000")), false},
		"a rebalance":                   {calm().appended("lag", "Warning: Consumer group 'app' is rebalancing.\n"), false},
		"no member":                     {calm().appended("lag", "Consumer group 'app' has no active members.\n"), false},
		"no row has a member":           {calm().with("lag", lagTable("app parcels 0 -")), false},
		"its state is Empty":            {calm().with("state", state+"Empty 0\n"), false},
		"its state is a rebalance":      {calm().with("state", state+"PreparingRebalance 1\n"), false},
		"its state is Stable":           {calm().with("state", state+"Stable 1\n"), true},
		"its log ends running":          {calm().with("log", ran("app")), true},
		"its log ends stopped":          {calm().with("log", ran("app")+stops), false},
		"a former instance has stopped": {calm().with("log", strings.ReplaceAll(ran("app")+stops, "11111111", "99999999")), true},
		"a thread is dead":              {calm().with("log", ran("app")+thread+"State transition from PENDING_SHUTDOWN to DEAD\n"), false},
		"it is restoring":               {calm().with("log", thread+"Restoration in progress for 1 partitions.\n"), false},
		"it has restored":               {calm().with("log", thread+"Restoration in progress for 1 partitions.\n"+ran("app")), true},
		"a thread ran out of memory": {
			calm().with("log", ran("app")+`Exception in thread "app-1-StreamThread-1" java.lang.OutOfMemoryError: heap`), false,
		},
		"a poll timeout":         {calm().with("log", evicted), false},
		"an offset past the end": {calm().with("lag", lagTable("app parcels -4995 m")), false},
		"an offset just past it": {calm().with("lag", lagTable("app parcels -2 m")), true},
		"nothing is committed":   {calm().with("later", strings.Replace(lagTable("app parcels 50 m"), "9000", "9050", 1)), false},
		"something is committed": {calm().with("later", strings.Replace(lagTable("app parcels 10 m"), "9000", "9050", 1)), true},
		"a partition has no row": {calm().with("topics", small(t)["topics.txt"]), false},
	} {
		report := c.files.inspect(t, "app")
		if (report.MoreInstances != nil) != c.keepsUp || strings.Contains(report.Answers.Slow, "keeps up") != c.keepsUp {
			t.Error(name, report.Answers.Slow)
		}
	}
}

func TestDoubtsAboutLagAddUpOverThePartitions(t *testing.T) {
	table := groupTable("in 0 9000 0 a1", "in 1 9000 0 a1")
	for name, c := range map[string]struct {
		texts   []string
		keepsUp bool
	}{
		"later offsets":        {[]string{table, "in:0:9500\nin:1:9500\n"}, false},
		"a scrape":             {[]string{table, scrapeOf("a1", 0, lagging("in", 0, 500), lagging("in", 1, 500))}, false},
		"an earlier table":     {[]string{table, groupTable("in 0 5000 0 a1", "in 1 5000 0 a1")}, true},
		"a table with no ends": {[]string{"GROUP TOPIC PARTITION OFFSET-LAG\napp in 0 0\n", "in:0:9000\n"}, true},
		"only a scrape":        {[]string{scrapeOf("a1", 0, lagging("in", 0, 0))}, false},
	} {
		if report := given("<in >out", c.texts...).inspect(t, "app"); (report.MoreInstances != nil) != c.keepsUp {
			t.Error(name, report.Answers.Slow)
		}
	}
}
