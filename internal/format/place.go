package format

import (
	"io/fs"

	"topolens/internal/analysis/finding"
	"topolens/topology"
)

// place is where a host such as GitHub shows a finding.
type place struct {
	// described is the line of the description. Its file identifies the finding, because that file stays the same when code moves.
	described topology.Location
	// code is the line of the user's code, or the zero value.
	code topology.Location
}

// placeOf takes the path of the description from the top of the checkout. A host cannot show a line outside the checkout.
func placeOf(f finding.Finding, file string, line int) place {
	p := place{described: topology.Location{File: file, Line: max(1, line)}}
	if source := f.CurrentSource(); fs.ValidPath(source.File) {
		p.code = source
	}
	return p
}

// shown is the line that gets the annotation.
func (p place) shown() topology.Location {
	if p.code.IsKnown() {
		return p.code
	}
	return p.described
}
