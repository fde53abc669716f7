package gathered

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"topolens/topology"
)

var joinByCall = map[string]string{"join": "inner", "leftJoin": "left", "outerJoin": "outer"}

func (r reader) readProcessor(node *topology.Node, facts topology.Facts, supplier object, c call) {
	operator := operatorOf(supplier, c)
	// Kafka names each side of a stream-stream join after the other side's flag, and the operator follows the name.
	if operator == topology.WindowJoin || operator == topology.OuterWindowJoin {
		operator = cmp.Or(node.OperatorByName(), operator)
	}
	facts[topology.OperatorKey] = string(operator)
	if operator == topology.Unknown {
		facts[topology.OperatorKey] = r.missing()
		// The name may still show which other facts are unknown.
		operator = node.Operator()
	}
	readJoin := func() {
		facts[topology.JoinKey] = joinByCall[c.method]
		if facts[topology.JoinKey] == "" {
			facts[topology.JoinKey] = r.missing()
		}
	}
	switch operator {
	case topology.Aggregate, topology.Reduce, topology.Cogroup:
		r.readAggregation(facts, supplier)
	case topology.WindowJoin, topology.OuterWindowJoin:
		readJoin()
		r.readJoinWindow(facts, supplier)
	case topology.Merge:
		if len(node.Stores) > 0 {
			readJoin()
			r.readSelfJoinWindow(facts, supplier)
		}
	case topology.Join, topology.LeftJoin:
		readJoin()
		r.readJoinGrace(facts, supplier)
	case topology.GlobalJoin, topology.TableJoin, topology.ForeignKeySubscribe, topology.ForeignKeyResolve:
		readJoin()
	case topology.Suppress:
		r.readSuppression(facts, supplier.field("suppress"))
	}
}

func (r reader) readAggregation(facts topology.Facts, supplier object) {
	if name := supplier.kafkaName(); name == "KStreamAggregate" || name == "KStreamReduce" {
		facts[topology.WindowKey] = none
		return
	}
	windows := supplier.field("windows")
	facts[topology.EmitKey] = r.emit(supplier)
	if windows.isUsers() {
		facts[topology.WindowKey] = stableName(windows.Class)
		facts[topology.WindowSizeKey] = unknown
		facts[topology.GraceKey] = unknown
		return
	}
	switch windows.kafkaName() {
	case "UnlimitedWindows":
		facts[topology.WindowKey] = "unlimited"
		facts[topology.GraceKey] = "0"
		return
	case "TimeWindows":
		facts[topology.WindowSizeKey] = r.scalar(windows.field("sizeMs"))
		facts[topology.WindowAdvanceKey] = r.scalar(windows.field("advanceMs"))
		facts[topology.WindowKey] = timeWindowKind(facts[topology.WindowSizeKey], facts[topology.WindowAdvanceKey])
	case "SlidingWindows":
		facts[topology.WindowKey] = "sliding"
		facts[topology.WindowSizeKey] = r.scalar(windows.field("timeDifferenceMs"))
	case "SessionWindows":
		facts[topology.WindowKey] = "session"
		facts[topology.WindowGapKey] = r.scalar(windows.field("gapMs"))
	default:
		facts[topology.WindowKey] = r.missing()
		facts[topology.WindowSizeKey] = unknown
	}
	facts[topology.GraceKey] = r.scalar(windows.field("graceMs"))
}

func timeWindowKind(size, advance string) string {
	switch {
	case size == unknown || advance == unknown:
		return unknown
	case size == advance:
		return "tumbling"
	}
	return "hopping"
}

func (r reader) emit(supplier object) string {
	switch strategy := supplier.field("emitStrategy"); {
	case strategy.kafkaName() == "WindowCloseStrategy":
		return "on-window-close"
	case strategy.kafkaName() == "WindowUpdateStrategy", !strategy.isPresent && r.isOlderThan(3, 3):
		return "on-update"
	}
	return r.missing()
}

// isOlderThan tells a field that a release does not have yet from one that a later release has renamed.
func (r reader) isOlderThan(major, minor int) bool {
	parts := strings.Split(r.raw.Version+".", ".")
	isMajor, badMajor := strconv.Atoi(parts[0])
	isMinor, badMinor := strconv.Atoi(parts[1])
	return badMajor == nil && badMinor == nil && (isMajor < major || isMajor == major && isMinor < minor)
}

// readJoinWindow gives both sides the times of the code's JoinWindows. Kafka swaps them for the other side.
func (r reader) readJoinWindow(facts topology.Facts, supplier object) {
	before, after := supplier.field("joinBeforeMs"), supplier.field("joinAfterMs")
	switch isLeft := supplier.field("isLeftSide").scalar; {
	case isLeft == "false" || strings.HasSuffix(supplier.Class, "RightSide"):
		before, after = after, before
	case isLeft != "true" && !strings.HasSuffix(supplier.Class, "LeftSide"):
		before, after = object{}, object{}
	}
	facts[topology.WindowKey] = "join"
	facts[topology.WindowBeforeKey] = r.scalar(before)
	facts[topology.WindowAfterKey] = r.scalar(after)
	facts[topology.GraceKey] = r.scalar(supplier.field("joinGraceMs"))
}

func (r reader) readSelfJoinWindow(facts topology.Facts, supplier object) {
	facts[topology.WindowKey] = "join"
	facts[topology.WindowBeforeKey] = r.scalar(supplier.field("joinThisBeforeMs"))
	facts[topology.WindowAfterKey] = r.scalar(supplier.field("joinThisAfterMs"))
	before, hasBefore := facts.Number(topology.WindowBeforeKey)
	after, hasAfter := facts.Number(topology.WindowAfterKey)
	retention, err := strconv.ParseInt(supplier.field("retentionPeriod").scalar, 10, 64)
	if !hasBefore || !hasAfter || err != nil {
		facts[topology.GraceKey] = r.missing()
		return
	}
	facts[topology.GraceKey] = strconv.FormatInt(retention-before-after, 10)
}

func (r reader) readJoinGrace(facts topology.Facts, supplier object) {
	grace := supplier.field("gracePeriod")
	if !grace.isPresent && r.isOlderThan(3, 6) {
		facts[topology.GraceKey] = none
		return
	}
	facts[topology.GraceKey] = r.scalar(grace)
}

func (r reader) readSuppression(facts topology.Facts, suppress object) {
	switch definition := suppress.field("timeDefinition"); {
	case strings.HasSuffix(definition.Class, "$WindowEndTimeDefinition"):
		// Its time is the window's grace period, which is a fact of the window.
		facts[topology.SuppressKey] = "until-window-closes"
		facts[topology.SuppressTimeKey] = none
	case definition.isNull() || strings.HasSuffix(definition.Class, "$RecordTimeDefinition"):
		facts[topology.SuppressKey] = "until-time-limit"
		facts[topology.SuppressTimeKey] = r.scalar(suppress.field("timeToWaitForMoreEvents"))
	default:
		facts[topology.SuppressKey] = r.missing()
		facts[topology.SuppressTimeKey] = unknown
	}
	facts[topology.SuppressBufferKey] = r.buffer(suppress.field("bufferConfig"))
}

func (r reader) buffer(config object) string {
	var parts []string
	for _, limit := range [][2]string{{"records", "maxRecords"}, {"bytes", "maxBytes"}} {
		switch value := r.scalar(config.field(limit[1])); value {
		case unknown:
			return unknown
		case strconv.FormatInt(math.MaxInt64, 10):
		default:
			parts = append(parts, limit[0]+" "+value)
		}
	}
	strategy := config.field("bufferFullStrategy").Constant
	switch {
	case len(parts) == 0:
		return "unbounded"
	case config.kafkaName() == "EagerBufferConfigImpl" || strategy == "EMIT":
		return strings.Join(parts, ", ") + ", emit"
	case strategy == "SHUT_DOWN":
		return strings.Join(parts, ", ") + ", shut-down"
	}
	return r.missing()
}
