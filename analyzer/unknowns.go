package analyzer

import "topolens/internal/util/words"

// Unknown is something that the text cannot show, and what the analysis does about it.
type Unknown struct {
	About string `json:"about"`
	Note  string `json:"note"`
}

// Unknowns lists the limits of the analysis, leaving out those that cannot touch this topology.
func (a *Analysis) Unknowns() []Unknown {
	unknowns := []Unknown{
		{
			"Partition counts",
			"They decide the number of tasks, and so how many threads can do work. " +
				"A repartition topic is assumed to have no explicit count.",
		},
		{"Throughput", "A repartition of ten records a day prints just like one of a million a second."},
		{
			"Disabled logging",
			"Each store that is not global is assumed to have a changelog. " +
				"It has none if logging is off or it restores from its source topic.",
		},
		{
			"Custom processors",
			"Your own code may drop, multiply or re-key records, or call other systems. " +
				"A name you gave a step hides which operator it is.",
		},
	}
	add := func(applies bool, about, note string) {
		if applies {
			unknowns = append(unknowns, Unknown{about, note})
		}
	}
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
	add(len(a.Stores) > a.Summary.GlobalStores, "Kinds of store",
		"A windowed count prints like a plain one, and no retention is printed. A table's store is assumed not to be versioned.")
	add(shared, "Named steps that share a store",
		"Such a step is assumed to be a stream-table join if the topology was built with the DSL, and else a custom processor.")
	add(named, "Who owns a topic",
		"A topic that is written and read here and is named like an internal one is assumed to be internal. "+
			"If you created it yourself, it has no prefix.")
	add(!a.names.known && len(a.InternalTopics) > 0, "The application id",
		"Each internal topic’s name starts with it, and the text does not tell it, so "+
			words.Quote(UnknownApplicationID)+" stands in its place.")
	add(a.names.printed != "", "The application id",
		"The internal topics here seem to carry "+words.Quote(a.names.printed)+" already, "+
			"as kafka-streams-groups.sh prints them, so no second prefix is added.")
	add(a.Summary.GlobalStores > 0, "Readers of global stores", "The description does not name them, so no arrow leads to them. "+
		"A join with a global table counts as a reader if there is only one global store. Other steps are shown as possible readers.")
	add(pattern, "Topics behind a pattern", "They are whichever match on the cluster. A pattern counts as one input.")
	add(foreignPattern, "What a pattern matches",
		"A pattern is not printed, or uses Java syntax that Topolens cannot evaluate. "+
			"If it matches an output, there is a round trip that is not counted.")
	add(dynamic, "Topics of a dynamic sink",
		"They are chosen for each record. Such a sink counts as one output, assumed not to be read back here.")
	return unknowns
}
