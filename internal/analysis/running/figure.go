package running

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"topolens/internal/util/words"
)

// Figure is a number with where it came from. The zero value is unknown, which is null in JSON.
type Figure struct {
	Value float64
	Known bool
	Source
}

// Source says what a figure rests on.
type Source struct {
	Files []string `json:"files"`
	// Estimate says why it is one. It is blank for what was measured.
	Estimate string `json:"estimate,omitempty"`
	// AtLeast is the part that the files show of a figure that is unknown.
	AtLeast *float64 `json:"atLeast,omitempty"`
}

func measured(value float64, files ...string) Figure {
	return Figure{value, true, Source{Files: union(files)}}
}

func union(lists ...[]string) []string {
	return append([]string{}, slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))...)
}

// MarshalJSON writes only the number. Those who hold a figure list its source beside it.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Known {
		return []byte("null"), nil
	}
	return json.Marshal(f.Value)
}

// Least is the figure, or as much of it as is known.
func (f Figure) Least() float64 { return *cmp.Or(f.AtLeast, &f.Value) }

// Shows reports whether anything is known.
func (f Figure) Shows() bool { return f.Known || f.AtLeast != nil }

// partial is the figure as only a part of the whole.
func (f Figure) partial() Figure {
	if f.Known {
		f.AtLeast = new(f.Value)
		f.Value = 0
		f.Known = false
	}
	return f
}

func (f Figure) times(factor float64) Figure {
	f.Value *= factor
	if f.AtLeast != nil {
		f.AtLeast = new(*f.AtLeast * factor)
	}
	return f
}

func (f Figure) estimated(why string) Figure {
	if f.Shows() {
		f.Estimate = cmp.Or(f.Estimate, why)
	}
	return f
}

func (f Figure) or(other Figure) Figure {
	if f.Known || f.Shows() && !other.Known {
		return f
	}
	return other
}

// Sum is partial unless every term is known.
func Sum(terms ...Figure) Figure {
	total := Figure{Known: true}
	isWhole := true
	shows := len(terms) == 0
	for _, term := range terms {
		total.Value += term.Least()
		total.Estimate = cmp.Or(total.Estimate, term.Estimate)
		total.Files = append(total.Files, term.Files...)
		isWhole = isWhole && term.Known
		shows = shows || term.Shows()
	}
	total.Files = union(total.Files)
	switch {
	case !shows:
		return Figure{}
	case !isWhole:
		return total.partial()
	}
	return total
}

// over is unknown unless the divisor is known.
func (f Figure) over(divisor Figure) Figure {
	if !f.Shows() || !divisor.Known || divisor.Value == 0 {
		return Figure{}
	}
	f.Files = union(f.Files, divisor.Files)
	f.Estimate = cmp.Or(f.Estimate, divisor.Estimate)
	return f.times(1 / divisor.Value)
}

// In writes the figure with one of the functions of package words, marked if it is an estimate or only a part.
func (f Figure) In(unit func(float64) string) string {
	mark := ""
	switch {
	case !f.Shows():
		return "unknown"
	case f.Estimate != "" && !strings.HasPrefix(unit(f.Least()), "under "):
		mark = "≈ "
	case !f.Known && f.Estimate == "":
		mark = "≥ "
	}
	return mark + unit(f.Least())
}

// PerSecond is the unit of throughput.
func PerSecond(bytes float64) string { return words.Bytes(bytes) + "/s" }

// Fold is the unit of a ratio.
func Fold(ratio float64) string { return words.Number(ratio) + "×" }
