// Package signs finds which of a few words a line contains, in one pass. One search per word would take seconds for a large log.
package signs

import (
	"math/bits"
	"strings"
)

// Finder searches for up to 64 groups of words.
type Finder struct {
	words  []string
	groups []int
	starts [1 << 12]uint64 // for each hash of three bytes, a bit for each word that may start with them
}

// Set has a bit for each group.
type Set uint64

// Has reports whether a word of the group was found.
func (s Set) Has(group int) bool { return s&(1<<group) != 0 }

// New returns a Finder for at most 64 words. Each word must have at least three bytes.
func New(groups ...[]string) *Finder {
	f := &Finder{}
	for group, words := range groups {
		for _, word := range words {
			if len(f.words) == 64 {
				panic("a Finder cannot hold the word " + word)
			}
			f.starts[hash(word[0], word[1], word[2])] |= 1 << len(f.words)
			f.words = append(f.words, word)
			f.groups = append(f.groups, group)
		}
	}
	return f
}

func hash(a, b, c byte) uint { return (uint(a)<<7 ^ uint(b)<<4 ^ uint(c)) & (1<<12 - 1) }

// In lists the groups that have a word in the line.
func (f *Finder) In(line string) (found Set) {
	for i := 2; i < len(line); i++ {
		// The hash is written out here, because the page's build does not inline functions.
		candidates := f.starts[(uint(line[i-2])<<7^uint(line[i-1])<<4^uint(line[i]))&(1<<12-1)]
		for ; candidates != 0; candidates &= candidates - 1 {
			if n := bits.TrailingZeros64(candidates); strings.HasPrefix(line[i-2:], f.words[n]) {
				found |= 1 << f.groups[n]
			}
		}
	}
	return found
}
