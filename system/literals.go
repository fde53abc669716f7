package system

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// edge marks the start and the end of a name, so that a literal can be anchored.
const edge = "\n"

// mostSpellings limits the number of literals into which a sequence of classes and alternatives is expanded.
const mostSpellings = 64

// canonical normalises a text, so that texts that a pattern may treat as equal are equal.
// If one text contains another, so does its canonical form.
func canonical(text string) string {
	var last rune
	return strings.Map(func(r rune) rune {
		// SimpleFold steps through the cases of a letter, so every case ends at the highest code point.
		for unicode.SimpleFold(r) > r {
			r = unicode.SimpleFold(r)
		}
		if last == r && string(r) == edge { // ^^a matches a
			return -1
		}
		last = r
		return r
	}, text)
}

// spellings lists every text that the expression can match, or is nil if there are too many.
func spellings(re *syntax.Regexp) (all []string) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{string(re.Rune)}
	case syntax.OpBeginText, syntax.OpEndText:
		return []string{edge}
	case syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := bounds[0]; r <= bounds[1] && len(all) <= mostSpellings; r++ {
				all = append(all, string(r))
			}
		}
	case syntax.OpQuest, syntax.OpCapture, syntax.OpAlternate:
		if re.Op == syntax.OpQuest {
			all = []string{""}
		}
		for _, sub := range re.Sub {
			some := spellings(sub)
			if some == nil {
				return nil
			}
			all = append(all, some...)
		}
	case syntax.OpConcat:
		return spellingsInARow(re.Sub)
	}
	if len(all) > mostSpellings {
		return nil
	}
	return all
}

func spellingsInARow(row []*syntax.Regexp) []string {
	all := []string{""}
	for i := 0; i < len(row) && all != nil; i++ {
		all = followedBy(all, spellings(row[i]))
	}
	return all
}

// followedBy joins each head to each tail. It returns nil if there would be too many results.
func followedBy(heads, tails []string) (all []string) {
	if len(heads)*len(tails) > mostSpellings {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, head+tail)
		}
	}
	return all
}

// inARow splits an expression into the sequence of expressions that it matches one after another.
func inARow(re *syntax.Regexp) (row []*syntax.Regexp) {
	if re.Op != syntax.OpConcat && re.Op != syntax.OpCapture {
		return []*syntax.Regexp{re}
	}
	for _, sub := range re.Sub {
		row = append(row, inARow(sub)...)
	}
	return row
}

// rarestLiterals returns a set of literals such that every match of the row contains one of them.
// Among the sets that it finds, it picks the set that occurs in the fewest names. If no literal is required, it returns the empty literal.
func rarestLiterals(row []*syntax.Regexp, holders func(literal string) int) []string {
	best := []string{""}
	least := holders("")
	consider := func(literals []string) {
		count := 0
		for _, literal := range literals {
			count += holders(literal)
		}
		if count < least {
			best, least = literals, count
		}
	}
	run := []string{""} // the spellings of row[start:i]
	start := 0
	for i, re := range row {
		next := spellings(re)
		if longer := followedBy(run, next); longer != nil {
			run = longer
			continue
		}
		consider(run)
		switch {
		case re.Op == syntax.OpAlternate && next == nil:
			// The parser factors common text out of alternatives, so consider each alternative together with the text around it.
			end := i + 1
			for end < len(row) && spellingsInARow(row[i+1:end+1]) != nil {
				end++
			}
			var either []string
			for _, sub := range re.Sub {
				either = append(either, rarestLiterals(slices.Concat(row[start:i], inARow(sub), row[i+1:end]), holders)...)
			}
			consider(either)
		case re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
			consider(rarestLiterals(inARow(re.Sub[0]), holders))
		}
		run = next
		start = i
		if next == nil {
			run = []string{""}
			start = i + 1
		}
	}
	consider(run)
	return best
}
