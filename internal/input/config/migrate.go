package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Entries that were written before there was a key "facts" have them only in their message. This file reads them from
// there. Its patterns are those of the messages of that time, and must not follow a later wording.

// detailedByMessage are the rules whose stores and topics did not say how much changes.
var detailedByMessage = []string{
	"partitions-changed", "store-kind-changed", "error-added", "site-changed",
	"store-rekeyed", "store-rewired", "output-still-read", "input-resized",
}

// namedOnlyByMessage are the rules that could have no store and no topic.
var namedOnlyByMessage = []string{
	"prefix-changed", "group-refuses", "protocol-changed", "local-state-clashes", "sub-topologies-renumbered", "source-moved",
	"route-changed", "route-added", "route-removed", "steps-rewired", "topic-rekeyed",
	"input-added", "input-removed", "output-added", "output-removed",
}

// oldPhrases are those that stood for a fact.
var oldPhrases = map[string]string{
	"topics chosen at run time": "dynamic-sink", "Topics chosen at run time": "dynamic-sink", "another input": "other-input",
	"was keyed": "key", "was partitioned": "partitioning",
	"is global in only one version": "global", "now restores from a changelog": "changelog-added",
	"no longer has a changelog":   "changelog-removed",
	"cannot subscribe by pattern": "pattern", "cannot join the old group": "topology",
}

const (
	oldOperators = `null-key filter|cogroup merge|join window|outer window join|window join|global join|` +
		`table join merge|table \w+|FK \w+|\w+`
	oldWords = `key-value|join-window|window|session|versioned|unlogged|source-topic|classic|streams`
)

var (
	// oldFact has one group for each form: a name, a step's operator, a phrase, a number, a setting's value and a rule.
	oldFact = regexp.MustCompile(`“([^”]*)”|(` + oldOperators + `) #\d+|` +
		`(` + strings.Join(slices.Sorted(maps.Keys(oldPhrases)), "|") + `)|` +
		` (\d+)\b|(?:was|is now|goes from|to) (` + oldWords + `)\b|\(([a-z-]+)\)$`)
	// oldAdvice is the part of a message that holds no fact, though it may hold a number or a quotation.
	oldAdvice = regexp.MustCompile(`(?: cannot exist:| cannot have a changelog:| What happens depends| An instance that finds|` +
		` It fails with| Its \d+ stores).*?( \([a-z-]+\))?$`)
)

// migrate gives an entry of the earlier form its facts. One that never depended on its message gets none, and holds for any.
func (a *Acceptance) migrate() {
	hasNames := len(a.Stores)+len(a.Topics) > 0
	isDetailed := slices.Contains(detailedByMessage, a.Rule)
	if a.Facts != nil || !isDetailed && (hasNames || !slices.Contains(namedOnlyByMessage, a.Rule)) {
		return
	}
	message := oldAdvice.ReplaceAllString(strings.Join(strings.Fields(a.What), " "), "$1")
	facts := []string{}
	for _, groups := range oldFact.FindAllStringSubmatch(message, -1) {
		operator := strings.Replace(groups[2], "Sink", "sink", 1)
		facts = append(facts, groups[1]+operator+oldPhrases[groups[3]]+groups[4]+groups[5]+groups[6])
	}
	// These messages start with what the entry names anyway: its store or topic, and before that perhaps its application.
	switch {
	case a.Rule == "output-still-read":
		facts = facts[min(2, len(facts)):]
	case hasNames:
		facts = facts[min(1, len(facts)):]
	}
	a.Facts = facts
}
