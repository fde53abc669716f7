package compare

import (
	"slices"
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/topology"
)

// operatorFact is a fact about a processor or a source, and what it means if it changes.
type operatorFact struct {
	key, name string
	kind      *kind
	// smaller and larger are the effects of a changed number. Any other change has the effect larger.
	smaller, larger string
}

const (
	mixesWindows = "A new window takes over the value of an old window with the same start, or else starts empty. " +
		"So the windows that are open at the deploy get wrong results, with no error."
	notRepeated = "The results for earlier records are not computed again."
)

var operatorFacts = []operatorFact{
	{topology.WindowSizeKey, "window size", windowResized, mixesWindows, mixesWindows},
	{topology.WindowAdvanceKey, "window advance", windowResized, missesRecords, missesRecords},
	{topology.WindowGapKey, "session gap", windowChanged, keepsSessions, keepsSessions},
	{topology.WindowBeforeKey, "time before in the join window", windowChanged, joinsFewer, joinsMore},
	{topology.WindowAfterKey, "time after in the join window", windowChanged, joinsFewer, joinsMore},
	{
		topology.GraceKey, "grace period", windowChanged,
		"The existing state is kept, but more late records are dropped.",
		"The existing state is kept, but a window that has closed can get late records, and emit a result again.",
	},
	{topology.JoinKey, "join type", resultsChanged, "", "Records without a match now give different results. " + notRepeated},
	{topology.EmitKey, "emit strategy", resultsChanged, "", emitsDifferently},
	{topology.SuppressKey, "suppression", resultsChanged, "", keepsBuffer},
	{topology.SuppressTimeKey, "suppression time", resultsChanged, keepsBuffer, keepsBuffer},
	{topology.SuppressBufferKey, "suppression buffer", resultsChanged, "", mayOverflow},
}

const (
	missesRecords    = "The store keeps the old windows, and each new window that is open at the deploy misses the earlier records."
	keepsSessions    = "The existing sessions stay as they are, and new records join them by the new gap."
	joinsFewer       = "The stored records are kept, but fewer of them match a new record."
	joinsMore        = "Records that the old window has already dropped from the stores cannot match."
	emitsDifferently = "With on-window-close, each closed window that is still stored is emitted again. " +
		"With on-update, a window that is open at the deploy is emitted only if it gets another record."
	mayOverflow = "If the buffer already has more than the new limit, it emits records early, or stops the application."
	keepsBuffer = "The buffer keeps its records, and emits them by the new rule."
)

// compareOperatorFacts compares each processor with its partner, or else with the old owner of its store.
func (c *Comparison) compareOperatorFacts() {
	// A join and a cogroup consist of several processors, which all have the same window.
	isReported := map[string]bool{}
	for _, v := range c.updated.vertices {
		old := c.formerProcessor(v)
		if old == nil {
			continue
		}
		p := c.nodePart(old, v)
		c.differs(p, topology.OperatorKey) // other checks report a different operator
		stores := c.storesOf(v)
		report := func(k *kind, d difference, message string) {
			if k.Severity == Breaking && len(stores) > 0 && !slices.ContainsFunc(stores, c.keepsState) {
				k = windowChanged
				message = d.sentence("window", p) + "The store is new, so it has no old windows."
			}
			change := c.aboutOperator(v, stores, message)
			id := strings.Join(append(change.Stores, d.key), " ")
			if !isReported[id] && !v.node.IsOtherSideOfJoin() {
				isReported[id] = len(stores) > 0 && v.operator() == topology.Cogroup
				c.add(k, change.WithFacts(d.facts()...).WithFacts(v.locatedFacts()...))
			}
		}
		if d, differs := c.differs(p, topology.WindowKey); differs {
			report(windowKindChanged, d, windowKindMessage(p, d))
			mark(c.rewindowed, stores)
			continue
		}
		for _, fact := range operatorFacts {
			if !appliesToBoth(p, fact.key) {
				continue
			}
			d, differs := c.differs(p, fact.key)
			if !differs || fact.key == topology.WindowAdvanceKey && p.facts[topology.WindowKey] == "tumbling" {
				continue
			}
			report(fact.kind, d, fact.message(p, d))
			if fact.key == topology.EmitKey {
				c.addNewLayouts(stores, d)
			}
			switch fact.kind {
			case windowResized:
				mark(c.resized, stores)
			case windowChanged:
				mark(c.hasNewGrace, stores)
			}
		}
	}
}

// addNewLayouts reports that RocksDB orders its entries by time for on-window-close, and by key for on-update.
func (c *Comparison) addNewLayouts(stores []*topology.Store, emit difference) {
	for _, store := range stores {
		old := c.Stores[store]
		if old == nil || old.Name != store.Name {
			continue
		}
		if p := c.storePart(old, store); p.facts[topology.EngineKey] != "in-memory" {
			change := p.about("The files of " + p.name + " have a different layout with " + emit.is + ". " +
				"The new version cannot use the existing files, but it can restore the store from the changelog.")
			c.addWipe(storeFormatChanged, change.WithFacts(emit.facts()...), "Keep the emit strategy")
		}
	}
}

// appliesToBoth is false for a fact that only one kind of operator has. Other checks report that the operator is replaced.
func appliesToBoth(p part, key string) bool { return p.old[key] != "" && p.facts[key] != "" }

func mark(set map[*topology.Store]bool, stores []*topology.Store) {
	for _, store := range stores {
		set[store] = true
	}
}

func (c *Comparison) formerProcessor(v *vertex) *vertex {
	if v.node == nil || v.node.Kind != topology.Processor {
		return nil
	}
	if v.partner != nil {
		return v.partner
	}
	for _, store := range v.owns {
		if old := c.Stores[store]; old != nil {
			return c.old.owner(old)
		}
	}
	return nil
}

// storesOf lists the stores that contain the processor's windows or buffer. A table that it only looks records up in is not one of them.
func (c *Comparison) storesOf(v *vertex) (stores []*topology.Store) {
	isWindowJoin := v.node.Facts[topology.WindowKey] == "join"
	for _, name := range v.node.Stores {
		if isWindowJoin || !v.node.OnlyReads(name) {
			stores = append(stores, c.New.Store(name))
		}
	}
	return stores
}

// aboutOperator creates a change for a processor and the stores that it keeps. Its line is that of windowedBy, if there is one.
func (c *Comparison) aboutOperator(v *vertex, stores []*topology.Store, message string) Change {
	change := c.withStores(c.about(v, message), stores)
	change.Subjects = append(change.Subjects, topology.Keys(stores)...)
	change.Source = c.New.Topology.Snapshot.Location(topology.OfNode, v.node.Name, topology.WindowKey)
	return change
}

func windowKindMessage(p part, d difference) string {
	message := d.sentence("window", p)
	isTimeWindow := func(kind string) bool { return kind != topology.NoneFact && kind != "session" }
	if isTimeWindow(d.was) && isTimeWindow(d.is) {
		return message + "The store still has the old windows, so the windows that are open at the deploy " +
			"can get wrong results, with no error."
	}
	return message + "The keys in the store and its changelog have the old format, so the new version fails, or silently loses the state."
}

func (f operatorFact) message(p part, d difference) string {
	effect := f.larger
	was, wasNumber := p.old.Number(d.key)
	is, isNumber := p.facts.Number(d.key)
	if wasNumber && isNumber && is < was {
		effect = f.smaller
	}
	return d.sentence(f.name, p) + effect
}

func (d difference) sentence(name string, p part) string {
	return "The " + name + " of " + p.name + " changes from " + inWords(d.key, d.was) + " to " + inWords(d.key, d.is) + ". "
}

// inWords writes milliseconds in a larger unit.
func inWords(key, value string) string {
	ms, err := strconv.ParseInt(value, 10, 64)
	if err != nil || ms == 0 || !strings.HasSuffix(key, ".ms") {
		return value
	}
	return analyzer.FormatRetention(ms)
}
