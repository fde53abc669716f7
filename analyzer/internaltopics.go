package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"topolens/topology"
)

// UnknownApplicationID is the placeholder in the names of internal topics until the id is known.
const UnknownApplicationID = "<application.id>"

// Changelog is the kind of an internal topic that backs a store. A description never names a changelog.
const Changelog topology.Role = "changelog"

// InternalTopic is a topic that Kafka Streams is expected to create.
type InternalTopic struct {
	Name       string        `json:"name"` // on the cluster
	Kind       topology.Role `json:"kind"`
	Partitions *int          `json:"partitions"` // nil while unknown
	Formula    string        `json:"formula"`    // the topics whose partition counts decide Partitions
	Subject    topology.Key  `json:"subject"`    // the topic as printed, or the store

	Count     Count           `json:"-"`
	Assumed   Count           `json:"-"` // Count, ignoring explicit counts inferred from the cluster
	Printed   *topology.Topic `json:"-"` // nil for a changelog
	Store     StoreType       `json:"-"` // set only for a changelog
	StoreName string          `json:"-"`
	Line      int             `json:"-"`
}

func (a *Analysis) internalTopics() []InternalTopic {
	internal := make([]InternalTopic, 0, len(a.Stores))
	for _, topic := range a.Topics {
		if topic.IsInternal() {
			count := a.partitions.ofTopic[topic].Count
			internal = append(internal, InternalTopic{
				Name:       a.ClusterName(topic),
				Kind:       topic.Role,
				Partitions: count.Expected(),
				Subject:    topic.Key(),
				Line:       topic.Line(),
				Printed:    topic,
				Count:      count,
				Formula:    count.Formula(),
				Assumed:    a.partitions.assumed.ofTopic[topic].Count,
			})
		}
	}
	for _, store := range a.Stores {
		if kind, owner := a.StoreType(store), a.Owner(store); kind.Kind.HasChangelog() {
			count := a.Tasks(owner.SubTopology)
			internal = append(internal, InternalTopic{
				Name:       a.ChangelogName(store),
				Kind:       Changelog,
				Partitions: count.Expected(),
				Subject:    store.Key(),
				Count:      count,
				Formula:    count.Formula(),
				Store:      kind,
				StoreName:  store.Name,
				Line:       owner.Line,
				Assumed:    a.partitions.assumed.tasks[owner.SubTopology],
			})
		}
	}
	return internal
}

// ClusterName is the topic's real name.
func (a *Analysis) ClusterName(topic *topology.Topic) string {
	if !topic.IsInternal() {
		return topic.Name
	}
	return a.names.prefix + a.BareName(topic)
}

// BareName is the topic's name as describe() prints it, without an application id.
func (a *Analysis) BareName(topic *topology.Topic) string {
	if !topic.IsInternal() {
		return topic.Name
	}
	return strings.TrimPrefix(topic.Name, a.names.printed)
}

// TopicPrefix is what Kafka puts before the name of each internal topic.
func (a *Analysis) TopicPrefix() string { return a.names.prefix }

// TopicStem is the application id, or the text that __internal.override.topic.prefix__ puts in its place in topic names.
func (a *Analysis) TopicStem() string { return a.names.stem }

// ChangelogName is the real name of the changelog that the store is expected to have.
func (a *Analysis) ChangelogName(store *topology.Store) string {
	return a.names.prefix + store.Name + "-changelog"
}

// naming turns printed names into names on the cluster.
type naming struct {
	applicationID string
	known         bool   // the id is not UnknownApplicationID
	stem          string // the id, unless a setting overrides it in topic names
	prefix        string // what Kafka puts before each internal topic
	printed       string // the prefix already in the description, as kafka-streams-groups.sh prints it
}

func newNaming(a *Analysis, options Options) naming {
	printedID := a.printedApplicationID(options.ApplicationID)
	id := cmp.Or(options.ApplicationID, printedID)
	snapshot := a.Topology.Snapshot
	if snapshot != nil {
		id = cmp.Or(id, snapshot.ApplicationID)
	}
	n := naming{applicationID: cmp.Or(id, UnknownApplicationID), known: id != ""}
	n.stem = cmp.Or(snapshot.Application().Value(topology.TopicPrefixSetting), n.applicationID)
	n.prefix = n.stem + "-"
	if a.Topology.Name != "" {
		n.prefix += a.Topology.Name + "-"
	}
	if printedID != "" {
		n.printed = printedID + "-"
	}
	return n
}

// ApplicationIDOf returns the id that Analyze would use, without running the analysis.
func ApplicationIDOf(t *topology.Topology, options Options) string {
	return newNaming(&Analysis{Topology: t, Topics: t.Topics()}, options).applicationID
}

// printedApplicationID finds the id in a description whose internal topics start with it.
// describe() prints no id, and a user's own name may start like the id, so a matching prefix alone is not enough.
func (a *Analysis) printedApplicationID(given string) string {
	if a.Topology.Name != "" || a.Topology.Snapshot != nil {
		return ""
	}
	var internal []*topology.Topic
	for _, topic := range a.Topics {
		if topic.IsInternal() {
			internal = append(internal, topic)
		}
	}
	id := ""
	for _, topic := range internal {
		bare, known := bareName(topic)
		if known && bare == topic.Name {
			return ""
		}
		if known {
			id = strings.TrimSuffix(topic.Name, "-"+bare)
		}
	}
	// No name shows the id. kafka-streams-groups.sh prints ids and sorts nodes by name, and describe() does neither.
	if id == "" && len(internal) > 0 && !slices.ContainsFunc(a.Topology.SubTopologies, isOutOfNameOrder) {
		id = given
	}
	if slices.ContainsFunc(internal, func(topic *topology.Topic) bool { return !strings.HasPrefix(topic.Name, id+"-") }) {
		return ""
	}
	return id
}

// bareName returns the topic's name without an application id, if the sink's name or a generated part shows where the id ends.
func bareName(topic *topology.Topic) (string, bool) {
	stem, named := strings.CutSuffix(topic.Sinks[0].Name, "-sink")
	for _, bare := range []string{stem, stem + "-topic"} {
		if named && (topology.IsRepartitionName(bare) || topology.IsSubscriptionName(bare)) && strings.HasSuffix("-"+topic.Name, "-"+bare) {
			return bare, true
		}
	}
	return topology.GeneratedPart(topic.Name)
}

func isOutOfNameOrder(sub *topology.SubTopology) bool {
	return !sub.Global && !slices.IsSortedFunc(sub.Nodes, func(a, b *topology.Node) int { return strings.Compare(a.Name, b.Name) })
}

// IDIsKnown is false while ApplicationID is UnknownApplicationID.
func (a *Analysis) IDIsKnown() bool { return a.names.known }

// TopicByBareName undoes BareName for an internal topic. It returns nil if there is none.
func (a *Analysis) TopicByBareName(name string) *topology.Topic {
	return a.Topic(a.names.printed + name)
}
