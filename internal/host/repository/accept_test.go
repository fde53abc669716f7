package repository

import "testing"

func TestAnAcceptanceIsLaterThanAnyDateOfTheBase(t *testing.T) {
	for _, last := range []string{"", "2020-01-02", "2999-01-02", "2999-01-02T10:00:00+09:00", "soon"} {
		if date := dateAfter(last); date <= last {
			t.Errorf("%q is not after %q", date, last)
		}
	}
}
