package view

import (
	"slices"

	"topolens/render"
	"topolens/topology"
)

// lineOf is how a picture names a line of code. It is blank if the line is unknown.
func lineOf(source topology.Location) string {
	if !source.IsKnown() {
		return ""
	}
	return source.Short()
}

// labelByLines puts its line of code under each node, in place of its generated number.
// A store gets the line only if it stands for its processor too, as in the Flow view.
func labelByLines(d *render.Diagram) {
	for i := range d.Parts {
		part := &d.Parts[i]
		if part.Source != "" && (part.IsNode() || len(part.Holds) > 1) {
			part.Index = ""
			at := 0
			if part.Names != nil {
				at = len(part.Notes) // the first note continues the list of names
			}
			part.Notes = slices.Insert(slices.Clone(part.Notes), at, shortened(part.Source))
		}
	}
}

// shortened keeps the end of a long file name, which has the line.
func shortened(line string) string {
	const most = 32
	if letters := []rune(line); len(letters) > most {
		return "…" + string(letters[len(letters)-most+1:])
	}
	return line
}

// annotate adds the notes that belong on the parts that remain after folding.
func (look Look) annotate(d *render.Diagram) {
	if !look.HideLines {
		labelByLines(d)
	}
	if look.Note != nil {
		look.Note(d)
	}
}
