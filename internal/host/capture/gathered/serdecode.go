package gathered

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"topolens/topology"
)

// libraries are the packages that decide the format of the bytes.
var libraries = []string{
	"com.fasterxml.jackson.databind", "tools.jackson.databind", "com.google.gson", "com.squareup.moshi", "jakarta.json.bind",
	"com.fasterxml.jackson.dataformat.cbor", "com.fasterxml.jackson.dataformat.smile", "com.fasterxml.jackson.dataformat.xml",
	"com.fasterxml.jackson.dataformat.avro", "com.fasterxml.jackson.dataformat.protobuf",
	"tools.jackson.dataformat.cbor", "tools.jackson.dataformat.smile", "tools.jackson.dataformat.xml",
	"kotlinx.serialization.json", "kotlinx.serialization.cbor", "kotlinx.serialization.protobuf",
	"org.apache.avro", "com.google.protobuf", "org.apache.thrift", "com.esotericsoftware.kryo", "org.msgpack",
	"com.alibaba.fastjson", "com.alibaba.fastjson2", "io.circe", "java.io",
}

// libraryOf is blank if the serdes use no known library.
func libraryOf(code []object) string {
	var all []string
	for _, o := range code {
		found := librariesIn(o.Holds)
		if len(found) == 0 {
			found = librariesIn(slices.DeleteFunc(slices.Concat(slices.Collect(maps.Values(o.Calls))...), isPlainIO))
		}
		if len(found) == 0 && !o.IsRead {
			return unknown
		}
		all = sortedSet(all, found)
	}
	return strings.Join(all, alternative)
}

// isPlainIO is true for all of java.io except Java serialization.
func isPlainIO(call string) bool {
	return strings.HasPrefix(call, "java.io.") && !strings.HasPrefix(call, "java.io.Object")
}

func librariesIn(packages []string) (found []string) {
	for _, library := range libraries {
		if slices.ContainsFunc(packages, func(name string) bool { return strings.HasPrefix(name+".", library+".") }) {
			found = append(found, library)
		}
	}
	// The serde of a schema registry also holds Jackson, to talk to that registry.
	if slices.Contains(found, "org.apache.avro") || slices.Contains(found, "com.google.protobuf") {
		return slices.DeleteFunc(found, func(library string) bool { return strings.HasSuffix(library, ".jackson.databind") })
	}
	return found
}

var (
	// platform is where most methods have no effect on the bytes, so only those that match formatting count.
	platform   = regexp.MustCompile(`^(javax?|jdk|sun|kotlin|scala|org\.apache\.kafka)\.`)
	formatting = regexp.MustCompile(`^(java\.(io|nio|math|text|time|security|util\.zip)\.|java\.util\.(Base64|HexFormat|UUID)|` +
		`javax\.(crypto|json|xml)\.|kotlin\.text\.|java\.lang\.Enum\.|java\.lang\.String\.(getBytes|<init>|format|join|split|to\w+Case)$|` +
		`java\.lang\.(Long|Integer|Short|Double|Float|Boolean)\.(parse|to|\w+Bits)|` +
		`org\.apache\.kafka\.common\.(header\.|serialization\.(Serdes\.[A-Z]|\w+[Ss]erializer\.<init>)))`)
	// housekeeping is what logs, counts or fails.
	housekeeping = regexp.MustCompile(`^(\[|org\.slf4j\.|org\.apache\.(logging|log4j|commons\.logging)\.|io\.micrometer\.|org\.jacoco\.|` +
		`io\.github\.oshai\.|mu\.|java\.io\.PrintStream\.)|(Exception|Error)\.[^.]+$|\.(close|flush)$`)
)

// callsOf sums up the application's own code in the serdes. It is blank if they have none.
func callsOf(code []object) string {
	var all []string
	hasOwnCode := false
	for _, o := range code {
		if !o.IsRead && !topology.IsLibraryClass(o.Class) {
			return unknown
		}
		for root, calls := range o.Calls {
			if topology.IsLibraryClass(root) {
				continue
			}
			hasOwnCode = true
			for _, call := range calls {
				if !housekeeping.MatchString(call) && (!platform.MatchString(call) || formatting.MatchString(call)) {
					dot := strings.LastIndex(call, ".")
					all = append(all, simpleName(call[:dot])+strings.Replace(call[dot:], "<init>", "new", 1))
				}
			}
		}
	}
	if hasOwnCode && len(all) == 0 {
		return none
	}
	return strings.Join(sortedSet(all), ", ")
}
