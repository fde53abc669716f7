package input

import (
	"strings"

	"topolens/internal/input/graphdata"
	"topolens/internal/input/hetida"
	"topolens/workspace"
)

// Kind is what a file turned out to be.
type Kind string

// The kinds of file.
const (
	Descriptions Kind = "descriptions"
	Workspace    Kind = "workspace"
	Graph        Kind = "graph"
	Hetida       Kind = "hetida"
	Config       Kind = "config"  // topolens.yaml, which names applications and holds none
	Listing      Kind = "listing" // of kafka-topics.sh --describe, which holds no application
)

// KindOf tells the kinds apart by content, and takes whatever else for a text with descriptions in it.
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
