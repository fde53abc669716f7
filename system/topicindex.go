package system

import (
	"index/suffixarray"
	"regexp"
	"regexp/syntax"
	"slices"
)

// topicIndex finds the topics whose names contain a literal that a pattern requires.
// If a pattern requires no literal, such as [a-z]+, it returns every topic.
type topicIndex struct {
	topics    []*Topic
	names     *suffixarray.Index // of the canonical names, end to end
	ends      []int              // the offset in names at which each name ends
	byLiteral map[string][]int
}

func newTopicIndex(topics []*Topic) *topicIndex {
	var names []byte
	ends := make([]int, len(topics))
	all := make([]int, len(topics))
	for i, topic := range topics {
		names = append(names, canonical(edge+topic.Name+edge)...)
		ends[i] = len(names)
		all[i] = i
	}
	return &topicIndex{topics: topics, names: suffixarray.New(names), ends: ends, byLiteral: map[string][]int{"": all}}
}

func (x *topicIndex) candidates(re *regexp.Regexp) (topics []*Topic) {
	parsed, err := syntax.Parse(re.String(), syntax.Perl)
	if err != nil {
		return x.topics
	}
	var places []int
	for _, literal := range rarestLiterals(inARow(parsed), func(literal string) int { return len(x.holders(literal)) }) {
		places = append(places, x.holders(literal)...)
	}
	slices.Sort(places)
	for _, at := range slices.Compact(places) {
		topics = append(topics, x.topics[at])
	}
	return topics
}

// holders lists the indexes of the topics whose names contain the literal, and perhaps a few more.
func (x *topicIndex) holders(literal string) []int {
	literal = canonical(literal)
	places, known := x.byLiteral[literal]
	if !known {
		for _, offset := range x.names.Lookup([]byte(literal), -1) {
			at, _ := slices.BinarySearch(x.ends, offset+1)
			places = append(places, at)
		}
		slices.Sort(places)
		places = slices.Compact(places)
		x.byLiteral[literal] = places
	}
	return places
}
