package describe

import (
	"regexp"
	"strings"
)

// diagramStart matches the first line of a Mermaid, DOT or PlantUML diagram.
var diagramStart = regexp.MustCompile(`^[ >]*(?:` +
	`(?:graph|flowchart) +(?:T[BD]|BT|LR|RL) *(?:;.*)?|` +
	`(?:strict +)?digraph\b[^{]*\{.*|` +
	`@startuml.*)$`)

// withoutDiagrams removes the diagrams that a README puts beside a description, because they repeat its names, arrows and headers.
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

// endsDiagram looks for the start of the next content, because a diagram outside a code fence may have no end marker.
func endsDiagram(lines []line) bool {
	text := strings.TrimLeft(lines[0].text, lineMarks)
	if header, _ := headerIn(text); header >= 0 || strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") {
		return true
	}
	// A label in a diagram may look like a block header, but only a real header is followed by a declaration.
	before, _, isBlock := strings.Cut(text, blockKeyword)
	return isBlock && !strings.Contains(before, "subgraph") && nodeKeywordAt(text+lines[min(1, len(lines)-1)].text) >= 0
}
