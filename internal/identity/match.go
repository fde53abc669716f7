package identity

import (
	"slices"
	"strings"

	"topolens/topology"
)

// Verdict says whether two subjects are one application.
type Verdict int

// The verdicts. Unsure is a question to the user, and never a reason to act.
const (
	Different Verdict = iota
	Unsure
	Same
)

// Sign is what a verdict rests on. A later one is stronger.
type Sign int

// The signs.
const (
	ByTopology Sign = iota
	ByPath
	ByID
)

// Answer is a verdict, and what it rests on.
type Answer struct {
	Verdict Verdict
	By      Sign
}

// IsStrongerThan orders answers by their verdicts, and then by their signs.
func (a Answer) IsStrongerThan(other Answer) bool {
	return a.Verdict > other.Verdict || a.Verdict == other.Verdict && a.By > other.By
}

// Match gives the same answer in both directions.
func Match(a, b Subject) Answer {
	if a.ID != "" && b.ID != "" {
		if a.ID == b.ID {
			return Answer{Same, ByID}
		}
		return Answer{Different, ByID}
	}
	sign := ByTopology
	if PathsAgree(a.Path, b.Path) {
		sign = ByPath
	}
	if !a.HasTopology() || !b.HasTopology() {
		return withoutTopology(a, b, sign)
	}
	hasOtherPath := sign != ByPath && a.Path != "" && b.Path != ""
	switch likeness := likenessOf(a, b); {
	case likeness == alike:
		return Answer{Same, sign}
	case likeness == related, likeness == sameInputs && !hasOtherPath:
		return Answer{Unsure, sign}
	}
	return Answer{Different, ByTopology}
}

func withoutTopology(a, b Subject, sign Sign) Answer {
	switch {
	case sign == ByPath:
		return Answer{Same, ByPath}
	case a.Path != "" && b.Path != "":
		return Answer{Different, ByPath}
	}
	return Answer{Unsure, ByTopology}
}

// PathsAgree is true if one path is the end of the other, as a browser may tell only a file's name.
func PathsAgree(a, b string) bool {
	return a != "" && b != "" && (strings.HasSuffix("/"+a, "/"+b) || strings.HasSuffix("/"+b, "/"+a))
}

type likeness int

const (
	unrelated likeness = iota
	// sameInputs shows little, as many applications read the same topics.
	sameInputs
	// related ones have the same stores, and the same inputs or the same outputs.
	related
	alike
)

func likenessOf(a, b Subject) likeness {
	if a.IsIncomplete || b.IsIncomplete {
		return likenessOfIncomplete(a, b)
	}
	inputs := mostlyShared(a.Inputs, b.Inputs)
	outputs := mostlyShared(a.Outputs, b.Outputs)
	stores := mostlyShared(a.Stores, b.Stores)
	// An application with no output shows what it does only by the stores that the user has named.
	if len(a.Outputs)+len(b.Outputs) == 0 {
		namedInA, namedInB := named(a.Stores), named(b.Stores)
		outputs = inputs && (len(namedInA)+len(namedInB) == 0 || mostlyShared(namedInA, namedInB))
	}
	switch {
	case inputs && outputs:
		return alike
	case stores && (inputs || outputs):
		return related
	case inputs:
		return sameInputs
	}
	return unrelated
}

// likenessOfIncomplete allows for names that are cut off.
func likenessOfIncomplete(a, b Subject) likeness {
	switch {
	case mostlyShared(a.Inputs, b.Inputs) && mostlyShared(a.Outputs, b.Outputs):
		return alike
	case len(a.Inputs) == 0 || len(b.Inputs) == 0 || countShared(a.Inputs, b.Inputs) > 0:
		return related
	}
	return unrelated
}

func named(stores []string) []string {
	return slices.DeleteFunc(slices.Clone(stores), topology.HasGeneratedPart)
}

// mostlyShared measures by the smaller list, so that an application may grow. It is false if either list is empty.
func mostlyShared(a, b []string) bool { return 2*countShared(a, b) > min(len(a), len(b)) }

func countShared(a, b []string) (count int) {
	for _, name := range a {
		if _, isShared := slices.BinarySearch(b, name); isShared {
			count++
		}
	}
	return count
}
