package analyzer

import (
	"cmp"
	"slices"
	"strconv"

	"topolens/topology"
)

// Contradiction is a setting of the user that says something else about the code than the snapshot does.
type Contradiction struct {
	Subject topology.Key
	Line    int
	// Setting is the key in topolens.yaml, and Name is the store, topic or node under that key.
	Setting, Name    string
	Stated, Recorded string
	// IsIgnored is true if the analysis follows the snapshot. Otherwise it follows the setting.
	IsIgnored bool
}

// Contradictions lists the settings that disagree with the snapshot. A default for all stores or topics never does.
func (a *Analysis) Contradictions() (found []Contradiction) {
	if a.Topology.Snapshot == nil {
		return nil
	}
	for _, store := range a.Stores {
		if setting, stated := a.contradictionOfStore(store); setting != "" {
			recorded := cmp.Or(recordedType(store).String(), "a store with a changelog")
			found = append(found, Contradiction{store.Key(), a.Owner(store).Line, setting, store.Name, stated, recorded, false})
		}
	}
	for _, topic := range a.Topics {
		add := func(setting, stated, recorded string) {
			found = append(found, Contradiction{topic.Key(), topic.Line(), setting, topic.Name, stated, recorded, false})
		}
		stated, recorded := a.Settings.Topics[topic.Name], recordedOrigin(topic)
		if stated != "" && recorded != "" && stated != recorded && topic.IsReadBack() {
			add("topics", stated, originsInWords[recorded])
		}
		count := a.statedCount(topic)
		if own, isKnown := topic.Facts.Get(topology.PartitionsKey); isKnown && isCount(count) && own != strconv.Itoa(count) {
			if own == topology.NoneFact {
				own = "no explicit partition count"
			}
			add("partitions", strconv.Itoa(count), own)
		}
	}
	for node := range a.Topology.Nodes() {
		stated := a.Settings.Nodes[node.Name]
		if recorded := node.RecordedOperator(); stated != "" && recorded != topology.Unknown && (stated == JoinNode) != a.Joins(node) {
			found = append(found, Contradiction{node.Key(), node.Line, "nodes", node.Name, stated, string(recorded), true})
		}
	}
	return found
}

var originsInWords = map[string]string{
	OwnTopic: "your own topic", AskedTopic: "a topic of repartition()", automaticTopic: "a topic that Kafka Streams adds",
}

func (a *Analysis) contradictionOfStore(store *topology.Store) (setting, stated string) {
	given := a.givenType(store.Name)
	used := a.StatedType(store)
	switch {
	case store.Global || used.agrees(recordedType(store)) && (used.Kind.HasChangelog() || !IsRecordedAsLogged(store)):
		return "", ""
	case used.Kind == SourceTopic && given.Kind != SourceTopic:
		return "reuse-source-topics", "true"
	}
	return "stores", a.Settings.Stores[store.Name]
}

// WithoutSettingsThatHide analyzes the topology again without each setting for a fact that differs in the other version.
// Such a setting would win in both versions, and so hide the change.
func (a *Analysis) WithoutSettingsThatHide(other *Analysis) *Analysis {
	options := a.options
	options.Settings = options.Settings.Over(Settings{}) // this copies the maps
	for _, store := range a.Stores {
		theirs := other.Store(store.Name)
		if theirs == nil {
			continue
		}
		if differIn(store.Facts, theirs.Facts, topology.SourceTopicKey) {
			options.ReuseSourceTopics = false
		}
		if differIn(store.Facts, theirs.Facts, topology.KindKey, topology.RetentionKey, topology.LoggingKey, topology.SourceTopicKey) {
			delete(options.Stores, store.Name)
		}
	}
	for _, topic := range a.Topics {
		if theirs := other.Topic(topic.Name); theirs != nil && differIn(topic.Facts, theirs.Facts, topology.PartitionsKey) {
			delete(options.Partitions, topic.Name)
			delete(options.Partitions, a.ClusterName(topic))
		}
	}
	if s := a.Settings; len(options.Stores) == len(s.Stores) && len(options.Partitions) == len(s.Partitions) &&
		options.ReuseSourceTopics == s.ReuseSourceTopics {
		return a
	}
	return Analyze(a.Topology, options)
}

func differIn(one, other topology.Facts, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return one.IsKnown(key) && other.IsKnown(key) && one[key] != other[key] })
}
