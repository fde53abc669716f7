package upgrade

import (
	"topolens/analyzer"
	"topolens/internal/nameset"
	"topolens/internal/words"
	"topolens/topology"
)

// comparePartitions looks at the internal topics that stay: Kafka Streams never resizes one.
func (c *Comparison) comparePartitions() {
	before := map[string]analyzer.InternalTopic{}
	for _, topic := range c.Old.InternalTopics {
		before[topic.Name] = topic
	}
	for _, topic := range c.New.InternalTopics {
		old, stays := before[topic.Name]
		was, is := old.Count, topic.Count
		known := was.Expected() != nil && is.Expected() != nil
		sameTerms := was.Terms().Sum() == is.Terms().Sum()
		if !stays || known && was.Low == is.Low && was.High == is.High || !known && sameTerms {
			continue
		}
		change := Change{Topics: []string{topic.Name}, Line: topic.Line, OldLine: old.Line, Subjects: []topology.Key{topic.Subject}}
		name := words.Quote(topic.Name)
		switch {
		case known && (was.Low > is.High || is.Low > was.High):
			change.Message = name + " has " + was.String() + " partitions, and would now need " + is.String() + ". The application is expected to fail at start-up."
			c.add(partitionsChanged, change.WithFacts(was.Facts()...).WithFacts(is.Facts()...))
			continue
		case known:
			change.Message = name + " has " + was.String() + " partitions, and would now need " + is.String() + "."
			change.Fix = "Give the output of kafka-topics.sh --describe to settle it. If the size differs, the application fails at start-up."
		default:
			change.Message = "The partition count of " + name + followsNow(was.Terms(), is.Terms()) + "."
		}
		c.add(partitionsMayChange, change)
	}
}

func followsNow(before, after *nameset.Set) string {
	name := func(topics *nameset.Set) string {
		if topics.Len() > 1 {
			return words.Quote(topics.First()) + " and " + words.Count(topics.Len()-1, "other")
		}
		return words.Quote(topics.First())
	}
	switch lost, gained := before.Minus(after), after.Minus(before); {
	case lost == nil:
		return " now follows " + name(gained) + " too"
	case gained == nil:
		return " no longer follows " + name(lost)
	default:
		return " follows " + name(gained) + " in place of " + name(lost)
	}
}
