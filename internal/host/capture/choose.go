package capture

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"topolens/describe"
	"topolens/internal/host/capture/codebase"
	"topolens/internal/host/capture/gathered"
	"topolens/internal/util/words"
)

func idOf(t *gathered.Topology) string { return t.Model.Snapshot.ApplicationID }

func textOf(t *gathered.Topology) string {
	return t.Description + describe.PrintFacts(t.Model.Snapshot)
}

// A UUID, a time or a random number.
var randomPart = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-|\d{8}`)

// hasLastingID is false if the next run would write the topology to another file.
func (r Request) hasLastingID(t *gathered.Topology) bool {
	return r.ApplicationID != "" || t.HasID && !randomPart.MatchString(idOf(t))
}

// byApplication groups the topologies by id, in the order of the ids.
func byApplication(captured []*gathered.Topology) (groups [][]*gathered.Topology) {
	byID := map[string][]*gathered.Topology{}
	for _, t := range captured {
		byID[idOf(t)] = append(byID[idOf(t)], t)
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		groups = append(groups, byID[id])
	}
	return groups
}

// dotted writes the names of a nested class and of a method in one way.
var dotted = strings.NewReplacer("$", ".", "#", ".")

// isBuiltBy reports whether the class or the method was on the stack when the topology reached Kafka.
func isBuiltBy(t *gathered.Topology, test string) bool {
	return slices.ContainsFunc(t.Reached, func(reach gathered.Reach) bool {
		return slices.ContainsFunc(reach.Stack, func(frame gathered.Frame) bool {
			return strings.Contains(dotted.Replace("."+frame.Class+"."+frame.Method+"."), dotted.Replace("."+test+"."))
		})
	})
}

func builtBy(captured []*gathered.Topology, tests ...string) []*gathered.Topology {
	return slices.DeleteFunc(slices.Clone(captured), func(t *gathered.Topology) bool {
		return !slices.ContainsFunc(tests, func(test string) bool { return isBuiltBy(t, test) })
	})
}

// checkTests fails for a test that no longer exists, because another test's topology could then take its place unnoticed.
func (s *saver) checkTests(captured []*gathered.Topology) error {
	for _, test := range s.Tests {
		if len(builtBy(captured, test)) == 0 {
			return fmt.Errorf("no snapshot was written, because --test %s matches no test that built a topology; these did: %s",
				words.ForShell(test), s.builders(captured...))
		}
	}
	return nil
}

// choose returns the one topology of an application, or an error that lists the choices.
func (s *saver) choose(variants []*gathered.Topology) (*gathered.Topology, error) {
	chosen := builtBy(variants, s.Tests...)
	if len(chosen) == 1 {
		return chosen[0], nil
	}
	if len(variants) == 1 {
		return variants[0], nil
	}
	return nil, s.listChoices(variants)
}

func (s *saver) listChoices(variants []*gathered.Topology) error {
	const most = 10
	variants = slices.Clone(variants)
	slices.SortStableFunc(variants, func(a, b *gathered.Topology) int { return nodeCount(b.Model) - nodeCount(a.Model) })
	lines := []string{fmt.Sprintf("no snapshot of %s was written, because the run built %d different topologies with that id",
		words.Quote(idOf(variants[0])), len(variants))}
	for i, t := range variants[:min(most, len(variants))] {
		lines = append(lines, fmt.Sprintf("%d. %s, built by %s", i+1, sizeOf(t.Model), s.builders(t)))
		if i > 0 {
			lines = append(lines, "   compared with 1: "+difference(variants[0].Model, t.Model))
		}
		lines = append(lines, "   "+s.howToChoose(t, variants))
	}
	if len(variants) > most {
		lines = append(lines, fmt.Sprintf("and %d that are no larger", len(variants)-most))
	}
	return errors.New(strings.Join(lines, "\n") + "\nchoose the topology that production runs, and use the same flag in CI")
}

func (s *saver) howToChoose(t *gathered.Topology, variants []*gathered.Topology) string {
	var classes, methods []string
	for _, stack := range s.code.Reached(t) {
		for _, step := range entries(stack) {
			classes = append(classes, simpleName(step.Class), dotted.Replace(step.Class))
			methods = append(methods, simpleName(step.Class)+"."+step.Method, dotted.Replace(step.Class)+"."+step.Method)
		}
	}
	for _, name := range slices.Concat(classes, methods) {
		// The compiler's name of a lambda changes with the code around it.
		if len(builtBy(variants, name)) == 1 && !strings.Contains(name, "$") {
			return "to choose it, add: --test " + words.ForShell(name)
		}
	}
	return "no flag can choose it, because the same code also built another one; run only the test that you want, or give it its own id"
}

// entries lists the steps that can name a test, outermost first. Without sources, only Kafka's caller is surely not a framework.
func entries(stack []codebase.Step) []codebase.Step {
	own := slices.DeleteFunc(slices.Clone(stack), func(step codebase.Step) bool { return !step.IsOwn })
	if len(own) == 0 {
		return stack[:min(1, len(stack))]
	}
	slices.Reverse(own)
	return own
}

func simpleName(class string) string { return dotted.Replace(class[strings.LastIndex(class, ".")+1:]) }

// builders names the tests that built the topologies, each with its line.
func (s *saver) builders(captured ...*gathered.Topology) string {
	var names []string
	for _, t := range captured {
		for _, stack := range s.code.Reached(t) {
			if steps := entries(stack); len(steps) > 0 {
				names = append(names, titleOf(steps[0]))
			}
		}
	}
	slices.Sort(names)
	return cmp.Or(words.List(slices.Compact(names)), "unknown code")
}

func titleOf(step codebase.Step) string {
	title := simpleName(step.Class) + "." + step.Method
	if step.Location.IsKnown() {
		title += " (" + step.Location.String() + ")"
	}
	return title
}
