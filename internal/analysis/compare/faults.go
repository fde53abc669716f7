package compare

import (
	"fmt"
	"slices"
	"strings"

	"topolens/workspace"
)

// What the two versions are called.
const (
	OldVersion = "old"
	NewVersion = "new"
)

// Fault is a place in one version that keeps it from being compared.
type Fault struct {
	Version string
	State   string // what it makes of the version, such as "is incomplete"
	Line    int
	Message string
}

// Faults is the error for versions that cannot be compared. Those of the old one come first.
type Faults []Fault

// faultsOf finds damage, or else two descriptions that no name tells apart.
func faultsOf(version string, all []workspace.Analyzed) (faults Faults) {
	names := map[string]bool{}
	for _, a := range all {
		for _, problem := range a.Description.Problems {
			faults = append(faults, Fault{version, "is incomplete", problem.Line, problem.Message})
		}
		if names[a.Topology.Name] && faults == nil {
			faults = append(faults, Fault{version, "holds several different descriptions", a.Topology.Line, "the second starts here; keep only the one to compare"})
		}
		names[a.Topology.Name] = true
	}
	return faults
}

// Summary says once what is wrong with each version.
func (faults Faults) Summary() string {
	states := make([]string, len(faults))
	for i, f := range faults {
		states[i] = "the " + f.Version + " version " + f.State
	}
	return strings.Join(slices.Compact(states), " and ") + ", so there is no verdict"
}

// Error has a line for each of the first faults of each version.
func (faults Faults) Error() string {
	const mostListed = 10
	var lines []string
	seen := map[string]int{}
	for _, f := range faults {
		if seen[f.Version]++; seen[f.Version] <= mostListed {
			lines = append(lines, fmt.Sprintf("the %s version %s: line %d: %s", f.Version, f.State, f.Line, f.Message))
		}
	}
	return strings.Join(lines, "\n")
}
