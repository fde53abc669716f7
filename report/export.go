package report

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"topolens/grapher"
	"topolens/internal/words"
	"topolens/system"
	"topolens/workspace"
)

// File is one file of an export.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

var unsafeInFileName = regexp.MustCompile(`[^\w.-]+|^\.`)

// ExportMap writes the applications as json, edn or workspace, in one file; or as zip, in a file for each topology.
// The warning says what the format cannot hold.
func ExportMap(m *system.Map, format string) (files []File, warning string, err error) {
	if format == "workspace" {
		applications := make([]*workspace.Application, len(m.Apps))
		for i, app := range m.Apps {
			applications[i] = app.Application
		}
		text, err := indented(workspace.New(applications))
		return []File{{"workspace.json", text}}, "", err
	}
	graphs, clients := []grapher.Topology{}, []string{}
	for _, app := range m.Apps {
		if len(app.Problems) > 0 {
			return nil, "", fmt.Errorf("in %s, %s; a graph cannot say so, so mend it or leave it out", words.Quote(app.ID), app.Problems[0])
		}
		if len(app.Analyses) == 0 {
			clients = append(clients, app.ID)
		}
		for _, a := range app.Analyses {
			g := grapher.New(a)
			g.Domain, g.Subdomain, g.Application = app.Domain, app.Subdomain, cmp.Or(app.Name, app.ID)
			g.IDIsLabel = app.IDIsLabel
			graphs = append(graphs, g)
		}
	}
	if len(graphs) == 0 {
		return nil, "", errors.New("there is no topology to export; only a workspace holds other clients")
	}
	if len(clients) > 0 {
		warning = "only a workspace holds clients that have no topology, so these are left out: " + words.QuoteList(clients)
	}
	if slices.ContainsFunc(m.Apps, func(app *system.App) bool { return app.Site != m.Apps[0].Site }) {
		warning = strings.TrimSuffix("this format has no sites, so topics and ids of one name on different sites become one; "+warning, "; ")
	}
	switch format {
	case "json":
		text, err := indented(graphs)
		return []File{{"topologies.json", text}}, warning, err
	case "edn":
		return []File{{"topologies.edn", grapher.EDN(graphs)}}, warning, nil
	}
	taken := map[string]bool{}
	for i, g := range graphs {
		name := unsafeInFileName.ReplaceAllString(g.Topology, "_")
		for taken[strings.ToLower(name)] {
			name += "-" + strconv.Itoa(i+1)
		}
		taken[strings.ToLower(name)], files = true, append(files, File{name + ".edn", grapher.EDN(graphs[i : i+1])})
	}
	return files, warning, nil
}
