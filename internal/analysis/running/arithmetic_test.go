package running

import (
	"testing"

	"topolens/internal/util/words"
)

func TestAPartialOrUnknownFigureNeverBecomesWhole(t *testing.T) {
	var unknown Figure
	six, two := measured(6), measured(2)
	for name, c := range map[string]struct {
		got  Figure
		want string
	}{
		"a sum of known terms":        {Sum(six, two), "8"},
		"a sum of no terms":           {Sum(), "0"},
		"a sum with an unknown term":  {Sum(six, unknown), "≥ 6"},
		"the unknown term first":      {Sum(unknown, six), "≥ 6"},
		"a sum with a partial term":   {Sum(six, two.partial()), "≥ 8"},
		"a sum of unknown terms":      {Sum(unknown, unknown), "unknown"},
		"a sum with an estimate":      {Sum(six, two.estimated("by a guess")), "≈ 8"},
		"a multiple of a part":        {six.partial().times(3), "≥ 18"},
		"a part over a whole":         {six.partial().over(two), "≥ 3"},
		"a whole over a part":         {six.over(two.partial()), "unknown"},
		"an unknown over an estimate": {unknown.over(two.estimated("by a guess")), "unknown"},
		"a whole over zero":           {six.over(measured(0)), "unknown"},
		"a part, or else a whole":     {six.partial().or(two), "2"},
		"a part, or else an unknown":  {six.partial().or(unknown), "≥ 6"},
		"an unknown, or else a part":  {unknown.or(two.partial()), "≥ 2"},
	} {
		if got := c.got.In(words.Number); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	if encoded, _ := Sum(six, unknown).MarshalJSON(); string(encoded) != "null" {
		t.Errorf("a partial sum is %s in JSON", encoded)
	}
}
