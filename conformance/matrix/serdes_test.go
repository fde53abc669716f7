package matrix_test

import (
	"cmp"
	"strings"
	"testing"

	"topolens/topology"
)

// factsOfStyles has the facts of the value of each store in Styles.java.
var factsOfStyles = map[string]string{
	"jackson": "serde = Styles$jackson$lambda; library = com.fasterxml.jackson.databind; type = Model$Van; deserializer = absent; " +
		"calls = ObjectMapper.new, ObjectMapper.readValue, ObjectMapper.writeValueAsBytes",
	"gson":   "serde = Styles$gson$lambda; library = com.google.gson; type = Model$Van",
	"java":   "serde = Styles$java$lambda; library = java.io; type = unknown",
	"binary": "serde = Styles$by$lambda; library = absent; calls = ByteBuffer.allocate, ByteBuffer.array, ByteBuffer.putLong",
	"reference": "serde = Styles::write; deserializer = StringDeserializer; type = String; " +
		"calls = StandardCharsets.UTF_16, String.getBytes",
	"wrapped-long": "serde = Styles$Encoded$serializer$lambda(LongSerializer); deserializer = absent; library = absent; " +
		"calls = Base64$Encoder.encode, Base64.getEncoder",
	"wrapped-gson":  "serde = Styles$Encoded$serializer$lambda(Styles$gson$lambda); library = com.google.gson; type = Model$Van",
	"wrapped-twice": "serde = Styles$Encoded$serializer$lambda(Styles$Encoded(Styles$Untouchable))",
	"unrelated":     "serde = Styles$Audited; type = unknown",
	"passed":        "serde = Styles$Audited; type = Model$Van",
	"logged":        "serde = Styles$logged$lambda; type = unknown; calls = none",
}

func TestASerdeIsKnownByItsCode(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		ran := onClassPath(r.classPath(t)).run(t, "styles")
		if ran.output != "open: false" {
			t.Errorf("the agent changed the application: %s", ran.output)
		}
		snapshot := ran.topologies(t, 1)[0].Model.Snapshot
		for store, facts := range factsOfStyles {
			for fact := range strings.SplitSeq(facts, "; ") {
				key, want, _ := strings.Cut(fact, " = ")
				if got := cmp.Or(snapshot.Of(topology.OfStore, store)["value."+key], "absent"); short(got) != want {
					t.Errorf("store %s value.%s = %s, want %s", store, key, got, want)
				}
			}
		}
		source := snapshot.Of(topology.OfNode, "KSTREAM-SOURCE-0000000000")
		if got := source[topology.TimestampExtractorKey]; got != "depot.Styles::byEvent" {
			t.Errorf("the timestamp extractor is %s", got)
		}
	})
}
