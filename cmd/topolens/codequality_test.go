package main

import (
	"encoding/json"
	"testing"
)

type codeQualityIssue struct {
	Description, Fingerprint, Severity string
	CheckName                          string `json:"check_name"`
	Location                           struct {
		Path  string
		Lines struct{ Begin int }
	}
}

// codeQuality indexes the report by fingerprint, and checks every field that GitLab requires.
func (c checkout) codeQuality(code int, base string) map[string]codeQualityIssue {
	c.Helper()
	var issues []codeQualityIssue
	if err := json.Unmarshal([]byte(c.expect(code, "check --format gitlab --base "+base).stdout), &issues); err != nil || issues == nil {
		c.Fatalf("the report is no JSON array: %v", err)
	}
	byFingerprint := map[string]codeQualityIssue{}
	for _, issue := range issues {
		_, isTwice := byFingerprint[issue.Fingerprint]
		isPlaced := issue.Location.Path != "" && issue.Location.Lines.Begin > 0
		if isTwice || !isPlaced || issue.Fingerprint == "" || issue.Description == "" || issue.CheckName == "" {
			c.Errorf("GitLab would drop %+v", issue)
		}
		byFingerprint[issue.Fingerprint] = issue
	}
	return byFingerprint
}

func TestTheCodeQualityReport(t *testing.T) {
	c, updated := adopted(t)
	c.expect(0, "init --app-id twin --partitions 6 shop/topology.txt") // the same findings, in another application
	c.git("checkout main")
	c.commit()
	c.git("checkout -b other")
	if issues := c.codeQuality(0, "main"); len(issues) > 0 {
		t.Errorf("no change has the issues %v", issues)
	}

	c.write("shop/topology.txt", updated)
	first := c.codeQuality(1, "main")
	c.write("shop/topology.txt", "\n\n\n"+updated)
	moved := c.codeQuality(1, "main")
	renamed := 0
	for fingerprint, issue := range first {
		if issue.CheckName == "store-renamed" && issue.Severity == "blocker" && issue.Location.Path == "shop/topology.txt" {
			renamed++
		}
		if moved[fingerprint].CheckName != issue.CheckName {
			t.Errorf("an edit above it changes the fingerprint of %+v", issue)
		}
	}
	if renamed < 2 {
		t.Errorf("want a renamed store in both applications, got %v", first)
	}

	unchecked := c.codeQuality(2, "nowhere")
	for _, issue := range unchecked {
		if issue.Severity != "blocker" || issue.Location.Path != "topolens.yaml" {
			t.Errorf("a check that could not be made gives %+v", issue)
		}
	}
	if len(unchecked) != 1 {
		t.Errorf("a check that could not be made gives %v", unchecked)
	}
}
