package compare

import (
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Unchecked says what two versions do not show, although snapshots can, and how to check it.
type Unchecked struct {
	Message string `json:"message"`
	// Facts lists the facts that are unknown in a snapshot. It is empty if a version is a plain description.
	Facts []string `json:"facts"`
}

const (
	notChecked = "Not checked: serdes, windows, stored fields and settings"
	howToCheck = "To check them, run: topolens capture -o topology -- mvn test"
)

const notCompared = "The output of describe() does not show serdes, window sizes, the code inside an operator, " +
	"the order of named branches, the partition count that a repartition() sets, withLoggingDisabled(), or whether a table uses its " +
	"source topic as its changelog. Topolens assumes that these are unchanged. It also may not notice if you swap two unnamed operators " +
	"of the same type, such as two count() calls."

const notRecorded = "A snapshot does not show the code inside an operator, the logic and configuration of a serde, or the order of " +
	"named branches. Topolens assumes that these are unchanged, that a serde stores each field of a class by its name, " +
	"and that production builds the same topology with the same settings as the captured run."

// uncheckedIn returns nil if both versions are snapshots with no unknown fact. It also returns the assumptions.
func uncheckedIn(comparisons []*Comparison) (unchecked *Unchecked, assumptions string) {
	var facts []string
	var isPlain [2]bool
	for _, c := range comparisons {
		facts = append(facts, c.unchecked...)
		for version, g := range c.versions() {
			isPlain[version] = isPlain[version] || g.Topology.Snapshot == nil && len(g.Topology.SubTopologies) > 0
		}
	}
	switch isPlain {
	case [2]bool{false, false}:
		return unknownFacts(facts), notRecorded
	case [2]bool{true, false}:
		return becausePlain("the old version is a plain description. They are checked as soon as both versions are snapshots."), notCompared
	case [2]bool{false, true}:
		return becausePlain("the new version is a plain description, and no longer a snapshot. " + howToCheck), notCompared
	}
	return becausePlain(describeHidesThem), notCompared
}

const describeHidesThem = "describe() hides them. " + howToCheck

func becausePlain(reason string) *Unchecked {
	return &Unchecked{Message: notChecked + ", because " + reason, Facts: []string{}}
}

func unknownFacts(facts []string) *Unchecked {
	facts = distinct(facts)
	if len(facts) == 0 {
		return nil
	}
	const mostNamed = 2
	message := "Not checked, because a snapshot does not show it: " + strings.Join(facts[:min(len(facts), mostNamed)], ", ")
	if len(facts) > mostNamed {
		message += " and " + words.Count(len(facts)-mostNamed, "more fact")
	}
	message += "."
	isType := func(fact string) bool {
		return strings.HasPrefix(fact, topology.KeyTypeKey) || strings.HasPrefix(fact, topology.ValueTypeKey)
	}
	if slices.ContainsFunc(facts, isType) {
		message += " To record a type, let a test send a record to that store or topic."
	}
	return &Unchecked{Message: message, Facts: facts}
}

// UncheckedIn is Result.Unchecked for an application whose file is the same in both versions.
func UncheckedIn(analyses []*analyzer.Analysis) *Unchecked {
	var facts []string
	for _, a := range analyses {
		if a.Topology.Snapshot == nil {
			return becausePlain(describeHidesThem)
		}
		for subject, own := range a.Topology.Snapshot.Facts {
			for key, value := range own {
				if value == topology.UnknownFact && key != topology.CallKey {
					facts = append(facts, key+" of "+string(subject.Kind)+" "+words.Quote(subject.Name))
				}
			}
		}
	}
	slices.Sort(facts)
	return unknownFacts(facts)
}
