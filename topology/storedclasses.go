package topology

import (
	"slices"
	"strings"
)

// Rules say which members of a class a library stores, and under which names. The values are part of a stored format.
type Rules string

// The rules of each library.
const (
	JacksonRules  Rules = "jackson"
	Jackson3Rules Rules = "jackson3"
	GsonRules     Rules = "gson"
	KotlinxRules  Rules = "kotlinx"
	JavaRules     Rules = "java"
	FieldRules    Rules = "fields" // of any other library that stores a class's fields
)

// AllRules lists the rules of each library.
var AllRules = []Rules{JacksonRules, Jackson3Rules, GsonRules, KotlinxRules, JavaRules, FieldRules}

var rulesOfLibrary = map[string]Rules{
	"com.fasterxml.jackson.": JacksonRules, "tools.jackson.": Jackson3Rules, "com.google.gson.": GsonRules,
	"kotlinx.serialization.": KotlinxRules, "java.io.": JavaRules,
}

// RulesOf returns the rules that a serde may follow, given its library fact. An unfamiliar library may store getters or fields.
func RulesOf(fact string) (possible []Rules) {
	for library := range strings.SplitSeq(fact, " | ") {
		own := []Rules{JacksonRules, FieldRules}
		for prefix, rules := range rulesOfLibrary {
			if strings.HasPrefix(library+".", prefix) {
				own = []Rules{rules}
			}
		}
		possible = append(possible, own...)
	}
	return slices.DeleteFunc(slices.Clone(AllRules), func(rules Rules) bool { return !slices.Contains(possible, rules) })
}

// JoinViews puts the facts of one type by several rules into one set. A fact on which they disagree gets a key such as gson:field.total.
func JoinViews(views map[Rules]Facts) Facts {
	joined := Facts{}
	for rules, facts := range views {
		for key, value := range facts {
			isShared := true
			for _, other := range views {
				isShared = isShared && other[key] == value
			}
			if !isShared {
				key = string(rules) + ":" + key
			}
			joined[key] = value
		}
	}
	return joined
}

// View returns the facts of a type by one library's rules. It undoes JoinViews.
func (f Facts) View(rules Rules) Facts {
	if f == nil {
		return nil
	}
	view := Facts{}
	for key, value := range f {
		if owner, rest, hasColon := strings.Cut(key, ":"); !hasColon || strings.Contains(owner, ".") {
			view[key] = value
		} else if Rules(owner) == rules {
			view[rest] = value
		}
	}
	return view
}

// MattersOnlyInKeys reports whether a type's fact changes the bytes, but not what a serde can read.
func MattersOnlyInKeys(key string) bool {
	return key == OrderKey || strings.HasPrefix(key, FormKeyPrefix+"JsonInclude")
}
