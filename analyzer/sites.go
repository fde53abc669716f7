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
	// Hint says how to pass the call, where that is not plain.
	Hint string `json:"-"`
	// Keys are those of all the stores and topics that it names.
	Keys []topology.Key `json:"-"`
}

// site is one DSL call, with the stores and topics that get their names from it.
type site struct {
	parts []resource
	// saves is how many numbers fewer the call spends once it is pinned, which shifts every generated name after it.
	saves  int
	unsure bool // of saves
	// needsPin is true if its present name would not outlast the other pins.
	needsPin bool
	hint     string // for its pins
	// pins gives the parts those names, or is nil if no call can. A blank name is free to choose.
	pins func(names []string) []Pin
}

// resource is a store or an internal topic.
type resource struct {
	key   topology.Key
	name  string
	index int // the generated number in the name; -1 if the user gave it
}

func (s *site) position() int {
	return slices.MaxFunc(s.parts, func(a, b resource) int { return a.index - b.index }).index
}

// pin writes a Java call with one string; Go quotes what a name can hold as Java does.
func (s *site) pin(method, argument string, step *topology.Node, hint string) []Pin {
	keys := make([]topology.Key, len(s.parts))
	for i, p := range s.parts {
		keys[i] = p.key
	}
	return []Pin{{fmt.Sprintf("%s(%q)", method, argument), step.Name, s.parts[0].name, step, cmp.Or(hint, s.hint), keys}}
}

// fresh is a name that no generated one can be.
func (s *site) fresh() string {
	if s.position() < 0 {
		return "new-" + s.parts[0].name
	}
	return fmt.Sprint("new-", s.position())
}

// suffixed pins parts that Kafka names by adding a suffix each to one stem.
func (s *site) suffixed(method string, step *topology.Node, names []string, suffixes ...string) []Pin {
	stem := ""
	for i, name := range names {
		if own, ok := strings.CutSuffix(name, suffixes[i]); name != "" && (!ok || own != cmp.Or(stem, own)) {
			return nil
		} else if name != "" {
			stem = own
		}
	}
	return s.pin(method, cmp.Or(stem, s.fresh()), step, "")
}

// siteFinder sorts a topology's stores and internal topics into sites.
type siteFinder struct {
	*counter
	wanted map[topology.Key]string
	placed map[topology.Key]bool
}

func (a *Analysis) sites(wanted map[topology.Key]string) (sites []*site) {
	f := &siteFinder{a.counter(), wanted, map[topology.Key]bool{}}
	add := func(s *site) {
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
			add(&site{parts: []resource{f.store(store)}, pins: noPins})
		}
	}
	for _, topic := range a.Topics {
		if topic.IsInternal() && !f.placed[topic.Key()] {
			add(f.topicSite(topic))
		}
	}
	slices.SortStableFunc(sites, func(a, b *site) int { return a.position() - b.position() })
	return sites
}

func noPins([]string) []Pin { return nil }

func (f *siteFinder) store(store *topology.Store) resource {
	return resource{store.Key(), store.Name, f.ofStore(store)}
}

func (f *siteFinder) topic(topic *topology.Topic) resource {
	_, index := topology.Unnumbered(f.BareName(topic))
	return resource{topic.Key(), f.BareName(topic), index}
}

func (f *siteFinder) storeSite(store *topology.Store) *site {
	s, owner := &site{parts: []resource{f.store(store)}}, f.Owner(store)
	switch generated := s.parts[0].index >= 0; {
	case owner.Operator() == topology.JoinWindow && len(owner.Successors) == 1:
		return f.streamJoinSite(owner)
	case owner.Operator() == topology.ForeignKeyReceive:
		return f.foreignKeySite(s, owner)
	case f.isSuppress(owner):
		if generated {
			s.saves = 2
		}
		s.pins = func(names []string) []Pin { return s.suffixed("Suppressed.withName", owner, names, "-store") }
	case store.Name == owner.Name+"-Buffer":
		// The name would go to the join's node and its repartition topic too.
		s.pins = func(names []string) []Pin {
			if _, through := f.inputOf(owner); through != nil || topology.HasGeneratedPart(names[0]) {
				return nil
			}
			return s.suffixed("Joined.as", owner, names, "-Buffer")
		}
	case !generated && owner.Operator().IsCustom() && (owner.Operator() != topology.Unknown || !f.UsesDSL()):
		s.pins = func(names []string) []Pin {
			return s.pin("Stores.persistentKeyValueStore", names[0], owner, "or whichever supplier the store has; the processor must ask for it by that name")
		}
	default:
		f.materialized(s, store)
	}
	return s
}

// materialized is the site of a table's or an aggregation's store, and of a repartition topic that is named after it.
func (f *siteFinder) materialized(s *site, store *topology.Store) {
	owner, hint := f.Owner(store), ""
	if index := s.parts[0].index; index >= 0 {
		var sure bool
		s.saves, sure = f.savedByNaming(store, index)
		s.unsure = !sure
	} else if owner.Operator() == topology.Unknown {
		hint = "or, if that is a processor of yours, put the name in its store's supplier"
	}
	if topic := f.Topic(f.names.printed + store.Name + "-repartition"); topic != nil && topic.IsInternal() {
		if name := f.wanted[topic.Key()]; name == "" || name == f.wanted[store.Key()]+"-repartition" {
			s.parts = append(s.parts, resource{topic.Key(), f.BareName(topic), s.parts[0].index})
		}
	}
	s.pins = func(names []string) []Pin { return s.pin("Materialized.as", cmp.Or(names[0], s.fresh()), owner, hint) }
}

// streamJoinSite holds this side's window store, the other side's, and the store that a left or outer join shares.
func (f *siteFinder) streamJoinSite(window *topology.Node) *site {
	joins := window.Successors // a self-join has only its merge
	if after := joins[0].Successors; len(after) == 1 && len(after[0].Predecessors) == 2 && joins[0].Operator() != topology.Merge {
		joins = slices.Clone(after[0].Predecessors)
	}
	isOther := func(join *topology.Node) bool {
		return strings.HasSuffix(join.Name, "-other-join") || strings.Contains(join.Name, "OTHER-")
	}
	if len(joins) == 2 && isOther(joins[0]) {
		slices.Reverse(joins)
	}
	s := &site{}
	var windows []*topology.Node
	var suffixes []string
	for i, join := range joins {
		if len(join.Predecessors) != 1 || len(join.Predecessors[0].Stores) != 1 {
			return &site{parts: []resource{f.store(f.Store(window.Stores[0]))}, pins: noPins}
		}
		windows = append(windows, join.Predecessors[0])
		side, suffix := f.store(f.Store(windows[i].Stores[0])), []string{"-this-join-store", "-other-join-store"}[i]
		if number := numberOf(join); number >= 0 && number != side.index && len(joins) == 2 {
			side.index = -1
		}
		if join.Operator() == topology.OuterWindowJoin {
			suffix = "-outer" + suffix
		}
		s.parts, suffixes = append(s.parts, side), append(suffixes, suffix)
	}
	if at := slices.IndexFunc(joins[0].Stores, topology.IsSharedJoinStore); at >= 0 {
		shared, suffix := f.store(f.Store(joins[0].Stores[at])), "-left-shared-join-store"
		if joins[0].Operator() == topology.OuterWindowJoin {
			suffix = "-outer-shared-join-store"
		}
		shared.index = s.parts[0].index
		s.parts, suffixes = append(s.parts, shared), append(suffixes, suffix)
	}
	s.pins = func(names []string) []Pin {
		if pins := s.suffixed("StreamJoined.as", windows[0], names, suffixes...); pins != nil {
			return pins
		}
		// The shared store takes its name from this side's supplier.
		if shared := len(windows); len(names) > shared && names[shared] != "" && names[shared] != names[0]+suffixes[shared] {
			return nil
		}
		var pins []Pin
		for i, window := range windows {
			pin := s.pin("", "", window, "as "+[]string{"withThisStoreSupplier", "withOtherStoreSupplier"}[i]+" of its StreamJoined; windowSize is the join's before plus after, and retention adds its grace")[0]
			pin.Call, pin.Name = fmt.Sprintf("Stores.persistentWindowStore(%q, retention, windowSize, true)", cmp.Or(names[i], s.fresh()+suffixes[i])), s.parts[i].name
			if pin.Keys = pin.Keys[i : i+1]; i == 0 && len(names) > len(windows) {
				pin.Keys = []topology.Key{s.parts[0].key, s.parts[len(windows)].key}
			}
			pins = append(pins, pin)
		}
		return pins
	}
	return s
}

// foreignKeySite adds the join's two topics to its subscription store.
func (f *siteFinder) foreignKeySite(s *site, receive *topology.Node) *site {
	suffixes := []string{"-subscription-store"}
	add := func(nodes []*topology.Node, suffix string) {
		if len(nodes) == 1 && len(nodes[0].Topics) == 1 && f.Topic(nodes[0].Topics[0]).IsInternal() {
			s.parts, suffixes = append(s.parts, f.topic(f.Topic(nodes[0].Topics[0]))), append(suffixes, suffix)
		}
	}
	add(receive.Predecessors, "-subscription-registration-topic")
	for _, lookup := range receive.Successors {
		add(lookup.Successors, "-subscription-response-topic")
	}
	s.pins = func(names []string) []Pin { return s.suffixed("TableJoined.as", receive, names, suffixes...) }
	return s
}

// topicSite finds the call that named a repartition topic, from what the topic is named after.
func (f *siteFinder) topicSite(topic *topology.Topic) *site {
	s, source := &site{parts: []resource{f.topic(topic)}, pins: noPins}, topic.Sources[0]
	if topic.Role != topology.Repartition || len(topic.Sinks) == 0 {
		return s
	}
	name, consumer := &s.parts[0], KeyedStep(topic)
	stem := strings.TrimSuffix(name.name, "-repartition")
	namer := cmp.Or(f.byName[name.name], f.byName[stem])
	// A name that goes to a node too keeps its "-repartition" where the bare stem could be another node's.
	by := func(method string, step *topology.Node, namesNode bool) {
		s.pins = func(names []string) []Pin {
			argument := strings.TrimSuffix(cmp.Or(names[0], s.fresh()), "-repartition")
			if namesNode && (topology.HasGeneratedPart(argument) || f.byName[argument] != nil) {
				argument += "-repartition"
			}
			hint := ""
			if method == "Named.as" && step.Operator() == topology.SelectKey && len(step.Predecessors) == 1 && step.Predecessors[0].Operator() == topology.ToStream {
				hint = "with toStream(mapper) written as toStream().selectKey(mapper)"
			}
			return s.pin(method, argument, step, hint)
		}
	}
	joinsTable := func(node *topology.Node) bool {
		return node != nil && (node.Operator() == topology.Join || node.Operator() == topology.LeftJoin || node.Operator() == topology.Unknown && f.joins(node)) &&
			!slices.Contains(node.Stores, node.Name+"-Buffer")
	}
	switch {
	case strings.HasPrefix(stem, "KSTREAM-REPARTITION-") && f.byName[name.name] == nil:
		if number := numberOf(topic.Sinks[0]); number != name.index+1 || f.nodes[name.index] != nil {
			name.index = -1
		} else {
			s.saves = 1
		}
		by("Repartitioned.as", source, false)
	case namer != nil && numberOf(namer) >= 0 && !slices.Contains(source.Successors, namer) && len(source.Successors) == 1 && joinsTable(source.Successors[0]):
		by("Joined.as", source.Successors[0], true)
	case namer != nil && numberOf(namer) >= 0:
		if operator := namer.Operator(); operator.IsCustom() {
			s.saves = 1
		}
		if by("Named.as", namer, true); joinsTable(namer) {
			by("Joined.as", namer, true)
			name.index = -1
		}
	case namer != nil && namer.Operator() == topology.Branch:
		if len(source.Successors) == 1 && joinsTable(source.Successors[0]) {
			by("Joined.as", source.Successors[0], true)
		}
	default:
		name.index = -1
		f.namedTopicSite(s, topic, namer, consumer, by, joinsTable)
	}
	return s
}

// namedTopicSite is for a topic with a name of the user's, or with that of its store.
func (f *siteFinder) namedTopicSite(s *site, topic *topology.Topic, namer, consumer *topology.Node, by func(string, *topology.Node, bool), joinsTable func(*topology.Node) bool) {
	name := s.parts[0].name
	fromTable := !slices.ContainsFunc(topic.Sinks[0].Predecessors, func(n *topology.Node) bool { return n.Operator() == topology.NullKeyFilter })
	store := f.Store(strings.TrimSuffix(name, "-repartition"))
	switch sideOfJoin := consumer != nil && consumer.Operator() == topology.JoinWindow && (strings.HasSuffix(name, "-left-repartition") || strings.HasSuffix(name, "-right-repartition")); {
	case store != nil:
		// It is not to have its store's name, so the grouping must give it one, whatever becomes of the store.
		s.needsPin = true
		by("Grouped.as", f.Owner(store), !fromTable)
	case sideOfJoin && namer == nil:
		suffix := name[strings.LastIndex(strings.TrimSuffix(name, "-repartition"), "-"):]
		s.pins = func(names []string) []Pin { return s.suffixed("StreamJoined.withName", consumer, names, suffix) }
	case namer != nil && slices.Contains(topic.Sources[0].Successors, namer) && joinsTable(namer):
		by("Joined.as", namer, true)
	case namer != nil && (slices.Contains(topic.Sources[0].Successors, namer) || consumer != nil && (consumer.Operator() == topology.JoinWindow || joinsTable(consumer))):
		by("Named.as", namer, true)
	case namer == nil && (f.IsMadeByRepartitionCall(topic) || consumer != nil && consumer.Operator() != topology.Unknown && !fromTable && !slices.Contains(aggregations, consumer.Operator())):
		by("Repartitioned.as", topic.Sources[0], false)
	default:
		by("Grouped.as", cmp.Or(consumer, topic.Sources[0]), !fromTable)
		if namer == nil && !fromTable {
			s.hint = "or as Repartitioned.as, if a repartition() gives the present name"
		}
	}
}
