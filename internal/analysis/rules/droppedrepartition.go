package rules

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/topology"
)

var droppedRepartitionRule = Rule{
	Rule: finding.Rule{
		ID:       "dropped-repartition",
		Severity: finding.Error,
		Title:    "The optimizer removed a needed repartition",
		Reason: "Kafka Streams normally repartitions between process and the next join or aggregation. " +
			"The optimization merge.repartition.topics overlooks that process can change the key, and moves the repartition to an " +
			"earlier key change (KAFKA-19668). Records with the same new key then reach different tasks, and the results are wrong with " +
			"no error. For a process that you have named, Topolens needs a snapshot to detect this.",
		Fix: "If the process changes no key, nothing is wrong. Otherwise call repartition() after the process, " +
			"or leave merge.repartition.topics out of topology.optimization (the value “all” includes it)." + rebuildState,
		Before: `props.put(StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG, StreamsConfig.OPTIMIZE);
orders.selectKey((id, order) -> order.customer())
      .process(KeyByRegion::new)
      .groupByKey(Grouped.as("by-region")).count(Materialized.as("counts"));`,
		After: `props.put(StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG, StreamsConfig.OPTIMIZE);
orders.selectKey((id, order) -> order.customer())
      .process(KeyByRegion::new)
      .repartition(Repartitioned.as("by-region"))
      .groupByKey().count(Materialized.as("counts"));`,
		Many: "processors lost a needed repartition",
	},
	Fires: cases("key-change-then-process-optimised", "process-then-join-optimised", "process-then-named-count-optimised"),
	Silent: cases("key-change-then-process", "process-then-aggregate", "process-then-aggregate-optimised", "process-then-state",
		"process-then-named-state", "one-key-change-twice-optimised"),
	check: func(a *analyzer.Analysis) (found []finding.Finding) {
		hasProcess := map[*topology.SubTopology]bool{} // lets most topologies skip the search below
		for node := range a.Topology.Nodes() {
			if node.Operator() == topology.Process {
				hasProcess[node.SubTopology] = true
			}
		}
		for node := range a.Topology.Nodes() {
			if !hasProcess[node.SubTopology] || !analyzer.NeedsKey(node) && (!analyzer.IsNamedProcessor(node) || len(node.Stores) == 0) {
				continue
			}
			cause := a.KeyBefore(node).Process
			if cause != nil && (analyzer.NeedsKey(node) || isNamedKeyedProcessor(a, node) || wasMovedBehindRepartition(a, cause)) {
				o := aboutNode(node, "The processor ", append(a.PathFromKeyChange(node), cause.Key())...)
				o = withNode(o, node, " needs its input partitioned by key, but there is no repartition after ")
				o.Facts = []string{analyzer.NodeFact(node), cause.Name}
				found = append(found, withName(o, cause, ". If that processor changes the key, the results are wrong."))
			}
		}
		return found
	},
}

// isNamedKeyedProcessor reports whether a named processor is known to be a join or an aggregation: the user says that it is a join,
// or a table operator follows it. Otherwise it may be a custom processor, which never gets a repartition.
func isNamedKeyedProcessor(a *analyzer.Analysis, node *topology.Node) bool {
	if !analyzer.IsNamedProcessor(node) || len(node.Stores) == 0 {
		return false
	}
	return a.Settings.Nodes[node.Name] == analyzer.JoinNode || slices.ContainsFunc(node.Successors, isTableOperator)
}

func isTableOperator(node *topology.Node) bool {
	switch node.Operator() {
	case topology.ToStream, topology.TableFilter, topology.TableMapValues, topology.TableTransformValues,
		topology.TableGroupBy, topology.Suppress:
		return true
	}
	return false
}

// wasMovedBehindRepartition compares generated numbers. A repartition that the code has between two operators uses three numbers.
func wasMovedBehindRepartition(a *analyzer.Analysis, process *topology.Node) bool {
	const spent = 3
	for at, steps := process, 0; at != nil && steps < spent; steps++ {
		input, through := a.InputOf(at)
		if through != nil {
			if input == nil {
				return false
			}
			before, after := analyzer.NumberOf(input), analyzer.NumberOf(process)
			return before >= 0 && after > before && after-before <= spent
		}
		at = input
	}
	return false
}
