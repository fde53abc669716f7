package running

import (
	"cmp"
	"slices"
	"strings"

	"topolens/internal/input"
	"topolens/internal/input/recording"
	"topolens/topology"
)

// Every name in a command has only the characters of a topic's, and so needs no escaping for a shell.

const broker = ` --bootstrap-server "$BOOTSTRAP_SERVER"`

// exactly keeps kafka-topics, which takes a regular expression, from matching other topics by a dot.
func exactly(topics ...string) string {
	return "'" + strings.ReplaceAll(strings.Join(topics, "|"), ".", `\.`) + "'"
}

func deleteTopic(name string) string {
	return "kafka-topics.sh" + broker + " --delete --topic " + exactly(name)
}

func setConfig(topic, config string) string {
	return "kafka-configs.sh" + broker + " --alter --entity-type topics --entity-name " + topic + " --add-config '" + config + "'"
}

func readRecord(topic string, partition, offset float64) string {
	return "kafka-console-consumer.sh" + broker + " --topic " + topic + " --partition " + whole(partition) + " --offset " + whole(offset) + " --max-messages 1 --timeout-ms 10000"
}

// Missing is a file that would tell more, with the command that makes it.
type Missing struct {
	Tells   string `json:"tells"`
	Command string `json:"command"`
}

func (in *Report) idOrBlank() string {
	if topology.HasOnlyNameChars(in.ID) {
		return cmp.Or(in.ID, "APPLICATION_ID")
	}
	return "APPLICATION_ID"
}

func (in *Report) missing() []Missing {
	anyGroup := func(has func(*recording.Group) bool) bool {
		return slices.ContainsFunc(in.groups, func(g inFile[*recording.Group]) bool { return has(g.it) })
	}
	group, offsets := "kafka-consumer-groups.sh"+broker+" --describe --group "+in.idOrBlank(), ""
	if in.Options(in.given).Protocol == "streams" {
		group, offsets = strings.Replace(group, "consumer", "streams", 1), " --offsets --verbose"
	}
	all := []Missing{}
	for _, m := range []struct {
		isThere bool
		Missing
	}{
		{in.has(input.Log), Missing{"Failures and settings: each instance’s log", "kubectl logs POD > POD.log"}},
		{anyGroup(func(g *recording.Group) bool { return len(g.Partitions) > 0 }), Missing{"Lag", group + offsets + " > lag.txt"}},
		{anyGroup(func(g *recording.Group) bool { return g.ListsMembers || g.IsEmpty }), Missing{"Threads and their tasks", group + " --members --verbose > members.txt"}},
		{in.has(input.Metrics), Missing{"Throughput and busy threads: each instance’s metrics", "curl -s HOST:PORT/actuator/prometheus > POD.prom"}},
		{in.has(input.Listing), Missing{"Partitions, configs and leftovers", "kafka-topics.sh" + broker + " --describe > topics.txt"}},
		{in.has(input.LogDirs), Missing{"Bytes stored, and the time to restore", "kafka-log-dirs.sh" + broker + " --describe > log-dirs.txt"}},
		{in.has(input.Offsets), Missing{"The skew of every topic", "kafka-get-offsets.sh" + broker + " > offsets.txt"}},
	} {
		if !m.isThere {
			all = append(all, m.Missing)
		}
	}
	return all
}
