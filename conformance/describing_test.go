package conformance_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

// TestDescribingQuotesWhatIsRun checks that docs/describing.md shows only code that conformance/recipes and conformance/story run.
func TestDescribingQuotesWhatIsRun(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(fixture.Path(name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	link := regexp.MustCompile(`\]\(\.\./(examples/[^)]+)\)`)
	story := read("conformance/src/kafka4/java/topolens/Story.java")
	recipes := read("conformance/recipes")
	parts := strings.Split(read("docs/describing.md"), "```")
	if len(parts) < 3 {
		t.Fatal("the page quotes nothing")
	}
	for i := 1; i < len(parts); i += 2 {
		language, quote, _ := strings.Cut(parts[i], "\n")
		links := link.FindAllStringSubmatch(parts[i-1], -1)
		switch {
		case language == "sh":
			for line := range strings.Lines(quote) {
				// The story's repository has no remote.
				command := strings.ReplaceAll(strings.TrimSpace(line), "origin/", "")
				if !strings.Contains(story, `"`+command+`"`) && !strings.Contains(recipes, " "+command+"\n") {
					t.Errorf("neither Story.java nor conformance/recipes runs %q", command)
				}
			}
		case len(links) == 0:
			t.Errorf("no link to an example comes before:\n%s", quote)
		default:
			if file := links[len(links)-1][1]; !strings.Contains(read(file), quote) {
				t.Errorf("%s does not hold:\n%s", file, quote)
			}
		}
	}
}
