package input

import (
	"slices"
	"strconv"
	"strings"

	"topolens/topology"
)

// The kinds of file that tell of a running application. Package recording reads them, and Listing.
const (
	Log        Kind = "log"
	Metrics    Kind = "metrics"
	Group      Kind = "group" // of kafka-consumer-groups or kafka-streams-groups
	LogDirs    Kind = "log-dirs"
	Offsets    Kind = "offsets"
	TopicNames Kind = "topic-names"
)

// FailureSigns are in the lines with which Kafka Streams reports that it has failed, or cannot start.
var FailureSigns = []string{
	"Exception caught ", "Failed to process stream task", "Encountered the following exception", "Error encountered sending record", "Skipping record due to deser",
	"has invalid partitions", "issing source topic", "MissingSourceTopicException", "AuthorizationException", "AuthenticationException", "not co-partitioned",
	"InvalidReplicationFactorException", "Not authorized to access", "streams.errors.StreamsException", "Membership is in the following statuses",
	"PENDING_ERROR to ERROR",
}

var logSigns = []string{"stream-thread [", "stream-client [", "StreamsConfig values"}

func containsAny(text string, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

// IsLog reports whether the text has a line that Kafka Streams logs.
func IsLog(text string) bool {
	return containsAny(text, logSigns...) || containsAny(text, FailureSigns...)
}

// Recorded lists what a text holds about a running application. A terminal's history may have the output of several tools.
func Recorded(text string) (kinds []Kind) {
	if strings.Contains(text, "Sub-topology") && IsLog(text) {
		return []Kind{Log} // which may be large
	}
	add := func(kind Kind, is bool) {
		if is {
			kinds = append(kinds, kind)
		}
	}
	add(Metrics, containsAny(text, "kafka_stream", "kafka_consumer_", "kafka_producer_") && containsAny(text, `_id="`, `client="`, `clientid="`, `clientId="`))
	add(Listing, strings.Contains(text, "PartitionCount:"))
	add(Group, containsAny(text, "CURRENT-OFFSET", "OFFSET-LAG", "CLIENT-ID", "#MEMBERS", "group command failed", "' has no active members", "' is rebalancing"))
	add(LogDirs, strings.Contains(text, `"logDirs"`))
	if kinds == nil && (IsLog(text) || strings.Contains(text, "-StreamThread-") && containsAny(text, "Exception in thread", "poll timeout has expired")) {
		return []Kind{Log}
	}
	offsets, names, others := 0, 0, 0
	for line := range strings.Lines(text) {
		_, _, _, isOffset := OffsetRow(line)
		switch name, isName := TopicRow(line); {
		case isOffset:
			offsets++
		case isName && strings.ContainsAny(name, ".-_"):
			names++
		case !isName && strings.TrimSpace(line) != "" && !containsAny(line, "kafka-topics", "```", "] WARN", "SLF4J"):
			others++
		}
	}
	add(Offsets, offsets > 0 && (kinds != nil || offsets >= others))
	add(TopicNames, names > 0 && others+offsets == 0)
	return kinds
}

// OffsetRow reads a line of kafka-get-offsets. Its offset is blank where no record has the time that was asked for.
func OffsetRow(line string) (topic string, partition int, offset string, ok bool) {
	topic, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
	number, offset, hasOffset := strings.Cut(rest, ":")
	partition, err := strconv.Atoi(number)
	isTime := strings.Trim(topic, "0123456789-T") == ""
	return topic, partition, offset, hasOffset && err == nil && partition >= 0 && !isTime && topology.IsTopicName(topic) && strings.Trim(offset, "0123456789") == ""
}

// TopicRow reads a line of kafka-topics --list.
func TopicRow(line string) (name string, ok bool) {
	name = strings.TrimSuffix(strings.TrimSpace(line), " - marked for deletion")
	return name, topology.IsTopicName(name)
}
