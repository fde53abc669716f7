package inventory

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"topolens/internal/util/words"
)

// CheckPath returns an error unless the text can be a file, a folder or a glob under “cluster”. A leading ! excludes files.
func CheckPath(text string) error {
	name := strings.TrimPrefix(text, "!")
	switch {
	case name == "":
		return fmt.Errorf("a path under “cluster” is blank; put a path that starts with ! in quotes, as in %q", "!k8s/templates")
	case path.IsAbs(name) || strings.ContainsAny(name, ":\n\r\x00"):
		return fmt.Errorf("%s must be a path relative to this file’s folder, with no colon, so that it works in every checkout",
			words.Quote(text))
	case !doublestar.ValidatePattern(name):
		return fmt.Errorf("%s is not a valid glob; close each [ and {", words.Quote(text))
	}
	return nil
}

// selector is one path under “cluster”: the files at or below root, whose path from there matches the glob.
type selector struct {
	root, glob string
}

func selectorOf(folder, name string) selector {
	if !strings.ContainsAny(name, "*?[{") {
		return selector{root: path.Join(folder, name)}
	}
	root, glob := doublestar.SplitPattern(name)
	return selector{path.Join(folder, root), glob}
}

// extensions are those of the files that are read in a folder.
var extensions = []string{".yaml", ".yml", ".json", ".txt"}

func (s selector) selects(file string) bool {
	rest, isBelow := strings.CutPrefix(file, s.root+"/")
	switch {
	case file == s.root:
		return s.glob == ""
	case !isBelow && s.root != ".", strings.HasPrefix(rest, "."), strings.Contains(rest, "/."):
		return false
	case s.glob != "" && !strings.HasSuffix(s.glob, "*") && doublestar.MatchUnvalidated(s.glob, rest):
		return true
	}
	return slices.Contains(extensions, strings.ToLower(path.Ext(file))) && doublestar.MatchUnvalidated(path.Join(s.glob, "**"), rest)
}
