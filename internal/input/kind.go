package input

import (
	"strings"

	"topolens/internal/input/graphdata"
	"topolens/internal/input/hetida"
	"topolens/workspace"
)

// Kind is the detected type of a file.
type Kind string

// The kinds of file.
const (
	Descriptions Kind = "descriptions"
	Workspace    Kind = "workspace"
	Graph        Kind = "graph"
	Hetida       Kind = "hetida"
	Config       Kind = "config"  // topolens.yaml, which lists applications but contains no description
	Listing      Kind = "listing" // output of kafka-topics.sh --describe, which contains no application
)

// KindOf detects the kind from the content. It returns Descriptions for any text that it does not recognise.
func KindOf(text string) Kind {
	text = strings.TrimSpace(text)
	isJSON := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	switch {
	case strings.Contains(text, `"`+workspace.Format+`"`):
		return Workspace
	case graphdata.IsEDN(text):
		return Graph
	case isConfig(text):
		return Config
	case strings.Contains(text, "Sub-topology"):
		return Descriptions
	case isJSON && strings.Contains(text, `"graphs"`):
		return Graph
	case hetida.Is(text):
		return Hetida
	case strings.Contains(text, "PartitionCount:"):
		return Listing
	}
	return Descriptions
}

func isConfig(text string) bool {
	const within = 1 << 16
	start := "\n" + text[:min(len(text), within)]
	return strings.Contains(start, "\napplications:") && !strings.Contains(text, "Sub-topology: ")
}
