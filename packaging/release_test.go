//go:build unix

package packaging_test

import (
	"bufio"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"topolens/internal/testkit/fixture"
)

var release = flag.Bool("release", false, "test what make dist has written")

func releaseUser(t *testing.T) *user {
	if !*release {
		t.Skip("make test-dist runs this")
	}
	return newUser(t)
}

func (u *user) read(path string) string {
	u.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		u.Fatal(err)
	}
	return string(content)
}

func TestEveryReleaseFileHasItsChecksum(t *testing.T) {
	u := releaseUser(t)
	checksums := u.read(fixture.Path("dist/checksums.txt"))
	u.sees(checksums, "topolens.html", "topolens-site.zip")
	files, err := filepath.Glob(fixture.Path("dist/topolens*"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		u.sees(checksums, fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(u.read(file))), filepath.Base(file)))
	}
}

func TestTheReleaseArchiveInstallsAnalyzesAndServes(t *testing.T) {
	u := releaseUser(t)
	u.run(0, u.command("tar", "-xzf", fixture.Path("dist/topolens-"+runtime.GOOS+"-"+runtime.GOARCH+".tar.gz")))
	u.sees(u.read(u.home+"/NOTICES.txt"), "spf13/cobra", "SIL OPEN FONT LICENSE", "org.ow2.asm", "INRIA")
	for _, file := range []string{"topolens.bash", "_topolens", "topolens.fish", "topolens.ps1"} {
		u.sees(u.read(u.home+"/completions/"+file), "__complete")
	}
	u.run(0, u.command("./install.sh"))
	topolens := u.home + "/.local/bin/topolens"
	u.sees(u.run(0, u.command(topolens, "--version")), u.run(0, u.command(fixture.Path("bin/topolens"), "--version")))
	u.sees(u.run(0, u.command(topolens, "analyze", "--app-id", "shop", fixture.Path("testdata/forms/clean.txt"))), "shop-spend-changelog")
	// Only a binary with the agent gets as far as running the command.
	u.sees(u.run(2, u.command(topolens, "capture", "-o", "topology", "--", "java", "-version")), "never loaded Kafka Streams")

	server := u.command(topolens, "serve", "--addr", "127.0.0.1:0")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	line, _ := bufio.NewReader(out).ReadString('\n')
	response, err := http.Get(regexp.MustCompile(`http://\S+`).FindString(line))
	if err != nil {
		t.Fatalf("%q: %v", line, err)
	}
	defer response.Body.Close()
	if page, err := io.ReadAll(response.Body); err != nil || string(page) != u.read(fixture.Path("dist/site/index.html")) {
		t.Errorf("it does not serve the built page: %s, %v", response.Status, err)
	}
}
