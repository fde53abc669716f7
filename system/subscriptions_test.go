package system_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/internal/testkit/fixture"
	"topolens/system"
	"topolens/workspace"
)

func TestMain(m *testing.M) { fixture.RunSeeded(m) }

// syllables are few, so that patterns often match. The Kelvin sign and the long s are cases of k and s.
var syllables = []string{"a", "b", "ab", "K", "k", "\u212a", "\u017f", "s", "-", ".", "1", "17", "\n"}

func drawName(r *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(syllables), 1, 4).Draw(r, "name"), "")
}

// drawPattern writes a name as a pattern with some wildcards, and wraps the pattern in each kind of operator.
func drawPattern(r *rapid.T, names []string, depth int) (pattern string) {
	if depth > 0 && rapid.Bool().Draw(r, "nested") {
		shapes := []string{
			"%s|%s", "(%s|%s)", "(?:%s)(?:%s)", "(?i)%s|%s", "(?i:%s)(%s)?", "(%s)+(%s)*", "(%s){1,2}(%s){0,2}",
			"^%s$|^^%s", "(%s|)(%s){0}", "%s)|(%s", `(?m)\b%s$(?s:.*)%s`,
		}
		return fmt.Sprintf(rapid.SampledFrom(shapes).Draw(r, "shape"), drawPattern(r, names, depth-1), drawPattern(r, names, depth-1))
	}
	for _, letter := range rapid.SampledFrom(names).Draw(r, "like") {
		exact := regexp.QuoteMeta(string(letter))
		forms := []string{exact, exact, exact, exact, strings.ToUpper(exact), ".", ".*", "[a-k]", `\d`, "[^a]", `[\w-]`, "b?"}
		pattern += rapid.SampledFrom(forms).Draw(r, "as")
	}
	return pattern
}

func TestPatternsMatchAsIfTriedOnEveryTopic(t *testing.T) {
	matched := 0
	rapid.Check(t, func(r *rapid.T) {
		names := rapid.SliceOfN(rapid.Custom(drawName), 10, 30).Draw(r, "names")
		apps := []*workspace.Application{{ID: "all", Writes: names}, {ID: "some", Site: "us", Writes: names[:5]}}
		pattern := ""
		for i := range 40 {
			if i == 0 || rapid.IntRange(0, 4).Draw(r, "fresh") > 0 {
				pattern = "(?:)" + drawPattern(r, names, 2) // the group stops the pattern from looking like a name
			}
			apps = append(apps, &workspace.Application{
				ID: fmt.Sprint("app", i), Site: rapid.SampledFrom([]string{"", "", "us"}).Draw(r, "site"),
				Reads: []string{pattern, names[i%len(names)], "(?:)" + drawPattern(r, names, 0)},
			})
		}
		m := system.New(apps)
		readers, byPattern := map[*system.Topic][]*system.App{}, map[*system.Topic][]*system.App{}
		subscriptions := m.Subscriptions
		for _, app := range m.Apps[2:] {
			named := m.Topic(app.Application.Reads[1], app.Site)
			reads := []*system.Topic{named}
			readers[named] = append(readers[named], app)
			for _, pattern := range []string{app.Application.Reads[0], app.Application.Reads[2]} {
				re := regexp.MustCompile("^(?:" + pattern + ")$")
				want := slices.DeleteFunc(slices.Clone(m.Topics), func(topic *system.Topic) bool {
					return topic.Site != app.Site || !re.MatchString(topic.Name)
				})
				if got := subscriptions[0]; got.App != app || !got.Evaluated || !slices.Equal(got.Topics, want) {
					r.Fatalf("%q matches %q, want %q", pattern, system.Titles(got.Topics), system.Titles(want))
				}
				subscriptions = subscriptions[1:]
				matched += len(want)
				for _, topic := range want {
					if !slices.Contains(reads, topic) {
						reads = append(reads, topic)
						readers[topic] = append(readers[topic], app)
					}
					byPattern[topic] = slices.Compact(append(byPattern[topic], app))
				}
			}
			if !slices.Equal(app.Reads, reads) {
				r.Fatalf("%s reads %q, want %q", app.ID, system.Titles(app.Reads), system.Titles(reads))
			}
		}
		for _, topic := range m.Topics {
			if !slices.Equal(topic.Readers, readers[topic]) || !slices.Equal(topic.ByPattern, byPattern[topic]) {
				gotReaders, gotByPattern := system.Titles(topic.Readers), system.Titles(topic.ByPattern)
				r.Fatalf("%q is read by %q, and by pattern by %q", topic.Title(), gotReaders, gotByPattern)
			}
		}
	})
	if matched == 0 {
		t.Error("no pattern matched anything")
	}
}

func TestAPatternLeavesOutItsOwnInternalTopics(t *testing.T) {
	counter := func(id string) *workspace.Application {
		return pipes(id, ".*-repartition>x-repartition", "[x-repartition]>out")
	}
	for i, s := range mapOf(counter("a"), counter("b")).Subscriptions {
		if got, want := system.Titles(s.Topics), []string{"b-x-repartition", "a-x-repartition"}[i]; !slices.Equal(got, []string{want}) {
			t.Errorf("%s reads %q, want %s", s.App.ID, got, want)
		}
	}
}

// patternShapes each match what one other application writes, or the hub. N stands for that application's number.
var patternShapes = [][2]string{
	{"prefix", `team-N\..*`},
	{"middle", `.*\.orders-N\..*`},
	{"end", `.*\.orders-N\.v1`},
	{"alternatives", `(eu|us|team)-N\.(orders|returns)-.*|.*\.refunds-N`},
	{"any-case", `(?i)TEAM-N\.Orders.*`},
	{"shared", `hub\..*`},
}

// chain makes that many applications. Each has a repartition topic, and reads the output of the previous application by a pattern.
func chain(count int, shape string) []*workspace.Application {
	apps := []*workspace.Application{{ID: "feeder", Writes: []string{"hub.events", "team-0.orders-0.v1"}}}
	for i := range count {
		pattern := strings.ReplaceAll(shape, "N", fmt.Sprint(i))
		output := fmt.Sprintf("team-%d.orders-%[1]d.v1", i+1)
		apps = append(apps, pipes(fmt.Sprint("app", i), pattern+">x-repartition", "[x-repartition]>"+output))
	}
	return apps
}

func BenchmarkPatterns(b *testing.B) {
	for _, shape := range patternShapes {
		for _, count := range []int{500, 5000} {
			b.Run(fmt.Sprintf("%s/%d", shape[0], count), func(b *testing.B) {
				apps := chain(count, shape[1])
				if last := system.New(apps).Subscriptions[count-1]; len(last.Topics) != 1 {
					b.Fatalf("%s matches %d topics", last.Pattern, len(last.Topics))
				}
				for b.Loop() {
					system.New(apps)
				}
			})
		}
	}
}
