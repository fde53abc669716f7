package describe

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// undoConcatenation joins a string that source code or YAML breaks in the middle of a line of the description.
func undoConcatenation(lines []line) ([]line, bool) {
	var undone []line
	kept := 0
	for i := 0; i+1 < len(lines); i++ {
		head, tail, ok := joinLiterals(lines[i].text, lines[i+1].text)
		if !ok {
			continue
		}
		undone = append(undone, lines[kept:i]...)
		number := lines[i].number
		var joined strings.Builder
		for ok {
			joined.WriteString(head)
			i++
			last := tail
			ok = i+1 < len(lines)
			if ok {
				head, tail, ok = joinLiterals(last, lines[i+1].text)
			}
			if !ok {
				joined.WriteString(last)
			}
		}
		undone = append(undone, line{joined.String(), number})
		kept = i + 1
	}
	if kept == 0 {
		return nil, false
	}
	return append(undone, lines[kept:]...), true
}

// joinLiterals removes the syntax that continues a string literal from one line to the next.
func joinLiterals(first, second string) (head, tail string, ok bool) {
	head, tail = strings.TrimRight(first, " "), strings.TrimLeft(second, " ")
	if text, continued := strings.CutSuffix(head, `\`); continued && strings.Contains(text, " ") {
		if rest, protected := strings.CutPrefix(tail, `\ `); protected {
			return text, " " + rest, true
		}
		return text, tail, !strings.HasSuffix(text, `\n`) && keywordAt(tail) != 0
	}
	head, plusAfter := strings.CutSuffix(head, "+")
	tail, plusBefore := strings.CutPrefix(tail, "+")
	head, tail = strings.TrimRight(head, " "), strings.TrimLeft(tail, " ")
	if head == "" || tail == "" || head[len(head)-1] != tail[0] || tail[0] != '"' && tail[0] != '\'' {
		return "", "", false
	}
	head, tail = head[:len(head)-1], tail[1:]
	// Python needs no plus, and its printer breaks a string after a space.
	if plusAfter == plusBefore && (plusAfter || !strings.HasSuffix(head, " ")) {
		return "", "", false
	}
	// Literals that each contain a whole line are not joined, so that they keep their line numbers.
	return head, tail, !strings.HasSuffix(head, `\n`) && keywordAt(strings.TrimLeft(tail, " ")) != 0
}

var keywords = []string{
	"Topolog", "Sub-topolog", "Source:", "Processor:", "Sink:", "Global",
	"-->", "<--", `--\`, `\u003c--`, `\u003C--`, "--&", "&lt;--",
}

// keywordAt is the offset of the first word of the grammar in text, or -1.
func keywordAt(text string) int {
	first := -1
	for _, keyword := range keywords {
		if at := strings.Index(text, keyword); at >= 0 && (first < 0 || at < first) {
			first = at
		}
	}
	return first
}

// escapedBreaks are escaped line breaks in the places where a description has a line break.
var escapedBreaks = []string{`\n  `, `\n\t`, `)\n`, `)\r`, `)\\n`, `)\\r`, `)\u000`, `:\n`, `:\r`, `\nSource:`}

// undoStrings unescapes a line that contains a description inside a string, as in JSON, logfmt and source code.
func undoStrings(text string) string {
	if !strings.ContainsAny(text, `"\`) {
		return text
	}
	at := keywordAt(text)
	if at < 0 {
		return text
	}
	before := text[:at]
	if !strings.Contains(text, `"`) && containsAny(before, "&quot;", "&#34;") && escapedArrow.MatchString(text) {
		return text // the string is inside HTML, which must be unescaped first
	}
	quoted := (strings.Count(before, `"`)-strings.Count(before, `\"`))%2 == 1
	isInString := quoted || containsAny(text, escapedBreaks...) || endsInEscapedBreak(text) ||
		containsAny(text, `--\u003`, `\u003c--`, `\u003C--`)
	if !isInString {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		plain := strings.IndexAny(text, `"\`)
		if plain < 0 {
			plain = len(text)
		}
		out.WriteString(text[:plain])
		text = text[plain:]
		switch {
		case text == "":
		case text[0] == '\\':
			var r rune
			r, text = unescape(text)
			out.WriteRune(r)
		case quoted && strings.HasPrefix(text, `""`): // as CSV escapes a quote
			out.WriteByte('"')
			text = text[2:]
		case quoted: // a string ends, and what follows is not part of its last line
			out.WriteByte('\n')
			text = text[1:]
		default:
			out.WriteByte('"')
			text = text[1:]
		}
	}
	return out.String()
}

func endsInEscapedBreak(text string) bool {
	text = strings.TrimRight(text, ` +,;\`)
	return strings.HasSuffix(text, `\n`) || strings.HasSuffix(text, `\n'`) || strings.HasSuffix(text, `\n')`)
}

// unescape reads one backslash escape. It keeps an unknown escape, which may be part of a pattern.
func unescape(text string) (rune, string) {
	if len(text) > 1 && strings.IndexByte(`"'/ :=`, text[1]) >= 0 {
		return rune(text[1]), text[2:]
	}
	if unit, rest, ok := codeUnit(text); ok {
		if low, after, ok := codeUnit(rest); ok && utf16.DecodeRune(unit, low) != utf8.RuneError {
			return utf16.DecodeRune(unit, low), after
		}
		return unit, rest
	}
	if r, _, rest, err := strconv.UnquoteChar(text, '"'); err == nil && r != '\b' {
		return r, rest
	}
	return '\\', text[1:]
}

// codeUnit reads \uXXXX. strconv cannot, because it rejects half of a surrogate pair.
func codeUnit(text string) (rune, string, bool) {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0, "", false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), text[6:], err == nil
}
