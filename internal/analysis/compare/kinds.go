package compare

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
)

// kind is a rule of the registry, with what it means for a deploy.
type kind struct {
	*finding.Rule
	deploy deploy
	place  int // among the changes of one severity
}

// deploy is what a kind of change demands of the deploy.
type deploy int

const (
	rolls  deploy = iota // old and new instances can run side by side
	stops                // every instance must stop first
	wipes                // and lose its local state
	resets               // and the application needs a reset, if the change names an internal topic that keeps its name
)

var kindsByID = map[string]*kind{}

func kindOf(change Change) *kind { return kindsByID[change.Kind] }

func register(id string, severity Verdict, deploy deploy, title, reason, many, fix string) *kind {
	rule := &finding.Rule{ID: id, Severity: severity, Title: title, Reason: reason, Fix: fix, Many: many}
	kindsByID[id] = &kind{finding.Register(finding.TwoVersions, rule), deploy, len(kindsByID)}
	return kindsByID[id]
}

const (
	stopAll    = "Stop every instance before you start the new version."
	usePins    = "Keep the old names with the calls in the plan, all at once."
	drainFirst = "Drain it before you stop the old version, and do not roll."

	renameAndReset = "give the store a new name and rebuild it with a reset." + rules.ResetCost

	afterRetentionChange = "When you deploy it, wipe the local state, as the names of the store's files depend on the retention. " +
		"If the window size changes too, give the store a new name: the old windows do not fit the new ones."
)

var (
	prefixChanged = register("prefix-changed", Breaking, stops, "The prefix of the internal topics changes",
		"The application id or a topology's name changes, and with it every internal topic and the committed offsets.",
		"topologies get another prefix.", "Keep the application id, and the topology's name.")
	siteChanged = register("site-changed", Breaking, stops, "The application moves to another site",
		"The application moves to another site, which has neither its internal topics nor its offsets.",
		"applications move to another site.", "Copy its internal topics and offsets there first, or accept that it starts anew.")
	storeRekeyed = register("store-rekeyed", Breaking, resets, "A store gets other keys",
		"A store keeps its name, while its records are keyed or partitioned by something else.",
		"stores keep their names, but get other keys. Their old entries would be in the wrong tasks, or under keys that no longer come.",
		"Keep the key. If the two keys are in fact the same, and so is the partitioner, this is safe. If the key must "+
			"change, "+renameAndReset)
	storeRewired = register("store-rewired", Breaking, resets, "Other records feed a store",
		"A store keeps its name, while other records feed it.",
		"stores would add other records to the state that they have.",
		"Connect it as it was. If the change is meant, "+renameAndReset)
	storeRenamed = register("store-renamed", Breaking, stops, "A store gets another name",
		"A store gets another name, and so an empty changelog.",
		"stores get other names, and would start empty with no error.", usePins)
	storeTakenOver = register("store-taken-over", Breaking, resets, "A store's state passes to another operator",
		"A store's name passes to another operator, with the state in it.",
		"stores would hold the state of another operator.", usePins)
	storeReplaced = register("store-replaced", Breaking, stops, "One store goes while another starts empty",
		"A changelog is lost while another store starts empty, so one may be the other under a new name.",
		"stores go or come in one change. If a new one replaces one that goes, its state is lost.",
		"If the new store replaces the old, give it the old name. If they are unrelated, remove one and add the other in separate deploys.")
	storeAmbiguous = register("store-ambiguous", Breaking, stops, "A generated name may now mean another store",
		"A store keeps its generated name, but the text cannot show that it keeps its operator.",
		"stores keep their generated names, but may now belong to other operators.",
		"If it is another operator, give its store a name of its own. If it is the same, its state is kept: to show that, change what surrounds it in separate deploys.")
	storeKindChanged = register("store-kind-changed", Breaking, resets, "A store becomes another kind of store",
		"A store keeps its name, but its kind or what it restores from changes.",
		"stores change their kind.", "Keep its kind, or "+renameAndReset)
	retentionShortened = register("retention-shortened", Breaking, wipes, "A store keeps its entries for less time",
		"The retention that you state for a store gets shorter, so the store drops entries that it holds now.",
		"stores get a shorter retention.", "Keep the retention, unless you can do without the older entries. "+afterRetentionChange)
	unloggedStoreMoved = register("unlogged-store-moved", Breaking, stops, "A store with no changelog moves to other tasks",
		"A store with no changelog moves to other tasks, whose folders do not hold it.",
		"stores with no changelog move to other tasks, and would start empty.",
		"Keep the sub-topology's id, by building new sources after the existing ones.")
	repartitionRenamed = register("repartition-renamed", Breaking, stops, "A repartition topic gets another name",
		"A repartition topic gets another name, which strands the records in the old one.",
		"repartition topics get other names. Records left in the old ones would never be read.", usePins+" Or drain the old topics first.")
	repartitionTakenOver = register("repartition-taken-over", Breaking, stops, "A repartition topic passes to another operator",
		"A repartition topic passes to another operator, with the records left in it.",
		"repartition topics pass to other operators, which would read the records left in them.",
		"Give each repartition a name that no other has had, or drain the topic first.")
	partitionsChanged = register("partitions-changed", Breaking, resets, "An internal topic needs another size",
		"An internal topic would need another size, and Kafka Streams never resizes one.",
		"internal topics would need another size. The application is expected to fail at start-up.",
		"Keep the count with repartition(Repartitioned.numberOfPartitions(N)) before it, or reset the application."+rules.ResetCost)
	errorAdded = register("error-added", Breaking, stops, "The new version has a new error",
		"The new version has a finding of severity error that the old one does not.",
		"errors are new.", "Analyze the new version for the fixes.")
	groupRefuses = register("group-refuses", Breaking, stops, "The streams group refuses the new topology",
		"Under group.protocol=streams the brokers keep the group's topology, and refuse any other.",
		"topologies would be refused by their group.",
		"Stop every instance, and replace the group as the plan says. That keeps the state and the offsets.")

	keyMayChange = register("key-may-change", Caution, stops, "A store may get other keys",
		"A step came, went or was replaced where it may set a store's key, and the text does not show whether it does.",
		"stores may get other keys.", "If the key stays the same, nothing. If not, "+renameAndReset)
	storeOperatorChanged = register("store-operator-changed", Caution, stops, "Another kind of operator writes a store",
		"Another kind of operator takes over a store's entries.",
		"stores are taken over by another kind of operator.", "Check that the values keep their type and meaning. If they do not, give the store a new name.")
	retentionLengthened = register("retention-lengthened", Caution, wipes, "A store keeps its entries for more time",
		"The retention that you state for a store gets longer. Kafka Streams does not change the config of a changelog that exists.",
		"stores get a longer retention.",
		"Before you deploy, give the changelog the config that topolens provision prints for the new version. "+afterRetentionChange)
	localStateClashes = register("local-state-clashes", Caution, wipes, "Local state does not fit the global stores",
		"What the old version left in state.dir does not fit the new version's global stores.",
		"global stores do not fit what the old version left in state.dir.", "Wipe the local state of every instance, as the plan says.")
	storeVersioned = register("store-versioned", Caution, wipes, "A key-value store becomes a versioned store",
		"A versioned store restores from the changelog of a key-value store, but cannot use its local state.",
		"key-value stores become versioned stores.",
		"Follow Kafka's upgrade note for versioned stores: wipe the local state, and give the changelog the min.compaction.lag.ms "+
			"that topolens provision prints for the new version. It needs no reset.")
	stepCrosses = register("step-crosses-repartition", Caution, stops, "A step moves across a topic",
		"A step moves to the other side of a topic that the application writes and reads, so records left in it would pass the step twice or never.",
		"topics have a step move across them, so records left in them would pass it twice or never.", drainFirst)
	topicRekeyed = register("topic-rekeyed", Caution, stops, "A topic gets other keys",
		"The records in a repartition topic or an output get other keys.",
		"topics get other keys.", "If the key is meant to change, tell those who read the topic; drain it if this application does.")
	routeChanged = register("route-changed", Caution, rolls, "Records take another route",
		"A sink writes another topic, or a step is fed by others than before.",
		"routes lead elsewhere.", "Check that this is meant, and tell those who read what comes out.")
	stepsRewired = register("steps-rewired", Caution, rolls, "Steps change their order",
		"A step has moved, or branches have changed their order.",
		"steps have moved.", "Check that the steps give the same result in their new order.")
	storeRemoved = register("store-removed", Caution, stops, "A store is gone",
		"A store goes, and no other starts empty.",
		"stores are gone, and with them the use of their state.", "Nothing, if that is meant. A changelog stays on the brokers until you delete it.")
	storeAdded = register("store-added", Caution, stops, "A new store starts empty",
		"A store is new, and no changelog is lost.",
		"stores are new.", "If it must cover the past, reset the application."+rules.ResetCost)
	storeRebuilt = register("store-rebuilt", Caution, stops, "A store is filled again from its source topic",
		"A store that restores from its source topic gets another name, and is filled again.",
		"stores get other names, and are filled again from their source topics.", usePins)
	repartitionAdded = register("repartition-added", Caution, stops, "A new repartition topic",
		"A repartition topic is new.",
		"repartition topics are new.", stopAll+" Create the topic and its ACLs first, if the application may not.")
	repartitionRemoved = register("repartition-removed", Caution, stops, "A repartition topic is gone",
		"A repartition topic goes.",
		"repartition topics are gone.", "Drain it before you stop the old version: records left in it are never read. It stays on the brokers until you delete it.")
	partitionsMayChange = register("partitions-may-change", Caution, stops, "An internal topic may need another size",
		"The size of an internal topic follows other topics than before and their counts are unknown, or follows a repartition() "+
			"that may set a count of its own.",
		"internal topics may need another size.",
		"Give the partition counts to settle it. If the size differs, the application fails at start-up.")
	inputAdded = register("input-added", Caution, stops, "A new topic is read",
		"The application reads a topic that it did not.",
		"inputs are new.", "The topic must exist, or the application fails. By default it is read from its earliest offset.")
	inputRemoved = register("input-removed", Caution, stops, "A topic is no longer read",
		"The application no longer reads a topic.",
		"inputs are no longer read.", "Let the old version catch up on it first. What its records have built stays in the stores.")
	outputAdded = register("output-added", Caution, rolls, "A new topic is written",
		"The application writes a topic that it did not.",
		"outputs are new.", "Create the topic, and allow the application to write it, before you deploy.")
	outputRemoved = register("output-removed", Caution, rolls, "A topic is no longer written",
		"The application no longer writes a topic.",
		"outputs are no longer written.", "Tell those who read it.")
	routeAdded = register("route-added", Caution, rolls, "Records take a new route as well",
		"More records reach an output, a step or a store that both versions have.",
		"routes are new.", "Check that this is meant, and tell those who read what comes out.")
	routeRemoved = register("route-removed", Caution, rolls, "Records no longer take a route",
		"Some records no longer reach an output, a step or a store that both versions have.",
		"routes are gone.", "Check that this is meant, and tell those who read what comes out.")
	renumbered = register("sub-topologies-renumbered", Caution, stops, "Sub-topologies get other ids",
		"A sub-topology gets another id. Ids name the tasks and their folders, and old and new instances must agree on them.",
		"sub-topologies get other ids.", stopAll+" Ids follow the order in which sources and repartitions are built: to keep them, build new ones last.")
	storeMoved = register("store-moved", Caution, stops, "A store moves to another sub-topology",
		"A store moves to another sub-topology, and restores in full.",
		"stores move to other sub-topologies, and restore in full.", stopAll+" Allow time for the restore.")
	sourceMoved = register("source-moved", Caution, stops, "A topic is read by another sub-topology",
		"Another sub-topology reads a topic.",
		"topics are read by other sub-topologies.", stopAll)
	protocolChanged = register("protocol-changed", Caution, stops, "The group protocol changes",
		"group.protocol changes, and a group cannot hold members of both protocols.",
		"topologies change their protocol.", stopAll)

	stepsAdded = register("steps-added", Compatible, rolls, "A new stateless step",
		"A stateless step is new, on a route that is as it was.", "stateless steps are new.", "")
	stepsRemoved = register("steps-removed", Compatible, rolls, "A stateless step is gone",
		"A stateless step is gone from a route that is as it was.", "stateless steps are gone.", "")
	stepsReplaced = register("steps-replaced", Compatible, rolls, "A stateless step takes another's place",
		"A stateless step has another name or operator, in the same place.", "stateless steps have another name or operator.", "")
)
