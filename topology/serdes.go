package topology

import (
	"slices"
	"strings"
)

var counterparts = strings.NewReplacer(
	".serializer.", ".serializer.", ".serializers.", ".serializers.", // packages keep their names
	"Serializer", "Deserializer", "$serializer$", "$deserializer$", "::serialize", "::deserialize",
)

// UsualDeserializer names the deserializer of a store or an internal topic that has no fact about it. It is part of the stored format.
func UsualDeserializer(serializer string) string { return counterparts.Replace(serializer) }

var serdeLibraries = []string{
	"org.apache.kafka.", "org.springframework.", "io.confluent.", "io.apicurio.", "io.quarkus.", "io.micronaut.", "io.vertx.",
	"com.amazonaws.",
}

// IsLibraryClass reports whether a class or a package belongs to Kafka or to a well-known library of serdes, and not to an application.
func IsLibraryClass(name string) bool {
	isIn := func(library string) bool { return strings.HasPrefix(name, library) }
	return slices.ContainsFunc(serdeLibraries, isIn) && !strings.Contains(name, ".examples.")
}
