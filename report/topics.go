package report

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"topolens/system"
	"topolens/topology"
)

// TopicTable says who writes and reads each topic. It is the JSON that topics prints.
type TopicTable struct {
	Topics   []TopicRow       `json:"topics"`
	Findings []system.Finding `json:"findings"`
	Around   []Around         `json:"around,omitempty"`
}

// TopicRow is one topic, with the ids of the applications that use it.
type TopicRow struct {
	Name           string        `json:"name"`
	Site           string        `json:"site"`
	Writers        []string      `json:"writers"`
	Readers        []string      `json:"readers"`
	PatternReaders []string      `json:"patternReaders"` // those of the readers that subscribe by a pattern
	Owner          string        `json:"owner"`          // of an internal topic
	Kind           topology.Role `json:"kind"`           // of an internal topic
	NameIsAssumed  bool          `json:"nameIsAssumed"`  // it starts with its owner's label, as the id is not known
	Subject        topology.Key  `json:"subject"`
}

// Around is all that lies upstream and downstream of one topic or application.
type Around struct {
	Name       string `json:"name"`
	Upstream   Names  `json:"upstream"`
	Downstream Names  `json:"downstream"`
}

// Names lists applications and topics, nearest first.
type Names struct {
	Applications []string `json:"applications"`
	Topics       []string `json:"topics"`
}

func ids(apps []*system.App) []string {
	all := make([]string, len(apps))
	for i, app := range apps {
		all[i] = app.ID
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// NewTopicTable lists the topics that the filter's applications use, and whose name holds the text.
func NewTopicTable(m *system.Map, filter system.Filter, text string) *TopicTable {
	table := &TopicTable{Topics: []TopicRow{}, Findings: m.Findings}
	used := map[*system.Topic]bool{}
	for _, app := range m.Filtered(filter) {
		for _, topic := range slices.Concat(app.Reads, app.Writes) {
			used[topic] = true
		}
	}
	for _, topic := range m.Topics {
		if !used[topic] || !strings.Contains(strings.ToLower(topic.Name), strings.ToLower(text)) {
			continue
		}
		row := TopicRow{Name: topic.Name, Site: topic.Site, Writers: ids(topic.Writers), Readers: ids(topic.Readers), PatternReaders: ids(topic.ByPattern), Kind: topic.Kind, Subject: topic.Key()}
		if topic.Owner != nil {
			row.Owner, row.NameIsAssumed = topic.Owner.ID, topic.NameIsAssumed()
		}
		table.Topics = append(table.Topics, row)
	}
	return table
}

// NarrowTo keeps only the topics around the named topic or application, and lists what those are.
func (t *TopicTable) NarrowTo(m *system.Map, name string) error {
	keep := map[topology.Key]bool{}
	for _, key := range m.Named(name) {
		upstream, downstream := m.Around(key)
		names := func(r system.Reach) Names { return Names{system.Titles(r.Apps), system.Titles(r.Topics)} }
		t.Around = append(t.Around, Around{m.Inspect(key).Name, names(upstream), names(downstream)})
		for _, near := range slices.Concat(topology.Keys(slices.Concat(upstream.Topics, downstream.Topics)), topology.Keys(slices.Concat(upstream.Apps, downstream.Apps)), []topology.Key{key}) {
			keep[near] = true
		}
	}
	if t.Around == nil {
		return fmt.Errorf("no topic or application is called %q", name)
	}
	t.Findings = slices.DeleteFunc(slices.Clone(t.Findings), func(f system.Finding) bool {
		// A blind spot may hide a user of any topic.
		return !slices.Contains(system.Blind, f.Rule) && !slices.ContainsFunc(f.Subjects, func(key topology.Key) bool { return keep[key] })
	})
	t.Topics = slices.DeleteFunc(t.Topics, func(row TopicRow) bool { return !keep[row.Subject] })
	return nil
}

// JSON writes the table as one document.
func (t *TopicTable) JSON() (string, error) { return indented(t) }

// CSV writes the table for a spreadsheet.
func (t *TopicTable) CSV() (string, error) {
	records := [][]string{{"topic", "site", "writers", "readers", "readers by pattern", "internal to", "kind"}}
	for _, row := range t.Topics {
		record := []string{row.Name, row.Site, strings.Join(row.Writers, " "), strings.Join(row.Readers, " "), strings.Join(row.PatternReaders, " "), row.Owner, string(row.Kind)}
		for i, cell := range record {
			// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
			if trimmed := strings.TrimLeft(cell, " \t\r\n"); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
				record[i] = "'" + cell
			}
		}
		records = append(records, record)
	}
	var out strings.Builder
	err := csv.NewWriter(&out).WriteAll(records)
	return out.String(), err
}

// Text writes the table for a terminal.
func (t *TopicTable) Text() string {
	var out strings.Builder
	list := func(lead string, names []string) {
		if len(names) == 0 {
			names = []string{"(none known)"}
		}
		paragraph(&out, lead, strings.Join(names, ", "))
	}
	for _, row := range t.Topics {
		out.WriteString(strings.TrimPrefix(string(row.Subject), string(topology.TopicKey(""))))
		if row.NameIsAssumed {
			fmt.Fprintf(&out, " (%s of %s, if that is its application id)", row.Kind, row.Owner)
		} else if row.Owner != "" {
			fmt.Fprintf(&out, " (%s of %s)", row.Kind, row.Owner)
		}
		out.WriteByte('\n')
		readers := slices.Clone(row.Readers)
		for i, reader := range readers {
			if slices.Contains(row.PatternReaders, reader) {
				readers[i] += " (by pattern)"
			}
		}
		list("  written by  ", row.Writers)
		list("  read by     ", readers)
	}
	for _, around := range t.Around {
		fmt.Fprintf(&out, "\nUpstream of %s\n", around.Name)
		list("  applications  ", around.Upstream.Applications)
		list("  topics        ", around.Upstream.Topics)
		fmt.Fprintf(&out, "Downstream of %s\n", around.Name)
		list("  applications  ", around.Downstream.Applications)
		list("  topics        ", around.Downstream.Topics)
	}
	for _, finding := range t.Findings {
		fmt.Fprintf(&out, "\n%s: %s\n", finding.Severity, finding.Rule)
		paragraph(&out, "  ", finding.Message)
		paragraph(&out, "  Fix: ", finding.Fix)
	}
	return out.String()
}
