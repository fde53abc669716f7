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
		Severity: finding.Info,
		Title:    "Records can loop through topics",
		Reason: "A loop is often intended, for example to retry. Each pass is another broker round trip, and Kafka Streams does not " +
			"stop a record that loops forever.",
		Fix: "Check that the loop ends: count the attempts in the record, and send the record to another topic after the last " +
			"attempt. The description does not show such a limit, so the finding remains.",
		Before: `failed.to("jobs-retry");`,
		After: `failed.mapValues(Job::nextAttempt)
      .split()
      .branch((id, job) -> job.attempts() < 5, Branched.withConsumer(s -> s.to("jobs-retry")))
      .defaultBranch(Branched.withConsumer(s -> s.to("jobs-dead")));`,
		Many: "loops through topics",
	},
	Fires:        cases("retry-loop"),
	Silent:       cases("through-a-topic", "foreign-key-join", "one-store-on-both-sides-of-a-repartition"),
	asksForCheck: true,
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
