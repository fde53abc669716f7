package analyzer

import (
	"cmp"
	"slices"

	"topolens/topology"
)

// PinSet contains the calls that give a topology's stores and internal topics the names of another version.
type PinSet struct {
	Pins []Pin // in the order of the code; they only work together
	// Unkept lists the stores and topics that get another name despite the pins.
	Unkept []topology.Key

	refilled []topology.Key // stores that are renamed, but restore from their source topics
}

// attempts lists the strategies that PinsTo tries, from the strictest to the most relaxed.
var attempts = []struct {
	namesClashing bool // name the new parts that got an old name in the previous attempt
	namesAlike    bool // name all the new parts that might get an old name
	refills       bool // allow renaming a store that restores from its source topic
	trusts        bool // assume that no generated-looking name is already a pin
}{
	{}, {namesClashing: true}, {namesAlike: true},
	{refills: true}, {refills: true, namesClashing: true}, {refills: true, namesAlike: true},
	{trusts: true}, {trusts: true, namesClashing: true}, {trusts: true, namesAlike: true},
}

// PinsTo finds the fewest calls that give each store and topic its wanted name, without giving an old name to a new store or topic.
// If some names cannot be kept, it keeps as many as it can.
func (a *Analysis) PinsTo(old *Analysis, wanted map[topology.Key]string) PinSet {
	sites := a.callSites(wanted)
	before := old.nameCounter()
	taken := map[string]bool{}
	stems := map[string]bool{}
	take := func(name string) {
		stem, _ := topology.Unnumbered(name)
		taken[name] = true
		stems[stem] = true
	}
	for _, store := range old.Stores {
		take(store.Name)
	}
	for _, topic := range old.Topics {
		if topic.IsInternal() {
			take(old.BareName(topic))
		}
	}
	choices := make([]pinChoice, len(sites))
	for i, s := range sites {
		// A name that was a pin in the old version is still a pin, even if its number now looks generated.
		if store := old.Store(s.parts[0].name); store != nil && wanted[s.parts[0].key] == store.Name && before.numberOfStore(store) < 0 {
			for j := range s.parts {
				s.parts[j].index = -1
			}
		}
		choices[i] = newPinChoice(s, wanted)
	}

	var best, last PinSet
	for n, attempt := range attempts {
		clashed := map[topology.Key]bool{}
		for _, key := range last.Unkept {
			clashed[key] = true
		}
		tried := slices.Clone(choices)
		for i := range tried {
			c := &tried[i]
			first := tried[i].parts[0]
			stem, _ := topology.Unnumbered(first.name)
			mustName := attempt.namesClashing && clashed[first.key] || attempt.namesAlike && stems[stem]
			if c.free && (c.position() < 0 && taken[first.name] || c.position() >= 0 && mustName) {
				c.free = false
				c.fits = false
			}
			if store := a.Store(first.name); attempt.refills && store != nil && a.StoreType(store).Kind == SourceTopic {
				c.free = true
				c.mayBeRefilled = true
			}
			c.trusted = attempt.trusts
		}
		last = choosePins(tried, taken, stems)
		isBetter := cmp.Or(len(last.Unkept)-len(best.Unkept), len(last.refilled)-len(best.refilled)) < 0
		if n == 0 || isBetter {
			best = last
		}
		if len(best.Unkept)+len(best.refilled) == 0 {
			break
		}
	}
	best.Unkept = append(best.Unkept, best.refilled...)
	return best
}

// pinChoice is whether to pin one site.
type pinChoice struct {
	*callSite
	names []string // the wanted name of each part
	calls []Pin    // nil if the site cannot be pinned

	free          bool // the site has no wanted name
	mayBeRefilled bool // any name is fine, even an old name
	fits          bool // with no pin, the names are right if earlier calls use shift fewer numbers
	shift         int

	trusted bool // assumed not to be pinned already
}

// hidesLaterNumbers reports whether pinning the site makes the later generated numbers unknown.
func (c pinChoice) hidesLaterNumbers() bool { return c.unsure || c.mayBePinned && !c.trusted }

func newPinChoice(s *callSite, wanted map[topology.Key]string) pinChoice {
	c := pinChoice{callSite: s, free: true, fits: !s.needsPin}
	shifted := false
	for _, p := range s.parts {
		name := wanted[p.key]
		c.names = append(c.names, name)
		if name == "" {
			continue
		}
		c.free = false
		if p.index < 0 {
			c.fits = c.fits && p.name == name
			continue
		}
		_, index := topology.Unnumbered(name)
		c.fits = c.fits && index >= 0 && topology.Renumbered(p.name, index) == name && (!shifted || c.shift == p.index-index)
		c.shift = p.index - index
		shifted = true
	}
	c.calls = s.pins(c.names)
	if c.calls == nil || s.position() < 0 {
		s.saves = 0
		s.unsure = false
		s.mayBePinned = false
	}
	return c
}

// unpinnedChain is a chain of sites that are left unpinned and keep their names.
type unpinnedChain struct {
	last   int
	before *unpinnedChain
	worth  int
}

// chooseUnpinned chooses the sites to leave unpinned, in one pass. Pinning every earlier site would save a known count of numbers.
// So an unpinned site keeps its name exactly when the earlier unpinned sites would have saved that count minus the site's shift.
func chooseUnpinned(choices []pinChoice) map[int]bool {
	n := len(choices) + 1
	best := &unpinnedChain{last: -1}
	byForgone := map[int]*unpinnedChain{0: best}
	savable := 0
	for i, c := range choices {
		if c.free || c.position() < 0 {
			continue
		}
		var here *unpinnedChain
		forgone := savable - c.shift
		if before := byForgone[forgone]; before != nil && c.fits {
			// The priorities are: keep the names that no call can give, use few calls, and put the pins on names that shifted.
			worth := len(c.calls) * n
			if c.calls == nil {
				worth = 4 * n * n
			} else if c.shift == 0 {
				worth++
			}
			here = &unpinnedChain{i, before, before.worth + worth}
		}
		if c.hidesLaterNumbers() {
			clear(byForgone)
		}
		savable += c.saves
		forgone += c.saves
		if here == nil {
			continue
		}
		if rival := byForgone[forgone]; rival == nil || here.worth > rival.worth {
			byForgone[forgone] = here
		}
		if here.worth > best.worth {
			best = here
		}
	}
	left := map[int]bool{}
	for ; best != nil; best = best.before {
		left[best.last] = true
	}
	return left
}

func choosePins(choices []pinChoice, taken, stems map[string]bool) (set PinSet) {
	left := chooseUnpinned(choices)
	saved := 0
	unsure := false
	for i, c := range choices {
		switch {
		case c.mayBeRefilled:
			p := c.parts[0]
			mayBeRenamed := p.name != c.names[0]
			if p.index >= 0 {
				mayBeRenamed = unsure || topology.Renumbered(p.name, p.index-saved) != c.names[0]
			}
			if c.names[0] != "" && mayBeRenamed {
				set.refilled = append(set.refilled, p.key)
			}
		case left[i], c.position() < 0 && c.fits:
		case c.free:
			for _, p := range c.parts {
				stem, _ := topology.Unnumbered(p.name)
				if p.index >= 0 && (taken[topology.Renumbered(p.name, p.index-saved)] || unsure && stems[stem]) {
					set.Unkept = append(set.Unkept, p.key)
				}
			}
		case c.calls == nil && c.partialPins != nil:
			set.Pins = append(set.Pins, c.partialPins(c.names)...)
			set.Unkept = append(set.Unkept, c.parts[len(c.parts)-1].key)
		case c.calls == nil:
			for j, p := range c.parts {
				if c.names[j] != "" || taken[topology.Renumbered(p.name, p.index-saved)] {
					set.Unkept = append(set.Unkept, p.key)
				}
			}
		default:
			for _, pin := range c.calls {
				pin.IsNew = !slices.ContainsFunc(c.names, func(name string) bool { return name != "" })
				if c.mayBePinned && c.trusted {
					pin.hint = "but if your code already has this call, no set of pins can keep every name"
				}
				set.Pins = append(set.Pins, pin)
			}
			saved += c.saves
			unsure = unsure || c.hidesLaterNumbers()
		}
	}
	return set
}
