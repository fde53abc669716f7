package packaging_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

// ownImports lists our packages that the given packages import, except the given packages themselves. It ignores imports in tests.
func ownImports(t *testing.T, env []string, tags string, packages ...string) []string {
	t.Helper()
	list := exec.Command("go", slices.Concat([]string{"list", "-tags", tags, "-f", `{{join .Imports "\n"}}`}, packages)...)
	list.Dir = fixture.Path(".")
	list.Env = append(os.Environ(), env...)
	var stderr strings.Builder
	list.Stderr = &stderr
	out, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v: %s", err, stderr.String())
	}
	imports := slices.Compact(slices.Sorted(strings.FieldsSeq(string(out))))
	return slices.DeleteFunc(imports, func(path string) bool {
		return !strings.HasPrefix(path, "topolens/") || slices.Contains(packages, path)
	})
}

// A shell that needs more packages has started to call the analyses directly. Its answers may then differ from the other shell's.
func TestEachShellImportsAtMostTenOfOurPackages(t *testing.T) {
	const most = 10
	browser := []string{"GOOS=js", "GOARCH=wasm"}
	page := []string{"topolens/wasm", "topolens/wasm/bridge"}
	for shell, imports := range map[string][]string{
		"the command line":      ownImports(t, nil, "", "topolens/cmd/topolens"),
		"the page's first core": ownImports(t, browser, "first", page...),
		"the page's whole core": ownImports(t, browser, "", page...),
	} {
		if len(imports) > most || !slices.Contains(imports, "topolens/internal/session") {
			t.Errorf("%s must import the session, and at most %d of our packages in all; it imports %q", shell, most, imports)
		}
	}
}
