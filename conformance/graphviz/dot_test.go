package graphviz

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type counts struct{ nodes, edges, clusters int }

// expected is what Graphviz must draw. The lists do not need to be complete.
type expected struct {
	counts
	labels []string // of nodes and clusters, with their lines joined by " / "
	arrows []string // as "from -> to", by the first lines of the labels
}

func (want expected) check(t *testing.T, p picture) {
	t.Helper()
	if got := (counts{len(p.nodes), len(p.edges), len(p.clusters)}); got != want.counts {
		t.Errorf("got %+v, want %+v", got, want.counts)
	}
	var labels, edges []string
	for _, s := range slices.Concat(p.nodes, p.clusters) {
		labels = append(labels, s.lines[0], strings.Join(s.lines, " / "))
	}
	for _, e := range p.edges {
		edges = append(edges, e.from+" -> "+e.to)
	}
	for _, label := range want.labels {
		if !slices.Contains(labels, label) {
			t.Errorf("no label %q among %q", label, slices.Compact(labels))
		}
	}
	for _, edge := range want.arrows {
		if !slices.Contains(edges, edge) {
			t.Errorf("no edge %q among %q", edge, edges)
		}
	}
}

var declaration = regexp.MustCompile(`(?m)^ *(?:Source|Processor|Sink): .* \((topic|store)s?: \[?(.*?)\]?\)$`)

// declared computes the expected detail view from clean descriptions, without our parser. Applications share topics, but not stores.
func declared(t *testing.T, files ...string) (want expected) {
	named := map[string]bool{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "Sub-topology:") {
				want.clusters++
			} else if strings.HasPrefix(line, "-->") && line != "--> none" {
				want.edges += 1 + strings.Count(line, ", ")
			} else if match := declaration.FindStringSubmatch(line); match != nil {
				want.nodes++
				for name := range strings.FieldsFuncSeq(match[2], func(r rune) bool { return r == ',' || r == ' ' }) {
					want.edges++
					want.labels = append(want.labels, name)
					if match[1] == "store" {
						name = file + ":" + name
					}
					named[name] = true
				}
			}
		}
	}
	want.nodes += len(named)
	return want
}

func TestDetailShowsAllThatIsDeclared(t *testing.T) {
	inputs := map[string][]string{"all examples": examples(t)}
	for _, file := range append(examples(t), claims, sample("cases/retry-loop"), sample("cases/one-name-three-things")) {
		inputs[filepath.Base(file)] = []string{file}
	}
	for name, files := range inputs {
		t.Run(name, func(t *testing.T) { declared(t, files...).check(t, layOut(t, draw(t, 0, "dot", files...))) })
	}
}

// shop is a chain of two applications in one domain and a client in another domain.
const shop = `{"format": "topolens-workspace", "version": 1, "applications": [
	{"id": "web", "domain": "front", "subdomain": "pages", "site": "eu", "version": "1", "writes": ["orders", "returns"]},
	{"id": "billing", "domain": "back", "subdomain": "money", "site": "eu", "version": "1", "reads": ["returns"],
		"topologies": [{"text": "Sub-topology: 0\nSource: in (topics: [orders])\n--> out\nSink: out (topic: invoices)\n<-- in"}]},
	{"id": "mailer", "domain": "back", "subdomain": "post", "site": "eu", "version": "2", "reads": ["invoices"], "writes": ["letters"]}]}`

const threeMerged = `Sub-topology: 0
Source: a (topics: [in-a])
--> KSTREAM-MERGE-0000000003
Source: b (topics: [in-b])
--> KSTREAM-MERGE-0000000003
Source: c (topics: [in-c])
--> KSTREAM-MERGE-0000000004
Processor: KSTREAM-MERGE-0000000003 (stores: [])
--> KSTREAM-MERGE-0000000004
<-- a, b
Processor: KSTREAM-MERGE-0000000004 (stores: [])
--> out
<-- KSTREAM-MERGE-0000000003, c
Sink: out (topic: all)
<-- KSTREAM-MERGE-0000000004
`

func TestEveryKindOfDOTIsLaidOut(t *testing.T) {
	counter, join := example("needless-map"), example("foreign-key-join")
	workspace := write(t, "shop.json", shop)
	captions := map[string]string{
		"stateless hidden": "Hidden: 3 stateless processors",
		"flow":             "Folded: 198 nodes. A leading … replaces the prefix acme.grid.",
	}
	for name, c := range map[string]struct {
		flags string
		files []string
		want  expected
	}{
		// Two sub-topologies, and a topic each way between them.
		"overview": {"--view overview", []string{join}, expected{counts{2 + 2, 4, 0},
			[]string{"Sub-topology 0 / reads orders +1 / store: orders-store / 9 nodes, 1 store / 1 input, 1 output"},
			[]string{"Sub-topology 0 -> buyer-subscription-registration-topic", "buyer-subscription-response-topic -> Sub-topology 0"}}},
		// Four sub-topologies and three internal topics, then four other topics, of which both applications read one.
		"overview of two": {"--view overview", []string{counter, join}, expected{counts{4 + 3 + 4, 3*2 + 5, 0},
			[]string{"needless-map / Sub-topology 0 / reads orders / 4 nodes"},
			[]string{"orders -> needless-map", "orders -> foreign-key-join"}}},
		// Fourteen regions are one stack each of inputs, trips, stores and outputs. All write one status topic.
		"flow": {"--view flow", []string{sample("large/regions")}, expected{counts{5, 4, 0}, []string{"…status.v1"}, nil}},
		"topics of one": {"--view topics", []string{counter}, expected{counts{3, 2, 0},
			nil, []string{"orders -> needless-map", "needless-map -> orders-per-customer"}}},
		"topics of two": {"--view topics", []string{counter, join}, expected{counts{2 + 4, 5, 0}, nil, []string{
			"orders -> needless-map",
			"orders -> foreign-key-join",
			"customers -> foreign-key-join",
			"foreign-key-join -> orders.enriched",
		}}},
		// Billing has two nodes, and a card for the topic that it reads outside them; four topics, two clients.
		"detail with clients": {"", []string{workspace}, expected{counts{2 + 1 + 4 + 2, 3 + 1 + 2 + 2, 1},
			nil, []string{"web -> orders", "orders -> in", "returns -> billing", "invoices -> mailer"}}},

		"by domain": {"--view topics --group-by domain", []string{workspace}, expected{counts{3, 2, 0},
			[]string{"front / 1 application", "back / 2 applications"}, []string{"front -> 2 topics", "2 topics -> back"}}},
		"by subdomain": {"--view topics --group-by subdomain", []string{workspace}, expected{counts{5, 4, 0},
			nil, []string{"pages -> 2 topics", "2 topics -> money", "money -> invoices", "invoices -> post"}}},
		"by site": {"--view topics --group-by site", []string{workspace}, expected{counts{1, 0, 0}, []string{"eu / 3 applications"}, nil}},
		"by version": {"--view topics --group-by version", []string{workspace}, expected{counts{3, 2, 0},
			nil, []string{"1 -> invoices", "invoices -> 2"}}},

		// The topic's two readers and their outputs, but not the join's other input.
		"around a topic": {"--view topics --around orders", examples(t), expected{counts{1 + 2 + 2, 4, 0},
			nil, []string{"orders -> needless-map", "orders -> foreign-key-join", "foreign-key-join -> orders.enriched"}}},
		"around an application": {"--view topics --around mailer", []string{workspace}, expected{counts{4, 3, 0},
			nil, []string{"billing -> invoices", "invoices -> mailer", "mailer -> letters"}}},
		"around, in detail": {"--around needless-map", examples(t), declared(t, counter)},

		// Three of the eight nodes are hidden: map, filter and toStream. The rest, with three topics and the store, form a tree.
		"stateless hidden": {"--hide-stateless", []string{counter}, expected{counts{5 + 3 + 1, 8, 2},
			[]string{"order-counts / + changelog"}, []string{"source #0 -> sink", "aggregate #2 -> sink #7"}}},
		"merges collapsed": {"--collapse-merges", []string{write(t, "merges.txt", threeMerged)}, expected{counts{5 + 4, 8, 1},
			nil, []string{"a -> merge #3", "b -> merge #3", "c -> merge #3", "merge #3 -> out"}}},

		"pattern and dynamic sink": {"", []string{sample("cases/pattern-and-dynamic-sink")}, expected{counts{4, 3, 1},
			[]string{`(eu|us)\.clicks-[0-9]{1,3} / pattern`}, []string{"sink #1 -> any topic"}}},
		"markup in names": {"", []string{sample("cases/markup-in-names")}, expected{counts{5 + 2 + 1, 7, 1}, nil, []string{
			`</text><script> -> <img src=x onerror=alert(1)>`,
			`<img src=x onerror=alert(1)> -> a"]; b --> c["d`,
			"a\"]; b --> c[\"d -> **s** `t` \\N",
			`end -> direction LR`,
			`fa:fa-car &amp; #35; -> _a_ $$x$$ %%{}%%`,
		}}},
	} {
		t.Run(name, func(t *testing.T) {
			p := layOut(t, draw(t, 0, "dot", append(strings.Fields(c.flags), c.files...)...))
			c.want.check(t, p)
			if want := captions[name]; p.caption != want {
				t.Errorf("the caption is %q, want %q", p.caption, want)
			}
		})
	}
}

func TestTooltipsShowNamesAsTheyAre(t *testing.T) {
	// Each of these has a special meaning in Graphviz.
	names := []string{`a\N`, `a\\N`, `a\G\E\L`, `a\n\l\r`, `a\.b`, `a\"b`, `a\`, `a&amp;b`, `a&#35;<b>`}
	markup := []string{"**s** `t` \\N", `a"]; b --> c["d`, "fa:fa-car &amp; #35;", "</text><script>"}
	for file, want := range map[string][]string{
		sample("cases/markup-in-names"):                           markup,
		write(t, "names.txt", stage(0, []string{"in"}, names...)): names,
	} {
		var tooltips []string
		for _, node := range layOut(t, draw(t, 0, "dot", file)).nodes {
			tooltips = append(tooltips, node.tooltip)
		}
		for _, name := range want {
			if !slices.Contains(tooltips, name) {
				t.Errorf("no tooltip %q among %q", name, tooltips)
			}
		}
	}
}

func TestIncompleteDescriptionIsLaidOutAndSaysSo(t *testing.T) {
	p := layOut(t, draw(t, 2, "dot", sample("bad/cut-off")))
	// Two nodes and two topics are declared before the text ends.
	expected{
		counts: counts{4, 3, 1},
		labels: []string{"Sub-topology 0"},
		arrows: []string{"shop.orders.eu -> source #0", "shop.orders.us -> source #0"},
	}.check(t, p)
	if !strings.HasPrefix(p.caption, "Incomplete") {
		t.Errorf("the caption is %q", p.caption)
	}
}

func TestEdgesRunInTheDirectionAskedFor(t *testing.T) {
	file := example("needless-map")
	for direction, along := range map[string]func(point) float64{
		"left-right": func(p point) float64 { return p.x },
		"top-down":   func(p point) float64 { return p.y },
	} {
		p := layOut(t, draw(t, 0, "dot", "--direction", direction, file))
		declared(t, file).check(t, p)
		for _, e := range p.edges {
			if along(e.line[len(e.line)-1]) <= along(e.line[0]) {
				t.Errorf("%s -> %s does not run %s", e.from, e.to, direction)
			}
		}
	}
}
