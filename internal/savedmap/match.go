package savedmap

import (
	"path"
	"slices"
	"strings"

	"topolens/workspace"
)

// matcher finds, for each application that arrives, the one in the catalogue that it is a new version of.
type matcher struct {
	byUID map[string]*workspace.Application
	// byName has each under its id, under ReadAs, and under the name of that file.
	byName map[string][]*workspace.Application

	partners map[*workspace.Application]*workspace.Application // in both directions
	rivals   map[*workspace.Application][]*workspace.Application
}

func newMatcher(apps []*workspace.Application) *matcher {
	m := &matcher{map[string]*workspace.Application{}, map[string][]*workspace.Application{}, map[*workspace.Application]*workspace.Application{}, map[*workspace.Application][]*workspace.Application{}}
	for _, app := range apps {
		m.byUID[app.UID] = app
		for _, name := range slices.Compact([]string{app.ID, app.ReadAs, path.Base(app.ReadAs)}) {
			m.byName[name] = append(m.byName[name], app)
		}
	}
	return m
}

// match goes from the surest sign to the loosest, and gives no application two partners.
func (m *matcher) match(arrivals []*workspace.Application) {
	for _, find := range []func(*workspace.Application) []*workspace.Application{m.withUID, m.withIDAndText, m.withID, m.withPath, m.onAnySite, m.withFileName} {
		for _, app := range arrivals {
			if m.partners[app] != nil || m.rivals[app] != nil {
				continue
			}
			candidates := slices.DeleteFunc(find(app), func(known *workspace.Application) bool { return m.partners[known] != nil })
			// A file that has not changed is nothing new to the application that has its text.
			if same := those(candidates, func(known *workspace.Application) bool {
				return len(candidates) > 1 && workspace.SameTopologies(known, app)
			}); len(same) > 0 {
				candidates = same[:1]
			}
			if len(candidates) == 1 {
				m.partners[app], m.partners[candidates[0]] = candidates[0], app
			} else if len(candidates) > 1 {
				m.rivals[app] = candidates
			}
		}
	}
}

func those(apps []*workspace.Application, keep func(*workspace.Application) bool) []*workspace.Application {
	return slices.DeleteFunc(slices.Clone(apps), func(app *workspace.Application) bool { return !keep(app) })
}

func (m *matcher) withUID(app *workspace.Application) []*workspace.Application {
	if known := m.byUID[app.UID]; known != nil {
		return []*workspace.Application{known}
	}
	return nil
}

// withID takes a label for an id only if the topologies agree. Texts go by their files, unless they state an id.
func (m *matcher) withID(app *workspace.Application) []*workspace.Application {
	if app.IDIsLabel && app.Origin.IsText {
		return nil
	}
	return those(m.byName[app.ID], func(known *workspace.Application) bool {
		return known.ID == app.ID && known.Site == app.Site && mayBeOne(known, app)
	})
}

func (m *matcher) withIDAndText(app *workspace.Application) []*workspace.Application {
	return those(m.withID(app), func(known *workspace.Application) bool { return workspace.SameTopologies(known, app) })
}

// withPath finds one that was read from the same file, and had no id from it.
func (m *matcher) withPath(app *workspace.Application) []*workspace.Application {
	file := fileOf(app)
	if !strings.Contains(file, "/") {
		return nil
	}
	return those(m.byName[file], func(known *workspace.Application) bool { return known.ReadAs == file && mayBeItsFile(known, app) })
}

// onAnySite finds the id that a file with no sites states, also where the user has changed it since.
func (m *matcher) onAnySite(app *workspace.Application) []*workspace.Application {
	if app.IDIsLabel || !app.Origin.HasNoSites || app.Site != "" {
		return nil
	}
	return those(m.byName[app.ID], func(known *workspace.Application) bool {
		return (known.ID == app.ID || known.ReadAs == app.ID) && mayBeOne(known, app)
	})
}

// withFileName serves a file that comes without its folders, or with others above them.
func (m *matcher) withFileName(app *workspace.Application) []*workspace.Application {
	file := fileOf(app)
	if file == "" {
		return nil
	}
	ofThatFile := those(m.byName[path.Base(file)], func(known *workspace.Application) bool {
		return strings.HasSuffix("/"+file, "/"+known.ReadAs) || strings.HasSuffix("/"+known.ReadAs, "/"+file)
	})
	namesakes := those(m.byName[app.ID], func(known *workspace.Application) bool {
		return app.IDIsLabel && known.ID == app.ID && (known.ReadAs == "" || !known.IDIsLabel) && !slices.Contains(ofThatFile, known)
	})
	return those(append(ofThatFile, namesakes...), func(known *workspace.Application) bool { return mayBeItsFile(known, app) })
}

func fileOf(app *workspace.Application) string {
	if !app.Origin.IsText {
		return ""
	}
	return strings.ReplaceAll(app.Origin.File, `\`, "/")
}

func mayBeOne(known, app *workspace.Application) bool {
	return !known.IDIsLabel && !app.IDIsLabel || areAlike(known, app)
}

// mayBeItsFile is false if each has a real id of its own, or if the topologies are those of two applications.
func mayBeItsFile(known, app *workspace.Application) bool {
	return (known.IDIsLabel || app.IDIsLabel) && areAlike(known, app)
}

// areAlike goes by the topologies alone.
func areAlike(known, app *workspace.Application) bool {
	bare := func(a *workspace.Application) []*workspace.Application {
		return []*workspace.Application{{IDIsLabel: true, Topologies: a.Topologies}}
	}
	return workspace.Compare(bare(known), bare(app)) != workspace.Other
}
