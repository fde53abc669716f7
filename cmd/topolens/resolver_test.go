package main

import (
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/finding"
	"topolens/internal/testkit/fixture"
)

type verdict struct {
	Verdict finding.Severity
	Changes []change
}

func TestDiffAndCheckAgreeOnTheRulesAboutAChange(t *testing.T) {
	const reader = "- {id: billing, reads: [sales]}\n"
	copying := fixture.Sketch("<orders >sales")
	for rule, want := range map[string]struct {
		description, partitions string
		verdict                 finding.Severity
		code                    int
	}{
		"output-still-read":   {fixture.Sketch("<orders >takings"), "6", finding.Breaking, exitFails},
		"rekeyed-for-readers": {fixture.Sketch("<orders MAP >sales"), "6", finding.Caution, 0},
		"input-resized":       {copying, "12", finding.Caution, 0},
	} {
		t.Run(rule, func(t *testing.T) {
			deployed := t.TempDir()
			c := newCheckout(t)
			write := func(folder, description, partitions string) {
				shop := "- {id: shop, descriptions: shop.txt, partitions: " + partitions + "}\n"
				c.write(folder+"/topolens.yaml", "applications:\n"+shop+reader)
				c.write(folder+"/shop.txt", description)
			}
			write(deployed, copying, "6")
			write(".", copying, "6")
			c.commit()
			write(".", want.description, want.partitions)

			checked := decode[struct{ Applications []verdict }](t, c.expect(want.code, checkMain+" --format json", rule)).Applications[0]
			diff := "diff --app-id shop " + deployed + " shop.txt --format "
			compared := decode[verdict](t, c.expect(want.code, diff+"json"))
			hasRule := slices.ContainsFunc(compared.Changes, func(c change) bool { return c.Kind == rule })
			if checked.Verdict != want.verdict || compared.Verdict != want.verdict || !hasRule {
				t.Errorf("check says %s, and diff says %+v", checked.Verdict, compared)
			}
			c.expect(want.code, diff+"sarif", `"id": "`+rule+`"`, `"ruleId": "`+rule+`"`)
		})
	}
}

func TestAFlagWinsOverTheProjectWhichWinsOverALog(t *testing.T) {
	const classicTool, streamsTool = "kafka-consumer-groups.sh", "kafka-streams-groups.sh"
	log := fixture.Text(t, faresLog) // its instance runs the classic protocol
	c := newCheckout(t)
	c.write("pod.log", log)
	c.write("topolens.yaml", "applications:\n- {id: fares, descriptions: pod.log, group-protocol: streams}\n")
	for flags, want := range map[string]string{"--config=": classicTool, "": streamsTool, "--group-protocol classic": classicTool} {
		c.expect(0, "inspect pod.log "+flags, want+` --bootstrap-server "$BOOTSTRAP_SERVER" --describe --group fares`)
	}
}

func TestTheMapTakesTheLaterSideOfARollingDeploy(t *testing.T) {
	const client = "shop-c7d1cac8-561e-467b-bd91-6af2dce42b27" // Kafka builds it from the application id and a UUID
	logOf := func(time, output string) string {
		return "application.id = shop\n" + counting("orders", "totals", output) + "\n" + time +
			" INFO [main] org.apache.kafka.streams.KafkaStreams - stream-client [" + client + "] Kafka Streams version: 4.1.0\n"
	}
	c := newCheckout(t)
	c.write("a.log", logOf("2024-05-01 10:00:00,000", "sales"))
	c.write("b.log", logOf("2024-05-02 10:00:00,000", "takings"))
	for _, command := range []string{"topics", "draw --format dot", "export --format workspace"} {
		for _, files := range []string{" a.log b.log", " b.log a.log"} {
			if o := c.expect(0, command+files, "takings"); strings.Contains(o.stdout, "sales") || o.stderr != "" {
				t.Errorf("%s%s: %+v", command, files, o)
			}
		}
	}
}

func TestTheMapWarnsOfTwoDescriptionsThatMayBeOneApplication(t *testing.T) {
	const warning = "“next” (next.txt) may be another version of “shop” (shop.txt)"
	c := newCheckout(t)
	c.write("shop.txt", counting("orders", "totals", "sales"))
	c.write("next.txt", counting("orders", "totals", "takings"))
	c.write("mail.txt", counting("letters", "sent", "receipts"))
	for _, command := range []string{"topics", "draw --format dot", "export"} {
		o := c.expect(0, command+" shop.txt mail.txt next.txt", warning, "sales", "takings")
		if strings.Count(o.stderr, "\n") != 1 {
			t.Errorf("%s: %s", command, o.stderr)
		}
	}
	c.write("topolens.yaml", "applications:\n"+entry("shop", "shop.txt", "")+entry("next", "next.txt", ""))
	if o := c.expect(0, "topics shop.txt mail.txt next.txt"); o.stderr != "" {
		t.Errorf("two ids are two applications: %s", o.stderr)
	}
}
