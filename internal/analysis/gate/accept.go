package gate

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/input/config"
)

// generatedNumber matches the number in a generated name, which can change with any edit of the topology.
var generatedNumber = regexp.MustCompile(`\d{10}`)

// stableFacts normalises facts, so that they are the same after a rebase, and whether or not a message has shortened them.
func stableFacts(facts []string) []string {
	const longest = 280
	var stable []string
	for _, fact := range facts {
		fact = strings.ToValidUTF8(fact[:min(len(fact), longest)], "")
		stable = append(stable, generatedNumber.ReplaceAllString(strings.Join(strings.Fields(fact), " "), "*"))
	}
	return stable
}

// placeKey identifies what an entry is about: its application, rule, stores and topics.
func placeKey(a *config.Acceptance) string {
	topics := slices.Sorted(slices.Values(a.Topics))
	return strings.Join(slices.Concat([]string{a.Application, a.Rule}, a.Stores, []string{""}, topics), "\x00")
}

// changeKey is placeKey plus the facts of the change. An entry without facts matches any facts.
func changeKey(a *config.Acceptance) string {
	if a.Facts == nil {
		return placeKey(a)
	}
	return placeKey(a) + "\x01" + strings.Join(stableFacts(a.Facts), "\x00")
}

func acceptanceOf(application string, change finding.Finding) *config.Acceptance {
	return &config.Acceptance{
		Application: application, Rule: change.Kind, Stores: change.Stores, Topics: change.Topics,
		Facts: stableFacts(change.Facts), What: change.Message,
	}
}

// Acceptances returns an entry for each change that fails. The caller must set the reason, the base and the date.
func (r *Result) Acceptances() (all []*config.Acceptance) {
	for _, app := range r.Applications {
		for _, change := range app.Changes {
			if change.Fails {
				all = append(all, acceptanceOf(app.Title, change.Finding))
			}
		}
	}
	return all
}

// acceptanceDates maps each change, store and topic to the date of the latest acceptance about it in the base commit.
type acceptanceDates map[string]string

func subjectsOf(a *config.Acceptance) []string {
	subjects := []string{changeKey(a)}
	for _, name := range slices.Concat(a.Stores, a.Topics) {
		subjects = append(subjects, a.Application+"\x00\x00"+name)
	}
	return subjects
}

func (l acceptanceDates) add(entries []*config.Acceptance) {
	for _, a := range entries {
		for _, subject := range subjectsOf(a) {
			l[subject] = max(l[subject], a.Date)
		}
	}
}

func (l acceptanceDates) before(a *config.Acceptance) (date string, isKnown bool) {
	for _, subject := range subjectsOf(a) {
		if last, has := l[subject]; has {
			date = max(date, last)
			isKnown = true
		}
	}
	return date, isKnown
}

// isExpired reports whether the base has had an entry about the same subject with the same date or a later date.
// Then the entry was for an earlier merge, and the same breaking change must fail again.
// Dates are used instead of commit ids, so that the rule still works after a rebase or a squash.
func (l acceptanceDates) isExpired(a *config.Acceptance) bool {
	last, isKnown := l.before(a)
	return isKnown && a.Date <= last
}

// NotBefore returns the date that a new entry must be later than, or blank.
func (r *Result) NotBefore(a *config.Acceptance) string {
	date, _ := r.latest.before(a)
	return date
}

// ledger assigns each acceptance in the head to at most one change.
type ledger struct {
	*scope
	// latest covers the whole base commit, and merged covers each of its folders.
	// reverted covers the entries that the base branch once had and no longer has.
	latest, reverted acceptanceDates
	merged           map[string]acceptanceDates
	// inBase has each entry of the base, by its change and its date.
	inBase map[[2]string]bool
	open   map[string][]*config.Acceptance // by changeKey
	folder map[*config.Acceptance]string
	used   map[*config.Acceptance]bool
	// searched has the commits from which the base branch's history has already been read.
	searched map[string]bool
}

// accept marks each change as accepted, with the reason from the entry that applies to it.
func (r *Result) accept(s *scope) error {
	if s.base == nil {
		return nil
	}
	l := newLedger(s)
	r.latest = l.latest
	for _, app := range r.Applications {
		for i, change := range app.Changes {
			entry, err := l.take(app, acceptanceOf(app.Title, change.Finding))
			if err != nil {
				return err
			}
			if entry != nil {
				app.Changes[i].Accepted = entry.Reason
			}
		}
	}
	r.noteAcceptances(l)
	return nil
}

func newLedger(s *scope) *ledger {
	l := &ledger{
		scope: s, latest: acceptanceDates{}, reverted: acceptanceDates{}, merged: map[string]acceptanceDates{},
		inBase: map[[2]string]bool{},
		open:   map[string][]*config.Acceptance{},
		folder: map[*config.Acceptance]string{}, used: map[*config.Acceptance]bool{}, searched: map[string]bool{},
	}
	for folder, entries := range s.base.Accepted {
		l.latest.add(entries)
		l.merged[folder] = acceptanceDates{}
		l.merged[folder].add(entries)
		for _, a := range entries {
			l.inBase[[2]string{changeKey(a), a.Date}] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(s.head.Accepted)) {
		for _, a := range s.head.Accepted[folder] {
			l.open[changeKey(a)] = append(l.open[changeKey(a)], a)
			l.folder[a] = folder
		}
	}
	return l
}

// isExpired compares dates only within the folders of the application and of the entry, because another stage may accept the same change at
// another time. An entry that was merged in any folder is expired, so it stays expired when it moves.
func (l *ledger) isExpired(a *config.Acceptance, folder string) bool {
	isInBase := l.inBase[[2]string{changeKey(a), a.Date}]
	return isInBase || l.reverted.isExpired(a) || l.merged[folder].isExpired(a) || l.merged[l.folder[a]].isExpired(a)
}

func (l *ledger) take(app *Application, wanted *config.Acceptance) (*config.Acceptance, error) {
	for _, entry := range slices.Concat(l.open[changeKey(wanted)], l.open[placeKey(wanted)]) {
		folder := cmp.Or(app.oldEntry, app.entry).project.folder()
		if l.used[entry] || l.isExpired(entry, folder) || !l.folderChecks(l.folder[entry], app) {
			continue
		}
		// A revert leaves no trace in the base commit's files, so only the history shows that this entry was merged before.
		if !l.searched[entry.Base] {
			reverted, err := l.base.Reverted(entry.Base)
			if err != nil {
				return nil, err
			}
			l.latest.add(reverted)
			l.reverted.add(reverted)
			l.searched[entry.Base] = true
		}
		if !l.isExpired(entry, folder) {
			l.used[entry] = true
			return entry, nil
		}
	}
	return nil, nil
}

// folderChecks reports whether the check in this folder covers the application, because accept writes its entries in that folder.
// Two folders may have applications with the same id, and an entry for one application must not apply to the other.
func (l *ledger) folderChecks(folder string, app *Application) bool {
	if app.oldEntry != nil && (folder == app.oldEntry.project.folder() || !l.remains[app.oldEntry.project.Path]) {
		return true
	}
	return folder == l.own.folder() || app.entry != nil && folder == app.entry.project.folder()
}
