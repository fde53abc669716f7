package gate

import (
	"topolens/analyzer/rules"
	"topolens/finding"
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
		"Its internal topics, its group and its ACLs stay on the cluster.", "Once it has stopped for good, delete its internal topics, its group and its ACLs.")
	inputResized = register("input-resized", finding.Caution, "An input gets another number of partitions",
		"Its keys then reach other tasks, which lack the state that was kept for them.",
		"If a store keeps state by those keys, rebuild it with a reset."+rules.ResetCost)
	notChecked = register("not-checked", finding.Warning, "Another topolens.yaml lies below this one",
		"Its applications are not checked here, nor against these.", "Move its applications into this file, or check it in a job of its own.")
	unusedEntry = register("unused-entry", finding.Warning, "An entry that matches nothing",
		"It is a slip of the pen, or what it was for has gone.", "Correct it, or delete it.")
	gateLoosened = register("gate-loosened", finding.Warning, "The change lowers its own bar",
		"What would have failed may now pass.", "To merge one breaking change, use topolens accept.")
)
