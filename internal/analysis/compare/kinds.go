package compare

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
)

// kind is a rule of the registry, with what it means for a deploy.
type kind struct {
	*finding.Rule
	deploy deployNeed
	rank   int // orders the changes of one severity
}

// deployNeed is what a kind of change demands of the deploy.
type deployNeed int

const (
	canRoll    deployNeed = iota // old and new instances can run side by side
	needsStop                    // every instance must stop first
	needsWipe                    // and lose its local state
	needsReset                   // and the application needs a reset, if the change names an internal topic that keeps its name
)

var kindsByID = map[string]*kind{}

func kindOf(change Change) *kind { return kindsByID[change.Kind] }

func register(deploy deployNeed, rule *finding.Rule) *kind {
	k := &kind{Rule: finding.Register(finding.TwoVersions, rule), deploy: deploy, rank: len(kindsByID)}
	kindsByID[rule.ID] = k
	return k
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
	prefixChanged = register(needsStop, &finding.Rule{
		ID:       "prefix-changed",
		Severity: Breaking,
		Title:    "The prefix of the internal topics changes",
		Reason:   "The application id or a topology's name changes, and with it every internal topic and the committed offsets.",
		Many:     "topologies get another prefix.",
		Fix:      "Keep the application id, and the topology's name.",
	})
	siteChanged = register(needsStop, &finding.Rule{
		ID:       "site-changed",
		Severity: Breaking,
		Title:    "The application moves to another site",
		Reason:   "The application moves to another site, which has neither its internal topics nor its offsets.",
		Many:     "applications move to another site.",
		Fix:      "Copy its internal topics and offsets there first, or accept that it starts anew.",
	})
	storeRekeyed = register(needsReset, &finding.Rule{
		ID:       "store-rekeyed",
		Severity: Breaking,
		Title:    "A store gets other keys",
		Reason:   "A store keeps its name, while its records are keyed or partitioned by something else.",
		Many: "stores keep their names, but get other keys. " +
			"Their old entries would be in the wrong tasks, or under keys that no longer come.",
		Fix: "Keep the key. If the two keys are in fact the same, and so is the partitioner, this is safe. If the key must change, " +
			renameAndReset,
	})
	storeRewired = register(needsReset, &finding.Rule{
		ID:       "store-rewired",
		Severity: Breaking,
		Title:    "Other records feed a store",
		Reason:   "A store keeps its name, while other records feed it.",
		Many:     "stores would add other records to the state that they have.",
		Fix:      "Connect it as it was. If the change is meant, " + renameAndReset,
	})
	storeRenamed = register(needsStop, &finding.Rule{
		ID:       "store-renamed",
		Severity: Breaking,
		Title:    "A store gets another name",
		Reason:   "A store gets another name, and so an empty changelog.",
		Many:     "stores get other names, and would start empty with no error.",
		Fix:      usePins,
	})
	storeTakenOver = register(needsReset, &finding.Rule{
		ID:       "store-taken-over",
		Severity: Breaking,
		Title:    "A store's state passes to another operator",
		Reason:   "A store's name passes to another operator, with the state in it.",
		Many:     "stores would hold the state of another operator.",
		Fix:      usePins,
	})
	storeReplaced = register(needsStop, &finding.Rule{
		ID:       "store-replaced",
		Severity: Breaking,
		Title:    "One store goes while another starts empty",
		Reason:   "A changelog is lost while another store starts empty, so one may be the other under a new name.",
		Many:     "stores go or come in one change. If a new one replaces one that goes, its state is lost.",
		Fix: "If the new store replaces the old, give it the old name. " +
			"If they are unrelated, remove one and add the other in separate deploys.",
	})
	storeAmbiguous = register(needsStop, &finding.Rule{
		ID:       "store-ambiguous",
		Severity: Breaking,
		Title:    "A generated name may now mean another store",
		Reason:   "A store keeps its generated name, but the text cannot show that it keeps its operator.",
		Many:     "stores keep their generated names, but may now belong to other operators.",
		Fix: "If it is another operator, give its store a name of its own. " +
			"If it is the same, its state is kept: to show that, change what surrounds it in separate deploys.",
	})
	storeKindChanged = register(needsReset, &finding.Rule{
		ID:       "store-kind-changed",
		Severity: Breaking,
		Title:    "A store becomes another kind of store",
		Reason:   "A store keeps its name, but its kind or what it restores from changes.",
		Many:     "stores change their kind.",
		Fix:      "Keep its kind, or " + renameAndReset,
	})
	retentionShortened = register(needsWipe, &finding.Rule{
		ID:       "retention-shortened",
		Severity: Breaking,
		Title:    "A store keeps its entries for less time",
		Reason:   "The retention that you state for a store gets shorter, so the store drops entries that it holds now.",
		Many:     "stores get a shorter retention.",
		Fix:      "Keep the retention, unless you can do without the older entries. " + afterRetentionChange,
	})
	unloggedStoreMoved = register(needsStop, &finding.Rule{
		ID:       "unlogged-store-moved",
		Severity: Breaking,
		Title:    "A store with no changelog moves to other tasks",
		Reason:   "A store with no changelog moves to other tasks, whose folders do not hold it.",
		Many:     "stores with no changelog move to other tasks, and would start empty.",
		Fix:      "Keep the sub-topology's id, by building new sources after the existing ones.",
	})
	repartitionRenamed = register(needsStop, &finding.Rule{
		ID:       "repartition-renamed",
		Severity: Breaking,
		Title:    "A repartition topic gets another name",
		Reason:   "A repartition topic gets another name, which strands the records in the old one.",
		Many:     "repartition topics get other names. Records left in the old ones would never be read.",
		Fix:      usePins + " Or drain the old topics first.",
	})
	repartitionTakenOver = register(needsStop, &finding.Rule{
		ID:       "repartition-taken-over",
		Severity: Breaking,
		Title:    "A repartition topic passes to another operator",
		Reason:   "A repartition topic passes to another operator, with the records left in it.",
		Many:     "repartition topics pass to other operators, which would read the records left in them.",
		Fix:      "Give each repartition a name that no other has had, or drain the topic first.",
	})
	partitionsChanged = register(needsReset, &finding.Rule{
		ID:       "partitions-changed",
		Severity: Breaking,
		Title:    "An internal topic needs another size",
		Reason:   "An internal topic would need another size, and Kafka Streams never resizes one.",
		Many:     "internal topics would need another size. The application is expected to fail at start-up.",
		Fix: "Keep the count with repartition(Repartitioned.numberOfPartitions(N)) before it, or reset the application." +
			rules.ResetCost,
	})
	errorAdded = register(needsStop, &finding.Rule{
		ID:       "error-added",
		Severity: Breaking,
		Title:    "The new version has a new error",
		Reason:   "The new version has a finding of severity error that the old one does not.",
		Many:     "errors are new.",
		Fix:      "Analyze the new version for the fixes.",
	})
	groupRefuses = register(needsStop, &finding.Rule{
		ID:       "group-refuses",
		Severity: Breaking,
		Title:    "The streams group refuses the new topology",
		Reason:   "Under group.protocol=streams the brokers keep the group's topology, and refuse any other.",
		Many:     "topologies would be refused by their group.",
		Fix:      "Stop every instance, and replace the group as the plan says. That keeps the state and the offsets.",
	})

	keyMayChange = register(needsStop, &finding.Rule{
		ID:       "key-may-change",
		Severity: Caution,
		Title:    "A store may get other keys",
		Reason:   "A step came, went or was replaced where it may set a store's key, and the text does not show whether it does.",
		Many:     "stores may get other keys.",
		Fix:      "If the key stays the same, nothing. If not, " + renameAndReset,
	})
	storeOperatorChanged = register(needsStop, &finding.Rule{
		ID:       "store-operator-changed",
		Severity: Caution,
		Title:    "Another kind of operator writes a store",
		Reason:   "Another kind of operator takes over a store's entries.",
		Many:     "stores are taken over by another kind of operator.",
		Fix:      "Check that the values keep their type and meaning. If they do not, give the store a new name.",
	})
	retentionLengthened = register(needsWipe, &finding.Rule{
		ID:       "retention-lengthened",
		Severity: Caution,
		Title:    "A store keeps its entries for more time",
		Reason: "The retention that you state for a store gets longer. " +
			"Kafka Streams does not change the config of a changelog that exists.",
		Many: "stores get a longer retention.",
		Fix: "Before you deploy, give the changelog the config that topolens provision prints for the new version. " +
			afterRetentionChange,
	})
	localStateClashes = register(needsWipe, &finding.Rule{
		ID:       "local-state-clashes",
		Severity: Caution,
		Title:    "Local state does not fit the global stores",
		Reason:   "What the old version left in state.dir does not fit the new version's global stores.",
		Many:     "global stores do not fit what the old version left in state.dir.",
		Fix:      "Wipe the local state of every instance, as the plan says.",
	})
	storeVersioned = register(needsWipe, &finding.Rule{
		ID:       "store-versioned",
		Severity: Caution,
		Title:    "A key-value store becomes a versioned store",
		Reason:   "A versioned store restores from the changelog of a key-value store, but cannot use its local state.",
		Many:     "key-value stores become versioned stores.",
		Fix: "Follow Kafka's upgrade note for versioned stores: " +
			"wipe the local state, and give the changelog the min.compaction.lag.ms " +
			"that topolens provision prints for the new version. It needs no reset.",
	})
	stepCrosses = register(needsStop, &finding.Rule{
		ID:       "step-crosses-repartition",
		Severity: Caution,
		Title:    "A step moves across a topic",
		Reason: "A step moves to the other side of a topic that the application writes and reads, " +
			"so records left in it would pass the step twice or never.",
		Many: "topics have a step move across them, so records left in them would pass it twice or never.",
		Fix:  drainFirst,
	})
	topicRekeyed = register(needsStop, &finding.Rule{
		ID:       "topic-rekeyed",
		Severity: Caution,
		Title:    "A topic gets other keys",
		Reason:   "The records in a repartition topic or an output get other keys.",
		Many:     "topics get other keys.",
		Fix:      "If the key is meant to change, tell those who read the topic; drain it if this application does.",
	})
	routeChanged = register(canRoll, &finding.Rule{
		ID:       "route-changed",
		Severity: Caution,
		Title:    "Records take another route",
		Reason:   "A sink writes another topic, or a step is fed by others than before.",
		Many:     "routes lead elsewhere.",
		Fix:      "Check that this is meant, and tell those who read what comes out.",
	})
	stepsRewired = register(canRoll, &finding.Rule{
		ID:       "steps-rewired",
		Severity: Caution,
		Title:    "Steps change their order",
		Reason:   "A step has moved, or branches have changed their order.",
		Many:     "steps have moved.",
		Fix:      "Check that the steps give the same result in their new order.",
	})
	storeRemoved = register(needsStop, &finding.Rule{
		ID:       "store-removed",
		Severity: Caution,
		Title:    "A store is gone",
		Reason:   "A store goes, and no other starts empty.",
		Many:     "stores are gone, and with them the use of their state.",
		Fix:      "Nothing, if that is meant. A changelog stays on the brokers until you delete it.",
	})
	storeAdded = register(needsStop, &finding.Rule{
		ID:       "store-added",
		Severity: Caution,
		Title:    "A new store starts empty",
		Reason:   "A store is new, and no changelog is lost.",
		Many:     "stores are new.",
		Fix:      "If it must cover the past, reset the application." + rules.ResetCost,
	})
	storeRebuilt = register(needsStop, &finding.Rule{
		ID:       "store-rebuilt",
		Severity: Caution,
		Title:    "A store is filled again from its source topic",
		Reason:   "A store that restores from its source topic gets another name, and is filled again.",
		Many:     "stores get other names, and are filled again from their source topics.",
		Fix:      usePins,
	})
	repartitionAdded = register(needsStop, &finding.Rule{
		ID:       "repartition-added",
		Severity: Caution,
		Title:    "A new repartition topic",
		Reason:   "A repartition topic is new.",
		Many:     "repartition topics are new.",
		Fix:      stopAll + " Create the topic and its ACLs first, if the application may not.",
	})
	repartitionRemoved = register(needsStop, &finding.Rule{
		ID:       "repartition-removed",
		Severity: Caution,
		Title:    "A repartition topic is gone",
		Reason:   "A repartition topic goes.",
		Many:     "repartition topics are gone.",
		Fix: "Drain it before you stop the old version: records left in it are never read. " +
			"It stays on the brokers until you delete it.",
	})
	partitionsMayChange = register(needsStop, &finding.Rule{
		ID:       "partitions-may-change",
		Severity: Caution,
		Title:    "An internal topic may need another size",
		Reason: "The size of an internal topic follows other topics than before and their counts are unknown, " +
			"or follows a repartition() that may set a count of its own.",
		Many: "internal topics may need another size.",
		Fix:  "Give the partition counts to settle it. If the size differs, the application fails at start-up.",
	})
	inputAdded = register(needsStop, &finding.Rule{
		ID:       "input-added",
		Severity: Caution,
		Title:    "A new topic is read",
		Reason:   "The application reads a topic that it did not.",
		Many:     "inputs are new.",
		Fix:      "The topic must exist, or the application fails. By default it is read from its earliest offset.",
	})
	inputRemoved = register(needsStop, &finding.Rule{
		ID:       "input-removed",
		Severity: Caution,
		Title:    "A topic is no longer read",
		Reason:   "The application no longer reads a topic.",
		Many:     "inputs are no longer read.",
		Fix:      "Let the old version catch up on it first. What its records have built stays in the stores.",
	})
	outputAdded = register(canRoll, &finding.Rule{
		ID:       "output-added",
		Severity: Caution,
		Title:    "A new topic is written",
		Reason:   "The application writes a topic that it did not.",
		Many:     "outputs are new.",
		Fix:      "Create the topic, and allow the application to write it, before you deploy.",
	})
	outputRemoved = register(canRoll, &finding.Rule{
		ID:       "output-removed",
		Severity: Caution,
		Title:    "A topic is no longer written",
		Reason:   "The application no longer writes a topic.",
		Many:     "outputs are no longer written.",
		Fix:      "Tell those who read it.",
	})
	routeAdded = register(canRoll, &finding.Rule{
		ID:       "route-added",
		Severity: Caution,
		Title:    "Records take a new route as well",
		Reason:   "More records reach an output, a step or a store that both versions have.",
		Many:     "routes are new.",
		Fix:      "Check that this is meant, and tell those who read what comes out.",
	})
	routeRemoved = register(canRoll, &finding.Rule{
		ID:       "route-removed",
		Severity: Caution,
		Title:    "Records no longer take a route",
		Reason:   "Some records no longer reach an output, a step or a store that both versions have.",
		Many:     "routes are gone.",
		Fix:      "Check that this is meant, and tell those who read what comes out.",
	})
	renumbered = register(needsStop, &finding.Rule{
		ID:       "sub-topologies-renumbered",
		Severity: Caution,
		Title:    "Sub-topologies get other ids",
		Reason:   "A sub-topology gets another id. Ids name the tasks and their folders, and old and new instances must agree on them.",
		Many:     "sub-topologies get other ids.",
		Fix:      stopAll + " Ids follow the order in which sources and repartitions are built: to keep them, build new ones last.",
	})
	storeMoved = register(needsStop, &finding.Rule{
		ID:       "store-moved",
		Severity: Caution,
		Title:    "A store moves to another sub-topology",
		Reason:   "A store moves to another sub-topology, and restores in full.",
		Many:     "stores move to other sub-topologies, and restore in full.",
		Fix:      stopAll + " Allow time for the restore.",
	})
	sourceMoved = register(needsStop, &finding.Rule{
		ID:       "source-moved",
		Severity: Caution,
		Title:    "A topic is read by another sub-topology",
		Reason:   "Another sub-topology reads a topic.",
		Many:     "topics are read by other sub-topologies.",
		Fix:      stopAll,
	})
	protocolChanged = register(needsStop, &finding.Rule{
		ID:       "protocol-changed",
		Severity: Caution,
		Title:    "The group protocol changes",
		Reason:   "group.protocol changes, and a group cannot hold members of both protocols.",
		Many:     "topologies change their protocol.",
		Fix:      stopAll,
	})

	stepsAdded = register(canRoll, &finding.Rule{
		ID:       "steps-added",
		Severity: Compatible,
		Title:    "A new stateless step",
		Reason:   "A stateless step is new, on a route that is as it was.",
		Many:     "stateless steps are new.",
	})
	stepsRemoved = register(canRoll, &finding.Rule{
		ID:       "steps-removed",
		Severity: Compatible,
		Title:    "A stateless step is gone",
		Reason:   "A stateless step is gone from a route that is as it was.",
		Many:     "stateless steps are gone.",
	})
	stepsReplaced = register(canRoll, &finding.Rule{
		ID:       "steps-replaced",
		Severity: Compatible,
		Title:    "A stateless step takes another's place",
		Reason:   "A stateless step has another name or operator, in the same place.",
		Many:     "stateless steps have another name or operator.",
	})
)
