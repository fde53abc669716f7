package gathered

import (
	"strings"

	"topolens/topology"
)

// operatorBySupplier has the suppliers of Kafka 3.0 and later that show the operator by themselves.
var operatorBySupplier = map[string]topology.Operator{
	"KStreamFlatMap":             topology.FlatMap,
	"KStreamFlatMapValues":       topology.FlatMapValues,
	"KStreamPrint":               topology.Print,
	"KStreamBranch":              topology.Split,
	"KStreamJoinWindow":          topology.JoinWindow,
	"KStreamKStreamSelfJoin":     topology.Merge,
	"KStreamGlobalKTableJoin":    topology.GlobalJoin,
	"KStreamReduce":              topology.Reduce,
	"KTableFilter":               topology.TableFilter,
	"KTableMapValues":            topology.TableMapValues,
	"KTableTransformValues":      topology.TableTransformValues,
	"KTableRepartitionMap":       topology.TableGroupBy,
	"KTableAggregate":            topology.TableAggregate,
	"KTableReduce":               topology.TableReduce,
	"KTableKTableInnerJoin":      topology.TableJoin,
	"KTableKTableLeftJoin":       topology.TableJoin,
	"KTableKTableRightJoin":      topology.TableJoin,
	"KTableKTableOuterJoin":      topology.TableJoin,
	"KTableKTableJoinMerger":     topology.TableJoinMerge,
	"KTablePassThrough":          topology.CogroupMerge,
	"KStreamFlatTransform":       topology.Transform,
	"TransformerSupplierAdapter": topology.Transform,
	"KStreamTransformValues":     topology.TransformValues,
	"KStreamFlatTransformValues": topology.TransformValues,

	"KTableSuppressProcessorSupplier": topology.Suppress,

	"SubscriptionSendProcessorSupplier":            topology.ForeignKeySubscribe,
	"ForeignJoinSubscriptionSendProcessorSupplier": topology.ForeignKeySubscribe,
	"SubscriptionReceiveProcessorSupplier":         topology.ForeignKeyReceive,
	"SubscriptionStoreReceiveProcessorSupplier":    topology.ForeignKeyReceive,
	"SubscriptionJoinProcessorSupplier":            topology.ForeignKeyLookup,
	"SubscriptionJoinForeignProcessorSupplier":     topology.ForeignKeyLookup,
	"ForeignTableJoinProcessorSupplier":            topology.ForeignKeyLookup,
	"ForeignJoinSubscriptionProcessorSupplier":     topology.ForeignKeyLookup,
	"ResponseJoinProcessorSupplier":                topology.ForeignKeyResolve,
	"SubscriptionResolverJoinProcessorSupplier":    topology.ForeignKeyResolve,
}

// operatorByCall has the methods that make one processor, with a supplier of the user or a lambda.
var operatorByCall = map[string]topology.Operator{
	"foreach":               topology.Foreach,
	"peek":                  topology.Peek,
	"process":               topology.Process,
	"addProcessor":          topology.Process,
	"addGlobalStore":        topology.Process,
	"addReadOnlyStateStore": topology.Process,
	"processValues":         topology.ProcessValues,
	"transform":             topology.Transform,
	"flatTransform":         topology.Transform,
	"transformValues":       topology.TransformValues,
	"flatTransformValues":   topology.TransformValues,
}

// operatorBySupplierAndCall has the suppliers that Kafka uses for several operators. The blank call stands for all others.
var operatorBySupplierAndCall = map[string]map[string]topology.Operator{
	"KStreamFilter":    {"filter": topology.Filter, "filterNot": topology.Filter, "": topology.NullKeyFilter},
	"KStreamMap":       {"map": topology.Map, "": topology.SelectKey},
	"KStreamMapValues": {"toStream": topology.ToStream, "": topology.MapValues},
	"KTableSource": {
		"table": topology.Table, "globalTable": topology.Table, "toTable": topology.ToTable,
		"join": topology.ForeignKeyResult, "leftJoin": topology.ForeignKeyResult,
	},
	"PassThrough": {
		"branch": topology.Branch, "defaultBranch": topology.Branch, "aggregate": topology.CogroupMerge,
		"merge": topology.Merge, "join": topology.Merge, "leftJoin": topology.Merge, "outerJoin": topology.Merge,
	},
	"KStreamKTableJoin": {"join": topology.Join, "leftJoin": topology.LeftJoin},
}

// call is the method of Kafka that the application called. Both parts are blank if it is unknown.
type call struct{ class, method string }

func parseCall(text string) call {
	at := strings.LastIndex(text, ".")
	// If the agent cannot follow the DSL's graph, every node seems to be made by build().
	if at < 0 || strings.HasSuffix(text, "StreamsBuilder.build") {
		return call{}
	}
	// Scala's wrappers add a suffix to some methods.
	method, _, _ := strings.Cut(text[at+1:], "$")
	return call{simpleName(text[:at]), method}
}

// dslSupplier returns the DSL's own supplier, which Kafka 3.0 hides in a lambda and later releases in a delegate.
func dslSupplier(node rawNode) object {
	outer := node.Supplier
	if !outer.isPresent {
		outer = node.Factory.field("supplier")
	}
	return outer.find(func(o object) bool {
		name := o.kafkaName()
		return name != "" && strings.Contains(o.Class, ".kstream.internals.") && !strings.Contains(name, "$")
	})
}

func operatorOf(supplier object, c call) topology.Operator {
	name := supplier.kafkaName()
	if operator, isKnown := operatorBySupplier[name]; isKnown {
		return operator
	}
	switch {
	case strings.HasPrefix(name, "KStreamKStreamJoin") && supplier.field("outer").scalar == "true":
		return topology.OuterWindowJoin
	case strings.HasPrefix(name, "KStreamKStreamJoin") && supplier.field("outer").scalar == "false":
		return topology.WindowJoin
	case c.method == "":
		return topology.Unknown
	case strings.HasPrefix(name, "KStream") && strings.HasSuffix(name, "Aggregate"):
		return aggregationOf(c)
	}
	if byCall, isShared := operatorBySupplierAndCall[name]; isShared {
		if operator, isListed := byCall[c.method]; isListed {
			return operator
		}
		return byCall[""]
	}
	return operatorByCall[c.method]
}

func aggregationOf(c call) topology.Operator {
	switch {
	case strings.Contains(c.class, "Cogrouped"):
		return topology.Cogroup
	case c.method == "reduce":
		return topology.Reduce
	}
	return topology.Aggregate
}
