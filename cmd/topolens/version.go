package main

import (
	"runtime/debug"
	"strings"
)

// stamped is set by make, with -ldflags "-X main.stamped=...".
var stamped string

// archived is filled in by git archive (see .gitattributes), because an archive has no .git folder to read the version from.
const archived = "$Format:%(describe:tags=true,match=v[0-9]*) %h$"

func version() string {
	info, _ := debug.ReadBuildInfo()
	return versionOf(stamped, archived, info)
}

// versionOf returns the release tag or else the commit, from the first source that has either.
func versionOf(stamped, archived string, info *debug.BuildInfo) string {
	if stamped != "" {
		return stamped
	}
	// An old git does not know the describe placeholder and leaves it unchanged, but still fills in the commit.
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
