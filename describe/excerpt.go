package describe

import (
	"strings"

	"topolens/internal/util/signs"
)

// excerpt blanks the lines of a large log that are far from any description. Line numbers do not change.
// It returns false if that would save little.
func excerpt(text string) (string, bool) {
	const (
		leastBytes = 1 << 20
		near       = 12
		longest    = 2000
		grammar    = 0
	)
	if len(text) < leastBytes || strings.Contains(text, snapshotHeader) {
		return "", false
	}
	grammarWords := []string{
		"Sub-topolog", "Topologies", "Topology", "Topolens: ", "Source:", "Processor:", "Sink:", "-->", "<--", "--&", "&lt;--",
	}
	finder := signs.New(append(grammarWords, base64Signs...), []string{idKey, protocolKey, dumpHeader})
	type waiting struct {
		text   string
		isKept bool
	}
	var out strings.Builder
	var before []waiting // the last lines, which are kept if a description follows
	write := func(l waiting) {
		if l.isKept {
			out.WriteString(l.text)
		} else {
			out.WriteByte('\n')
		}
	}
	left := 0
	for line := range strings.Lines(text) {
		found := finder.In(line)
		left--
		if found.Has(grammar) {
			for i := range before {
				before[i].isKept = before[i].isKept || len(before[i].text) < longest
			}
			left = near
		}
		before = append(before, waiting{line, found != 0 || left > 0 && len(line) < longest})
		if len(before) > near {
			write(before[0])
			before = before[:copy(before, before[1:])]
		}
		if out.Len() > len(text)/2 {
			return "", false
		}
	}
	for _, l := range before {
		write(l)
	}
	return out.String(), true
}
