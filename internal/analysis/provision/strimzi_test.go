package provision_test

import (
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/provision"
	"topolens/internal/testkit/fixture"
)

func TestTheKafkaUserIsNeverGuessed(t *testing.T) {
	text, open, err := plan(t, fixture.Text(t, "testdata/cases/pattern-and-dynamic-sink.txt"), known, provision.Options{}).Write("strimzi")
	var asked []string
	for _, question := range open {
		asked = append(asked, question.Variable)
	}
	if err != nil || !slices.Equal(asked, []string{"STRIMZI_CLUSTER", "USER", "AUTHENTICATION", "TOPIC_PREFIX_1", "TOPIC_PREFIX_2"}) {
		t.Errorf("%v: %q", err, asked)
	}
	for _, want := range []string{`name: "<USER>"`, "authentication:\n    type: \"<AUTHENTICATION>\"", "name: [<TOPIC_PREFIX_1>]"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in:\n%s", want, text)
		}
	}
}

func TestTheKafkaUserHasThePrincipal(t *testing.T) {
	for _, c := range []struct {
		principal, authentication string
		fits                      bool
	}{
		{"User:eu.shop", "scram-sha-512", true},
		{"User:eu.shop", "none", true},
		{"User:CN=eu.shop", "tls", true},
		{"User:CN=eu.shop", "tls-external", true},
		{"User:eu.shop", "tls", false},
		{"User:CN=eu.shop", "scram-sha-512", false},
		{"User:CN=eu.shop", "none", false},
		{"User:CN=eu.shop,O=acme", "tls", false},
		{"User:eu..shop", "", false},
		{"User:*", "", false},
		{"Group:devs", "", false},
		{"Group:CN=devs", "tls", false},
	} {
		given := provision.Options{Principal: c.principal, StrimziAuthentication: c.authentication}
		text, _, err := plan(t, shop(t), known, given).Write("strimzi")
		if (err == nil) != c.fits {
			t.Errorf("%+v: %v", c, err)
		}
		authenticates := strings.Contains(text, "authentication:\n    type: \""+c.authentication+"\"")
		hasTheUser := strings.Contains(text, "KafkaUser\nmetadata:\n  name: \"eu.shop\"")
		if c.fits && (!hasTheUser || authenticates == (c.authentication == "none")) {
			t.Errorf("%+v:\n%s", c, text)
		}
	}
}
