package identity

import (
	"slices"

	"topolens/topology"
)

// likeness is how similar two topologies are, based on their inputs, outputs and stores.
type likeness int

const (
	unrelated likeness = iota
	// overlapping topologies have the same inputs, the same outputs or the same named stores. This is common for different applications.
	overlapping
	// sameInputs topologies have the same inputs, and differ only in their outputs or only in their named stores.
	sameInputs
	// related topologies have the same stores, and the same inputs or the same outputs.
	related
	alike
)

// AreAlike compares only the topologies. An incomplete description counts as similar, unless its inputs show another application.
func AreAlike(a, b Subject) bool {
	if a.IsIncomplete || b.IsIncomplete {
		return likenessOfIncomplete(a, b) != unrelated
	}
	return likenessOf(a, b) == alike
}

func likenessOf(a, b Subject) likeness {
	if a.IsIncomplete || b.IsIncomplete {
		return likenessOfIncomplete(a, b)
	}
	inputs := mostlyShared(a.Inputs, b.Inputs)
	outputs := mostlyShared(a.Outputs, b.Outputs)
	stores := mostlyShared(a.Stores, b.Stores)
	namedInA, namedInB := a.namedStores(), b.namedStores()
	namedStores := mostlyShared(namedInA, namedInB)
	haveNoNamedStore := len(namedInA)+len(namedInB) == 0
	haveNoOutput := len(a.Outputs)+len(b.Outputs) == 0
	switch {
	case inputs && outputs:
		return alike
	// An application with no output can be recognised only by the stores that the user has named.
	case inputs && haveNoOutput && (namedStores || haveNoNamedStore):
		return alike
	case (stores || namedStores) && (inputs || outputs):
		return related
	case inputs && (haveNoOutput || haveNoNamedStore):
		return sameInputs
	case inputs || outputs || namedStores:
		return overlapping
	}
	return unrelated
}

// likenessOfIncomplete allows for names that are missing from an incomplete description.
func likenessOfIncomplete(a, b Subject) likeness {
	switch {
	case mostlyShared(a.Inputs, b.Inputs) && mostlyShared(a.Outputs, b.Outputs):
		return alike
	case len(a.Inputs) == 0 || len(b.Inputs) == 0 || countShared(a.Inputs, b.Inputs) > 0:
		return related
	}
	return unrelated
}

// namedStores returns the stores that do not have generated names.
func (s Subject) namedStores() []string {
	if !slices.ContainsFunc(s.Stores, topology.HasGeneratedPart) {
		return s.Stores
	}
	return slices.DeleteFunc(slices.Clone(s.Stores), topology.HasGeneratedPart)
}

// mostlyShared is true if more than half of the smaller list is in both lists, so that an application may grow.
// It is false if either list is empty.
func mostlyShared(a, b []string) bool { return 2*countShared(a, b) > min(len(a), len(b)) }

func countShared(a, b []string) (count int) {
	for _, name := range a {
		if _, isShared := slices.BinarySearch(b, name); isShared {
			count++
		}
	}
	return count
}
