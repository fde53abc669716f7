package main

import (
	"strings"
	"testing"
)

func TestEveryCountFlagRefusesWhatIsNoCount(t *testing.T) {
	for _, flag := range []string{"--instances=", "--threads=", "--partitions=", "--partitions=orders="} {
		name, _, _ := strings.Cut(flag, "=")
		for _, value := range []string{"0", "-3", "2.5", "4e", "0x10", "1_0", "", "1000001", "99999999999999999999"} {
			o := topolens(t, "", "analyze", flag+value, clean)
			if o.code != 2 || o.stdout != "" || !strings.Contains(o.stderr, name) ||
				!strings.Contains(o.stderr, "must be a whole number from 1 to 1000000") {
				t.Errorf("%s%s: %+v", flag, value, o)
			}
		}
	}
	o := topolens(t, "", "analyze", "--partitions=6", "--threads=010", clean)
	if !strings.Contains(strings.Join(strings.Fields(o.stdout), " "), "of 10 threads") {
		t.Errorf("a leading zero: %+v", o)
	}
}
