package compare_test

import (
	"slices"
	"testing"

	"topolens/internal/analysis/compare"
)

// An acceptance is matched by the facts of a change, so the facts must distinguish changes of the same kind.
func TestTheFactsOfAChangeNameItsNodes(t *testing.T) {
	for _, c := range []struct {
		old, updated, kind string
		want               []string
	}{
		{"<a x >o; <b y >p", "<a x >o; <b y >p >o", "route-added", []string{"sink", "y", "o"}},
		{"<a =a w; <b =b x; <c y", "<a =a w; <b =b x; <c +a +b y", "route-added", []string{"y", "a", "1"}},
		{"<a =a w; <c y", "<a =a w; <c +a y", "route-added", []string{"y", "a"}},
		{"<a >o", "<a >o ?", "output-added", []string{"dynamic-sink"}},
		{"<a =a x PEEK >o; @a y", "<a =a x >o; @a y PEEK", "steps-rewired", []string{"peek", "x", "o", "peek", "y"}},
		{"<a >o", "<a >o ?Picker@1f", "output-added", []string{"dynamic-sink", "Picker"}},
		{"<a >o", "<a >o; ~b.* >o", "input-added", []string{"b.*"}},
	} {
		changes := compareTexts(t, sketch(c.old), sketch(c.updated)).Changes
		at := slices.IndexFunc(changes, func(change compare.Change) bool { return change.Kind == c.kind })
		if at < 0 || !slices.Equal(changes[at].Facts, c.want) {
			t.Errorf("from %q to %q: want %q in %+v", c.old, c.updated, c.want, changes)
		}
	}
}
