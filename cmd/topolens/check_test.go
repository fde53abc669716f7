package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"topolens/internal/format"
	"topolens/internal/input/link"
	"topolens/internal/testkit/fixture"
	"topolens/internal/testkit/synthetic"
)

// checkout is the current folder, which is a new git repository on the branch main.
type checkout struct{ testing.TB }

func newCheckout(tb testing.TB) checkout {
	tb.Chdir(tb.TempDir())
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"} {
		tb.Setenv(name, "test")
	}
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	c := checkout{tb}
	c.git("init -b main")
	return c
}

func (c checkout) git(commands ...string) {
	c.Helper()
	for _, command := range commands {
		if out, err := exec.Command("git", strings.Fields(command)...).CombinedOutput(); err != nil {
			c.Fatalf("git %s: %s", command, out)
		}
	}
}

func (c checkout) commit() { c.git("add -A", "commit --allow-empty -m edit") }

func (c checkout) write(name, text string) {
	c.Helper()
	if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(text), 0o600) != nil {
		c.Fatal("cannot write", name)
	}
}

// expect runs a command, and checks its exit code and that its output contains each of the texts.
func (c checkout) expect(code int, command string, texts ...string) outcome {
	c.Helper()
	var stdout, stderr strings.Builder
	o := outcome{run(strings.Fields(command), strings.NewReader(""), &stdout, &stderr), stdout.String(), stderr.String()}
	for _, text := range append(texts, "") {
		if o.code != code || !strings.Contains(o.stdout+o.stderr, text) {
			c.Fatalf("%s: want exit %d and %q, got %d:\n%.3000s%s", command, code, text, o.code, o.stdout, o.stderr)
		}
	}
	return o
}

// shifts returns two versions of a description. The new version renames a store.
func shifts(tb testing.TB) (old, updated string) {
	return fixture.Text(tb, "web/examples/upgrades/name-shifts.old.txt"), fixture.Text(tb, "web/examples/upgrades/name-shifts.new.txt")
}

// adopted commits the old version and a topolens.yaml on main, and then checks out a new branch.
func adopted(t *testing.T) (c checkout, updated string) {
	old, updated := shifts(t)
	c = newCheckout(t)
	c.write("shop/topology.txt", old)
	c.expect(0, "init --app-id shop --partitions 6 shop/topology.txt", "topolens check --base ")
	c.commit()
	c.git("checkout -b change")
	return c, updated
}

func TestTheFirstPullRequest(t *testing.T) {
	old, updated := shifts(t)
	c := newCheckout(t)
	c.write("known.txt", old)
	c.commit()
	c.write("fresh.txt", old)
	c.expect(2, "check", "topolens init")
	c.expect(0, "init --app-id known known.txt", "--base main")
	c.expect(0, "init --app-id fresh fresh.txt")
	c.expect(0, "init --app-id fresh fresh.txt", "already")
	c.expect(2, "init --app-id fresh known.txt", "another description")
	c.expect(2, "init --app-id fresh --partitions 3 fresh.txt", "other settings")
	c.expect(2, "init --app-id out "+fixture.Path(clean), "outside the repository")
	c.expect(0, "check --base main", "1 new and 1 unchanged")
	c.write("known.txt", updated)
	c.expect(1, "check --base main", "store-renamed", "topolens accept --base main")
}

func TestItComparesWithTheMergeBase(t *testing.T) {
	c, updated := adopted(t)
	c.git("checkout main")
	c.write("shop/topology.txt", updated)
	c.commit()
	c.git("checkout change")
	t.Chdir("shop")
	c.expect(0, "check --base main", "1 unchanged")
}

func TestAcceptingAndIgnoring(t *testing.T) {
	c, updated := adopted(t)
	c.write("shop/topology.txt", "\ufeff"+strings.ReplaceAll(updated, "\n", "\r\n"))
	c.expect(1, "check --base main --format github", "::error file=shop/topology.txt,line=")
	c.expect(1, "check --base main --format sarif", `"ruleId": "store-renamed"`)
	c.expect(2, "accept --base main", "--reason")
	c.expect(2, "accept --reason meant", "--base")
	c.expect(0, "accept --base main --reason meant", "Accepted")
	c.expect(0, "accept --base main --reason meant", "accepted already")
	o := c.expect(0, "check --base main", "breaking, accepted", "Reason: meant", "leftover topic")
	if strings.Contains(o.stdout, "Do not deploy") {
		t.Error("the plan still says how to fix the change")
	}

	c.expect(0, "analyze", "generated-name")
	c.expect(2, "ignore --reason known generated-name other", "this rule has findings about")
	c.expect(0, "ignore --reason known generated-name")
	if o := c.expect(0, "analyze", "topolens.yaml ignores"); strings.Contains(o.stdout, "generated-name") {
		t.Error("analyze still has the finding")
	}
}

func TestTwoAcceptancesThatConflict(t *testing.T) {
	c, updated := adopted(t)
	old, _ := shifts(t)
	c.git("checkout main")
	c.write("mail/topology.txt", old)
	c.expect(0, "init --app-id mail@eu mail/topology.txt")
	c.commit()
	for _, name := range []string{"mail", "shop"} {
		c.git("checkout -b " + name + " main")
		c.write(name+"/topology.txt", updated)
		c.expect(1, "check --base main --fail-on caution", "accept --base main --fail-on caution")
		c.expect(0, "accept --base main --reason meant")
		c.commit()
	}
	if exec.Command("git", "merge", "mail").Run() == nil {
		t.Fatal("there is no conflict")
	}
	c.expect(2, "check --base mail", "git checkout BASE -- topolens.accepted.yaml")
	c.git("checkout mail -- topolens.accepted.yaml", "commit -m both")
	c.expect(0, "accept --base mail --reason meant")
	c.expect(0, "check --base mail", "Accepted: 2 changes")
	c.expect(0, "check --base main", "Accepted: 4 changes")
	c.expect(0, "provision --app-id mail@eu", "mail-KSTREAM-")
	c.expect(2, "provision --app-id mail@us mail/topology.txt")

	c.write("other/topolens.yaml", "")
	c.commit()
	c.expect(0, "check --base main", "other/topolens.yaml")
}

func TestABaseThatCannotBeReadSaysWhatToRun(t *testing.T) {
	c, updated := adopted(t)
	c.write("shop/topology.txt", updated)
	c.commit()
	c.expect(2, "check --base=", "blank")
	c.expect(2, "check --base=--all", "has no")
	c.expect(2, "check --base nowhere --format markdown", "could not check")
	c.git("checkout main")
	c.commit()
	origin, _ := os.Getwd()
	for _, how := range []string{"--depth 1", "--depth 1 --no-single-branch", "--single-branch"} {
		t.Chdir(t.TempDir())
		c.git("clone " + how + " -b change file://" + origin + " .")
		_, fix, _ := strings.Cut(c.expect(2, "check --base origin/main").stderr, "with: git ")
		c.git(fix)
		c.expect(1, "check --base origin/main", "store-renamed")
	}
}

// The branch has merged a later commit of main.
// The shallow clone cannot reach that commit, but it reaches the older fork point through a side branch.
func TestAShallowCloneDoesNotSettleForAnOlderMergeBase(t *testing.T) {
	c, updated := adopted(t)
	c.git("checkout -b side", "commit --allow-empty -m side", "checkout main")
	c.write("shop/topology.txt", updated)
	c.commit()
	c.git("checkout change", "commit --allow-empty -m own", "merge main -m update", "checkout main")
	for range 6 {
		c.commit()
	}
	c.git("merge side -m side")
	origin, _ := os.Getwd()
	t.Chdir(t.TempDir())
	c.git("clone --depth 4 --no-single-branch -b change file://" + origin + " .")
	c.expect(2, "check --base origin/main", "has too little history")
	c.git("fetch --unshallow")
	c.expect(0, "check --base origin/main", "1 unchanged")
}

func TestAMovedFileIsStillCompared(t *testing.T) {
	c, updated := adopted(t)
	c.write("services/shop/topology.txt", updated)
	c.git("rm -r shop", "mv topolens.yaml services")
	t.Chdir("services")
	c.expect(1, "check --base main", "store-renamed")
}

func TestALostObjectIsNoNewApplication(t *testing.T) {
	c, updated := adopted(t)
	c.write("shop/topology.txt", updated)
	id, _ := exec.Command("git", "rev-parse", "main:topolens.yaml").Output()
	if err := os.Remove(filepath.Join(".git", "objects", string(id[:2]), strings.TrimSpace(string(id[2:])))); err != nil {
		t.Fatal(err)
	}
	c.expect(2, "check --base main", "does not have the file’s content")
}

func TestEveryCommandReadsTheFileAndFlagsWin(t *testing.T) {
	c, updated := adopted(t)
	c.write("new.txt", updated)
	c.write("topolens.yaml", "page: https://example.org/t/\napplications:\n"+
		"- {id: shop, descriptions: shop/topology.txt, partitions: 7, principal: 'User:clerk', exactly-once: true, fail-on: off}\n")
	for _, command := range []string{"analyze", "analyze shop/topology.txt", "analyze .", "analyze --app-id shop new.txt", "provision"} {
		c.expect(0, command, "shop-KSTREAM-", "7")
	}
	for _, command := range []string{"topics", "export", "draw --view topics", "inspect --records 9 --record-size 9 shop/topology.txt"} {
		c.expect(0, command, "shop")
	}
	c.expect(0, "analyze --format json --partitions 9 --app-id other shop/topology.txt", "other-KSTREAM-", `"partitions": 9`)
	c.expect(0, "analyze --config= shop/topology.txt", "<application.id>")
	c.expect(0, "provision", "User:clerk", "--transactional-id")
	if strings.Contains(c.expect(0, "provision --exactly-once=false").stdout, "--transactional-id") {
		t.Error("the flag does not win")
	}
	c.expect(0, "diff shop/topology.txt new.txt", "shop-KSTREAM-")
	c.expect(1, "diff --fail-on breaking shop/topology.txt new.txt")

	_, fragment, _ := strings.Cut(c.expect(0, "link shop/topology.txt new.txt", "https://example.org/t/#").stdout, "#")
	if l, err := link.Read(strings.TrimSpace(fragment)); err != nil || l.Settings.Partitions["*"] != 7 || l.Old == "" || l.Old == l.Main {
		t.Errorf("%+v, %v", l, err)
	}
	c.write("topolens.yaml", "aplications: []\n")
	c.expect(2, "analyze new.txt", "topolens.yaml: line 1: unknown key")
}

func TestDiffFailsOnCautionIfAsked(t *testing.T) {
	pair := []string{"testdata/changes/input-added.old.txt", "testdata/changes/input-added.new.txt"}
	lenient := topolens(t, "", append([]string{"diff"}, pair...)...)
	strict := topolens(t, "", append([]string{"diff", "--fail-on", "caution"}, pair...)...)
	if lenient.code != 0 || strict.code != 1 {
		t.Errorf("it exits with %d and %d", lenient.code, strict.code)
	}
}

// company creates count applications that have all changed since main. Their earlier versions are also in old/.
func company(tb testing.TB, count, nodes int) checkout {
	c := newCheckout(tb)
	listed := "applications:\n"
	texts := make([]string, count)
	for i := range texts {
		texts[i] = synthetic.OfSize(nodes, uint64(i+1))
		listed += fmt.Sprintf("- {id: app%d.x, descriptions: new/%d.txt, partitions: 6}\n", i, i)
		c.write(fmt.Sprintf("old/%d.txt", i), texts[i])
		c.write(fmt.Sprintf("new/%d.txt", i), texts[i])
	}
	c.write("topolens.yaml", listed)
	c.commit()
	for i, text := range texts {
		c.write(fmt.Sprintf("new/%d.txt", i), strings.ReplaceAll(synthetic.Edited(text), "sums-1", "totals-1"))
	}
	return c
}

func TestTheCommentKeepsWithinItsLimit(t *testing.T) {
	c := company(t, 60, 200)
	comment := c.expect(1, "check --base main --format markdown --page https://example.org/", "```mermaid", "topolens accept").stdout
	if strings.Contains(comment, "has no room for") && strings.Contains(comment, "Open both versions") {
		t.Error("a link has taken the room of an application that fails")
	}
	if len(comment) > format.MostCommentBytes || strings.Count(comment, "```")%2 != 0 {
		t.Errorf("it has %d bytes and %d fences", len(comment), strings.Count(comment, "```"))
	}
	if visible := fixture.OutsideDetails(comment); len(strings.Fields(visible)) > 250 || !strings.Contains(visible, "What to do") {
		t.Errorf("it has %d words outside <details>:\n%s", len(strings.Fields(visible)), visible)
	}
}

// BenchmarkCheck reports check's time as a ratio to the time of analyze and diff on the same files, on all cores and on one core.
func BenchmarkCheck(b *testing.B) {
	const count = 100
	c := company(b, count, 500)
	timed := func(cores int, do func()) time.Duration {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		start := time.Now()
		do()
		return time.Since(start)
	}
	check := func() { c.expect(1, "check --base main") }
	var apart, onOne, onAll time.Duration
	for b.Loop() {
		apart += timed(1, func() {
			for i := range count {
				flags := fmt.Sprintf(" --config= --app-id app%d.x --partitions 6 ", i)
				c.expect(0, "analyze"+flags+fmt.Sprintf("new/%d.txt", i))
				c.expect(1, "diff"+flags+fmt.Sprintf("old/%d.txt new/%d.txt", i, i))
			}
		})
		onOne += timed(1, check)
		onAll += timed(0, check)
	}
	b.ReportMetric(float64(onAll)/float64(b.N), "ns/op")
	b.ReportMetric(float64(onOne)/float64(apart), "ratio-on-one-core")
	b.ReportMetric(float64(onAll)/float64(apart), "ratio-on-all")
}
