package gate

import (
	"regexp"
	"slices"
	"strings"

	"topolens/input/config"
)

// stepNumbers are those in a message, which shift with any edit.
var stepNumbers = regexp.MustCompile(`#\d+|\d{10}`)

// toldByMessage are the kinds of which the stores and topics do not say how much changes.
var toldByMessage = []string{"partitions-changed", "store-kind-changed", "error-added", "site-changed", "store-rekeyed", "store-rewired", "output-still-read", "input-resized"}

func changeOf(a *config.Acceptance) string {
	detail := ""
	if len(a.Stores)+len(a.Topics) == 0 || slices.Contains(toldByMessage, a.Rule) {
		detail = stepNumbers.ReplaceAllString(strings.Join(strings.Fields(a.What), " "), "#")
	}
	return strings.Join(slices.Concat([]string{a.Application, a.Rule, detail}, a.Stores, []string{""}, slices.Sorted(slices.Values(a.Topics))), "\x00")
}

func (app *Application) acceptanceOf(change Item) *config.Acceptance {
	return &config.Acceptance{Application: app.Title, Rule: change.Kind, Stores: change.Stores, Topics: change.Topics, What: change.Message}
}

// Acceptances would accept each change that fails. They lack their reason, base and date.
func (r *Result) Acceptances() (all []*config.Acceptance) {
	for _, app := range r.Applications {
		for _, change := range app.Changes {
			if change.Fails {
				all = append(all, app.acceptanceOf(change))
			}
		}
	}
	return all
}

// latest has, for each change and each store or topic, when the base last accepted something about it.
type latest map[string]string

func subjectsOf(a *config.Acceptance) []string {
	subjects := []string{changeOf(a)}
	for _, name := range slices.Concat(a.Stores, a.Topics) {
		subjects = append(subjects, a.Application+"\x00\x00"+name)
	}
	return subjects
}

func (l latest) before(a *config.Acceptance) (date string, isKnown bool) {
	for _, subject := range subjectsOf(a) {
		if last, has := l[subject]; has {
			date, isKnown = max(date, last), true
		}
	}
	return date, isKnown
}

// NotBefore is the date that an entry must be later than, or blank.
func (r *Result) NotBefore(a *config.Acceptance) string {
	date, _ := r.latest.before(a)
	return date
}

// accept uses only the entries that are later than all that the base has about the same thing. The others were for an
// earlier merge, and so the same loss fails again. That needs no commit, and so outlasts a rebase and a squash.
func (r *Result) accept(head Version, base *Version) {
	if base == nil {
		return
	}
	r.latest = latest{}
	for _, a := range base.Accepted {
		for _, subject := range subjectsOf(a) {
			r.latest[subject] = max(r.latest[subject], a.Date)
		}
	}
	open := map[string][]*config.Acceptance{}
	var fresh, spent []*config.Acceptance
	for _, a := range head.Accepted {
		if last, isKnown := r.latest.before(a); isKnown && a.Date <= last {
			spent = append(spent, a)
		} else {
			open[changeOf(a)], fresh = append(open[changeOf(a)], a), append(fresh, a)
		}
	}
	used := map[*config.Acceptance]bool{}
	for _, app := range r.Applications {
		for i, change := range app.Changes {
			if id := changeOf(app.acceptanceOf(change)); len(open[id]) > 0 {
				app.Changes[i].Accepted, used[open[id][0]], open[id] = open[id][0].Reason, true, open[id][1:]
			}
		}
	}
	r.noteAcceptances(slices.DeleteFunc(fresh, func(a *config.Acceptance) bool { return used[a] }), spent)
}
