package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"topolens/internal/host/disk"
	"topolens/internal/input/config"
	"topolens/internal/testkit/fixture"
)

// counting returns a description that counts one topic in a store, and writes to another topic.
func counting(input, store, output string) string {
	return fmt.Sprintf(`Topologies:
   Sub-topology: 0
    Source: source (topics: [%s])
      --> count
    Processor: count (stores: [%s])
      --> sink
      <-- source
    Sink: sink (topic: %s)
      <-- count
`, input, store, output)
}

func entry(id, description, more string) string {
	return fmt.Sprintf("- {id: %s, descriptions: %s, partitions: 6%s}\n", id, description, more)
}

func (c checkout) replace(file, old, updated string) {
	c.Helper()
	text, err := disk.ReadText(file)
	if err != nil || !strings.Contains(text, old) {
		c.Fatalf("%s lacks %q: %v", file, old, err)
	}
	c.write(file, strings.ReplaceAll(text, old, updated))
}

// expectIn runs a command in a folder, as the job for that folder does.
func (c checkout) expectIn(folder string, code int, command string, texts ...string) outcome {
	c.Helper()
	top, _ := os.Getwd()
	c.Chdir(filepath.Join(top, folder))
	defer c.Chdir(top)
	return c.expect(code, command, texts...)
}

// monorepo has the application mail at the top. shop and billing are in folders with their own topolens.yaml.
// billing reads the output of shop.
func monorepo(t *testing.T) checkout {
	c := newCheckout(t)
	c.write("topolens.yaml", "applications:\n"+entry("mail", "mail.txt", ""))
	c.write("mail.txt", counting("letters", "sent", "receipts"))
	c.write("shop/topolens.yaml", "applications:\n"+entry("shop", "topology.txt", ""))
	c.write("shop/topology.txt", counting("orders", "totals", "sales"))
	c.write("billing/topolens.yaml", "applications:\n"+entry("billing", "topology.txt", ""))
	c.write("billing/topology.txt", counting("sales", "owed", "invoices"))
	c.commit()
	c.git("checkout -b change")
	return c
}

const checkMain = "check --base main"

func TestAFolderAndItsIDAreRenamed(t *testing.T) {
	c := monorepo(t)
	c.git("mv billing accounts")
	c.expectIn("accounts", 0, checkMain, "1 unchanged")
	c.expectIn("shop", 0, checkMain, "Compared 1 application with")
	c.replace("accounts/topolens.yaml", "id: billing", "id: accounts")
	for _, folder := range []string{"accounts", "shop", "."} {
		c.expectIn(folder, 1, checkMain, "prefix-changed")
	}
	c.write("accounts/topology.txt", counting("sales", "debts", "statements"))
	c.expectIn("accounts", 1, checkMain+" --format markdown", "prefix-changed", "The match is a guess")
	c.expectIn("shop", 0, "accept --base main --reason meant")
	for _, folder := range []string{"accounts", "shop", "."} {
		c.expectIn(folder, 0, checkMain, "accepted")
	}
}

func TestJoiningTwoFiles(t *testing.T) {
	c := monorepo(t)
	c.git("rm shop/topolens.yaml")
	c.write("topolens.yaml", "applications:\n"+entry("mail", "mail.txt", "")+entry("shop", "shop/topology.txt", ""))
	c.expect(0, checkMain, "2 unchanged")
	c.replace("topolens.yaml", "topology.txt, partitions: 6", "topology.txt, partitions: 12")
	c.expect(1, checkMain, "partitions-changed")
	c.write("topolens.yaml", "applications:\n"+entry("mail", "mail.txt", "")+entry("store", "shop/topology.txt", ""))
	c.expect(1, checkMain, "prefix-changed")
}

func TestSplittingAFile(t *testing.T) {
	c := monorepo(t)
	c.write("topolens.yaml", "applications: []\n")
	c.write("mail/topolens.yaml", "applications:\n"+entry("mail", "topology.txt", ", fail-on: off"))
	c.git("mv mail.txt mail/topology.txt")
	for _, folder := range []string{".", "mail"} {
		if o := c.expectIn(folder, 0, checkMain, "1 unchanged"); strings.Contains(o.stdout, "application-removed") {
			t.Errorf("in %s, an application that only moved is called removed:\n%s", folder, o.stdout)
		}
	}
	c.replace("mail/topolens.yaml", "id: mail", "id: post")
	c.expect(1, checkMain, "prefix-changed", "mail/topology.txt:1")
	c.expectIn("mail", 1, checkMain, "prefix-changed", " topology.txt:1")
	c.expectIn("shop", 0, checkMain, "1 unchanged")
}

func TestANewFileDoesNotHideTheOneThatTheJobRead(t *testing.T) {
	c := monorepo(t)
	c.write("mail.txt", counting("letters", "posted", "receipts"))
	c.write("job/topolens.yaml", "applications:\n"+entry("mail", "../mail.txt", ", fail-on: off"))
	c.expectIn("job", 1, checkMain, "store-renamed")
}

func TestADeletedFileStillHolds(t *testing.T) {
	c := monorepo(t)
	c.git("rm billing/topolens.yaml")
	c.expect(0, checkMain, "application-removed", "still exists")
	c.write("billing/topology.txt", counting("sales", "debts", "invoices"))
	for _, folder := range []string{".", "billing", "shop"} {
		c.expectIn(folder, 1, checkMain, "store-renamed")
	}
	c.git("mv billing/topology.txt elsewhere.txt")
	c.expect(1, checkMain+" --format github", "::error file=elsewhere.txt", "store-renamed")
	c.git("rm -f elsewhere.txt")
	c.expect(0, checkMain+" --format sarif", "application-removed", `"uri": "topolens.yaml"`)
	c.git("reset --hard", "rm -r shop")
	c.expect(1, checkMain, "output-still-read", "billing")
}

func TestARenamedConfigFile(t *testing.T) {
	c := monorepo(t)
	c.git("checkout main", "mv shop/topolens.yaml shop/production.yaml", "commit -m rename", "checkout -B change")
	c.git("mv shop/production.yaml shop/live.yaml")
	c.expect(0, checkMain+" --config shop/live.yaml", "1 unchanged")
	c.replace("shop/live.yaml", "id: shop", "id: store")
	c.expect(1, checkMain+" --config shop/live.yaml --format github", "::error file=shop/topology.txt", "prefix-changed")
}

func TestASparseCheckoutDeletesNothing(t *testing.T) {
	c := monorepo(t)
	c.git("sparse-checkout set shop")
	c.expectIn("shop", 0, checkMain, "Compared 1 application with")
	c.replace("shop/topology.txt", "sales", "revenue")
	c.expectIn("shop", 1, checkMain, "output-still-read", "“billing”")
}

func TestADescriptionMovesAsItIsFirstListed(t *testing.T) {
	c := newCheckout(t)
	c.write("src/test/topology.txt", counting("orders", "totals", "sales"))
	c.commit()
	c.git("checkout -b change", "mv src/test/topology.txt shop.txt")
	c.expect(0, "init --app-id shop shop.txt")
	c.expect(0, checkMain, "1 unchanged")
	c.write("shop.txt", counting("orders", "sums", "revenue"))
	c.expect(1, checkMain, "store-renamed")
}

func TestADescriptionThatNothingListsIsMentioned(t *testing.T) {
	c := monorepo(t)
	c.write("search/topology.approved", counting("queries", "popular", "trends"))
	c.write("docs/example.md", "It prints:\n\n"+counting("a", "b", "c"))
	if o := c.expect(0, checkMain+" --format markdown", "`search/topology.approved` contains"); strings.Contains(o.stdout, "example.md") {
		t.Error("a page that quotes a description is taken for one")
	}
	if o := c.expectIn("shop", 0, checkMain); strings.Contains(o.stdout, "not-listed") {
		t.Error("the job of another folder mentions it too")
	}
	c.commit()
	c.expect(0, checkMain, "not-listed")
}

// withBase commits the setting base on main, and then checks out a branch that renames a store.
func withBase(t *testing.T, base string) checkout {
	c := newCheckout(t)
	c.commit()
	c.write("topolens.yaml", "base: "+base+"\napplications:\n"+entry("shop", "shop.txt", ""))
	c.write("shop.txt", counting("orders", "totals", "sales"))
	c.git("checkout -B " + strings.TrimPrefix(base, "origin/"))
	c.commit()
	c.git("checkout -b change")
	c.write("shop.txt", counting("orders", "sums", "sales"))
	c.commit()
	return c
}

func TestAChangeCannotChooseItsBase(t *testing.T) {
	for _, trunk := range []string{"main", "develop"} {
		for _, setting := range []string{"base: HEAD\n", "base: change\n", "base: HEAD~0\n", ""} {
			c := withBase(t, trunk)
			c.replace("topolens.yaml", "base: "+trunk+"\n", setting)
			c.expect(1, "check", "store-renamed", "with “"+trunk+"”", "gate-loosened")
			c.commit()
			c.expect(1, "check", "store-renamed")
			c.git("checkout --detach")
			c.expect(1, "check", "store-renamed")
			c.expect(0, "check --base HEAD", "1 unchanged")
			c.git("checkout "+trunk, "merge change", "checkout change")
			c.expect(0, "check")
		}
	}
}

func TestAChangeCannotHideItsBaseInAClone(t *testing.T) {
	c := withBase(t, "origin/main")
	c.replace("topolens.yaml", "base: origin/main\n", "")
	c.commit()
	c.git("checkout main")
	origin, _ := os.Getwd()
	for options, code := range map[string]int{"": 1, "--single-branch": 2, "--depth 1": 2} {
		t.Chdir(origin)
		c.cloneOfThis(options + " -b change")
		c.expect(code, "check")
		c.expect(0, "check --no-base", "no base commit")
	}
}

func TestAReleaseBranchHasItsOwnBase(t *testing.T) {
	c := withBase(t, "main")
	c.git("checkout -b release")
	c.replace("topolens.yaml", "base: main", "base: release")
	c.commit()
	c.git("checkout -b fix")
	// A branch with no commit of its own may be a CI job's copy of a pull request that names itself as the base.
	c.expect(1, "check", "with “main”")
	c.write("README", "fixed")
	c.git("add README")
	c.expect(0, "check", "with “release”")
	c.commit()
	c.expect(0, "check", "with “release”")
	c.git("checkout --detach main", "merge --no-ff --message=merge release")
	c.expect(1, "check", "with “main”")
}

func TestARepositoryWithNoBase(t *testing.T) {
	c := broken(t)
	c.expect(0, "check", "no base commit")
	c.replace("topolens.yaml", "version: 1", "base: HEAD")
	c.expect(1, "check", "with “main”")
	c.replace("topolens.yaml", "base: HEAD", "base: main")
	c.expect(1, "check", "with “main”")
}

func TestAChangeCannotLowerItsLevel(t *testing.T) {
	c := withBase(t, "main")
	c.replace("topolens.yaml", "partitions: 6", "partitions: 6, fail-on: off")
	c.expect(1, "check", "store-renamed", "takes effect after the merge")
	c.expect(0, "check --fail-on off")
}

// accepted checks out a branch that renames a store, and accepts that change.
func accepted(t *testing.T) checkout {
	c := withBase(t, "main")
	c.expect(0, "accept --reason meant")
	c.commit()
	return c
}

func TestAnAcceptanceOutlastsARebaseAndASquash(t *testing.T) {
	c := accepted(t)
	c.git("checkout main", "commit --allow-empty -m other", "checkout change", "rebase main", "reset --soft main", "commit -m squashed")
	c.expect(0, "check", "Accepted: 1 change")
	c.git("checkout main", "merge --squash change", "commit -m merged", "checkout change")
	c.expect(0, "check", "Accepted: 1 change")
}

func TestARevertedAcceptanceDoesNotHoldAgain(t *testing.T) {
	for merge, revert := range map[string]string{"--squash": "HEAD", "--no-ff --no-commit": "-m 1 HEAD"} {
		c := accepted(t)
		c.git("checkout main", "merge change "+merge, "commit -m merged", "revert --no-edit "+revert)
		if merge == "--squash" {
			c.git("checkout change")
			c.expect(1, "check", "store-renamed")
		}
		c.git("checkout -b again main", "revert --no-edit HEAD")
		c.expect(1, "check", "store-renamed", "reverted")
		origin, _ := os.Getwd()

		c.cloneOfThis("--depth 1 -b main")
		c.git("fetch --depth 2 origin again", "checkout FETCH_HEAD")
		c.followAdvice(c.expect(2, "check --base origin/main", "reverted").stderr)
		c.expect(1, "check --base origin/main", "store-renamed")

		t.Chdir(origin)
		c.expect(0, "accept --reason again")
		c.expect(0, "check", "Reason: again")
	}
}

func TestAJobFetchesTheHistoryThatAnAcceptanceNeeds(t *testing.T) {
	for then, code := range map[string]int{"commit --allow-empty -m other": 0, "cherry-pick change": 1} {
		c := accepted(t)
		c.git("checkout main", then, "rm --ignore-unmatch topolens.accepted.yaml")
		for range 4 {
			c.commit()
		}
		c.git("checkout -B change main", "checkout change@{1} -- .")
		c.commit()
		c.cloneOfThis("--depth 1 -b change")
		c.expect(code, "ci gitlab --base main --comment=false", "store-renamed")
	}
}

// The file was written when acceptances were matched by their message. It has an entry for each rule that was matched that way.
func TestAcceptancesWithNoFactsKeepTheirMeaning(t *testing.T) {
	stored := fixture.Path("testdata/stored/accepted-by-message")
	c := newCheckout(t)
	use := func(version string) {
		c.git("rm -rfq --ignore-unmatch .")
		if err := os.CopyFS(".", os.DirFS(filepath.Join(stored, version))); err != nil {
			t.Fatal(err)
		}
		if text, _ := disk.ReadText(filepath.Join(stored, config.AcceptedName)); version != "base" {
			c.write(config.AcceptedName, text)
		}
		c.commit()
	}
	use("base")
	c.git("checkout -b change")
	use("accepted")
	if o := c.expect(0, checkMain); strings.Contains(o.stdout, "unused-entry") {
		t.Errorf("an entry matches nothing:\n%s", o.stdout)
	}
	use("other")
	o := c.expect(1, checkMain)
	for _, rule := range []string{
		"partitions-changed", "store-kind-changed", "error-added", "site-changed", "store-rekeyed", "store-rewired", "output-still-read",
		"input-resized", "prefix-changed", "route-added", "steps-rewired", "sub-topologies-renumbered", "group-refuses", "input-added",
	} {
		if !strings.Contains(o.stdout, "fails: "+rule) || strings.Contains(o.stdout, "accepted: "+rule) {
			t.Errorf("the acceptance of %s holds for another change", rule)
		}
	}
}

func TestRollingDeploys(t *testing.T) {
	c := monorepo(t)
	c.replace("mail.txt", "[letters]", "[letters, parcels]")
	c.expect(0, checkMain, "PASSES: You can merge, but “mail” cannot use a rolling deploy")
	comment := c.expect(0, checkMain+" --format markdown").stdout
	if first, _, _ := strings.Cut(comment, "\n"); !strings.Contains(first, "do not use a rolling deploy") {
		t.Errorf("the first line is %q", first)
	}
	c.write("old.md", counting("letters", "sent", "receipts"))
	c.expect(0, "diff old.md mail.txt")
	c.replace("topolens.yaml", "applications:", "defaults: {rolling-deploy: true}\napplications:")
	c.expect(1, "diff old.md mail.txt", "must stop all instances")
	c.expect(1, "diff --fail-on breaking old.md mail.txt", "must stop all instances")
	c.expect(0, "diff --fail-on off old.md mail.txt")
	c.expect(1, checkMain, "cannot-roll", "Stop every instance")
	c.expect(0, "accept --base main --reason weekend", "Accepted 1 change")
	c.expect(0, checkMain, "cannot use a rolling deploy")

	c.write("mail.txt", counting("letters", "sent", "notices"))
	c.expect(0, "diff old.md mail.txt")
	c.expect(0, checkMain+" --format markdown", "✅ Topolens: the check passes\n")
}

func TestAShorterRetentionBreaks(t *testing.T) {
	c := monorepo(t)
	c.replace("topolens.yaml", "partitions: 6", "stores: {sent: 'window:7d'}")
	c.git("checkout main", "commit -am window", "checkout -B change")
	c.replace("topolens.yaml", "7d", "1h")
	c.expect(1, checkMain, "retention-shortened", "from 7d to 1h")
	c.replace("topolens.yaml", "1h", "30d")
	c.expect(0, checkMain, "retention-lengthened")
}

func TestCommandsAtOnceLoseNothing(t *testing.T) {
	const count = 12
	c := newCheckout(t)
	atOnce := func(command func(i int) string) {
		var all sync.WaitGroup
		for i := range count {
			all.Go(func() {
				if code := run(strings.Fields(command(i)), strings.NewReader(""), io.Discard, io.Discard); code != 0 {
					t.Errorf("%s exits with %d", command(i), code)
				}
			})
		}
		all.Wait()
	}
	old, updated := shifts(t)
	c.write("topology.txt", old)
	atOnce(func(i int) string { return fmt.Sprintf("init --app-id app%d.x topology.txt", i) })
	atOnce(func(i int) string { return fmt.Sprintf("ignore --app-id app%d.x --reason known generated-name", i) })
	if text, _ := disk.ReadText(config.Name); strings.Count(text, "id: app") != count || strings.Count(text, "reason: known") != count {
		t.Fatalf("an edit is lost:\n%s", text)
	}
	c.commit()
	c.write("topology.txt", updated)
	atOnce(func(i int) string { return fmt.Sprintf("accept --base main --reason reason%d", i) })
	c.expect(0, checkMain, fmt.Sprintf("Accepted: %d changes", 2*count))
	if files, _ := filepath.Glob("*"); len(files) != 4 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestAcceptWritesOnlyWhatCheckReads(t *testing.T) {
	c := withBase(t, "main")
	nearlyFull := "version: 1\n#" + strings.Repeat("x", 8<<20-100) + "\n"
	c.write(config.AcceptedName, nearlyFull)
	c.expect(2, "accept --reason meant", "nothing was written")
	c.expect(1, "check")

	reasons := []string{"a\n<<<<<<< b", "\xff\xfe", "a\u2028b\u0085c", "- x: #y\n\n  z", "a\r\nb", "\x1b[2J\u009b\u202e\nPASSES"}
	for _, reason := range reasons {
		c.write(config.AcceptedName, "")
		if code := run([]string{"accept", "--reason", reason}, strings.NewReader(""), io.Discard, io.Discard); code != 0 {
			t.Fatalf("accept exits with %d for %q", code, reason)
		}
		for _, format := range []string{"text", "markdown", "json"} {
			out := c.expect(0, "check --format "+format).stdout
			if strings.ContainsAny(out, "\x1b\r\u009b\u202e") || strings.Contains(out, "\nPASSES") {
				t.Errorf("%s has a control character of %q:\n%q", format, reason, out)
			}
		}
	}
}
