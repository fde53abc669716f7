package words

import (
	"math"
	"strconv"
	"strings"
)

// Number formats a number with commas between the thousands. A fraction below ten gets two significant digits.
func Number(n float64) string {
	if n < 10 && n != math.Trunc(n) {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', 2, 64), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	digits := strconv.FormatFloat(n, 'f', 0, 64)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Bytes formats a size in units of 1000, as price lists do.
func Bytes(n float64) string {
	units := []string{"B", "kB", "MB", "GB", "TB", "PB"}
	for ; n >= 999.5 && len(units) > 1; units = units[1:] {
		n /= 1000
	}
	return Number(n) + " " + units[0]
}

// Seconds formats a duration in a suitable unit.
func Seconds(n float64) string {
	switch {
	case n < 1:
		return "under 1 s"
	case n < 90:
		return Number(math.Round(n)) + " s"
	case n < 90*60:
		return Number(math.Round(n/60)) + " min"
	case n < 48*3600:
		return Number(n/3600) + " h"
	}
	return Number(n/86400) + " days"
}

// Milliseconds formats a duration exactly, such as "1 h 30 min".
func Milliseconds(ms int64) string {
	const day = 86_400_000
	switch {
	case ms == math.MaxInt64:
		return "unlimited"
	case ms < 0:
		return strconv.FormatInt(ms, 10) + " ms"
	case ms == 0:
		return "0 s"
	}
	var parts []string
	if ms >= day {
		parts = append(parts, Number(float64(ms/day))+" "+Noun(int(min(ms/day, 2)), "day"))
	}
	ms %= day
	for _, unit := range []struct {
		name string
		ms   int64
	}{{"h", 3_600_000}, {"min", 60_000}, {"s", 1000}, {"ms", 1}} {
		if ms >= unit.ms {
			parts = append(parts, strconv.FormatInt(ms/unit.ms, 10)+" "+unit.name)
		}
		ms %= unit.ms
	}
	return strings.Join(parts, " ")
}

// Money formats dollars, with cents for amounts below $100.
func Money(n float64) string {
	switch {
	case n > 0 && n < 0.005:
		return "under $0.01"
	case n > 0 && n < 100:
		return "$" + strconv.FormatFloat(n, 'f', 2, 64)
	}
	return "$" + Number(n)
}

// Percent formats a fraction, such as 0.25, as a percentage.
func Percent(share float64) string { return Number(math.Round(100*share)) + "%" }
