package recording

import (
	"cmp"
	"strings"
)

// Problem is a cause of failure in the cluster, not in a record. Most problems appear at start-up.
type Problem string

// The problems that Topolens recognises in a log.
const (
	WrongPartitions   Problem = "wrong-partitions"
	MissingSource     Problem = "missing-source"
	MissingSink       Problem = "missing-sink"
	NotCopartitioned  Problem = "not-copartitioned"
	TooFewBrokers     Problem = "too-few-brokers"
	TopicDenied       Problem = "topic-denied"
	CreateDenied      Problem = "create-denied"
	GroupDenied       Problem = "group-denied"
	TransactionDenied Problem = "transaction-denied"
	ClusterDenied     Problem = "cluster-denied"
	NotAuthenticated  Problem = "not-authenticated"
	Fenced            Problem = "fenced"
)

// problemSigns has the text that identifies each problem. The message names its topics between the texts after and before.
var problemSigns = []struct {
	problem             Problem
	sign, after, before string
}{
	{WrongPartitions, "Existing internal topic ", "internal topic ", " has invalid"},
	{WrongPartitions, "Existing topic ", "Existing topic ", " has different"},
	{WrongPartitions, "Internal topic ", "Internal topic ", ": expected"},
	{MissingSource, "issing source topics", "[", "]"},
	{MissingSource, "Missing source topic ", "topic ", " duri"},
	{MissingSource, "MissingSourceTopicException", "", ""},
	{MissingSource, "Source topics ", "Source topics ", " are missing"},
	{MissingSource, "INCOMPLETE_SOURCE_TOPIC_METADATA", "", ""},
	{MissingSink, " not present in metadata", "", ""},
	{NotCopartitioned, "not co-partitioned", "[{", "}]"},
	{NotCopartitioned, "do not have the same number of partitions", "[{", "}]"},
	{TooFewBrokers, "InvalidReplicationFactorException", "", ""},
	{TooFewBrokers, "(Unable to replicate", "", ""},
	{CreateDenied, "Unauthorized to CREATE on topics ", "on topics ", ""},
	{TopicDenied, "Not authorized to access topics", "[", "]"},
	{TopicDenied, "TopicAuthorizationException", "", ""},
	{TopicDenied, "Not authorized to read from partition", "", ""},
	{GroupDenied, "Not authorized to access group", "", ""},
	{GroupDenied, "GroupAuthorizationException", "", ""},
	{TransactionDenied, "TransactionalIdAuthorizationException", "", ""},
	{ClusterDenied, "ClusterAuthorizationException", "", ""},
	{NotAuthenticated, "AuthenticationException", "", ""},
	{NotAuthenticated, "failed authentication due to", "", ""},
	{Fenced, "thread is being fenced", "", ""},
	{Fenced, "the producer is fenced", "", ""},
	{Fenced, "ProducerFencedException", "", ""},
	{Fenced, "InvalidProducerEpochException", "", ""},
}

func problemAt(line string) int {
	for _, p := range problemSigns {
		if at := strings.Index(line, p.sign); at >= 0 {
			return at
		}
	}
	return 0
}

func (t *trace) readProblem(line string) {
	if created := wordAfter(line, "Could not create topic "); created != "" {
		t.About = []string{created}
		t.isCreating = true
	}
	for _, p := range problemSigns {
		at := strings.Index(line, p.sign)
		if at < 0 || p.problem == WrongPartitions && !strings.Contains(line[at:], "expected") {
			continue
		}
		// An exception from the user's code may contain any text, so it does not identify a problem.
		if t.Stage == Processing && !strings.Contains(line, "org.apache.kafka.") {
			return
		}
		t.Problem = cmp.Or(t.Problem, p.problem)
		if rest := line[at:]; t.About == nil && p.after != "" && strings.Contains(rest, p.before) {
			for item := range strings.SplitSeq(between(rest, p.after, cmp.Or(p.before, ";")), ",") {
				t.About = append(t.About, wordAfter(" "+strings.TrimSpace(item), " "))
			}
		}
		if p.problem == WrongPartitions {
			t.Expected = parseCount(cmp.Or(wordAfter(line, "expected: "), wordAfter(line, "expected ")))
			t.Actual = parseCount(cmp.Or(wordAfter(line, "actual: "), wordAfter(line, "got "), wordAfter(line, "found ")))
		}
		return
	}
}
