package gate

import (
	"errors"
	"path"
	"slices"
	"strings"

	"topolens/internal/identity"
)

// pairing finds each application's earlier version, in any topolens.yaml.
// So an application whose id, folder or file changes is still compared, and does not pass as one removed application and one new
// application.
type pairing struct {
	*scope
	// apps are the applications that the head lists. gone are the base commit's applications that have no partner yet.
	apps []*Application
	gone []*listing
}

// listingKeys are the keys that show two listings to be the same application, from the most certain to the least certain.
var listingKeys = []func(*listing) []string{
	func(l *listing) []string { return []string{l.project.Path + "\x00" + l.title()} },
	func(l *listing) []string { return []string{l.project.Path + "\x00" + l.ID} },
	func(l *listing) (keys []string) {
		for _, file := range l.Descriptions {
			keys = append(keys, file+"\x00"+l.title())
		}
		return keys
	},
	// A copy of the application in another file, such as an example, must not hide a change to the original.
	func(l *listing) []string { return l.Descriptions },
	// A stage keeps its folder's name when the parent folder moves.
	func(l *listing) []string {
		return []string{path.Join(path.Base(l.project.folder()), path.Base(l.project.Path)) + "\x00" + l.title()}
	},
	func(l *listing) []string { return []string{l.title()} },
	func(l *listing) []string { return []string{l.ID} },
}

// pair lists the applications of the whole repository: first the head's applications in their order, and then the removed ones.
func (s *scope) pair() ([]*Application, error) {
	p := &pairing{scope: s}
	listed := s.head.listings()
	for _, entry := range listed {
		p.apps = append(p.apps, &Application{ID: entry.ID, Title: entry.title(), entry: entry})
	}
	if s.base == nil {
		return p.apps, nil
	}
	p.gone = s.base.listings()
	listedInBase := listedFiles(p.gone)
	p.gone = slices.DeleteFunc(p.gone, s.wasNeverChecked)
	for _, keysOf := range listingKeys {
		p.amongStages(keysOf)
		p.byKeys(keysOf)
	}
	isInScope := func(l *listing) bool { return s.isResponsibleFor(l.project) }
	hasUnpaired := slices.ContainsFunc(slices.Concat(p.unpaired(), p.gone), isInScope)
	if err := s.unreadable(hasUnpaired); err != nil {
		return nil, err
	}
	if hasUnpaired {
		if err := p.byLikeness(); err != nil {
			return nil, err
		}
	}
	earlier := p.unlistedVersions(p.unpaired(), s.base, listedInBase)
	for _, app := range p.apps {
		if app.oldEntry == nil {
			app.oldEntry = earlier[app.entry]
		}
	}
	p.findDroppedDescriptions(listedFiles(listed))
	later := p.unlistedVersions(p.gone, s.head, listedFiles(listed))
	for _, old := range p.gone {
		p.apps = append(p.apps, &Application{ID: old.ID, Title: old.title(), oldEntry: old, leftBehind: later[old]})
	}
	return p.apps, nil
}

// amongStages pairs listings by a key that several listings of the base commit share, as the stages of one application do.
// If all stages remain, it pairs the unchanged ones. If a stage is removed, nothing shows which one.
// It then picks a partner that shows a change, so that a wrong guess cannot hide a change.
func (p *pairing) amongStages(keysOf func(*listing) []string) {
	keyOf := func(l *listing) string { return strings.Join(keysOf(l), "\x01") }
	seekers := map[string]int{}
	for _, l := range p.unpaired() {
		seekers[keyOf(l)]++
	}
	candidates := map[string][]*listing{}
	for _, l := range p.gone {
		candidates[keyOf(l)] = append(candidates[keyOf(l)], l)
	}
	partners := map[*listing]*listing{}
	for _, app := range p.apps {
		key := keyOf(app.entry)
		stages := candidates[key]
		if app.oldEntry != nil || key == "" || len(stages) < 2 {
			continue
		}
		allStay := seekers[key] >= len(stages)
		if at := slices.IndexFunc(stages, func(old *listing) bool { return isUntouched(app.entry, old) == allStay }); at >= 0 {
			partners[app.entry] = stages[at]
			app.isGuessed = !allStay
			candidates[key] = slices.Delete(stages, at, at+1)
			seekers[key]--
		}
	}
	p.join(partners)
}

// findDroppedDescriptions keeps comparing a description that an entry no longer lists, as long as the file exists.
func (p *pairing) findDroppedDescriptions(listedInHead map[string]bool) {
	for _, app := range p.apps {
		if app.oldEntry == nil || len(app.entry.Descriptions) > 0 || len(app.oldEntry.Descriptions) == 0 {
			continue
		}
		if found := p.unlistedVersions([]*listing{app.oldEntry}, p.head, listedInHead)[app.oldEntry]; found != nil {
			app.entry = app.entry.with(p.head, found.Descriptions...)
			app.leftBehind = app.entry
		}
	}
}

// unpaired lists the head's applications that have no partner yet.
func (p *pairing) unpaired() (listings []*listing) {
	for _, app := range p.apps {
		if app.oldEntry == nil {
			listings = append(listings, app.entry)
		}
	}
	return listings
}

// join records the partners of some of the head's listings, and removes those partners from p.gone.
func (p *pairing) join(partners map[*listing]*listing) {
	taken := map[*listing]bool{}
	for _, app := range p.apps {
		if old := partners[app.entry]; old != nil {
			app.oldEntry = old
			taken[old] = true
		}
	}
	p.gone = slices.DeleteFunc(p.gone, func(old *listing) bool { return taken[old] })
}

func (p *pairing) byKeys(keysOf func(*listing) []string) {
	pairs := identity.NewPairing(p.unpaired())
	pairs.TakeFirst(identity.ByKeys(p.gone, keysOf))
	p.join(pairs.Partners)
}

// guessByTopology pairs listings whose topologies are similar. It skips listings that have no topology or are not loaded.
func guessByTopology(seekers, candidates []*listing) *identity.Pairing[*listing] {
	pairs := identity.NewPairing(withTopology(seekers))
	pairs.Guess(withTopology(candidates), func(l *listing) identity.Subject { return identity.Of(l.loaded.Application) })
	return pairs
}

func withTopology(listings []*listing) []*listing {
	return slices.DeleteFunc(slices.Clone(listings), func(l *listing) bool {
		return l.loaded.Application == nil || len(l.loaded.Topologies) == 0
	})
}

func (p *pairing) byLikeness() error {
	unpaired := p.unpaired()
	if len(unpaired) == 0 || len(p.gone) == 0 {
		return nil
	}
	if err := errors.Join(inParallel(unpaired, (*listing).load), InBase(inParallel(p.gone, (*listing).load))); err != nil {
		return err
	}
	pairs := guessByTopology(unpaired, p.gone)
	pairs.TakeFirst(identity.ByKeys(withTopology(p.gone), func(l *listing) []string { return identity.NodeKeys(l.loaded.Application) }))
	for _, app := range p.apps {
		app.isGuessed = app.isGuessed || pairs.Partners[app.entry] != nil
	}
	p.join(pairs.Partners)
	return nil
}

// unlistedVersions takes applications that only one version lists, and finds their descriptions in the other version: at the same path, or
// moved by this change. A file that the other version lists belongs to another application.
func (p *pairing) unlistedVersions(listings []*listing, other *Version, listedThere map[string]bool) map[*listing]*listing {
	files := map[*listing][]string{}
	var missing []*listing // one for each description that is not at its path
	owners := map[*listing]*listing{}
	isFound := map[string]bool{}
	for _, l := range listings {
		for _, file := range l.Descriptions {
			switch {
			case !p.isResponsibleFor(l.project):
			case !listedThere[file] && other.hasText(file):
				files[l] = append(files[l], file)
				isFound[file] = true
			default:
				one := l.with(l.version, file)
				missing = append(missing, one)
				owners[one] = l
			}
		}
	}
	var moved []*listing
	for _, file := range other.Touched {
		if len(missing) > 0 && !listedThere[file] && !isFound[file] && !missing[0].version.hasText(file) {
			moved = append(moved, missing[0].with(other, file))
		}
	}
	if len(moved) > 0 {
		// A file that is not a complete description stays unloaded, and matches nothing. judge reports the error if the file is listed.
		_ = inParallel(slices.Concat(missing, moved), (*listing).load)
		// An unlisted file may be a sample, so having the same processors is not enough for a match.
		partners := guessByTopology(missing, moved).Partners
		for _, one := range missing {
			if partner := partners[one]; partner != nil {
				files[owners[one]] = append(files[owners[one]], partner.Descriptions...)
			}
		}
	}
	versions := map[*listing]*listing{}
	for l, found := range files {
		versions[l] = l.with(other, found...)
	}
	return versions
}
