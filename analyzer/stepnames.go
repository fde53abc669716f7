package analyzer

import (
	"topolens/internal/util/words"
	"topolens/topology"
)

// Step names a processor in a sentence: by its operator and number, or by the user's own name.
func Step(node *topology.Node) string {
	if name, ok := topology.ParseGenerated(node.Name); ok && node.Operator() != topology.Unknown {
		return string(node.Operator()) + " #" + name.Index
	}
	return words.Quote(node.Name)
}

// StepFact is Step for finding.Finding.Facts. It omits the number, because any edit can shift it.
func StepFact(node *topology.Node) string {
	if _, isGenerated := topology.ParseGenerated(node.Name); isGenerated && node.Operator() != topology.Unknown {
		return string(node.Operator())
	}
	return node.Name
}
