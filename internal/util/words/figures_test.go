package words

import "testing"

func TestFigures(t *testing.T) {
	for want, got := range map[string]string{
		"1,234,567":   Number(1234567),
		"1 h 30 min":  Milliseconds(5_400_000),
		"2 days 1 ms": Milliseconds(172_800_001),
		"0.012":       Number(0.0123),
		"10":          Number(9.97),
		"999 B":       Bytes(999),
		"1 kB":        Bytes(999.7),
		"4.3 MB":      Bytes(4321969),
		"under 1 s":   Seconds(0.4),
		"2 min":       Seconds(100),
		"7 days":      Seconds(604800),
		"under $0.01": Money(0.001),
		"$0":          Money(0),
		"$5.44":       Money(5.444),
		"$1,200":      Money(1200.2),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
