package analyzer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"topolens/topology"
)

// StoreKind decides whether a store has a changelog, and how that is configured.
type StoreKind string

// The kinds of store.
const (
	UnknownStore StoreKind = ""
	KeyValue     StoreKind = "key-value"
	Window       StoreKind = "window"
	Session      StoreKind = "session"
	JoinWindow   StoreKind = "join-window" // a window store that keeps duplicates
	Versioned    StoreKind = "versioned"
	Unlogged     StoreKind = "unlogged"
	SourceTopic  StoreKind = "source-topic" // restores from the topic that fills it
)

var storeKinds = []StoreKind{KeyValue, Window, Session, JoinWindow, Versioned, Unlogged, SourceTopic}

// HasRetention reports whether the changelog's config depends on a length of time.
func (k StoreKind) HasRetention() bool {
	return k == Window || k == Session || k == JoinWindow || k == Versioned
}

// HasChangelog reports whether Kafka Streams creates a topic for such a store.
func (k StoreKind) HasChangelog() bool { return k != Unlogged && k != SourceTopic }

// StoreType is a store's kind, and its retention if the kind has one.
type StoreType struct {
	Kind StoreKind
	// RetentionMs is the retention of the store, not of its changelog: window size plus grace, or a versioned store's history.
	// It is nil while unknown.
	RetentionMs *int64
}

var (
	durationTerm = regexp.MustCompile(`^ *\+? *(\d{1,12}) *(ms|s|m|h|d)`)
	unitMs       = map[string]int64{"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
)

// ParseStoreType reads KIND or KIND:RETENTION, such as "window:1h30m".
func ParseStoreType(text string) (StoreType, error) {
	const mostMs = 1 << 50 // far from overflowing
	kind, retention, _ := strings.Cut(text, ":")
	t := StoreType{Kind: StoreKind(kind)}
	if !slices.Contains(storeKinds, t.Kind) {
		return StoreType{}, fmt.Errorf("%q is not a kind of store; use one of %v", kind, storeKinds)
	}
	retention = strings.TrimSpace(retention)
	if retention == "" {
		return t, nil
	}
	if !t.Kind.HasRetention() {
		return t, fmt.Errorf("a store of the kind %s has no retention; remove the retention", kind)
	}
	var total int64
	for rest := retention; rest != ""; {
		term := durationTerm.FindStringSubmatch(rest)
		if term == nil {
			return t, fmt.Errorf("%q is not a valid retention; use a duration such as 90s, 1h30m or 7d", retention)
		}
		amount, _ := strconv.ParseInt(term[1], 10, 64) // twelve digits at most
		if amount > (mostMs-total)/unitMs[term[2]] {
			return t, fmt.Errorf("the retention %q is too long", retention)
		}
		total += amount * unitMs[term[2]]
		rest = rest[len(term[0]):]
	}
	t.RetentionMs = &total
	return t, nil
}

// FormatRetention writes a retention as ParseStoreType reads it, in the largest unit that gives a whole number.
func FormatRetention(ms int64) string {
	for _, unit := range []string{"d", "h", "m", "s"} {
		if ms%unitMs[unit] == 0 {
			return strconv.FormatInt(ms/unitMs[unit], 10) + unit
		}
	}
	return strconv.FormatInt(ms, 10) + "ms"
}

// StoreType returns the type from the settings, or else from the snapshot, the changelog's config or the description.
func (a *Analysis) StoreType(store *topology.Store) StoreType {
	t := a.StatedType(store)
	if !t.Kind.HasChangelog() {
		return t
	}
	return a.typeFromChangelog(store, t)
}

// StatedType is StoreType without the information from the cluster.
func (a *Analysis) StatedType(store *topology.Store) StoreType {
	if store.Global {
		return StoreType{Kind: SourceTopic}
	}
	given := a.givenType(store.Name)
	recorded := recordedType(store)
	assumed := a.assumedKind(store)
	isVersioned := given.Kind == Versioned || assumed == Versioned || recorded.Kind == Versioned
	switch {
	case !given.Kind.HasChangelog() && recorded.Kind.HasChangelog():
		return given
	case a.Settings.ReuseSourceTopics && a.IsSourceTable(store) && !isVersioned:
		return StoreType{Kind: SourceTopic}
	case recorded.Kind != UnknownStore && given.agrees(recorded):
		return StoreType{recorded.Kind, cmp.Or(recorded.RetentionMs, given.RetentionMs)}
	case isAlwaysKeyValue(store, a.Owner(store)):
		return StoreType{Kind: KeyValue}
	case given.Kind == Window && assumed == JoinWindow:
		return StoreType{JoinWindow, given.RetentionMs}
	case given.Kind != UnknownStore:
		return given
	case assumed == UnknownStore && (a.givenType(Any).Kind.HasChangelog() || !IsRecordedAsLogged(store)):
		return a.givenType(Any)
	}
	return StoreType{Kind: assumed}
}

// isKindGiven reports whether the user or a snapshot says what kind of store it is.
func (a *Analysis) isKindGiven(store *topology.Store) bool {
	return a.givenType(store.Name).Kind != UnknownStore || recordedType(store).Kind != UnknownStore
}

// IsKindSaid is like isKindGiven, but also counts a default that the user gave for all stores of unknown kind.
func (a *Analysis) IsKindSaid(store *topology.Store) bool {
	return a.isKindGiven(store) || a.givenType(Any).Kind != UnknownStore && a.assumedKind(store) == UnknownStore
}

// givenType returns the type from the settings. An invalid retention leaves only the kind, and an invalid kind leaves the zero value.
func (a *Analysis) givenType(name string) (given StoreType) {
	if text, ok := a.Settings.Stores[name]; ok {
		given, _ = ParseStoreType(text)
	}
	return given
}

// assumedKind returns UnknownStore for custom code and for an aggregation, which prints the same with and without a window.
// It assumes that a table's store is not versioned.
func (a *Analysis) assumedKind(store *topology.Store) StoreKind {
	if isAlwaysKeyValue(store, a.Owner(store)) {
		return KeyValue
	}
	// A join with a grace period has a buffer, and requires a versioned table.
	if slices.ContainsFunc(store.Processors, func(n *topology.Node) bool { return a.Store(n.Name+"-Buffer") != nil }) {
		return Versioned
	}
	switch a.Owner(store).Operator() {
	case topology.JoinWindow:
		// A store from the user's own supplier gets a join window's config in Kafka 3.9, and an ordinary window's in 4.4.
		if strings.HasSuffix(store.Name, "-join-store") || topology.HasGeneratedPart(store.Name) {
			return JoinWindow
		}
	case topology.Table:
		// A named table is recognised only by its source's name, and the source of a custom processor can have the same kind of name.
		if owner := a.Owner(store); topology.HasGeneratedPart(owner.Name) || owner.RecordedOperator() == topology.Table {
			return KeyValue
		}
	case topology.ToTable, topology.TableFilter, topology.TableMapValues, topology.TableAggregate, topology.TableReduce,
		topology.TableJoinMerge, topology.ForeignKeyResult:
		return KeyValue
	}
	return UnknownStore
}

// isAlwaysKeyValue reports whether the store is one of Kafka's own buffers. These are compacted even if they contain windowed records.
func isAlwaysKeyValue(store *topology.Store, owner *topology.Node) bool {
	return topology.IsSharedJoinStore(store.Name) || store.Name == owner.Name+"-Buffer" ||
		owner.Operator() == topology.Suppress || owner.Operator() == topology.ForeignKeyReceive
}

// IsSourceTable reports whether builder.table() made the store.
func (a *Analysis) IsSourceTable(store *topology.Store) bool {
	return !store.Global && a.Owner(store).Operator() == topology.Table
}
