package topology

// The keys of a snapshot's facts. They are part of a stored format, so they must not change. docs/snapshot.md lists their values.

// KafkaVersionKey is a key of the application. Its other keys are the names of Kafka's settings, such as processing.guarantee.
const KafkaVersionKey = "kafka.version"

// The keys of a source, a sink, an internal topic and a store.
const (
	KeySerdeKey     = "key.serde"
	KeyLibraryKey   = "key.library"
	KeyTypeKey      = "key.type"
	KeySeenKey      = "key.seen"
	ValueSerdeKey   = "value.serde"
	ValueLibraryKey = "value.library"
	ValueTypeKey    = "value.type"
	ValueSeenKey    = "value.seen"

	KeyCallsKey          = "key.calls"
	KeyDeserializerKey   = "key.deserializer"
	ValueCallsKey        = "value.calls"
	ValueDeserializerKey = "value.deserializer"
)

// The keys of a node.
const (
	OperatorKey           = "operator"
	CallKey               = "call"
	JoinKey               = "join"
	WindowKey             = "window"
	WindowSizeKey         = "window.size.ms"
	WindowAdvanceKey      = "window.advance.ms"
	WindowGapKey          = "window.gap.ms"
	WindowBeforeKey       = "window.before.ms"
	WindowAfterKey        = "window.after.ms"
	GraceKey              = "grace.ms"
	EmitKey               = "emit"
	SuppressKey           = "suppress"
	SuppressTimeKey       = "suppress.time.ms"
	SuppressBufferKey     = "suppress.buffer"
	TimestampExtractorKey = "timestamp.extractor"
	OffsetResetKey        = "offset.reset"
	CopartitionKey        = "copartition"
	PartitionerKey        = "partitioner" // also of an internal topic
)

// PartitionsKey is the partition count that a repartition topic sets itself.
const PartitionsKey = "partitions"

// The keys of a store.
const (
	KindKey            = "kind" // also of a type
	EngineKey          = "engine"
	FormatKey          = "format"
	DuplicatesKey      = "duplicates"
	RetentionKey       = "retention.ms"
	CachingKey         = "caching"
	LoggingKey         = "logging"
	SourceTopicKey     = "source.topic"
	ChangelogKeyPrefix = "changelog."
)

// The keys of a type.
const (
	FieldKeyPrefix    = "field."
	HiddenKeyPrefix   = "hidden."
	FormKeyPrefix     = "form."
	VersionKeyPrefix  = "version."
	IDKey             = "id"
	AliasKeyPrefix    = "alias."
	ConstantKeyPrefix = "constant."
	OrderKey          = "order"
	ReservedKey       = "reserved"
	SubtypesKey       = "subtypes"
	SchemaKey         = "schema"
)

// The values of a type's KindKey.
const (
	ClassType        = "class"
	EnumType         = "enum"
	AvroType         = "avro"
	ProtobufType     = "protobuf"
	ProtobufEnumType = "protobuf-enum"
)

// The keys of the sources file. It also has a line for WindowKey, and for each field of a class.
const (
	SourceKey = "source"
	ViaKey    = "via"
	CallerKey = "caller"
)
