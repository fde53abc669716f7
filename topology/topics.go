package topology

import (
	"errors"
	"regexp"
	"slices"
	"sort"
	"strings"

	"topolens/internal/util/order"
)

// Role is how one topology uses a topic.
type Role string

// The roles of a topic.
const (
	Input        Role = "input"        // only read here
	Output       Role = "output"       // only written here
	Intermediate Role = "intermediate" // the user's own, written and read back here
	Repartition  Role = "repartition"
	Subscription Role = "subscription" // request or reply of a foreign-key join
)

// Topic is a topic that the description names, with the nodes that write and read it.
type Topic struct {
	Name    string // as printed
	Role    Role
	Sinks   []*Node
	Sources []*Node // includes the pattern sources that match the topic
	Facts   Facts   // set only for an internal topic of a snapshot

	// alsoMatchedBy lists pattern sources that match the topic although another source, such as a global table, reads it.
	alsoMatchedBy []*Node
}

// IsInternal reports whether Kafka Streams creates and owns the topic.
func (t *Topic) IsInternal() bool { return t.Role == Repartition || t.Role == Subscription }

// IsReadBack reports whether the topology both writes and reads the topic.
func (t *Topic) IsReadBack() bool { return len(t.Sinks) > 0 && len(t.Sources) > 0 }

// Line is where the topic is first written, or else first read.
func (t *Topic) Line() int {
	if len(t.Sinks) > 0 {
		return t.Sinks[0].Line
	}
	return t.Sources[0].Line
}

// Topics lists the distinct topics, in order of first mention.
func (t *Topology) Topics() []*Topic {
	nodes := t.Numbered()
	mentions := 0
	for _, node := range nodes {
		mentions += len(node.Topics)
	}
	var topics []*Topic
	var patternSources []*Node
	byName := make(map[string]*Topic, mentions)
	room := make([]Topic, mentions)
	for _, node := range nodes {
		if node.Pattern != "" {
			patternSources = append(patternSources, node)
		}
		for _, name := range node.Topics {
			topic := byName[name]
			if topic == nil {
				topic = &room[len(topics)]
				topic.Name = name
				topic.Facts = t.Snapshot.Of(OfTopic, name)
				byName[name] = topic
				topics = append(topics, topic)
			}
			if node.Kind == Sink {
				topic.Sinks = append(topic.Sinks, node)
			} else {
				topic.Sources = append(topic.Sources, node)
			}
		}
	}
	for _, topic := range topics {
		topic.Role = roleOf(topic)
	}
	candidates := candidatesAmong(topics, len(patternSources))
	for _, source := range patternSources {
		subscribe(source, candidates(source))
	}
	return topics
}

func roleOf(topic *Topic) Role {
	switch {
	case len(topic.Sinks) == 0:
		return Input
	case len(topic.Sources) == 0:
		return Output
	case topic.IsRecordedAsInternal() && IsSubscriptionName(topic.Name):
		return Subscription
	case topic.IsRecordedAsInternal():
		return Repartition
	case topic.IsRecordedAsOwn() || !topic.MayBeFromDSL():
		return Intermediate
	case IsRepartitionName(topic.Name):
		return Repartition
	case IsSubscriptionName(topic.Name):
		return Subscription
	}
	return Intermediate
}

// IsRecordedAsInternal reports whether a snapshot shows that Kafka Streams owns the topic.
func (t *Topic) IsRecordedAsInternal() bool { return t.Facts.IsKnown(PartitionsKey) }

// IsRecordedAsOwn reports whether a snapshot shows that the user owns the topic. Only the source of such a topic has these facts.
func (t *Topic) IsRecordedAsOwn() bool {
	return t.Facts == nil && slices.ContainsFunc(t.Sources, func(source *Node) bool {
		return source.Facts.IsKnown(TimestampExtractorKey) || source.Facts.IsKnown(OffsetResetKey)
	})
}

// MayBeFromDSL looks for a sign of the DSL at either end of a topic, because the Processor API cannot make an internal topic.
// Names such as TOPIC-sink and TOPIC-source do not count, because users choose those names too.
func (t *Topic) MayBeFromDSL() bool {
	isGenerated := func(n *Node) bool { return HasGeneratedPart(n.Name) }
	showsDSL := func(n *Node) bool {
		operator := n.Operator()
		return isGenerated(n) || operator == NullKeyFilter || operator == ForeignKeySubscribe || operator == ForeignKeyLookup
	}
	for _, sink := range t.Sinks {
		if isGenerated(sink) || slices.ContainsFunc(sink.Predecessors, showsDSL) {
			return true
		}
	}
	for _, source := range t.Sources {
		// A table's aggregation X has no filter before its topic, which X-sink writes and X-source reads.
		isTableAggregation := func(n *Node) bool {
			return source.Name == n.Name+"-source" && t.Sinks[0].Name == n.Name+"-sink" && len(n.Stores) == 1
		}
		next := source.Successors
		if isGenerated(source) || slices.ContainsFunc(next, isGenerated) || slices.ContainsFunc(next, isTableAggregation) {
			return true
		}
	}
	return HasGeneratedPart(t.Name)
}

// candidatesAmong returns a function that lists the topics that a pattern source may match, in no fixed order.
// Trying every pattern on every topic takes quadratic time, so with many patterns it selects topics by the pattern's literal prefix.
func candidatesAmong(topics []*Topic, patterns int) func(source *Node) []*Topic {
	const few = 8
	if patterns <= few {
		return func(*Node) []*Topic { return topics }
	}
	sorted := slices.Clone(topics)
	order.Sort(sorted, func(a, b *Topic) int { return strings.Compare(a.Name, b.Name) })
	return func(source *Node) []*Topic {
		start := ""
		if unanchored, err := regexp.Compile(source.Pattern); err == nil {
			start, _ = unanchored.LiteralPrefix()
		}
		rest := sorted[sort.Search(len(sorted), func(i int) bool { return sorted[i].Name >= start }):]
		return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].Name, start) })]
	}
}

// subscribe makes a pattern source a reader of the topology's own outputs that it matches.
func subscribe(source *Node, topics []*Topic) {
	pattern, err := source.CompilePattern()
	if err != nil {
		return
	}
	for _, topic := range topics {
		switch {
		case !pattern.MatchString(topic.Name):
		case topic.Role == Output:
			topic.Role = Intermediate
			topic.Sources = append(topic.Sources, source)
		default:
			topic.alsoMatchedBy = append(topic.alsoMatchedBy, source)
		}
	}
}

var (
	escapedCharacter = regexp.MustCompile(`\\.`)
	classOperation   = regexp.MustCompile(`\[[^\]]*(?:\[|&&)`)
)

// LooksLikePattern reports whether a text contains a character that is used in patterns and is not allowed in a topic name.
func LooksLikePattern(text string) bool { return strings.ContainsAny(text, `*+?\|([{^$`) }

// CompilePattern compiles a source's pattern to match whole topic names, as Kafka does.
// It fails on the Java constructs that Go lacks, such as look-around, and on those that Go would read differently.
func (n *Node) CompilePattern() (*regexp.Regexp, error) {
	if classOperation.MatchString(escapedCharacter.ReplaceAllString(n.Pattern, "x")) {
		return nil, errors.New("the pattern uses a union or intersection of character classes, which Topolens cannot evaluate")
	}
	return regexp.Compile(`^(?:` + n.Pattern + `)$`)
}
