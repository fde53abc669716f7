package gate

import (
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/rules"
)

func register(id string, severity finding.Severity, title, reason, fix string) *finding.Rule {
	return finding.Register(finding.Repository, &finding.Rule{ID: id, Severity: severity, Title: title, Reason: reason, Fix: fix})
}

var (
	outputStillRead = register("output-still-read", finding.Breaking, "An output is dropped that another application reads",
		"Its reader gets no more records, and no error.",
		"Move the readers first, or write both topics for a while. If something else writes it, list that under writes in topolens.yaml.")
	rekeyedForReaders = register("rekeyed-for-readers", finding.Caution, "An output that others read gets other keys",
		"Their joins and stores go by those keys.", "Check each reader, or write a new topic.")
	applicationRemoved = register("application-removed", finding.Caution, "An application is gone",
		"No topolens.yaml lists it any more. That does not show that it has stopped.",
		"If it has only moved, list it again. If it is retired, keep its internal topics and its group until the cluster shows "+
			"that the group has no members and that nothing reads those topics: they hold the only copy of its state and offsets.")
	storeChangesApplication = register("store-changes-application", finding.Breaking, "A store moves to another application",
		"A changelog and the offsets belong to one application id, so the other application starts without them.",
		"Keep the store in its application. If it may start empty, or if the two stores are unrelated, accept this.")
	inputResized = register("input-resized", finding.Caution, "An input gets another number of partitions",
		"Its keys then reach other tasks, which lack the state that was kept for them.",
		"If no store keeps state by those keys, do nothing. If one does, keep the count: only a reset would rebuild the store."+
			rules.ResetCost)
	cannotRoll = register("cannot-roll", finding.Breaking, "The change cannot be deployed by a rolling restart",
		"The application has rolling-deploy set, and its old and new instances cannot run side by side.",
		"Avoid the changes that need a full stop. Or accept this, and turn off the automatic deploy for this one release.")
	mayBeCut = register("description-may-be-cut", finding.Breaking, "A description may be cut short",
		"A text that is cut between two sub-topologies looks whole, and what it has lost is not checked.",
		"Write the description again with its test. If you did remove the last part of the topology, accept this.")
	notChecked = register("not-checked", finding.Warning, "Another topolens.yaml lies below this one",
		"Its applications are not checked here.", "Move its applications into this file, or check it in a job of its own.")
	notListed = register("not-listed", finding.Warning, "A description that no topolens.yaml lists",
		"The change adds or edits it, and nothing checks it.", "If an application runs it, add it with topolens init --app-id ID FILE.")
	unusedEntry = register("unused-entry", finding.Warning, "An entry that matches nothing",
		"It is a slip of the pen, or what it was for has gone.", "Correct it, or delete it.")
	gateLoosened = register("gate-loosened", finding.Warning, "The change lowers its own bar",
		"Once it is merged, what would have failed may pass.", "To merge one breaking change, use topolens accept.")
)
