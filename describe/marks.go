package describe

import "strings"

// A mark is a line that Topolens prints above a description, for a fact that the description cannot show.
// As plain text, it survives edits, links and the clipboard. Existing links contain these words, so they must not change.
const (
	IncompleteMark = "Topolens: the description below was incomplete when it was saved."
	FurtherMark    = "Topolens: the description below is a further topology of the same application."
)

// WasIncomplete is the problem of a description that looks complete only because Topolens printed it again.
const WasIncomplete = "this description was incomplete when it was saved; replace it with the complete description"

// readMarks gives each mark to the first description after it.
func readMarks(lines []line, found []*Description) {
	for _, l := range lines {
		if len(l.text) < min(len(IncompleteMark), len(FurtherMark)) || !strings.Contains(l.text, "Topolens: ") {
			continue
		}
		for len(found) > 1 && found[0].Topology.Line < l.number {
			found = found[1:]
		}
		if strings.Contains(l.text, IncompleteMark) && len(found[0].Problems) == 0 {
			found[0].Problems = []Problem{{l.number, WasIncomplete}}
		}
		found[0].IsFurther = found[0].IsFurther || strings.Contains(l.text, FurtherMark)
	}
}
