package shape

import (
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/lists"
	"topolens/topology"
)

func (c *comparer) compareEnums(p *pair, old, updated declaration) {
	c.compareClassNames(p, old, updated)
	compareForms(p, old, updated, fieldPairs{})
	before, after := old.facts.WithPrefix(topology.ConstantKeyPrefix), updated.facts.WithPrefix(topology.ConstantKeyPrefix)
	add := func(constant string, d Difference) {
		d.Type = updated.name
		d.Member = topology.ConstantKeyPrefix + constant
		d.Facts = []string{old.name, constant}
		p.add(d)
	}
	format := updated.facts[topology.FormKeyPrefix+"JsonFormat"]
	writesNumber := strings.Contains(format, "shape=NUMBER") || strings.Contains(format, "shape=ARRAY")
	hasMoved := false
	for _, name := range sortedKeys(before) {
		position, isKept := after[name]
		if !isKept {
			add(name, Difference{
				Kind: FieldRemoved, Severity: finding.Breaking,
				What:   theConstant(name, updated.name) + " is removed or renamed.",
				Effect: "The new version is expected to fail on existing data that has this constant.",
				Fix:    "Keep the constant as long as such data exists.",
			})
		} else if position != before[name] && !hasMoved {
			hasMoved = true
			add(name, Difference{
				Kind: TypeChanged, Severity: finding.Caution, NeedsPositions: !writesNumber,
				What:   "The constants of " + updated.name + " change their positions.",
				Effect: "If the serde stores a constant's ordinal(), the new version silently reads a different constant.",
				Fix:    "Add new constants at the end, or check that the serde stores their names.",
			})
		}
	}
	for _, name := range lists.Without(sortedKeys(after), sortedKeys(before)) {
		add(name, Difference{
			Kind: FieldAdded, Severity: finding.Caution,
			What:   theConstant(name, updated.name) + " is added.",
			Effect: oldCannotRead,
			Fix:    noRollingDeploy,
		})
	}
}
