package shape

import (
	"maps"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/topology"
)

// Content has the type, seen and library facts of a key or a value.
type Content struct{ Type, Seen, Library string }

// Root is the key or the value of one store or topic, in both versions.
type Root struct{ Old, New Content }

// Found is a difference, and the indexes of the roots that contain it, in ascending order.
type Found struct {
	Difference
	Roots []int
}

// reading is one way in which a serde may store classes.
type reading struct {
	oldRules, newRules topology.Rules
	library            topology.Rules // blank unless this is the only way
}

// readings has several entries if neither version shows the serde's library.
func (r Root) readings() (all []reading) {
	before, after := topology.RulesOf(r.Old.Library), topology.RulesOf(r.New.Library)
	possible := after
	if len(before) < len(after) {
		possible = before
	}
	// A snapshot has no facts by rules that its serde cannot follow.
	nearest := func(recorded []topology.Rules, rules topology.Rules) topology.Rules {
		switch {
		case slices.Contains(recorded, rules):
			return rules
		case rules == topology.Jackson3Rules:
			return recorded[0]
		}
		return recorded[len(recorded)-1]
	}
	for _, rules := range possible {
		all = append(all, reading{oldRules: nearest(before, rules), newRules: nearest(after, rules)})
	}
	if len(all) == 1 {
		all[0].library = possible[0]
	}
	return all
}

// Compare lists the differences between the old and the new type of each root, and between all the types inside them.
func Compare(old, updated *topology.Snapshot, roots []Root) []Found {
	var comparers []*comparer
	counts := make([]int, len(roots))
	for i, root := range roots {
		for _, r := range root.readings() {
			at := slices.IndexFunc(comparers, func(c *comparer) bool { return c.reading == r })
			if at < 0 {
				at = len(comparers)
				comparers = append(comparers, newComparer(old, updated, r))
			}
			comparers[at].addRoot(root, i)
			counts[i]++
		}
	}
	t := tally{byText: map[[3]string]*entry{}}
	for _, c := range comparers {
		for _, p := range c.pairs {
			t.add(p, c.newRules)
		}
	}
	return t.found(counts)
}

func newComparer(old, updated *topology.Snapshot, r reading) *comparer {
	return &comparer{
		reading: r, byNames: map[[2]string]*pair{}, byRoot: map[Root]*pair{},
		old:     &version{old, r.oldRules, map[string]topology.Facts{}},
		updated: &version{updated, r.newRules, map[string]topology.Facts{}},
	}
}

func (c *comparer) addRoot(root Root, index int) {
	p := c.byRoot[root]
	if p == nil {
		p = c.newPair()
		c.byRoot[root] = p
		c.compareRoots(p, root.Old.Type, root.New.Type)
		c.compareSeen(p, root.Old.Seen, root.New.Seen)
	}
	p.roots = append(p.roots, index)
}

// tally joins the equal differences of several readings.
type tally struct {
	entries []*entry
	byText  map[[3]string]*entry
}

type entry struct {
	Difference
	rulesOfRoot map[int][]topology.Rules
}

func (t *tally) add(p *pair, rules topology.Rules) {
	if len(p.differences) == 0 {
		return
	}
	doubts := p.rootsAbove()
	roots := slices.Sorted(maps.Keys(doubts))
	for _, difference := range p.differences {
		for _, root := range roots {
			d := difference.doubted(doubts[root])
			text := [3]string{d.What, d.Effect, d.Fix}
			if t.byText[text] == nil {
				t.byText[text] = &entry{d, map[int][]topology.Rules{}}
				t.entries = append(t.entries, t.byText[text])
			}
			if e := t.byText[text]; !slices.Contains(e.rulesOfRoot[root], rules) {
				e.rulesOfRoot[root] = append(e.rulesOfRoot[root], rules)
			}
		}
	}
}

// doubted turns a difference that may not be in the stored data into a caution.
func (d Difference) doubted(doubt string) Difference {
	if doubt == "" || d.Kind == Unchecked {
		return d
	}
	if d.Severity == finding.Breaking {
		d.Severity = finding.Caution
	}
	d.ChangesBytes, d.OfSchema, d.NeedsWriterSchema = false, false, false
	d.Effect = doubt
	d.Fix = "Check whether this is in the stored data."
	return d
}

var conditions = map[topology.Rules]string{
	topology.JacksonRules: "uses Jackson", topology.Jackson3Rules: "uses Jackson 3", topology.GsonRules: "uses Gson",
	topology.KotlinxRules: "uses kotlinx.serialization", topology.JavaRules: "uses Java serialization",
	topology.FieldRules: "stores the fields themselves, as Gson and Kryo do",
}

// found keeps the severity of a difference that only some readings of a root have, and names the condition.
func (t *tally) found(readingsOfRoot []int) (all []Found) {
	for _, e := range t.entries {
		rootsByCondition := map[string][]int{}
		for _, root := range slices.Sorted(maps.Keys(e.rulesOfRoot)) {
			var only []string
			for _, rules := range e.rulesOfRoot[root] {
				only = append(only, conditions[rules])
			}
			if len(only) == readingsOfRoot[root] || e.Kind == Unchecked {
				only = nil
			}
			condition := strings.Join(only, " or ")
			rootsByCondition[condition] = append(rootsByCondition[condition], root)
		}
		for _, condition := range sortedKeys(rootsByCondition) {
			d := e.Difference
			if condition != "" {
				d.What += " This matters only if the serde " + condition + ", which the snapshot does not show."
			}
			all = append(all, Found{d, rootsByCondition[condition]})
		}
	}
	return all
}
