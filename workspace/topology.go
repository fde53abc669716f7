package workspace

import (
	"errors"
	"slices"
	"strconv"

	"topolens/describe"
	"topolens/internal/util/jsonfile"
)

// Topology is one description, without the text that surrounded it.
type Topology struct {
	// Text is filled in when it is first needed, if the topology has just been read from a text.
	Text string `json:"text"`
	// Incomplete records damage that may no longer be visible after the description is printed again.
	Incomplete bool `json:"incomplete,omitempty"`

	read *describe.Description
}

func (t *Topology) printed() string {
	if t.Text == "" && t.read != nil {
		t.Text = describe.PrintInOrder(t.read.Topology)
	}
	return t.Text
}

// MarshalJSON fills in the text.
func (t *Topology) MarshalJSON() ([]byte, error) {
	type stored Topology
	t.printed()
	text, err := jsonfile.Compact((*stored)(t))
	return []byte(text), err
}

// MarkedText returns the text, preceded by IncompleteMark if the description is incomplete.
func (t *Topology) MarkedText() string {
	if t.Incomplete {
		return describe.IncompleteMark + "\n" + t.printed()
	}
	return t.printed()
}

// Description parses the text, and caches the result.
func (t *Topology) Description() (*describe.Description, error) {
	if t.read != nil {
		return t.read, nil
	}
	found, err := describe.Read(t.Text)
	if err != nil {
		return nil, err
	}
	if len(found) > 1 {
		return nil, errors.New("the text contains several descriptions; add each description as a separate topology")
	}
	t.read = found[0]
	if t.Incomplete && len(t.read.Problems) == 0 {
		t.read.Problems = []describe.Problem{{Line: 1, Message: describe.WasIncomplete}}
	}
	return t.read, nil
}

// Fingerprint is equal for two texts of one description.
func (t *Topology) Fingerprint() string {
	d, err := t.Description()
	if err != nil {
		return t.Text
	}
	return strconv.FormatBool(t.Incomplete) + fingerprint(d)
}

func fingerprint(d *describe.Description) string {
	return describe.Fingerprint(d.Topology) + describe.PrintFacts(d.Topology.Snapshot)
}

// SameTopologies reports whether both applications have the same descriptions and facts, ignoring their formatting.
func SameTopologies(a, b *Application) bool {
	return slices.EqualFunc(a.Topologies, b.Topologies, func(x, y Topology) bool {
		if x.Incomplete != y.Incomplete || x.Text == y.Text && x.Text != "" {
			return x.Incomplete == y.Incomplete
		}
		one, unreadable := x.Description()
		other, err := y.Description()
		return unreadable == nil && err == nil && fingerprint(one) == fingerprint(other)
	})
}
