package format

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/grapher"
	"topolens/internal/input/graphdata"
	"topolens/internal/util/jsonfile"
	"topolens/internal/util/words"
	"topolens/report"
	"topolens/system"
	"topolens/workspace"
)

var unsafeInFileName = regexp.MustCompile(`[^\w.-]+|^\.`)

// Map writes the applications as one json, edn or workspace file, or for zip as one file for each topology.
// The warning says what the format cannot represent.
func Map(m *system.Map, format string) (files []report.File, warning string, err error) {
	if format == "workspace" {
		applications := make([]*workspace.Application, len(m.Apps))
		for i, app := range m.Apps {
			applications[i] = app.Application
		}
		text, err := jsonfile.Indented(workspace.New(applications))
		return []report.File{{Name: "workspace.json", Text: text}}, "", err
	}
	var graphs []graphdata.Topology
	var clients []string
	for _, app := range m.Apps {
		if len(app.Problems) > 0 {
			const refusal = "in %s, %s. This format cannot mark a topology as incomplete, so fix the description or remove the application"
			return nil, "", fmt.Errorf(refusal, words.Quote(app.ID), app.Problems[0])
		}
		if len(app.Analyses) == 0 {
			clients = append(clients, app.ID)
		}
		for _, a := range app.Analyses {
			graphs = append(graphs, graphOf(app, a))
		}
	}
	if len(graphs) == 0 {
		return nil, "", errors.New("there is no topology to export; to export clients that have no topology, export a workspace")
	}
	if len(clients) > 0 {
		warning = "only a workspace can contain clients that have no topology, so these clients are not exported: " +
			words.QuoteList(clients)
	}
	if slices.ContainsFunc(m.Apps, func(app *system.App) bool { return app.Site != m.Apps[0].Site }) {
		const noSites = "this format has no sites, so topics or applications with the same name on different sites are merged"
		warning = strings.TrimSuffix(noSites+"; "+warning, "; ")
	}
	switch format {
	case "json":
		text, err := jsonfile.Indented(graphs)
		return []report.File{{Name: "topologies.json", Text: text}}, warning, err
	case "edn":
		return []report.File{{Name: "topologies.edn", Text: graphdata.EDN(graphs)}}, warning, nil
	}
	return filePerGraph(graphs), warning, nil
}

func graphOf(app *system.App, a *analyzer.Analysis) graphdata.Topology {
	g := grapher.New(a)
	g.Domain, g.Subdomain = app.Domain, app.Subdomain
	g.Application = cmp.Or(app.Name, app.ID)
	g.IDIsLabel = app.IDIsLabel
	if len(app.Analyses) > 1 || a.Topology.Name != "" {
		g.PartOf = app.ID
	}
	return g
}

// filePerGraph gives the files names that differ even where the file system ignores case.
func filePerGraph(graphs []graphdata.Topology) (files []report.File) {
	taken := map[string]bool{}
	for i, g := range graphs {
		name := unsafeInFileName.ReplaceAllString(g.Topology, "_")
		for taken[strings.ToLower(name)] {
			name += "-" + strconv.Itoa(i+1)
		}
		taken[strings.ToLower(name)] = true
		files = append(files, report.File{Name: name + ".edn", Text: graphdata.EDN(graphs[i : i+1])})
	}
	return files
}
