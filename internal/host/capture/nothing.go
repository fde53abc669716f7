package capture

import (
	"errors"

	"topolens/internal/host/capture/gathered"
)

// whyNothing explains a run in which no topology reached Kafka.
func (r Request) whyNothing(activity gathered.Activity, hasFailed bool) error {
	const nothing = "no topology was captured"
	isGradle := gradleIn(r.Command) >= 0
	switch {
	case activity.JVMs == 0 && missingJava() != nil:
		return errors.Join(errors.New(nothing), missingJava())
	case hasFailed:
		return errors.New(nothing + "; run capture again with a command that succeeds")
	case activity.JVMs == 0 && isGradle:
		return errors.New(nothing + ", because Gradle ran no test and no application\n" +
			"name a task that has tests, such as test, and do not exclude it with -x")
	case activity.JVMs == 0:
		return errors.New(nothing + ", because no JVM loaded the agent\n" +
			"the command must start Java on this machine, not in a container, and must not replace JAVA_TOOL_OPTIONS")
	case activity.WithStreams == 0:
		return errors.New(nothing + ", because the command never loaded Kafka Streams\n" +
			"check that the tests were not skipped (-DskipTests) or cached, and that one of them uses the topology\n" +
			"if a script starts Gradle, give capture the Gradle command itself, or add --rerun-tasks in the script\n" + withoutTest)
	case activity.WithReach > 0:
		return errors.New(nothing + ", because TopologyTestDriver or KafkaStreams got a topology, but its constructor did not build it\n" +
			"look for an exception from that constructor, for example from a serde, a store or a setting; the code may have caught it\n" +
			"if there is none, check that the topology is not empty")
	case activity.WithBuilder == 0:
		return errors.New(nothing + ", because the command loaded Kafka Streams but built no topology\n" + addTest + withoutTest)
	}
	return errors.New(nothing + ", because the code built a topology, but never gave it to TopologyTestDriver or KafkaStreams\n" +
		addTest + withoutTest)
}

const (
	addTest     = "add this line to a test: new TopologyTestDriver(topology, properties).close();\n"
	withoutTest = "without such a test, capture the application itself: topolens capture --stop -o FOLDER -- java -jar app.jar"
)
