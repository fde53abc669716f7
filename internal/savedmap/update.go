package savedmap

import (
	"slices"

	"topolens/internal/identity"
	"topolens/workspace"
)

// update returns the change that applies a new record to a known application.
func update(known, arrival *workspace.Application) workspace.Change {
	before := &workspace.Application{UID: known.UID}
	after := *arrival
	after.UID = known.UID
	if arrival.IDIsLabel || arrival.Origin.IsText && !known.IDIsLabel {
		// A file name never replaces an id, and a text never replaces an id that the user may have changed.
		after.ID = ""
		after.IDIsLabel = false
	} else {
		before.IDIsLabel = true
	}
	if known.ReadAs == "" && arrival.Origin.IsText {
		after.ReadAs = readAs(arrival)
	}
	// If the arrival has a list of topics, that list replaces the known list.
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
		fuller, isNewer := workspace.FullerTopologies(known, &after)
		after.Topologies = nil
		after.StartedAt = ""
		if isNewer {
			after.Topologies = fuller
		}
	} else if len(after.Topologies) > 0 {
		before.StartedAt = known.StartedAt
	}
	return workspace.Change{Before: before, After: &after}
}

// withReplaced lets each part replace the known topology with the same name, or else a similar topology. Other parts are appended.
func withReplaced(known, parts []workspace.Topology) []workspace.Topology {
	all := slices.Clone(known)
	candidates, seekers := pointersTo(all), pointersTo(parts)
	pairs := identity.NewPairing(seekers)
	pairs.TakeFirst(identity.ByKeys(candidates, func(t *workspace.Topology) []string { return []string{t.MarkedText()} }))
	pairs.TakeFirst(identity.ByKeys(candidates, nameKey).Where(func(part, other *workspace.Topology) bool {
		return nameKey(part)[0] != "" || identity.AreAlike(subjectOfTopology(part), subjectOfTopology(other))
	}))
	for part, earlier := range pairs.Partners {
		if earlier.IsSameVersion(part) {
			*earlier, _ = workspace.Fuller(*earlier, *part)
		} else {
			*earlier = *part
		}
	}
	for _, part := range pairs.Open() {
		all = append(all, *part)
	}
	return all
}

// nameKey returns a blank name for an unnamed topology, and nil for an unreadable topology.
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
