package analyzer

import (
	"strconv"
	"strings"

	"topolens/internal/util/nameset"
)

// These limit how many topics a formula names: in a sentence or a table, and on a line of its own.
// Above the limit, the formula only counts the topics.
// Naming all of them for each sub-topology of a long chain would take quadratic space.
const (
	mostTerms       = 4
	mostTermsInFull = 30
)

// Count is a number of partitions or of tasks, as far as it is known.
type Count struct {
	// Low and High differ where Kafka's answer depends on the order of a hash set. Both are 0 while unknown.
	Low, High int

	unknown      bool
	terms        *nameset.Set // the count is the largest partition count of these topics
	byChance     *nameset.Set // the repartition topics for which Kafka may overlook some of the terms
	hiddenCounts *nameset.Set // the repartition topics that would decide this count if the code set theirs
}

func countOf(topic string, partitions int) Count {
	if !isCount(partitions) {
		return Count{unknown: true, terms: nameset.Of(topic)}
	}
	return Count{Low: partitions, High: partitions, terms: nameset.Of(topic)}
}

// Expected returns the count, or its upper bound. It returns nil while the count is unknown.
func (c Count) Expected() *int {
	if !c.isKnown() {
		return nil
	}
	return new(c.High)
}

// IsExact reports whether the count is known and can be nothing else.
func (c Count) IsExact() bool { return c.isKnown() && c.Low == c.High }

func (c Count) isKnown() bool { return !c.unknown && c.High != 0 }

// Formula names the topics whose partition counts decide this count, or says how many there are.
// Two equal formulas can belong to different counts, so compare Terms instead.
func (c Count) Formula() string { return c.upTo() + c.formula(mostTerms) }

// FullFormula is Formula with room for more names.
func (c Count) FullFormula() string { return c.upTo() + c.formula(mostTermsInFull) }

// IsByChance reports whether Kafka may pick a smaller count than the largest of the terms.
func (c Count) IsByChance() bool {
	if c.isKnown() {
		return c.Low < c.High
	}
	return c.byChance != nil
}

// ID is the same for two counts that are equal for any partition counts of the inputs.
func (c Count) ID() uint64 { return nameset.Mix(c.terms.Sum(), c.byChance.Sum()) }

func (c Count) upTo() string {
	if c.IsByChance() {
		return "up to "
	}
	return ""
}

func (c Count) formula(most int) string {
	switch n := c.terms.Len(); {
	case n > most:
		return "the largest of " + strconv.Itoa(n) + " inputs"
	case n > 1:
		return "max(" + strings.Join(c.terms.Sorted(), ", ") + ")"
	}
	return c.terms.First()
}

// Terms returns the topics whose partition counts decide this count.
func (c Count) Terms() *nameset.Set { return c.terms }

// HiddenCounts returns the repartition topics that are assumed to have no explicit partition count, and that would decide
// this count if they had one. The description does not show withNumberOfPartitions.
func (c Count) HiddenCounts() *nameset.Set { return c.hiddenCounts }

// String is the number, the range, or else the formula.
func (c Count) String() string {
	switch {
	case !c.isKnown():
		return c.Formula()
	case c.Low < c.High:
		return strconv.Itoa(c.Low) + " to " + strconv.Itoa(c.High)
	}
	return strconv.Itoa(c.High)
}

// Facts returns a known count as one number, or as the two ends of a range.
func (c Count) Facts() []string {
	if c.Low < c.High {
		return []string{strconv.Itoa(c.Low), strconv.Itoa(c.High)}
	}
	return []string{strconv.Itoa(c.High)}
}

// Larger returns the maximum of the two counts.
func (c Count) Larger(other Count) Count {
	return Count{
		Low:          max(c.Low, other.Low),
		High:         max(c.High, other.High),
		unknown:      c.unknown || other.unknown,
		terms:        c.terms.Union(other.terms),
		byChance:     c.byChance.Union(other.byChance),
		hiddenCounts: c.hiddenCounts.Union(other.hiddenCounts),
	}
}

func (c Count) equal(other Count) bool {
	return c.Low == other.Low && c.High == other.High && c.unknown == other.unknown && c.ID() == other.ID() &&
		c.hiddenCounts.Sum() == other.hiddenCounts.Sum()
}

// Sum writes the sum of the counts as a formula. A repeated count is written once, with a multiplier.
func Sum(counts []Count) string {
	var distinct []Count
	times := map[uint64]int{}
	for _, count := range counts {
		times[count.terms.Sum()]++
		if times[count.terms.Sum()] == 1 {
			distinct = append(distinct, count)
		}
	}
	terms := make([]string, len(distinct))
	for i, count := range distinct {
		terms[i] = count.formula(mostTermsInFull)
		if terms[i] == "" {
			terms[i] = "?"
		}
		if n := times[count.terms.Sum()]; n > 1 {
			terms[i] = strconv.Itoa(n) + " × " + terms[i]
		}
	}
	if len(terms) == 0 {
		return "0"
	}
	return strings.Join(terms, " + ")
}
