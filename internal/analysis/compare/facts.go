package compare

import (
	"strconv"

	"topolens/analyzer"
	"topolens/internal/util/nameset"
	"topolens/topology"
)

// facts identifies the vertex for Change.Facts. A nil vertex is an input that only one version has.
func (v *vertex) facts() []string {
	switch {
	case v == nil:
		return []string{"other-input"}
	case v.topic != nil:
		return []string{v.topic.Name}
	case v.isEnd() && len(v.next[downstream]) > 0:
		return []string{v.next[downstream][0].node.Pattern}
	case v.isEnd() && v.next[upstream][0].node.Extractor == "":
		return []string{"dynamic-sink"}
	case v.isEnd():
		return []string{"dynamic-sink", address.ReplaceAllString(v.next[upstream][0].node.Extractor, "")}
	case v.node.Kind == topology.Sink && topology.HasGeneratedPart(v.node.Name):
		return []string{"sink"}
	case v.node.Kind == topology.Source && len(v.next[upstream]) > 0:
		return v.next[upstream][0].facts()
	}
	return []string{analyzer.NodeFact(v.node)}
}

// locatedFacts adds the landmarks, which distinguish a processor with a generated name from similar processors.
func (v *vertex) locatedFacts() []string {
	facts := v.facts()
	for _, landmark := range v.landmarks((*vertex).isNamedOrEnd) {
		facts = append(facts, landmark.facts()...)
	}
	return facts
}

// factsOf returns, for each set that is not empty, the facts of its first vertex and the number of its other vertices.
func (c *Comparison) factsOf(sets ...*nameset.Set) (facts []string) {
	for _, set := range sets {
		if set.Len() > 0 {
			facts = append(facts, c.byID[set.First()].locatedFacts()...)
		}
		if set.Len() > 1 {
			facts = append(facts, strconv.Itoa(set.Len()-1))
		}
	}
	return facts
}
