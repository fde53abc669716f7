package provision_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/internal/testkit/fixture"
)

const (
	execute = "ARGUMENT=--execute"
	listed  = "LISTED=shop-by-customer-repartition\nshop-spend-changelog\nshop-v2-spend-changelog"
)

// changes runs a reset script, and returns each tool call that is not a preview as one line.
func changes(t *testing.T, p *provision.Plan, env ...string) (calls []string, err error) {
	t.Helper()
	output, err := runScript(t, write(t, p, "reset"), env...)
	for _, call := range strings.Split("\n"+output, "\nkafka-")[1:] {
		// The script's own messages start with a capital letter. No argument in these tests does.
		isNoArgument := func(line string) bool { return line == "" || line[0] >= 'A' && line[0] <= 'Z' }
		arguments := slices.DeleteFunc(strings.Split(call, "\n"), isNoArgument)
		call, _, _ = strings.Cut(strings.Join(arguments, " "), " --config ")
		if !strings.Contains(call, "--dry-run") {
			calls = append(calls, strings.Replace(call, " --bootstrap-server b:1", "", 1))
		}
	}
	return calls, err
}

func TestTheCleanUpRewindsDeletesAndProvisionsAgain(t *testing.T) {
	all := []string{
		"consumer-groups.sh --group shop --delete",
		"consumer-groups.sh --group shop --reset-offsets --to-earliest --execute --topic shop.orders.eu --topic shop.orders.us",
		"streams-application-reset.sh --application-id shop --internal-topics shop-by-customer-repartition,shop-spend-changelog",
		"topics.sh --create --if-not-exists --topic shop-by-customer-repartition --partitions 4",
		"topics.sh --create --if-not-exists --topic shop-spend-changelog --partitions 4",
	}
	usual := plan(t, shop(t), known, options)
	classic := plan(t, shop(t), analyzer.Settings{Protocol: analyzer.ClassicProtocol}.Over(known), options)
	createsTopics := plan(t, shop(t), analyzer.Settings{}, provision.Options{CreatesTopics: true})
	allButDeletingTopics := slices.Delete(slices.Clone(all), 2, 3)
	for name, c := range map[string]struct {
		plan  *provision.Plan
		env   []string
		want  []string
		fails bool
	}{
		"preview":               {usual, nil, nil, false},
		"unknown protocol":      {usual, []string{execute}, all, false},
		"classic":               {classic, []string{execute}, all[1:], false},
		"creates its topics":    {createsTopics, []string{execute}, all[:3], false},
		"provisioned elsewhere": {plan(t, shop(t), analyzer.Settings{}, options), []string{execute, "SKIP_CREATE=1"}, all[:3], false},
		"open questions":        {plan(t, shop(t), analyzer.Settings{}, options), []string{execute}, nil, true},
		"wrong argument":        {usual, []string{"ARGUMENT=--dry-run"}, nil, true},
		"running":               {usual, []string{execute, "FAILS=--delete"}, nil, true},
		"missing input":         {usual, []string{execute, "FAILS=shop.orders.us"}, nil, true},
		"rewinding fails":       {usual, []string{execute, "FAILS=--execute"}, all[:1], true},
		"no group":              {usual, []string{execute, "FAILS=--delete", "FAILURE=GroupIdNotFoundException"}, all[1:], false},
		"only a neighbour's":    {usual, []string{execute, "LISTED=shop-v2-spend-changelog"}, allButDeletingTopics, false},
	} {
		if got, err := changes(t, c.plan, append([]string{listed}, c.env...)...); !slices.Equal(got, c.want) || (err != nil) != c.fails {
			t.Errorf("%s: %v:\n%s", name, err, strings.Join(got, "\n"))
		}
	}
}

func TestTheCleanUpRewindsPatternsAndSkipsOnlyWhatItWillWriteAgain(t *testing.T) {
	const (
		group    = "consumer-groups.sh --group shop --reset-offsets "
		earliest = group + "--to-earliest --execute "
		latest   = group + "--to-latest --execute "
		deletes  = "consumer-groups.sh --group shop --delete"
	)
	pattern := fixture.Text(t, "testdata/cases/pattern-and-dynamic-sink.txt")
	loop := fixture.Text(t, "testdata/cases/retry-loop.txt")
	for name, c := range map[string]struct {
		text, topicsOfSink, shared string
		want                       []string // nil if the script must fail
	}{
		"pattern": {pattern, "", "", []string{earliest + "--all-topics"}},
		"pattern over an output": {
			pattern, "eu.clicks-1,other", "none", []string{earliest + "--all-topics", latest + "--topic eu.clicks-1"},
		},
		"one of two is shared": {
			pattern, "eu.clicks-1,eu.clicks-12", "eu.clicks-12",
			[]string{earliest + "--all-topics", latest + "--topic eu.clicks-1", earliest + "--topic eu.clicks-12"},
		},
		"its own loop":     {loop, "", "none", []string{deletes, earliest + "--topic jobs", latest + "--topic jobs-retry"}},
		"a shared loop":    {loop, "", "jobs-retry", []string{deletes, earliest + "--topic jobs", earliest + "--topic jobs-retry"}},
		"no answer":        {loop, "", "", nil},
		"a misspelt topic": {loop, "", "jobs-retry,job-retry", nil},
	} {
		topicsOf := map[string]string{"KSTREAM-SINK-0000000001": c.topicsOfSink}
		p := plan(t, c.text, known, provision.Options{CreatesTopics: true, TopicsOf: topicsOf})
		if got, err := changes(t, p, execute, "SHARED_TOPICS="+c.shared); (err != nil) != (c.want == nil) || !slices.Equal(got, c.want) {
			t.Errorf("%s: %v:\n%s", name, err, strings.Join(got, "\n"))
		}
	}
}

func TestTheCleanUpSaysThatItWritesEveryOutputAgain(t *testing.T) {
	script := strings.ReplaceAll(write(t, plan(t, shop(t), known, options), "reset"), "\n#", "")
	if !strings.Contains(script, "writes every output again") {
		t.Error(script)
	}
}

func TestTheCleanUpGivesEachToolTheClientConfiguration(t *testing.T) {
	calls, err := changes(t, plan(t, shop(t), known, options), execute, listed, "COMMAND_CONFIG=my.properties")
	lacksTheFile := func(call string) bool { return !strings.Contains(call, " my.properties ") }
	if err != nil || len(calls) != 5 || slices.ContainsFunc(calls, lacksTheFile) {
		t.Errorf("%v: %q", err, calls)
	}
}

func TestTheCleanUpDeletesOnlyItsOwnLocalState(t *testing.T) {
	state := filepath.Join(t.TempDir(), "state dir")
	for _, id := range []string{"shop", "shop-v2"} {
		if err := os.MkdirAll(filepath.Join(state, id, "0_0"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		argument string
		left     int
	}{{"ARGUMENT=", 2}, {execute, 1}} {
		_, err := changes(t, plan(t, shop(t), known, options), c.argument, "STATE_DIR="+state)
		if left, _ := os.ReadDir(state); err != nil || len(left) != c.left || left[c.left-1].Name() != "shop-v2" {
			t.Errorf("%s: %v: %v", c.argument, err, left)
		}
	}
}

func TestTheCleanUpInACommentRunsOnceUncommented(t *testing.T) {
	_, comment, _ := strings.Cut(write(t, plan(t, shop(t), known, options), "terraform"), "# # This script resets")
	script := "#" + strings.ReplaceAll(comment, "\n#", "\n")
	output, err := runScript(t, script, listed)
	if err != nil || !strings.Contains(output, "shop-by-customer-repartition,shop-spend-changelog\n--dry-run\n") {
		t.Errorf("%v:\n%s", err, output)
	}
}
