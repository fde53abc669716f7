package analyzer

import (
	"cmp"
	"slices"

	"topolens/internal/util/nameset"
	"topolens/topology"
)

// Feed is a topic or a pattern that a source reads.
type Feed struct {
	Name  string
	Topic *topology.Topic // nil for a pattern
	// Fixed is true unless Kafka is free to choose the count.
	Fixed bool
	Count
}

// IsInternal reports whether Kafka Streams owns the topic.
func (f *Feed) IsInternal() bool { return f.Topic != nil && f.Topic.IsInternal() }

// partitions contains the partition counts that Kafka picks at the first rebalance.
// Kafka first sizes each repartition topic from the sub-topology that writes it.
// It then resizes each co-partitioned group, and does not pass that change downstream.
type partitions struct {
	ofTopic  map[*topology.Topic]*Feed
	ofSource map[*topology.Node][]*Feed
	ofSub    map[*topology.SubTopology][]*Feed
	tasks    map[*topology.SubTopology]Count
	// assumed is the result before any explicit partition count is inferred from the cluster.
	assumed *partitions
}

// newPartitions assumes that a repartition() call sets the partition count if its topic exists with an unexpected count.
// A snapshot shows whether the call does so.
func newPartitions(a *Analysis) *partitions {
	p := sizeTopics(a, nil)
	explicit := map[*topology.Topic]int{}
	for topic, f := range p.ofTopic {
		actual := a.Settings.Cluster[a.ClusterName(topic)]
		if isCount(actual) && !f.Fixed && actual != f.High && a.IsMadeByRepartitionCall(topic) && !topic.IsRecordedAsInternal() {
			explicit[topic] = actual
		}
	}
	sized := p
	if len(explicit) > 0 {
		sized = sizeTopics(a, explicit)
	}
	sized.assumed = p
	return sized
}

func sizeTopics(a *Analysis, explicit map[*topology.Topic]int) *partitions {
	topics := len(a.Topics)
	subs := len(a.Topology.SubTopologies)
	p := &partitions{
		ofTopic:  make(map[*topology.Topic]*Feed, topics),
		ofSource: make(map[*topology.Node][]*Feed, topics),
		ofSub:    make(map[*topology.SubTopology][]*Feed, subs),
		tasks:    make(map[*topology.SubTopology]Count, subs),
	}
	read := func(source *topology.Node, f *Feed) {
		p.ofSource[source] = append(p.ofSource[source], f)
		p.ofSub[source.SubTopology] = append(p.ofSub[source.SubTopology], f)
	}
	for _, topic := range a.Topics {
		p.ofTopic[topic] = a.topicFeed(topic, explicit[topic])
		for _, source := range topic.Sources {
			if !source.IsPatternSource() {
				read(source, p.ofTopic[topic])
			}
		}
	}
	for node := range a.Topology.Nodes() {
		if node.IsPatternSource() {
			read(node, a.patternFeed(node))
		}
	}
	p.sizeFromWriters(a)

	grouped := map[*Feed]bool{}
	for _, group := range a.EnforcedGroups {
		feeds := p.feedsOf(group)
		enforceCopartitioning(feeds)
		a.takeCountFromCluster(feeds)
		for _, f := range feeds {
			grouped[f] = true
		}
	}
	for _, f := range p.ofTopic {
		if !grouped[f] {
			a.takeCountFromCluster([]*Feed{f})
		}
	}
	for sub, feeds := range p.ofSub {
		var tasks Count
		for _, f := range feeds {
			tasks = tasks.Larger(f.Count)
		}
		p.tasks[sub] = tasks
	}
	return p
}

func (a *Analysis) topicFeed(topic *topology.Topic, explicit int) *Feed {
	s := a.Settings
	actual := a.ClusterName(topic)
	if !topic.IsInternal() {
		return &Feed{topic.Name, topic, true, countOf(topic.Name, cmp.Or(s.Partitions[actual], s.Cluster[actual], s.Partitions[Any]))}
	}
	explicit = cmp.Or(a.statedCount(topic), recordedCount(topic), explicit)
	if isCount(explicit) {
		return &Feed{topic.Name, topic, true, countOf(topic.Name, explicit)}
	}
	return &Feed{Name: topic.Name, Topic: topic}
}

func (a *Analysis) patternFeed(source *topology.Node) *Feed {
	s := a.Settings
	name := patternName(source)
	largest := 0
	for _, topic := range slices.Concat(topicsMatching(source, s.Partitions), topicsMatching(source, s.Cluster)) {
		largest = max(largest, cmp.Or(s.Partitions[topic], s.Cluster[topic]))
	}
	return &Feed{name, nil, true, countOf(name, cmp.Or(s.Partitions[name], largest, s.Partitions[Any]))}
}

// sizeFromWriters gives each topic that is not Fixed the largest partition count among the sources of the sub-topology that writes it.
func (p *partitions) sizeFromWriters(a *Analysis) {
	writes := map[*topology.SubTopology][]*Feed{}
	ownCall := map[*Feed]*nameset.Set{}
	for _, topic := range a.Topics {
		if f := p.ofTopic[topic]; !f.Fixed {
			if a.mayHideCount(topic) {
				ownCall[f] = nameset.Of(f.Name)
			}
			writes[topic.Sinks[0].SubTopology] = append(writes[topic.Sinks[0].SubTopology], f)
		}
	}
	queue := slices.Clone(a.Topology.SubTopologies)
	queued := map[*topology.SubTopology]bool{}
	for _, sub := range queue {
		queued[sub] = true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		sub := queue[0]
		queued[sub] = false
		seen, byChance := countSeenByKafka(p.ofSub[sub])
		for _, f := range writes[sub] {
			count := seen
			count.hiddenCounts = count.hiddenCounts.Union(ownCall[f])
			count.byChance = count.byChance.Union(f.byChance)
			if byChance {
				count.byChance = count.byChance.Union(nameset.Of(f.Name))
			}
			if f.equal(count) {
				continue
			}
			f.Count = count
			for _, source := range f.Topic.Sources {
				if next := source.SubTopology; !queued[next] {
					queue = append(queue, next)
					queued[next] = true
				}
			}
		}
	}
}

// countSeenByKafka returns the largest partition count that Kafka has computed when it reaches a topic.
// Kafka visits topics in the order of a hash set, so it may have computed all the counts, or know only the fixed counts.
func countSeenByKafka(feeds []*Feed) (all Count, byChance bool) {
	var sure *nameset.Set
	fixed := 0
	leastFree := 0
	for _, f := range feeds {
		all = all.Larger(f.Count)
		if f.Fixed {
			fixed = max(fixed, f.Low)
			sure = sure.Union(f.terms)
		} else if f.Low > 0 {
			leastFree = min(cmp.Or(leastFree, f.Low), f.Low)
		}
	}
	all.Low = cmp.Or(fixed, leastFree)
	if sure == nil {
		return all, slices.ContainsFunc(feeds, func(f *Feed) bool { return f.terms != nil && f.terms.Sum() != all.terms.Sum() })
	}
	byChance = sure.Sum() != all.terms.Sum()
	if !byChance {
		all.byChance = nil
	}
	return all, byChance
}

func (p *partitions) feedsOf(group CopartitionGroup) []*Feed {
	var feeds []*Feed
	for _, source := range group.Sources {
		feeds = append(feeds, p.ofSource[source]...)
	}
	slices.SortStableFunc(feeds, func(a, b *Feed) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(feeds)
}

// enforceCopartitioning gives a group's other topics the partition count of its Fixed topic, or else the largest count in the group.
func enforceCopartitioning(feeds []*Feed) {
	var largest Count
	var leader *Feed
	for _, f := range feeds {
		largest = largest.Larger(f.Count)
		if f.Fixed && (leader == nil || leader.unknown && !f.unknown) {
			leader = f
		}
	}
	if leader != nil {
		largest = leader.Count
	}
	for _, f := range feeds {
		if !f.Fixed {
			f.Count = largest
		}
	}
}

// takeCountFromCluster reads the partition count that Kafka picked from the cluster, for co-partitioned topics whose count is uncertain.
func (a *Analysis) takeCountFromCluster(feeds []*Feed) {
	for _, seen := range feeds {
		if seen.Fixed {
			continue
		}
		actual := a.Settings.Cluster[a.ClusterName(seen.Topic)]
		if isCount(actual) && (seen.unknown || actual >= seen.Low && actual <= seen.High) {
			for _, f := range feeds {
				if !f.Fixed {
					f.Low, f.High = actual, actual
					f.unknown = false
				}
			}
			return
		}
	}
}

// Tasks returns the largest partition count among the sub-topology's source topics. Its changelogs have that many partitions.
func (a *Analysis) Tasks(sub *topology.SubTopology) Count { return a.partitions.tasks[sub] }

// FeedOf is the topic with its partition count.
func (a *Analysis) FeedOf(topic *topology.Topic) *Feed { return a.partitions.ofTopic[topic] }

// FeedsOfSource lists what a source reads.
func (a *Analysis) FeedsOfSource(source *topology.Node) []*Feed { return a.partitions.ofSource[source] }

// FeedsOfSubTopology lists what the sub-topology's sources read.
func (a *Analysis) FeedsOfSubTopology(sub *topology.SubTopology) []*Feed {
	return a.partitions.ofSub[sub]
}

// FeedsOfGroup lists what the group's sources read, sorted by name.
func (a *Analysis) FeedsOfGroup(group CopartitionGroup) []*Feed { return a.partitions.feedsOf(group) }

// ListedMatches are the topics in Settings.Cluster that a pattern source would subscribe to.
func (a *Analysis) ListedMatches(source *topology.Node) (feeds []*Feed) {
	for _, name := range topicsMatching(source, a.Settings.Cluster) {
		partitions := cmp.Or(a.Settings.Partitions[name], a.Settings.Cluster[name])
		feeds = append(feeds, &Feed{Name: name, Fixed: true, Count: countOf(name, partitions)})
	}
	return feeds
}
