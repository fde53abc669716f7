package system

import (
	"regexp"

	"topolens/topology"
)

// candidates lists, in order, the topics that a pattern may match. It includes every topic that does match.
type candidates func(*regexp.Regexp) []*Topic

// search is a way to find the candidates among the topics of a site.
type search func([]*Topic) candidates

func everyTopic(topics []*Topic) candidates {
	return func(*regexp.Regexp) []*Topic { return topics }
}

// indexed builds an index only after the first few patterns, because a few patterns are faster to try on every topic.
func indexed(topics []*Topic) candidates {
	const few = 8
	var index *topicIndex
	asked := 0
	return func(re *regexp.Regexp) []*Topic {
		asked++
		if asked <= few {
			return topics
		}
		if index == nil {
			index = newTopicIndex(topics)
		}
		return index.candidates(re)
	}
}

// patternMatcher compiles and matches each distinct pattern of one site once.
type patternMatcher struct {
	candidates candidates
	byPattern  map[string]matches
}

type matches struct {
	topics    []*Topic
	evaluated bool
}

func (m *patternMatcher) match(pattern string) matches {
	found, known := m.byPattern[pattern]
	if known {
		return found
	}
	if re, err := (&topology.Node{Pattern: pattern}).CompilePattern(); err == nil && pattern != "" {
		found.evaluated = true
		for _, topic := range m.candidates(re) {
			if re.MatchString(topic.Name) {
				found.topics = append(found.topics, topic)
			}
		}
	}
	m.byPattern[pattern] = found
	return found
}
