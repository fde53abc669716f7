//go:build unix

package packaging_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

func (u *user) hasOnly(want ...string) {
	u.Helper()
	var got []string
	err := fs.WalkDir(os.DirFS(u.home), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, path)
		}
		return err
	})
	if err != nil || !slices.Equal(got, want) {
		u.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func installed(prefix, data string) []string {
	return []string{
		prefix + "/bin/topolens",
		data + "/bash-completion/completions/topolens",
		data + "/fish/vendor_completions.d/topolens.fish",
		data + "/zsh/site-functions/_topolens",
	}
}

func TestUninstallRemovesWhatInstallWrote(t *testing.T) {
	for name, c := range map[string]struct{ settings, want []string }{
		"by default":    {nil, installed(".local", ".local/share")},
		"with a tilde":  {[]string{"PREFIX=~/my tools/"}, installed("my tools", "my tools/share")},
		"staged":        {[]string{"PREFIX=/usr", "DESTDIR=$(HOME)/stage"}, installed("stage/usr", "stage/usr/share")},
		"XDG_DATA_HOME": {[]string{"XDG_DATA_HOME=$(HOME)/data"}, installed(".local", "data")},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.sees(u.make(0, append(c.settings, "install")...), "Installed topolens version ")
			u.hasOnly(c.want...)
			u.make(0, append(c.settings, "uninstall")...)
			u.hasOnly()
			u.sees(u.make(0, append(c.settings, "uninstall")...), "/bin/topolens does not exist. Set PREFIX")
		})
	}
}

func TestInstallSaysWhatIsLeftToDo(t *testing.T) {
	u := newUser(t)
	bin := u.home + "/.local/bin"
	other := u.home + "/other"
	u.sees(u.make(0, "install"), bin+" is not on PATH", `export PATH="`+bin+`:$PATH"`)
	u.sees(u.make(0, "install", "PREFIX="+other), `source "`+other+`/share/bash-completion/completions/topolens"`)

	u.setenv("PATH", bin+":"+os.Getenv("PATH"))
	if out := u.make(0, "install"); strings.Count(out, "\n") != 1 {
		t.Errorf("nothing is left to do, but:\n%s", out)
	}

	if err := os.WriteFile(other+"/bin/topolens", []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	u.setenv("PATH", other+"/bin:"+bin+":"+os.Getenv("PATH"))
	u.sees(u.make(0, "install"), "Another topolens comes first on PATH: "+other)
	u.sees(u.make(2, "install", "PREFIX="+other+"/bin/topolens"), "Cannot write ", "Set PREFIX")
}

func TestTheAgentIsOptionalUnlessItIsRequired(t *testing.T) {
	for name, c := range map[string]struct {
		maven, want string
		hasJar      bool
	}{
		"no Maven":     {"", "there is no mvn on PATH", false},
		"no JDK":       {"exit 1", "Maven failed", false},
		"a good build": {"mkdir -p agent/target && echo new > agent/target/topolens-agent.jar", "", true},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			const jar = "internal/host/capture/embedded/topolens-agent.jar"
			setUp := `mkdir -p bin packaging "${0%/*}" && echo old > "$0" && cp "$1" packaging &&
				for tool in dirname rm cp mkdir; do ln -s "$(command -v $tool)" bin; done &&
				if [ -n "$2" ]; then printf '#!/bin/sh\n%s\n' "$2" > bin/mvn && chmod +x bin/mvn; fi`
			u.run(0, u.command("sh", "-c", setUp, jar, fixture.Path("packaging/agent.sh"), c.maven))
			u.setenv("PATH", u.home+"/bin")
			u.sees(u.run(0, u.command("packaging/agent.sh")), c.want)
			if content, err := os.ReadFile(filepath.Join(u.home, jar)); (err == nil) != c.hasJar || string(content) == "old\n" {
				t.Errorf("the jar is %q (%v)", content, err)
			}
			if !c.hasJar {
				u.run(1, u.command("packaging/agent.sh", "--required"))
			}
		})
	}
}

func TestMakeNamesWhatIsMissing(t *testing.T) {
	const oldGo = `echo "go: go.mod requires go >= 1.26.0 (running go 1.22.1)" >&2; exit 1`
	for name, c := range map[string]struct {
		tools map[string]string
		want  []string
	}{
		"nothing": {nil, []string{"needs Go 1.", "no go on PATH", "needs Node 2", "no node on PATH"}},
		"old Go":  {map[string]string{"go": oldGo, "node": "echo v100.0.0", "npm": ""}, []string{"needs Go 1.", "running go 1.22.1"}},
		"old Node": {
			map[string]string{"go": "", "node": "echo v8.17.0", "npm": ""},
			[]string{"needs Node 2", "is v8.17.0", "go install ./cmd/topolens"},
		},
		"no npm": {map[string]string{"go": "", "node": "echo v100.0.0"}, []string{"no npm on PATH"}},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.setenv("PATH", u.home)
			for _, tool := range []string{"sed", "dirname"} {
				path, err := exec.LookPath(tool)
				if err == nil {
					err = os.Symlink(path, filepath.Join(u.home, tool))
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			for tool, script := range c.tools {
				if err := os.WriteFile(filepath.Join(u.home, tool), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
					t.Fatal(err)
				}
			}
			u.sees(u.make(2, "site"), c.want...)
		})
	}
}
