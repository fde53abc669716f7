package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Entries from before the key "facts" existed have their facts only in their message. This file extracts the facts from that message.
// The patterns match the wording of that time, so do not update them when a message changes.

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

// oldPhrases maps each phrase in an old message to the fact that it expressed.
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
	// oldFact has one group for each form: a name, a node's operator, a phrase, a number, a setting's value and a rule.
	oldFact = regexp.MustCompile(`“([^”]*)”|(` + oldOperators + `) #\d+|` +
		`(` + strings.Join(slices.Sorted(maps.Keys(oldPhrases)), "|") + `)|` +
		` (\d+)\b|(?:was|is now|goes from|to) (` + oldWords + `)\b|\(([a-z-]+)\)$`)
	// oldAdvice matches the part of a message that contains no fact, though it may contain a number or a quotation.
	oldAdvice = regexp.MustCompile(`(?: cannot exist:| cannot have a changelog:| What happens depends| An instance that finds|` +
		` It fails with| Its \d+ stores).*?( \([a-z-]+\))?$`)
)

// migrate adds facts to an entry in the old format. An entry that never depended on its message gets no facts, so it matches any facts.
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
	// These messages start with names that the entry already has: perhaps its application, and then its store or topic.
	switch {
	case a.Rule == "output-still-read":
		facts = facts[min(2, len(facts)):]
	case hasNames:
		facts = facts[min(1, len(facts)):]
	}
	a.Facts = facts
}
