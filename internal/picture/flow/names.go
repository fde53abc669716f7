package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"topolens/internal/util/graph"
	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
	"topolens/render"
	"topolens/topology"
)

const separators = "-._"

// sharedPrefix returns the prefix, up to a separator, that is best to omit: a long prefix that many names share.
// It returns "" if no prefix saves enough to be worth a note.
func sharedPrefix(names []string) (best string) {
	const leastLength, leastNames = 8, 3
	counts := map[string]int{}
	for _, name := range names {
		for end := leastLength; end < len(name); end++ {
			if strings.IndexByte(separators, name[end-1]) >= 0 && isTelling(name[end:]) && !topology.HasGeneratedPart(name) {
				counts[name[:end]]++
			}
		}
	}
	saved := func(prefix string) int { return counts[prefix] * counts[prefix] * len(prefix) }
	for prefix, count := range counts {
		if count >= max(leastNames, len(names)/4) && cmp.Or(saved(prefix)-saved(best), strings.Compare(best, prefix)) > 0 {
			best = prefix
		}
	}
	return best
}

// isTelling reports whether the rest of a name means something without its prefix. A number does not.
func isTelling(rest string) bool { return strings.ContainsFunc(rest, unicode.IsLetter) }

// differences returns the whole words that all the names start and end with, and the remaining middle of each name.
func differences(names []string) (start string, own []string, end string) {
	start, end = names[0], names[0]
	all := func(has func(name, part string) bool, part string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return !has(name, part) || len(name) <= len(part) })
	}
	for start != "" && !all(strings.HasPrefix, start) {
		start = start[:strings.LastIndexAny(start[:len(start)-1], separators)+1]
	}
	for end != "" && !all(func(name, part string) bool { return strings.HasSuffix(name, part) && len(name) > len(start)+len(part) }, end) {
		if at := strings.IndexAny(end[1:], separators); at >= 0 {
			end = end[1+at:]
		} else {
			end = ""
		}
	}
	for _, name := range names {
		own = append(own, name[len(start):len(name)-len(end)])
	}
	return start, own, end
}

// hiddenProcessors summarises some folded processors: how many there are, and a hash of their operators.
type hiddenProcessors struct {
	steps int
	sum   uint64
}

// hiddenProcessorsAfter summarises, for each shown part, the folded processors that only that part leads to.
func (g *flowGraph) hiddenProcessorsAfter() map[int]hiddenProcessors {
	const none, shared = -1, -2
	d := g.detail
	owners := slices.Repeat([]int{none}, len(d.Parts))
	next := make(graph.Directed, len(d.Parts))
	shown := g.shown()
	for i := range shown {
		if shown[i] {
			owners[i] = i
		}
	}
	for _, link := range d.Links {
		if !shown[link.To] {
			next[link.From] = append(next[link.From], link.To)
		}
	}
	all := map[int]hiddenProcessors{}
	for _, i := range slices.Backward(next.PostOrder(next.Vertices())) {
		if w := all[owners[i]]; !shown[i] && d.Parts[i].Style == render.Processor {
			all[owners[i]] = hiddenProcessors{w.steps + 1, w.sum + nameset.Hash(d.Parts[i].Does)}
		}
		for _, after := range next[i] {
			if owners[after] == none {
				owners[after] = owners[i]
			} else if owners[after] != owners[i] {
				owners[after] = shared
			}
		}
	}
	// The processors after a store's writer are counted for the store.
	for _, link := range d.Links {
		if kinds[d.Parts[link.To].Style] == store {
			all[link.To] = all[link.From]
		}
	}
	return all
}

// compareProcessors says how the processors after the members of a stack differ.
// It returns "" if they are few and the same for all members.
func compareProcessors(members []int, after map[int]hiddenProcessors) string {
	const few = 3
	least := after[members[0]].steps
	most := 0
	alike := true
	for _, i := range members {
		least = min(least, after[i].steps)
		most = max(most, after[i].steps)
		alike = alike && after[i] == after[members[0]]
	}
	switch {
	case least < most:
		return strconv.Itoa(least) + " to " + words.Count(most, "processor")
	case !alike:
		return "processors differ"
	case most > few:
		return words.Count(most, "processor") + " each"
	}
	return ""
}
