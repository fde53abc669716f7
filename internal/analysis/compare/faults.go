package compare

import (
	"slices"
	"strings"

	"topolens/describe"
	"topolens/workspace"
)

// The names of the two versions in messages.
const (
	OldVersion = "old"
	NewVersion = "new"
)

// Fault is a problem in one version that prevents the comparison.
type Fault struct {
	Version string
	State   string // what the fault means for the version, such as "is incomplete"
	describe.Problem
}

// Faults is the error for versions that cannot be compared. The faults of the old version come first.
type Faults []Fault

// faultsOf finds damaged descriptions. If there are none, it looks for two descriptions with the same topology name.
func faultsOf(version string, all []workspace.Analyzed) (faults Faults) {
	names := map[string]bool{}
	for _, a := range all {
		for _, problem := range a.Description.Problems {
			faults = append(faults, Fault{version, "is incomplete", problem})
		}
		if names[a.Topology.Name] && faults == nil {
			second := describe.Problem{Line: a.Topology.Line, Message: "a second description starts here; keep only the one to compare"}
			faults = append(faults, Fault{version, "contains several different descriptions", second})
		}
		names[a.Topology.Name] = true
	}
	return faults
}

func (f Fault) subject() string { return "the " + f.Version + " version " + f.State }

// Summary says once what is wrong with each version.
func (faults Faults) Summary() string {
	states := make([]string, len(faults))
	for i, f := range faults {
		states[i] = f.subject()
	}
	return strings.Join(slices.Compact(states), " and ") + ", so there is no verdict"
}

// Error returns one line for each fault. It lists only the first faults of each version.
func (faults Faults) Error() string {
	var lines []string
	var problems []describe.Problem
	for i, f := range faults {
		problems = append(problems, f.Problem)
		if i+1 < len(faults) && faults[i+1].subject() == f.subject() {
			continue
		}
		for _, line := range describe.ListProblems(problems) {
			lines = append(lines, f.subject()+": "+line)
		}
		problems = nil
	}
	return strings.Join(lines, "\n")
}
