package gate

import (
	"slices"
	"strconv"

	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

// checkEnd fails a description that ends where the base commit's description continues.
// A description that is truncated between two sub-topologies looks complete, and the missing part looks like code that was removed on
// purpose. The base commit's description has already passed this check.
func (app *Application) checkEnd() {
	isCut := app.Diff.Cut != nil && app.Diff.Cut.Version == compare.NewVersion
	at := slices.IndexFunc(app.Diff.Comparisons, lacksItsEnd)
	if !isCut && at < 0 {
		return
	}
	if at < 0 {
		at = len(app.New.Files) - 1
	}
	blocks := 0
	for _, c := range app.Diff.Comparisons {
		blocks += len(c.New.Topology.SubTopologies)
	}
	file := app.fileOf(at)
	app.add(mayBeCut, finding.Finding{
		Message: words.Quote(file) + " may be truncated. " +
			"In the base commit, the description continues with another sub-topology or global store.",
		Facts: []string{strconv.Itoa(blocks)},
	})
	app.Changes[len(app.Changes)-1].File = file
}

// lacksItsEnd reports whether the old description's last sub-topology is completely gone, and the new description ends with an earlier
// sub-topology.
func lacksItsEnd(c *compare.Comparison) bool {
	old, updated := c.Old.Topology.SubTopologies, c.New.Topology.SubTopologies
	if len(old) == 0 || len(updated) == 0 {
		return false
	}
	byLine := func(a, b *topology.SubTopology) int { return a.Line - b.Line }
	return c.Subs.Has(slices.MaxFunc(updated, byLine)) && !slices.ContainsFunc(slices.MaxFunc(old, byLine).Nodes, c.Nodes.Has)
}
