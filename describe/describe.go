// Package describe finds the output of Topology#describe() in whatever text holds it, and prints it back.
//
// Reading has four steps. unwrap undoes escapings; scan finds block headers and node declarations and
// keeps the text between them; assemble groups those into descriptions; link resolves the arrows against
// the declared names. Kafka prints each edge at both of its ends, so damage shows as a disagreement.
package describe

import (
	"errors"
	"fmt"
	"slices"

	"topolens/internal/util/order"
	"topolens/topology"
)

// MaxBytes is the most text that Read accepts.
const MaxBytes = 64 << 20

// ErrTooLarge refuses text past MaxBytes.
var ErrTooLarge = fmt.Errorf("the text is larger than the limit of %d MB; "+
	"keep only the lines around the description", MaxBytes>>20)

// Description is one topology found in the text.
type Description struct {
	Topology *topology.Topology
	Problems []Problem // by line; any problem means the topology is incomplete
	Repeats  []int     // first lines of later, identical descriptions

	// ApplicationID is the one that the text around the description states, as a log does. It is blank if there is
	// none, or if it cannot be told which of several is this description's.
	ApplicationID string
	// Protocol is the group.protocol that Kafka logged with that id: classic, streams, or blank.
	Protocol string
	// IsFurther says that it is marked as a topology of the same application as the description before it.
	IsFurther bool
}

// MaxNodes is the most nodes that one description may have.
const MaxNodes = 100_000

// ErrTooManyNodes refuses a description past MaxNodes.
var ErrTooManyNodes = errors.New("the description has more than the limit of 100,000 nodes")

// Problem is damage, a gap or a contradiction in a description.
type Problem struct {
	Line    int    `json:"line"` // 1-based
	Message string `json:"message"`
}

// Read returns the distinct descriptions in text, in order. It fails only when there is none.
func Read(text string) ([]*Description, error) {
	if len(text) > MaxBytes {
		return nil, ErrTooLarge
	}
	// Any damage may be the excerpt's own doing.
	if short, isShorter := excerpt(text); isShorter {
		if found, err := read(short); err == nil && allWhole(found) {
			return found, nil
		}
	}
	return read(text)
}

func read(text string) ([]*Description, error) {
	lines := withoutDiagrams(unwrap(text))
	drafts := assemble(scan(lines))
	if len(drafts) == 0 {
		return nil, whyNoDescription(text)
	}
	if slices.ContainsFunc(drafts, func(d *draft) bool { return len(d.nodes) > MaxNodes }) {
		return nil, ErrTooManyNodes
	}
	found := finish(drafts)
	if !allWhole(found) {
		if whole := readReordered(lines); whole != nil {
			found = whole
		}
	}
	readMarks(lines, found)
	readApplicationIDs(text, lines, found)
	return distinct(found), nil
}

func finish(drafts []*draft) []*Description {
	var found []*Description
	for _, d := range drafts {
		nodes := d.topology.Numbered()
		d.link(nodes)
		d.topology.Finish()
		d.check(nodes)
		if len(d.problems) > 0 {
			d.problems = append(d.problems, d.trailingProblems...)
		}
		order.Sort(d.problems, func(a, b Problem) int { return a.Line - b.Line })
		found = append(found, &Description{Topology: d.topology, Problems: slices.Compact(d.problems)})
	}
	return found
}

// distinct folds repeats into the first of their kind. Damaged ones all stay, so that no problem is lost.
func distinct(all []*Description) []*Description {
	if len(all) == 1 {
		return all
	}
	var kept []*Description
	first := map[string]*Description{}
	for _, d := range all {
		if len(d.Problems) == 0 {
			id := Fingerprint(d.Topology)
			if original := first[id]; original != nil {
				original.Repeats = append(original.Repeats, d.Topology.Line)
				if original.ApplicationID != d.ApplicationID {
					original.ApplicationID = ""
					original.Protocol = ""
				} else if original.Protocol != d.Protocol {
					original.Protocol = ""
				}
				continue
			}
			first[id] = d
		}
		kept = append(kept, d)
	}
	return kept
}
