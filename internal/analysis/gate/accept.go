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

// generatedNumber is Kafka's in a name, which shifts with any edit.
var generatedNumber = regexp.MustCompile(`\d{10}`)

// stableFacts are the same before and after a rebase, and whether or not a message has shortened them.
func stableFacts(facts []string) []string {
	const longest = 280
	var stable []string
	for _, fact := range facts {
		fact = strings.ToValidUTF8(fact[:min(len(fact), longest)], "")
		stable = append(stable, generatedNumber.ReplaceAllString(strings.Join(strings.Fields(fact), " "), "*"))
	}
	return stable
}

// placeKey is what an entry is about, as a key.
func placeKey(a *config.Acceptance) string {
	topics := slices.Sorted(slices.Values(a.Topics))
	return strings.Join(slices.Concat([]string{a.Application, a.Rule}, a.Stores, []string{""}, topics), "\x00")
}

// changeKey is placeKey with how it changes. An entry that has no facts at all holds for any.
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

// Acceptances would accept each change that fails. They lack their reason, base and date.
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

// acceptanceDates has, for each change and each store or topic, when the base last accepted something about it.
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

// isSpent is true of an entry that is no later than one that the base has had about the same thing.
// It was for an earlier merge, and so the same loss fails again. That needs no commit id, and so outlasts a rebase and a squash.
func (l acceptanceDates) isSpent(a *config.Acceptance) bool {
	last, isKnown := l.before(a)
	return isKnown && a.Date <= last
}

// NotBefore is the date that an entry must be later than, or blank.
func (r *Result) NotBefore(a *config.Acceptance) string {
	date, _ := r.latest.before(a)
	return date
}

// ledger hands out each of the head's entries to one change.
type ledger struct {
	*scope
	// latest is of the whole base, merged is of each of its folders, and reverted of the entries that it no longer has.
	latest, reverted acceptanceDates
	merged           map[string]acceptanceDates
	// inBase has each entry of the base, by its change and its date.
	inBase map[[2]string]bool
	open   map[string][]*config.Acceptance // by changeKey
	folder map[*config.Acceptance]string
	used   map[*config.Acceptance]bool
	// searched has the commits since which the base's history has been read.
	searched map[string]bool
}

// accept gives each change the reason of the entry that holds for it.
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

// isSpent goes by the dates only in the application's own folder, as another stage accepts the same change in its own time.
// An entry that has been merged in any folder is spent, so that it stays so when it moves.
func (l *ledger) isSpent(a *config.Acceptance, folder string) bool {
	isInBase := l.inBase[[2]string{changeKey(a), a.Date}]
	return isInBase || l.reverted.isSpent(a) || l.merged[folder].isSpent(a) || l.merged[l.folder[a]].isSpent(a)
}

func (l *ledger) take(app *Application, wanted *config.Acceptance) (*config.Acceptance, error) {
	for _, entry := range slices.Concat(l.open[changeKey(wanted)], l.open[placeKey(wanted)]) {
		folder := cmp.Or(app.oldEntry, app.entry).project.folder()
		if l.used[entry] || l.isSpent(entry, folder) || !l.speaksFor(l.folder[entry], app) {
			continue
		}
		// A revert leaves no trace in the base's files, so only the history shows that this entry has been merged before.
		if !l.searched[entry.Base] {
			reverted, err := l.base.Reverted(entry.Base)
			if err != nil {
				return nil, err
			}
			l.latest.add(reverted)
			l.reverted.add(reverted)
			l.searched[entry.Base] = true
		}
		if !l.isSpent(entry, folder) {
			l.used[entry] = true
			return entry, nil
		}
	}
	return nil, nil
}

// speaksFor is true of each folder whose check judges the application, as accept writes there.
// Two folders may each have an application of one id, and an entry for one must not hold for the other.
func (l *ledger) speaksFor(folder string, app *Application) bool {
	if app.oldEntry != nil && (folder == app.oldEntry.project.folder() || !l.remains[app.oldEntry.project.Path]) {
		return true
	}
	return folder == l.own.folder() || app.entry != nil && folder == app.entry.project.folder()
}
