//go:build unix

package capture

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"topolens/internal/host/capture/gathered"
)

// runScript captures a shell script, on a machine whose folders have spaces in their names.
func runScript(t *testing.T, r Request, name, script string) (string, error) {
	home := filepath.Join(t.TempDir(), "my home")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	write(t, filepath.Join(home, name), "#!/bin/sh\n"+script+"\n")
	var out strings.Builder
	r.Folder = filepath.Join(home, "out")
	r.Agent = []byte("the agent")
	r.Command = append([]string{filepath.Join(home, name)}, r.Command...)
	r.Stdin = strings.NewReader("typed\n")
	r.Stdout = &out
	r.Stderr = &out
	_, err := Run(r)
	return out.String(), err
}

func TestTheCommandGetsTheAgentAndKeepsItsOptions(t *testing.T) {
	t.Setenv("JAVA_TOOL_OPTIONS", "-Xmx1g")
	t.Setenv(gathered.StopVariable, "true")
	out, _ := runScript(t, Request{Command: []string{"a b"}}, "mvn", `cat; echo "[$1] $TOPOLENS_CAPTURE_STOP"
		test -d "$TOPOLENS_CAPTURE_DIR" && eval "set -- $JAVA_TOOL_OPTIONS" && echo "$1" >&2 && cat "${2#-javaagent:}"`)
	if want := "typed\n[a b] false\n-Xmx1g\nthe agent"; out != want {
		t.Errorf("got %q, want %q", out, want)
	}
}

func TestGradleGetsTheScriptAndItsDaemonNoAgent(t *testing.T) {
	t.Setenv("JAVA_TOOL_OPTIONS", "-Xmx1g")
	out, _ := runScript(t, Request{Command: []string{"test"}}, "gradlew", `echo "$1 $3 [$JAVA_TOOL_OPTIONS]"; cat "$2"`)
	wantIn(t, out, "--init-script test [-Xmx1g]", gradleOptionVariable, gathered.DirVariable, gathered.StopVariable)
	for command, want := range map[string]int{
		"gradle test": 0, `.\gradlew.bat test`: 0, "env A=1 ./gradlew test": 2, "cmd /c Gradle.BAT": 2,
		"make gradle": -1, "mvn -f gradle": -1, "sh -c gradle": -1,
	} {
		if got := gradleIn(strings.Fields(command)); got != want {
			t.Errorf("%s: Gradle is at %d, want %d", command, got, want)
		}
	}
}

func TestExitCodesAndSignalsPassThrough(t *testing.T) {
	const waitForSignal = "; kill -TERM $PPID; for i in 1 2 3 4 5 6 7 8 9; do sleep 0.2; done; exit 9"
	for script, want := range map[string]CommandError{
		"exit 7":                             {7, false},
		"kill -KILL $$":                      {137, true},
		"trap 'exit 5' TERM" + waitForSignal: {5, true},
		"trap 'exit 0' TERM" + waitForSignal: {143, true},
	} {
		_, err := runScript(t, Request{}, "mvn", script)
		if got, isCommands := errors.AsType[*CommandError](err); !isCommands || *got != want {
			t.Errorf("%s: got %v, want %v", script, got, want)
		}
	}
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	t.Setenv("JAVA_HOME", "")
	if err := os.WriteFile("mvnw", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := Run(Request{Command: []string{"mvn"}})
	wantIn(t, fmt.Sprint(err), "does not contain the Java agent", "make install", "has no Java")
	for command, want := range map[string]string{
		"mvn": "no mvn on PATH", "java": "has no Java", "mvnw": "write ./mvnw", "./mvnw": "chmod +x ./mvnw",
		"mvn test": "without quotes",
	} {
		_, err := Run(Request{Folder: "out", Command: []string{command}, Agent: []byte("a")})
		wantIn(t, fmt.Sprint(err), want)
	}
	_, err = Run(Request{Folder: "mvnw", Command: []string{"mvn"}, Agent: []byte("a")})
	wantIn(t, fmt.Sprint(err), "mvnw is a file")
}

func TestAnEmptyRunIsExplained(t *testing.T) {
	t.Setenv("JAVA_HOME", "jdk")
	for _, c := range []struct {
		command  string
		activity gathered.Activity
		want     string
	}{
		{"docker", gathered.Activity{}, "no JVM loaded the agent"},
		{"gradle", gathered.Activity{}, "Gradle ran no test"},
		{"mvn", gathered.Activity{JVMs: 1}, "-DskipTests"},
		{"mvn", gathered.Activity{JVMs: 2, WithStreams: 1}, "built no topology"},
		{"mvn", gathered.Activity{JVMs: 2, WithStreams: 1, WithBuilder: 1}, "never gave it to TopologyTestDriver"},
		{"mvn", gathered.Activity{JVMs: 1, WithStreams: 1, WithBuilder: 1, WithReach: 1}, "an exception from that constructor"},
	} {
		wantIn(t, Request{Command: []string{c.command}}.whyNothing(c.activity, false).Error(), c.want)
	}
}
