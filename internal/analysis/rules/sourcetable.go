package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
)

const turnOnReuse = "If the source topics of all your tables are compacted, set topology.optimization to reuse.ktable.source.topics, " +
	"and the stores restore from their source topics."

var sourceTableRule = Rule{
	Rule: finding.Rule{
		ID:       "source-table-changelog",
		Severity: finding.Info,
		Title:    "A changelog duplicates its source topic",
		Reason:   "A table that is read directly from a topic has the same data as that topic, so its changelog is a second copy.",
		Fix:      turnOnReuse + " If you have set it already, tell Topolens with --reuse-source-topics, or under Assumptions in the page.",
		Before: `builder.table("customers", Materialized.as("names"));
builder.build();`,
		After: `builder.table("customers", Materialized.as("names"));
props.put(StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG, StreamsConfig.REUSE_KTABLE_SOURCE_TOPICS);
builder.build(props);`,
		Many: "changelogs duplicate their source topics",
	},
	Fires: cases("source-table", "stream-table-join-named"),
	Silent: append(
		cases("table-without-a-store", "to-table-named", "global-table", "processor-api"),
		Fixture{"source-table-optimised", analyzer.Settings{ReuseSourceTopics: true}},
	),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, store := range a.Stores {
			if kind := a.StoreType(store).Kind; a.IsSourceTable(store) && (kind == analyzer.KeyValue || kind == analyzer.UnknownStore) {
				o := aboutStore(a, store, "would need no changelog if you turned on the optimization reuse.ktable.source.topics.")
				if analyzer.IsRecordedAsLogged(store) {
					o.Fix = turnOnReuse + " The setting has an effect only if you pass the properties to StreamsBuilder.build()."
				}
				found = append(found, o)
			}
		}
		return found
	},
}
