package running

import (
	"slices"

	"topolens/analyzer"
	"topolens/topology"
)

const fromTyped = "from the figures that you gave"

// flow is a rate in records and bytes per second.
type flow struct {
	records, bytes float64
	unknown        bool
}

func (f flow) plus(other flow, share float64) flow {
	return flow{f.records + share*other.records, f.bytes + share*other.bytes, f.unknown || other.unknown}
}

// estimator assumes that each processor forwards every record with the same size.
// Branches and sibling filters share the records evenly.
type estimator struct {
	report *Report
	ofNode map[*topology.Node]flow
}

// estimate uses the user's figures to fill in the throughput and the sizes that no file shows.
func (report *Report) estimate() {
	e := estimator{report, map[*topology.Node]flow{}}
	flows := map[*Topic]flow{}
	for _, t := range report.Topics {
		if t.analysis != nil && !t.BytesPerSecond.Known && len(report.typed) > 0 {
			flows[t] = e.ofTopic(t)
		}
	}
	hasRates := slices.ContainsFunc(report.Topics, func(t *Topic) bool { return report.typed.figure(Records+":"+t.Name, Records) != nil })
	for t, f := range flows {
		if !f.unknown && hasRates {
			t.BytesPerSecond = measured(f.bytes).estimated(fromTyped)
			t.RecordsPerSecond = measured(f.records).estimated(fromTyped)
		}
	}
	for _, t := range report.Topics {
		if t.store != nil && !t.Bytes.Shows() {
			t.Bytes = report.estimateSize(t, t.analysis.StoreType(t.store))
		}
	}
}

// estimateSize sizes a join window by its retention. For any other store, it assumes one record per key after compaction.
func (report *Report) estimateSize(t *Topic, store analyzer.StoreType) Figure {
	if store.RetentionMs != nil && store.Kind == analyzer.JoinWindow {
		seconds := float64(*t.analysis.ChangelogRetentionMs(store)) / 1000
		return t.BytesPerSecond.times(seconds).estimated("from the topic’s throughput and retention time")
	}
	if keys := report.typed.figure(storeKeys); keys != nil {
		return t.BytesPerSecond.over(t.RecordsPerSecond).times(*keys).estimated(fromTyped)
	}
	return Figure{}
}

func (e estimator) ofTopic(t *Topic) (f flow) {
	switch {
	case t.BytesPerSecond.Known && t.RecordsPerSecond.Known:
		return flow{records: t.RecordsPerSecond.Value, bytes: t.BytesPerSecond.Value}
	case t.store != nil:
		for i, access := range t.analysis.Accesses(t.store) {
			if access != topology.Reads {
				f = f.plus(e.through(t.analysis, t.store.Processors[i]), 1)
			}
		}
		return f
	case t.printed != nil && len(t.printed.Sinks) > 0:
		for _, sink := range t.printed.Sinks {
			f = f.plus(e.through(t.analysis, sink), 1)
		}
		return f
	}
	return e.typed(t.Name)
}

func (e estimator) typed(input string) flow {
	records := e.report.typed.figure(Records+":"+input, Records)
	size := e.report.typed.figure(RecordSize+":"+input, RecordSize)
	if records == nil || size == nil && *records > 0 {
		return flow{unknown: true}
	}
	if *records == 0 {
		return flow{}
	}
	return flow{records: *records, bytes: *records * *size}
}

func (e estimator) through(a *analyzer.Analysis, node *topology.Node) (f flow) {
	if known, ok := e.ofNode[node]; ok {
		return known
	}
	e.ofNode[node] = flow{} // count a loop only once
	for _, before := range node.Predecessors {
		f = f.plus(e.through(a, before), shareOf(before, node))
	}
	if node.Kind == topology.Source {
		isFed := false
		for _, t := range e.report.Topics {
			if t.Subject == node.UnnamedTopicKey() || t.analysis == a && t.printed != nil && slices.Contains(t.printed.Sources, node) {
				f = f.plus(e.ofTopic(t), 1)
				isFed = true
			}
		}
		if !isFed {
			f = e.typed(node.Pattern)
		}
	}
	e.ofNode[node] = f
	return f
}

func shareOf(before, node *topology.Node) float64 {
	rivals := 0
	for _, sibling := range before.Successors {
		if before.Operator() == topology.Split || node.Operator() == topology.Filter && sibling.Operator() == topology.Filter {
			rivals++
		}
	}
	return 1 / float64(max(1, rivals))
}
