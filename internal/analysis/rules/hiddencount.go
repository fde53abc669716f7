package rules

import (
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/nameset"
	"topolens/topology"
)

// hiddenCountWarning follows advice to remove a repartition that may decide the partition count of other internal topics.
const hiddenCountWarning = " Before you remove or move a repartition(), look for withNumberOfPartitions in it: without that count, " +
	"later internal topics may need another partition count, and a deployed application then fails at start-up."

func allSubjects(f finding.Finding) []topology.Key { return f.Subjects }

// findSizeSetters finds the repartition topics whose explicit partition count, known or not, would decide that of another internal topic.
func findSizeSetters(a *analyzer.Analysis) map[topology.Key]bool {
	var names *nameset.Set
	for _, topic := range a.InternalTopics {
		deciding := topic.Assumed.HiddenCounts().Union(topic.Assumed.Terms())
		if topic.Printed != nil {
			deciding = deciding.Minus(nameset.Of(topic.Printed.Name))
		}
		names = names.Union(deciding)
	}
	setters := map[topology.Key]bool{}
	for _, name := range names.Sorted() {
		if topic := a.Topic(name); topic != nil && topic.IsInternal() {
			setters[topic.Key()] = true
		}
	}
	return setters
}

// warnOfHiddenCounts keeps hiddenCountWarning only in the fixes that it applies to. It reports whether there is such a fix.
func (r *Rule) warnOfHiddenCounts(found []finding.Finding, sizeSetters map[topology.Key]bool) (warned bool) {
	for i, f := range found {
		holds := r.warnOfHiddenCounts(f.Items, sizeSetters)
		if len(f.Items) == 0 {
			holds = slices.ContainsFunc(r.drops(f), func(key topology.Key) bool { return sizeSetters[key] })
		}
		warned = warned || holds
		found[i].Fix = strings.Replace(f.Fix, hiddenCountWarning, "", 1)
		if holds && found[i].Fix != "" {
			found[i].Fix += hiddenCountWarning
		}
	}
	return warned
}
