// Package analyzer works out the facts about one topology: its internal topics, round trips and partition counts.
package analyzer

import (
	"cmp"
	"slices"

	"topolens/topology"
)

// Options contain what the description does not show.
type Options struct {
	// ApplicationID is the prefix of each internal topic. It is blank while unknown.
	ApplicationID string
	Settings
	// Incomplete says that part of the description is missing.
	Incomplete bool
}

// Analysis contains all the facts that follow from one topology.
type Analysis struct {
	Topology *topology.Topology
	Topics   []*topology.Topic
	Stores   []*topology.Store

	ApplicationID     string
	Summary           Summary
	InternalTopics    []InternalTopic
	CopartitionGroups []CopartitionGroup
	Sizing            Sizing
	// EnforcedGroups are the co-partitioned groups as Kafka itself sees them.
	EnforcedGroups []CopartitionGroup

	// longestPath lists the topics on the path with the most broker round trips.
	longestPath []*topology.Topic

	// Loops lists the topics of each loop that a record can follow.
	Loops [][]*topology.Topic

	// Settings and Incomplete are copied from the Options.
	Settings   Settings
	Incomplete bool

	names naming

	options      Options
	usesDSL      bool
	hasCounts    bool
	storeByName  map[string]*topology.Store
	topicByName  map[string]*topology.Topic
	owners       map[*topology.Store]*topology.Node
	keyHistories map[*topology.Node]KeyHistory
	partitions   *partitions
	nodeByName   map[string]*topology.Node
	stableTopics map[*topology.Node]string
	sources      map[topology.Key]topology.Location
}

// Summary contains the headline figures.
type Summary struct {
	SubTopologies     int  `json:"subTopologies"` // global stores not included
	GlobalStores      int  `json:"globalStores"`
	Nodes             int  `json:"nodes"`
	Stores            int  `json:"stores"` // global stores included
	RoundTrips        int  `json:"roundTrips"`
	Tasks             *int `json:"tasks"`             // nil while partition counts are unknown
	RepartitionTopics int  `json:"repartitionTopics"` // the subscription topics of foreign-key joins included
	ChangelogTopics   int  `json:"changelogTopics"`   // expected
	Inputs            int  `json:"inputs"`            // a pattern counts as one
	Outputs           int  `json:"outputs"`           // a dynamic sink counts as one
}

// Analyze computes the facts. Package rules turns them into findings.
func Analyze(t *topology.Topology, options Options) *Analysis {
	topics := t.Topics()
	stores := t.Stores()
	a := &Analysis{
		Topology:     t,
		Topics:       topics,
		Stores:       stores,
		options:      options,
		Settings:     options.Settings,
		Incomplete:   options.Incomplete,
		storeByName:  make(map[string]*topology.Store, len(stores)),
		topicByName:  make(map[string]*topology.Topic, len(topics)),
		owners:       make(map[*topology.Store]*topology.Node, len(stores)),
		keyHistories: map[*topology.Node]KeyHistory{},
	}
	for _, topic := range a.Topics {
		a.topicByName[topic.Name] = topic
		switch said := a.Settings.Topics[topic.Name]; {
		case said == OwnTopic && topic.IsInternal():
			topic.Role = topology.Intermediate
		case said == AskedTopic && topic.IsReadBack() && topology.IsRepartitionName(topic.Name):
			topic.Role = topology.Repartition
		}
	}
	for _, store := range a.Stores {
		a.storeByName[store.Name] = store
	}
	a.usesDSL = usesDSL(a)
	a.hasCounts = a.Settings.HasCounts() || hasRecordedCount(topics)
	a.longestPath, a.Loops = a.roundTrips()
	a.names = newNaming(a, options)
	a.ApplicationID = a.names.applicationID
	a.CopartitionGroups = a.copartitionGroups(a.neededSides)
	a.EnforcedGroups = a.enforcedGroups()
	a.partitions = newPartitions(a)
	a.InternalTopics = a.internalTopics()
	a.Sizing = a.computeSizing()
	a.Summary = a.summarise()
	a.sources = a.findSources()
	return a
}

// Of analyzes another topology with the same options.
func (a *Analysis) Of(t *topology.Topology) *Analysis { return Analyze(t, a.options) }

// Topic returns the topic with that printed name, or nil.
func (a *Analysis) Topic(name string) *topology.Topic { return a.topicByName[name] }

// Store returns the store with that name, or nil.
func (a *Analysis) Store(name string) *topology.Store { return a.storeByName[name] }

// Protocol is the application's group.protocol, and blank while unknown.
func (a *Analysis) Protocol() string {
	return cmp.Or(a.Settings.Protocol, RecordedProtocol(a.Topology.Snapshot))
}

// RecordedProtocol is the group.protocol in a snapshot, and blank if there is none.
func RecordedProtocol(s *topology.Snapshot) string {
	if protocol := s.Application()[topology.ProtocolSetting]; protocol == ClassicProtocol || protocol == StreamsProtocol {
		return protocol
	}
	return ""
}

// KafkaVersion is the release of Kafka Streams, if a snapshot records it.
func (a *Analysis) KafkaVersion() topology.KafkaVersion { return a.Topology.Snapshot.KafkaVersion() }

// UsesDSL reports whether the description shows any use of the DSL, rather than only the Processor API.
func (a *Analysis) UsesDSL() bool { return a.usesDSL }

func (a *Analysis) summarise() Summary {
	s := Summary{Stores: len(a.Stores), RoundTrips: len(a.longestPath), Tasks: a.Sizing.MaxThreads}
	for _, sub := range a.Topology.SubTopologies {
		if sub.Global {
			s.GlobalStores++
		} else {
			s.SubTopologies++
		}
	}
	for node := range a.Topology.Nodes() {
		s.Nodes++
		if node.IsPatternSource() {
			s.Inputs++
		}
		if node.IsDynamicSink() {
			s.Outputs++
		}
	}
	for _, topic := range a.Topics {
		switch topic.Role {
		case topology.Input:
			s.Inputs++
		case topology.Output:
			s.Outputs++
		case topology.Repartition, topology.Subscription:
			s.RepartitionTopics++
		}
	}
	s.ChangelogTopics = len(a.InternalTopics) - s.RepartitionTopics
	return s
}

// TopicsThatAre lists the topics that have the role.
func (a *Analysis) TopicsThatAre(role topology.Role) []*topology.Topic {
	return slices.DeleteFunc(slices.Clone(a.Topics), func(topic *topology.Topic) bool { return topic.Role != role })
}
