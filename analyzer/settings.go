package analyzer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"topolens/internal/util/words"
	"topolens/topology"
)

// Any stands, as a name in Settings, for each topic or store that nothing else decides.
const Any = "*"

// MaxCount bounds a number of partitions, instances or threads.
const MaxCount = 1_000_000

// The values of Settings.Nodes and Settings.Topics.
const (
	JoinNode      = "join"
	ProcessorNode = "processor"
	OwnTopic      = "own"
	AskedTopic    = "repartition"
)

// The values of Settings.Protocol, which are those of group.protocol.
const (
	ClassicProtocol = "classic"
	StreamsProtocol = "streams"
)

// Settings are what the user knows and the text does not show. The zero value takes every assumption.
type Settings struct {
	// Partitions holds the count of an input topic or a pattern. For a repartition topic, by its printed
	// or its real name, it is the count given to Repartitioned.
	Partitions map[string]int `json:"partitions,omitempty"`
	// Cluster holds the count of each topic that exists, by its real name. Partitions wins over it.
	Cluster map[string]int `json:"cluster,omitempty"`
	// Changelogs holds how those among them that are changelogs are configured, which shows the kind of their stores.
	Changelogs map[string]topology.Retention `json:"changelogs,omitempty"`
	// Stores holds what ParseStoreType reads.
	Stores map[string]string `json:"stores,omitempty"`
	// Nodes says whether a named processor that shares a store is a JoinNode or a ProcessorNode.
	Nodes map[string]string `json:"nodes,omitempty"`
	// Topics says OwnTopic for a topic that is only named like an internal one, and AskedTopic for a named repartition().
	Topics map[string]string `json:"topics,omitempty"`
	// ReuseSourceTopics is Kafka's optimisation reuse.ktable.source.topics.
	ReuseSourceTopics bool `json:"reuseSourceTopics,omitempty"`
	// Protocol is group.protocol, and blank while unknown.
	Protocol string `json:"protocol,omitempty"`

	// Ignored are the findings that the user has understood.
	Ignored []Ignore `json:"ignored,omitempty"`

	Instances int `json:"instances,omitempty"`
	Threads   int `json:"threads,omitempty"` // of each instance
}

// Over returns the settings, filled in from base where they say nothing.
func (s Settings) Over(base Settings) Settings {
	return Settings{
		Partitions:        mergeMaps(s.Partitions, base.Partitions),
		Cluster:           mergeMaps(s.Cluster, base.Cluster),
		Changelogs:        mergeMaps(s.Changelogs, base.Changelogs),
		Stores:            mergeMaps(s.Stores, base.Stores),
		Nodes:             mergeMaps(s.Nodes, base.Nodes),
		Topics:            mergeMaps(s.Topics, base.Topics),
		ReuseSourceTopics: s.ReuseSourceTopics || base.ReuseSourceTopics,
		Protocol:          cmp.Or(s.Protocol, base.Protocol),
		Ignored:           mergeIgnores(s.Ignored, base.Ignored),
		Instances:         cmp.Or(s.Instances, base.Instances),
		Threads:           cmp.Or(s.Threads, base.Threads),
	}
}

func mergeMaps[V any](top, base map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, base)
	maps.Copy(all, top)
	return all
}

func isCount(n int) bool { return n >= 1 && n <= MaxCount }

// CheckCount says so if n cannot be what it counts, such as "the instances".
func CheckCount(what string, n int) error {
	if isCount(n) {
		return nil
	}
	return fmt.Errorf("%s must be a whole number from 1 to %d", what, MaxCount)
}

// ParseCount reads a decimal number, and says so if it is no count.
func ParseCount(text string) (int, error) {
	n, _ := strconv.Atoi(text) // what is no number comes out of range
	return n, CheckCount("the count", n)
}

// WithoutWrongCounts is for settings that are to be kept: whoever opens them later would not be told.
func (s Settings) WithoutWrongCounts() Settings {
	s.Partitions = maps.Clone(s.Partitions)
	maps.DeleteFunc(s.Partitions, func(_ string, n int) bool { return !isCount(n) })
	for _, n := range []*int{&s.Instances, &s.Threads} {
		if !isCount(*n) {
			*n = 0
		}
	}
	return s
}

// CheckApplicationID says why Kafka would refuse the topics of an application with that id. A blank one is unknown, and passes.
func CheckApplicationID(id string) error {
	const longest = topology.LongestTopicName - len("-s-changelog")
	switch {
	case !topology.HasOnlyNameChars(id):
		return fmt.Errorf("%s cannot be an application id: "+
			"internal topic names start with the id, so use only letters, digits, dots, underscores and hyphens", words.Quote(id))
	case id == "." || id == "..": // the clean-up would remove a folder outside state.dir
		return fmt.Errorf("%s cannot be an application id: Kafka Streams uses the id as a folder name in state.dir", words.Quote(id))
	case len(id) > longest:
		return fmt.Errorf("the application id is too long (%d characters): "+
			"internal topic names start with the id, and a topic name can have at most 249 characters", len(id))
	}
	return nil
}

// Over returns the options, filled in from base where they say nothing.
func (o Options) Over(base Options) Options {
	return Options{
		ApplicationID: cmp.Or(o.ApplicationID, base.ApplicationID),
		Settings:      o.Settings.Over(base.Settings),
		Incomplete:    o.Incomplete || base.Incomplete,
	}
}

// HasCounts reports whether any partition count is given. Without one, every Count is a formula.
func (s Settings) HasCounts() bool { return len(s.Partitions)+len(s.Cluster) > 0 }

// Check reports an id that Kafka would refuse, and the settings that make no sense.
func (o Options) Check() error {
	return errors.Join(CheckApplicationID(o.ApplicationID), o.Settings.Check())
}

// CheckApplicationIDs is CheckApplicationID for the ids that were used, which may have come from the input.
func CheckApplicationIDs(analyses []*Analysis) error {
	for _, a := range analyses {
		if err := CheckApplicationID(a.ApplicationID); err != nil && a.names.known {
			return err
		}
	}
	return nil
}

// Check reports the values that make no sense. An analysis ignores those.
func (s Settings) Check() error {
	var wrong []error
	for _, name := range slices.Sorted(maps.Keys(s.Partitions)) {
		what := "the partition count of " + words.Quote(name)
		if name == Any {
			what = "the default partition count"
		}
		wrong = append(wrong, CheckCount(what, s.Partitions[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Stores)) {
		if _, err := ParseStoreType(s.Stores[name]); err != nil {
			wrong = append(wrong, fmt.Errorf("store %s: %w", words.Quote(name), err))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Nodes)) {
		if kind := s.Nodes[name]; kind != JoinNode && kind != ProcessorNode {
			wrong = append(wrong, fmt.Errorf("the setting for node %s must be %s or %s", words.Quote(name), JoinNode, ProcessorNode))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Topics)) {
		if kind := s.Topics[name]; kind != OwnTopic && kind != AskedTopic {
			wrong = append(wrong, fmt.Errorf("the setting for topic %s must be %s or %s", words.Quote(name), OwnTopic, AskedTopic))
		}
	}
	if s.Protocol != "" && s.Protocol != ClassicProtocol && s.Protocol != StreamsProtocol {
		wrong = append(wrong, fmt.Errorf("the group protocol must be %s or %s", ClassicProtocol, StreamsProtocol))
	}
	wrong = append(wrong, CheckCount("the number of instances", cmp.Or(s.Instances, 1)))
	wrong = append(wrong, CheckCount("the number of threads", cmp.Or(s.Threads, 1)))
	return errors.Join(wrong...)
}

// Unused lists the names in the settings that none of the analyses knows: most likely slips of the pen.
func (s Settings) Unused(analyses []*Analysis) []string {
	topics := map[string]bool{Any: true}
	stores := map[string]bool{Any: true}
	nodes := map[string]bool{}
	for _, a := range analyses {
		for _, topic := range a.Topics {
			topics[topic.Name] = true
			topics[a.ClusterName(topic)] = true
		}
		for _, store := range a.Stores {
			stores[store.Name] = true
		}
		for node := range a.Topology.Nodes() {
			nodes[node.Name] = true
			if node.IsPatternSource() {
				topics[patternName(node)] = true
				for _, name := range topicsMatching(node, s.Partitions) {
					topics[name] = true
				}
			}
		}
	}
	var unused []string
	add := func(kind string, names []string, known map[string]bool) {
		for _, name := range names {
			if !known[name] {
				unused = append(unused, kind+" "+words.Quote(name))
			}
		}
	}
	add("topic", slices.Concat(slices.Sorted(maps.Keys(s.Partitions)), slices.Sorted(maps.Keys(s.Topics))), topics)
	add("store", slices.Sorted(maps.Keys(s.Stores)), stores)
	add("node", slices.Sorted(maps.Keys(s.Nodes)), nodes)
	return unused
}

// patternName is what settings call a pattern source: its pattern or, if that is not printed, its own name.
func patternName(source *topology.Node) string {
	if source.Pattern == "" {
		return source.Name
	}
	return source.Pattern
}

// topicsMatching lists the topics that a pattern source would subscribe to.
func topicsMatching(source *topology.Node, topics map[string]int) []string {
	if len(topics) == 0 || source.Pattern == "" {
		return nil
	}
	pattern, err := source.CompilePattern()
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(topics)), func(name string) bool { return name == Any || !pattern.MatchString(name) })
}
