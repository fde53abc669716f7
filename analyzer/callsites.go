package analyzer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"topolens/topology"
)

// Pin is one call that gives a store or an internal topic a name.
type Pin struct {
	Call string `json:"call"`
	Step string `json:"step"` // the node whose call takes it
	Name string `json:"name"` // of the store or topic, as the text has it

	Node *topology.Node `json:"-"`
	// hint says how to pass the call, where that is not plain.
	hint string `json:"-"`
	// IsNew says that it keeps a new part off an old name, and gives none back.
	IsNew bool `json:"-"`
	// Keys are those of all the stores and topics that it names.
	Keys []topology.Key `json:"-"`
}

// Place says where in the code the pin goes, given the words for its Node.
func (p *Pin) Place(step string) string {
	if operator := p.Node.Operator(); operator == topology.JoinWindow || operator == topology.ForeignKeyReceive {
		step = "the join that includes " + step
	}
	if p.hint != "" {
		step += ", " + p.hint
	}
	return step
}

// callSite is one DSL call, with the stores and topics that get their names from it.
type callSite struct {
	parts []namedPart
	// saves is how many numbers fewer the call spends once it is pinned, which shifts every generated name after it.
	saves  int
	unsure bool // of saves
	// mayBePinned is true if a name that looks generated may be a pin already, so that pinning it saves nothing.
	mayBePinned bool
	// needsPin is true if its present name would not outlast the other pins.
	needsPin bool
	hint     string // for its pins
	// pins gives the parts those names, or is nil if no call can. A blank name is free to choose.
	pins func(names []string) []Pin
	// partialPins, if set, gives all parts but the last their names, where pins cannot give all.
	partialPins func(names []string) []Pin
}

// namedPart is a store or an internal topic.
type namedPart struct {
	key   topology.Key
	name  string
	index int // the generated number in the name; -1 if the user gave it
}

func (s *callSite) position() int {
	return slices.MaxFunc(s.parts, func(a, b namedPart) int { return a.index - b.index }).index
}

// pin writes a Java call with one string; Go quotes what a name can hold as Java does.
func (s *callSite) pin(method, argument string, step *topology.Node, hint string) []Pin {
	keys := make([]topology.Key, len(s.parts))
	for i, p := range s.parts {
		keys[i] = p.key
	}
	return []Pin{{
		Call: fmt.Sprintf("%s(%q)", method, argument),
		Step: step.Name,
		Name: s.parts[0].name,
		Node: step,
		hint: cmp.Or(hint, s.hint),
		Keys: keys,
	}}
}

// newName is a name that no generated one can be.
func (s *callSite) newName() string {
	if s.position() < 0 {
		return "new-" + s.parts[0].name
	}
	return fmt.Sprint("new-", s.position())
}

// pinWithSuffixes pins parts that Kafka names by adding a suffix each to one stem.
func (s *callSite) pinWithSuffixes(method string, step *topology.Node, names []string, suffixes ...string) []Pin {
	stem := ""
	for i, name := range names {
		if own, ok := strings.CutSuffix(name, suffixes[i]); name != "" && (!ok || own != cmp.Or(stem, own)) {
			return nil
		} else if name != "" {
			stem = own
		}
	}
	return s.pin(method, cmp.Or(stem, s.newName()), step, "")
}

// siteFinder sorts a topology's stores and internal topics into sites.
type siteFinder struct {
	*nameCounter
	wanted map[topology.Key]string
	placed map[topology.Key]bool
}

func (a *Analysis) callSites(wanted map[topology.Key]string) (sites []*callSite) {
	f := &siteFinder{a.nameCounter(), wanted, map[topology.Key]bool{}}
	add := func(s *callSite) {
		sites = append(sites, s)
		for _, p := range s.parts {
			f.placed[p.key] = true
		}
	}
	for _, store := range a.Stores {
		if !f.placed[store.Key()] && !topology.IsSharedJoinStore(store.Name) {
			add(f.storeSite(store))
		}
	}
	for _, store := range a.Stores {
		if !f.placed[store.Key()] {
			add(&callSite{parts: []namedPart{f.store(store)}, pins: noPins})
		}
	}
	for _, topic := range a.Topics {
		if topic.IsInternal() && !f.placed[topic.Key()] {
			add(f.topicSite(topic))
		}
	}
	slices.SortStableFunc(sites, func(a, b *callSite) int { return a.position() - b.position() })
	return sites
}

func noPins([]string) []Pin { return nil }

func (f *siteFinder) store(store *topology.Store) namedPart {
	return namedPart{store.Key(), store.Name, f.numberOfStore(store)}
}

func (f *siteFinder) topic(topic *topology.Topic) namedPart {
	_, index := topology.Unnumbered(f.BareName(topic))
	return namedPart{topic.Key(), f.BareName(topic), index}
}
