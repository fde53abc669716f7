package main

import (
	"runtime/debug"
	"strings"
)

// stamped is set by make, with -ldflags "-X main.stamped=...".
var stamped string

// archived is filled in by git archive (see .gitattributes), as such a copy has no .git to ask.
const archived = "$Format:%(describe:tags=true,match=v[0-9]*) %h$"

func version() string {
	info, _ := debug.ReadBuildInfo()
	return versionOf(stamped, archived, info)
}

// versionOf gives the release tag or else the commit, from the first source that knows it.
func versionOf(stamped, archived string, info *debug.BuildInfo) string {
	if stamped != "" {
		return stamped
	}
	// A git too old to describe leaves that placeholder as it is, and still fills in the commit.
	for word := range strings.FieldsSeq(archived) {
		if !strings.ContainsAny(word, "$%") {
			return word
		}
	}
	// Go derives this from the tag, or else from the commit and its date.
	if info != nil && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "unknown (built without git history)"
}
