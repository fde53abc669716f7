package analyzer_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

// The expected values come from how LargeServices.feedback() builds the service.
const feedback = "testdata/large/feedback.txt"

// fleetTopics lists the user's own topics among the keys, without their prefix.
func fleetTopics(keys []topology.Key) string {
	var names []string
	for _, key := range keys {
		if name, isOwn := strings.CutPrefix(string(key), "topic:acme.fleet."); isOwn {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func row(d *analyzer.Details, label string) (texts []string) {
	for _, fact := range d.Facts {
		for _, value := range fact.Values {
			if fact.Label == label {
				texts = append(texts, value.Text)
			}
		}
	}
	return texts
}

func expectRow(t *testing.T, d *analyzer.Details, label string, want ...string) {
	t.Helper()
	if got := slices.Sorted(slices.Values(row(d, label))); !slices.Equal(got, want) {
		t.Errorf("%s, %s: got %q, want %q", d.Name, label, got, want)
	}
}

func TestTheLineageFollowsOnlyWhatTheDescriptionShows(t *testing.T) {
	a := analyze(t, feedback)
	const signals = "battery.raw.v1 brakes.raw.v1 cabin.raw.v1 cargo.raw.v1 doors.raw.v1 engine.raw.v1 fuel.raw.v1 " +
		"position.raw.v1 profiles.v1 speed.raw.v1 tolls.raw.v1 tyres.raw.v1"
	for _, c := range []struct {
		key                  topology.Key
		upstream, downstream string
	}{
		{"store:depots", "depots.v2", "depots.indexed.v1"},
		{"store:fuel-recent", "fuel.raw.v1", "fuel.clean.v1 profiles.v1"},
		{"store:profiles", signals, ""},
		{"store:tariffs", "reference.tariffs.v1", ""},
		{"store:drivers", "drivers.v3", "trips.priced.v1"},
		{"node:trip-round", "drivers.v3 trips.v1", "trips.priced.v1"},
		{"store:repairs", "repairs.closed.v1 repairs.opened.v1", "repairs.done.v1 repairs.due.v1"},
	} {
		d := a.Inspect(c.key)
		if got := fleetTopics(d.Upstream); got != c.upstream {
			t.Errorf("upstream of %s: %s", c.key, got)
		}
		if got := fleetTopics(d.Downstream); got != c.downstream {
			t.Errorf("downstream of %s: %s", c.key, got)
		}
	}
}

func TestPossibleReadersAreListedApartAndNotFollowed(t *testing.T) {
	a := analyze(t, feedback)
	depots := a.Inspect("store:depots")
	expectRow(t, depots, "May be upstream", "profiles", "tariffs")
	expectRow(t, depots, "May be downstream")
	expectRow(t, depots, "Assumption")
	expectRow(t, a.Inspect("node:index-depots"), "May read a global store", "profiles", "tariffs")

	profiles := a.Inspect("store:profiles")
	expectRow(t, profiles, "Read by")
	// Each of 11 signals has 9 custom processors. The profile has 1, depots 3, trips 5 and a join, and repairs 2.
	if got := len(row(profiles, "May be read by")); got != 11*9+1+3+6+2 {
		t.Errorf("%d possible readers", got)
	}
	if !slices.Contains(profiles.PossiblyDownstream, "node:index-depots") || slices.Contains(profiles.PossiblyDownstream, "store:depots") {
		t.Errorf("possibly downstream: %v", profiles.PossiblyDownstream)
	}
}

func TestAJoinIsACertainReaderOnlyOfTheOnlyGlobalStore(t *testing.T) {
	const join = "KSTREAM-LEFTJOIN-0000000003"
	const another = `Sub-topology: 2 for global store (will not generate tasks)
    Source: fees-source (topics: [fees])
      --> fees
    Processor: fees (stores: [fees])
      --> none
      <-- fees-source
`
	text := fixture.Text(t, "web/examples/global-table.txt")
	incomplete := analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{})
	incomplete.Incomplete = true
	for _, c := range []struct {
		a                  *analyzer.Analysis
		ofStore, ofJoin    string
		stores             []string
		isOutputDownstream bool
	}{
		{analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{}), "Read by", "Reads the global store", []string{"rates"}, true},
		{
			analyzer.Analyze(fixture.Parse(t, text+another), analyzer.Options{}),
			"May be read by", "Reads one of the global stores", []string{"fees", "rates"}, false,
		},
		{incomplete, "May be read by", "May read a global store", []string{"rates"}, false},
	} {
		rates := c.a.Inspect("store:rates")
		expectRow(t, rates, c.ofStore, join)
		expectRow(t, c.a.Inspect("node:"+join), c.ofJoin, c.stores...)
		if slices.Contains(rates.Downstream, "topic:payments.eur") != c.isOutputDownstream {
			t.Errorf("%s: downstream is %v", c.ofJoin, rates.Downstream)
		}
	}
}

func TestAProcessorThatUsesATablesStoreIsOnlyAPossibleWriter(t *testing.T) {
	a := analyze(t, feedback)
	drivers := a.Inspect("store:drivers")
	users := row(drivers, "Read or written by")
	if len(users) != 1 || !slices.Contains(drivers.PossiblyUpstream, topology.Key("node:"+users[0])) {
		t.Errorf("used by %v, and possibly upstream are %v", users, drivers.PossiblyUpstream)
	}
	if got := row(a.Inspect("topic:acme.fleet.trips.v1"), "May be downstream"); !slices.Equal(got, []string{"drivers"}) {
		t.Errorf("may be downstream of the trips: %v", got)
	}
}

func TestTheOrderOfNamesDoesNotPickTheWriterOfASharedStore(t *testing.T) {
	a := analyze(t, feedback)
	repairs := a.Inspect("store:repairs")
	expectRow(t, repairs, "Written by")
	expectRow(t, repairs, "Read or written by", "close-repair", "open-repair")
	if got := row(a.Inspect("topic:acme.fleet.repairs.due.v1"), "Assumption"); len(got) != 1 || !strings.Contains(got[0], "“repairs”") {
		t.Errorf("assumed: %q", got)
	}

	settings := analyzer.Settings{Nodes: map[string]string{"close-repair": analyzer.JoinNode}}
	repairs = analyzer.Analyze(a.Topology, analyzer.Options{Settings: settings}).Inspect("store:repairs")
	expectRow(t, repairs, "Written by", "open-repair")
	expectRow(t, repairs, "Read by", "close-repair")
	expectRow(t, repairs, "Assumption")
}
