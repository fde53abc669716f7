// Package words builds the small phrases that messages share.
package words

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Count puts a number before a noun, plural where needed: "1 store", "2 sub-topologies".
func Count(n int, noun string) string {
	return strconv.Itoa(n) + " " + Noun(n, noun)
}

// Noun is the form of the noun that goes with n.
func Noun(n int, noun string) string {
	if n == 1 {
		return noun
	}
	if stem, ok := strings.CutSuffix(noun, "ogy"); ok {
		return stem + "ogies"
	}
	return noun + "s"
}

// List joins items as prose. It truncates a long list, and says how many items are left.
func List(items []string) string {
	const most = 5
	if len(items) > most {
		return strings.Join(items[:most-1], ", ") + " and " + strconv.Itoa(len(items)-most+1) + " more"
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Quote puts a user's name in curly quotes, and truncates a very long name.
func Quote(name string) string {
	const most = 300
	if len(name) > most {
		name = strings.ToValidUTF8(name[:most], "") + "…"
	}
	return "“" + name + "”"
}

// QuoteList is List over quoted names.
func QuoteList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Quote(name)
	}
	return List(quoted)
}

// Wrap breaks text at spaces into lines of at most width characters. A longer word gets a line of its own.
func Wrap(text string, width int) []string {
	var lines []string
	line := ""
	length := 0
	for i, word := range strings.Split(text, " ") {
		switch size := utf8.RuneCountInString(word); {
		case i == 0:
			line = word
			length = size
		case length+1+size > width:
			lines = append(lines, line)
			line = word
			length = size
		default:
			line += " " + word
			length += 1 + size
		}
	}
	return append(lines, line)
}

// WithoutBlanks drops the empty texts, in place.
func WithoutBlanks(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// Commas joins the texts that are not empty.
func Commas(texts ...string) string { return strings.Join(WithoutBlanks(texts), ", ") }

// ForShell quotes a word for a shell, unless the word needs no quotes.
func ForShell(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-,:/"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Printable replaces each character that could control a terminal, or reorder a line, with an escape such as \u001b.
// It keeps line feeds and tabs. A JSON parser reads the escape as the original character.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		isControl := r < ' ' && r != '\n' && r != '\t' || r >= 0x7f && r <= 0x9f
		isBidi := r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
		if isControl || isBidi {
			out.WriteString(`\u` + strconv.FormatInt(0x10000+int64(r), 16)[1:])
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// OnOneLine is like Printable, but also replaces line breaks and tabs with spaces.
func OnOneLine(text string) string {
	return Printable(strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ").Replace(text))
}
