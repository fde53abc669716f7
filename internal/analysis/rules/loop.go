package rules

import (
	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

var loopRule = Rule{
	Rule: finding.Rule{
		ID:       "topic-loop",
		Severity: finding.Warning,
		Title:    "A loop through topics",
		Reason:   "Every turn is another trip through the brokers, and Kafka Streams does not stop a record that keeps going round.",
		Fix: "Make sure the loop ends: count the attempts in the record, and send it elsewhere after the last. " +
			"The text cannot show that, so the finding stays." + CompareFirst,
		Before: `failed.to("jobs-retry");`,
		After: `failed.mapValues(Job::nextAttempt)
      .split()
      .branch((id, job) -> job.attempts() < 5, Branched.withConsumer(s -> s.to("jobs-retry")))
      .defaultBranch(Branched.withConsumer(s -> s.to("jobs-dead")));`,
		Many: "loops through topics",
	},
	Fires:  cases("retry-loop"),
	Silent: cases("through-a-topic", "foreign-key-join", "one-store-on-both-sides-of-a-repartition"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		for _, loop := range a.Loops {
			found = append(found, finding.Finding{
				Line:     loop[0].Line(),
				Message:  "Records can loop through " + words.QuoteList(topicNames(loop)) + ".",
				Subjects: topology.Keys(loop),
				Name:     loop[0].Name,
			})
		}
		return found
	},
}
