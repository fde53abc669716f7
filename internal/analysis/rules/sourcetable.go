package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
)

var sourceTableRule = Rule{
	Rule: finding.Rule{
		ID:       "source-table-changelog",
		Severity: finding.Info,
		Title:    "A changelog that copies its source topic",
		Reason:   "A table read straight from a topic holds just what that topic holds, so its changelog is a second copy.",
		Fix: "If the source topics of all your tables are compacted, turn on reuse.ktable.source.topics alone, " +
			"and their stores restore from them. The text does not show it; if it is on, correct the assumption.",
		Before: `builder.table("customers", Materialized.as("names"));
builder.build();`,
		After: `builder.table("customers", Materialized.as("names"));
props.put(StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG, StreamsConfig.REUSE_KTABLE_SOURCE_TOPICS);
builder.build(props);`,
		Many: "changelogs that copy their source topics",
	},
	Fires: cases("source-table", "stream-table-join-named"),
	Silent: append(
		cases("table-without-a-store", "to-table-named", "global-table", "processor-api"),
		Fixture{"source-table-optimised", analyzer.Settings{ReuseSourceTopics: true}},
	),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, store := range a.Stores {
			if kind := a.StoreType(store).Kind; a.IsSourceTable(store) && (kind == analyzer.KeyValue || kind == analyzer.UnknownStore) {
				found = append(found, aboutStore(a, store, "could restore from its source topic, and do without a changelog."))
			}
		}
		return found
	},
}
