package running_test

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/running"
	"topolens/internal/input"
	"topolens/internal/input/recording"
	"topolens/internal/testkit/fixture"
)

func TestMain(m *testing.M) { fixture.RunSeeded(m) }

// files maps file names to their content.
type files map[string]string

// recorded reads the runtime files that match the patterns in a folder of testdata/running.
func recorded(t testing.TB, folder string, patterns ...string) files {
	t.Helper()
	all := files{}
	if patterns == nil {
		patterns = []string{"*.txt", "*.log", "*.prom"}
	}
	root := path.Join("testdata/running", folder)
	for _, pattern := range patterns {
		for _, name := range fixture.Glob(t, path.Join(root, pattern)) {
			// Topolens does not read a list of groups.
			if path.Base(name) != "group-list.txt" {
				all[strings.TrimPrefix(name, root+"/")] = fixture.Text(t, name)
			}
		}
	}
	return all
}

func (f files) with(name, text string) files {
	f[name] = text
	return f
}

// edited replaces text in one of the files. The test fails if the file does not contain the text.
func (f files) edited(t testing.TB, name string, pairs ...string) files {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(f[name], pair[0]) {
			t.Fatalf("%s has no %q", name, pair[0])
		}
		f[name] = strings.ReplaceAll(f[name], pair[0], pair[1])
	}
	return f
}

// without drops the lines of a file that have the text.
func (f files) without(name, text string) files {
	f[name] = strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(f[name])), func(line string) bool {
		return strings.Contains(line, text)
	}), "")
	return f
}

func (f files) read(t testing.TB) (all []*recording.Recording) {
	t.Helper()
	for name, text := range f {
		r, err := recording.Read(input.File{Name: name, Text: text}, nil)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		all = append(all, r)
	}
	return all
}

func (f files) inspectWith(t testing.TB, options analyzer.Options, typed running.Typed) *running.Report {
	t.Helper()
	joined, err := running.Join(f.read(t), nil, options.ApplicationID)
	if err != nil {
		t.Fatal(err)
	}
	return joined.InspectWithMessages(options, typed)
}

func (f files) inspect(t testing.TB, id ...string) *running.Report {
	t.Helper()
	return f.inspectWith(t, analyzer.Options{ApplicationID: strings.Join(id, "")}, nil)
}

func topic(t testing.TB, report *running.Report, name string) *running.Topic {
	t.Helper()
	at := slices.IndexFunc(report.Topics, func(topic *running.Topic) bool { return topic.Name == name })
	if at < 0 {
		t.Fatalf("there is no topic %s", name)
	}
	return report.Topics[at]
}

func found(report *running.Report, rule string) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(report.Findings), func(f finding.Finding) bool { return f.Kind != rule })
}

func leftovers(report *running.Report) []string {
	names := []string{}
	for _, topic := range report.Topics {
		if topic.Role == running.Leftover {
			names = append(names, topic.Name)
		}
	}
	return names
}

func near(got running.Figure, want, share float64) bool {
	return got.Known && got.Value >= want*(1-share) && got.Value <= want*(1+share)
}

func listed(name, partitions, configs string) string {
	return "Topic: " + name + "\tPartitionCount: " + partitions + "\tReplicationFactor: 3\tConfigs: " + configs + "\n"
}

var number = regexp.MustCompile(`(?:\B-)?\b\d+(?:[,.]\d+)*\b`)

// numbersIn lists the figures in a sentence, so that a test need not depend on its words.
func numbersIn(text string) string { return strings.Join(number.FindAllString(text, -1), " ") }
