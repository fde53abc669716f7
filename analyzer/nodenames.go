package analyzer

import (
	"strings"

	"topolens/internal/util/words"
	"topolens/topology"
)

// NodeInWords names a node in a sentence: by its operator or the user's own name, and by its line of code.
// If the line is unknown, an operator gets its generated number instead.
func NodeInWords(node *topology.Node) string {
	if node.Location.IsKnown() {
		return WhatNodeIs(node) + WhereNodeIs(node)
	}
	if name, ok := topology.ParseGenerated(node.Name); ok && node.Operator() != topology.Unknown {
		return node.OperatorInWords() + " #" + name.Index
	}
	return words.Quote(node.Name)
}

// WhatNodeIs is the first part of NodeInWords for a node with a line of code, such as "count".
func WhatNodeIs(node *topology.Node) string {
	_, isGenerated := topology.ParseGenerated(node.Name)
	switch {
	case node.Kind != topology.Processor && topology.HasGeneratedPart(node.Name):
		return strings.ToLower(string(node.Kind))
	case !isGenerated || node.Operator() == topology.Unknown:
		return words.Quote(node.Name)
	}
	return node.OperatorInWords()
}

// WhereNodeIs is the rest of NodeInWords, such as " at OrderFlow.kt:84". It is blank if the line is unknown.
func WhereNodeIs(node *topology.Node) string {
	if !node.Location.IsKnown() {
		return ""
	}
	var further []string
	if node.Via.IsKnown() {
		further = append(further, "via "+node.Via.Short())
	}
	if node.Caller.IsKnown() {
		further = append(further, "called from "+node.Caller.Short())
	}
	if further == nil {
		return " at " + node.Location.Short()
	}
	return " at " + node.Location.Short() + " (" + strings.Join(further, ", ") + ")"
}

// NodeFact is NodeInWords for finding.Finding.Facts. It omits the number and the line, because any edit can shift them.
func NodeFact(node *topology.Node) string {
	if _, isGenerated := topology.ParseGenerated(node.Name); isGenerated && node.Operator() != topology.Unknown {
		return string(node.Operator())
	}
	return node.Name
}
