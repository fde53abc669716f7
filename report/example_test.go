package report_test

import (
	"fmt"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/report"
)

const counter = `
Sub-topology: 0
  Source: in (topics: [orders])
    --> count
  Processor: count (stores: [counts])
    --> none
    <-- in`

func ExampleRead() {
	reports, _ := report.Read(counter, analyzer.Options{ApplicationID: "shop"})
	for _, topic := range reports[0].InternalTopics {
		fmt.Println(topic.Name)
	}
	// Output: shop-counts-changelog
}

func ExampleCompare() {
	old, _ := describe.Read(counter)
	renamed, _ := describe.Read(strings.Replace(counter, "[counts]", "[totals]", 1))
	comparison, _ := report.Compare(old, renamed, analyzer.Options{ApplicationID: "shop"})
	fmt.Println(comparison.Verdict, comparison.Changes[0].Kind)
	// Output: breaking store-renamed
}
