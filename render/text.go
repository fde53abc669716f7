package render

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Labels are set in a fixed-width font, so that their size is known without a browser.
const (
	labelSize  = 12.0
	noteSize   = 10.0
	lineHeight = 15.0
	noteHeight = 13.0
	cellWidth  = 0.605 // em

	lineCells = 24
	mostLines = 3

	separators = "-._ "
)

// cells is the width of r in character cells. Past Latin, Greek and Cyrillic a fallback font may be twice as wide.
func cells(r rune) int {
	if r < 0x530 || r == '…' {
		return 1
	}
	return 2
}

func textCells(text string) int {
	count := 0
	for _, r := range text {
		count += cells(r)
	}
	return count
}

// TextWidth returns the width of a text in pixels at a font size.
func TextWidth(text string, size float64) float64 { return float64(textCells(text)) * size * cellWidth }

// Wrap breaks a name into a few short lines, after its separators where possible.
// If the name is too long for that, Wrap keeps its start and its end, because they distinguish it from other names.
func Wrap(name string) []string { return wrap(name, lineCells, mostLines) }

// Legible is the smallest scale at which a label is 11 px high, with a small margin.
const Legible = 11.1 / labelSize

func wrap(name string, lineCells, mostLines int) []string {
	if textCells(name) > lineCells {
		name = strings.ReplaceAll(name, "-000000", "-…") // most of a generated number is padding
	}
	var lines []string
	for textCells(name) > lineCells {
		if len(lines) == mostLines-1 {
			return append(lines, "…"+lastCells(name, lineCells-1))
		}
		end := lineEnd(name, lineCells)
		if isTooShort(name[end:]) {
			end = earlierLineEnd(name, end, lineCells)
		}
		lines = append(lines, name[:end])
		name = name[end:]
	}
	return slices.DeleteFunc(append(lines, name), func(line string) bool { return line == "" })
}

// lineEnd returns where the first line of a long name ends: after its last separator, unless that leaves most of the line empty.
func lineEnd(name string, lineCells int) int {
	end := 0
	width := 0
	for at, r := range name {
		width += cells(r)
		if width > lineCells {
			end = at
			break
		}
	}
	if separator := strings.LastIndexAny(name[:end], separators); separator >= end/3 && !isTooShort(name[:separator+1]) {
		return separator + 1
	}
	return end
}

// earlierLineEnd moves a break that would leave a very short last line back to an earlier separator.
// If no separator works, the name stays on one slightly longer line, which is easier to read than a broken word.
func earlierLineEnd(name string, end, lineCells int) int {
	for at := strings.LastIndexAny(name[:end], separators); at >= 0; at = strings.LastIndexAny(name[:at], separators) {
		first, rest := name[:at+1], name[at+1:]
		if !isTooShort(first) && !isTooShort(rest) && textCells(rest) <= lineCells {
			return at + 1
		}
	}
	return len(name)
}

// isTooShort reports whether a piece of a name has too few characters to get a line of its own.
func isTooShort(line string) bool { return utf8.RuneCountInString(strings.TrimSpace(line)) <= 2 }

func widestLine(lines []string) (widest int) {
	for _, line := range lines {
		widest = max(widest, textCells(line))
	}
	return widest
}

// wrapWhole wraps a name without truncating it, and makes the lines about equally long.
func wrapWhole(name string, lineCells int) []string {
	lines := wrap(name, lineCells, math.MaxInt)
	endsInAWord := func(line string) bool { return !strings.ContainsAny(line[len(line)-1:], separators) }
	for len(lines) > 1 {
		widest := widestLine(lines)
		narrower := wrap(name, max(widest-1, lineCells/2), math.MaxInt)
		if widestLine(narrower) >= widest || len(narrower) != len(lines) || slices.ContainsFunc(narrower[:len(lines)-1], endsInAWord) {
			break
		}
		lines = narrower
	}
	return lines
}

// Shorten truncates a name. It keeps the end if the name has a namespace or a generated number, and otherwise keeps the start.
func Shorten(name string, cells int) string {
	name = strings.ReplaceAll(name, "-000000", "-…")
	if textCells(name) <= cells {
		return name
	}
	if !strings.ContainsAny(name, ".…") {
		return name[:lineEnd(name, cells-1)] + "…"
	}
	tail := lastCells(name, cells)
	if at := strings.IndexAny(tail, separators); at >= 0 && at < len(tail)*2/3 {
		return "…" + tail[at+1:]
	}
	return "…" + lastCells(name, cells-1)
}

func lastCells(text string, limit int) string {
	start := len(text)
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		limit -= cells(r)
		if limit < 0 {
			break
		}
		start -= size
	}
	return text[start:]
}
