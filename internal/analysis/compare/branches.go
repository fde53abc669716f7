package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"topolens/topology"
)

// defaultBranch is the number that Kafka gives to the default branch of a split. The other branches count from 1.
const defaultBranch = 0

// branchNumber is the number that Kafka gave to an unnamed branch. The number is the position of the branch in its split, so
// it does not identify the branch: it changes when the code reorders the branches.
func branchNumber(node *topology.Node) (number int, isNumbered bool) {
	if node == nil || len(node.Predecessors) != 1 || node.Operator() != topology.Branch {
		return 0, false
	}
	split := node.Predecessors[0]
	digits := strings.TrimPrefix(node.Name, split.Name)
	number, err := strconv.Atoi(digits)
	// Any other number comes from the user, as in Branched.as("404").
	if err != nil || digits != strconv.Itoa(number) || number < 0 || number > len(split.Successors) {
		return 0, false
	}
	return number, true
}

// compareBranches checks the order of a split's branches, because a record goes to the first branch whose predicate matches.
// The description shows the position of unnamed branches only.
func (c *Comparison) compareBranches(split *vertex) {
	if !hasReorderedBranches(split) && !hasSwappedBranchNames(split) {
		return
	}
	change := c.about(split, "The branches of "+split.located()+" are in a different order, or have swapped their destinations. "+
		"A record goes to the first branch whose predicate matches.")
	change.Ambiguous = true
	change.Fix = "Check that each predicate still leads to the same operators, and that no record matches two predicates. " +
		"Otherwise some records may take a different branch, and a store in that branch would add them to its existing state."
	c.add(stepsRewired, change.WithFacts(split.locatedFacts()...))
}

func hasReorderedBranches(split *vertex) bool {
	var branches []*vertex
	for _, v := range split.next[downstream] {
		if v.isNumberedBranch && v.partner != nil && v.partner.isNumberedBranch {
			branches = append(branches, v)
		}
	}
	if branches == nil {
		return false
	}
	slices.SortFunc(branches, byBranchNumber)
	if !slices.IsSortedFunc(branches, func(a, b *vertex) int { return byBranchNumber(a.partner, b.partner) }) {
		return true
	}
	// A numbered branch has passed a named one if the added and removed branches cannot explain its new number.
	before, after := branchesOfOneVersion(split.partner), branchesOfOneVersion(split)
	return slices.ContainsFunc(branches, func(v *vertex) bool {
		if v.branch == defaultBranch || v.partner.branch == defaultBranch {
			return false
		}
		shift := after.positionWithout(v) - before.positionWithout(v.partner)
		return shift > after.named || -shift > before.named
	})
}

// hasSwappedBranchNames reports whether the match has paired a named branch with another branch, though its name is in both versions.
func hasSwappedBranchNames(split *vertex) bool {
	newNames := map[hash]bool{}
	for _, v := range split.next[downstream] {
		if v.operator() == topology.Branch && !v.isNumberedBranch && v.partner != nil && v.partner.label != v.label {
			newNames[v.label] = true
		}
	}
	return slices.ContainsFunc(split.partner.next[downstream], func(old *vertex) bool { return newNames[old.label] })
}

func byBranchNumber(a, b *vertex) int { return cmp.Compare(a.branch, b.branch) }

// extraBranches are the branches that a split has in only one version.
type extraBranches struct {
	numbers []int // sorted, without the default branch
	named   int
}

func branchesOfOneVersion(split *vertex) (extra extraBranches) {
	for _, v := range split.next[downstream] {
		switch {
		case v.partner != nil && slices.Contains(v.partner.next[upstream], split.partner) && !v.hasDefaultPartner():
		case !v.isNumberedBranch:
			extra.named++
		case v.branch != defaultBranch:
			extra.numbers = append(extra.numbers, v.branch)
		}
	}
	slices.Sort(extra.numbers)
	return extra
}

// hasDefaultPartner reports whether the partner of a branch is a default branch, which has no position.
func (v *vertex) hasDefaultPartner() bool {
	return v.partner.isNumberedBranch && v.partner.branch == defaultBranch
}

// positionWithout is the number that the branch would have without the extra numbered branches.
func (extra extraBranches) positionWithout(v *vertex) int {
	earlier, _ := slices.BinarySearch(extra.numbers, v.branch)
	return v.branch - earlier
}
