package compare

import (
	"topolens/internal/util/nameset"
	"topolens/topology"
)

// routes describes how records reach each vertex of one version. It separates the routes that both versions have from the
// extra routes of this version, such as a new pipeline that merges into an existing store.
type routes struct {
	inputs      gathered // every end upstream, also through topics that the application writes and reads back
	outputs     gathered // the nearest ends downstream
	all         []hash   // the routes from the nearest ends, with the processors on them
	kept        []hash   // the same, without the routes that pass a processor or an end of this version only
	newBranches gathered // the branches upstream that only this version has, in a split that both versions have
}

func (g *version) routes() *routes {
	return &routes{
		inputs:  g.gather(upstream, func(v *vertex) (*nameset.Set, bool) { return idIf(v, v.isEnd()), true }),
		outputs: g.gather(downstream, func(v *vertex) (*nameset.Set, bool) { return idIf(v, v.isEnd()), !v.isEnd() }),
		all:     g.hashRoutes(func(*vertex) bool { return true }),
		kept:    g.hashRoutes(func(v *vertex) bool { return v.partner != nil }),
		newBranches: g.gather(upstream, func(v *vertex) (*nameset.Set, bool) {
			isExtraBranch := v.partner == nil && v.operator() == topology.Branch
			return idIf(v, isExtraBranch && len(v.next[upstream]) == 1 && v.next[upstream][0].partner != nil), !v.isEnd()
		}),
	}
}

// hashRoutes hashes the routes to each vertex that pass only included ends and processors. It is 0 where there is no such route.
func (g *version) hashRoutes(includes func(*vertex) bool) []hash {
	hashes := make([]hash, len(g.vertices))
	for _, v := range g.vertices {
		if v.isEnd() && includes(v) {
			hashes[v.at] = v.id.Sum()
		}
	}
	for v := range g.from(upstream) {
		if v.isEnd() {
			continue
		}
		switch arriving := sumAt(hashes, v.next[upstream]); {
		case v.isInternal() || v.node.Kind == topology.Source || v.isMerge():
			hashes[v.at] = arriving
		case arriving != 0 && includes(v):
			hashes[v.at] = mix(v.id.Sum(), arriving)
		}
	}
	return hashes
}

func sumAt(hashes []hash, vertices []*vertex) (sum hash) {
	for _, v := range vertices {
		sum += hashes[v.at]
	}
	return sum
}

// withoutExtraRoutes removes the processors that only the extra records of one version pass on their way to a store's writers.
// These processors cannot change the key of a record that reaches the store in both versions. The extra route is a change
// of its own, which compareRoutes or compareEnds reports.
func (c *Comparison) withoutExtraRoutes(steps *nameset.Set, version int, both [2]*keys, writers [2][]*vertex) *nameset.Set {
	if steps == nil {
		return nil
	}
	own, other := both[version].routes(), both[1-version].routes()
	ownInputs, otherInputs := own.inputs.beyond(writers[version]...), other.inputs.beyond(writers[1-version]...)
	if otherInputs.Minus(ownInputs) != nil {
		return steps // an extra input may replace the missing one
	}
	// An extra branch of a split takes its records from the other branches, so their routes are not kept.
	keepsEveryRoute := sumAt(own.kept, writers[version]) == sumAt(other.all, writers[1-version]) &&
		own.newBranches.beyond(writers[version]...) == nil
	if !keepsEveryRoute && ownInputs.Minus(otherInputs) == nil {
		return steps
	}
	var left *nameset.Set
	for _, id := range steps.Sorted() {
		v := c.byID[id]
		if !both[version].holds(v) {
			v = v.partner
		}
		hasOnlyExtraInputs := own.inputs.beyond(v).Common(otherInputs) == nil
		// The hashes start at the nearest ends, so they show nothing about a processor that writes one of those ends.
		isBesideKeptRoutes := keepsEveryRoute && v.partner == nil && own.outputs.beyond(v).Common(ownInputs) == nil
		if !hasOnlyExtraInputs && !isBesideKeptRoutes {
			left = left.Union(v.id)
		}
	}
	return left
}
