package savedmap

import (
	"slices"

	"topolens/internal/identity"
	"topolens/workspace"
)

// update lays a new record over a known one.
func update(known, arrival *workspace.Application) workspace.Change {
	before := &workspace.Application{UID: known.UID}
	after := *arrival
	after.UID = known.UID
	if arrival.IDIsLabel || arrival.Origin.IsText && !known.IDIsLabel {
		// A file's name does not undo an id or a label, and a text does not undo an id that the user has given since.
		after.ID = ""
		after.IDIsLabel = false
	} else {
		before.IDIsLabel = true
	}
	if known.ReadAs == "" && arrival.Origin.IsText {
		after.ReadAs = readAs(arrival)
	}
	// A list of topics that the arrival has takes the place of the known one.
	if len(arrival.Reads) > 0 {
		before.Reads = known.Reads
	}
	if len(arrival.Writes) > 0 {
		before.Writes = known.Writes
	}
	if arrival.Origin.IsGraph {
		after.Topologies = known.WithOwnTexts(arrival.Topologies)
	}
	mayBePart := arrival.Origin.IsPart || arrival.Origin.IsText && len(after.Topologies) == 1
	if mayBePart && len(known.Topologies) > 1 {
		after.Topologies = withReplaced(known.Topologies, after.Topologies)
	}
	if workspace.SameTopologies(known, &after) {
		after.Topologies = nil
		after.StartedAt = ""
	} else if len(after.Topologies) > 0 {
		before.StartedAt = known.StartedAt
	}
	return workspace.Change{Before: before, After: &after}
}

// withReplaced puts each topology in place of its namesake, or else of the one that it is like, or else after them all.
func withReplaced(known, parts []workspace.Topology) []workspace.Topology {
	all := slices.Clone(known)
	candidates, seekers := pointersTo(all), pointersTo(parts)
	pairs := identity.NewPairing(seekers)
	pairs.TakeFirst(identity.ByKeys(candidates, func(t *workspace.Topology) []string { return []string{t.MarkedText()} }))
	pairs.TakeFirst(identity.ByKeys(candidates, nameKey).Where(func(part, other *workspace.Topology) bool {
		return nameKey(part)[0] != "" || identity.AreAlike(subjectOfTopology(part), subjectOfTopology(other))
	}))
	for part, earlier := range pairs.Partners {
		*earlier = *part
	}
	for _, part := range pairs.Open() {
		all = append(all, *part)
	}
	return all
}

// nameKey has a blank name for an unnamed topology, and nothing for one that cannot be read.
func nameKey(t *workspace.Topology) []string {
	d, err := t.Description()
	if err != nil {
		return nil
	}
	return []string{d.Topology.Name}
}

func subjectOfTopology(t *workspace.Topology) identity.Subject {
	return identity.Of(&workspace.Application{Topologies: []workspace.Topology{*t}})
}

func pointersTo[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}
