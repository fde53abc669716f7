package running

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/input/recording"
	"topolens/internal/util/words"
)

var problemRules = map[recording.Problem]*finding.Rule{
	recording.WrongPartitions: wrongPartitions, recording.MissingSource: missingSource, recording.MissingSink: missingSink,
	recording.NotCopartitioned: notCopartitioned, recording.TooFewBrokers: tooFewBrokers, recording.NotAuthenticated: notAuthenticated,
	recording.TopicDenied: notAuthorized, recording.CreateDenied: notAuthorized, recording.GroupDenied: notAuthorized,
	recording.TransactionDenied: notAuthorized, recording.ClusterDenied: notAuthorized, recording.Fenced: fenced,
}

func (r *loggedFailure) problemInWords() string {
	topics := "a topic"
	if len(r.About) > 0 {
		topics = words.QuoteList(r.About)
	}
	switch r.Problem {
	case recording.WrongPartitions:
		if r.Expected != nil && r.Actual != nil && len(r.About) > 0 {
			return "It cannot start: the internal topic " + words.Quote(r.About[0]) + " has " +
				words.Count(int(*r.Actual), "partition") + ", and needs " + asInteger(*r.Expected) + "."
		}
		return "It cannot start: the partition count is wrong for " + topics + "."
	case recording.MissingSource:
		return "It cannot start: a source topic is missing, which is " + topics + "."
	case recording.MissingSink:
		return "It cannot write a topic, as the brokers do not have it."
	case recording.NotCopartitioned:
		return "It cannot start: joined topics have different partition counts, among them " + topics + "."
	case recording.TooFewBrokers:
		return "It cannot create its internal topics: replication.factor is more than the brokers can give."
	case recording.TopicDenied:
		return "It is not authorized to use " + topics + "."
	case recording.CreateDenied:
		return "It is not authorized to create " + topics + "."
	case recording.GroupDenied:
		return "It is not authorized to join its group."
	case recording.TransactionDenied:
		return "It is not authorized to use transactions, which exactly-once needs."
	case recording.ClusterDenied:
		return "It is not authorized for an operation on the cluster."
	case recording.Fenced:
		return "A thread was fenced."
	case recording.NotAuthenticated:
		return "The brokers did not accept who it is."
	}
	return ""
}

// fixFor is blank where the rule's own fix will do.
func (report *Report) fixFor(r *loggedFailure) (fix, command string) {
	const all = " topolens provision, or Provision in the page, writes all the ACLs that this topology needs."
	switch r.Problem {
	case recording.TopicDenied:
		return "Grant its principal Read on each topic that it reads, and Write on each that it writes." + all, ""
	case recording.CreateDenied:
		return "Create the internal topics beforehand, or grant its principal Create on the prefix " +
			words.Quote(report.idOrPlaceholder()+"-") + "." + all, ""
	case recording.GroupDenied:
		return "Grant its principal Read on the group " + words.Quote(report.idOrPlaceholder()) + "." + all, ""
	case recording.TransactionDenied:
		return "Grant its principal Write on the transactional ids with the prefix " +
			words.Quote(report.idOrPlaceholder()+"-") + "." + all, ""
	case recording.ClusterDenied:
		return "Brokers before 2.8 want IdempotentWrite on the cluster for each producer. " +
			"The brokers’ authorizer log names the operation.", ""
	}
	if r.Offset != nil && r.Stage != recording.Production {
		command = readRecord(r.Topic, *r.Partition, *r.Offset)
	}
	switch {
	case r.Problem != "" || r.Outcome == recording.Skipped:
	case r.Stage == recording.Production && r.HandlerFailed:
		fix = "Fix the cause, or set a production.exception.handler that skips the records that cannot be sent."
	case r.Stage == recording.Production:
		fix = "Fix the cause: the producer could not send what the processor wrote."
	case r.Stage == "": // a handler is asked only about a record or a punctuator
		fix = "Fix the cause, and start the instance again if it has stopped."
	}
	return fix, command
}
