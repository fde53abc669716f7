package compare

import (
	"fmt"
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/rules"
	"topolens/internal/util/nameset"
	"topolens/internal/util/words"
	"topolens/topology"
)

// comparePartitions looks at the internal topics that stay: Kafka Streams never resizes one.
func (c *Comparison) comparePartitions() {
	before := map[string]analyzer.InternalTopic{}
	for _, topic := range c.Old.InternalTopics {
		before[topic.Name] = topic
	}
	shifted := c.shiftedRepartitions()
	causes := map[string][]ResizedInput{}
	for _, input := range c.ResizedInputs() {
		for _, name := range input.InternalTopics {
			causes[name] = append(causes[name], input)
		}
	}
	for _, topic := range c.New.InternalTopics {
		if old, stays := before[topic.Name]; stays && !c.compareOwnCount(old, topic) {
			c.compareSize(old, topic, shifted, causes[topic.Name])
		}
	}
}

// ResizedInput is an input whose partition count is known in both versions, and differs.
type ResizedInput struct {
	Name    string
	Was, Is int
	// InternalTopics are the topics whose partition count follows from this change.
	InternalTopics []string
}

func (r ResizedInput) String() string {
	return fmt.Sprintf("%s changes from %d to %s", words.Quote(r.Name), r.Was, words.Count(r.Is, "partition"))
}

// ResizedInputs lists the inputs whose partition count changes.
func (c *Comparison) ResizedInputs() (resized []ResizedInput) {
	before := map[string]*int{}
	for _, input := range c.Old.Sizing.Inputs {
		before[input.Name] = input.Partitions
	}
	var names *nameset.Set
	at := map[string]int{}
	for _, input := range c.New.Sizing.Inputs {
		was := before[input.Name]
		if was == nil || input.Partitions == nil || *was == *input.Partitions {
			continue
		}
		at[input.Name] = len(resized)
		names = names.Union(nameset.Of(input.Name))
		resized = append(resized, ResizedInput{Name: input.Name, Was: *was, Is: *input.Partitions})
	}
	for _, topic := range c.New.InternalTopics {
		for _, name := range topic.Count.Terms().Common(names).Sorted() {
			// The count is that of the largest input, so a larger input can be the real cause.
			if input := &resized[at[name]]; topic.Count.High == input.Is || topic.Count.High < input.Was {
				input.InternalTopics = append(input.InternalTopics, topic.Name)
			}
		}
	}
	return resized
}

// explainCount says why an internal topic needs another partition count, and how to keep the old count.
// The cause is blank if it is in the code.
func explainCount(name string, was analyzer.Count, causes []ResizedInput) (cause, fix string) {
	const orReset = " Or reset the application." + rules.ResetCost
	call := "repartition(Repartitioned.numberOfPartitions(" + strconv.Itoa(was.High) + "))"
	switch {
	case !was.IsExact():
		return "", partitionsChanged.Fix
	case len(causes) == 0:
		keep := "Keep " + name + " at " + words.Count(was.High, "partition")
		return "", keep + ": use " + call + " for the stream that leads to it." + orReset
	}
	first := causes[0]
	cause = "The cause is that the input " + first.String()
	keep := "Keep " + words.Quote(first.Name) + " at " + words.Count(first.Was, "partition")
	if len(causes) > 1 {
		cause += ", and the count of " + words.Count(len(causes)-1, "other input") + " changes too"
		keep += ", and the other inputs as they were"
	}
	return cause + ".", keep + ". If the count must change, call " + call + " directly after you read " + words.Quote(first.Name) +
		", and compare again." + orReset
}

// compareOwnCount reports a repartition() that starts or stops setting a count, while the count that it gets from its inputs is unknown.
func (c *Comparison) compareOwnCount(old, topic analyzer.InternalTopic) (isReported bool) {
	v := c.byID[string(topic.Subject)]
	if !hasFacts(c.Old) || !hasFacts(c.New) || v == nil || !v.isInternal() || v.partner == nil {
		return false
	}
	p := c.topicPart(v)
	d, differs := c.differs(p, topology.PartitionsKey)
	if !differs || old.Count.Expected() != nil && topic.Count.Expected() != nil {
		return false
	}
	inWords := strings.NewReplacer(topology.NoneFact, "that of its inputs").Replace
	change := p.about("The partition count of " + p.name + " changes from " + inWords(d.was) + " to " + inWords(d.is) +
		". Unless these are equal, the application is expected to fail at start-up.")
	change.Ambiguous = true
	change.Fix = "Keep the old count. Or give the partition counts of the inputs (--partitions), so that Topolens can compare the counts."
	c.add(partitionsChanged, change.WithFacts(d.facts()...))
	return true
}

// shiftedRepartitions has the old and the new name of each repartition topic whose name changes only in its generated number.
func (c *Comparison) shiftedRepartitions() (names *nameset.Set) {
	for topic, partner := range c.Topics {
		if topic.IsInternal() && topic.Name != partner.Name && unnumbered(topic.Name) == unnumbered(partner.Name) {
			names = names.Union(nameset.Of(topic.Name))
		}
	}
	return names
}

func (c *Comparison) compareSize(old, topic analyzer.InternalTopic, shifted *nameset.Set, causes []ResizedInput) {
	was, is := old.Count, topic.Count
	hiddenBefore, hiddenAfter := old.Assumed.HiddenCounts(), topic.Assumed.HiddenCounts()
	dropped, added := hiddenBefore.Minus(hiddenAfter).Minus(shifted), hiddenAfter.Minus(hiddenBefore).Minus(shifted)
	sameTerms := was.Terms().Sum() == is.Terms().Sum()
	if actual := c.Old.Settings.Cluster[topic.Name]; actual > 0 && hiddenBefore != nil && topic.Assumed.Expected() != nil {
		// The topic list shows the real partition count, including any count that the old version's code sets.
		if dropped != nil {
			was = analyzer.Count{Low: actual, High: actual}
		}
		if topic.Assumed.IsExact() && topic.Assumed.High == actual {
			dropped = nil
		}
		hiddenBefore = nil
	}
	known := was.Expected() != nil && is.Expected() != nil
	change := Change{Topics: []string{topic.Name}, Line: topic.Line, OldLine: old.Line, Subjects: []topology.Key{topic.Subject}}
	name := words.Quote(topic.Name)
	sizes := name + " has " + was.String() + " " + words.Noun(was.High, "partition") + ", and would now need " + is.String() + "."
	switch {
	case known && (was.Low > is.High || is.Low > was.High):
		change.Message = sizes + " The application is expected to fail at start-up."
		change.Cause, change.Fix = explainCount(name, was, causes)
		change.Message = strings.TrimSpace(change.Message + " " + change.Cause)
		if hidden := hiddenBefore.Union(hiddenAfter); hidden != nil {
			change.Ambiguous = true
			change.Message += " This assumes that your code sets no partition count for " + firstOf(hidden) + "."
			change.Fix = "If your code sets that count with withNumberOfPartitions, give the count (--partitions TOPIC=N), " +
				"and compare again. Otherwise do one of the following. " + change.Fix
		}
		c.add(partitionsChanged, change.WithFacts(was.Facts()...).WithFacts(is.Facts()...))
		return
	case dropped != nil || added != nil:
		change.Ambiguous = true
		how := dependsNow(dropped, added)
		change.Cause = "Their partition count" + how + "."
		change.Message = name + " may need a different partition count, because its count" + how + "."
		if !known && !sameTerms {
			change.Message += " The count also" + dependsNow(was.Terms(), is.Terms()) + "."
		}
		change.Fix = "In the version of your code that has " + firstOf(dropped.Union(added)) + ", look for withNumberOfPartitions in " +
			"the repartition() call. If it is there, compare again with --partitions " + dropped.Union(added).First() +
			"=N and the partition counts of the inputs. If it is not, compare again with only the counts of the inputs. " +
			"If the count of an internal topic changes, the application would fail at start-up."
	case known && (was.Low != is.Low || was.High != is.High):
		change.Message = sizes
		change.Fix = "Give the output of kafka-topics.sh --describe (--cluster), and compare again. If the partition count differs, " +
			"the application fails at start-up."
	case !known && !sameTerms:
		change.Message = "The partition count of " + name + dependsNow(was.Terms(), is.Terms()) + "."
		if is.Terms().Minus(was.Terms()) == nil && is.Terms() != nil {
			change.Message += " It now depends only on " + firstOf(is.Terms()) + "."
		}
	default:
		return
	}
	c.add(partitionsMayChange, change)
}

func firstOf(topics *nameset.Set) string {
	if topics.Len() > 1 {
		return words.Quote(topics.First()) + " and " + words.Count(topics.Len()-1, "other topic")
	}
	return words.Quote(topics.First())
}

func dependsNow(before, after *nameset.Set) string {
	switch lost, gained := before.Minus(after), after.Minus(before); {
	case lost == nil:
		return " now depends on " + firstOf(gained) + " too"
	case gained == nil:
		return " no longer depends on " + firstOf(lost)
	default:
		return " now depends on " + firstOf(gained) + " instead of " + firstOf(lost)
	}
}
