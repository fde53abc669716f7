// Package edn reads Clojure's data notation into the values that encoding/json would give, and writes its strings.
package edn

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

// maxDepth is the deepest nesting that Read accepts.
const maxDepth = 100

type reader struct {
	text string
	at   int
}

// Read returns the top-level values of text. Lists, vectors and sets become []any, maps become map[string]any,
// and nil stays nil. Everything else becomes a string: a keyword loses its colon and namespace, a tagged value its tag.
func Read(text string) ([]any, error) {
	r := &reader{text: text}
	return r.sequence(0, 0)
}

func (r *reader) fail(format string, args ...any) error {
	return fmt.Errorf("EDN, line %d: %s", 1+strings.Count(r.text[:min(r.at, len(r.text))], "\n"), fmt.Sprintf(format, args...))
}

func (r *reader) skipSpace() {
	for r.at < len(r.text) {
		switch c := r.text[r.at]; {
		case c == ';':
			for r.at < len(r.text) && r.text[r.at] != '\n' && r.text[r.at] != '\r' {
				r.at++
			}
		case c <= ' ' || c == ',':
			r.at++
		default:
			return
		}
	}
}

// sequence reads values up to the closing bracket, or up to the end of the text if closer is 0.
func (r *reader) sequence(closer byte, depth int) ([]any, error) {
	values := []any{}
	for {
		r.skipSpace()
		switch {
		case r.at == len(r.text) && closer == 0:
			return values, nil
		case r.at < len(r.text) && r.text[r.at] == closer:
			r.at++
			return values, nil
		}
		discard := strings.HasPrefix(r.text[r.at:], "#_")
		if discard {
			r.at += 2
		}
		value, err := r.value(depth)
		if err != nil {
			return nil, err
		}
		if !discard {
			values = append(values, value)
		}
	}
}

func (r *reader) value(depth int) (any, error) {
	r.skipSpace()
	if depth >= maxDepth {
		return nil, r.fail("the data is nested deeper than the limit of %d levels", maxDepth)
	}
	if r.at == len(r.text) {
		return nil, r.fail("the text is truncated")
	}
	c := r.text[r.at]
	r.at++
	switch {
	case c == '"':
		return r.string()
	case c == '(':
		return r.sequence(')', depth+1)
	case c == '[':
		return r.sequence(']', depth+1)
	case c == '{':
		return r.pairs(depth + 1)
	case c == '#' && strings.HasPrefix(r.text[r.at:], "{"):
		r.at++
		return r.sequence('}', depth+1)
	case c == '#':
		r.word()
		return r.value(depth + 1)
	case c == ')' || c == ']' || c == '}':
		return nil, r.fail("%c has no matching opening bracket", c)
	case c == '\\' && r.at < len(r.text):
		r.at++ // a character, which may be a bracket
		return r.text[r.at-1:r.at] + r.word(), nil
	}
	r.at--
	word := r.word()
	if word == "nil" {
		return nil, nil
	}
	if keyword, ok := strings.CutPrefix(word, ":"); ok {
		return keyword[strings.LastIndex(keyword, "/")+1:], nil
	}
	return word, nil
}

func (r *reader) word() string {
	start := r.at
	for r.at < len(r.text) && r.text[r.at] > ' ' && !strings.ContainsRune(`,;()[]{}"`, rune(r.text[r.at])) {
		r.at++
	}
	return r.text[start:r.at]
}

func (r *reader) pairs(depth int) (any, error) {
	items, err := r.sequence('}', depth)
	if err != nil {
		return nil, err
	}
	if len(items)%2 == 1 {
		return nil, r.fail("a map has a key without a value")
	}
	pairs := make(map[string]any, len(items)/2)
	for i := 0; i < len(items); i += 2 {
		if key, ok := items[i].(string); ok {
			pairs[key] = items[i+1]
		}
	}
	return pairs, nil
}

var escapes = map[byte]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '"': '"', '\\': '\\'}

func (r *reader) string() (any, error) {
	var out strings.Builder
	for {
		plain := strings.IndexAny(r.text[r.at:], `"\`)
		if plain < 0 || r.text[r.at+plain] == '\\' && r.at+plain+1 == len(r.text) {
			return nil, r.fail("a string is not closed")
		}
		out.WriteString(r.text[r.at : r.at+plain])
		r.at += plain
		if r.text[r.at] == '"' {
			r.at++
			return out.String(), nil
		}
		var units []uint16
		for ; strings.HasPrefix(r.text[r.at:], `\u`) && r.at+6 <= len(r.text); r.at += 6 {
			unit, err := strconv.ParseUint(r.text[r.at+2:r.at+6], 16, 16)
			if err != nil {
				break
			}
			units = append(units, uint16(unit))
		}
		if units != nil {
			out.WriteString(string(utf16.Decode(units)))
		} else if c, ok := escapes[r.text[r.at+1]]; ok {
			out.WriteByte(c)
			r.at += 2
		} else {
			return nil, r.fail("a string has an unknown escape")
		}
	}
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// String writes text as an EDN string.
func String(text string) string { return `"` + escaper.Replace(text) + `"` }
