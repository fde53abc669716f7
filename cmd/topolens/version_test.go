package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestTheVersionComesFromTheFirstSourceThatKnowsIt(t *testing.T) {
	const unfilled = "$Format:%(describe:tags=true,match=v[0-9]*) %h$"
	built := func(version string) *debug.BuildInfo { return &debug.BuildInfo{Main: debug.Module{Version: version}} }
	for _, c := range []struct {
		name, stamped, archived string
		info                    *debug.BuildInfo
		want                    string
	}{
		{"make", "v1.2.3", unfilled, built("v0.0.1"), "v1.2.3"},
		{"the archive of a tag", "", "v1.2.3 7fa80a6", built("v0.0.1"), "v1.2.3"},
		{"an archive with no tag", "", " 7fa80a6", built("(devel)"), "7fa80a6"},
		{"an archive by an old git", "", "%(describe:tags=true,match=v[0-9]*) 7fa80a6", nil, "7fa80a6"},
		{"go build", "", unfilled, built("v0.0.0-20270102132256-75008f5aaaaa"), "v0.0.0-20270102132256-75008f5aaaaa"},
		{"copied files", "", unfilled, built("(devel)"), "unknown (built without git history)"},
		{"no build info", "", unfilled, nil, "unknown (built without git history)"},
	} {
		if got := versionOf(c.stamped, c.archived, c.info); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTheVersionIsNeverBlank(t *testing.T) {
	o := topolens(t, "", "--version")
	if rest, ok := strings.CutPrefix(o.stdout, "topolens version "); o.code != 0 || !ok || strings.TrimSpace(rest) == "" {
		t.Errorf("%+v", o)
	}
}
