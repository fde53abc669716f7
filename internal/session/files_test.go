package session_test

import (
	"strings"
	"testing"

	"topolens/internal/analysis/compare"
	"topolens/internal/session"
	"topolens/internal/testkit/fixture"
)

// According to truth.json, fares has one failure, which is in pod-a.log, and a lag of 3,002.
func TestFilesThatComeOneByOneAddUp(t *testing.T) {
	tab := newTab(t, session.Analyze)
	for _, f := range filesAt(t, fares+"pod-a.log", fares+"pod-b.log", fares+"lag.txt") {
		tab.drop(f)
	}
	if failures, lag := tab.headline("Failure"), tab.headline("Lag"); tab.mode != session.Running || failures != "1" || lag != "3,002" {
		t.Errorf("%s: %s failures, and a lag of %s", tab.mode, failures, lag)
	}
}

func TestRemovingTheOnlyLogLeavesNothingOfIt(t *testing.T) {
	tab := newTab(t, session.Running)
	tab.drop(filesAt(t, fares+"pod-a.log")...)
	tab.remove("pod-a.log")
	if tab.answer() != "nothing" || tab.id() != "" || tab.box() != "" || len(tab.files()) > 0 {
		t.Errorf("%+v", tab.last.Inputs)
	}
}

func TestAnotherApplicationBringsNothingOfTheFirst(t *testing.T) {
	alone := newTab(t, session.Running)
	alone.drop(filesAt(t, large+"*")...)

	tab := newTab(t, session.Running)
	tab.drop(filesAt(t, fares+"*")...)
	tab.set("figure:zones", "2")
	tab.drop(filesAt(t, large+"*")...)
	send(tab, (*session.Session).Decide, tab.last.Offer.Decision)
	alone.set("figure:zones", "2")
	for _, label := range []string{"Failure", "Lag", "Input throughput", "Cost per month"} {
		if got, want := tab.headline(label), alone.headline(label); got != want || want == "" {
			t.Errorf("%s: got %q, want %q", label, got, want)
		}
	}
	if tab.id() != alone.id() || strings.Contains(tab.answer(), "--delete --topic fares") {
		t.Errorf("the id is %q, or a topic of fares is to be deleted", tab.id())
	}
}

func TestAnotherApplicationThatComesFileByFileLosesNone(t *testing.T) {
	tab := newTab(t, session.Running)
	first := filesAt(t, fares+"*")
	second := filesAt(t, large+"*")
	tab.drop(first...)
	for _, f := range second {
		tab.drop(f)
	}
	alone := newTab(t, session.Running)
	alone.drop(second...)
	if got := len(tab.files()); got != len(first)+len(second) || tab.id() != alone.id() || tab.headline("Lag") != alone.headline("Lag") {
		t.Errorf("%d files, showing %q with a lag of %s", got, tab.id(), tab.headline("Lag"))
	}
}

func TestAListingThatWasDroppedOnAnalyzeCanBeTakenOutInRunning(t *testing.T) {
	tab := withText(t, fixture.Text(t, fares+"topology.txt"))
	tab.open(session.Running)
	without := tab.answer()
	tab.open(session.Analyze)
	tab.drop(filesAt(t, fares+"topics.txt")...)
	tab.open(session.Running)
	if tab.answer() == without {
		t.Fatal("the listing has changed nothing")
	}
	tab.remove("topics.txt")
	expectSame(t, tab.answer(), without)
}

func TestAChosenIDAndAProjectOutlastAReload(t *testing.T) {
	tab := newTab(t, session.Running)
	tab.drop(filesAt(t, fares+"lag.txt", eos+"members.txt")...)
	tab.set("app-id", "ledger")
	before := tab.answer()
	tab.reload()
	expectSame(t, tab.answer(), before)

	tab = newTab(t, session.Analyze)
	tab.drop(file{"topolens.yaml", project})
	tab.reload()
	tab.drop(filesAt(t, fares+"topology.txt")...)
	if got := tab.last.Inputs.Fields["partitions:fares.events"].InForce; got.Value != "12" || got.From != session.FromProject {
		t.Errorf("%+v", got)
	}
}

func TestCompareKnowsTheReadersThatAProjectLists(t *testing.T) {
	clean := fixture.Text(t, "testdata/forms/clean.txt")
	tab := newTab(t, session.Compare)
	tab.drop(file{"shop.txt", clean})
	tab.paste(strings.ReplaceAll(clean, "shop.spend", "shop.totals"))
	verdict := func() compare.Verdict { return ask(tab, (*session.Session).Compare, session.Frame{}).Result.Verdict }
	if verdict() == compare.Breaking {
		t.Fatal("nobody is known to read the output")
	}
	tab.drop(file{"topolens.yaml", "version: 1\napplications:\n- {id: shop, descriptions: shop.txt}\n- {id: mailer, reads: shop.spend}\n"})
	if verdict() != compare.Breaking {
		t.Errorf("mailer reads the dropped output, and the verdict is %s", verdict())
	}
}
