package gate

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
)

func register(id string, severity finding.Severity, title, reason, fix string) *finding.Rule {
	return finding.Register(finding.Repository, &finding.Rule{ID: id, Severity: severity, Title: title, Reason: reason, Fix: fix})
}

func registerGap(id, title, many, reason, fix string) *finding.Rule {
	rule := register(id, finding.Breaking, title, reason, fix)
	rule.Many = many
	rule.IsOfCluster = true
	return rule
}

var (
	outputStillRead = register("output-still-read", finding.Breaking, "Another application still reads an output that is removed",
		"The reading application gets no more records, and Kafka reports no error.",
		"Move the readers to another topic first, or write to both topics for a while. "+
			"If another producer writes to the topic, add that producer to topolens.yaml and list the topic under writes.")
	rekeyedForReaders = register("rekeyed-for-readers", finding.Caution, "The keys may change in an output that other applications read",
		"The joins and stores of the reading applications depend on the keys.",
		"Check that each reader works with the new keys, or write to a new topic.")
	applicationRemoved = register("application-removed", finding.Caution, "An application is no longer listed",
		"No topolens.yaml lists the application any more, but it may still be running.",
		"If the application has only moved, list it again. If it is retired, keep its internal topics and its consumer group for now: "+
			"they are the only copy of its state and offsets. "+
			"Delete them only when the group has no members and nothing reads the topics.")
	storeChangesApplication = register("store-changes-application", finding.Breaking, "A store moves to another application",
		"Changelog topics and offsets belong to one application id, so the other application starts without them.",
		"Keep the store in its current application. If the store can start empty, or the two stores are unrelated, accept this change.")
	inputResized = register("input-resized", finding.Caution, "The partition count of an input changes",
		"Keys then go to different tasks, which do not have the state for those keys.",
		"If no store keeps state by the keys of this input, do nothing. "+
			"Otherwise keep the old partition count, because only a reset would rebuild the store."+rules.ResetCost)
	cannotRoll = register("cannot-roll", finding.Breaking, "The change does not allow a rolling deploy",
		"The application has rolling-deploy set in topolens.yaml, but its old and new instances cannot run at the same time.",
		"Avoid the changes that require you to stop all instances. "+
			"Or accept this change, and turn off the automatic deploy for this release.")
	mayBeCut = register("description-may-be-cut", finding.Breaking, "A description may be truncated",
		"A description that is truncated between two sub-topologies looks complete. Topolens cannot check the missing part.",
		"Run topolens capture again, or the test that writes the description. "+
			"If you did remove the last part of the topology, accept this change.")
	factsLost = register("facts-lost", finding.Breaking, "The change loses facts that the base commit’s snapshot has",
		"Topolens compares only the facts that both versions have. A snapshot that becomes a plain description is breaking, "+
			"and a fact that becomes unknown is a caution.",
		"Run topolens capture again, and commit the whole file. Delete any test that still writes the output of describe() to that file. "+
			"If you no longer want snapshots, accept this change.")
	partitionsLowered = register("partitions-lowered", finding.Breaking, "A manifest lowers the partition count of a topic",
		"Kafka cannot remove partitions from a topic, so the manifest cannot be applied.",
		"Keep the old count. For fewer partitions, create a new topic.")
	outputResized = register("output-resized", finding.Caution, "The partition count of an output changes",
		"A key then goes to another partition than its earlier records, which affects the readers of the topic.",
		"Check that no reader keeps state by key, joins the topic or needs the order of a key’s records, and that the topic is not "+
			"compacted. Otherwise keep the old count, or write to a new topic.")
	topicMissing = registerGap("topic-missing", "The cluster files lack a topic that the application needs",
		"topics are missing from the cluster files",
		"Kafka Streams creates only its internal topics, and only if an ACL allows that. Without a topic, the application stops.",
		"Add the topic’s manifest, or create the topic and save the output of kafka-topics.sh again. "+
			"If another team owns the topic, ignore the finding.")
	aclMissing = registerGap("acl-missing", "The cluster files lack an ACL that the application needs",
		"resources lack an ACL in the cluster files",
		"The broker refuses the request, and the application stops with an authorization exception.",
		"Add the ACL to the KafkaUser, or create the ACL and save the output of kafka-acls.sh again.")
	alreadyMissing = register("already-missing", finding.Warning, "The base commit already lacks a topic or an ACL",
		"This does not fail the check, but either the application cannot run or the cluster files are incomplete.",
		"Run topolens check --no-base to see the effect, and what to add. If the real cluster has it, ignore that finding.")
	clusterNotChecked = register("cluster-not-checked", finding.Warning, "Some topics or ACLs could not be checked",
		"A missing topic or ACL of this kind would pass the check.", "Add the missing file or setting to topolens.yaml.")
	capturedIDDiffers = register("captured-id-differs", finding.Warning, "A snapshot has another application id than topolens.yaml",
		"Topolens assumes that a test made up the snapshot’s id, so it does not notice if the real id changes later.",
		"Let your tests use the application.id of production, or pass that id to topolens capture --app-id.")
	notChecked = register("not-checked", finding.Warning, "A subfolder has its own topolens.yaml",
		"This check does not cover the applications in that file.",
		"Move those applications into the topolens.yaml that you check, or check the subfolder in a separate job.")
	notListed = register("not-listed", finding.Warning, "A description is not listed in any topolens.yaml",
		"The change adds or edits the description, but Topolens does not check it.",
		"If the description belongs to an application, add it with topolens init --app-id ID FILE.")
	unusedEntry = register("unused-entry", finding.Warning, "A setting, an ignore entry or an acceptance matches nothing",
		"The entry has a typo, or it refers to something that no longer exists.", "Correct the entry, or delete it.")
	gateLoosened = register("gate-loosened", finding.Warning, "The change makes the check less strict",
		"After the merge, changes that fail the check today may pass.",
		"If this is intended, ask a reviewer to approve it. Otherwise restore the setting.")
)
