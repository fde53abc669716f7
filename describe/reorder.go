package describe

import (
	"slices"
	"strings"
)

// readReordered tries the line orders that log tools produce: newest first, or the lines of several containers mixed.
// It accepts an order only if there is then no problem at all, which cannot happen with a wrong order.
func readReordered(lines []line) []*Description {
	const labelWithin = 4 // words from the start of a line
	reversed := slices.Clone(lines)
	slices.Reverse(reversed)
	if found := finish(assemble(scan(reversed))); allWhole(found) {
		return found
	}
	for word := range labelWithin {
		if grouped := groupByWord(lines, word); grouped != nil {
			if found := finish(assemble(scan(grouped))); len(found) > 1 && allWhole(found) {
				return found
			}
		}
	}
	return nil
}

func allWhole(found []*Description) bool {
	return len(found) > 0 && !slices.ContainsFunc(found, func(d *Description) bool { return len(d.Problems) > 0 })
}

// groupByWord groups the lines that share a word of their prefix, such as a container's name.
// It returns nil if that word does not separate the lines into several groups.
func groupByWord(lines []line, word int) []line {
	var labels []string
	groups := map[string][]line{}
	for _, l := range lines {
		at := keywordAt(l.text)
		if at < 0 {
			continue
		}
		prefix := strings.Fields(l.text[:at])
		if word >= len(prefix) {
			return nil
		}
		if groups[prefix[word]] == nil {
			labels = append(labels, prefix[word])
		}
		groups[prefix[word]] = append(groups[prefix[word]], l)
	}
	if len(labels) < 2 {
		return nil
	}
	var grouped []line
	for _, label := range labels {
		grouped = append(grouped, groups[label]...)
	}
	return grouped
}
