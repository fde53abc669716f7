package format

import (
	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/jsonfile"
	"topolens/report"
	"topolens/topology"
)

// JSON writes the reports as one document.
func JSON(reports []*report.Report) (string, error) {
	whole := make([]report.Report, len(reports))
	for i, r := range reports {
		whole[i] = *r
		if r.Snapshot != nil {
			whole[i].Snapshot = &analyzer.Recorded{Application: r.Snapshot.Application, Parts: r.Analysis.RecordedParts()}
		}
	}
	return jsonfile.Indented(object{"topologies": whole})
}

// TopicsJSON writes the table as one document.
func TopicsJSON(table *report.TopicTable) (string, error) { return jsonfile.Indented(table) }

// change is a finding under the names that diff's JSON has for its fields.
type change struct {
	Kind        string            `json:"kind"`
	Severity    finding.Severity  `json:"severity"`
	Message     string            `json:"message"`
	Fix         string            `json:"fix"`
	Pin         string            `json:"pin,omitempty"`
	Ambiguous   bool              `json:"ambiguous"`
	Stores      []string          `json:"stores"`
	Topics      []string          `json:"topics"`
	Line        int               `json:"line"`
	OldLine     int               `json:"oldLine"`
	Source      topology.Location `json:"source,omitzero"`
	SourceIsOld bool              `json:"sourceIsOld,omitempty"`
	Subjects    []topology.Key    `json:"subjects"`
	Items       []change          `json:"items"`
}

func changes(findings []finding.Finding) []change {
	all := make([]change, len(findings))
	for i, f := range findings {
		all[i] = change{
			Kind:        f.Kind,
			Severity:    f.Severity,
			Message:     f.Message,
			Fix:         f.Fix,
			Pin:         f.Pin,
			Ambiguous:   f.Ambiguous,
			Stores:      f.Stores,
			Topics:      f.Topics,
			Line:        f.Line,
			OldLine:     f.OldLine,
			Source:      f.Source,
			SourceIsOld: f.SourceIsOld,
			Subjects:    f.Subjects,
			Items:       changes(f.Items),
		}
	}
	return all
}

// CompareJSON writes the comparison as one document.
func CompareJSON(c *report.Comparison) (string, error) {
	return jsonfile.Indented(struct {
		*compare.Result
		Changes []change `json:"changes"`
		OldFile string   `json:"oldFile,omitempty"`
		NewFile string   `json:"newFile,omitempty"`
	}{c.Result, changes(c.Changes), c.Old.File, c.New.File})
}
