package capture

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"topolens/internal/util/lists"
	"topolens/internal/util/words"
	"topolens/topology"
)

func nodeCount(t *topology.Topology) int { return len(t.Numbered()) }

// namesIn lists the topics and the stores, each with its kind.
func namesIn(t *topology.Topology) (topics, stores []string) {
	for node := range t.Nodes() {
		for _, topic := range node.Topics {
			topics = append(topics, "topic "+words.Quote(topic))
		}
		for _, store := range node.Stores {
			stores = append(stores, "store "+words.Quote(store))
		}
	}
	slices.Sort(topics)
	slices.Sort(stores)
	return slices.Compact(topics), slices.Compact(stores)
}

func sizeOf(t *topology.Topology) string {
	topics, stores := namesIn(t)
	return words.Commas(words.Count(nodeCount(t), "node"), words.Count(len(topics), "topic"), words.Count(len(stores), "store"))
}

// difference says in one line how the other topology differs. It gives only the most telling kind of difference.
func difference(first, other *topology.Topology) string {
	for _, names := range []func(*topology.Topology) []string{
		func(t *topology.Topology) []string { return slices.Concat(namesIn(t)) },
		nodeNames,
	} {
		lacks := labelled("it lacks ", lists.Without(names(first), names(other)))
		adds := labelled("it adds ", lists.Without(names(other), names(first)))
		if lacks+adds != "" {
			return strings.Join(words.WithoutBlanks([]string{lacks, adds}), "; ")
		}
	}
	if first.Snapshot == nil {
		return "it has the facts that a plain description lacks"
	}
	var changed []string
	for _, f := range factsOf(first.Snapshot, other.Snapshot) {
		if before, after := f.in(first.Snapshot), f.in(other.Snapshot); before != after {
			changed = append(changed, f.String()+" is "+shown(after)+" instead of "+shown(before))
		}
	}
	return cmp.Or(words.List(changed), "its nodes are connected or printed differently")
}

func shown(value string) string {
	if value == "" {
		return "missing"
	}
	return words.Quote(value)
}

func nodeNames(t *topology.Topology) (names []string) {
	for node := range t.Nodes() {
		names = append(names, "node "+words.Quote(node.Name))
	}
	return names
}

func labelled(label string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return label + words.List(items)
}

// fact names one line of a snapshot.
type fact struct {
	topology.Subject
	key string
}

func (f fact) in(s *topology.Snapshot) string { return s.Of(f.Kind, f.Name)[f.key] }

func (f fact) owner() string { return string(f.Kind) + " " + words.Quote(f.Name) }

func (f fact) String() string { return f.key + " of " + f.owner() }

// factsOf lists the facts that any of the snapshots has, sorted.
func factsOf(snapshots ...*topology.Snapshot) []fact {
	all := map[fact]bool{}
	for _, s := range snapshots {
		for subject, facts := range s.Facts {
			for key := range facts {
				all[fact{subject, key}] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(all), func(a, b fact) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.key, b.key))
	})
}

// unknowns says which facts stayed unknown. The old snapshot is the one that is replaced, or nil.
func unknowns(s, old *topology.Snapshot) []string {
	var untyped, unread, lost []string
	for _, f := range factsOf(s) {
		if f.in(s) != topology.UnknownFact {
			continue
		}
		if _, wasKnown := old.Of(f.Kind, f.Name).Get(f.key); wasKnown {
			lost = append(lost, f.String())
		}
		if f.key == topology.KeyTypeKey || f.key == topology.ValueTypeKey {
			untyped = append(untyped, f.owner())
		} else {
			unread = append(unread, f.String())
		}
	}
	return words.WithoutBlanks([]string{
		sentence("The key or value type is unknown for ", slices.Compact(untyped),
			", so a changed field there is not checked. To record the type, let a test send a record there."),
		sentence("The agent could not read ", unread, ", so a change there is not checked."),
		sentence("Warning: the previous snapshot knew ", lost, ", and this one does not. "+
			"If this run left tests out, run capture with all of them before you commit."),
	})
}

func sentence(start string, items []string, end string) string {
	if len(items) == 0 {
		return ""
	}
	return start + words.List(items) + end
}
