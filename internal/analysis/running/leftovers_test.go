package running_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/running"
)

const process = "-11111111-2222-4333-8444-555555555555"

// ran returns the log line of an instance that has reached RUNNING.
func ran(id string) string {
	return "2027-01-02 10:00:05.000 INFO stream-client [" + id + process + "] State transition from REBALANCING to RUNNING\n"
}

func created(id, time string) string {
	return "2027-01-02 " + time + " INFO stream-client [" + id + process + "] Kafka Streams version: 4.4.0\n"
}

// startOf is the log of an instance that prints its description, and starts.
func startOf(id, description string) string {
	return "2027-01-02 10:00:00.000 INFO Starting with " + description + "\n" + created(id, "10:00:01.000") + ran(id)
}

// inContainer is a log as docker compose prints it.
func inContainer(name, log string) string {
	return name + " | " + strings.ReplaceAll(log, "\n", "\n"+name+" | ") + "\n"
}

// lagTable takes rows of a group, a topic, its lag, and a member or a hyphen.
func lagTable(rows ...string) string {
	table := "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n"
	for _, row := range rows {
		cells := strings.Fields(row)
		client := cells[0] + process + "-StreamThread-1-consumer"
		table += strings.Join([]string{cells[0], cells[1], "0", "0", "9000", cells[2], cells[3], "/10.0.0.1", client}, " ") + "\n"
	}
	return table
}

// deleted lists the topics that get a delete command.
func deleted(report *running.Report) (topics []string) {
	for _, f := range report.Findings {
		if strings.Contains(f.Command, "--delete") {
			topics = append(topics, f.Topics...)
		}
	}
	return topics
}

const weekly = "app-weekly-changelog"

// proven returns files whose log proves that the description is deployed, so the topic weekly gets a delete command.
func proven(t *testing.T) files {
	f := small(t)
	return f.with("pod.log", startOf("app", f["topology.txt"]))
}

func (f files) appended(name, text string) files { return f.with(name, f[name]+text) }

func TestAnySignOfUseStopsTheDeleteCommand(t *testing.T) {
	if got := deleted(proven(t).inspect(t, "app")); !slices.Equal(got, []string{weekly}) {
		t.Fatal("with proof:", got)
	}
	text := small(t)["topology.txt"]
	sizes := func(bytes string) string {
		return `{"brokers":[{"broker":1,"logDirs":[{"partitions":[{"partition":"` + weekly + `-0","size":` + bytes + `}]}]}]}` + "\n"
	}
	project := func(entry string) string { return "version: 1\napplications:\n  - " + entry + "\n" }
	const thread = "INFO stream-thread [app" + process + "-StreamThread-1] "
	for name, f := range map[string]files{
		"its log names the changelog": proven(t).appended("pod.log", thread+"Finished restoring changelog "+weekly+"-1 to store weekly\n"),
		"its log names the store":     proven(t).appended("pod.log", thread+"Opening store weekly in regular mode\n"),
		"its log names a segment":     proven(t).appended("pod.log", thread+"Failed to flush store [weekly.1772409600000]\n"),
		"another's log names it":      proven(t).with("audit.log", ran("audit")+"INFO Assigned to partition(s): "+weekly+"-0, other-1\n"),
		"a scrape names the store": proven(t).with("prom",
			`kafka_stream_thread_poll_ratio{thread_id="app-1-StreamThread-1"} 1`+"\n"+
				`kafka_stream_state_put_rate{rocksdb_state_id="weekly",thread_id="app-1-StreamThread-1"} 1`+"\n"),
		"offsets grow":               proven(t).with("a", weekly+":0:5\n").with("b", weekly+":0:6\n"),
		"offsets grow within a file": proven(t).with("a", weekly+":0:5\n"+weekly+":0:6\n"),
		"offsets grow beside a table": proven(t).with("a", weekly+":0:9001\n").with("lag",
			lagTable("app parcels 0 m", "app "+weekly+" 0 -")),
		"sizes grow":                  proven(t).with("a", sizes("5")).with("b", sizes("6")),
		"sizes grow within a file":    proven(t).with("a", sizes("5")+sizes("6")),
		"its stopped group has lag":   proven(t).with("lag", lagTable("app parcels 0 -", "app "+weekly+" 1 -")),
		"its running group has lag":   proven(t).with("lag", lagTable("app parcels 0 m", "app "+weekly+" 1 -")),
		"a stopped group has read it": proven(t).with("lag", lagTable("audit "+weekly+" 0 -")),
		"a table after a log":         proven(t).appended("pod.log", lagTable("audit "+weekly+" 0 m")),
		"a table after another's log": proven(t).with("audit.log", ran("audit")+lagTable("audit "+weekly+" 0 m")),
		"offsets after a log":         proven(t).appended("pod.log", weekly+":0:5\n").with("b", weekly+":0:6\n"),
		"a table in a log is cut off": proven(t).appended("pod.log", "GROUP TOPIC PARTITION CURRENT-OFFSET\n"),
		"members read another input":  proven(t).with("lag", lagTable("app parcels 0 m", "app returns 0 m")),
		"a row has lost its heading":  proven(t).appended("topics.txt", "audit "+weekly+" 0 5 9 4 m /10.0.0.1 c\n"),
		"such a row follows a log":    proven(t).appended("pod.log", small(t)["topics.txt"]+"audit "+weekly+" 0 5 9 4 m /10.0.0.1 c\n"),
		"a client reads by pattern":   proven(t).with("topolens.yaml", project(`{id: backup, reads: ["app-.*-changelog"]}`)),
		"another client writes it":    proven(t).with("topolens.yaml", project("{id: backfill, writes: ["+weekly+"]}")),
		"another client reads it":     proven(t).with("topolens.yaml", project("{id: backup, reads: ["+weekly+"]}")),
		"it is a dead-letter topic": proven(t).with("topolens.yaml",
			project("{id: app, descriptions: topology.txt, dead-letter-topic: "+weekly+"}")),
		"another description reads it":  proven(t).with("audit.txt", strings.Replace(text, "[parcels]", "["+weekly+"]", 1)),
		"another's pattern matches it":  proven(t).with("audit.txt", strings.Replace(text, "[parcels]", ".*-changelog", 1)),
		"another version has the store": proven(t).with("next.txt", strings.Replace(text, "[totals]", "[totals, weekly]", 1)),
	} {
		if report := f.inspect(t, "app"); deleted(report) != nil || report.Application == nil {
			t.Errorf("%s: %v", name, report.Findings)
		}
	}
	for name, f := range map[string]files{
		"offsets stand still":              proven(t).with("a", weekly+":0:5\n").with("b", weekly+":0:5\nparcels:0:7\n"),
		"its group has read all":           proven(t).with("lag", lagTable("app parcels 0 m", "app "+weekly+" 0 -")),
		"a former input has lag":           proven(t).with("lag", lagTable("app parcels 0 m", "app returns 70 -")),
		"the listing is in the log's file": {"all": proven(t)["pod.log"] + small(t)["topics.txt"]},
		"another client writes another":    proven(t).with("topolens.yaml", project("{id: backfill, writes: [parcels]}")),
	} {
		if report := f.inspect(t, "app"); !slices.Equal(deleted(report), []string{weekly}) {
			t.Errorf("%s: %v", name, report.Findings)
		}
	}
}

func TestADeleteCommandNeedsProofOfTheDeployedVersion(t *testing.T) {
	text := small(t)["topology.txt"]
	other := strings.ReplaceAll(text, "AGGREGATE-0000000001", "AGGREGATE-0000000002")
	gone := strings.ReplaceAll(lagTable("app parcels 0 m"), "11111111", "99999999")
	second := strings.NewReplacer("11111111", "99999999", "10:00:0", "11:00:0").Replace
	for name, f := range map[string]files{
		"only the old instance runs":       small(t).with("log", text+created("app", "10:00:01")+second(ran("app"))),
		"only the old instance runs again": small(t).with("log", second(ran("app"))+text+created("app", "10:00:01")+second(ran("app"))),
		"it was put before the log":        small(t).with("log", text+inContainer("app-1", ran("app"))),
		"another container printed it":     small(t).with("log", inContainer("audit-1", text)+inContainer("app-1", ran("app"))),
		"a later start printed none":       proven(t).appended("pod.log", second(created("app", "10:00:01")+ran("app"))),
		"its own later start printed none": proven(t).appended("pod.log", created("app", "11:00:01")+ran("app")),
		"a later instance printed none":    proven(t).with("b.log", second(created("app", "10:00:01"))),
		"a later instance's log is cut":    proven(t).with("b.log", second(ran("app"))),
		"no log":                           small(t),
		// The deployed version may have the same inputs, and one more store.
		"only the assignment":       small(t).with("lag", lagTable("app parcels 0 m")),
		"a log with no description": small(t).with("log", ran("app")),
		"a log with no id": small(t).with("log",
			text+"INFO stream-client [pod-1] State transition from REBALANCING to RUNNING\n"),
		"the same code, another id":     small(t).with("log", startOf("staging", text)),
		"it never started":              small(t).with("log", text+created("app", "10:00:01")),
		"only the version before ran":   small(t).with("log", startOf("app", other)+text+created("app", "11:00:00")),
		"it was rolled back":            small(t).with("log", startOf("app", other)+startOf("app", text)+startOf("app", other)),
		"another instance runs another": proven(t).with("b.log", startOf("app", other)),
		"the log's instance has gone":   proven(t).with("lag", gone),
		"two applications in the log":   small(t).with("log", startOf("app", text)+startOf("audit", other)),
	} {
		report := f.inspect(t, "app")
		candidates := found(report, "leftover-topic")
		if deleted(report) != nil || len(candidates) != 1 || !strings.HasPrefix(candidates[0].Fix, "Do not delete") ||
			*topic(t, report, weekly).IsUnused {
			t.Errorf("%s: %v", name, report.Findings)
		}
	}
	const settings = "INFO StreamsConfig values:\n\tapplication.id = app\n\tclient.id = pod-0\n"
	for name, f := range map[string]files{
		"after the last restart":     small(t).with("log", startOf("app", text)+startOf("app", other)+startOf("app", text)),
		"printed after the start":    small(t).with("log", created("app", "10:00:01")+text+ran("app")),
		"with a client.id":           small(t).with("log", text+settings+strings.ReplaceAll(ran("app"), "app"+process, "pod-0")),
		"in its container":           small(t).with("log", inContainer("app-1", startOf("app", text))+inContainer("audit-1", ran("audit"))),
		"a later instance prints it": proven(t).with("b.log", second(startOf("app", text))),
		"beside an earlier instance": small(t).with("a.log", created("app", "10:00:01")+ran("app")).with("b.log",
			second(startOf("app", text))),
		"in the same rebalance": proven(t).with("b.log",
			strings.NewReplacer("11111111", "99999999", ":05", ":06").Replace(ran("app"))),
	} {
		if report := f.inspect(t, "app"); len(deleted(report)) != 1 || !*topic(t, report, weekly).IsUnused {
			t.Error(name, report.Findings)
		}
	}
}

func TestTheAssignmentProvesOnlyWhatIsRead(t *testing.T) {
	const prefix = "fares-KSTREAM-AGGREGATE-STATE-STORE-0000000002"
	for _, table := range []string{"lag.txt", "members.txt"} {
		report := recorded(t, "fares", "topology.txt", "topics.txt", table).inspect(t)
		if !slices.Equal(deleted(report), []string{prefix + "-repartition"}) || len(leftovers(report)) != 2 {
			t.Error(table, deleted(report), leftovers(report))
		}
	}
	report := recorded(t, "fares", "topology.txt", "topics.txt", "lag.txt").without("lag.txt", "fares.owners").inspect(t)
	if deleted(report) != nil {
		t.Error("the description reads more than the members do:", deleted(report))
	}
}

// Most applications do not log their description.
func TestALogThatOpensEveryStoreIsProof(t *testing.T) {
	undescribed := func() files {
		f := recorded(t, "fares", "topology.txt", "topics.txt", "pod-b.log")
		log := f["pod-b.log"]
		log = log[strings.Index(log, "\n2027"):strings.Index(log, "\n2027-01-01T22:14:")]
		return f.with("pod-b.log", log)
	}
	if report := undescribed().inspect(t); len(deleted(report)) != 2 {
		t.Fatal(report.Findings)
	}
	for name, f := range map[string]files{
		"the next version lacks a store": undescribed().edited(t, "topology.txt", "[per-hour]", "[]"),
		"the next version has one more":  undescribed().edited(t, "topology.txt", "[per-hour]", "[per-hour, per-day]"),
		"the next version reads more":    undescribed().edited(t, "topology.txt", "[fares.events]", "[fares.events, fares.more]"),
		"no task of sub-topology 0":      undescribed().edited(t, "pod-b.log", "[0_3, ", "[", " 0_1,", ""),
		"the stores are not logged":      undescribed().without("pod-b.log", "-changelog"),
		"the start is cut off":           undescribed().without("pod-b.log", "Subscribed to"),
		"it is still restoring":          undescribed().without("pod-b.log", "REBALANCING to RUNNING"),
	} {
		if report := f.inspect(t); deleted(report) != nil {
			t.Error(name, deleted(report))
		}
	}
}

func TestAGroupProvesARepartitionTopicUnusedOnlyByItsMembers(t *testing.T) {
	const old = "app-old-repartition"
	byPattern := func() files { return small(t, old).edited(t, "topology.txt", "[parcels]", "none.*") }
	for name, c := range map[string]struct {
		files   files
		deleted []string
	}{
		"its members read the input":      {small(t, old).with("lag", lagTable("app parcels 0 m")), []string{old}},
		"it has stopped":                  {small(t, old).with("lag", lagTable("app parcels 0 -")), nil},
		"the table does not name it":      {small(t, old).with("lag", unnamedGroup("parcels")), nil},
		"no topic matches, and no member": {byPattern().with("lag", lagTable("app parcels 0 -")), nil},
	} {
		if report := c.files.inspect(t, "app"); !slices.Equal(deleted(report), c.deleted) || !slices.Contains(leftovers(report), old) {
			t.Error(name, report.Findings)
		}
	}
}

func TestOnlyTheTasksOfTheLastStartShowEveryStore(t *testing.T) {
	const thread = "app" + process + "-StreamThread-1"
	line := func(time, text string) string { return "2027-01-02 " + time + " INFO " + text + "\n" }
	subscribes := line("10:00:02.000", "[Consumer clientId="+thread+"-consumer, groupId=app] Subscribed to topic(s): parcels")
	assigned := func(time string) string {
		return line(time, "stream-thread ["+thread+"] Handle new assignment with:\n\tNew active tasks: [0_0]")
	}
	opens := line("10:00:04.000", "stream-thread ["+thread+"] Restoring changelog app-totals-changelog-0")
	start := created("app", "10:00:01.000") + subscribes
	ofAnother := strings.NewReplacer("11111111", "99999999").Replace
	for name, c := range map[string]struct {
		log     string
		isProof bool
	}{
		"tasks, stores, RUNNING":       {start + assigned("10:00:03.000") + opens + ran("app"), true},
		"tasks as it starts":           {start + assigned("10:00:01.000") + opens + ran("app"), true},
		"tasks at the time of RUNNING": {start + opens + assigned("10:00:05.000") + ran("app"), true},
		"tasks before the start":       {assigned("09:00:00.000") + start + opens + ran("app"), false},
		"tasks that it has not opened": {start + opens + ran("app") + assigned("10:00:06.000"), false},
		"tasks of another instance":    {start + ofAnother(assigned("10:00:03.000")) + opens + ran("app"), false},
		"subscribed before the start": {
			subscribes + created("app", "10:00:01.000") + assigned("10:00:03.000") + opens + ran("app"), false,
		},
		"no line of the start": {subscribes + assigned("10:00:03.000") + opens + ran("app"), true},
	} {
		if report := small(t).with("log", c.log).inspect(t, "app"); (deleted(report) != nil) != c.isProof {
			t.Error(name, report.Findings)
		}
	}
	// Logging for stores may be disabled, so the absence of those lines does not prove that the version has no store.
	stateless := small(t).edited(t, "topology.txt", "[totals]", "[]").with("log", start+assigned("10:00:03.000")+ran("app"))
	if report := stateless.inspect(t, "app"); deleted(report) != nil || len(leftovers(report)) != 2 {
		t.Error("with no store:", report.Findings)
	}
}

func TestWhichApplicationOwnsATopicName(t *testing.T) {
	const ours, unclear, neither = "leftover", "unclear", ""
	for name, want := range map[string]string{
		"app-old-repartition":                                    ours,
		"app-owners-subscription-registration-topic":             ours,
		"app-owners-subscription-response-topic":                 ours,
		"app-KSTREAM-REDUCE-STATE-STORE-0000000007-changelog":    ours,
		"app-orders-STATE-STORE-0000000000-changelog":            ours,
		"app-eu-orders-STATE-STORE-0000000000-changelog":         unclear,
		"app-orders-STATE-STORE-old-changelog":                   unclear,
		"app-eu-KSTREAM-REDUCE-STATE-STORE-0000000007-changelog": unclear,
		"app-results":                neither,
		"app-changelog":              neither,
		"apples-weekly-changelog":    neither,
		"other-app-weekly-changelog": neither,
	} {
		report := proven(t).appended("topics.txt", listed(name, "2", "")).inspect(t, "app")
		if slices.Contains(deleted(report), name) != (want == ours) || slices.Contains(report.Unclear, name) != (want == unclear) {
			t.Error(name, deleted(report), report.Unclear)
		}
	}
}

// The application shop may have a store eu-weekly.
func TestAShorterIDStopsTheDeleteCommand(t *testing.T) {
	shopEU := func(more ...string) files {
		f := small(t, more...).edited(t, "topics.txt", "app-", "shop-eu-")
		return f.with("pod.log", startOf("shop-eu", f["topology.txt"]))
	}
	for name, c := range map[string]struct {
		files     files
		isDeleted bool
	}{
		"no sign of it":            {shopEU(), true},
		"a topic of the user's":    {shopEU("shop-orders"), true},
		"an internal topic of its": {shopEU("shop-totals-changelog"), false},
		"its log":                  {shopEU().with("shop.log", ran("shop")), false},
		"its group":                {shopEU().with("lag", lagTable("shop orders 0 m")), false},
		"its metrics":              {shopEU().with("prom", readsOf("shop"+process)), false},
	} {
		if report := c.files.inspect(t, "shop-eu"); (deleted(report) != nil) != c.isDeleted {
			t.Error(name, report.Findings)
		}
	}
}

func TestAPatternThatMayMatchStopsTheDeleteCommand(t *testing.T) {
	// Go has no look-ahead, so it cannot tell what the first one matches.
	for pattern, isDeleted := range map[string]bool{"(?!audit).*": false, "app-week.*": false, "par.*": true} {
		own := small(t).edited(t, "topology.txt", "[parcels]", pattern)
		for whose, f := range map[string]files{
			"its own":   own.with("log", startOf("app", own["topology.txt"])),
			"another's": proven(t).with("audit.txt", "application.id = audit\n"+own["topology.txt"]),
		} {
			if report := f.inspect(t, "app"); (deleted(report) != nil) != isDeleted {
				t.Error(whose, pattern, report.Findings)
			}
		}
	}
}

func TestALeftoverNamesTheFileOfItsSize(t *testing.T) {
	const unclear = "app-eu-weekly-changelog"
	sizes := logDirs(weekly + "-0=7000 " + unclear + "-0=9000")
	report := small(t, unclear).with("z-sizes", sizes).inspect(t, "app")
	for rule, size := range map[string]string{"leftover-topic": "7 kB", "unclear-owner": "9 kB"} {
		if f := found(report, rule)[0]; !slices.Equal(f.Files, []string{"topics.txt", "z-sizes"}) || !strings.Contains(f.Message, size) {
			t.Errorf("%+v", f)
		}
	}
}

func TestADescriptionProvesOnlyTheInstanceThatPrintedIt(t *testing.T) {
	text := small(t)["topology.txt"]
	starts, runs := created("app", "10:00:01.000"), ran("app")
	another := strings.NewReplacer("11111111", "99999999").Replace
	earlierStarts, anotherRuns := another(created("app", "09:00:00.000")), another(runs)
	anotherLogs := another("INFO stream-client [app" + process + "] Started 0 stream threads\n")
	later := strings.NewReplacer("10:00:0", "11:00:0").Replace
	for name, c := range map[string]struct {
		log, second string
		isProof     bool
	}{
		"another had got to work before":    {earlierStarts + anotherRuns + text + starts + runs, "", true},
		"another was running before":        {anotherLogs + text + starts + runs, "", true},
		"an earlier start is pasted below":  {text + starts + runs + earlierStarts, "", true},
		"another was still starting":        {earlierStarts + text + starts + runs, "", false},
		"another starts in between":         {text + earlierStarts + starts + runs + anotherRuns, "", false},
		"another gets to work in between":   {earlierStarts + text + anotherRuns + starts + runs, "", false},
		"another first shows afterwards":    {text + starts + runs + anotherRuns, "", false},
		"another shows late in its own log": {text + starts + runs, strings.Repeat("INFO Working\n", 20) + anotherRuns, true},
		"neither log has the start":         {text + runs, anotherRuns, true},
		"it starts again in another log":    {text + starts + runs, later(starts), false},
		"only another container runs":       {inContainer("a", text+starts) + inContainer("b", another(later(starts+runs))), "", false},
	} {
		f := small(t).with("a.log", c.log)
		if c.second != "" {
			f["b.log"] = c.second
		}
		if report := f.inspect(t, "app"); (deleted(report) != nil) != c.isProof {
			t.Error(name, report.Findings)
		}
	}
	left := proven(t).with("b.log", another(later(startOf("app", text)))).with("lag", lagTable("app parcels 0 m"))
	if report := left.inspect(t, "app"); deleted(report) == nil {
		t.Error("a later instance of the same version has left the group:", report.Findings)
	}
}
