package describe

import (
	"fmt"
	"strings"
)

// mergeConflict returns the line of Git's first conflict marker. It needs the middle marker too, because logs use "<<<<<<<" as decoration.
func mergeConflict(text string) (line int, has bool) {
	const start, middle = "<<<<<<< ", "\n======="
	at := 0
	if !strings.HasPrefix(text, start) {
		at = strings.Index(text, "\n"+start) + 1
		if at == 0 {
			return 0, false
		}
	}
	return strings.Count(text[:at], "\n") + 1, containsAny(text[at:], middle+"\n", middle+"\r")
}

// readConflicted returns one description with one problem, because the other problems and descriptions may come from the conflict.
func readConflicted(text string, line int) ([]*Description, error) {
	message := "the file has a Git merge conflict; merge your code, and then print the description again"
	if IsSnapshot(text) {
		message = "the file has a Git merge conflict; merge your code, and then run topolens capture again"
	}
	found, err := read(text)
	if err != nil && strings.Contains(text, "Sub-topology") {
		return nil, fmt.Errorf("line %d: %s", line, message)
	}
	if err != nil {
		return nil, err
	}
	found[0].Problems = []Problem{{line, message}}
	return found[:1], nil
}
