package topology

import (
	"strconv"
	"strings"
)

// indexDigits is the width of the counter in Kafka's generated names.
const indexDigits = 10

// generatedPrefixes lists the prefixes of the node names that the DSL generates.
var generatedPrefixes = []string{"KSTREAM-", "KTABLE-", "COGROUPKSTREAM-"}

// GeneratedName contains the pieces of a name such as KSTREAM-FILTER-0000000012.
type GeneratedName struct {
	Prefix string // KSTREAM-FILTER
	Index  string // 12
	Suffix string // whatever follows the ten digits, such as "-repartition"
}

// ParseGenerated splits a name that starts with a name that the DSL generated.
func ParseGenerated(name string) (GeneratedName, bool) {
	if !hasGeneratedPrefix(name) {
		return GeneratedName{}, false
	}
	// Use plain loops, because this runs for every name and function calls are slow in WebAssembly.
	at := 0
	for at < len(name) && (name[at] == '-' || name[at] >= 'A' && name[at] <= 'Z') {
		at++
	}
	if name[at-1] != '-' || !startsWithIndex(name[at:]) {
		return GeneratedName{}, false
	}
	first := at
	end := at + indexDigits
	for first < end-1 && name[first] == '0' {
		first++
	}
	return GeneratedName{Prefix: name[:at-1], Index: name[first:end], Suffix: name[end:]}, true
}

func startsWithIndex(s string) bool {
	digits := 0
	for digits < len(s) && digits < indexDigits && s[digits] >= '0' && s[digits] <= '9' {
		digits++
	}
	return digits == indexDigits
}

// IsNameChar reports whether Kafka allows the character in a topic name.
func IsNameChar(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '.' || r == '_' || r == '-'
}

// LongestTopicName is the most characters that Kafka allows in a topic name.
const LongestTopicName = 249

// HasOnlyNameChars reports whether Kafka allows every character of name in a topic name.
func HasOnlyNameChars(name string) bool {
	return strings.IndexFunc(name, func(r rune) bool { return !IsNameChar(r) }) < 0
}

// TopicNameRule is IsTopicName in words.
const TopicNameRule = "up to 249 letters, digits, dots, underscores and hyphens, and not just one or two dots"

// IsTopicName reports whether Kafka allows a topic of that name.
func IsTopicName(name string) bool {
	return name != "" && name != "." && name != ".." && len(name) <= LongestTopicName && HasOnlyNameChars(name)
}

// IsRepartitionName reports whether a topic is named the way Kafka Streams names repartition topics.
// That is evidence, not proof: a user's topic may end the same way.
func IsRepartitionName(topic string) bool { return strings.HasSuffix(topic, "-repartition") }

var joinSides = strings.NewReplacer("-this-windowed", "-left", "-other-windowed", "-right")

// JoinTopicStem returns the name of the repartition topic before a named join, or before one side of it, without "-repartition".
func JoinTopicStem(join *Node) string { return joinSides.Replace(join.Name) }

// IsSubscriptionName reports whether a topic is named like the request or reply topic of a foreign-key join.
func IsSubscriptionName(topic string) bool {
	base, ok := strings.CutSuffix(topic, "-topic")
	if !ok {
		return false
	}
	if cut := len(base) - indexDigits; cut > 0 && startsWithIndex(base[cut:]) {
		return hasAnySuffix(base[:cut], "KTABLE-FK-JOIN-SUBSCRIPTION-REGISTRATION-", "KTABLE-FK-JOIN-SUBSCRIPTION-RESPONSE-")
	}
	return hasAnySuffix(base, "-subscription-registration", "-subscription-response")
}

// GeneratedPart returns the end of name that the DSL generated. That end must be the whole name, or follow a hyphen.
func GeneratedPart(name string) (string, bool) {
	for at := range len(name) - indexDigits {
		if at > 0 && name[at-1] != '-' {
			continue
		}
		if _, ok := ParseGenerated(name[at:]); ok {
			return name[at:], true
		}
	}
	return "", false
}

// HasGeneratedPart reports whether the name of a store or a topic contains a number that the DSL generated.
func HasGeneratedPart(name string) bool {
	if _, generated := GeneratedPart(name); generated {
		return true
	}
	_, index, ok := strings.Cut(name, "-STATE-STORE-")
	return ok && startsWithIndex(index)
}

func hasGeneratedPrefix(s string) bool {
	for _, prefix := range generatedPrefixes {
		if len(s) >= len(prefix) && s[0] == prefix[0] && s[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

func hasAnySuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}

// Unnumbered returns the name without its generated number, and that number. The number is -1 if the name has none.
func Unnumbered(name string) (rest string, index int) {
	at := indexAt(name)
	if at < 0 {
		return name, -1
	}
	index, _ = strconv.Atoi(name[at : at+indexDigits]) // cannot fail on ten digits
	return name[:at] + name[at+indexDigits:], index
}

// Starred replaces the generated number with a star, if the name has a number.
func Starred(name string) (starred string, isNumbered bool) {
	at := indexAt(name)
	if at < 0 {
		return name, false
	}
	return name[:at] + "*" + name[at+indexDigits:], true
}

// Renumbered replaces the generated number in the name with index.
func Renumbered(name string, index int) string {
	at := indexAt(name)
	digits := strconv.Itoa(index)
	if at < 0 {
		return name
	}
	return name[:at] + strings.Repeat("0", max(0, indexDigits-len(digits))) + digits + name[at+indexDigits:]
}

// indexAt returns the position of the generated number, or -1.
// It searches from the end, because a table's store name starts with the topic's name, which may also contain digits.
func indexAt(name string) int {
	for at := len(name) - indexDigits; at > 0; at-- {
		if name[at-1] == '-' && startsWithIndex(name[at:]) && HasGeneratedPart(name[:at+indexDigits]) {
			return at
		}
	}
	return -1
}
