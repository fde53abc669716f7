//go:build !first

package view

import (
	"cmp"
	"slices"
	"strconv"

	"topolens/internal/analysis/compare"
	"topolens/render"
	"topolens/topology"
)

// factNotes are for the changes that only two snapshots show.
var factNotes = map[string]string{
	"serde-changed":            "serde changed",
	"field-renamed":            "type changed",
	"field-removed":            "type changed",
	"field-added":              "type changed",
	"type-changed":             "type changed",
	"schema-incompatible":      "schema changed",
	"schema-evolved":           "schema changed",
	"window-kind-changed":      "window changed",
	"window-resized":           "window changed",
	"window-changed":           "window changed",
	"partitioner-changed":      "partitioner changed",
	"operator-setting-changed": "setting changed",
	"store-format-changed":     "format changed",
	"store-setting-changed":    "setting changed",
}

// factMarks has the notes of each shape whose facts changed.
type factMarks map[topology.Key][]string

// factMarksOf puts a change's note on each of its stores and topics, or else on its node.
func factMarksOf(c *compare.Comparison) factMarks {
	marks := factMarks{}
	isNode := func(key topology.Key) bool {
		return key != topology.StoreKey(key.Name()) && key != topology.TopicKey(key.Name())
	}
	for _, change := range c.Changes {
		note := factNotes[change.Kind]
		if note == "" {
			continue
		}
		keys := slices.DeleteFunc(slices.Clone(change.Subjects), isNode)
		if len(keys) == 0 {
			keys = change.Subjects
		}
		for _, key := range keys {
			if !slices.Contains(marks[key], note) {
				marks[key] = append(marks[key], note)
			}
		}
	}
	return marks
}

// moveManyStores moves the marks of stores to later, if there are many. A marked shape is never folded, and one edit in a loop can
// change the store of every pipeline.
func (marks factMarks) moveManyStores(later factMarks) {
	const mostUnfolded = 8
	if len(marks) <= mostUnfolded {
		return
	}
	for key, notes := range marks {
		if key == topology.StoreKey(key.Name()) {
			later[key] = notes
			delete(marks, key)
		}
	}
}

// markFolded marks each shape that contains a changed store, and counts those stores.
func (marks factMarks) markFolded(d *render.Diagram) {
	for i := range d.Parts {
		part := &d.Parts[i]
		var notes []string
		for _, key := range part.Holds {
			notes = append(notes, marks[key]...)
		}
		times := map[string]int{}
		for _, note := range notes {
			times[note]++
		}
		slices.Sort(notes)
		for _, note := range slices.Compact(notes) {
			if len(part.Names) > 0 || times[note] > 1 {
				note += " in " + strconv.Itoa(times[note])
			}
			part.Mark = cmp.Or(part.Mark, render.Moved)
			part.Notes = append(slices.Clip(part.Notes), note)
		}
	}
}
