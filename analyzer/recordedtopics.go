package analyzer

import (
	"cmp"
	"slices"

	"topolens/topology"
)

// automaticTopic is the origin of a topic that Kafka added. The other origins are OwnTopic and AskedTopic.
const automaticTopic = "automatic"

// recordedOrigin says who made the topic, or is blank if no snapshot shows that.
func recordedOrigin(topic *topology.Topic) string {
	if topic.IsRecordedAsOwn() {
		return OwnTopic
	}
	if !topic.IsRecordedAsInternal() || !topic.IsReadBack() {
		return ""
	}
	switch call := cmp.Or(topic.Sinks[0].Call(), topic.Sources[0].Call()); {
	case call == "repartition" || recordedCount(topic) > 0:
		return AskedTopic
	case call != "":
		return automaticTopic
	}
	return ""
}

// IsRecordedAsAutomatic reports whether a snapshot shows that Kafka added the repartition topic by itself.
func IsRecordedAsAutomatic(topic *topology.Topic) bool {
	return recordedOrigin(topic) == automaticTopic
}

// recordedCount returns the partition count that the snapshot shows in Repartitioned, or 0.
func recordedCount(topic *topology.Topic) int {
	if count, _ := topic.Facts.Number(topology.PartitionsKey); count >= 1 && count <= MaxCount {
		return int(count)
	}
	return 0
}

// statedCount returns the partition count that the settings give for an internal topic, or 0.
func (a *Analysis) statedCount(topic *topology.Topic) int {
	return cmp.Or(a.Settings.Partitions[topic.Name], a.Settings.Partitions[a.ClusterName(topic)])
}

// HasCounts reports whether the settings or the snapshot give any partition count. If not, every Count is a formula.
func (a *Analysis) HasCounts() bool { return a.hasCounts }

func hasRecordedCount(topics []*topology.Topic) bool {
	return slices.ContainsFunc(topics, func(topic *topology.Topic) bool { return recordedCount(topic) > 0 })
}
