package gate_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"topolens/analyzer"
	"topolens/internal/analysis/gate"
	"topolens/internal/analysis/provision"
	"topolens/internal/input/config"
	"topolens/internal/testkit/fixture"
)

var (
	openNumber  = regexp.MustCompile(`<[A-Z_\d]+>`)
	oneManifest = regexp.MustCompile(`(?m)^---\n.*\nkind: KafkaTopic\n(?:(?:metadata|spec| ).*\n)+`)
	operation   = regexp.MustCompile(`(?m)\b(?:Read|Write|Delete|Create)(?:,|\]$)`)
)

// provisioned is a repository with what provision writes for the description under random settings, and with its inputs and outputs.
func provisioned(t *testing.T, description string, random *rand.Rand) tree {
	t.Helper()
	a := analyzer.Analyze(fixture.Parse(t, description), analyzer.Options{ApplicationID: "shop"})
	// The ACL for the prefix has all four operations, and only a repartition topic needs them all.
	hasRepartition := slices.ContainsFunc(a.InternalTopics, func(topic analyzer.InternalTopic) bool { return topic.Printed != nil })
	files := tree{config.Name: onCluster, "shop.txt": description}.stating("principal: User:CN=app").stating("strimzi-cluster: main")
	files = files.stating("strimzi-authentication: tls").stating(fmt.Sprint("exactly-once: ", random.IntN(2) == 0))
	files = files.stating(fmt.Sprint("creates-topics: ", hasRepartition && random.IntN(2) == 0))
	var own []string
	if random.IntN(2) == 0 {
		own = append(own, "dead.letters")
		files = files.stating("dead-letter-topic: dead.letters")
	}
	files = files.stating("topics-of:")
	for node := range a.Topology.Nodes() {
		if node.IsPatternSource() || node.IsDynamicSink() {
			own = append(own, fmt.Sprint("named.", len(own)))
			files = files.stating(fmt.Sprintf(`  %q: "%s,prefix.%d.*"`, node.Name, own[len(own)-1], len(own)))
		}
	}
	for _, topic := range a.Topics {
		if !topic.IsInternal() {
			own = append(own, topic.Name)
		}
	}
	f, err := config.Parse(files[config.Name])
	if err != nil {
		t.Fatal(err)
	}
	plan, err := provision.New([]*analyzer.Analysis{a}, f.Record(f.Applications[0]).Provision)
	if err != nil {
		t.Fatal(err)
	}
	text, _, err := plan.Write("strimzi")
	if err != nil {
		t.Fatal(err)
	}
	files = files.with("k8s/other.yaml", kafkaTopics(1, "of-another-application"))
	return files.with(topicsFile, kafkaTopics(1, own...)+openNumber.ReplaceAllString(text, "1"))
}

func gapsIn(items []gate.Item) (messages []string) {
	for _, item := range items {
		if strings.HasSuffix(item.Kind, "-missing") {
			messages = append(messages, item.Message)
		}
	}
	return messages
}

func failingAlone(t *testing.T, files tree) []gate.Item {
	t.Helper()
	r, err := gate.Check(files.version(t), nil, config.Name, "caution")
	if err != nil {
		t.Fatal(err)
	}
	return r.Failing()
}

// withOneLess lists the manifests without one topic, and with Describe in place of one operation.
func withOneLess(text string) (all []string) {
	for _, at := range oneManifest.FindAllStringIndex(text, -1) {
		all = append(all, text[:at[0]]+text[at[1]:])
	}
	for _, at := range operation.FindAllStringIndex(text, -1) {
		all = append(all, text[:at[0]]+"Describe"+text[at[1]-1:])
	}
	return all
}

func TestWhatProvisionWritesPassesAndIsAllNeeded(t *testing.T) {
	descriptions := map[string]string{"claims": fixture.Text(t, "testdata/large/claims.txt")}
	for _, file := range []string{"written-kafka4.jsonl", "random-sample.jsonl"} {
		for _, c := range fixture.Cases(t, fixture.Path("testdata/conformance/"+file)) {
			if c.Outcome.Failure == "" {
				descriptions[c.ID] = c.Describe
			}
		}
	}
	for id, description := range descriptions {
		random := rand.New(rand.NewPCG(1, uint64(len(description))))
		whole := provisioned(t, description, random)
		if gaps := gapsIn(failingAlone(t, whole)); gaps != nil {
			t.Errorf("%s: the provisioned cluster has gaps: %q", id, gaps)
		}
		const mostRemovals = 8
		fewer := withOneLess(whole[topicsFile])
		for _, at := range random.Perm(len(fewer))[:min(len(fewer), mostRemovals)] {
			head := whole.with(topicsFile, fewer[at])
			if gapsIn(failingAlone(t, head)) == nil || gapsIn(check(t, whole, head).Failing()) == nil {
				t.Fatalf("%s: this passes:\n%s", id, fewer[at])
			}
		}
	}
}

func TestThePrintedManifestsAndACLsCloseTheGaps(t *testing.T) {
	for _, name := range fixture.Glob(t, "testdata/large/claims.txt", "testdata/large/globals.txt", "testdata/forms/clean.txt") {
		files := tree{config.Name: onCluster, "shop.txt": fixture.Text(t, name), topicsFile: kafkaTopics(1, "x")}
		files = files.with(userFile, kafkaUser("shop", allow("Read", "topic", "x"))).stating("exactly-once: true")
		for _, item := range failingAlone(t, files) {
			switch item.Kind {
			case "topic-missing":
				files = files.appending(topicsFile, openNumber.ReplaceAllString(item.Add, "1")+"\n")
			case "acl-missing":
				files = files.appending(userFile, "      "+strings.ReplaceAll(item.Add, "\n", "\n      ")+"\n")
			}
		}
		if gaps := gapsIn(failingAlone(t, files)); gaps != nil || !strings.Contains(files[userFile], "transactionalId") {
			t.Errorf("%s: gaps remain: %q", name, gaps)
		}
	}
}
