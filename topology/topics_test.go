package topology_test

import (
	"slices"
	"testing"

	"topolens/topology"
)

func TestManyPatternsMatchWhatEachMatchesAlone(t *testing.T) {
	sub := &topology.SubTopology{}
	names := []string{"orders.us", "Orders", "audit", "orders", "order", "orders.eu", "z"}
	for _, name := range names {
		sub.Nodes = append(sub.Nodes, &topology.Node{Kind: topology.Sink, Topics: []string{name}})
	}
	patterns := []string{`orders\..*`, `orders?`, `(?i)orders`, `z|audit`, `.*\.eu`, `orders`, `zz.*`, `a)|(?:z`, `^audit$`, `(?=x)`}
	for _, pattern := range patterns {
		source := &topology.Node{Kind: topology.Source, Pattern: pattern}
		readBack := func(sources int) (found []string) {
			whole := &topology.Topology{SubTopologies: []*topology.SubTopology{sub, {}}}
			for range sources {
				whole.SubTopologies[1].Nodes = append(whole.SubTopologies[1].Nodes, new(*source))
			}
			for _, topic := range whole.Topics() {
				if topic.IsReadBack() {
					found = append(found, topic.Name)
				}
			}
			return found
		}
		if alone, many := readBack(1), readBack(20); !slices.Equal(alone, many) {
			t.Errorf("%s matches %q alone, and %q among many", pattern, alone, many)
		} else if pattern == `orders\..*` && len(many) != 2 {
			t.Errorf("%s matches %q", pattern, many)
		}
	}
}
