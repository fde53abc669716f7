package capture

import (
	_ "embed"
	"path/filepath"
	"slices"
	"strings"
)

// Gradle skips tests that are up to date or cached, and its daemon outlives the run. An init script solves both.
//
//go:embed init.gradle
var gradleScript []byte

// gradleOptionVariable tells the init script how to start the agent.
const gradleOptionVariable = "TOPOLENS_CAPTURE_OPTION"

// launchers run the command that follows their own arguments.
var launchers = []string{"env", "sh", "bash", "cmd", "nice", "time", "timeout"}

// gradleIn returns the position of Gradle in the command, or -1.
func gradleIn(command []string) int {
	at := slices.IndexFunc(command, func(word string) bool { return programOf(word) == "gradle" || programOf(word) == "gradlew" })
	if at == 0 || at > 0 && slices.Contains(launchers, programOf(command[0])) && !slices.Contains(command[:at], "-c") {
		return at
	}
	return -1
}

// programOf removes the folder, and the extension that a program has on Windows.
func programOf(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	if extension := filepath.Ext(name); slices.Contains([]string{".bat", ".cmd", ".exe"}, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}
