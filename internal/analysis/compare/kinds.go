package compare

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
)

// kind is a rule about a change, with what that change requires of the deploy.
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
	needsWipe                    // as needsStop, and the local state must be deleted
	needsReset                   // as needsStop, and a reset is needed if the change names an internal topic that keeps its name
	// mayNeedReset is as needsStop. If the change is breaking, the user must check whether its stores need a reset.
	mayNeedReset
)

var kindsByID = map[string]*kind{}

func kindOf(change Change) *kind { return kindsByID[change.Kind] }

func register(deploy deployNeed, rule *finding.Rule) *kind {
	k := &kind{Rule: finding.Register(finding.TwoVersions, rule), deploy: deploy, rank: len(kindsByID)}
	kindsByID[rule.ID] = k
	return k
}

const (
	stopAll    = "Do not use a rolling deploy."
	drainFirst = "Drain the topic before you stop the old version, and do not use a rolling deploy."

	renameAndReset = "give the store a new name and rebuild it with a reset." + rules.ResetCost

	deleteForRetention = "When you deploy, delete the local state. The names of the store's files depend on the retention, " +
		"so the new version can silently miss them."
	afterRetentionChange = deleteForRetention +
		" If the window size changes too, give the store a new name, because the old windows do not match the new windows."
)

var (
	prefixChanged = register(needsStop, &finding.Rule{
		ID:       "prefix-changed",
		Severity: Breaking,
		Title:    "The prefix of the internal topics changes",
		Reason: "The application id or the name of a topology changes. Every internal topic gets a new name, " +
			"and a new id has no committed offsets.",
		Many: "topologies get a different prefix for their internal topics.",
		Fix:  "Keep the application id and the name of the topology.",
	})
	siteChanged = register(needsStop, &finding.Rule{
		ID:       "site-changed",
		Severity: Breaking,
		Title:    "The application moves to another site",
		Reason:   "The new site has neither the internal topics nor the committed offsets of the application.",
		Many:     "applications move to another site.",
		Fix:      "Copy the internal topics and the offsets to the new site first, or accept that the application starts with no state.",
	})
	storeRekeyed = register(needsReset, &finding.Rule{
		ID:       "store-rekeyed",
		Severity: Breaking,
		Title:    "A store gets different keys",
		Reason:   "A store keeps its name, but its records get a different key or are partitioned differently.",
		Many: "stores keep their names, but get different keys. Their old entries would be in the wrong tasks, " +
			"or under keys that no longer arrive.",
		Fix: "Keep the old key. If the old and the new key are really the same, and the partitioner is too, this change is safe. " +
			"If the key must change, " + renameAndReset,
	})
	storeRewired = register(needsReset, &finding.Rule{
		ID:       "store-rewired",
		Severity: Breaking,
		Title:    "A store is fed from different records",
		Reason:   "A store keeps its name, but is fed from different records.",
		Many:     "stores would mix different records into their existing state.",
		Fix:      "Feed the store from the same records as before. If the change is intended, " + renameAndReset,
	})
	storeRenamed = register(needsStop, &finding.Rule{
		ID:       "store-renamed",
		Severity: Breaking,
		Title:    "A store is renamed",
		Reason:   "A renamed store gets a new, empty changelog topic.",
		Many:     "stores are renamed, and would start empty with no error.",
		Fix:      "Keep the old store names with the calls in the deploy plan.",
	})
	storeTakenOver = register(needsReset, &finding.Rule{
		ID:       "store-taken-over",
		Severity: Breaking,
		Title:    "A different operator gets the state of a store",
		Reason:   "The name of a store now belongs to a different operator, which would use the old state.",
		Many:     "stores would contain the state of a different operator.",
		Fix:      "Give each store its old name again with the calls in the deploy plan.",
	})
	storeReplaced = register(needsStop, &finding.Rule{
		ID:       "store-replaced",
		Severity: Breaking,
		Title:    "One store is removed, and another starts empty",
		Reason:   "A store with a changelog is removed, and a new store starts empty. The new store may be the old store with a new name.",
		Many:     "stores are removed or added in one change. If a new store replaces a removed store, the state is lost.",
		Fix: "If the new store replaces the old store, give it the old name. If they are unrelated, remove one and add the other " +
			"in separate deploys.",
	})
	storeAmbiguous = register(needsStop, &finding.Rule{
		ID:       "store-ambiguous",
		Severity: Breaking,
		Title:    "A generated name may now belong to a different store",
		Reason:   "A store keeps its generated name, but the descriptions do not show whether it still belongs to the same operator.",
		Many:     "stores keep their generated names, but may now belong to different operators.",
		Fix: "If it is a different operator, give its store an explicit name. If it is the same operator, the state is kept. " +
			"To let Topolens confirm that, change the operators around it in separate deploys.",
	})
	storeKindChanged = register(needsReset, &finding.Rule{
		ID:       "store-kind-changed",
		Severity: Breaking,
		Title:    "A store changes its kind",
		Reason:   "A store keeps its name, but changes its kind or the topic that it restores from.",
		Many:     "stores change their kind.",
		Fix:      "Keep the old kind of store, or " + renameAndReset,
	})
	retentionShortened = register(needsWipe, &finding.Rule{
		ID:       "retention-shortened",
		Severity: Breaking,
		Title:    "The retention of a store gets shorter",
		Reason:   "A store gets a shorter retention, so the store drops entries that it has now.",
		Many:     "stores get a shorter retention.",
		Fix:      "Keep the retention, unless you do not need the older entries. " + afterRetentionChange,
	})
	unloggedStoreMoved = register(needsStop, &finding.Rule{
		ID:       "unlogged-store-moved",
		Severity: Breaking,
		Title:    "A store with no changelog moves to different tasks",
		Reason:   "A store with no changelog moves to different tasks, which cannot restore it.",
		Many:     "stores with no changelog move to different tasks, and would start empty.",
		Fix:      "Keep the id of the sub-topology: in your code, add new sources after the existing sources.",
	})
	repartitionRenamed = register(needsStop, &finding.Rule{
		ID:       "repartition-renamed",
		Severity: Breaking,
		Title:    "A repartition topic is renamed",
		Reason:   "A repartition topic is renamed, so the records that remain in the old topic are never read.",
		Many:     "repartition topics are renamed. Records that remain in the old topics would never be read.",
		Fix:      "Keep the old topic names with the calls in the deploy plan. Or drain the old topics first.",
	})
	repartitionTakenOver = register(needsStop, &finding.Rule{
		ID:       "repartition-taken-over",
		Severity: Breaking,
		Title:    "A different operator reads a repartition topic",
		Reason:   "The name of a repartition topic now belongs to a different operator, which reads the records that remain in the topic.",
		Many:     "repartition topics now belong to different operators, which would read the records that remain in them.",
		Fix:      "Give each repartition topic a name that was not used before, or drain the topic first.",
	})
	partitionsChanged = register(needsReset, &finding.Rule{
		ID:       "partitions-changed",
		Severity: Breaking,
		Title:    "An internal topic needs a different partition count",
		Reason: "An internal topic would need a different partition count, and Kafka Streams never changes the count of an existing " +
			"topic.",
		Many: "internal topics would need a different partition count. The application is expected to fail at start-up.",
		Fix: "Keep the partition counts of the inputs, or give each topic its old count N with " +
			"repartition(Repartitioned.numberOfPartitions(N)). Or reset the application." + rules.ResetCost,
	})
	errorAdded = register(needsStop, &finding.Rule{
		ID:       "error-added",
		Severity: Breaking,
		Title:    "The new version has a new error",
		Reason:   "The new version has a finding of severity error that the old version does not have.",
		Many:     "errors are new.",
		Fix:      "Analyze the new version to see how to fix each error.",
	})
	groupRefuses = register(needsStop, &finding.Rule{
		ID:       "group-refuses",
		Severity: Breaking,
		Title:    "The streams group refuses the new topology",
		Reason:   "With group.protocol=streams, the brokers store the topology of the group, and refuse a different topology.",
		Many:     "topologies would be refused by their group.",
		Fix:      "Stop every instance, and replace the group as the deploy plan describes. The state and the offsets are kept.",
	})

	keyMayChange = register(needsStop, &finding.Rule{
		ID:       "key-may-change",
		Severity: Caution,
		Title:    "A store may get different keys",
		Reason: "An operator that may set the key of a store is added, removed or replaced. " +
			"The descriptions do not show whether the key changes.",
		Many: "stores may get different keys.",
		Fix:  "Check the key in your code. If the key is the same as before, do nothing. If it differs, " + renameAndReset,
	})
	storeOperatorChanged = register(needsStop, &finding.Rule{
		ID:       "store-operator-changed",
		Severity: Caution,
		Title:    "A different kind of operator writes a store",
		Reason:   "A different kind of operator now uses the existing entries of a store.",
		Many:     "stores are now written by a different kind of operator.",
		Fix:      "Check that the values keep their type and meaning. If they do not, give the store a new name.",
	})
	retentionLengthened = register(needsWipe, &finding.Rule{
		ID:       "retention-lengthened",
		Severity: Caution,
		Title:    "The retention of a store gets longer",
		Reason:   "A store gets a longer retention. Kafka Streams does not change the config of an existing changelog topic.",
		Many:     "stores get a longer retention.",
		Fix: "Before you deploy, set the config of the changelog topic to what topolens provision prints for the new version. " +
			afterRetentionChange,
	})
	localStateClashes = register(needsWipe, &finding.Rule{
		ID:       "local-state-clashes",
		Severity: Caution,
		Title:    "The old local state conflicts with the global stores",
		Reason:   "The files that the old version left in state.dir conflict with the global stores of the new version.",
		Many:     "global stores conflict with the files that the old version left in state.dir.",
		Fix:      "Delete the local state on every instance before you start the new version.",
	})
	storeVersioned = register(needsWipe, &finding.Rule{
		ID:       "store-versioned",
		Severity: Caution,
		Title:    "A key-value store becomes a versioned store",
		Reason:   "A versioned store restores from the changelog of a key-value store, but cannot use its local state.",
		Many:     "key-value stores become versioned stores.",
		Fix: "Follow Kafka's upgrade note for versioned stores: delete the local state, and set min.compaction.lag.ms of the " +
			"changelog topic to what topolens provision prints for the new version. You do not need a reset.",
	})
	stepCrosses = register(needsStop, &finding.Rule{
		ID:       "step-crosses-repartition",
		Severity: Caution,
		Title:    "An operator moves to the other side of a topic",
		Reason: "An operator moves to the other side of a topic that the application writes and reads. " +
			"It would process the records that remain in the topic twice, or not at all.",
		Many: "topics have an operator that moves to their other side. It would process the records that remain in the topic twice, " +
			"or not at all.",
		Fix: drainFirst,
	})
	topicRekeyed = register(needsStop, &finding.Rule{
		ID:       "topic-rekeyed",
		Severity: Caution,
		Title:    "A topic gets different keys",
		Reason:   "The records in a repartition topic or an output get different keys.",
		Many:     "topics get different keys.",
		Fix: "If the new key is intended, tell the teams that read the topic. If this application reads the topic, " +
			"drain it before you deploy.",
	})
	routeChanged = register(canRoll, &finding.Rule{
		ID:       "route-changed",
		Severity: Caution,
		Title:    "Records take a different route",
		Reason:   "A sink writes a different topic, or a processor gets its records from different nodes.",
		Many:     "routes are changed.",
		Fix:      "Check that the changed route is intended, and tell the teams that read the affected outputs.",
	})
	stepsRewired = register(canRoll, &finding.Rule{
		ID:       "steps-rewired",
		Severity: Caution,
		Title:    "Operators change their order",
		Reason:   "An operator is moved, or branches change their order.",
		Many:     "operators are moved.",
		Fix:      "Check that the operators give the same result in their new order.",
	})
	storeRemoved = register(needsStop, &finding.Rule{
		ID:       "store-removed",
		Severity: Caution,
		Title:    "A store is removed",
		Reason:   "A store is removed, and no other store starts empty.",
		Many:     "stores are removed, and their state is no longer used.",
		Fix:      "Check that you no longer need the state. A changelog topic stays on the brokers until you delete it.",
	})
	storeAdded = register(needsStop, &finding.Rule{
		ID:       "store-added",
		Severity: Caution,
		Title:    "A new store starts empty",
		Reason:   "A store is added, and no store with a changelog is removed.",
		Many:     "stores are added.",
		Fix:      "Do nothing if the store may start empty. If it must also contain past records, reset the application." + rules.ResetCost,
	})
	storeRebuilt = register(needsStop, &finding.Rule{
		ID:       "store-rebuilt",
		Severity: Caution,
		Title:    "A store is filled again from its source topic",
		Reason:   "A store that restores from its source topic is renamed, and is filled again from that topic.",
		Many:     "stores are renamed, and are filled again from their source topics.",
		Fix:      "Allow time to fill the store, or keep its old name with the calls in the deploy plan.",
	})
	repartitionAdded = register(needsStop, &finding.Rule{
		ID:       "repartition-added",
		Severity: Caution,
		Title:    "A repartition topic is added",
		Reason:   "The new version uses a new repartition topic.",
		Many:     "repartition topics are added.",
		Fix:      "If the application has no permission to create topics, create the repartition topic and its ACLs before you deploy.",
	})
	repartitionRemoved = register(needsStop, &finding.Rule{
		ID:       "repartition-removed",
		Severity: Caution,
		Title:    "A repartition topic is removed",
		Reason:   "The new version no longer uses a repartition topic.",
		Many:     "repartition topics are removed.",
		Fix:      "Drain the topic before you stop the old version, because the new version never reads the records that remain in it.",
	})
	partitionsMayChange = register(needsStop, &finding.Rule{
		ID:       "partitions-may-change",
		Severity: Caution,
		Title:    "An internal topic may need a different partition count",
		Reason: "The partition count of an internal topic now depends on different topics, whose counts are unknown, " +
			"or on a repartition() that may set its own count.",
		Many: "internal topics may need a different partition count.",
		Fix: "Give the partition counts of the inputs (--partitions), and compare again before you deploy. " +
			"If the count of an internal topic changes, the application would fail at start-up, and the new comparison says how to fix " +
			"that.",
	})
	inputAdded = register(needsStop, &finding.Rule{
		ID:       "input-added",
		Severity: Caution,
		Title:    "An input is added",
		Reason:   "The application reads a topic that it did not read before.",
		Many:     "inputs are added.",
		Fix: "Make sure that the topic exists, or the application fails. By default, the application reads the topic from its " +
			"earliest offset.",
	})
	inputRemoved = register(needsStop, &finding.Rule{
		ID:       "input-removed",
		Severity: Caution,
		Title:    "An input is removed",
		Reason:   "The application no longer reads a topic.",
		Many:     "inputs are no longer read.",
		Fix: "Let the old version read all records of the topic first. If a store that you keep has data from the topic, " +
			"that data is not removed.",
	})
	outputAdded = register(canRoll, &finding.Rule{
		ID:       "output-added",
		Severity: Caution,
		Title:    "An output is added",
		Reason:   "The application writes a topic that it did not write before.",
		Many:     "outputs are added.",
		Fix:      "Before you deploy, create the topic and allow the application to write it.",
	})
	outputRemoved = register(canRoll, &finding.Rule{
		ID:       "output-removed",
		Severity: Caution,
		Title:    "An output is removed",
		Reason:   "The application no longer writes a topic.",
		Many:     "outputs are no longer written.",
		Fix:      "Tell the teams that read the topic.",
	})
	routeAdded = register(canRoll, &finding.Rule{
		ID:       "route-added",
		Severity: Caution,
		Title:    "Records take an additional route",
		Reason:   "An existing output, processor or store gets additional records.",
		Many:     "routes are added.",
		Fix:      "Check that the additional records are intended, and tell the teams that read the affected outputs.",
	})
	routeRemoved = register(canRoll, &finding.Rule{
		ID:       "route-removed",
		Severity: Caution,
		Title:    "A route is removed",
		Reason:   "Some records no longer reach an existing output, processor or store.",
		Many:     "routes are removed.",
		Fix:      "Check that these records are no longer needed there, and tell the teams that read the affected outputs.",
	})
	renumbered = register(needsStop, &finding.Rule{
		ID:       "sub-topologies-renumbered",
		Severity: Caution,
		Title:    "Sub-topologies are renumbered",
		Reason: "A sub-topology gets a different id. Task ids and the folders in state.dir contain this id, so old and new instances " +
			"must agree on it. Kafka Streams numbers the sub-topologies in the order of your code, so a new stream keeps the old ids if " +
			"you define it after all existing streams.",
		Many: "sub-topologies are renumbered.",
		Fix:  stopAll,
	})
	storeMoved = register(needsStop, &finding.Rule{
		ID:       "store-moved",
		Severity: Caution,
		Title:    "A store moves to another sub-topology",
		Reason:   "A store moves to another sub-topology, so it is restored in full from its changelog.",
		Many:     "stores move to other sub-topologies, and are restored in full.",
		Fix:      "Allow time for the restore, and stop every instance before you start the new version.",
	})
	sourceMoved = register(needsStop, &finding.Rule{
		ID:       "source-moved",
		Severity: Caution,
		Title:    "A different sub-topology reads a topic",
		Reason:   "A topic is now read by a different sub-topology, so old and new instances disagree on its tasks.",
		Many:     "topics are now read by different sub-topologies.",
		Fix:      "Stop every instance before you start the new version.",
	})
	protocolChanged = register(needsStop, &finding.Rule{
		ID:       "protocol-changed",
		Severity: Caution,
		Title:    "The group protocol changes",
		Reason:   "group.protocol changes, and a group cannot have members of both protocols.",
		Many:     "topologies change their group protocol.",
		Fix:      stopAll,
	})

	stepsAdded = register(canRoll, &finding.Rule{
		ID:       "steps-added",
		Severity: Compatible,
		Title:    "A stateless operator is added",
		Reason:   "A stateless operator is added. The route of the records is the same.",
		Many:     "stateless operators are added.",
	})
	stepsRemoved = register(canRoll, &finding.Rule{
		ID:       "steps-removed",
		Severity: Compatible,
		Title:    "A stateless operator is removed",
		Reason:   "A stateless operator is removed. The route of the records is the same.",
		Many:     "stateless operators are removed.",
	})
	stepsReplaced = register(canRoll, &finding.Rule{
		ID:       "steps-replaced",
		Severity: Compatible,
		Title:    "A stateless operator is replaced or renamed",
		Reason:   "A stateless operator is renamed, or is replaced by a different stateless operator.",
		Many:     "stateless operators are replaced or renamed.",
	})
)
