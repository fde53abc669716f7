package format

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"topolens/grapher"
	"topolens/internal/input/graphdata"
	"topolens/internal/util/jsonfile"
	"topolens/internal/util/words"
	"topolens/report"
	"topolens/system"
	"topolens/workspace"
)

var unsafeInFileName = regexp.MustCompile(`[^\w.-]+|^\.`)

// Map writes the applications as json, edn or workspace, in one file; or as zip, in a file for each topology.
// The warning says what the format cannot hold.
func Map(m *system.Map, format string) (files []report.File, warning string, err error) {
	if format == "workspace" {
		applications := make([]*workspace.Application, len(m.Apps))
		for i, app := range m.Apps {
			applications[i] = app.Application
		}
		text, err := jsonfile.Indented(workspace.New(applications))
		return []report.File{{Name: "workspace.json", Text: text}}, "", err
	}
	graphs, clients := []graphdata.Topology{}, []string{}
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
			if g.IDIsLabel = app.IDIsLabel; len(app.Analyses) > 1 || a.Topology.Name != "" {
				g.PartOf = app.ID
			}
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
		text, err := jsonfile.Indented(graphs)
		return []report.File{{Name: "topologies.json", Text: text}}, warning, err
	case "edn":
		return []report.File{{Name: "topologies.edn", Text: graphdata.EDN(graphs)}}, warning, nil
	}
	taken := map[string]bool{}
	for i, g := range graphs {
		name := unsafeInFileName.ReplaceAllString(g.Topology, "_")
		for taken[strings.ToLower(name)] {
			name += "-" + strconv.Itoa(i+1)
		}
		taken[strings.ToLower(name)], files = true, append(files, report.File{Name: name + ".edn", Text: graphdata.EDN(graphs[i : i+1])})
	}
	return files, warning, nil
}
