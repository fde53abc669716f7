package format

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"topolens/internal/util/words"
	"topolens/report"
)

// TopicsCSV writes the table for a spreadsheet.
func TopicsCSV(t *report.TopicTable) (string, error) {
	records := [][]string{{"topic", "site", "writers", "readers", "readers by pattern", "internal to", "kind"}}
	for _, row := range t.Topics {
		record := []string{
			row.Name,
			row.Site,
			strings.Join(row.Writers, " "),
			strings.Join(row.Readers, " "),
			strings.Join(row.PatternReaders, " "),
			row.Owner,
			string(row.Kind),
		}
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

const aboutPossibly = "The names after “possibly” are a guess: " +
	"the descriptions do not show which processors read a global store or write a shared store. " +
	"Topics and applications beyond those processors and stores are not listed."

// TopicsText writes the table for a terminal.
func TopicsText(t *report.TopicTable) string {
	var out strings.Builder
	list := func(lead string, names []string) {
		if len(names) == 0 {
			names = []string{"(none known)"}
		}
		paragraph(&out, lead, strings.Join(names, ", "))
	}
	for _, row := range t.Topics {
		out.WriteString(row.Title)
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
	side := func(names report.Names) {
		list("  applications  ", names.Applications)
		list("  topics        ", names.Topics)
		if len(names.Possible) > 0 {
			paragraph(&out, "  possibly      ", words.List(names.Possible))
		}
	}
	for _, around := range t.Around {
		fmt.Fprintf(&out, "\nUpstream of %s\n", around.Name)
		side(around.Upstream)
		fmt.Fprintf(&out, "Downstream of %s\n", around.Name)
		side(around.Downstream)
		if len(around.Upstream.Possible)+len(around.Downstream.Possible) > 0 {
			paragraph(&out, "Note: ", aboutPossibly)
		}
		for _, note := range around.Assumed {
			paragraph(&out, "Note: ", note)
		}
	}
	findings := newTerminal(true)
	findings.changes(blocksOfFindings("", t.Findings))
	out.WriteString(findings.String())
	return out.String()
}
