package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/words"
	"topolens/render"
	"topolens/topology"
	"topolens/upgrade"
)

// Diff is the answer to whether a change is safe. It is the JSON that diff prints.
type Diff struct {
	Verdict upgrade.Verdict  `json:"verdict"`
	Meaning string           `json:"meaning"`
	Changes []upgrade.Change `json:"changes"`
	Plan    upgrade.Plan     `json:"plan"`
	Steps   []Step           `json:"steps"`
	Unknown string           `json:"unknown"`

	OldFile string `json:"oldFile,omitempty"`
	NewFile string `json:"newFile,omitempty"`

	comparisons []*upgrade.Comparison
}

// Step is one instruction of the deploy plan, with the names or calls that it is about.
type Step struct {
	Text  string   `json:"text"`
	Items []string `json:"items"`
}

const diffUnknown = "The text cannot show serdes, window sizes, what each step's code does, or whether logging or source-topic reuse changed. " +
	"A step with a name of yours hides its operator, so a key change inside one shows only if a repartition comes or goes with it."

// Compare judges the change from one text's descriptions to another's. Named topologies are paired by name.
func Compare(old, updated []*describe.Description, options analyzer.Options) (*Diff, error) {
	if err := errors.Join(whyNotComparable("old", old), whyNotComparable("new", updated)); err != nil {
		return nil, err
	}
	// An id that only one text carries holds for both.
	for _, d := range slices.Concat(old, updated) {
		if id := analyzer.ApplicationIDOf(d.Topology, analyzer.Options{}); id != analyzer.UnknownApplicationID {
			options.ApplicationID = cmp.Or(options.ApplicationID, id)
		}
	}
	d := &Diff{Verdict: upgrade.Compatible, Changes: []upgrade.Change{}, Unknown: diffUnknown}
	var plans []upgrade.Plan
	for _, pair := range pairByName(old, updated) {
		c := upgrade.Compare(analyzer.Analyze(pair[0], options), analyzer.Analyze(pair[1], options))
		d.comparisons, d.Verdict, d.Changes, plans = append(d.comparisons, c), d.Verdict.Worse(c.Verdict), append(d.Changes, c.Changes...), append(plans, c.Plan())
	}
	upgrade.SortChanges(d.Changes)
	d.Plan = upgrade.JoinPlans(plans)
	d.Meaning, d.Steps = d.meaning(), d.steps()
	return d, nil
}

func whyNotComparable(version string, descriptions []*describe.Description) error {
	var faults []error
	names := map[string]bool{}
	for _, d := range descriptions {
		for _, problem := range d.Problems[:min(len(d.Problems), mostListed)] {
			faults = append(faults, fmt.Errorf("the %s version is incomplete: line %d: %s", version, problem.Line, problem.Message))
		}
		if names[d.Topology.Name] && faults == nil {
			faults = append(faults, fmt.Errorf("the %s version holds several different descriptions, the second on line %d; keep only the one to compare", version, d.Topology.Line))
		}
		names[d.Topology.Name] = true
	}
	return errors.Join(faults...)
}

// pairByName gives a topology that only one version has an empty partner.
func pairByName(old, updated []*describe.Description) (pairs [][2]*topology.Topology) {
	if len(old) == 1 && len(updated) == 1 {
		return [][2]*topology.Topology{{old[0].Topology, updated[0].Topology}}
	}
	at := map[string]int{}
	for version, descriptions := range [][]*describe.Description{old, updated} {
		for _, d := range descriptions {
			name := d.Topology.Name
			if _, known := at[name]; !known {
				at[name], pairs = len(pairs), append(pairs, [2]*topology.Topology{{Name: name}, {Name: name}})
			}
			pairs[at[name]][version] = d.Topology
		}
	}
	return pairs
}

func (d *Diff) meaning() string {
	count := 0
	for _, change := range d.Changes {
		if change.Severity == d.Verdict {
			count++
		}
	}
	switch {
	case d.Verdict == upgrade.Breaking:
		return words.Count(count, "change") + " would lose state or records, put them in the wrong place, or stop the application."
	case d.Verdict == upgrade.Caution:
		return "It works, with steps: see " + words.Count(count, "change") + " and the plan."
	case len(d.Changes) > 0:
		return "Only stateless steps differ. Nothing in the text stands in the way."
	}
	return "No store, topic or step has come or gone. Nothing in the text stands in the way."
}

func (d *Diff) steps() []Step {
	p, steps := d.Plan, []Step{}
	add := func(text string, items []string) {
		if len(items) > 0 {
			steps = append(steps, Step{text, items})
		}
	}
	say := func(text string) { steps = append(steps, Step{text, []string{}}) }
	if d.Verdict == upgrade.Breaking {
		say("Do not deploy this as it is: fix the breaking changes, and compare again. The later steps hold only if you accept the loss.")
	}
	pins := make([]string, len(p.Pins))
	for i, pin := range p.Pins {
		pins[i] = pin + " // for " + p.PinPlaces[i]
	}
	add("To keep the old names, use all of these at once. Naming a store spends one number less, which shifts the generated names after it:", pins)
	add("These internal topics appear. Create them first if the application may not:", p.Created)
	add("Grant:", p.GrantACLs)
	add("Drain these: pause the producers of the inputs, and wait until the old version has no lag on them:", p.Drain)
	if p.Rolling {
		say("Roll the instances one at a time.")
	} else {
		say("Stop every instance, and only then start the new version.")
	}
	add("Once you will not roll back, delete these orphaned topics:", p.Orphaned)
	add("Revoke:", p.RevokeACLs)
	change := func(old, updated string) string {
		if old == updated {
			return "stay at " + old
		}
		return "go from " + old + " to " + updated
	}
	cost := "Round trips " + change(fmt.Sprint(p.RoundTrips[0]), fmt.Sprint(p.RoundTrips[1])) + "."
	terms := func(formula string) []string { return slices.Sorted(strings.SplitSeq(formula, " + ")) }
	switch {
	case strings.Trim(p.Tasks[0]+p.Tasks[1], "0123456789") == "":
		cost += " Tasks " + change(p.Tasks[0], p.Tasks[1]) + "."
	case slices.Equal(terms(p.Tasks[0]), terms(p.Tasks[1])):
		cost += " The number of tasks stays."
	default:
		cost += " With each topic standing for its partitions, tasks " + change(p.Tasks[0], p.Tasks[1]) + "."
	}
	say(cost)
	return steps
}

// Analyses lists those of both versions.
func (d *Diff) Analyses() (all []*analyzer.Analysis) {
	for _, c := range d.comparisons {
		all = append(all, c.Old, c.New)
	}
	return all
}

// Diagram shows both versions in one picture: in Detail all of them, and else only around what changed.
func (d *Diff) Diagram(look Look) *render.Diagram {
	whole := &render.Diagram{}
	for _, c := range d.comparisons {
		owner := ""
		if len(d.comparisons) > 1 {
			owner = c.New.Topology.Name
		}
		whole.Append(render.Merged(c, look.View == Detail), owner)
	}
	return look.narrow(whole, nil)
}
