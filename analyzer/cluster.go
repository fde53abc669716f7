package analyzer

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"topolens/internal/util/words"
	"topolens/topology"
)

// WithListing returns the settings with Cluster and Changelogs replaced by the topics of a topic list.
func (s Settings) WithListing(topics map[string]topology.Listed) Settings {
	s.Cluster = map[string]int{}
	s.Changelogs = map[string]topology.Retention{}
	for name, topic := range topics {
		s.Cluster[name] = topic.Partitions
		if strings.HasSuffix(name, "-changelog") && topic.Config["cleanup.policy"] != "" {
			s.Changelogs[name] = topic.Retention()
		}
	}
	return s
}

// OnlyFor removes the cluster's topics that none of the analyses uses, so that unrelated topic names are not shared.
func (s Settings) OnlyFor(analyses []*Analysis) Settings {
	used := map[string]int{}
	for _, a := range analyses {
		maps.Copy(used, a.usedClusterTopics())
	}
	s.Cluster = maps.Clone(s.Cluster)
	s.Changelogs = maps.Clone(s.Changelogs)
	maps.DeleteFunc(s.Cluster, func(name string, _ int) bool { return used[name] == 0 })
	maps.DeleteFunc(s.Changelogs, func(name string, _ topology.Retention) bool { return used[name] == 0 })
	return s
}

// CheckListing returns an error if Settings.Cluster contains none of the topics of the application that the analyses belong to.
func CheckListing(analyses []*Analysis) error {
	var inputs []string
	for _, a := range analyses {
		if len(a.usedClusterTopics()) > 0 {
			return nil
		}
		for _, input := range a.Sizing.Inputs {
			inputs = append(inputs, input.Name)
		}
	}
	example := ""
	if len(inputs) > 0 {
		example = ", such as " + words.Quote(inputs[0])
	}
	return fmt.Errorf("the topic list contains none of this application’s topics%s, so it gives no partition counts; "+
		"the list may come from another cluster, or be incomplete", example)
}

// usedClusterTopics is the part of Settings.Cluster that this topology uses.
func (a *Analysis) usedClusterTopics() map[string]int {
	var names []string
	for _, topic := range a.Topics {
		names = append(names, a.ClusterName(topic))
	}
	for _, topic := range a.InternalTopics {
		names = append(names, topic.Name)
	}
	for node := range a.Topology.Nodes() {
		names = append(names, topicsMatching(node, a.Settings.Cluster)...)
	}
	used := map[string]int{}
	for _, name := range names {
		if count, exists := a.Settings.Cluster[name]; exists {
			used[name] = count
		}
	}
	return used
}

// DefaultExtraRetentionMs is what Kafka Streams adds to a store's retention for its changelog, by default.
const DefaultExtraRetentionMs = 24 * 60 * 60 * 1000

// typeFromChangelog completes the store's type from its changelog's config.
// It ignores a config that Kafka Streams would not give this kind of store, so that a mistake on the cluster is not provisioned again.
func (a *Analysis) typeFromChangelog(store *topology.Store, t StoreType) StoreType {
	if len(a.Settings.Changelogs) == 0 || t.RetentionMs != nil {
		return t
	}
	config := a.Settings.Changelogs[a.ChangelogName(store)]
	isAnyKind := t.Kind == UnknownStore
	own := func(kind StoreKind, ms *int64) StoreType { return StoreType{kind, new(*ms - a.ExtraRetentionMs(kind))} }
	hasHistory := config.CompactionLagMs != nil && *config.CompactionLagMs >= DefaultExtraRetentionMs
	mayBeWindowed := isAnyKind || t.Kind == Window || t.Kind == Session
	switch owner := a.Owner(store); {
	case config.Ms != nil && config.Deletes() && (t.Kind == JoinWindow || config.Compacts() && mayBeWindowed):
		return own(cmp.Or(t.Kind, Window), config.Ms)
	case config.Deletes():
	case hasHistory && !isAlwaysKeyValue(store, owner) && (t.Kind == Versioned || !a.isKindGiven(store)):
		return own(Versioned, config.CompactionLagMs)
	case isAnyKind:
		return StoreType{Kind: KeyValue}
	}
	return t
}
