package compare

import (
	"strings"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/topology"
)

// String returns the name of the vertex in messages.
func (v *vertex) String() string {
	switch {
	case v.topic != nil:
		return words.Quote(v.topic.Name)
	case v.isEnd():
		return v.end
	case v.inCode != "":
		return v.inCode
	case v.node.Kind == topology.Sink && topology.HasGeneratedPart(v.node.Name):
		name, _ := topology.ParseGenerated(v.node.Name)
		return "sink #" + name.Index
	case v.node.Kind == topology.Source && len(v.next[upstream]) > 0:
		return "the source of " + v.next[upstream][0].String()
	}
	return analyzer.NodeInWords(v.node)
}

// located names a node together with its landmarks, because a generated number does not appear in the user's code.
// A line of code makes them unnecessary, unless a loop builds several such nodes on that line.
func (v *vertex) located() string {
	switch {
	case v.isExact:
		return v.String()
	case v.isInternal() && v.source().IsKnown():
		return v.String() + analyzer.WhereNodeIs(v.topic.Sinks[0])
	}
	isLandmark := func(at *vertex) bool {
		return at.isNamedOrEnd() || at.isInternal() && !topology.HasGeneratedPart(at.topic.Name)
	}
	switch around := v.landmarks(isLandmark); len(around) {
	case 2:
		return v.String() + " (between " + around[0].String() + " and " + around[1].String() + ")"
	case 1:
		return v.String() + " (after " + around[0].String() + ")"
	}
	return v.String()
}

// subject starts a sentence about a node, with the kind of the node and its surroundings.
func (v *vertex) subject() string {
	switch {
	case v.node.Kind == topology.Processor:
		return "The processor " + v.located()
	case v.isSink() && !topology.HasGeneratedPart(v.node.Name):
		return "The sink " + v.located()
	case v.inCode != "":
		return "The " + v.located()
	}
	return capitalized(v.located())
}

func (v *vertex) isNamedOrEnd() bool { return v.isNamed() || v.isEnd() }

// landmarkReach limits the search for a landmark, which keeps the cost low when there are many hints. One path is enough for a hint.
const landmarkReach = 30

// landmarks returns the nearest landmark before a node that has a generated name. For a processor, it also
// returns the nearest one after it.
func (v *vertex) landmarks(isLandmark func(*vertex) bool) []*vertex {
	if v.isNamed() || v.node == nil || v.node.Kind == topology.Source {
		return nil
	}
	landmark := func(side int) *vertex {
		for at, steps := v, 0; steps < landmarkReach && len(at.next[side]) > 0; steps++ {
			at = at.next[side][0]
			if isLandmark(at) {
				return at
			}
		}
		return nil
	}
	switch before, after := landmark(upstream), landmark(downstream); {
	case before != nil && after != nil && v.node.Kind == topology.Processor:
		return []*vertex{before, after}
	case before != nil:
		return []*vertex{before}
	}
	return nil
}

func (v *vertex) line() int {
	switch {
	case v.node != nil:
		return v.node.Line
	case v.topic != nil:
		return v.topic.Line()
	case len(v.next[upstream]) > 0:
		return v.next[upstream][0].line()
	}
	return v.next[downstream][0].line()
}

// about creates a change for a vertex of either version, and for its partner if it has one.
func (c *Comparison) about(v *vertex, message string) Change {
	change := Change{Message: message, Subjects: []topology.Key{topology.Key(v.id.First())}}
	for _, side := range []*vertex{v, v.partner} {
		if side == nil {
			continue
		}
		g := c.updated
		if g.holds(side) {
			change.Line = side.line()
		} else {
			g = c.old
			change.OldLine = side.line()
		}
		if side.topic != nil {
			change.Topics = append(change.Topics, g.ClusterName(side.topic))
		}
	}
	return change
}

func (g *version) holds(v *vertex) bool { return v.at < len(g.vertices) && g.vertices[v.at] == v }

func changelogs(a *analyzer.Analysis, store *topology.Store) []string {
	if !a.StoreType(store).Kind.HasChangelog() {
		return nil
	}
	return []string{a.ChangelogName(store)}
}

// aboutStores creates a change for a pair of stores. One of the stores may be nil.
func (c *Comparison) aboutStores(old, updated *topology.Store, message string) Change {
	change := Change{Message: message}
	if old != nil {
		change.Stores = []string{old.Name}
		change.Topics = changelogs(c.Old, old)
		change.OldLine = c.Old.Owner(old).Line
		change.Subjects = []topology.Key{OldKey(old.Key())}
	}
	if updated != nil {
		change.Stores = append(change.Stores, updated.Name)
		change.Topics = append(change.Topics, changelogs(c.New, updated)...)
		change.Line = c.New.Owner(updated).Line
		change.Subjects = []topology.Key{updated.Key()}
	}
	return change
}

func (g *version) owner(store *topology.Store) *vertex { return g.ofNode[g.Owner(store)] }

func capitalized(sentence string) string {
	if first := sentence[0]; first >= 'a' && first <= 'z' {
		return string(first-'a'+'A') + sentence[1:]
	}
	return sentence
}

// source returns the line of a node, or of the call that writes an internal topic.
func (v *vertex) source() topology.Location {
	switch {
	case v.node != nil:
		return v.node.Location
	case v.isInternal() && len(v.topic.Sinks) > 0:
		return v.topic.Sinks[0].Location
	}
	return topology.Location{}
}

// nameByLines names the processors and sinks by their lines of code. A source is named after its topic.
func (c *Comparison) nameByLines() {
	for _, g := range c.versions() {
		times := map[string]int{}
		for _, v := range g.vertices {
			if v.node != nil && v.node.Kind != topology.Source {
				v.inCode = c.nameInCode(v)
				times[v.inCode]++
			}
		}
		for _, v := range g.vertices {
			v.isExact = v.inCode != "" && times[v.inCode] == 1
		}
	}
}

// nameInCode prefers a line of the new version, because the reader has that code open. It is blank if no line is known.
func (c *Comparison) nameInCode(v *vertex) string {
	isOld := c.old.holds(v)
	switch {
	case !isOld && v.source().IsKnown():
		return analyzer.NodeInWords(v.node)
	case !isOld:
		return ""
	case v.partner != nil && v.partner.node != nil && v.partner.source().IsKnown():
		return analyzer.WhatNodeIs(v.node) + analyzer.WhereNodeIs(v.partner.node)
	case v.source().IsKnown():
		return analyzer.WhatNodeIs(v.node) + " (formerly at " + v.source().Short() + ")"
	}
	for side, relation := range []string{upstream: "after", downstream: "before"} {
		if near := v.nearestKept(side); near.IsKnown() {
			return analyzer.WhatNodeIs(v.node) + " (formerly " + relation + " " + near.Short() + ")"
		}
	}
	return ""
}

// nearestKept returns the new line of the nearest node on one side of a removed node.
func (v *vertex) nearestKept(side int) topology.Location {
	for at, steps := v, 0; steps < landmarkReach && len(at.next[side]) > 0; steps++ {
		at = at.next[side][0]
		if at.partner != nil && at.partner.source().IsKnown() {
			return at.partner.source()
		}
	}
	return topology.Location{}
}

// located gives a change its line of code, unless it has one.
func (c *Comparison) located(change Change) Change {
	return Located(change, c.Old.SourceOf, c.New.SourceOf)
}

// Located gives a change a line of the new version. If its subject was removed, the change gets a line of the old version instead.
func Located(change Change, inOld, inNew func(topology.Key) topology.Location) Change {
	if isOnlyInOld := change.Line == 0 && change.OldLine > 0; !isOnlyInOld {
		change = change.Located(inNew)
	}
	if change.Source.IsKnown() || change.Line > 0 {
		return change
	}
	change = change.Located(func(key topology.Key) topology.Location {
		return inOld(topology.Key(strings.TrimPrefix(string(key), string(OldKey("")))))
	})
	change.SourceIsOld = change.Source.IsKnown()
	return change
}
