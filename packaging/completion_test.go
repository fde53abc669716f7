//go:build unix

package packaging_test

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// userOf returns a user who has installed Topolens in the default place. It skips the test if the shell is missing.
func userOf(t *testing.T, shell string) (u *user, advice string) {
	path, err := exec.LookPath(shell)
	if err != nil {
		t.Skip(err)
	}
	u = newUser(t)
	u.setenv("SHELL", path)
	u.setenv("PATH", u.home+"/.local/bin:"+os.Getenv("PATH"))
	return u, u.make(0, "install")
}

func TestTabCompletesInBash(t *testing.T) {
	const loader = "/usr/share/bash-completion/bash_completion"
	if _, err := os.Stat(loader); err != nil {
		t.Skip(err)
	}
	u, _ := userOf(t, "bash")
	for typed, want := range map[string]string{
		"prov\t":                     "<provision>",
		"analyze --form\t":           "<analyze><--format>",
		"analyze --format sa\t":      "<analyze><--format><sarif>",
		"draw --view=fl\t":           "<draw><--view=flow>",
		"analyze --app-id shop de\t": "<analyze><--app-id><shop><description.txt>",
	} {
		bash := u.command("bash", "--norc", "-i")
		// An interactive bash would take over the terminal that the tests run in.
		bash.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		// Ctrl+A goes back to put a command in front, which prints the words that Tab left.
		bash.Stdin = strings.NewReader("source " + loader + "; touch description.txt; show() { shift; printf '<%s>' \"$@\"; }\n" +
			"topolens " + typed + "\x01show \n")
		u.sees(u.run(0, bash), want)
	}
}

func TestFishCompletes(t *testing.T) {
	u, _ := userOf(t, "fish")
	u.sees(u.run(0, u.command("fish", "-c", "complete -C 'topolens analyze --format sa'")), "sarif")
}

func TestFishCompletesUnderAnotherPrefixAsAdvised(t *testing.T) {
	u, _ := userOf(t, "fish")
	u.make(0, "uninstall")
	u.setenv("PATH", u.home+"/tools/bin:"+os.Getenv("PATH"))
	_, line, _ := strings.Cut(u.make(0, "install", "PREFIX=~/tools"), "config.fish:")
	u.sees(u.run(0, u.command("fish", "-c", line+"complete -C 'topolens analyze --format sa'")), "sarif")
}

func TestZshFindsItsCompletionAsAdvised(t *testing.T) {
	u, advice := userOf(t, "zsh")
	_, line, _ := strings.Cut(advice, "before compinit:")
	u.sees(u.run(0, u.command("zsh", "-fc", line+"autoload compinit; compinit -uD; echo $_comps[topolens]")), "_topolens")
}
