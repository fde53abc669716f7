package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/internal/words"
	"topolens/render"
	"topolens/topology"
	"topolens/upgrade"
	"topolens/workspace"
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
	embedded    bool // see Report
}

const diffUnknown = "The text cannot show serdes, window sizes, what each step's code does, or whether logging or source-topic reuse changed. " +
	"A step that keeps its name is taken to do what it did, and look-alikes that nothing tells apart to be built in the same order."

// SeveralApplications is the error for an input that holds these ids, of which none was chosen.
type SeveralApplications []string

func (ids SeveralApplications) Error() string {
	return "it holds " + words.Count(len(ids), "application") + "; give an application id that just one of them has"
}

// Version is one side of a comparison.
type Version struct {
	Descriptions []*describe.Description
	app          *workspace.Application // nil for a plain text
}

// ReadVersion reads a text, a workspace or graph data. Of several applications it takes the one with that id.
func ReadVersion(text, applicationID string) (v Version, err error) {
	if workspace.KindOf(text) == workspace.DescriptionFile {
		v.Descriptions, err = describe.Read(text)
		return v, err
	}
	apps, err := workspace.Load("", text)
	if err != nil {
		return v, err
	}
	if len(apps) != 1 {
		ids := make(SeveralApplications, len(apps))
		for i, app := range apps {
			ids[i] = app.ID
		}
		if apps = slices.DeleteFunc(apps, func(app *workspace.Application) bool { return app.ID != applicationID }); len(apps) != 1 {
			return v, ids
		}
	}
	v.app = apps[0]
	for i := range v.app.Topologies {
		d, err := v.app.Topologies[i].Description()
		if err != nil {
			return v, err
		}
		v.Descriptions = append(v.Descriptions, d)
	}
	return v, nil
}

// stated is what the input itself says of the application.
func (v Version) stated() (options analyzer.Options) {
	if v.app != nil {
		options = v.app.Options()
	}
	for _, d := range v.Descriptions {
		options = workspace.OptionsFor(d, options)
	}
	return options
}

// optionsFor fills in what one version does not say from the other. The user's word wins, except that two ids which
// the inputs state are never made one.
func optionsFor(own, other Version, given analyzer.Options) analyzer.Options {
	mine, theirs := own.stated(), other.stated()
	options := analyzer.Options{ApplicationID: cmp.Or(given.ApplicationID, mine.ApplicationID, theirs.ApplicationID), Settings: given.Over(mine.Settings)}
	if mine.ApplicationID != "" && theirs.ApplicationID != "" && mine.ApplicationID != theirs.ApplicationID {
		options.ApplicationID = mine.ApplicationID
	}
	if own.app == nil {
		options.Settings = options.Over(theirs.Settings)
	}
	return options
}

// Compare judges the change from one text's descriptions to another's. Named topologies are paired by name.
func Compare(old, updated []*describe.Description, options analyzer.Options) (*Diff, error) {
	return CompareVersions(Version{Descriptions: old}, Version{Descriptions: updated}, options)
}

// CompareVersions is Compare for inputs that may hold an id and settings of their own.
func CompareVersions(old, updated Version, options analyzer.Options) (*Diff, error) {
	if err := errors.Join(whyNotComparable("old", old.Descriptions), whyNotComparable("new", updated.Descriptions)); err != nil {
		return nil, err
	}
	before, after := optionsFor(old, updated, options), optionsFor(updated, old, options)
	d := &Diff{Unknown: diffUnknown, embedded: updated.app != nil}
	changes := compareRecords(old.app, updated.app, options.ApplicationID != "")
	for _, pair := range pairByName(old.Descriptions, updated.Descriptions) {
		c := upgrade.Compare(analyzer.Analyze(pair[0], before), analyzer.Analyze(pair[1], after))
		d.comparisons, changes = append(d.comparisons, c), append(changes, c.Changes...)
	}
	d.Verdict, d.Plan, d.Changes = upgrade.VerdictOf(changes), upgrade.NewPlan(d.comparisons, changes), upgrade.Group(changes)
	d.Meaning, d.Steps = d.meaning(), d.steps()
	return d, nil
}

// compareRecords compares what two catalogues say beside the topologies.
func compareRecords(old, updated *workspace.Application, idIsGiven bool) (changes []upgrade.Change) {
	if old == nil || updated == nil {
		return nil
	}
	if old.ID != updated.ID && (len(updated.Topologies) == 0 || (old.IDIsLabel || updated.IDIsLabel) && !idIsGiven) {
		changes = append(changes, upgrade.NameChanged(old.ID, updated.ID))
	}
	if old.Site != updated.Site && old.Site != "" && updated.Site != "" {
		changes = append(changes, upgrade.SiteChanged(old.Site, updated.Site))
	}
	return slices.Concat(changes, upgrade.CompareOutsideTopics(old.Reads, updated.Reads, false), upgrade.CompareOutsideTopics(old.Writes, updated.Writes, true))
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
	case d.Verdict == upgrade.Caution && d.Plan.NewGroup:
		return "Under the classic group protocol it is expected to work, with steps: see " + words.Count(count, "change") + " and the plan. " +
			"Under group.protocol=streams the new version cannot join the old group."
	case d.Verdict == upgrade.Caution:
		return "It is expected to work, with steps: see " + words.Count(count, "change") + " and the plan."
	case len(d.Changes) > 0:
		return "Only stateless steps differ. Every store, topic, input and route is as it was."
	}
	return "No store, topic or step has come, gone or moved. Nothing in the text stands in the way."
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
