package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

type sarif struct {
	Runs []struct {
		Tool struct {
			Driver struct {
				Rules []struct {
					ID                    string
					FullDescription, Help struct{ Text string }
				}
			}
		}
		Results []struct {
			RuleID, Level       string
			PartialFingerprints map[string]string
			Locations           []struct {
				PhysicalLocation struct {
					ArtifactLocation struct{ URI string }
					Region           struct{ StartLine int }
				}
			}
		}
	}
}

func TestSARIFPointsIntoTheRepository(t *testing.T) {
	repository := t.TempDir()
	clean := fixture.Text(t, "testdata/forms/clean.txt")
	for _, folder := range []string{".git", "shop"} {
		if err := os.Mkdir(filepath.Join(repository, folder), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	file := filepath.Join(repository, "shop", "topology.txt")
	fingerprints := func(text string, args ...string) (all []string) {
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		run := decode[sarif](t, topolens(t, "", append(args, "--format=sarif", file)...)).Runs[0]
		described := map[string]bool{}
		for _, rule := range run.Tool.Driver.Rules {
			described[rule.ID] = rule.FullDescription.Text != "" && rule.Help.Text != ""
		}
		for _, result := range run.Results {
			if uri := result.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "shop/topology.txt" || !described[result.RuleID] {
				t.Errorf("%s lies in %s, or is not described", result.RuleID, uri)
			}
			all = append(all, result.PartialFingerprints["topolens/v1"])
		}
		slices.Sort(all)
		return all
	}
	// The removed output is only in the old file.
	edited := strings.ReplaceAll(clean, "shop.spend", "shop.totals")
	for _, args := range [][]string{{"analyze"}, {"diff", "testdata/forms/clean.txt"}} {
		before := fingerprints(edited, args...)
		after := fingerprints("a line above\n"+strings.ReplaceAll(edited, "-00000000", "-00000001"), args...)
		isLost := func(fingerprint string) bool { return !slices.Contains(after, fingerprint) }
		if len(before) < 2 || len(slices.Compact(slices.Clone(before))) != len(before) || slices.ContainsFunc(before, isLost) {
			t.Errorf("%v: fingerprints %v became %v", args, before, after)
		}
	}
}

func TestEachSARIFResultNamesOneOfItsRunsRules(t *testing.T) {
	calls := [][]string{append([]string{"analyze", "testdata/bad/cut-off.txt", "testdata/large/claims.txt"}, fixture.Whole(t)...)}
	for _, old := range fixture.Glob(t, "testdata/changes/*.old.txt", "web/examples/upgrades/*.old.txt") {
		calls = append(calls, []string{"diff", old, strings.Replace(old, ".old.", ".new.", 1)})
	}
	seen := map[string]bool{}
	for _, call := range calls {
		run := decode[sarif](t, topolens(t, "", append(call, "--format=sarif")...)).Runs[0]
		listed := map[string]int{}
		for _, rule := range run.Tool.Driver.Rules {
			listed[rule.ID]++
		}
		for _, result := range run.Results {
			seen[result.RuleID] = true
			if listed[result.RuleID] != 1 {
				t.Errorf("%v: %s is listed %d times", call, result.RuleID, listed[result.RuleID])
			}
		}
	}
	for _, id := range []string{"incomplete-description", "avoidable-repartition", "store-renamed", "steps-added"} {
		if !seen[id] {
			t.Errorf("no sample gave %s", id)
		}
	}
}
