// Package fixes_test checks each rule's advice against what real Kafka did with it. It reads recorded results, so it needs no Java.
package fixes_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/testkit/fixture"
)

var trialsFile = flag.String("trials", "", "write the trials to this file, for Fixes.java to run")

// trial is Java code that Fixes.java compiles and runs with the streams and records of Shop.java.
type trial struct {
	ID       string         `json:"id"`
	Code     string         `json:"code"`
	Over     string         `json:"over"`     // code that ran earlier under the same application id
	Existing map[string]int `json:"existing"` // internal topics that already exist
	Failover bool           `json:"failover"` // a second instance takes over from the first
}

// identified gives the trial an id that depends on all of its content, so that an outdated record cannot match it.
func (t trial) identified(rule string) trial {
	if t.Existing == nil {
		t.Existing = map[string]int{}
	}
	sum := sha256.Sum256(fmt.Append(nil, t))
	t.ID = fmt.Sprintf("%s-%x", rule, sum[:4])
	return t
}

// run is what one application did. Its application id is written as "app".
type run struct {
	fixture.Case // its Describe is blank if it does not build

	Written map[string]struct {
		Records, Bytes int
		Content        []string // key=value; for a changelog, the final content of its tasks
	}
	Restored int
	Endless  bool

	existing map[string]int
	second   *run // the trial's other application
}

type record struct {
	Trial        trial
	Applications []run
}

func recorded(t *testing.T) map[string]record {
	t.Helper()
	byID := map[string]record{}
	for _, r := range fixture.Records[record](t, fixture.Path("testdata/conformance/fixes.jsonl")) {
		byID[r.Trial.ID] = r
	}
	return byID
}

func runOf(t *testing.T, records map[string]record, wanted trial) run {
	t.Helper()
	r := records[wanted.ID]
	if !reflect.DeepEqual(r.Trial, wanted) {
		t.Fatalf("this has not been run; make conformance records it:\n%s", wanted.Code)
	}
	first := r.Applications[0]
	first.existing = wanted.Existing
	if len(r.Applications) > 1 {
		first.second = &r.Applications[1]
	}
	return first
}

func TestTheRecordsAreOfTodaysTrials(t *testing.T) {
	byID := map[string]trial{}
	for _, c := range claims() {
		byID[c.before.ID], byID[c.after.ID] = c.before, c.after
	}
	ids := slices.Sorted(maps.Keys(byID))
	if *trialsFile == "" {
		if have := slices.Sorted(maps.Keys(recorded(t))); !slices.Equal(have, ids) {
			t.Errorf("%d trials are recorded and %d wanted, and they differ; run make conformance", len(have), len(ids))
		}
		return
	}
	var trials []trial
	for _, id := range ids {
		trials = append(trials, byID[id])
	}
	data, err := json.Marshal(trials)
	if err == nil {
		err = os.WriteFile(*trialsFile, data, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (r run) analyze(t *testing.T, settings analyzer.Settings) *analyzer.Analysis {
	t.Helper()
	settings.Cluster = map[string]int{}
	for topic, count := range r.existing {
		settings.Cluster["app-"+topic] = count
	}
	r.ID = "app"
	return r.Analyze(t, settings)
}

// results returns the records of each output, and the combined content of all stores, whatever their names.
func (r run) results() map[string][]string {
	results := map[string][]string{}
	if r.second != nil {
		results = r.second.results()
	}
	for topic, written := range r.Written {
		if strings.HasSuffix(topic, "-changelog") {
			topic = "stores"
		} else if _, readBack := r.Partitions[topic]; strings.HasPrefix(topic, "app-") || readBack {
			continue
		}
		results[topic] = slices.Sorted(slices.Values(slices.Concat(results[topic], written.Content)))
	}
	return results
}

// repartitions counts the internal topics that are not changelogs.
func (r run) repartitions() (count int) {
	for topic := range r.Outcome.Topics {
		if !strings.HasSuffix(topic, "-changelog") {
			count++
		}
	}
	return count
}

// holds reports whether the topic has exactly that content.
func (r run) holds(topic string, content ...string) bool {
	return slices.Equal(r.Written[topic].Content, content)
}

// splitsAKey reports whether two tasks of the store contain the same key.
func (r run) splitsAKey(store string) bool {
	keys := map[string]bool{}
	content := r.Written["app-"+store+"-changelog"].Content
	for _, entry := range content {
		key, _, _ := strings.Cut(entry, "=")
		keys[key] = true
	}
	return len(keys) < len(content)
}

func (r run) config(store, name string) string {
	return r.Outcome.Topics["app-"+store+"-changelog"].Config[name]
}

func (r run) stalls() bool { return strings.HasPrefix(r.Outcome.Failure, "Stalls") }

func (r run) failsToBuild(with string) bool {
	return r.Describe == "" && strings.Contains(r.Outcome.Failure, with)
}

func (r run) failsToRun(with string) bool {
	return r.Describe != "" && strings.Contains(r.Outcome.Failure, with)
}
