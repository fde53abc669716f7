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
func (a *Analysis) Assumptions() []Assumption {
	all := []Assumption{}
	if slices.ContainsFunc(a.Stores, a.IsSourceTable) {
		all = append(all, Assumption{"reuseSourceTopics", "reuse.ktable.source.topics", "off"})
	}
	assumed := map[StoreKind]string{UnknownStore: "logged", KeyValue: "key-value", JoinWindow: "join window", Versioned: "versioned"}
	for _, store := range a.Stores {
		if store.Global {
			continue
		}
		kind := assumed[a.assumedKind(store)]
		if shown := a.typeFromChangelog(store, StoreType{Kind: a.assumedKind(store)}); shown != (StoreType{Kind: a.assumedKind(store)}) {
			kind = string(shown.Kind) + ", as its changelog shows"
		}
		all = append(all, Assumption{"stores", store.Name, kind})
	}
	for _, topic := range a.Topics {
		if topic.Role == topology.Repartition && a.mayBeAskedFor(topic) {
			all = append(all, Assumption{"partitions", topic.Name, "no explicit count"})
		}
	}
	for _, topic := range a.Topics {
		_, generated := topology.GeneratedPart(topic.Name)
		if generated || !topic.IsReadBack() {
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
		}
	}
	return all
}

// MayBeUsersOwn reports whether the user may have created the topic.
// It is false if Kafka generated the name or the processor before the sink.
func MayBeUsersOwn(topic *topology.Topic) bool {
	_, generated := topology.GeneratedPart(topic.Name)
	return !generated && !topic.Sinks[0].FeedsInternalTopic()
}
