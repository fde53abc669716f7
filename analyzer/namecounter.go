package analyzer

import (
	"math"
	"sort"
	"strings"

	"topolens/internal/util/order"
	"topolens/topology"
)

// nameCounter reconstructs, from the description, the single counter that the DSL uses to number nodes, stores and topics.
type nameCounter struct {
	*Analysis
	nodes                 map[int]*topology.Node // by their numbers
	byName                map[string]*topology.Node
	stores, subscriptions map[int]bool
	hidden                [][2]int // see mayBeSpentByNamedNode
}

func (a *Analysis) nameCounter() *nameCounter {
	c := &nameCounter{
		Analysis:      a,
		nodes:         map[int]*topology.Node{},
		byName:        map[string]*topology.Node{},
		stores:        map[int]bool{},
		subscriptions: map[int]bool{},
	}
	for node := range a.Topology.Nodes() {
		c.byName[node.Name] = node
		if index := NumberOf(node); index >= 0 {
			c.nodes[index] = node
		}
	}
	for _, store := range a.Stores {
		_, index := topology.Unnumbered(store.Name)
		c.stores[index] = true
	}
	for _, topic := range a.TopicsThatAre(topology.Subscription) {
		_, index := topology.Unnumbered(topic.Name)
		c.subscriptions[index] = true
	}
	return c
}

// NumberOf returns the number that the node took from the counter, or -1 if its name does not show it.
func NumberOf(node *topology.Node) int {
	if name, ok := topology.ParseGenerated(node.Name); !ok || name.Suffix != "" || strings.HasSuffix(name.Prefix, "-STATE-STORE") {
		return -1
	}
	_, index := topology.Unnumbered(node.Name)
	return index
}

// storeDistance is an operator's number minus the number of its generated store.
var storeDistance = map[topology.Operator]int{
	topology.Table: 2, topology.Aggregate: 1, topology.Reduce: 1, topology.TableAggregate: 3, topology.TableReduce: 3,
	topology.ToTable: -1, topology.ForeignKeyResult: -1, topology.Suppress: -1,
}

// numberOfStore returns the number in the store's name, or -1 if the user gave the name.
// A pinned name looks generated, but its number does not match the numbers of the nodes around it.
func (c *nameCounter) numberOfStore(store *topology.Store) int {
	_, index := topology.Unnumbered(store.Name)
	if owner := c.Owner(store); index >= 0 && strings.Contains(store.Name, "-STATE-STORE-") {
		distance, known := storeDistance[owner.Operator()]
		if c.nodes[index] != nil || c.subscriptions[index] || known && NumberOf(owner) >= 0 && NumberOf(owner) != index+distance {
			return -1
		}
	}
	return index
}

// mayBePinned reports whether the store's name may be a pin. It is false only if the description shows that Kafka generated the number.
func (c *nameCounter) mayBePinned(store *topology.Store, index int) bool {
	_, known := storeDistance[c.Owner(store).Operator()]
	return !known || NumberOf(c.Owner(store)) < 0 || c.mayBeSpentByNamedNode(index)
}

// savedByNaming returns how many fewer numbers the call uses once its generated store has a name.
// That is 1, except for count(Materialized), which also uses up the number just before the store's.
func (c *nameCounter) savedByNaming(store *topology.Store, index int) (saved int, sure bool) {
	if !strings.HasPrefix(store.Name, "KSTREAM-AGGREGATE-") || index == 0 || c.nodes[index-1] != nil || c.stores[index-1] {
		return 1, true
	}
	if call := c.Owner(store).Call(); call != "" && call != "count" {
		return 1, true
	}
	input, topic := c.InputOf(c.Owner(store))
	switch {
	case input == nil:
		return 1, false
	case NumberOf(input) == index-2 && !c.mayBeSpentByNamedNode(index-1):
		return 2, true
	}
	// Grouped.as names the groupBy, but the groupBy still takes a number.
	isNamedAfterInput := topic != nil && c.BareName(topic) == input.Name+"-repartition"
	return 1, isNamedAfterInput && len(input.Predecessors) == 1 && NumberOf(input.Predecessors[0]) == index-2
}

// InputOf returns the user's single node before a node, and the repartition topic between them if there is one.
func (a *Analysis) InputOf(node *topology.Node) (input *topology.Node, through *topology.Topic) {
	for len(node.Predecessors) == 1 {
		node = node.Predecessors[0]
		if node.Kind == topology.Source && len(node.Topics) == 1 && a.Topic(node.Topics[0]).IsInternal() && through == nil {
			through = a.Topic(node.Topics[0])
			node = through.Sinks[0]
		} else if through == nil || node.Operator() != topology.NullKeyFilter {
			return node, through
		}
	}
	return nil, through
}

// mayBeSpentByNamedNode reports whether a named node may have taken the number.
// A named node's number lies between the numbers of its neighbours.
func (c *nameCounter) mayBeSpentByNamedNode(index int) bool {
	if c.hidden == nil {
		c.hidden = [][2]int{{math.MinInt, math.MinInt}}
		for node := range c.Topology.Nodes() {
			if NumberOf(node) < 0 {
				c.hidden = append(c.hidden, c.numbersAround(node))
			}
		}
		order.Sort(c.hidden[1:], func(a, b [2]int) int { return a[0] - b[0] })
		for i := range c.hidden[1:] {
			c.hidden[i+1][1] = max(c.hidden[i+1][1], c.hidden[i][1])
		}
	}
	return c.hidden[sort.Search(len(c.hidden), func(i int) bool { return c.hidden[i][0] >= index })-1][1] > index
}

func (c *nameCounter) numbersAround(node *topology.Node) [2]int {
	around := [2]int{-1, math.MaxInt}
	for _, before := range node.Predecessors {
		around[0] = max(around[0], NumberOf(before))
	}
	for _, after := range node.Successors {
		// An aggregation takes its number before its repartition does.
		if NumberOf(after) >= 0 && node.Kind != topology.Source && after.Operator() != topology.JoinWindow {
			around[1] = min(around[1], NumberOf(after))
		}
	}
	return around
}
