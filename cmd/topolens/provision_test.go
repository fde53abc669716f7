package main

import (
	"strings"
	"testing"

	"topolens/internal/analysis/provision"
)

func TestProvisionRefusesAnIDThatIsMissingOrThatKafkaWouldRefuse(t *testing.T) {
	for id, says := range map[string]string{
		"":                       "--app-id",
		"<application.id>":       "cannot be an application id",
		"shop eu/x":              "cannot be an application id",
		".":                      "cannot be an application id",
		"..":                     "cannot be an application id",
		strings.Repeat("a", 250): "the application id is too long",
		strings.Repeat("a", 226): "has 250 characters",
	} {
		for _, format := range provision.Formats {
			o := topolens(t, "", "provision", "--format", format, "--app-id", id, clean)
			if o.code != 2 || o.stdout != "" || !strings.Contains(o.stderr, says) {
				t.Errorf("%q as %s: %+v", id, format, o)
			}
		}
	}
	if o := topolens(t, "", "provision", "--app-id", strings.Repeat("a", 225), clean); o.code != 0 {
		t.Errorf("a topic of 249 characters: %+v", o)
	}
}

func TestProvisionRefusesWrongOptions(t *testing.T) {
	for flags, says := range map[string]string{
		"--dead-letter-topic *":                     "cannot be the dead-letter topic",
		"--principal User:":                         "needs a type and a name",
		"--format strimzi --principal Group:devs":   "a KafkaUser cannot have the principal",
		"--format strimzi --strimzi-cluster <NAME>": "cannot be the name of a Kafka resource",
		"--strimzi-authentication scram":            "unknown authentication",
	} {
		o := topolens(t, "", strings.Fields("provision --app-id shop "+flags+" "+clean)...)
		if o.code != 2 || o.stdout != "" || !strings.Contains(o.stderr, says) {
			t.Errorf("%s: %+v", flags, o)
		}
	}
}

func TestProvisionForAnApplicationThatCreatesItsTopics(t *testing.T) {
	const call = "provision --app-id app --principal Group:devs --creates-topics --dead-letter-topic failed "
	o := topolens(t, "", strings.Fields(call+clean)...)
	for _, want := range []string{
		"Group:devs --operation Create --operation Read --operation Write --operation Delete " +
			"--topic app- --resource-pattern-type prefixed\n",
		"Group:devs --operation Write --topic failed\n",
	} {
		if o.code != 0 || o.stderr != "" || !strings.Contains(o.stdout, want) {
			t.Errorf("no %q: %+v", want, o)
		}
	}
}
