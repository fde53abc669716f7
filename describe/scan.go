package describe

import (
	"strconv"
	"strings"

	"topolens/topology"
)

// token is a block header or a node's declaration, with the text up to the next token.
type token struct {
	line     int
	lastLine int // of its arrows; set by link
	// displaced is true if a later arrow replaced an arrow to an unknown node, so a missing node may not be reported.
	displaced bool

	block  bool
	id     int
	global bool

	node   *topology.Node
	marker marker
	detail string // between the marker and its closing parenthesis
	tight  bool   // no space before the parenthesis, as the first 1.0 builds printed

	gap []line
}

// marker opens the parenthesis after a node's name.
type marker string

const (
	topicsMarker    marker = "(topics:"
	storesMarker    marker = "(stores:"
	topicMarker     marker = "(topic:"
	extractorMarker marker = "(extractor class:"
)

const (
	blockKeyword = "Sub-topology:"
	globalNote   = "for global store"
	// oldGlobalKeyword declares the source of a global store in Kafka 1.0.
	oldGlobalKeyword = "GlobalStore:"
)

var declarations = []struct {
	keyword string
	kind    topology.Kind
	marker  marker
}{
	{"Source:", topology.Source, topicsMarker},
	{"Processor:", topology.Processor, storesMarker},
	{"Sink:", topology.Sink, topicMarker},
	{"Sink:", topology.Sink, extractorMarker},
	{oldGlobalKeyword, topology.Source, topicMarker},
}

// scan finds the tokens anywhere in the text, so that prefixes, indentation and line breaks do not matter.
// The first token is a placeholder for the text before the first real token.
func scan(lines []line) []*token {
	tokens := append(make([]*token, 0, len(lines)/2+1), &token{})
	// The gaps share one array, which saves one or two allocations for each node.
	pieces := make([]line, 0, len(lines))
	gapStart := 0
	for i := 0; i < len(lines); i++ {
		current := lines[i]
		rest := current.text
		next, start, end := nextToken(rest)
		if next == nil {
			if text, used := joinWrappedDeclaration(lines[i:]); used > 1 {
				rest = text
				i += used - 1
				next, start, end = nextToken(rest)
			}
		}
		for ; next != nil; next, start, end = nextToken(rest) {
			pieces = appendLine(pieces, rest[:start], current.number)
			tokens[len(tokens)-1].gap = pieces[gapStart:len(pieces):len(pieces)]
			gapStart = len(pieces)
			next.line = current.number
			tokens = append(tokens, next)
			rest = rest[end:]
		}
		pieces = appendLine(pieces, rest, current.number)
	}
	tokens[len(tokens)-1].gap = pieces[gapStart:]
	return tokens
}

// afterColon returns the offset after the first colon at or after at, or 0. Every keyword and marker ends in a colon.
// It uses a plain loop, because the library's search is three calls deep and no faster in WebAssembly.
func afterColon(text string, at int) int {
	for ; at < len(text); at++ {
		if text[at] == ':' {
			return at + 1
		}
	}
	return 0
}

// nextToken returns the first whole token in text, and where it starts and ends.
func nextToken(text string) (found *token, start, end int) {
	from := 0 // a declaration cannot start before the last marker that gave no node
	for at := afterColon(text, 0); at > 0; at = afterColon(text, at) {
		if strings.HasSuffix(text[:at], blockKeyword) {
			if block, length := readBlock(text[at:]); block != nil {
				return block, at - len(blockKeyword), at + length
			}
		}
		opened := markerEnding(text[:at])
		if opened == "" {
			continue
		}
		if node, start, length := readNode(text[from:at-len(opened)], opened, text[at:]); node != nil {
			return node, from + start, at + length
		}
		from = at
	}
	return nil, 0, 0
}

func markerEnding(text string) marker {
	for _, d := range declarations {
		if at := len(text) - len(d.marker); at >= 0 && text[at] == '(' && text[at:] == string(d.marker) {
			return d.marker
		}
	}
	return ""
}

func readBlock(text string) (*token, int) {
	number := strings.TrimLeft(text, " ")
	rest := strings.TrimLeft(number, "0123456789")
	id, err := strconv.Atoi(number[:len(number)-len(rest)])
	if err != nil {
		return nil, 0
	}
	// A line wrap may have truncated the note.
	note := strings.TrimSpace(rest)
	global := strings.HasPrefix(note, globalNote) || note != "" && strings.HasPrefix(globalNote, note)
	return &token{block: true, id: id, global: global}, len(text) - len(rest)
}

// readNode reads a declaration around its marker. It returns its start in head and its length in tail.
func readNode(head string, opened marker, tail string) (found *token, start, length int) {
	for _, d := range declarations {
		if d.marker != opened {
			continue
		}
		// Use the last keyword, because a log's prefix may contain a keyword too.
		start := -1
		for at := afterColon(head, 0); at > 0; at = afterColon(head, at) {
			if strings.HasSuffix(head[:at], d.keyword) {
				start = at - len(d.keyword)
			}
		}
		if start < 0 {
			continue
		}
		name := strings.TrimSpace(head[start+len(d.keyword):])
		end := closingParenthesis(tail[:beforeNextMarker(tail)], opened)
		if name == "" || end < 0 {
			return nil, 0, 0
		}
		return &token{
			node:   &topology.Node{Kind: d.kind, Name: name},
			global: d.keyword == oldGlobalKeyword,
			marker: opened,
			detail: strings.TrimSpace(tail[:end]),
			tight:  !strings.HasSuffix(head, " "),
		}, start, end + 1
	}
	return nil, 0, 0
}

// beforeNextMarker limits the search for a closing parenthesis, so that a damaged node does not absorb the next node.
func beforeNextMarker(text string) int {
	for at := afterColon(text, 0); at > 0; at = afterColon(text, at) {
		if opened := markerEnding(text[:at]); opened != "" {
			return at - len(opened)
		}
	}
	return len(text)
}

// closingParenthesis finds the end of a node's detail, or returns -1.
// Patterns and extractors contain their own parentheses, and the surrounding text may add more after the end.
func closingParenthesis(text string, opened marker) int {
	if opened == storesMarker {
		if at := strings.Index(text, "])"); at >= 0 && strings.HasPrefix(strings.TrimLeft(text, " "), "[") {
			return at + 1
		}
		return -1
	}
	unmatched := -1
	depth := 0
	inClass := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && opened == topicsMarker:
			i++
		case c == '[' || c == ']':
			inClass = c == '[' && opened == topicsMarker
		case inClass:
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == ')' && (i+1 == len(text) || text[i+1] == ' '):
			return i
		case c == ')' && unmatched < 0:
			unmatched = i
		}
	}
	if trimmed := strings.TrimRight(text, " "); unmatched < 0 && opened == extractorMarker && strings.HasSuffix(trimmed, ")") {
		return len(trimmed) - 1
	}
	return unmatched
}

// joinWrappedDeclaration joins a declaration that a mail client or a terminal wrapped, and returns the number of lines that it used.
// The first line must contain no complete token.
func joinWrappedDeclaration(lines []line) (string, int) {
	const mostLines = 12
	text := lines[0].text
	start := nodeKeywordAt(text)
	if start < 0 || strings.HasSuffix(text, ")") {
		return "", 1
	}
	prefix := strings.TrimSpace(text[:start])
	for used := 2; used <= min(mostLines, len(lines)); used++ {
		more := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(lines[used-1].text, " "), prefix), " ")
		if keywordAt(more) == 0 {
			break
		}
		if strings.HasPrefix(more, "(") || strings.HasPrefix(more, "class:") {
			more = " " + more
		}
		text = strings.TrimRight(text, " ") + more
		if whole, _, _ := nextToken(text); whole != nil {
			if whole.block || !isPlausible(whole) {
				break
			}
			return text, used
		}
	}
	return "", 1
}

// isPlausible is false for a joined declaration that includes surrounding text or an unrelated line.
func isPlausible(t *token) bool {
	list, isList := bracketed(t.detail)
	switch {
	case t.marker == extractorMarker:
		return true
	case isList:
		return topology.HasOnlyNameChars(strings.Join(splitList(list), ""))
	case t.marker == topicMarker:
		return topology.HasOnlyNameChars(t.detail)
	}
	return !strings.ContainsAny(t.detail, ` '"=`) && !strings.HasSuffix(t.detail, "]")
}

// nodeKeywordAt finds the first "Source:", "Processor:" or "Sink:" in text.
func nodeKeywordAt(text string) int {
	for end := afterColon(text, 0); end > 0; end = afterColon(text, end) {
		for _, d := range declarations {
			if strings.HasSuffix(text[:end], d.keyword) {
				return end - len(d.keyword)
			}
		}
	}
	return -1
}
