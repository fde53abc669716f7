package analyzer

import (
	"topolens/internal/util/words"
	"topolens/topology"
)

// NodeInWords names a processor in a sentence: by its operator and number, or by the user's own name.
func NodeInWords(node *topology.Node) string {
	if name, ok := topology.ParseGenerated(node.Name); ok && node.Operator() != topology.Unknown {
		return string(node.Operator()) + " #" + name.Index
	}
	return words.Quote(node.Name)
}

// NodeFact is NodeInWords for finding.Finding.Facts. It omits the number, because any edit can shift it.
func NodeFact(node *topology.Node) string {
	if _, isGenerated := topology.ParseGenerated(node.Name); isGenerated && node.Operator() != topology.Unknown {
		return string(node.Operator())
	}
	return node.Name
}
