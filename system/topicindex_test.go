package system

import (
	"fmt"
	"regexp"
	"testing"
)

// Counting the topics that are tried measures the cost without a clock.
func TestAPatternIsTriedOnFewTopics(t *testing.T) {
	var topics []*Topic
	for i := range 1000 {
		topics = append(topics, &Topic{Name: fmt.Sprintf("team-%d.orders-%[1]d", i)})
	}
	x := newTopicIndex(topics)
	for pattern, want := range map[string]int{
		`team-17\..*`:                       1,
		`^team-17\..*$`:                     1,
		`.*-17\.ord.*`:                      1,
		`.*\.orders-17`:                     1, // not orders-170, as the name has to end there
		`team-.*\.orders-17`:                1, // by the rarer literal
		`(?i)TEAM-17\..*`:                   1,
		`team-(17|18|230)\..*`:              3,
		`team-17\..*|.*orders-18`:           2,
		`(eu-|us-)?team-1[0-4]\.\w+-\d+`:    5,
		`(team-17\.[a-z]+)+-\d{1,3}`:        1,
		`.*\.orders-17|.*\.orders-18|.*-19`: 3,
		`.*\.orders-17|.*\.orders-28`:       2,
		`team-17\..*|team-18\..*`:           2,
		`team-1\..*|team-28\..*`:            2,
		`team-17\..*|team-1\..*|team-2\..*`: 3,
		`[^A-Z]+`:                           1000,
	} {
		if got := len(x.candidates(regexp.MustCompile("^(?:" + pattern + ")$"))); got != want {
			t.Errorf("%s is tried on %d topics, want %d", pattern, got, want)
		}
	}
}
