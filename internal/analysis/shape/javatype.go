package shape

import (
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/lists"
	"topolens/topology"
)

// javaType is a parsed type, such as java.util.List<shop.Order>. An array has the name "[]" and one argument.
type javaType struct {
	name      string
	arguments []javaType
}

// deepestType bounds the nesting, so that a damaged line cannot take quadratic time. A deeper type is compared as a text.
const deepestType = 30

func parseType(text string, depth int) javaType {
	text = strings.TrimSpace(text)
	if depth > deepestType {
		return javaType{name: text}
	}
	if element, isArray := strings.CutSuffix(text, "[]"); isArray && element != "byte" {
		return javaType{"[]", []javaType{parseType(element, depth+1)}}
	}
	name, rest, isGeneric := strings.Cut(text, "<")
	t := javaType{name: name}
	if isGeneric {
		for _, argument := range splitOutsideBrackets(strings.TrimSuffix(rest, ">"), ',') {
			t.arguments = append(t.arguments, parseType(argument, depth+1))
		}
	}
	return t
}

func splitOutsideBrackets(text string, separator byte) (parts []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '<':
			depth++
		case '>':
			depth--
		case separator:
			if depth == 0 {
				parts = append(parts, strings.TrimSpace(text[start:i]))
				start = i + 1
			}
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

// alternatives splits a fact such as "shop.Paid | shop.Refunded".
func alternatives(fact string) []string {
	if fact == "" || fact == topology.NoneFact {
		return nil
	}
	return splitOutsideBrackets(fact, '|')
}

// fit says how well a new type reads the data of an old type, apart from the fields of the user's own classes.
type fit int

const (
	same    fit = iota
	similar     // such as int and long, or List and Set
	unlike      // such as a String and an object
)

// compareTypes descends into the user's classes wherever both types have one in the same place.
func (c *comparer) compareTypes(p *pair, old, updated javaType) fit {
	before, after := c.old.find(old.name), c.updated.find(updated.name)
	result := same
	switch {
	case old.name == "?" || updated.name == "?": // such as the elements of a list that was empty in every test
		p.add(unchecked("the type argument “?”"))
		return same
	case old.name == updated.name || before.facts != nil && after.facts != nil:
		c.descend(p, old.name, updated.name)
	case isScalar(before, old) != isScalar(after, updated) || (before.facts == nil) != (after.facts == nil) && !isScalar(before, old):
		return unlike
	case len(old.arguments) != len(updated.arguments):
		return unlike
	default:
		result = similar
	}
	if len(old.arguments) != len(updated.arguments) {
		if old.name == updated.name && len(old.arguments)*len(updated.arguments) == 0 { // Only one version shows them.
			p.add(unchecked("the type arguments of " + old.name))
			return same
		}
		return similar
	}
	for i := range old.arguments {
		result = max(result, c.compareTypes(p, old.arguments[i], updated.arguments[i]))
	}
	return result
}

// isScalar reports whether a serde is expected to write the type as one number or text.
func isScalar(d declaration, t javaType) bool {
	return d.kind() == topology.EnumType || d.facts == nil && len(t.arguments) == 0
}

// compareRoots compares the types of a whole key or value. Each may list several classes that the run saw.
func (c *comparer) compareRoots(p *pair, old, updated string) {
	gone, added := c.pairAlternatives(p, alternatives(old), alternatives(updated))
	if len(gone) == 1 && len(added) == 1 {
		if c.compareTypes(p, parseType(gone[0], 0), parseType(added[0], 0)) != same {
			p.add(Difference{
				Kind: TypeChanged, Severity: finding.Breaking, ChangesBytes: true,
				What:   "The type changes from " + gone[0] + " to " + added[0] + ".",
				Effect: "The new version is expected to fail or to read wrong values from the existing data.",
				Facts:  []string{gone[0], added[0]},
			})
		}
		return
	}
	for _, name := range gone {
		d := Difference{
			Kind: TypeChanged, Severity: finding.Caution,
			What:   "The new snapshot no longer shows the type " + name + ".",
			Effect: "The existing data may still contain it.",
			Fix:    "Check that the new version can still read this type. If only a test stopped using it, nothing else changes.",
			Facts:  []string{name},
		}
		if len(added) > 0 {
			d.Severity = finding.Breaking
			d.What = "The type " + name + " is replaced by " + strings.Join(added, " or ") + "."
			d.Fix = ""
		}
		p.add(d)
	}
}

// compareSeen compares the further classes that the tests stored. Another test can store other classes, so that alone is no change.
func (c *comparer) compareSeen(p *pair, old, updated string) {
	gone, added := c.pairAlternatives(p, alternatives(old), alternatives(updated))
	if len(gone) == 1 && len(added) == 1 {
		doubt := "Only the tests show these types. If the application stores them too, the new version may not read the existing data."
		c.compareRoots(c.doubtfulPart(p, doubt), gone[0], added[0])
		return
	}
	for _, name := range gone {
		p.add(unchecked("the type " + name + ", which no test stores any more"))
	}
}

// pairAlternatives compares the types that both lists have, and returns the others.
func (c *comparer) pairAlternatives(p *pair, old, updated []string) (gone, added []string) {
	gone = lists.Without(old, updated)
	for _, name := range lists.Without(old, gone) {
		c.compareTypes(p, parseType(name, 0), parseType(name, 0))
	}
	return gone, lists.Without(updated, old)
}
