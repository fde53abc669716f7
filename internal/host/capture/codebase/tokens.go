package codebase

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a word, a number, a string with its quotes, or one sign.
type token struct {
	text   string
	line   int
	isWord bool
}

// tokens splits a text of a language with C's comments and strings, and leaves out the comments.
func tokens(text string, isKotlin bool) iter.Seq[token] {
	return func(yield func(token) bool) {
		line := 1
		for rest := text; rest != ""; {
			length, isCode := nextToken(rest, isKotlin)
			found := rest[:length]
			first, _ := utf8.DecodeRuneInString(found)
			if isCode && !yield(token{strings.Trim(found, "`"), line, isWordRune(first) || first == '`'}) {
				return
			}
			line += strings.Count(found, "\n")
			rest = rest[length:]
		}
	}
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$'
}

// nextToken measures the token, the comment or the space at the start of the text.
func nextToken(text string, isKotlin bool) (length int, isCode bool) {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case unicode.IsSpace(first):
		return size, false
	case strings.HasPrefix(text, "//"):
		comment, _, _ := strings.Cut(text, "\n")
		return len(comment), false
	case strings.HasPrefix(text, "/*"):
		return commentLength(text, isKotlin), false
	case strings.HasPrefix(text, `"""`):
		return stringLength(text, `"""`, isKotlin), true
	case first == '"' || first == '\'' || first == '`':
		return stringLength(text, text[:1], isKotlin), true
	case isWordRune(first):
		return len(text) - len(strings.TrimLeftFunc(text, isWordRune)), true
	}
	return size, true
}

// commentLength follows nested comments, which only Kotlin has.
func commentLength(text string, isKotlin bool) int {
	depth := 1
	for at := 2; at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], "*/"):
			depth--
			at++
		case isKotlin && strings.HasPrefix(text[at:], "/*"):
			depth++
			at++
		}
		if depth == 0 {
			return at + 1
		}
	}
	return len(text)
}

func stringLength(text, quote string, isKotlin bool) int {
	isBlock := len(quote) > 1
	for at := len(quote); at < len(text); at++ {
		switch {
		case isKotlin && isBlock && strings.HasPrefix(text[at:], `""""`): // the first of these quotes is content
		case strings.HasPrefix(text[at:], quote):
			return at + len(quote)
		case text[at] == '\n' && !isBlock:
			return at
		case text[at] == '\\' && (!isKotlin || !isBlock):
			at++
		case isKotlin && strings.HasPrefix(text[at:], "${"):
			at += templateLength(text[at+1:])
		}
	}
	return len(text)
}

// templateLength measures the code between the braces of a Kotlin string template, which can contain strings.
func templateLength(text string) int {
	depth := 0
	for at := 0; at < len(text); {
		switch text[at] {
		case '{':
			depth++
		case '}':
			depth--
		}
		length, _ := nextToken(text[at:], true)
		at += length
		if depth == 0 {
			return at
		}
	}
	return len(text)
}

// cursor reads a list of tokens. Before the first token and after the last, the tokens are blank.
type cursor struct {
	tokens []token
	at     int
}

func (c *cursor) isDone() bool { return c.at >= len(c.tokens) }

func (c *cursor) peek(offset int) token {
	if at := c.at + offset; at >= 0 && at < len(c.tokens) {
		return c.tokens[at]
	}
	return token{}
}

// is reports whether the token at the offset is one of the texts.
func (c *cursor) is(offset int, texts ...string) bool {
	return slices.Contains(texts, c.peek(offset).text)
}

// skip moves past one token, or past a whole group if the token opens one.
func (c *cursor) skip() {
	for depth := 0; !c.isDone(); {
		if c.is(0, "(", "{", "[") {
			depth++
		} else if c.is(0, ")", "}", "]") {
			depth--
		}
		c.at++
		if depth <= 0 {
			return
		}
	}
}

// qualifiedName reads the words and dots at the cursor.
func (c *cursor) qualifiedName() string {
	parts := []string{c.peek(0).text}
	for c.at++; c.is(0, "."); c.at += 2 {
		parts = append(parts, c.peek(1).text)
	}
	return strings.Join(parts, ".")
}
