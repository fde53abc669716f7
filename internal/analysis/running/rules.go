package running

import (
	"slices"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
)

// Question is one of those that a report answers.
type Question int

// The questions, and the files themselves.
const (
	Failed Question = iota
	Slow
	Cost
	Drifted
	AboutFiles
)

var questions = map[string]Question{}

// QuestionOf says where a finding belongs. One about the topology itself is about its cost, or else an error that the real counts show.
func QuestionOf(f finding.Finding) Question {
	if question, isOwn := questions[f.Kind]; isOwn {
		return question
	}
	if f.Severity == finding.Error {
		return Drifted
	}
	return Cost
}

// About lists the findings of one question.
func (report *Report) About(question Question) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(report.Findings), func(f finding.Finding) bool { return QuestionOf(f) != question })
}

func register(question Question, id string, severity finding.Severity, title, reason, fix string) *finding.Rule {
	questions[id] = question
	return finding.Register(finding.Running, &finding.Rule{ID: id, Severity: severity, Title: title, Reason: reason, Fix: fix})
}

var (
	taskFailed = register(Failed, "task-failed", finding.Error, "An exception that nothing handled",
		"The record stays where it is, so whichever thread takes on the task meets it again.",
		"Fix the exception in this processor, or set an exception handler that skips such records or sends them to a dead-letter topic.")
	recordsSkipped = register(Failed, "records-skipped", finding.Warning, "Records that a handler skipped",
		"They are missing from every store and output after that step.", "Mend the producer or the step, and send those records again.")
	fenced = register(Failed, "producer-fenced", finding.Warning, "A thread was fenced",
		"Its transaction timed out, or it missed a rebalance. "+
			"Kafka Streams closes its tasks, rejoins the group, and does the uncommitted work again.",
		"Find why the thread is slow: a slow processor or punctuator, a long garbage collection, or the network. "+
			"If the work needs the time, raise transaction.timeout.ms and max.poll.interval.ms. "+
			"No exception handler helps, as Kafka does not ask one.")
	unrecognised = register(Failed, "unrecognised-log-entry", finding.Warning, "An error or warning that Topolens does not recognise",
		"Kafka Streams or one of its clients logged it, so it may be the cause of the trouble.",
		"Open the log at that line, and read the entry.")
	unsureFailure = register(Failed, "failure-of-unknown-application", finding.Error, "A failure that may be another application’s",
		"The log has lines of several clients, and nothing shows which application this entry belongs to.",
		"Open the log at that line. To settle it, add the table of the group’s members, "+
			"or put the thread’s name (%t) into the log’s layout.")
	wrongPartitions = register(Failed, "wrong-partitions", finding.Error, "An internal topic has the wrong partition count",
		"Kafka Streams never resizes an internal topic. It needs another size when an input has been given more partitions.",
		"If a new version changed the count, roll it back. "+
			"If an input was given more partitions, stop every instance and reset the application: "+
			"topolens provision --format reset, or Clean-up in the page."+
			rules.ResetCost+" Adding partitions to a changelog would leave its keys in the wrong tasks.")
	missingSource = register(Failed, "missing-source-topic", finding.Error, "A source topic does not exist",
		"Kafka Streams creates only its internal topics, and assigns no task while an input is missing.",
		"Create the topic, or correct its name or bootstrap.servers. "+
			"A topic that the principal may not describe looks missing too, under a pattern.")
	missingSink = register(Failed, "missing-output-topic", finding.Error, "An output topic does not exist",
		"The producer waits for it until task.timeout.ms has passed.", "Create the topic, or correct its name.")
	notCopartitioned = register(Failed, "not-copartitioned", finding.Error, "Joined topics differ in their partitions",
		"A join needs each key in the same partition of both sides.",
		"Call repartition() on one side before the join, or give the topics one partition count.")
	tooFewBrokers = register(Failed, "too-few-brokers", finding.Error, "The replication factor cannot be met",
		"Each replica needs a broker of its own.", "Lower replication.factor, or set it to -1 for the brokers’ default.")
	notAuthorized = register(Failed, "not-authorized", finding.Error, "An ACL is missing",
		"The brokers know the principal, and deny it a topic, its group or its transactions.", "Grant what topolens provision lists.")
	notAuthenticated = register(Failed, "not-authenticated", finding.Error, "The brokers refuse the client",
		"The credentials, the mechanism or the certificates do not fit the listener.",
		"Check security.protocol, sasl.mechanism, and the credentials or the trust store.")

	lagging = register(Slow, "lag", finding.Warning, "A topic lags",
		"Records wait there, so results are late. Past the topic’s retention they are lost.",
		"Take the lag again in a minute. If it grows, find what holds up the sub-topology that reads it.")
	skewed = register(Slow, "skewed-partitions", finding.Warning, "One partition has far more than the others",
		"One thread reads each partition, so the largest sets the pace, however many instances there are.",
		"Choose a key with more values, or aggregate in two steps: first by the key with a random suffix, and then by the key.")
	idleThreads = register(Slow, "idle-threads", finding.Info, "Threads with no active task",
		"They hold standbys or nothing, and make nothing faster.", "Run fewer, unless they are there to take over.")
	pollTimeout = register(Slow, "poll-timeout", finding.Warning, "A thread was put out of the group",
		"It took longer than max.poll.interval.ms between two polls. Its tasks move, and what it had not committed is done again.",
		"Find the slow step or punctuator. Until then, lower max.poll.records or raise max.poll.interval.ms.")
	droppedRecords = register(Slow, "dropped-records", finding.Warning, "Records that a task dropped",
		"Kafka Streams drops those that come after a window’s grace period, that lack a key where one is needed, or that a handler skips.",
		"Look for “Skipping record” in the log, which says why.")

	leftoverTopic = register(Drifted, "leftover-topic", finding.Warning, "An internal topic that is no longer used",
		"Kafka Streams never deletes a topic, and a changelog or a repartition topic may never expire.",
		"Delete it only if no other version has been deployed since those files were taken, and you will not roll back. "+
			"A changelog holds the only copy of a former store.")
	unclearOwner = register(Drifted, "unclear-owner", finding.Info, "A topic that may be in use",
		"Its name suggests a leftover of this application. But a name does not prove whose a topic is, or that nothing uses it.",
		"Do not delete it until you know who reads and writes it.")
	missingTopic = register(Drifted, "missing-topic", finding.Warning, "A topic that the cluster lacks",
		"The topology needs it. A listing has only the topics that its principal may describe.",
		"If the application may not create its topics, provision them: topolens provision, or Provision in the page.")
	losesState = register(Drifted, "changelog-loses-state", finding.Error, "A changelog whose cleanup.policy loses state",
		"A store is rebuilt from its changelog whenever its task moves. Kafka Streams sets a topic’s config only when it creates it.",
		"Set cleanup.policy to compact. What has gone does not come back.")
	losesRecords = register(Drifted, "repartition-loses-records", finding.Error, "A repartition topic that drops records",
		"Kafka Streams needs each record until it has read it, and then purges it by itself.",
		"Set cleanup.policy to delete, with no limit on its retention.")

	foreignFile = register(AboutFiles, "other-application", finding.Warning, "A file of another application",
		"Its figures would be wrong for this topology.", "Take it out, or give the application id of the one that you mean.")
	severalDescriptions = register(AboutFiles, "several-descriptions", finding.Error, "Several descriptions could be the application’s",
		"With the wrong one, the application’s own topics would look unused.",
		"Give only the description of the deployed version, or list each file under its application in topolens.yaml.")
	unreadFile = register(AboutFiles, "unread-file", finding.Warning, "A file or a table that cannot be read",
		"What it shows is missing from the answers, so no topic gets a delete command.",
		"Correct it, or leave it out. Write the output of each tool to a file of its own.")
	filesDisagree = register(AboutFiles, "contradicting-files", finding.Warning, "Files that contradict each other",
		"They are of different times, clusters or versions.", "Take them again, one right after the other.")
)
