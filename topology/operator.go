package topology

import (
	"slices"
	"strings"
)

// Operator is the kind of a processor. A snapshot records it. In a plain description, only the processor's name can show it.
type Operator string

// The operators. Their values are part of the snapshot format, so they must not change.
const (
	Unknown Operator = "" // the user's name hides the operator, and no snapshot records it

	Filter          Operator = "filter"
	NullKeyFilter   Operator = "null-key filter" // Kafka adds it before a stream's repartition sink
	SelectKey       Operator = "selectKey"       // also groupBy and toStream(mapper)
	Map             Operator = "map"
	FlatMap         Operator = "flatMap"
	MapValues       Operator = "mapValues"
	FlatMapValues   Operator = "flatMapValues"
	Peek            Operator = "peek"
	Foreach         Operator = "foreach"
	Print           Operator = "print"
	Transform       Operator = "transform"
	TransformValues Operator = "transformValues"
	Process         Operator = "process"
	ProcessValues   Operator = "processValues"
	Split           Operator = "split"
	Branch          Operator = "branch"
	Merge           Operator = "merge"
	Aggregate       Operator = "aggregate" // also count
	Reduce          Operator = "reduce"
	Cogroup         Operator = "cogroup"
	CogroupMerge    Operator = "cogroup merge"
	JoinWindow      Operator = "join window"
	WindowJoin      Operator = "window join"
	OuterWindowJoin Operator = "outer window join"
	Join            Operator = "join"
	LeftJoin        Operator = "leftJoin"
	GlobalJoin      Operator = "global join" // inner or left: Kafka gives both the same name
	ToTable         Operator = "toTable"

	Table                Operator = "table"
	TableFilter          Operator = "table filter"
	TableMapValues       Operator = "table mapValues"
	TableTransformValues Operator = "table transformValues"
	ToStream             Operator = "toStream"
	Suppress             Operator = "suppress"
	TableGroupBy         Operator = "table groupBy"
	TableAggregate       Operator = "table aggregate"
	TableReduce          Operator = "table reduce"
	TableJoin            Operator = "table join"
	TableJoinMerge       Operator = "table join merge"

	ForeignKeySubscribe Operator = "FK subscribe"
	ForeignKeyReceive   Operator = "FK receive"
	ForeignKeyLookup    Operator = "FK lookup"
	ForeignKeyResolve   Operator = "FK resolve"
	ForeignKeyResult    Operator = "FK result"
)

var operators = []Operator{
	Filter, NullKeyFilter, SelectKey, Map, FlatMap, MapValues, FlatMapValues, Peek, Foreach, Print, Transform, TransformValues, Process,
	ProcessValues, Split, Branch, Merge, Aggregate, Reduce, Cogroup, CogroupMerge, JoinWindow, WindowJoin, OuterWindowJoin, Join, LeftJoin,
	GlobalJoin, ToTable, Table, TableFilter, TableMapValues, TableTransformValues, ToStream, Suppress, TableGroupBy, TableAggregate,
	TableReduce, TableJoin, TableJoinMerge, ForeignKeySubscribe, ForeignKeyReceive, ForeignKeyLookup, ForeignKeyResolve, ForeignKeyResult,
}

const subscriptionProcessor = "KTABLE-FK-JOIN-SUBSCRIPTION-PROCESSOR"

var operatorByPrefix = map[string]Operator{
	"KSTREAM-FILTER":           Filter,
	"KSTREAM-KEY-SELECT":       SelectKey,
	"KSTREAM-MAP":              Map,
	"KSTREAM-FLATMAP":          FlatMap,
	"KSTREAM-MAPVALUES":        MapValues,
	"KSTREAM-FLATMAPVALUES":    FlatMapValues,
	"KSTREAM-PEEK":             Peek,
	"KSTREAM-FOREACH":          Foreach,
	"KSTREAM-PRINTER":          Print,
	"KSTREAM-TRANSFORM":        Transform,
	"KSTREAM-TRANSFORMVALUES":  TransformValues,
	"KSTREAM-PROCESSOR":        Process,
	"KSTREAM-PROCESSVALUES":    ProcessValues,
	"KSTREAM-BRANCH":           Split,
	"KSTREAM-BRANCHCHILD":      Branch,
	"KSTREAM-MERGE":            Merge,
	"KSTREAM-AGGREGATE":        Aggregate,
	"KSTREAM-REDUCE":           Reduce,
	"COGROUPKSTREAM-AGGREGATE": Cogroup,
	"COGROUPKSTREAM-MERGE":     CogroupMerge,
	"KSTREAM-WINDOWED":         JoinWindow,
	"KSTREAM-JOINTHIS":         WindowJoin,
	"KSTREAM-JOINOTHER":        WindowJoin,
	"KSTREAM-OUTERTHIS":        OuterWindowJoin,
	"KSTREAM-OUTEROTHER":       OuterWindowJoin,
	"KSTREAM-JOIN":             Join,
	"KSTREAM-LEFTJOIN":         LeftJoin,
	"KSTREAM-TOTABLE":          ToTable,
	"KTABLE-SOURCE":            Table,
	"KTABLE-FILTER":            TableFilter,
	"KTABLE-MAPVALUES":         TableMapValues,
	"KTABLE-TRANSFORMVALUES":   TableTransformValues,
	"KTABLE-TOSTREAM":          ToStream,
	"KTABLE-SUPPRESS":          Suppress,
	"KTABLE-SELECT":            TableGroupBy,
	"KTABLE-AGGREGATE":         TableAggregate,
	"KTABLE-REDUCE":            TableReduce,
	"KTABLE-JOINTHIS":          TableJoin,
	"KTABLE-JOINOTHER":         TableJoin,
	"KTABLE-MERGE":             TableJoinMerge,
	subscriptionProcessor:      ForeignKeyLookup,
	"KTABLE-FK-JOIN-OUTPUT":    ForeignKeyResult,

	"KTABLE-FK-JOIN-SUBSCRIPTION-REGISTRATION":                ForeignKeySubscribe,
	"KTABLE-FK-JOIN-SUBSCRIPTION-RESPONSE-RESOLVER-PROCESSOR": ForeignKeyResolve,
}

// operatorBySuffix lists the suffixes that the DSL adds to a name that the user gave. Longer suffixes come first.
var operatorBySuffix = []struct {
	suffix   string
	operator Operator
}{
	{"-repartition-filter", NullKeyFilter},
	{"-this-windowed", JoinWindow},
	{"-other-windowed", JoinWindow},
	{"-outer-this-join", OuterWindowJoin},
	{"-outer-other-join", OuterWindowJoin},
	{"-this-join", WindowJoin},
	{"-other-join", WindowJoin},
	{"-join-this", TableJoin},
	{"-join-other", TableJoin},
	{"-cogroup-merge", CogroupMerge},
	{"-subscription-registration-processor", ForeignKeySubscribe},
	{"-subscription-receive", ForeignKeyReceive},
	{"-subscription-join-foreign", ForeignKeyLookup},
	{"-foreign-join-subscription", ForeignKeyLookup},
	{"-subscription-response-resolver", ForeignKeyResolve},
}

// Operator says which DSL call made the processor. It is Unknown for sources and sinks.
func (n *Node) Operator() Operator {
	if n.operator != nil {
		return *n.operator
	}
	return n.findOperator()
}

// Finish caches each node's operator, because every rule asks for it. Call Finish again after changing a name or an edge.
func (t *Topology) Finish() {
	for _, sub := range t.SubTopologies {
		found := make([]Operator, len(sub.Nodes))
		for i, node := range sub.Nodes {
			found[i] = node.findOperator()
			node.operator = &found[i]
		}
	}
}

func (n *Node) findOperator() Operator {
	if recorded := n.RecordedOperator(); recorded != Unknown {
		return recorded
	}
	return n.OperatorByName()
}

// RecordedOperator returns the operator that the snapshot records. It is Unknown for a value from a later release of Topolens.
func (n *Node) RecordedOperator() Operator {
	if recorded := Operator(n.Facts[OperatorKey]); recorded != Unknown && n.Kind == Processor && slices.Contains(operators, recorded) {
		return recorded
	}
	return Unknown
}

// Call returns the method of Kafka that made the node, such as count. It is blank unless a snapshot records it.
func (n *Node) Call() string { return n.Facts.Value(CallKey) }

// OperatorInWords is the operator, or the user's call if that is more exact: count for an aggregate, or groupBy for a selectKey.
func (n *Node) OperatorInWords() string {
	operator, call := n.Operator(), n.Call()
	switch {
	case !slices.Contains(exactCalls[operator], call):
		return string(operator)
	case operator == TableFilter || operator == TableAggregate:
		return "table " + call
	}
	return call
}

// exactCalls lists the methods that share an operator with another method.
var exactCalls = map[Operator][]string{
	Filter:          {"filterNot"},
	TableFilter:     {"filterNot"},
	SelectKey:       {"groupBy"},
	Aggregate:       {"count"},
	TableAggregate:  {"count"},
	Transform:       {"flatTransform"},
	TransformValues: {"flatTransformValues"},
}

// OperatorByName ignores the snapshot. So it is the same for a snapshot and for a plain description of the same topology.
func (n *Node) OperatorByName() Operator {
	if n.Kind != Processor {
		return Unknown
	}
	name, ok := ParseGenerated(n.Name)
	if !ok || name.Suffix != "" {
		for _, known := range operatorBySuffix {
			if strings.HasSuffix(n.Name, known.suffix) {
				return known.operator
			}
		}
	}
	if !ok {
		return n.operatorByNeighbours()
	}
	operator := operatorByPrefix[name.Prefix]
	switch {
	case operator == Split && name.Suffix != "" && !IsRepartitionName(name.Suffix): // that suffix means a pin
		return Branch
	case name.Suffix != "":
		return Unknown
	case len(n.Stores) > 0 && operator != ToTable && !operator.IsCustom() &&
		len(n.Predecessors) == 1 && slices.Equal(n.Predecessors[0].Topics, []string{n.Name + "-repartition"}):
		return Join // Joined.as was given an old generated name, to keep the topic's name
	case operator == Filter && n.guardsRepartitionSink(name):
		return NullKeyFilter
	case operator == LeftJoin && len(n.Stores) == 0:
		return GlobalJoin
	case name.Prefix == subscriptionProcessor && len(n.Predecessors) == 1 && n.Predecessors[0].Kind == Source:
		return ForeignKeyReceive
	}
	return operator
}

// operatorByNeighbours recognises a named processor by the names that the DSL derives from the processor's name.
func (n *Node) operatorByNeighbours() Operator {
	if at := strings.LastIndex(n.Name, "-cogroup-agg-"); at > 0 && len(n.Stores) == 1 {
		return Cogroup
	}
	if len(n.Successors) == 1 && len(n.Stores) == 0 {
		// Only a table's repartition has no filter before its sink.
		sink := n.Successors[0]
		if sink.Kind == Sink && len(sink.Topics) == 1 && sink.Topics[0] == n.Name+"-repartition" && strings.HasSuffix(sink.Name, "-sink") {
			return TableGroupBy
		}
	}
	if len(n.Predecessors) == 1 {
		before := n.Predecessors[0]
		if before.Kind == Source && before.Name == n.Name+"-source" && len(before.Topics) == 1 && !IsRepartitionName(before.Topics[0]) {
			return Table
		}
		// The name of each branch starts with the name of its split.
		const enough = 8
		siblings := before.Successors[:min(len(before.Successors), enough)]
		if len(siblings) > 1 && len(n.Stores) == 0 && before.Kind == Processor && strings.HasPrefix(n.Name, before.Name) &&
			!slices.ContainsFunc(siblings, func(s *Node) bool { return s.Kind != Processor || !strings.HasPrefix(s.Name, before.Name) }) {
			return Branch
		}
	}
	return Unknown
}

// FeedsInternalTopic reports whether this sink follows a processor that Kafka only puts before an internal topic.
func (n *Node) FeedsInternalTopic() bool {
	return slices.ContainsFunc(n.Predecessors, func(before *Node) bool {
		switch before.Operator() {
		case NullKeyFilter, TableGroupBy, ForeignKeySubscribe, ForeignKeyLookup:
			return true
		}
		return false
	})
}

// guardsRepartitionSink reports whether Kafka added this filter.
// Kafka gives its own filter a higher number than the sink that follows it.
func (n *Node) guardsRepartitionSink(name GeneratedName) bool {
	if len(n.Successors) != 1 {
		return false
	}
	sink := n.Successors[0]
	sinkName, ok := ParseGenerated(sink.Name)
	return ok && sink.Kind == Sink && len(sink.Topics) == 1 && IsRepartitionName(sink.Topics[0]) &&
		n.Name[len(name.Prefix):] > sink.Name[len(sinkName.Prefix):]
}

// MayChangeKey reports whether Kafka Streams treats the operator's output as newly keyed.
func (o Operator) MayChangeKey() bool {
	switch o {
	case SelectKey, Map, FlatMap, Transform, Process, TableGroupBy:
		return true
	}
	return false
}

// IsAggregation reports whether the operator aggregates a stream.
func (o Operator) IsAggregation() bool { return o == Aggregate || o == Reduce || o == Cogroup }

// IsCustom reports whether the operator runs the user's own processor. A named processor may do so, and counts too.
func (o Operator) IsCustom() bool {
	switch o {
	case Unknown, Process, ProcessValues, Transform, TransformValues, TableTransformValues:
		return true
	}
	return false
}

// OnlyReads reports whether the node is known to look records up in the store and never to write it.
func (n *Node) OnlyReads(store string) bool {
	switch n.Operator() {
	case Join, LeftJoin:
		return !strings.HasSuffix(store, "-Buffer")
	case WindowJoin, OuterWindowJoin:
		return !IsSharedJoinStore(store)
	case TableJoin, Merge, ForeignKeyLookup, ForeignKeyResolve:
		return true
	}
	return false
}

// IsOtherSideOfJoin reports whether the node joins the records of the stream or table that was passed to the join.
func (n *Node) IsOtherSideOfJoin() bool {
	return hasAnySuffix(n.Name, "-other-join", "-join-other") || strings.Contains(n.Name, "OTHER-0")
}

// IsSharedJoinStore reports whether the store contains the unmatched records of a left or outer stream-stream join.
func IsSharedJoinStore(store string) bool {
	return strings.HasPrefix(store, "KSTREAM-OUTERSHARED-") || strings.HasSuffix(store, "-shared-join-store")
}
