package render

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestWrapBreaksEarlierToAvoidAVeryShortLastLine(t *testing.T) {
	for name, want := range map[string][]string{
		"acme.insurance.policies.v3":       {"acme.insurance.", "policies.v3"},
		"payments-reconciled-eu-w1":        {"payments-reconciled-", "eu-w1"},
		"payments-by-customer-idxs":        {"payments-by-customer-", "idxs"},
		"acme.policyholderaccounts":        {"acme.", "policyholderaccounts"},
		"policyholderaccountsbyday":        {"policyholderaccountsbyday"},
		"policyholderaccountsbyd.v3":       {"policyholderaccountsbyd.v3"},
		"acme.insurance.policies.v3.retry": {"acme.insurance.policies.", "v3.retry"},
		"v3":                               {"v3"},
	} {
		if got := Wrap(name); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNoWrappedLineHasOnlyOneOrTwoCharacters(t *testing.T) {
	random := rand.New(rand.NewPCG(19, 1))
	pieces := []string{"a", "v3", "eu", "acme", "claims", "insurance", "reconciliations", "注文", ".", ".", "-", "-", "_"}
	for range 5000 {
		name := ""
		for range 1 + random.IntN(14) {
			name += pieces[random.IntN(len(pieces))]
		}
		check := func(lines []string, width int) {
			const mostOverflow = 4 // two wide characters
			if len(lines) > 1 && slices.ContainsFunc(lines, isTooShort) || widestLine(lines) > width+mostOverflow {
				t.Fatalf("%s in %d cells: %q", name, width, lines)
			}
		}
		check(Wrap(name), lineCells)
		for _, width := range []int{12, 16, 30} {
			lines := wrapWhole(name, width)
			check(lines, width)
			if strings.Join(lines, "") != name {
				t.Fatalf("%s in %d cells lost characters: %q", name, width, lines)
			}
		}
	}
}
