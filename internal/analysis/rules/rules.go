// Package rules has the findings about one topology. Each rule has one file, with its text, its check and its test cases.
package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/order"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Rule is an entry of the registry, with its check.
type Rule struct {
	finding.Rule
	// Fires and Silent are the rule's tests: cases that it must report, and near misses that it must not.
	Fires, Silent []Fixture

	// mayBeError is true if a finding can be an error although Severity is milder.
	mayBeError bool
	// asksForCheck is true of an info that a user may want to ignore after checking it once.
	asksForCheck bool
	check        func(*analyzer.Analysis) []finding.Finding
	// drops lists the topics that the fix may remove. A rule that sets it must have hiddenCountWarning in its Fix.
	drops func(finding.Finding) []topology.Key
}

// ResetCost follows every piece of advice to reset an application.
const ResetCost = " A reset rebuilds all state from the records that are still in the inputs, and writes every output again."

// Advice that several rules give.
const (
	rebuildState = " The existing state is in the wrong tasks, so rebuild it with a reset." + ResetCost
	avoidMerging = "Do not turn on merge.repartition.topics: after process or processValues, that optimization can break the build of " +
		"the topology or drop a needed repartition (KAFKA-19668)."
)

// Fixture is a program recorded in conformance/, by its id. It is analyzed with the real partition counts of its inputs.
type Fixture struct {
	Case     string
	Settings analyzer.Settings
}

func cases(ids ...string) []Fixture {
	fixtures := make([]Fixture, len(ids))
	for i, id := range ids {
		fixtures[i].Case = id
	}
	return fixtures
}

// All are in the order in which findings are listed: worst first.
var All = []*Rule{
	&copartitionMismatchRule,
	&invalidTopicNameRule,
	&partitionsDifferRule,
	&droppedRepartitionRule,
	&stateWithoutRepartitionRule,
	&unevenSourcesRule,
	&avoidableRepartitionRule,
	&repeatedRepartitionRule,
	&filterAfterRepartitionRule,
	&generatedNamesRule,
	&unpredictablePartitionsRule,
	&deadEndRule,
	&loopRule,
	&undoneRepartitionRule,
	&repartitionRule,
	&storeRule,
	&boundaryRule,
	&copartitionRule,
	&sourceTableRule,
	&globalStoreRule,
	&readsOwnOutputRule,
	&topicsShareTasksRule,
	&unrelatedPipelinesRule,
	&patternSourceRule,
	&dynamicSinkRule,
}

var everyRule = append(slices.Clip(All), Contradiction)

// mostUngrouped is the largest number of findings of one rule that are not joined into a group.
const mostUngrouped = 4

// Incomplete is the rule under which the problems in a text are listed. Package describe finds them.
var Incomplete = &finding.Rule{
	ID:       "incomplete-description",
	Severity: finding.Error,
	Title:    "The description is incomplete or damaged",
	Reason:   "Topolens could not read part of the description, so nodes, stores and topics may be missing from every answer.",
	Fix:      "Print the description again, and copy all of it.",
}

func init() {
	finding.Register(finding.OneTopology, Incomplete)
	for _, rule := range everyRule {
		finding.Register(finding.OneTopology, &rule.Rule)
	}
}

// Check runs every rule, and lists the findings worst first.
func Check(a *analyzer.Analysis) []finding.Finding {
	found, _ := check(a, everyRule)
	return found
}

// CheckWithIgnored is like Check, and also lists each finding that the settings ignore.
func CheckWithIgnored(a *analyzer.Analysis) (found, ignored []finding.Finding) {
	return check(a, everyRule)
}

// Errors lists only the errors. It skips the rules that never report an error.
func Errors(a *analyzer.Analysis) []finding.Finding {
	canFail := slices.DeleteFunc(slices.Clone(All), func(r *Rule) bool { return r.Severity != finding.Error && !r.mayBeError })
	found, _ := check(a, canFail)
	return slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Severity != finding.Error })
}

func check(a *analyzer.Analysis, rules []*Rule) (_, ignored []finding.Finding) {
	ignored = []finding.Finding{}
	var found [3][]finding.Finding
	sizeSetters := sync.OnceValue(func() map[topology.Key]bool { return findSizeSetters(a) })
	for _, rule := range rules {
		var graded [len(found)][]finding.Finding
		all := rule.check(a)
		for i := range all {
			all[i] = rule.Found(all[i]).Located(a.SourceOf)
		}
		rule.setAbout(a, all)
		for i, f := range all {
			if at := slices.IndexFunc(a.Settings.Ignored, func(one analyzer.Ignore) bool { return one.Covers(f.Kind, f.About) }); at >= 0 {
				f.Ignored = a.Settings.Ignored[at].Reason
				ignored = append(ignored, f)
				continue
			}
			rank := f.Severity.Rank()
			if graded[rank] == nil {
				graded[rank] = make([]finding.Finding, 0, len(all)-i)
			}
			graded[rank] = append(graded[rank], f)
		}
		for rank, items := range graded {
			listed := rule.list(items)
			if rule.drops != nil && len(listed) > 0 {
				rule.warnOfHiddenCounts(listed, sizeSetters())
			}
			found[rank] = append(found[rank], listed...)
		}
	}
	return append([]finding.Finding{}, slices.Concat(found[:]...)...), ignored
}

// setAbout sets the About of the findings that a user can ignore. Findings with the same About are numbered in the order of the code.
func (r *Rule) setAbout(a *analyzer.Analysis, all []finding.Finding) {
	var named []*finding.Finding
	for i := range all {
		if (all[i].Severity != finding.Info || r.asksForCheck) && len(all[i].Subjects) > 0 {
			named = append(named, &all[i])
		}
	}
	number := func(f *finding.Finding) int {
		_, name, _ := strings.Cut(string(f.Subjects[0]), ":")
		_, index := topology.Unnumbered(name)
		return index
	}
	order.Sort(named, func(x, y *finding.Finding) int { return number(x) - number(y) })
	times := map[string]int{}
	for _, f := range named {
		name := a.StableName(f.Subjects[0])
		f.About = name
		times[name]++
		if times[name] > 1 {
			f.About += " (" + strconv.Itoa(times[name]) + ")"
		}
	}
}

// list sorts findings of one severity by line, and joins them into a group if there are many.
func (r *Rule) list(found []finding.Finding) []finding.Finding {
	order.Sort(found, func(a, b finding.Finding) int { return cmp.Or(a.SortLine, a.Line) - cmp.Or(b.SortLine, b.Line) })
	if len(found) > mostUngrouped {
		return []finding.Finding{r.group(found)}
	}
	for i, f := range found {
		found[i].Why = cmp.Or(f.Why, r.Reason)
		found[i].Fix = cmp.Or(f.Fix, r.Fix)
	}
	return found
}

func (r *Rule) group(items []finding.Finding) finding.Finding {
	group := finding.Finding{
		Severity: items[0].Severity,
		Line:     items[0].Line,
		Message:  strconv.Itoa(len(items)) + " " + r.Many,
		Why:      r.Reason,
		Fix:      r.Fix,
		Items:    items,
	}
	var named []*finding.Finding
	for i := range items {
		if items[i].Name != "" {
			named = append(named, &items[i])
		}
	}
	if len(named) > 0 {
		group.Message += ": "
		// List decides how many names are printed. Placeholders show where each of them goes.
		const gap = "\x00"
		between := strings.Split(words.List(slices.Repeat([]string{gap}, len(named))), gap)[1:]
		for i, rest := range between {
			if name := words.Quote(named[i].Name); isAboutNode(named[i]) {
				group = group.Naming(named[i].Subjects[0], nameInGroup(named[i]), rest)
			} else {
				group.Message += name + rest
			}
		}
	}
	group.Message += "."
	return r.Found(group).WithSourceOf(items)
}

// nameInGroup names the node that a finding is about: as its own message does if the line of code is known, or else by its full name.
func nameInGroup(f *finding.Finding) string {
	for _, m := range f.Mentions {
		if m.Key == f.Subjects[0] && f.Source.IsKnown() {
			return m.Text
		}
	}
	return words.Quote(f.Name)
}

func isAboutNode(f *finding.Finding) bool {
	return slices.ContainsFunc(f.Mentions, func(m finding.Mention) bool { return m.Key == f.Subjects[0] })
}
