package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/order"
	"topolens/internal/util/words"
)

// Change is a finding about two versions: one difference and what to do about it, or several that have one cause.
type Change = finding.Finding

func (k *kind) of(change Change) Change {
	change.Fix = cmp.Or(change.Fix, k.Fix)
	change.Stores = distinct(change.Stores)
	change.Topics = distinct(change.Topics)
	return k.Found(change)
}

// include adds the stores and topics of another change. The first lines that are known stay.
func include(change *Change, other Change) {
	change.Line = cmp.Or(change.Line, other.Line)
	change.OldLine = cmp.Or(change.OldLine, other.OldLine)
	change.Stores = append(change.Stores, other.Stores...)
	change.Topics = append(change.Topics, other.Topics...)
}

func distinct(names []string) []string {
	seen := make(map[string]bool, len(names))
	return append([]string{}, slices.DeleteFunc(names, func(name string) bool {
		known := seen[name]
		seen[name] = true
		return known
	})...)
}

// groupByCause joins the changes of one kind that have one cause, and puts the worst first.
func groupByCause(changes []Change) []Change {
	type class struct {
		kind     string
		severity Verdict
		cause    string
	}
	times := map[class]int{}
	for _, change := range changes {
		times[class{change.Kind, change.Severity, change.Cause}]++
	}
	groups := []Change{}
	at := map[class]int{}
	for _, change := range changes {
		key := class{change.Kind, change.Severity, change.Cause}
		if times[key] == 1 {
			key.cause = "" // The changes that share their cause with no other change form one group.
		}
		if _, known := at[key]; !known {
			at[key] = len(groups)
			groups = append(groups, Change{Cause: key.cause})
		}
		groups[at[key]].Items = append(groups[at[key]].Items, change)
	}
	for i, group := range groups {
		groups[i] = groupOf(group.Items, group.Cause)
	}
	order.Sort(groups, func(a, b Change) int {
		return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), kindOf(a).rank-kindOf(b).rank)
	})
	return groups
}

func groupOf(items []Change, cause string) Change {
	first := items[0]
	if len(items) == 1 {
		return first
	}
	group := Change{Severity: first.Severity, Line: first.Line, OldLine: first.OldLine}.WithSourceOf(items)
	group.Message = strings.TrimSpace(strconv.Itoa(len(items)) + " " + kindOf(first).Many + " " + cause)
	if !slices.ContainsFunc(items, func(item Change) bool { return item.Fix != first.Fix }) {
		group.Fix = first.Fix
	}
	for _, item := range items {
		group.Stores = append(group.Stores, item.Stores...)
		group.Topics = append(group.Topics, item.Topics...)
		group.Subjects = append(group.Subjects, item.Subjects...)
		group.Ambiguous = group.Ambiguous || item.Ambiguous
	}
	group = kindOf(first).of(group)
	for i := range items {
		if items[i].Fix == group.Fix {
			items[i].Fix = ""
		}
	}
	group.Items = items
	return group
}

// causeOfRename says what changed in a name, to the nearest whole word.
func causeOfRename(old, updated string) string {
	if unnumbered(old) == unnumbered(updated) {
		return "The numbers in their generated names changed."
	}
	isBreak := func(c byte) bool { return c == '-' || c == '.' || c == '_' }
	start, end := 0, 0
	for i := 0; i < min(len(old), len(updated)) && old[i] == updated[i]; i++ {
		if isBreak(old[i]) {
			start = i + 1
		}
	}
	for i := 1; i <= min(len(old), len(updated))-start && old[len(old)-i] == updated[len(updated)-i]; i++ {
		if isBreak(old[len(old)-i]) {
			end = i
		}
	}
	was, is := old[start:len(old)-end], updated[start:len(updated)-end]
	for _, cut := range []func(string, string) (string, bool){strings.CutPrefix, strings.CutSuffix} {
		if added, ok := cut(is, was); ok && (added == "" || isBreak(added[0]) || isBreak(added[len(added)-1])) {
			return "Each new name adds " + words.Quote(added) + "."
		}
		if dropped, ok := cut(was, is); ok && (isBreak(dropped[0]) || isBreak(dropped[len(dropped)-1])) {
			return "Each new name drops " + words.Quote(dropped) + "."
		}
	}
	return "In each name, " + words.Quote(was) + " becomes " + words.Quote(is) + "."
}
