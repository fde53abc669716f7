package report

import (
	"fmt"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/system"
	"topolens/topology"
)

// TopicTable says who writes and reads each topic. It is the JSON that topics prints.
type TopicTable struct {
	Topics   []TopicRow        `json:"topics"`
	Findings []finding.Finding `json:"findings"`
	Around   []Around          `json:"around,omitempty"`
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
	NameIsAssumed  bool          `json:"nameIsAssumed"`  // it starts with a file name, as the application id is unknown
	Subject        topology.Key  `json:"subject"`
	Title          string        `json:"-"` // the name, with the site
}

// Around is all that lies upstream and downstream of one topic or application.
type Around struct {
	Name       string `json:"name"`
	Upstream   Names  `json:"upstream"`
	Downstream Names  `json:"downstream"`
	// Assumed lists the assumptions that the search made.
	Assumed []string `json:"assumed"`
}

// Names lists applications and topics, nearest first.
type Names struct {
	Applications []string `json:"applications"`
	Topics       []string `json:"topics"`
	// Possible are the processors and stores that may be on this side too.
	Possible []string `json:"possible"`
}

func ids(apps []*system.App) []string {
	all := make([]string, len(apps))
	for i, app := range apps {
		all[i] = app.ID
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// NewTopicTable lists the topics that the filter's applications use, and whose name contains the text.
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
		row := TopicRow{
			Name:           topic.Name,
			Site:           topic.Site,
			Writers:        ids(topic.Writers),
			Readers:        ids(topic.Readers),
			PatternReaders: ids(topic.ByPattern),
			Kind:           topic.Kind,
			NameIsAssumed:  topic.NameIsAssumed(),
			Subject:        topic.Key(),
			Title:          topic.Title(),
		}
		if topic.Owner != nil {
			row.Owner = topic.Owner.ID
		}
		table.Topics = append(table.Topics, row)
	}
	return table
}

func namesIn(r system.Reach) Names {
	return Names{Applications: system.Titles(r.Apps), Topics: system.Titles(r.Topics), Possible: r.Possible}
}

func keysIn(r system.Reach) []topology.Key {
	return append(topology.Keys(r.Topics), topology.Keys(r.Apps)...)
}

// NarrowTo keeps only the topics around the named topic or application, and lists what those are.
func (t *TopicTable) NarrowTo(m *system.Map, name string) error {
	keep := map[topology.Key]bool{}
	for _, key := range m.Named(name) {
		upstream, downstream := m.Around(key)
		t.Around = append(t.Around, Around{
			Name:       m.Inspect(key).Name,
			Upstream:   namesIn(upstream),
			Downstream: namesIn(downstream),
			Assumed:    m.Assumptions(key),
		})
		keep[key] = true
		for _, near := range slices.Concat(keysIn(upstream), keysIn(downstream)) {
			keep[near] = true
		}
	}
	if t.Around == nil {
		return fmt.Errorf("no topic or application is called %q", name)
	}
	t.Findings = slices.DeleteFunc(slices.Clone(t.Findings), func(f finding.Finding) bool {
		return !system.IsBlindSpot(f) && !slices.ContainsFunc(f.Subjects, func(key topology.Key) bool { return keep[key] })
	})
	t.Topics = slices.DeleteFunc(t.Topics, func(row TopicRow) bool { return !keep[row.Subject] })
	return nil
}
