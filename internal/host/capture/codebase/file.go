package codebase

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"topolens/internal/host/disk"
)

// file is one source file.
type file struct {
	name        string // relative to the root, with slashes
	isReadable  bool
	packageName string
	text        string
	// These are filled in on first use.
	lines []string
	types map[string]*declaration
}

func (c *Codebase) open(name string) *file {
	if f := c.files[name]; f != nil {
		return f
	}
	text, err := disk.ReadText(c.onDisk(name))
	f := &file{name: name, isReadable: err == nil, text: lineBreaks.Replace(text)}
	f.packageName = packageOf(f.text, f.isKotlin())
	c.files[name] = f
	return f
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (f *file) isKotlin() bool { return path.Ext(f.name) == ".kt" }

// line returns the text of a line, counted from 1.
func (f *file) line(number int) (text string, exists bool) {
	if f.lines == nil {
		f.lines = strings.Split(strings.TrimSuffix(f.text, "\n"), "\n")
	}
	if number < 1 || number > len(f.lines) {
		return "", false
	}
	return f.lines[number-1], true
}

var identifier = regexp.MustCompile(`[\pL\pN_$]+`)

// mentions reports whether the line has the word.
func (f *file) mentions(number int, word string) bool {
	text, _ := f.line(number)
	return slices.Contains(identifier.FindAllString(text, -1), word)
}

// packageOf reads the package statement of Java, Kotlin, Scala, Groovy or Protobuf.
func packageOf(text string, isKotlin bool) string {
	var parts []string
	previous := ""
	for t := range tokens(text, isKotlin) {
		switch {
		case previous == "package" && t.isWord, previous == "." && len(parts) > 0:
			parts = append(parts, t.text)
		case len(parts) > 0 && t.text != "." && t.text != "package": // Scala can have several package statements
			return strings.Join(parts, ".")
		case t.text == "{":
			return ""
		}
		previous = t.text
	}
	return strings.Join(parts, ".")
}
