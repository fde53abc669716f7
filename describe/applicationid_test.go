package describe_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/testkit/fixture"
)

func streamsDump(id, protocol string) string {
	return "12:00:05 INFO [main] StreamsConfig values: \n\tacceptable.recovery.lag = 10000\n\tapplication.id = " + id +
		"\n\tapplication.server = \n\tgroup.protocol = " + protocol + "\n\tnum.stream.threads = 2\n\n"
}

const consumerDump = "12:00:06 INFO [main] ConsumerConfig values: \n\tgroup.id = other\n\tgroup.protocol = classic\n\n"

func stated(t *testing.T, text string) (all []string) {
	t.Helper()
	for _, d := range read(t, text) {
		all = append(all, strings.TrimSpace(d.ApplicationID+" "+d.Protocol))
	}
	return all
}

func TestTheDumpIsReadInEachKindOfLog(t *testing.T) {
	description := fixture.Text(t, clean)
	dumps := consumerDump + streamsDump("com.acme.fares", "streams") + consumerDump
	entry := func(text string) string { return `{"level":"INFO","message":` + asJSON(text) + "}\n" }
	for name, wrap := range map[string]wrapping{
		"plain":              replace(),
		"CRLF":               replace("\n", "\r\n"),
		"timestamps":         around("2026-03-02T09:14:07Z stdout F ", ""),
		"compose":            around("\x1b[36mfares-1  |\x1b[0m ", ""),
		"columns":            around("09:14,", ",pod-a"),
		"a suffix":           around("", " thread=main"),
		"syslog":             replace("\n", "#012", "\t", "#011"),
		"no line breaks":     replace("\n", " ", "\t", ""),
		"JSON":               entry,
		"JSON in JSON":       then(entry, entry),
		"JSON for each line": perLine(func(_ int, text string) string { return strings.TrimSpace(entry(text + "\n")) }),
	} {
		for _, text := range []string{wrap(description) + "\n" + wrap(dumps), wrap(dumps) + "\n" + wrap(description)} {
			if got := stated(t, text); !slices.Equal(got, []string{"com.acme.fares streams"}) {
				t.Errorf("%s: %q", name, got)
			}
		}
	}
}

func TestWhatCountsAsAStatedID(t *testing.T) {
	for text, want := range map[string]string{
		"# application.id=fares\n":                                      "fares",
		"application.id: fares\n":                                       "fares",
		`{"application.id":"fares","pod":"a"}`:                          "fares",
		"Starting with {application.id=fares, group.protocol=streams}":  "fares",
		"spring.kafka.streams.properties.application.id=fares":          "fares",
		"We run it with application.id=fares.":                          "fares",
		`{"application.id":"portal"}` + streamsDump("fares", "CLASSIC"): "fares classic",
		streamsDump("shop eu/x", "classic"):                             "shop eu/x classic",
		streamsDump("a", "classic") + streamsDump("a", "streams"):       "a",
		"StreamsConfig values:\n\tapplication.id = a\n" + consumerDump:  "a",

		consumerDump:                   "",
		streamsDump("", "classic"):     "",
		streamsDump("null", "classic"): "",
		"StreamsConfig values: application.id =  application.server = ": "",
		streamsDump("a", "classic") + streamsDump("b", "classic"):       "",
		"application.id=${APP_ID}":                                      "",
		"application.id=fares-${STAGE}":                                 "",
		"application.id=fares-<stage>":                                  "",
		"application.id=<your id>":                                      "",
		"application.id: the name of the application":                   "",
		"vcap.application.id=4f2c":                                      "",
		"application.identity=fares":                                    "",
	} {
		if got := stated(t, text+"\n"+fixture.Text(t, clean)); !slices.Equal(got, []string{want}) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAnIDGoesOnlyToItsOwnDescription(t *testing.T) {
	shop := fixture.Text(t, clean)
	jobs := fixture.Text(t, "testdata/cases/retry-loop.txt")
	dump := func(id string) string { return streamsDump(id, "classic") }
	a, b := around("shop-1  | ", ""), around("jobs-1  | ", "")
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a restart":  {shop + dump("a") + shop + dump("a"), []string{"a classic"}},
		"an upgrade": {shop + dump("a") + jobs + dump("a"), []string{"a classic", "a classic"}},
		"named topologies": {
			dump("a") + fixture.Text(t, "testdata/cases/two-named-topologies.txt"), []string{"a classic", "a classic"},
		},
		"two containers":         {a(shop) + b(dump("jobs")) + b(jobs) + a(dump("shop")), []string{"shop classic", "jobs classic"}},
		"another container's id": {a(shop) + b(dump("jobs")), []string{""}},
		"one topology, two ids":  {a(shop+dump("eu")) + b(shop+dump("us")), []string{""}},
		"two ids in one process": {shop + dump("a") + jobs + dump("b"), []string{"", ""}},
		"one id for two":         {shop + dump("a") + jobs, []string{"", ""}},
	} {
		if got := stated(t, c.text); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func BenchmarkReadALogWithAnID(b *testing.B) {
	log := strings.Repeat("2026-03-02 09:14:07 INFO Committed offsets for the partitions of this task\n", 400_000)
	text := fixture.Text(b, clean) + streamsDump("fares", "classic") + log
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if found, err := describe.Read(text); err != nil || found[0].ApplicationID != "fares" {
			b.Fatal(err)
		}
	}
}
