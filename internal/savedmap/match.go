package savedmap

import (
	"cmp"
	"slices"
	"strings"

	"topolens/internal/identity"
	"topolens/internal/util/order"
	"topolens/workspace"
)

type candidate = identity.Candidate[*workspace.Application]

// directory finds the applications that match or may match an arrival. Package identity does the matching.
// The directory adds what only a map has: sites, file names used as ids, and ids that the user has changed.
type directory struct {
	index identity.Index[*workspace.Application]
	// byName has each application under its current id, and under the id that it was read with.
	byName map[string][]*workspace.Application
	// subjects lacks the applications that have been replaced.
	subjects map[*workspace.Application]identity.Subject
}

func newDirectory(apps []*workspace.Application) *directory {
	d := &directory{byName: map[string][]*workspace.Application{}, subjects: map[*workspace.Application]identity.Subject{}}
	for _, app := range apps {
		d.add(app)
	}
	return d
}

func (d *directory) add(app *workspace.Application) {
	subject := identity.Of(app)
	subject.Path = cmp.Or(app.ReadAs, inPlaceOfPath(app))
	d.subjects[app] = subject
	if subject.HasTopology() {
		d.index.Add(app, subject)
	}
	d.byName[app.ID] = append(d.byName[app.ID], app)
	if subject.ID != "" && app.ReadAs != "" && app.ReadAs != app.ID {
		d.byName[app.ReadAs] = append(d.byName[app.ReadAs], app)
	}
}

func (d *directory) replace(old, updated *workspace.Application) {
	delete(d.subjects, old)
	d.add(updated)
}

// inPlaceOfPath returns a placeholder that matches no file's path.
// Only a pasted text has a blank path, because it could come from any application.
func inPlaceOfPath(app *workspace.Application) string { return "\x00" + app.ID }

// find lists each candidate once, the strongest first.
func (d *directory) find(arrival *workspace.Application) []candidate {
	subject := identity.Of(arrival)
	subject.Path = inPlaceOfPath(arrival)
	if arrival.Origin.IsText {
		subject.Path = fileOf(arrival)
	}
	found := d.namesakes(arrival, subject)
	if subject.HasTopology() {
		found = append(found, d.index.Find(subject)...)
	}
	order.Sort(found, identity.StrongestFirst)
	isListed := map[*workspace.Application]bool{}
	return slices.DeleteFunc(found, func(c candidate) bool {
		_, isCurrent := d.subjects[c.Item]
		isRepeat := isListed[c.Item]
		isListed[c.Item] = true
		return isRepeat || !isCurrent || !mayShareSite(arrival, c.Item)
	})
}

// namesakes matches the applications that have the arrival's name. A file name used as the id is only as strong as a path.
func (d *directory) namesakes(arrival *workspace.Application, subject identity.Subject) (found []candidate) {
	if isNamedAfterFile(arrival) && subject.Path == "" {
		return nil
	}
	subject.Path = arrival.ID
	for _, known := range d.byName[arrival.ID] {
		// Two files are compared by their full paths instead.
		if isNamedAfterFile(arrival) && known.IDIsLabel && known.ReadAs != "" {
			continue
		}
		other := d.subjects[known]
		other.Path = arrival.ID
		if other.ID != "" {
			other.ID = arrival.ID
		}
		answer := identity.Match(subject, other)
		if answer.By != identity.ByID && subject.HasTopology() != other.HasTopology() {
			answer.Verdict = identity.Unsure
		}
		if answer.Verdict != identity.Different {
			found = append(found, candidate{Item: known, Answer: answer})
		}
	}
	return found
}

// mayShareSite is true if the sites are equal, or if a site is unknown because its file format has no sites.
func mayShareSite(arrival, known *workspace.Application) bool {
	isUnknown := arrival.Site == "" && arrival.Origin.HasNoSites || known.Site == "" && known.IDIsLabel && arrival.Origin.IsText
	return isUnknown || arrival.Site == known.Site
}

// earlierVersions finds the application that each arrival updates without a question: by UID, by id, or by path and a similar topology.
func earlierVersions(arrivals, known []*workspace.Application) map[*workspace.Application]*workspace.Application {
	pairs := identity.NewPairing(arrivals)
	pairs.TakeFirst(identity.ByKeys(known, uidKey))
	if len(pairs.Open()) == 0 {
		return pairs.Partners
	}
	d := newDirectory(known)
	found := map[*workspace.Application][]candidate{}
	for _, arrival := range pairs.Open() {
		found[arrival] = d.find(arrival)
	}
	sameBy := func(signs ...identity.Sign) identity.Search[*workspace.Application] {
		return func(arrival *workspace.Application) (apps []*workspace.Application) {
			for _, c := range found[arrival] {
				if c.Verdict == identity.Same && slices.Contains(signs, c.By) {
					apps = append(apps, c.Item)
				}
			}
			return apps
		}
	}
	for _, search := range []identity.Search[*workspace.Application]{
		sameBy(identity.ByID, identity.ByPath).Where(hasItsTitle),
		sameBy(identity.ByPath).Where(hasItsWholePath),
		sameBy(identity.ByID),
		sameBy(identity.ByPath),
	} {
		pairs.TakeFirst(search.Where(workspace.SameTopologies))
		pairs.TakeOnly(search)
	}
	return pairs.Partners
}

func hasItsTitle(arrival, known *workspace.Application) bool {
	return !isNamedAfterFile(arrival) && arrival.Title() == known.Title()
}

func hasItsWholePath(arrival, known *workspace.Application) bool {
	return strings.Contains(known.ReadAs, "/") && known.ReadAs == fileOf(arrival)
}

func isNamedAfterFile(arrival *workspace.Application) bool {
	return arrival.IDIsLabel && arrival.Origin.IsText
}

// fileOf is the path of a text that has just been read. It is blank for a pasted text, and for any other kind of file.
func fileOf(arrival *workspace.Application) string {
	if !arrival.Origin.IsText {
		return ""
	}
	return strings.ReplaceAll(arrival.Origin.File, `\`, "/")
}

// readAs returns the value of ReadAs for an application that has just been read.
func readAs(arrival *workspace.Application) string {
	if arrival.IDIsLabel || !arrival.Origin.IsText {
		return fileOf(arrival)
	}
	return arrival.ID
}
