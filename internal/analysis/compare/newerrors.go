package compare

import (
	"cmp"
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
	"topolens/topology"
)

// compareErrors reports each error that only the new version has, because the application would fail or give wrong results.
func (c *Comparison) compareErrors() {
	newErrors := comparedErrors(c.New)
	if len(newErrors) == 0 {
		return
	}
	known := c.oldErrors()
	for _, f := range newErrors {
		for _, o := range f.Each() {
			if !known[errorAt{f.Kind, o.Subjects[0]}] {
				change := Change{Message: o.Message + " (" + f.Kind + ")", Fix: f.Fix, Line: o.Line, Subjects: o.Subjects[:1]}
				change.Source = o.Source
				c.add(errorAdded, change.WithFacts(o.Facts...).WithFacts(f.Kind))
			}
		}
	}
}

// comparedErrors omits the two rules that other checks report as changes of their own.
func comparedErrors(a *analyzer.Analysis) []finding.Finding {
	return slices.DeleteFunc(rules.Errors(a), func(f finding.Finding) bool {
		return f.Kind == "pattern-source" || f.Kind == "partitions-differ"
	})
}

// errorAt is a rule and the node, topic or store that breaks it, under its name in the new version.
type errorAt struct {
	rule    string
	subject topology.Key
}

func (c *Comparison) oldErrors() map[errorAt]bool {
	partners := map[topology.Key]topology.Key{}
	for old, updated := range c.Nodes {
		if c.old.ofNode[old] != nil {
			partners[old.Key()] = updated.Key()
		}
	}
	known := map[errorAt]bool{}
	for _, f := range comparedErrors(c.Old) {
		for _, o := range f.Each() {
			subject := o.Subjects[0]
			known[errorAt{f.Kind, cmp.Or(partners[subject], subject)}] = true
		}
	}
	return known
}
