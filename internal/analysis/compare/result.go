package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/topology"
	"topolens/workspace"
)

// Result is the answer to whether a new version of an application is safe to deploy.
type Result struct {
	Verdict Verdict  `json:"verdict"`
	Meaning string   `json:"meaning"`
	Cut     *Cut     `json:"mayBeCut,omitempty"`
	Changes []Change `json:"changes"`
	Plan    Plan     `json:"plan"`
	Steps   []Step   `json:"steps"`
	// Cost says how the broker round trips and the tasks change.
	Cost string `json:"cost"`
	// Unchecked goes right under the verdict. Unknown lists what Topolens assumes.
	Unchecked *Unchecked `json:"unchecked"`
	Unknown   string     `json:"unknown"`
	// StateAtRisk is the size of the changelogs of the stores that would be lost or removed. It is set only if topic sizes were given.
	StateAtRisk *float64 `json:"stateBytesAtRisk,omitempty"`

	// Comparisons has one for each topology.
	Comparisons []*Comparison `json:"-"`
}

// Judge compares two versions of an application. The given options win over theirs. Named topologies are paired by name.
func Judge(old, updated *workspace.Application, given analyzer.Options) (*Result, error) {
	options := [2]analyzer.Options{optionsFor(old, updated, given), optionsFor(updated, old, given)}
	before, oldErr := analyzeVersion(OldVersion, old, options[0])
	after, newErr := analyzeVersion(NewVersion, updated, options[1])
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	if faults := append(faultsOf(OldVersion, before), faultsOf(NewVersion, after)...); faults != nil {
		return nil, faults
	}
	r := &Result{}
	changes, outside := compareApplications(old, updated, given.ApplicationID != "")
	for _, pair := range pairByName(before, after, options) {
		c := Compare(pair[0], pair[1])
		r.Comparisons = append(r.Comparisons, c)
		changes = append(changes, c.Changes...)
	}
	r.Cut = findCut(before, after, r.Comparisons)
	r.Plan = newPlan(r.Comparisons, changes, besideTopologiesOf(updated, r.Cut))
	changes = slices.Concat(outside, changes)
	r.Verdict = verdictOf(changes)
	r.Changes = groupByCause(changes)
	r.Meaning = r.meaning()
	r.Steps = r.steps()
	r.Cost = r.costChange()
	r.Unchecked, r.Unknown = uncheckedIn(r.Comparisons)
	return r, nil
}

func besideTopologiesOf(updated *workspace.Application, cut *Cut) besideTopologies {
	return besideTopologies{
		reads:    updated.Reads,
		writes:   words.WithoutBlanks(slices.Concat(updated.Writes, []string{updated.DeadLetterTopic()})),
		mayBeCut: cut != nil && cut.Version == NewVersion,
	}
}

// optionsFor takes the options that one version lacks from the other version. The given options override both, except that two different
// application ids in the inputs always stay different.
func optionsFor(own, other *workspace.Application, given analyzer.Options) analyzer.Options {
	mine, theirs := own.Options(), other.Options()
	options := given.Over(mine)
	options.ApplicationID = cmp.Or(options.ApplicationID, theirs.ApplicationID)
	if mine.ApplicationID != "" && theirs.ApplicationID != "" && mine.ApplicationID != theirs.ApplicationID {
		options.ApplicationID = mine.ApplicationID
	}
	if own.Origin.IsText {
		return options.Over(theirs)
	}
	return options
}

func analyzeVersion(version string, app *workspace.Application, options analyzer.Options) ([]workspace.Analyzed, error) {
	all, err := app.Analyze(options)
	if err != nil {
		return nil, fmt.Errorf("in the %s version, %w", version, err)
	}
	return all, nil
}

// formerName returns the name of a removed topology that read one of the same inputs, or else the topology's own name.
func formerName(a workspace.Analyzed, old, updated []workspace.Analyzed) string {
	has := func(all []workspace.Analyzed, name string) bool {
		return slices.ContainsFunc(all, func(other workspace.Analyzed) bool { return other.Topology.Name == name })
	}
	if has(old, a.Topology.Name) {
		return a.Topology.Name
	}
	for _, gone := range old {
		if !has(updated, gone.Topology.Name) && shareAnInput(gone, a) {
			return gone.Topology.Name
		}
	}
	return a.Topology.Name
}

func shareAnInput(a, b workspace.Analyzed) bool {
	return slices.ContainsFunc(a.Sizing.Inputs, func(input analyzer.SizedInput) bool {
		return slices.ContainsFunc(b.Sizing.Inputs, func(other analyzer.SizedInput) bool { return other.Name == input.Name })
	})
}

// pairByName pairs the named topologies. A topology that only one version has gets an empty partner, unless it was renamed.
func pairByName(old, updated []workspace.Analyzed, options [2]analyzer.Options) (pairs [][2]*analyzer.Analysis) {
	if len(old) == 1 && len(updated) == 1 {
		return [][2]*analyzer.Analysis{{old[0].Analysis, updated[0].Analysis}}
	}
	at := map[string]int{}
	taken := map[string]bool{}
	for version, all := range [][]workspace.Analyzed{old, updated} {
		for _, a := range all {
			name := a.Topology.Name
			if former := formerName(a, old, updated); version == 1 && !taken[former] {
				name = former
				taken[former] = true
			}
			if _, known := at[name]; !known {
				empty := func(version int) *analyzer.Analysis {
					return analyzer.Analyze(&topology.Topology{Name: name}, options[version])
				}
				at[name] = len(pairs)
				pairs = append(pairs, [2]*analyzer.Analysis{empty(0), empty(1)})
			}
			pairs[at[name]][version] = a.Analysis
		}
	}
	return pairs
}

func (r *Result) meaning() string {
	switch {
	case r.Verdict == Breaking && r.onlyGroupRefuses():
		return "The new version cannot join the existing streams group."
	case r.Verdict == Breaking:
		return "The new version is not safe to deploy. " + r.titlesOfWorst()
	case r.Verdict == Caution && r.Plan.NewGroup:
		return "The new version is expected to work if you follow the deploy plan and check the changes below. " +
			"One step of the plan applies only if you use group.protocol=streams."
	case r.Verdict == Caution:
		return "The new version is expected to work if you follow the deploy plan and check the changes below."
	case slices.ContainsFunc(r.Changes, func(c Change) bool { return kindOf(c) == schemaEvolved || kindOf(c) == settingChanged }):
		return "No change affects the existing state. The stores, the topics and the routes of the records are the same."
	case len(r.Changes) > 0:
		return "Only stateless operators changed. The stores, the topics and the routes of the records are the same."
	case len(r.Comparisons) > 0 && hasFacts(r.Comparisons[0].New):
		return "No store, topic or operator was added, removed or moved, and no recorded serde, window, type or setting changed."
	}
	return "No store, topic or operator was added, removed or moved."
}

// titlesOfWorst names the first few kinds of change that decide the verdict.
func (r *Result) titlesOfWorst() string {
	const most = 3
	var titles []string
	for _, change := range r.Changes {
		if change.Severity == r.Verdict {
			titles = append(titles, kindOf(change).Title+".")
		}
	}
	titles = distinct(titles)
	return strings.Join(titles[:min(most, len(titles))], " ")
}

func (r *Result) countsMayChange() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return kindOf(c) == partitionsMayChange })
}

func (r *Result) onlyGroupRefuses() bool {
	return !slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Severity == Breaking && kindOf(c) != groupRefuses })
}

// Analyses lists the analyses of both versions.
func (r *Result) Analyses() (all []*analyzer.Analysis) {
	for _, c := range r.Comparisons {
		all = append(all, c.Old, c.New)
	}
	return all
}
