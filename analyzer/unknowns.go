package analyzer

import (
	"slices"

	"topolens/internal/util/words"
	"topolens/topology"
)

// Unknown is something that a description does not show, with what the analysis assumes about it.
type Unknown struct {
	About string `json:"about"`
	Note  string `json:"note"`
}

// Unknowns lists the limits of the analysis, but only those that apply to this topology.
func (a *Analysis) Unknowns() []Unknown {
	var unknowns []Unknown
	add := func(applies bool, about, note string) {
		if applies {
			unknowns = append(unknowns, Unknown{about, note})
		}
	}
	isPlain := a.Topology.Snapshot == nil
	mayBeUnlogged := func(store *topology.Store) bool { return isOpen(store) && !IsRecordedAsLogged(store) }
	counts := "They decide the number of tasks, and so how many threads can do work."
	if isPlain || slices.ContainsFunc(a.Topics, mayHaveCount) {
		counts += " Topolens assumes that your code sets no partition count for a repartition topic."
	}
	add(true, "Partition counts", counts)
	add(true, "Throughput", "A repartition topic looks the same with ten records a day as with a million a second.")
	add(isPlain || slices.ContainsFunc(a.Stores, mayBeUnlogged), "Disabled logging",
		"Topolens assumes that every store except a global store has a changelog topic. A store has none if logging is disabled, "+
			"or if it restores from its source topic.")
	custom := "Your own code may drop or add records, change their keys, or call other systems."
	if isPlain {
		custom += " If you name a processor, the description no longer shows which operator it is."
	}
	add(true, "Custom processors", custom)
	add(!isPlain, "The settings in production",
		"The snapshot has the settings of the run that was captured. A test may have other values than production, for example for "+
			"processing.guarantee, group.protocol and topology.optimization.")
	var pattern, foreignPattern, dynamic, named, shared bool
	for node := range a.Topology.Nodes() {
		if node.IsPatternSource() {
			_, err := node.CompilePattern()
			pattern = true
			foreignPattern = foreignPattern || err != nil || node.Pattern == ""
		}
		shared = shared || a.mayJoin(node)
		dynamic = dynamic || node.IsDynamicSink()
	}
	for _, topic := range a.Topics {
		named = named || topic.IsInternal() && MayBeUsersOwn(topic)
	}
	add(slices.ContainsFunc(a.Stores, isOpen), "Kinds of store",
		"A window store can look like a key-value store, and the retention is not shown. Topolens assumes that the store of a table is "+
			"not versioned.")
	add(shared, "Named processors that share a store",
		"If the topology uses the DSL, Topolens assumes that such a processor is a stream-table join. "+
			"Otherwise it assumes a custom processor.")
	add(named, "Who owns a topic",
		"If the application writes and reads a topic that is named like an internal topic, Topolens assumes that it is internal. "+
			"If you created the topic yourself, its real name does not start with the application id.")
	add(!a.names.known && len(a.InternalTopics) > 0, "The application id",
		"The name of each internal topic starts with the id. Until you give the id, Topolens writes "+
			words.Quote(UnknownApplicationID)+" instead.")
	add(a.names.printed != "", "The application id",
		"The names of the internal topics already seem to start with "+words.Quote(a.names.printed)+", as in the output of "+
			"kafka-streams-groups.sh. Topolens does not add the prefix again.")
	add(a.Summary.GlobalStores > 0, "Readers of global stores", "The description does not show which processors read a global store, "+
		"so the picture has no arrow for that. If there is only one global store, a join with a global table counts as its reader. "+
		"Other processors are shown as possible readers.")
	add(pattern, "Topics that match a pattern", "Only the cluster knows them. A pattern counts as one input.")
	add(foreignPattern, "What a pattern matches",
		"The description does not show a pattern, or the pattern uses Java syntax that Topolens cannot evaluate. "+
			"If the pattern matches an output, there is one more broker round trip than Topolens counts.")
	add(dynamic, "Topics of a dynamic sink",
		"The sink chooses a topic for each record. It counts as one output, and Topolens assumes that the application does not read it "+
			"back.")
	return unknowns
}
