package analyzer

import (
	"slices"

	"topolens/topology"
)

// Assumption is a guess about one store, topic or node. Settings can correct it.
type Assumption struct {
	Setting string `json:"setting"` // the field of Settings, by its name in JSON
	Name    string `json:"name"`
	Assumed string `json:"assumed"`
}

// Choice is one value that a setting can take.
type Choice struct {
	Value        string `json:"value"`
	Label        string `json:"label"`
	HasRetention bool   `json:"hasRetention"`
}

// Choices lists the allowed values of each setting that has a fixed set of them.
func Choices() map[string][]Choice {
	labels := map[StoreKind]string{Unlogged: "logging disabled", SourceTopic: "restores from its source topic", JoinWindow: "join window"}
	choices := map[string][]Choice{
		"nodes":  {{Value: JoinNode, Label: "a stream-table join"}, {Value: ProcessorNode, Label: "my own processor"}},
		"topics": {{Value: AskedTopic, Label: "created by my repartition() call"}, {Value: OwnTopic, Label: "my own topic"}},
	}
	for _, kind := range storeKinds {
		label, ok := labels[kind]
		if !ok {
			label = string(kind)
		}
		choices["stores"] = append(choices["stores"], Choice{string(kind), label, kind.HasRetention()})
	}
	return choices
}

// Assumptions lists the assumptions that Settings can correct for this topology.
// It leaves out what a snapshot settles, unless a setting exists for it, because the user must be able to remove that setting.
func (a *Analysis) Assumptions() []Assumption {
	all := []Assumption{}
	const recorded = "as in the snapshot"
	mayReuse := func(store *topology.Store) bool {
		return a.IsSourceTable(store) && (!store.Facts.IsKnown(topology.SourceTopicKey) || a.Settings.ReuseSourceTopics)
	}
	if slices.ContainsFunc(a.Stores, mayReuse) {
		all = append(all, Assumption{"reuseSourceTopics", "reuse.ktable.source.topics", "off"})
	}
	assumed := map[StoreKind]string{UnknownStore: "logged", KeyValue: "key-value", JoinWindow: "join window", Versioned: "versioned"}
	for _, store := range a.Stores {
		if store.Global || isSettled(store) && a.Settings.Stores[store.Name] == "" {
			continue
		}
		kind := assumed[a.assumedKind(store)]
		if shown := a.typeFromChangelog(store, StoreType{Kind: a.assumedKind(store)}); shown != (StoreType{Kind: a.assumedKind(store)}) {
			kind = string(shown.Kind) + ", as its changelog shows"
		}
		if own := recordedType(store).Kind; own != UnknownStore {
			kind = string(own) + ", " + recorded
		}
		all = append(all, Assumption{"stores", store.Name, kind})
	}
	for _, topic := range a.Topics {
		switch {
		case topic.IsRecordedAsInternal() && a.statedCount(topic) != 0:
			all = append(all, Assumption{"partitions", topic.Name, recorded})
		case !topic.IsRecordedAsInternal() && topic.Role == topology.Repartition && a.mayBeAskedFor(topic):
			all = append(all, Assumption{"partitions", topic.Name, "no explicit count"})
		}
	}
	for _, topic := range a.Topics {
		isRecorded := recordedOrigin(topic) != ""
		if isRecorded && a.Settings.Topics[topic.Name] != "" {
			all = append(all, Assumption{"topics", topic.Name, recorded})
		}
		_, generated := topology.GeneratedPart(topic.Name)
		if generated || isRecorded || !topic.IsReadBack() {
			continue
		}
		if topology.IsRepartitionName(topic.Name) || topology.IsSubscriptionName(topic.Name) && MayBeUsersOwn(topic) {
			assumed := "automatic"
			if !topic.MayBeFromDSL() {
				assumed = "my own topic"
			}
			all = append(all, Assumption{"topics", topic.Name, assumed})
		}
	}
	for node := range a.Topology.Nodes() {
		if a.mayJoin(node) {
			all = append(all, Assumption{"nodes", node.Name, a.assumedNode(node)})
		} else if node.RecordedOperator() != topology.Unknown && a.Settings.Nodes[node.Name] != "" {
			all = append(all, Assumption{"nodes", node.Name, recorded})
		}
	}
	return all
}

// MayBeUsersOwn reports whether the user may have created the topic.
// It is false if Kafka generated the name or the processor before the sink, or if a snapshot shows that the topic is internal.
func MayBeUsersOwn(topic *topology.Topic) bool {
	_, generated := topology.GeneratedPart(topic.Name)
	return !generated && !topic.IsRecordedAsInternal() && !topic.Sinks[0].FeedsInternalTopic()
}
