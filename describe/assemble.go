package describe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"topolens/internal/util/words"
	"topolens/topology"
)

// draft is a description while it is being read.
type draft struct {
	topology *topology.Topology
	problems []Problem
	// trailingProblems is apparent damage after the last node. It is reported only if there are other problems.
	// Kafka prints each edge twice, so a missing node would cause another problem too.
	trailingProblems []Problem

	hasHeader      bool
	inColumns      bool // as in a CSV file, a comma and more text follow each line
	tokens         []*token
	blocks         map[topology.Key]*topology.SubTopology
	current        *topology.SubTopology
	hasRefusedNode map[*topology.SubTopology]bool // has a declaration that was refused
	nodes          map[string]*topology.Node
	longest        int // the length of the longest node name

	gapItems []gapItem // reused from one gap to the next

	unnumbered []*topology.SubTopology // blocks whose id the text does not print
}

func newDraft(name string, line int, headed bool) *draft {
	return &draft{
		topology:       &topology.Topology{Name: name, Line: line},
		hasHeader:      headed,
		blocks:         map[topology.Key]*topology.SubTopology{},
		hasRefusedNode: map[*topology.SubTopology]bool{},
		nodes:          map[string]*topology.Node{},
	}
}

func (d *draft) report(line int, format string, args ...any) {
	d.problems = append(d.problems, Problem{line, fmt.Sprintf(format, args...)})
}

// reportAfter is report for a problem in the text after a token and its arrows.
func (d *draft) reportAfter(t *token, line int, format string, args ...any) {
	if t != d.tokens[len(d.tokens)-1] || t.displaced {
		d.report(line, format, args...)
		return
	}
	d.trailingProblems = append(d.trailingProblems, Problem{line, fmt.Sprintf(format, args...)})
}

// assemble groups tokens into descriptions.
func assemble(tokens []*token) []*draft {
	var drafts []*draft
	var d *draft
	for i, t := range tokens[1:] {
		before := tokens[i]
		if next := d.startedBy(t, before); next != nil {
			d = next
			if i == 0 { // most texts hold one description
				d.tokens = make([]*token, 0, len(tokens))
				d.nodes = make(map[string]*topology.Node, min(len(tokens), MaxNodes))
			}
			drafts = append(drafts, d)
		}
		d.tokens = append(d.tokens, t)
		d.inColumns = d.inColumns || t.node != nil && len(t.gap) > 0 && t.gap[0].number == t.line && strings.HasPrefix(t.gap[0].text, ",")
		if t.block {
			d.addBlock(t)
		} else {
			d.addNode(t)
		}
	}
	for _, d := range drafts {
		d.numberBlocks()
	}
	return drafts
}

// startedBy returns a new draft if t begins a new description. d is nil before the first description.
func (d *draft) startedBy(t, before *token) *draft {
	repeats := d == nil || t.block && d.blocks[(&topology.SubTopology{ID: t.id, Global: t.global}).Key()] != nil
	// Logs contain "Topology: ..." for many reasons, so it counts as a name only directly before a first block.
	const nameWithin = 2 // lines
	for i, piece := range slices.Backward(before.gap) {
		start, name := headerIn(piece.text)
		if start < 0 || name != "" && (!repeats || t.line-piece.number > nameWithin) {
			continue
		}
		before.gap = append(before.gap[:i], line{piece.text[:start], piece.number})
		return newDraft(name, piece.number, true)
	}
	if d == nil || repeats && !d.hasHeader && t.id == d.tokens[0].id {
		return newDraft("", t.line, false)
	}
	return nil
}

// headerIn finds the last header in text, and the topology's name if it has one.
func headerIn(text string) (start int, name string) {
	if !strings.Contains(text, "opolog") { // most gaps are arrows
		return -1, ""
	}
	start = max(strings.LastIndex(text, "Topologies:"), strings.LastIndex(text, "Sub-topologies:"))
	for _, keyword := range []string{"Topology: ", "Topology - "} {
		at := strings.LastIndex(text, keyword)
		if at <= start {
			continue
		}
		if named, _, ok := strings.Cut(text[at+len(keyword):], ":"); ok && strings.TrimSpace(named) != "" {
			start, name = at, strings.TrimSpace(named)
		}
	}
	return start, name
}

func (d *draft) addBlock(t *token) {
	sub := &topology.SubTopology{ID: t.id, Global: t.global, Line: t.line}
	if first := d.blocks[sub.Key()]; first != nil {
		d.report(t.line, "sub-topology %d appears twice, on lines %d and %d", t.id, first.Line, t.line)
		d.current = first
		return
	}
	d.blocks[sub.Key()] = sub
	d.open(sub)
}

func (d *draft) open(sub *topology.SubTopology) {
	d.topology.SubTopologies = append(d.topology.SubTopologies, sub)
	d.current = sub
}

func (d *draft) openUnnumbered(t *token) {
	d.open(&topology.SubTopology{Global: t.global, Line: t.line})
	d.unnumbered = append(d.unnumbered, d.current)
}

func (d *draft) addNode(t *token) {
	if t.global {
		d.addOldGlobalStore(t)
		return
	}
	if d.current == nil {
		d.report(t.line, "%s comes before any “Sub-topology:” line, so the start of the description is missing", words.Quote(t.node.Name))
		d.openUnnumbered(t)
	}
	d.readDetail(t)
	if !d.declare(t.node, t.line) {
		t.node = nil
		t.gap = nil
		d.hasRefusedNode[d.current] = true
	}
}

func (d *draft) declare(node *topology.Node, line int) bool {
	if first := d.nodes[node.Name]; first != nil {
		d.report(line, "%s is defined twice, on lines %d and %d, but node names must be unique",
			words.Quote(node.Name), first.Line, line)
		return false
	}
	node.Line = line
	node.SubTopology = d.current
	d.current.Nodes = append(d.current.Nodes, node)
	d.nodes[node.Name] = node
	d.longest = max(d.longest, len(node.Name))
	return true
}

func (d *draft) readDetail(t *token) {
	node := t.node
	inner, isList := bracketed(t.detail)
	switch {
	case t.marker == storesMarker:
		node.Stores = splitList(t.detail[1 : len(t.detail)-1])
	case t.marker == extractorMarker:
		node.Extractor = t.detail
	case t.detail == "":
		d.report(t.line, "%s has no topic", words.Quote(node.Name))
	case t.marker == topicMarker:
		if t.detail != "null" { // how Kafka 2.0 and the streams-groups tool print a dynamic sink
			node.Topics = []string{t.detail}
		}
	case isList:
		node.Topics = splitList(inner)
	case d.current.Global || t.tight && topology.HasOnlyNameChars(strings.ReplaceAll(t.detail, ", ", "")):
		node.Topics = splitList(t.detail)
	default:
		node.Pattern = t.detail
	}
}

// bracketed distinguishes the list "[a, b]" from a pattern such as "[a-z]+[0-9]".
func bracketed(detail string) (inner string, ok bool) {
	if len(detail) < 2 || detail[0] != '[' || detail[len(detail)-1] != ']' {
		return "", false
	}
	inner = detail[1 : len(detail)-1]
	opens := strings.IndexByte(inner, '[')
	closes := strings.IndexByte(inner, ']')
	return inner, opens <= closes
}

// splitList reads a list as a sorted set: Kafka prints these in hash order.
func splitList(list string) []string {
	var items []string
	for list != "" {
		var item string
		item, list, _ = strings.Cut(list, ",")
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	if len(items) < 2 {
		return items
	}
	slices.Sort(items)
	return slices.Compact(items)
}

// addOldGlobalStore reads Kafka 1.0's "GlobalStore: SOURCE (topic: t) --> PROCESSOR (store: s)".
func (d *draft) addOldGlobalStore(t *token) {
	source := t.node
	source.Topics = splitList(strings.Trim(t.detail, "[]"))
	t.node = nil // its arrow is read here, not by link
	d.openUnnumbered(t)
	if !d.declare(source, t.line) {
		return
	}
	const mostPieces = 16 // of a wrapped arrow, and of the log around it
	var text strings.Builder
	for i, piece := range t.gap[:min(len(t.gap), mostPieces)] {
		text.WriteString(strings.TrimLeft(piece.text, lineMarks))
		if match := oldGlobalArrow.FindStringSubmatch(text.String()); match != nil {
			processor := &topology.Node{Kind: topology.Processor, Name: match[1], Stores: splitList(match[2])}
			if d.declare(processor, piece.number) {
				topology.Connect(source, processor)
			}
			t.gap = t.gap[i+1:]
			return
		}
	}
}

var oldGlobalArrow = regexp.MustCompile(`.*[>→] *(.+?) *\(store: *\[?([^\])]+)\]?\)`)

// numberBlocks gives the unnumbered blocks the free ids, and sorts all by id.
func (d *draft) numberBlocks() {
	taken := map[int]bool{}
	for _, sub := range d.blocks {
		taken[sub.ID] = true
	}
	id := 0
	for _, sub := range d.unnumbered {
		for taken[id] {
			id++
		}
		sub.ID = id
		taken[id] = true
	}
	slices.SortStableFunc(d.topology.SubTopologies, func(a, b *topology.SubTopology) int { return a.ID - b.ID })
}
