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
var toldByMessage = []string{"partitions-changed", "store-kind-changed", "error-added", "site-changed", "store-rekeyed", "store-rewired", "output-still-read"}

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

// accept uses only the entries that the base does not have. One that it has was for an earlier merge, and so the same loss
// fails again. That needs no clock and no commit, and so outlasts a rebase and a squash.
func (r *Result) accept(head Version, base *Version) {
	if base == nil {
		return
	}
	earlier := map[[3]string]int{}
	for _, a := range base.Accepted {
		earlier[[3]string{changeOf(a), a.Base, a.Date}]++
	}
	open := map[string][]*config.Acceptance{}
	var fresh, spent []*config.Acceptance
	for _, a := range head.Accepted {
		if id := [3]string{changeOf(a), a.Base, a.Date}; earlier[id] > 0 {
			earlier[id], spent = earlier[id]-1, append(spent, a)
		} else {
			open[id[0]], fresh = append(open[id[0]], a), append(fresh, a)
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
