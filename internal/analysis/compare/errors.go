package compare

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/topology"
)

// compareErrors demands that the new version has no error that the old one lacks, as it would fail or give wrong results.
func (c *Comparison) compareErrors() {
	found := map[*version][]finding.Finding{c.updated: rules.Errors(c.New)}
	if len(found[c.updated]) == 0 {
		return
	}
	type place struct {
		rule    string
		subject topology.Key // by the new version's name
	}
	partners := map[topology.Key]topology.Key{}
	for old, updated := range c.Nodes {
		if c.old.ofNode[old] != nil {
			partners[old.Key()] = updated.Key()
		}
	}
	known := map[place]bool{}
	found[c.old] = rules.Errors(c.Old)
	for _, g := range c.versions() {
		for _, f := range found[g] {
			// Other checks tell these two in their own words.
			if f.Kind == "pattern-source" || f.Kind == "partitions-differ" {
				continue
			}
			for _, o := range f.Each() {
				at := place{f.Kind, o.Subjects[0]}
				if g == c.updated && !known[at] {
					change := Change{Message: o.Message + " (" + f.Kind + ")", Fix: f.Fix, Line: o.Line, Subjects: o.Subjects[:1]}
					c.add(errorAdded, change.WithFacts(o.Facts...).WithFacts(f.Kind))
				} else if g == c.old {
					if partner, moved := partners[at.subject]; moved {
						at.subject = partner
					}
					known[at] = true
				}
			}
		}
	}
}
