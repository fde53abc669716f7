package compare

import (
	"slices"
	"strconv"
	"strings"

	"topolens/internal/util/words"
)

const keyDoubt = "If a new processor changes the key, a later custom processor with a store gets different keys."

// pipelineFinder remembers the nearest topic on each side of a vertex, so that many edits in one long pipeline stay cheap.
type pipelineFinder [2]map[*vertex]string

// end names the nearest topic on one side of the vertex, by its name in the new version. It is blank if the pipeline ends in no topic.
func (f *pipelineFinder) end(c *Comparison, v *vertex, side int) string {
	if f[side] == nil {
		f[side] = map[*vertex]string{}
	}
	var path []*vertex
	name, isKnown := f[side][v]
	for !isKnown && v.node != nil && len(v.next[side]) > 0 {
		f[side][v] = "" // A damaged description may have a cycle of nodes.
		path = append(path, v)
		v = v.next[side][0]
		name, isKnown = f[side][v]
	}
	if v.node == nil {
		if v.partner != nil && c.old.holds(v) {
			v = v.partner
		}
		name = v.String()
	}
	for _, passed := range path {
		f[side][passed] = name
	}
	return name
}

// mostUnsummed is the number of edits that are easier to read one by one.
const mostUnsummed = 4

// SumUpEdits replaces the compatible edits of stateless operators by one change for each pipeline, after all other changes.
func SumUpEdits(changes []Change) []Change {
	others := []Change{} // JSON must have an empty list, and not null.
	var starts []string
	edits := map[string][]Change{}
	total := 0
	for _, change := range changes {
		if !IsEdit(change) {
			others = append(others, change)
			continue
		}
		for _, edit := range change.Each() {
			start := edit.Pipeline[upstream]
			if edits[start] == nil {
				starts = append(starts, start)
			}
			edits[start] = append(edits[start], edit)
			total++
		}
	}
	for _, start := range starts {
		if total <= mostUnsummed {
			others = append(others, edits[start]...)
		} else {
			others = append(others, sumOf(edits[start]))
		}
	}
	return others
}

// IsEdit reports whether the change only adds, removes or replaces stateless operators.
func IsEdit(change Change) bool {
	return change.Kind == stepsAdded.ID || change.Kind == stepsRemoved.ID || change.Kind == stepsReplaced.ID
}

func sumOf(edits []Change) Change {
	if len(edits) == 1 {
		return edits[0]
	}
	sum := Change{Severity: Compatible, Line: edits[0].Line, OldLine: edits[0].OldLine, Items: edits}.WithSourceOf(edits)
	var ends, kinds, counts []string
	times := map[string]int{}
	for _, edit := range edits {
		times[edit.Kind]++
		ends = append(ends, edit.Pipeline[downstream])
		sum.Subjects = append(sum.Subjects, edit.Subjects...)
	}
	for _, k := range []*kind{stepsAdded, stepsRemoved, stepsReplaced} {
		if times[k.ID] > 0 {
			kinds = append(kinds, k.ID)
			counts = append(counts, strconv.Itoa(times[k.ID])+" "+strings.TrimPrefix(k.ID, "steps-"))
		}
	}
	sum.Kind = strings.Join(kinds, ", ")
	place := placeOfEdits(edits[0].Pipeline[upstream], distinct(ends))
	sum.Message = words.Count(len(edits), "operator") + " changed" + place + ": " + words.List(counts) + "."
	if len(kinds) == 1 {
		sum.Message = words.Count(len(edits), "operator") + " were " + strings.TrimPrefix(sum.Kind, "steps-") + place + "."
	}
	if slices.ContainsFunc(edits, func(edit Change) bool { return strings.HasSuffix(edit.Message, keyDoubt) }) {
		sum.Message += " " + keyDoubt
	}
	return sum
}

func placeOfEdits(start string, ends []string) string {
	switch {
	case start == "":
		return ""
	case len(ends) == 1 && ends[0] != "":
		return " between " + start + " and " + ends[0]
	}
	return " after " + start
}
