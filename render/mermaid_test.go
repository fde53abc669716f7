package render_test

import (
	"strings"
	"testing"

	"topolens/render"
)

func TestDOTAndMermaidSayWhatIsLeftOut(t *testing.T) {
	for _, d := range []render.Diagram{
		{},
		{Incomplete: true},
		{Note: `Only upstream of "a"`},
		{Incomplete: true, Note: `Only upstream of "a"`},
	} {
		for note, text := range map[string]string{`Only upstream of \"a\"`: d.DOT(), "Only upstream of #34;a#34;": d.Mermaid()} {
			if strings.Contains(text, note) != (d.Note != "") || strings.Contains(text, "could not be read") != d.Incomplete {
				t.Errorf("%+v gives:\n%s", d, text)
			}
		}
	}
}

func TestTheWarningStartsJustPastMermaidsLimits(t *testing.T) {
	for _, c := range []struct {
		edges           int
		text            string
		tooMany, tooBig bool
	}{
		{500, strings.Repeat("é", 50_000), false, false},
		{501, "", true, false},
		{0, strings.Repeat("𝒳", 25_000) + "x", false, true}, // JavaScript counts each 𝒳 as two characters
		{501, strings.Repeat("x", 50_001), true, true},
	} {
		d := render.Diagram{Links: make([]render.Link, c.edges)}
		got := d.MermaidWarning(c.text)
		namesTheLimits := strings.Contains(got, "maxEdges") == c.tooMany && strings.Contains(got, "maxTextSize") == c.tooBig
		if !namesTheLimits || (got != "") != (c.tooMany || c.tooBig) {
			t.Errorf("%d edges and %d bytes: %q", c.edges, len(c.text), got)
		}
	}
}
