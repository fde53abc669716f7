package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Contradiction is not in All, because it is about Topolens's settings and has no fix in Java.
var Contradiction = &Rule{
	Rule: finding.Rule{
		ID:       "setting-contradicts-snapshot",
		Severity: finding.Warning,
		Title:    "A setting contradicts the snapshot",
		Reason: "A flag, a field in the page or an entry in topolens.yaml says something else about your code than the snapshot. " +
			"Such a setting is usually older than the code. A setting for a store or a topic wins over the snapshot, " +
			"so the sizing and the provisioned topics may be wrong.",
		Fix:  "Remove the setting. Keep it only if the captured run builds the topology differently from production.",
		Many: "settings contradict the snapshot",
	},
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, c := range a.Contradictions() {
			used := "the setting"
			if c.IsIgnored {
				used = "the snapshot"
			}
			found = append(found, finding.Finding{
				Line: c.Line,
				Message: "The setting " + c.Setting + " says " + c.Stated + " for " + words.Quote(c.Name) + ", but the snapshot says " +
					c.Recorded + ". Topolens uses " + used + ".",
				Subjects: []topology.Key{c.Subject},
				Name:     c.Name,
			})
		}
		return found
	},
}

// Contradictions lists the findings of that rule.
func Contradictions(a *analyzer.Analysis) []finding.Finding { return Contradiction.check(a) }
