package gathered

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"topolens/topology"
)

// The values of a store's kind.
const (
	keyValueStore  = "key-value"
	windowStore    = "window"
	sessionStore   = "session"
	versionedStore = "versioned"
	bufferStore    = "buffer"
)

// The values of a store's format.
const (
	plain       = "plain"
	timestamped = "timestamped"
	headers     = "headers"
)

func (r reader) readStores() {
	for _, store := range r.Model.Stores() {
		r.readStore(store.Name, r.raw.Stores[store.Name])
	}
}

func (r reader) readStore(name string, raw rawStore) {
	subject := topology.Subject{Kind: topology.OfStore, Name: name}
	facts := r.of(topology.OfStore, name)
	r.readLogging(facts, raw)
	builder := raw.Built.Builder
	kind := storeKind(builder.kafkaName())
	if kind == "" {
		r.readUnknownStore(subject, raw)
		return
	}
	facts[topology.KindKey] = kind
	facts[topology.EngineKey] = r.engine(kind, raw)
	facts[topology.FormatKey] = r.format(kind, raw)
	facts[topology.CachingKey] = r.caching(kind, raw)
	r.readRetention(facts, kind, builder.field("storeSupplier"))
	if !builder.field("logConfig").isPresent {
		r.missing()
	}
	for config, value := range builder.field("logConfig").Configs {
		if facts[topology.LoggingKey] != "false" {
			facts[topology.ChangelogKeyPrefix+config] = cmp.Or(value, none)
		}
	}
	for _, s := range sides {
		serde := builder.field(string(s) + "Serde")
		// The buffer of a join's grace period always used the default serdes before Kafka 3.7.
		if !serde.isPresent && kind == bufferStore && r.isOlderThan(3, 7) {
			serde.isPresent = true
		}
		r.readContent(slot{subject, s}, serde, serde)
	}
}

// readUnknownStore describes a store that none of Kafka's known builders made.
func (r reader) readUnknownStore(subject topology.Subject, raw rawStore) {
	facts := r.facts[subject]
	for _, key := range []string{topology.KindKey, topology.FormatKey, topology.CachingKey, topology.RetentionKey} {
		facts[key] = unknown
	}
	for _, s := range sides {
		facts[s.key("serde")] = unknown
		r.slots[slot{subject, s}] = &candidates{}
	}
	if users := raw.Declared.find(object.isUsers); users.isPresent {
		facts[topology.EngineKey] = stableName(users.Class)
	} else {
		facts[topology.EngineKey] = r.missing()
	}
}

func storeKind(builder string) string {
	switch {
	case strings.HasSuffix(builder, "Buffer$Builder"):
		return bufferStore
	case strings.HasPrefix(builder, "Versioned"):
		return versionedStore
	case strings.Contains(builder, "WindowStore"):
		return windowStore
	case strings.Contains(builder, "SessionStore"):
		return sessionStore
	case strings.Contains(builder, "KeyValueStore"), builder == "ListValueStoreBuilder":
		return keyValueStore
	}
	return ""
}

func (r reader) readLogging(facts topology.Facts, raw rawStore) {
	if raw.HasChangelog == nil {
		facts[topology.LoggingKey] = r.missing()
		facts[topology.SourceTopicKey] = unknown
		return
	}
	facts[topology.LoggingKey] = strconv.FormatBool(*raw.HasChangelog && raw.SourceTopic == "")
	facts[topology.SourceTopicKey] = cmp.Or(raw.SourceTopic, none)
}

func (r reader) engine(kind string, raw rawStore) string {
	supplier := raw.Built.Builder.field("storeSupplier")
	if supplier.isUsers() {
		return stableName(supplier.Class)
	}
	if !supplier.isPresent && kind != bufferStore {
		return r.missing()
	}
	// Some of Kafka's suppliers are anonymous, so the innermost store decides.
	for _, class := range slices.Backward(append([]string{supplier.Class}, raw.Built.Layers...)) {
		switch name := strings.ToLower(kafkaName(class)); {
		case strings.HasPrefix(name, "rocksdb"):
			return "rocksdb"
		case strings.HasPrefix(name, "inmemory"):
			return "in-memory"
		case strings.Contains(name, "lrucache"):
			return "lru"
		}
	}
	return r.missing()
}

// outerLayer matches the stores that always have another store inside.
var outerLayer = regexp.MustCompile(`^(Metered|ChangeLogging)|Caching`)

// format goes by the innermost adapter, which drops what the store under it cannot keep. Without an adapter, the builder decides.
func (r reader) format(kind string, raw rawStore) string {
	if layers := raw.Built.Layers; len(layers) == 0 || outerLayer.MatchString(kafkaName(layers[len(layers)-1])) {
		return r.missing()
	}
	for _, class := range slices.Backward(raw.Built.Layers) {
		switch name := kafkaName(class); {
		case !strings.HasSuffix(name, "Adapter") || kind == versionedStore:
		case strings.HasPrefix(name, "TimestampedToHeaders"):
			return timestamped
		case strings.Contains(name, "ToHeaders") || strings.Contains(name, "ToTimestamped"):
			return plain
		default:
			return r.missing()
		}
	}
	switch name := raw.Built.Builder.kafkaName(); {
	case strings.Contains(name, "WithHeaders"):
		return headers
	case kind == bufferStore && strings.HasPrefix(name, "InMemory") && strings.EqualFold(r.raw.Effective["dsl.store.format"], headers):
		return headers
	case strings.HasPrefix(name, "Timestamped") || kind == versionedStore:
		return timestamped
	}
	return plain
}

// caching says what the code sets. Many tests set the cache's size to 0, and Kafka then turns caching off in every store.
func (r reader) caching(kind string, raw rawStore) string {
	builder := raw.Built.Builder
	if kind == bufferStore || kind == versionedStore {
		return "false"
	}
	isDeclared := raw.Declared.find(func(o object) bool { return o.field("enableCaching", "cachingEnabled").scalar == "true" }).isPresent
	// Kafka has no cache for sessions that are emitted when they close.
	if isDeclared && !strings.Contains(builder.field("storeSupplier").Class, "TimeOrderedSession") {
		return "true"
	}
	return r.scalar(builder.field("enableCaching"))
}

func (r reader) readRetention(facts topology.Facts, kind string, supplier object) {
	read := func(key, field string) {
		facts[key] = unknown
		if !supplier.isUsers() {
			facts[key] = r.scalar(supplier.field(field))
		}
	}
	switch kind {
	case windowStore:
		read(topology.RetentionKey, "retentionPeriod")
		read(topology.WindowSizeKey, "windowSize")
		read(topology.DuplicatesKey, "retainDuplicates")
	case sessionStore:
		read(topology.RetentionKey, "retentionPeriod")
	case versionedStore:
		read(topology.RetentionKey, "historyRetentionMs")
	}
}
