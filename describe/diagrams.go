package describe

import (
	"regexp"
	"strings"
)

// diagramStart opens a Mermaid, DOT or PlantUML diagram.
var diagramStart = regexp.MustCompile(`^[ >]*(?:` +
	`(?:graph|flowchart) +(?:T[BD]|BT|LR|RL) *(?:;.*)?|` +
	`(?:strict +)?digraph\b[^{]*\{.*|` +
	`@startuml.*)$`)

// withoutDiagrams drops the diagrams that a README puts beside a description. They repeat its names, arrows and headers.
func withoutDiagrams(lines []line) []line {
	kept := lines[:0]
	inDiagram := false
	for i, l := range lines {
		if inDiagram {
			inDiagram = !endsDiagram(lines[i:])
		} else {
			inDiagram = startsDiagram(l.text)
		}
		if !inDiagram {
			kept = append(kept, l)
		}
	}
	return kept
}

func startsDiagram(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case ' ', '>':
		case 'g', 'f', 's', 'd', '@':
			return diagramStart.MatchString(text[i:]) && !strings.Contains(text, "Topologies:")
		default:
			return false
		}
	}
	return false
}

// endsDiagram goes by what follows, as a diagram outside a fence may have no end of its own.
func endsDiagram(lines []line) bool {
	text := strings.TrimLeft(lines[0].text, lineMarks)
	if header, _ := headerIn(text); header >= 0 || strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") {
		return true
	}
	// A diagram's label may be a block's header too, but no declaration follows that.
	before, _, isBlock := strings.Cut(text, blockKeyword)
	return isBlock && !strings.Contains(before, "subgraph") && nodeKeywordAt(text+lines[min(1, len(lines)-1)].text) >= 0
}
