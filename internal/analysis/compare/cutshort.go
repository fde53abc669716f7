package compare

import (
	"maps"
	"slices"
	"strings"

	"topolens/internal/util/order"
	"topolens/internal/util/words"
	"topolens/topology"
	"topolens/workspace"
)

// Cut is a warning that the description of one version may be truncated. A description that ends between two sub-topologies
// can still look complete.
type Cut struct {
	Version string `json:"version"`
	Message string `json:"message"`
}

// findCut returns nil unless the sub-topologies of one version are the first sub-topologies of the other version.
func findCut(old, updated []workspace.Analyzed, comparisons []*Comparison) *Cut {
	shorter, longer := blocksOf(updated), blocksOf(old)
	version, other := NewVersion, OldVersion
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
		version, other = other, version
	}
	if len(shorter) == 0 || len(shorter) == len(longer) {
		return nil
	}
	start, rest := longer[:len(shorter)], longer[len(shorter):]
	// The match alone is not enough: a repartition topic whose writer is missing looks like an input, which misleads the match.
	if !slices.EqualFunc(shorter, start, haveSameNodes) && !isMatchedUpTo(shorter, start, rest, comparisons) {
		return nil
	}
	lacking := make([]string, len(rest))
	for i, sub := range rest {
		lacking[i] = strings.ToLower(sub.Title())
	}
	message := "The " + version + " description may be truncated, because only the " + other + " description has " + words.List(lacking) +
		" at its end. Check that you copied the whole description before you rely on this verdict."
	return &Cut{Version: version, Message: message}
}

func haveSameNodes(a, b *topology.SubTopology) bool {
	return slices.EqualFunc(a.Nodes, b.Nodes, func(a, b *topology.Node) bool {
		return a.Name == b.Name && slices.Equal(a.Topics, b.Topics)
	})
}

// isMatchedUpTo allows edits in the sub-topologies that both versions have, if no node has moved there from the remaining ones.
func isMatchedUpTo(shorter, start, rest []*topology.SubTopology, comparisons []*Comparison) bool {
	partners := Pairs[*topology.SubTopology]{}
	survives := map[*topology.SubTopology]bool{}
	for _, c := range comparisons {
		maps.Copy(partners, c.Subs)
		for node := range c.Nodes {
			survives[node.SubTopology] = true
		}
	}
	return slices.EqualFunc(shorter, start, func(a, b *topology.SubTopology) bool { return partners[a] == b }) &&
		!slices.ContainsFunc(rest, func(sub *topology.SubTopology) bool { return survives[sub] })
}

// blocksOf lists the sub-topologies and global stores in the order of the description.
func blocksOf(all []workspace.Analyzed) (blocks []*topology.SubTopology) {
	for _, a := range all {
		own := slices.Clone(a.Topology.SubTopologies)
		order.Sort(own, func(a, b *topology.SubTopology) int { return a.Line - b.Line })
		blocks = append(blocks, own...)
	}
	return blocks
}

// Noted adds the warning, if there is one, to the note under a picture that is shown without the verdict.
func (c *Cut) Noted(note string) string {
	if c == nil {
		return note
	}
	return strings.Join(words.WithoutBlanks([]string{"The " + c.Version + " description may be truncated", note}), ". ")
}
