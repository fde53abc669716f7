package provision_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"go.yaml.in/yaml/v3"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/internal/testkit/fixture"
)

var (
	known   = analyzer.Settings{Partitions: map[string]int{analyzer.Any: 4}, Stores: map[string]string{analyzer.Any: "key-value"}}
	options = provision.Options{Principal: "User:shop", StrimziCluster: "main"}
)

func plan(t *testing.T, text string, settings analyzer.Settings, options provision.Options) *provision.Plan {
	t.Helper()
	a := analyzer.Analyze(fixture.Parse(t, text), analyzer.Options{ApplicationID: "shop", Settings: settings})
	p, err := provision.New([]*analyzer.Analysis{a}, options)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func write(t *testing.T, p *provision.Plan, format string) string {
	t.Helper()
	text, _, err := p.Write(format)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func shop(t *testing.T) string { return fixture.Text(t, "testdata/forms/clean.txt") }

const hostile = `a'; touch pwned; $(touch pwned) "${x}" %{y} \ #: {z}` + "`touch pwned`"

func hostileShop(t *testing.T) string {
	return strings.NewReplacer("[spend]", "["+hostile+"]", "shop.orders.eu", hostile).Replace(shop(t))
}

func acls(p *provision.Plan) []string {
	var all []string
	for _, acl := range p.ACLs {
		name := acl.Name.Text
		if acl.Name.Question != nil {
			name = "?"
		}
		if acl.Prefixed {
			name += "*"
		}
		all = append(all, fmt.Sprint(acl.Resource, " ", name, " ", acl.Operations))
	}
	slices.Sort(all)
	return all
}

func TestACLs(t *testing.T) {
	want := []string{
		"Group shop [Read]",
		"Topic customers [Read]",
		"Topic shop-by-customer-repartition [Read Write Delete]",
		"Topic shop-spend-changelog [Read Write]",
		"Topic shop.orders.eu [Read]",
		"Topic shop.orders.us [Read]",
		"Topic shop.spend [Write]",
	}
	if got := acls(plan(t, shop(t), known, options)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnApplicationThatCreatesItsTopicsGetsItsPrefix(t *testing.T) {
	p := plan(t, shop(t), analyzer.Settings{}, provision.Options{Principal: "User:shop", CreatesTopics: true, DeadLetterTopic: "failed"})
	want := []string{
		"Group shop [Read]",
		"Topic customers [Read]",
		"Topic failed [Write]",
		"Topic shop-* [Create Read Write Delete]",
		"Topic shop.orders.eu [Read]",
		"Topic shop.orders.us [Read]",
		"Topic shop.spend [Write]",
	}
	if got := acls(p); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if len(p.Topics)+len(p.Questions)+len(p.Warnings) > 0 {
		t.Errorf("nothing is to create or to ask: %+v", p)
	}
	if script := write(t, p, "shell"); strings.Contains(script, "--create") || !strings.Contains(script, "shop-v2") {
		t.Error(script)
	}
	p = plan(t, strings.ReplaceAll(shop(t), "shop.spend", "shop-spend"), known, provision.Options{CreatesTopics: true})
	if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "shop-spend") {
		t.Errorf("an output under the prefix: %q", p.Warnings)
	}
}

func TestPermissionsTellPatternsApart(t *testing.T) {
	a := analyzer.Analyze(fixture.Topology(t, "testdata/cases/pattern-and-dynamic-sink.txt"), analyzer.Options{})
	want := []string{
		`Read on the topics that match (eu|us)\.clicks-[0-9]{1,3}`,
		"Write on the topics of a dynamic sink",
		"Read on the group <application.id>",
	}
	var got []string
	for _, permission := range provision.Permissions(a) {
		got = append(got, permission.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPatternDoesNotStartUnderTheStreamsProtocol(t *testing.T) {
	text := fixture.Text(t, "testdata/cases/pattern-and-dynamic-sink.txt")
	for protocol, want := range map[string]int{"": 0, analyzer.ClassicProtocol: 0, analyzer.StreamsProtocol: 1} {
		if got := plan(t, text, analyzer.Settings{Protocol: protocol}, options).Warnings; len(got) != want {
			t.Errorf("%q: %q", protocol, got)
		}
	}
}

func TestNewGroupCommandsSucceedOnlyIfThatGroupWasReplaced(t *testing.T) {
	script := strings.Join(provision.NewGroupCommands("shop.eu"), "\n")
	for listed, want := range map[string]bool{
		"shop.eu   Classic  consumer": true, "shop.eu   Streams  streams": false,
		"shop-eu   Classic  consumer": false, "shop.eu-v2 Classic  consumer": false,
	} {
		if output, err := runScript(t, script, "LISTED="+listed); (err == nil) != want {
			t.Errorf("%s: %v:\n%s", listed, err, output)
		}
	}
	output, _ := runScript(t, strings.Join(provision.NewGroupCommands(hostile), "\n"), "COMMAND_CONFIG=my file")
	if !strings.Contains(output, "--command-config=my file\n--group\n"+hostile+"\n") {
		t.Error(output)
	}
}

func TestAPatternGetsAnACLOnlyIfThatAllowsNoMore(t *testing.T) {
	text := fixture.Text(t, "testdata/cases/pattern-and-dynamic-sink.txt")
	for pattern, want := range map[string]string{
		`audit\..*`:  "audit.*",
		"audit":      "audit",
		`audit.eu`:   "?*",
		`.*`:         "?*",
		`(eu|us)-.*`: "?*",
	} {
		changed := strings.Replace(text, `(eu|us)\.clicks-[0-9]{1,3}`, pattern, 1)
		got := acls(plan(t, changed, known, provision.Options{TopicsOf: map[string]string{"KSTREAM-SINK-0000000001": "x, y-*"}}))
		if !slices.Equal(got, []string{"Group shop [Read]", "Topic " + want + " [Read]", "Topic x [Write]", "Topic y-* [Write]"}) {
			t.Errorf("%s: %q", pattern, got)
		}
	}
}

// fakeTool prints its name and arguments, one per line. It answers --list with $LISTED.
// If a call contains the word $FAILS, it fails like Kafka's group tools: it prints an error and exits with 0.
const fakeTool = `#!/bin/sh
case " $* " in
  *" --list "*) printf '%s\n' "${LISTED:-}" ;;
  *" ${FAILS:-nothing} "*) echo "Error: ${FAILURE:-refused}" ;;
  *) printf '%s\n' "${0##*/}" "$@" ;;
esac`

// runScript runs a script with fakeTool in place of Kafka's tools. It passes $ARGUMENT to the script.
func runScript(t *testing.T, script string, env ...string) (string, error) {
	t.Helper()
	folder := t.TempDir()
	for _, tool := range []string{"topics", "acls", "streams-application-reset", "consumer-groups", "console-consumer", "groups"} {
		if err := os.WriteFile(filepath.Join(folder, "kafka-"+tool+".sh"), []byte(fakeTool), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("sh", "-c", "set -- ${ARGUMENT:-}\n"+script)
	cmd.Dir = folder
	cmd.Env = append([]string{"PATH=" + folder + ":" + os.Getenv("PATH"), "BOOTSTRAP_SERVER=b:1"}, env...)
	output, err := cmd.CombinedOutput()
	if _, missing := os.Stat(filepath.Join(folder, "pwned")); missing == nil {
		t.Errorf("a name ran as a command in:\n%s", script)
	}
	return string(output), err
}

func TestTheScriptCreatesNothingUntilItsQuestionsAreAnswered(t *testing.T) {
	script := write(t, plan(t, shop(t), analyzer.Settings{}, provision.Options{}), "shell")
	answers := []string{"PRINCIPAL=User:shop", "PARTITIONS_1=4", "CLEANUP_POLICY_2=compact,delete", "RETENTION_MS_3=99"}
	for i := range answers {
		output, err := runScript(t, script, slices.Delete(slices.Clone(answers), i, i+1)...)
		if err == nil || strings.Contains(output, "--bootstrap-server") {
			t.Errorf("ran without %s:\n%s", answers[i], output)
		}
	}
	output, err := runScript(t, script, answers...)
	createsTheChangelog := strings.Contains(output, "shop-spend-changelog\n--partitions\n4\n--config\ncleanup.policy=compact,delete\n")
	if err != nil || !createsTheChangelog || strings.Contains(output, "reset") {
		t.Errorf("%v:\n%s", err, output)
	}
}

func TestNamesStayTextInShell(t *testing.T) {
	for _, format := range []string{"shell", "reset"} {
		output, err := runScript(t, write(t, plan(t, hostileShop(t), known, options), format), "ARGUMENT=--execute")
		if err != nil || !strings.Contains(output, "shop-"+hostile+"-changelog\n") {
			t.Errorf("%s: %v:\n%s", format, err, output)
		}
	}
}

func TestNamesStayTextInYAML(t *testing.T) {
	var names []string
	for decoder := yaml.NewDecoder(strings.NewReader(write(t, plan(t, hostileShop(t), known, options), "strimzi"))); ; {
		var resource struct {
			Metadata struct{ Name string }
			Spec     struct {
				TopicName     string `yaml:"topicName"`
				Partitions    int
				Authorization struct {
					ACLs []struct{ Resource struct{ Name string } }
				}
			}
		}
		if err := decoder.Decode(&resource); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if !regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`).MatchString(resource.Metadata.Name) {
			t.Errorf("Kubernetes would refuse the name %q", resource.Metadata.Name)
		}
		names = append(names, fmt.Sprint(resource.Spec.TopicName, resource.Spec.Partitions))
		for _, acl := range resource.Spec.Authorization.ACLs {
			names = append(names, acl.Resource.Name)
		}
	}
	if !slices.Contains(names, "shop-"+hostile+"-changelog4") || !slices.Contains(names, hostile) {
		t.Errorf("%q", names)
	}
}

func TestNamesStayTextInHCL(t *testing.T) {
	text := write(t, plan(t, hostileShop(t), analyzer.Settings{}, provision.Options{}), "terraform")
	file, faults := hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos)
	if faults.HasErrors() {
		t.Fatalf("%v in:\n%s", faults, text)
	}
	var texts []string
	declared := map[string]bool{}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		id := strings.Join(block.Labels, ".")
		if declared[id] || block.Body.Attributes["default"] != nil {
			t.Errorf("%s is declared twice, or has a default", id)
		}
		declared[id] = true
		for _, attribute := range block.Body.Attributes {
			for _, variable := range attribute.Expr.Variables() {
				if len(variable) == 2 && !declared[variable[1].(hcl.TraverseAttr).Name] {
					t.Errorf("%s uses an undeclared variable", id)
				}
			}
			if value, faults := attribute.Expr.Value(nil); !faults.HasErrors() && value.Type().FriendlyName() == "string" {
				texts = append(texts, value.AsString())
			}
		}
	}
	if !slices.Contains(texts, "shop-"+hostile+"-changelog") || !slices.Contains(texts, hostile) {
		t.Errorf("%q", texts)
	}
}

func TestTerraformAsksForTheProviderThatWasTried(t *testing.T) {
	version := regexp.MustCompile(`terraform-provider-kafka v(\S+)`).FindStringSubmatch(fixture.Text(t, "conformance/terraform/go.mod"))[1]
	text := write(t, plan(t, shop(t), known, options), "terraform")
	if !strings.Contains(text, `version = "~> `+version+`"`) || !strings.Contains(text, "\nprovider \"kafka\" {\n  bootstrap_servers") {
		t.Error(text)
	}
}
