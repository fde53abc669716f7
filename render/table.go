package render

import (
	"cmp"
	"slices"
	"strings"

	"topolens/internal/util/words"
	"topolens/topology"
)

// Row describes one part of a picture in words, for search and for screen readers.
type Row struct {
	Key  topology.Key `json:"key"`
	Name string       `json:"name"`
	Kind string       `json:"kind"`
	In   string       `json:"in"`   // the heading of the part's box
	Note string       `json:"note"` // the notes, and the label if it differs from the name
	// Source is the line of the user's code, if it is known.
	Source string `json:"source,omitempty"`
	From   []int  `json:"from"` // From and To contain indexes of rows
	To     []int  `json:"to"`
}

// Table lists the parts, and then the boxes.
func (d *Diagram) Table() []Row {
	kinds := map[Style]string{Source: "Source", Sink: "Sink"}
	for _, entry := range legendOrder {
		kinds[entry.style] = cmp.Or(kinds[entry.style], entry.label)
	}
	rows := make([]Row, len(d.Parts), len(d.Parts)+len(d.Boxes))
	for i, part := range d.Parts {
		notes := []string{kinds[part.Mark]}
		for _, line := range part.Notes {
			// A long name was wrapped after a separator.
			switch last := len(notes) - 1; {
			case part.Source != "" && line != "" && strings.HasSuffix(part.Source, strings.TrimPrefix(line, "…")): // the row has it
			case strings.TrimRight(notes[last], separators) != notes[last]:
				notes[last] += line
			case strings.HasSuffix(notes[last], ","):
				notes[last] += " " + line
			default:
				notes = append(notes, line)
			}
		}
		if part.Style == Processor && part.Label != part.Name {
			notes = slices.Insert(notes, 0, part.Label)
		}
		rows[i] = Row{Key: part.Key, Name: part.Name, Kind: kinds[part.Style], Note: words.Commas(notes...), From: []int{}, To: []int{}}
		rows[i].Source = part.Source
		if part.Box != Outside {
			rows[i].In = d.Boxes[part.Box].Heading()
		}
	}
	for _, link := range d.Links {
		if link.Mark == RemovedLink && d.Parts[link.From].Mark != Removed && d.Parts[link.To].Mark != Removed {
			continue // a removed link between two kept parts would look like a link of the new version
		}
		rows[link.From].To = append(rows[link.From].To, link.To)
		rows[link.To].From = append(rows[link.To].From, link.From)
	}
	for _, box := range d.Boxes {
		note := words.Commas(append([]string{kinds[box.Mark]}, box.About...)...)
		rows = append(rows, Row{Key: box.Key, Name: box.Heading(), Kind: kinds[Card], Note: note, From: []int{}, To: []int{}})
	}
	return rows
}
