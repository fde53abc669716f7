package identity_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"topolens/internal/identity"
)

// subjects generates subjects from only a few names, so that every verdict is common.
var subjects = rapid.Custom(func(t *rapid.T) identity.Subject {
	some := func(from ...string) []string {
		return slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.SampledFrom(from), 0, 2, rapid.ID).Draw(t, "names")))
	}
	return identity.Subject{
		ID:           rapid.SampledFrom([]string{"", "", "", "shop", "bank"}).Draw(t, "id"),
		Path:         rapid.SampledFrom([]string{"x/a", "y/a", "a", "z/x/a", "b", "c", "d", ""}).Draw(t, "path"),
		Inputs:       some("i", "j", "k"),
		Outputs:      some("i", "o", "p"),
		Stores:       some(generated, "s", "t"),
		IsIncomplete: rapid.IntRange(0, 9).Draw(t, "damage") == 9,
	}
})

func TestMatchIsTheSameInBothDirections(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(subjects, 8, 8).Draw(t, "subjects")
		for _, a := range all {
			for _, b := range all {
				if identity.Match(a, b) != identity.Match(b, a) || identity.AreAlike(a, b) != identity.AreAlike(b, a) {
					t.Fatalf("%+v and %+v", a, b)
				}
			}
		}
	})
}

func TestAnIndexFindsWhatMatchDoesInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		known := rapid.SliceOfN(subjects, 6, 6).Draw(t, "known")
		var index identity.Index[int]
		for _, i := range rapid.Permutation([]int{0, 1, 2, 3, 4, 5}).Draw(t, "order") {
			index.Add(i, known[i])
		}
		for _, s := range rapid.SliceOfN(subjects, 20, 20).Draw(t, "seekers") {
			want := map[int]identity.Answer{}
			for i, other := range known {
				if answer := identity.Match(s, other); answer.Verdict != different {
					want[i] = answer
				}
			}
			got := map[int]identity.Answer{}
			found := index.Find(s)
			for i, candidate := range found {
				got[candidate.Item] = candidate.Answer
				if i > 0 && candidate.IsStrongerThan(found[i-1].Answer) {
					t.Fatalf("a weaker answer comes first: %v", found)
				}
			}
			if !maps.Equal(got, want) || len(found) != len(want) {
				t.Fatalf("%+v: got %v, want %v", s, found, want)
			}
		}
	})
}

func TestAPairingGoesFromTheSurestSign(t *testing.T) {
	whole := func(word string) []string { return []string{word[:2]} }
	initial := func(word string) []string { return []string{word[:1]} }
	rapid.Check(t, func(t *rapid.T) {
		seekers := rapid.Permutation([]string{"ax?", "ab?", "cx?", "dx?", "ex?"}).Draw(t, "seekers")
		candidates := rapid.Permutation([]string{"ab", "cd", "ce", "de", "fg"}).Draw(t, "candidates")
		p := identity.NewPairing(seekers)
		p.TakeOnly(identity.ByKeys(candidates, whole))
		p.TakeOnly(identity.ByKeys(candidates, initial))
		slices.Sort(p.Unsure["cx?"])
		got := fmt.Sprint(p.Partners, p.Unsure, slices.Sorted(slices.Values(p.Open())))
		if want := "map[ab?:ab dx?:de] map[cx?:[cd ce]] [ax? ex?]"; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

// Each service reads the hub and writes a topic of its own. Its next version has one more output.
func hubServices(count int) (old, updated []*identity.Subject) {
	for i := range count {
		name := fmt.Sprint("service-", i)
		old = append(old, new(at("old/"+name, names("hub", name, name))))
		updated = append(updated, new(at("new/"+name, names("hub", name, name+" z"+name))))
	}
	return old, updated
}

func TestServicesOfOneHubFindOnlyTheirOwnVersions(t *testing.T) {
	old, updated := hubServices(1000)
	var index identity.Index[*identity.Subject]
	for _, s := range slices.Backward(old) {
		index.Add(s, *s)
	}
	p := identity.NewPairing(updated)
	p.Guess(old, func(s *identity.Subject) identity.Subject { return *s })
	for i, s := range updated {
		if found := index.Find(*s); len(found) != 1 || found[0].Item != old[i] || p.Partners[s] != old[i] {
			t.Fatalf("%s: it finds %v, and its partner is %v", s.Path, found, p.Partners[s])
		}
	}
}

func BenchmarkServicesOfOneHub(b *testing.B) {
	for _, count := range []int{1000, 4000} {
		old, updated := hubServices(count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				var index identity.Index[*identity.Subject]
				for _, s := range old {
					index.Add(s, *s)
				}
				for _, s := range updated {
					index.Find(*s)
				}
			}
		})
	}
}
