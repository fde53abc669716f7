package describe

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"topolens/topology"
)

// PrintFacts writes the part of a snapshot that follows the description. It writes nothing for a plain description.
func PrintFacts(s *topology.Snapshot) string {
	if s == nil {
		return ""
	}
	var lines []string
	for subject, facts := range s.Facts {
		for key, value := range facts {
			lines = append(lines, factLine(subject, key, value))
		}
	}
	return printSection(snapshotHeader, lines, snapshotEnd)
}

// PrintSources writes a snapshot's sources file. It writes nothing if the topology has no locations.
func PrintSources(t *topology.Topology) string {
	if !t.HasSources() {
		return ""
	}
	application := topology.Subject{Kind: topology.OfApplication, Name: t.Snapshot.ApplicationID}
	lines := []string{factLine(application, checksumKey, checksum(t))}
	for subject, locations := range t.Snapshot.Locations {
		for key, location := range locations {
			lines = append(lines, factLine(subject, key, location.String()))
		}
	}
	return printSection(sourcesHeader, lines, sourcesEnd)
}

func printSection(header string, lines []string, end string) string {
	slices.Sort(lines)
	return header + sectionVersion + "\n" + strings.Join(lines, "") + end + "\n"
}

func factLine(subject topology.Subject, key, value string) string {
	if value == "" {
		value = topology.NoneFact
	}
	value = escaped(value, "")
	if strings.TrimSpace(value) != value {
		value = strings.ReplaceAll(value, " ", "%20")
	}
	text := string(subject.Kind) + " " + escaped(subject.Name, " =") + " " + escaped(key, " =") + " = " + value + "\n"
	text = sectionWords.Replace(text)
	if strings.ContainsAny(text, `"&`) { // unwrap would take the line for a description inside JSON or HTML
		text = descriptionWords.Replace(text)
	}
	return text
}

// These hide the words that the reader looks for, because a default value in an Avro schema can contain any text.
var (
	sectionWords     = hidingWords("Topolens ", "End of", "Topologies:", "Sub-topology", "--")
	descriptionWords = hidingWords(keywords...)
)

func hidingWords(words ...string) *strings.Replacer {
	var pairs []string
	for _, word := range words {
		pairs = append(pairs, word, fmt.Sprintf("%%%02X%%%02X%s", word[0], word[1], word[2:]))
	}
	return strings.NewReplacer(pairs...)
}

// escaped percent-encodes the reserved characters, and those that an editor or unwrap could change.
func escaped(text, reserved string) string {
	var out strings.Builder
	for _, r := range text {
		isSafe := r >= ' ' && r <= '~' && r != '%' && r != '\\' && !strings.ContainsRune(reserved, r) || unicode.IsLetter(r)
		if isSafe {
			out.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}

func checksum(t *topology.Topology) string {
	sum := fnv.New64a()
	sum.Write([]byte(Fingerprint(t)))
	return fmt.Sprintf("%016x", sum.Sum64())
}

// FingerprintWithFacts is Fingerprint, and also differs between two snapshots that differ in a fact.
func FingerprintWithFacts(t *topology.Topology) string {
	return Fingerprint(t) + PrintFacts(t.Snapshot)
}
