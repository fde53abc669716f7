package analyzer

import (
	"cmp"
	"fmt"
	"slices"

	"topolens/topology"
)

// storeSite finds the call that names a store.
func (f *siteFinder) storeSite(store *topology.Store) *callSite {
	s := &callSite{parts: []namedPart{f.store(store)}}
	owner := f.Owner(store)
	switch generated := s.parts[0].index >= 0; {
	case owner.Operator() == topology.JoinWindow && len(owner.Successors) == 1:
		return f.streamJoinSite(owner)
	case owner.Operator() == topology.ForeignKeyReceive:
		return f.foreignKeySite(s, owner)
	case f.isSuppress(owner):
		if generated {
			s.saves = 2
		}
		s.pins = func(names []string) []Pin { return s.pinWithSuffixes("Suppressed.withName", owner, names, "-store") }
	case store.Name == owner.Name+"-Buffer":
		// Joined.as would also rename the join's node and its repartition topic.
		s.pins = func(names []string) []Pin {
			if _, through := f.InputOf(owner); through != nil || topology.HasGeneratedPart(names[0]) {
				return nil
			}
			return s.pinWithSuffixes("Joined.as", owner, names, "-Buffer")
		}
	case !generated && owner.Operator().IsCustom() && (owner.Operator() != topology.Unknown || !f.UsesDSL()):
		s.pins = func(names []string) []Pin {
			const hint = "or use that name in the supplier that the store has now; get the store by that name too; for a DSL operator, " +
				"use Materialized.as instead"
			return s.pin("Stores.persistentKeyValueStore", names[0], owner, hint)
		}
	default:
		f.materialized(s, store)
	}
	return s
}

// materialized fills in the call site of a table's or an aggregation's store, and of any repartition topic named after that store.
func (f *siteFinder) materialized(s *callSite, store *topology.Store) {
	owner := f.Owner(store)
	hint := ""
	if index := s.parts[0].index; index >= 0 {
		var sure bool
		s.saves, sure = f.savedByNaming(store, index)
		s.unsure = !sure
		s.mayBePinned = f.wanted[store.Key()] == store.Name && f.mayBePinned(store, index)
	} else if owner.Operator() == topology.Unknown {
		hint = "or, if that is your own processor, put the name in the supplier of its store"
	}
	topic := f.TopicByBareName(store.Name + "-repartition")
	if topic != nil && topic.IsInternal() && recordedOrigin(topic) != AskedTopic {
		if name := f.wanted[topic.Key()]; name == "" || name == f.wanted[store.Key()]+"-repartition" {
			s.parts = append(s.parts, namedPart{topic.Key(), f.BareName(topic), s.parts[0].index})
		}
	}
	s.pins = func(names []string) []Pin {
		return s.pin("Materialized.as", cmp.Or(names[0], s.newName()), owner, hint)
	}
}

// streamJoinSite returns the call site of a stream-stream join: both window stores, and the shared store of a left or outer join.
func (f *siteFinder) streamJoinSite(window *topology.Node) *callSite {
	joins := window.Successors // a self-join has only its merge
	if after := joins[0].Successors; len(after) == 1 && len(after[0].Predecessors) == 2 && joins[0].Operator() != topology.Merge {
		joins = slices.Clone(after[0].Predecessors)
	}
	if len(joins) == 2 && joins[0].IsOtherSideOfJoin() {
		slices.Reverse(joins)
	}
	s := &callSite{}
	var windows []*topology.Node
	var suffixes []string
	for i, join := range joins {
		if len(join.Predecessors) != 1 || len(join.Predecessors[0].Stores) != 1 {
			return &callSite{parts: []namedPart{f.store(f.Store(window.Stores[0]))}, pins: noPins}
		}
		windows = append(windows, join.Predecessors[0])
		side := f.store(f.Store(windows[i].Stores[0]))
		suffix := []string{"-this-join-store", "-other-join-store"}[i]
		if number := NumberOf(join); number >= 0 && number != side.index && len(joins) == 2 {
			side.index = -1
		}
		if join.Operator() == topology.OuterWindowJoin {
			suffix = "-outer" + suffix
		}
		s.parts = append(s.parts, side)
		suffixes = append(suffixes, suffix)
	}
	if at := slices.IndexFunc(joins[0].Stores, topology.IsSharedJoinStore); at >= 0 {
		shared := f.store(f.Store(joins[0].Stores[at]))
		suffix := "-left-shared-join-store"
		if joins[0].Operator() == topology.OuterWindowJoin {
			suffix = "-outer-shared-join-store"
		}
		shared.index = s.parts[0].index
		s.parts = append(s.parts, shared)
		suffixes = append(suffixes, suffix)
	}
	s.pins = func(names []string) []Pin {
		if pins := s.pinWithSuffixes("StreamJoined.as", windows[0], names, suffixes...); pins != nil {
			return pins
		}
		// The shared store takes its name from this side's supplier.
		if shared := len(windows); len(names) > shared && names[shared] != "" && names[shared] != names[0]+suffixes[shared] {
			return nil
		}
		return s.partialPins(names)
	}
	s.partialPins = func(names []string) (pins []Pin) {
		for i, window := range windows {
			method := []string{"withThisStoreSupplier", "withOtherStoreSupplier"}[i]
			name := cmp.Or(names[i], s.newName()+suffixes[i])
			pin := Pin{
				Call:        fmt.Sprintf("Stores.persistentWindowStore(%q, retention, windowSize, true)", name),
				NodeInWords: window.Name,
				Name:        s.parts[i].name,
				Node:        window,
				Keys:        []topology.Key{s.parts[i].key},
				hint:        method + "()",
			}
			if shared := len(windows); i == 0 && len(names) > shared {
				pin.Keys = append(pin.Keys, s.parts[shared].key)
			}
			pins = append(pins, pin)
		}
		return pins
	}
	return s
}

// foreignKeySite adds the two topics of a foreign-key join to the call site of its subscription store.
func (f *siteFinder) foreignKeySite(s *callSite, receive *topology.Node) *callSite {
	suffixes := []string{"-subscription-store"}
	add := func(nodes []*topology.Node, suffix string) {
		if len(nodes) == 1 && len(nodes[0].Topics) == 1 && f.Topic(nodes[0].Topics[0]).IsInternal() {
			s.parts = append(s.parts, f.topic(f.Topic(nodes[0].Topics[0])))
			suffixes = append(suffixes, suffix)
		}
	}
	add(receive.Predecessors, "-subscription-registration-topic")
	for _, lookup := range receive.Successors {
		add(lookup.Successors, "-subscription-response-topic")
	}
	s.pins = func(names []string) []Pin { return s.pinWithSuffixes("TableJoined.as", receive, names, suffixes...) }
	return s
}
