package analyzer

import (
	"cmp"
	"slices"

	"topolens/topology"
)

// enforcedGroups returns the groups that Kafka itself checks: those in the snapshot, or else those that follow from the operators.
func (a *Analysis) enforcedGroups() []CopartitionGroup {
	derived := a.copartitionGroups(a.enforcedSides)
	groups := recordedGroups(a.Topology)
	if groups == nil {
		return derived
	}
	// The snapshot does not say which join needs a group.
	joinOf := map[*topology.Node]*topology.Node{}
	for _, group := range slices.Concat(a.CopartitionGroups, derived) {
		for _, source := range group.Sources {
			joinOf[source] = group.Join
		}
	}
	for i, group := range groups {
		for _, source := range group.Sources {
			groups[i].Join = cmp.Or(groups[i].Join, joinOf[source])
		}
		groups[i].Join = cmp.Or(groups[i].Join, group.Sources[0])
	}
	// A snapshot has no line for a group of one source, which may still read several topics.
	for _, group := range derived {
		if len(group.Sources) == 1 && group.Sources[0].Facts.Value(topology.CopartitionKey) == "" {
			groups = append(groups, group)
		}
	}
	return groups
}

// recordedGroups returns nil unless the snapshot has at least one group, and every group could be read.
func recordedGroups(t *topology.Topology) (groups []CopartitionGroup) {
	at := map[string]int{}
	for node := range t.Nodes() {
		if node.Facts[topology.CopartitionKey] == topology.UnknownFact {
			return nil
		}
		first := node.Facts.Value(topology.CopartitionKey)
		if first == "" || node.Kind != topology.Source {
			continue
		}
		if _, isSeen := at[first]; !isSeen {
			at[first] = len(groups)
			groups = append(groups, CopartitionGroup{})
		}
		groups[at[first]].Sources = append(groups[at[first]].Sources, node)
	}
	return groups
}
