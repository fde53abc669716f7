package describe

import (
	"slices"
	"strings"
	"unicode/utf8"

	"topolens/topology"
)

// none is what Kafka prints for an empty list of successors. It is also a legal name for a node.
const none = "none"

// arrow is one "-->" or "<--" list.
type arrow struct {
	line     int
	forward  bool
	nodes    []*topology.Node // nil for the word none, unless a node has that name
	unknown  []string
	unclosed bool // the list ends in a comma

	first [1]*topology.Node // backing array for nodes, as most lists have one node
}

// damage is a line that looks like part of a declaration but could not be read as one.
type damage struct {
	line int
	text string
	name string // the node it seems to declare

	noKeyword bool

	// certain is true if the line is surely damage, and not log text such as "Source: config".
	certain bool
	// leadsArrow is the previous token, set if an arrow to a known node follows this line. The line is then damage, or prose.
	leadsArrow *token
}

// gapItem is an arrow or damage, in the order of the text.
type gapItem struct {
	arrow  *arrow
	damage *damage
}

// arrowSpellings includes the forms into which word processors and blogs convert the two arrows.
var arrowSpellings = []struct {
	text    string
	forward bool
}{
	{"-->", true}, {"<--", false}, {"–>", true}, {"<–", false}, {"—>", true}, {"<—", false}, {"→", true}, {"←", false},
}

func arrowAt(text string) (length int, forward bool) {
	if c := text[0]; c == '-' || c == '<' || c >= utf8.RuneSelf {
		for _, spelling := range arrowSpellings {
			if strings.HasPrefix(text, spelling.text) {
				return len(spelling.text), spelling.forward
			}
		}
	}
	return 0, false
}

// nextArrowOrKeyword is the offset of the next arrow or piece of a declaration in text, or len(text).
func nextArrowOrKeyword(text string) int {
	for i := range len(text) {
		switch c := text[i]; c {
		case 'S', 'P', 'G', '(':
			if keyword, _ := declarationAt(text[i:]); keyword != "" {
				return i
			}
		case ' ': // skip indentation without a function call
		default:
			if length, _ := arrowAt(text[i:]); length > 0 {
				return i
			}
		}
	}
	return len(text)
}

func declarationAt(text string) (sign string, isKeyword bool) {
	for _, d := range declarations {
		if strings.HasPrefix(text, d.keyword) {
			return d.keyword, true
		}
		if strings.HasPrefix(text, string(d.marker)) {
			return string(d.marker), false
		}
	}
	if strings.HasPrefix(text, blockKeyword) {
		return blockKeyword, false
	}
	return "", false
}

// readGap finds the arrows and the damage in the text between two tokens, and ignores all other text. The next call overwrites the result.
func (d *draft) readGap(gap []line) []gapItem {
	found := d.gapItems[:0]
	for i := 0; i < len(gap); i++ {
		for text := gap[i].text; ; {
			at := nextArrowOrKeyword(text)
			if at == len(text) {
				break
			}
			length, forward := arrowAt(text[at:])
			if length == 0 {
				var broken *damage
				broken, text = readDamage(gap[i], len(gap[i].text)-len(text)+at)
				found = append(found, gapItem{damage: broken})
				continue
			}
			list := &arrow{line: gap[i].number, forward: forward}
			list.nodes = list.first[:0]
			text = d.readList(list, text[at+length:])
			// A wrapped list continues on the next line.
			for list.mayContinue(text) && i+1 < len(gap) {
				rest, ok := d.continueList(list, gap[i+1].text)
				if !ok {
					break
				}
				i++
				text = rest
			}
			if len(list.nodes)+len(list.unknown) > 0 {
				found = append(found, gapItem{arrow: list})
			}
		}
	}
	d.gapItems = found
	return found
}

func readDamage(piece line, at int) (*damage, string) {
	sign, isKeyword := declarationAt(piece.text[at:])
	rest := piece.text[at+len(sign):]
	end := nextArrowOrKeyword(rest)
	broken := &damage{line: piece.number, noKeyword: !isKeyword}
	if isKeyword {
		name, _, _ := strings.Cut(rest[:end], "(")
		broken.name = strings.TrimSpace(name)
		if marker, isKeyword := declarationAt(rest[end:]); marker != "" && !isKeyword {
			end += len(marker) + nextArrowOrKeyword(rest[end+len(marker):])
		}
	}
	const context = 80 // enough to show the start of a line whose keyword is damaged
	start := at
	if !isKeyword && at <= context {
		start = 0
		_, name, _ := strings.Cut(strings.TrimSpace(piece.text[:at]), " ")
		broken.name = name
	}
	broken.text = strings.TrimSpace(piece.text[start : at+len(sign)+end])
	return broken, rest[end:]
}

// readList adds the names at the start of text to the list, and returns what follows them.
func (d *draft) readList(list *arrow, text string) string {
	for {
		text = strings.TrimLeft(text, " ")
		node, length := d.nameAt(text)
		if length > 0 {
			list.nodes = append(list.nodes, node)
		} else {
			item, _, _ := strings.Cut(text[:nextArrowOrKeyword(text[:min(len(text), maxUnknownName)])], ",")
			length = len(item)
			name := strings.TrimSpace(strings.ToValidUTF8(item, ""))
			if name == "" || len(list.unknown) == mostUnknownNames {
				return text
			}
			list.unknown = append(list.unknown, name)
		}
		if length == len(text) {
			list.unclosed = false
			return ""
		}
		text, list.unclosed = strings.CutPrefix(strings.TrimLeft(text[length:], " "), ",")
		if d.inColumns && !strings.HasPrefix(text, " ") && !d.startsWithName(text) {
			list.unclosed = false // that comma ends the column
		}
		if !list.unclosed {
			return text
		}
	}
}

const (
	maxUnknownName   = 250
	mostUnknownNames = 1000 // a line with more is not a list, so stop reading it
)

// nameAt finds the longest declared name, or the word "none", at the start of text.
// Because it matches declared names, a name may contain spaces, commas or arrows, and other text may follow the name.
func (d *draft) nameAt(text string) (node *topology.Node, length int) {
	for end := min(len(text), max(d.longest, len(none))); end > 0; end-- {
		if !endsName(text[end:]) {
			continue
		}
		if node := d.nodes[text[:end]]; node != nil || text[:end] == none {
			return node, end
		}
	}
	return nil, 0
}

func (d *draft) startsWithName(text string) bool {
	_, length := d.nameAt(text)
	return length > 0
}

func isNone(node *topology.Node) bool { return node == nil || node.Name == none }

func endsName(rest string) bool {
	switch {
	case rest == "":
		return true
	case rest[0] == '.':
		return rest == "." || rest[1] == ' '
	case rest[0] == 'G':
		return strings.HasPrefix(rest, "Global Stores:")
	}
	return !topology.IsNameChar(rune(rest[0]))
}

// namesUndeclared reports whether the list contains an undeclared name that begins with start.
func (a *arrow) namesUndeclared(start string) bool {
	return a != nil && slices.ContainsFunc(a.unknown, func(name string) bool { return strings.HasPrefix(name, start) })
}

func (a *arrow) mayContinue(rest string) bool {
	return len(a.unknown) <= 1 && isBlank(rest)
}

// lineMarks are the quote and comment marks that a wrapped line repeats.
const lineMarks = " >*/#"

// continueList tries to read the next line as the rest of a wrapped list. If that fails, the list does not change.
func (d *draft) continueList(list *arrow, next string) (rest string, ok bool) {
	for next != "" && (next[0] == ' ' || strings.IndexByte(lineMarks, next[0]) >= 0) {
		next = next[1:]
	}
	var tries []string
	switch {
	case len(list.unknown) == 1: // broken inside a name
		tries = []string{list.unknown[0] + next, list.unknown[0] + " " + next}
	case list.unclosed || len(list.nodes) == 0:
		tries = []string{next}
	case strings.HasPrefix(next, ","):
		tries = []string{next[1:]}
	}
	for _, text := range tries {
		if d.startsWithName(strings.TrimLeft(text, " ")) {
			list.unknown = nil
			return d.readList(list, text), true
		}
	}
	return "", false
}
