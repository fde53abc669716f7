package compare

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/internal/util/lists"
)

// Plan says how to deploy the new version as it is, without any suggested fix.
type Plan struct {
	// Rolling is true if old and new instances can run side by side, and no step needs them stopped.
	Rolling bool `json:"rolling"`
	// WipeLocalState is true if the new version cannot use what the old version leaves in state.dir.
	WipeLocalState bool `json:"wipeLocalState"`
	// NewGroup is true if a streams group would refuse the new version, and the protocol is not known to be classic.
	NewGroup bool `json:"newGroup"`

	// Reset lists the internal topics that keep their names, but that the new version cannot use. If it is empty, no reset is planned.
	Reset []string `json:"reset"`
	// MayNeedReset lists the internal topics for which the descriptions do not show whether the new version can use them.
	MayNeedReset []string `json:"mayNeedReset"`

	Drain     []string `json:"drain"`     // topics whose records the new version would not read as the old did
	Created   []string `json:"created"`   // internal topics that appear
	Orphaned  []string `json:"orphaned"`  // internal topics that the new version is shown not to use
	StillUsed []string `json:"stillUsed"` // internal topics of the old version that the new one uses as ordinary topics

	GrantACLs  []string `json:"grantAcls"`
	RevokeACLs []string `json:"revokeAcls"`

	// Unconfirmed has the topics and ACLs that seem unused, but are not proven to be.
	Unconfirmed []Unconfirmed `json:"unconfirmed"`

	RoundTrips [2]int    `json:"roundTrips"` // old, new
	Tasks      [2]string `json:"tasks"`      // a number, a range, or else a formula

	// Pins are the fewest calls that keep every name, to be used all at once. There are none if some name cannot be kept.
	Pins []string `json:"pins"`
	// Unkept are the old names that no call can keep. Unfit are the old names whose data the new version must not use.
	Unkept []string `json:"unkept"`
	Unfit  []string `json:"unfit"`
	// Calls says where each pin goes. If some names are Unkept or Unfit, it holds the calls that keep the others.
	Calls []Call `json:"calls"`

	// TasksKnown says that neither of Tasks is a formula.
	TasksKnown bool `json:"-"`
	// TasksLost and TasksGained are the terms of the formulas that only one version has.
	TasksLost, TasksGained []analyzer.Count `json:"-"`
}

// Call is a pin with its place in words.
type Call struct {
	analyzer.Pin
	Place string `json:"place"`
}

// StopsRolling reports whether old and new instances cannot run side by side after the change.
func StopsRolling(change Change) bool { return kindOf(change).deploy != canRoll }

func wipesLocalState(change Change) bool { return kindOf(change).deploy == needsWipe }

// newPlan makes the plan for an application. It gets one comparison for each of the application's topologies.
func newPlan(comparisons []*Comparison, changes []Change, beside besideTopologies) Plan {
	// The lists start empty and not nil, as JSON shows the difference.
	p := Plan{
		Orphaned:    []string{},
		StillUsed:   []string{},
		RevokeACLs:  []string{},
		Unconfirmed: []Unconfirmed{},
		Pins:        []string{},
		Unkept:      []string{},
		Unfit:       []string{},
		Calls:       []Call{},
	}
	var topics, permissions [2][]string
	var tasks [2][]analyzer.Count
	for _, c := range comparisons {
		for version, g := range c.versions() {
			topics[version] = append(topics[version], internalNames(g.Analysis)...)
			for _, permission := range provision.Permissions(g.Analysis) {
				permissions[version] = append(permissions[version], permission.Text)
			}
			p.RoundTrips[version] = max(p.RoundTrips[version], g.Summary.RoundTrips)
			for _, sub := range g.Topology.SubTopologies {
				if !sub.Global {
					tasks[version] = append(tasks[version], g.Tasks(sub))
				}
			}
		}
		p.Drain = append(p.Drain, c.drain...)
		p.NewGroup = p.NewGroup || c.newGroup
		p.Unkept = append(p.Unkept, c.unkept...)
		p.Unfit = append(p.Unfit, c.unfit...)
		for _, pin := range c.pins.Pins {
			p.Pins = append(p.Pins, pin.Call)
			p.Calls = append(p.Calls, Call{pin, c.placeOf(&pin)})
		}
	}
	if len(p.Unkept)+len(p.Unfit) > 0 {
		p.Pins = []string{}
	}
	p.Drain = distinct(p.Drain)
	p.Created = without(topics[1], topics[0])
	p.GrantACLs = without(permissions[1], permissions[0])
	p.addLeftovers(comparisons, usageOf(comparisons, beside))
	p.addReset(changes, without(topics[1], p.Created))
	p.WipeLocalState = len(p.Reset) > 0 || slices.ContainsFunc(changes, wipesLocalState)
	p.Rolling = !p.NewGroup && !slices.ContainsFunc(changes, StopsRolling)
	p.TasksKnown = !slices.ContainsFunc(slices.Concat(tasks[:]...), func(count analyzer.Count) bool { return count.Expected() == nil })
	p.Tasks = [2]string{total(tasks[0]), total(tasks[1])}
	p.TasksLost = onlyIn(tasks[0], tasks[1])
	p.TasksGained = onlyIn(tasks[1], tasks[0])
	return p
}

// addReset plans a reset only for a breaking change to an internal topic that both versions have.
func (p *Plan) addReset(changes []Change, kept []string) {
	isKept := setOf(kept)
	isDrained := setOf(p.Drain)
	var shown, guessed []string
	for _, change := range changes {
		if change.Severity != Breaking {
			continue
		}
		topics := slices.DeleteFunc(slices.Clone(change.Topics), func(topic string) bool { return !isKept[topic] })
		switch deploy := kindOf(change).deploy; {
		case deploy == mayNeedReset:
			guessed = append(guessed, slices.DeleteFunc(topics, func(topic string) bool { return isDrained[topic] })...)
		case deploy == needsReset && change.Ambiguous:
			guessed = append(guessed, topics...)
		case deploy == needsReset:
			shown = append(shown, topics...)
		}
	}
	p.Reset = distinct(shown)
	p.MayNeedReset = without(guessed, shown)
}

func internalNames(a *analyzer.Analysis) []string {
	names := make([]string, len(a.InternalTopics))
	for i, topic := range a.InternalTopics {
		names[i] = topic.Name
	}
	return names
}

func without(all, drop []string) []string { return distinct(lists.Without(all, drop)) }

func total(tasks []analyzer.Count) string {
	if len(tasks) == 0 {
		return "0"
	}
	low, high := 0, 0
	for _, count := range tasks {
		if count.Expected() == nil {
			return analyzer.Sum(tasks)
		}
		low, high = low+count.Low, high+count.High
	}
	return analyzer.Count{Low: low, High: high}.String()
}

// onlyIn returns the counts that have no equal among the others. Each of the others matches only one count.
func onlyIn(counts, others []analyzer.Count) (left []analyzer.Count) {
	id := func(count analyzer.Count) hash {
		if count.Expected() != nil {
			return hash(count.High)
		}
		return count.Terms().Sum()
	}
	times := map[hash]int{}
	for _, count := range others {
		times[id(count)]++
	}
	for _, count := range counts {
		times[id(count)]--
		if times[id(count)] < 0 {
			left = append(left, count)
		}
	}
	return left
}
