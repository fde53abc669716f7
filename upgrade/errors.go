package upgrade

import (
	"topolens/analyzer"
	"topolens/topology"
)

// compareErrors demands that the new version has no error that the old one lacks, as it would fail or give wrong results.
func (c *Comparison) compareErrors() {
	if len(c.New.Findings) == 0 || c.New.Findings[0].Severity != analyzer.Error {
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
	for _, g := range c.versions() {
		for _, finding := range g.Findings {
			// Other checks tell these two in their own words.
			if finding.Severity != analyzer.Error || finding.Rule == "pattern-source" || finding.Rule == "partitions-differ" {
				continue
			}
			for _, o := range finding.Each() {
				at := place{finding.Rule, o.Subjects[0]}
				if g == c.updated && !known[at] {
					c.add(errorAdded, Change{Message: o.Message + " (" + finding.Rule + ")", Fix: finding.Fix, Line: o.Line, Subjects: o.Subjects[:1]})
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
