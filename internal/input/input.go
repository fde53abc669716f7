// Package input reads any file into applications with their settings. Every command and mode uses it.
package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"topolens/describe"
	"topolens/internal/input/graphdata"
	"topolens/internal/input/hetida"
	"topolens/internal/util/words"
	"topolens/workspace"
)

// MaxFiles is the maximum number of files in one folder or zip.
const MaxFiles = 5000

// File is a text, and where it came from.
type File struct {
	Name string
	// Label is used as the id of an application if the text has no application id.
	Label string
	Text  string
	// Sources are the sources files that were found for a snapshot.
	Sources []*describe.Sources
}

// Read finds the applications in a file of any kind.
func Read(file File) (apps []*workspace.Application, err error) {
	if len(file.Text) > describe.MaxBytes {
		return nil, describe.ErrTooLarge
	}
	kind := KindOf(file.Text)
	switch kind {
	case Workspace:
		var w *workspace.Workspace
		w, err = workspace.Parse(file.Text)
		if err == nil {
			apps = w.Applications
		}
	case Graph:
		apps, err = readGraphs(file.Text)
	case Hetida:
		apps = make([]*workspace.Application, 1)
		apps[0], err = hetida.Read(file.Label, file.Text)
	default:
		return ReadText(file, kind)
	}
	if err != nil {
		return nil, err
	}
	return withOrigin(file, kind, apps), nil
}

// ErrNoText is ReadText's error for a kind of file that only the map can read.
var ErrNoText = errors.New("this is a file for the map, not a description; open Map and paste it there")

// ReadText is Read for descriptions only. It keeps the other formats out of the page's first download.
func ReadText(file File, kind Kind) ([]*workspace.Application, error) {
	if kind == Listing {
		return nil, errors.New("no topology description found: " +
			"this is a topic list; to use its partition counts, add it to a description with --cluster, or under Sizing in the page")
	}
	if kind == Config {
		return nil, errors.New("no topology description found: " +
			"this is a topolens.yaml, which contains only settings; in the page, drop it as a file")
	}
	if kind != Descriptions {
		return nil, ErrNoText
	}
	apps, err := readDescriptions(file)
	if err != nil && !strings.Contains(file.Text, "Sub-topology") && Recorded(file.Text) != nil {
		err = fmt.Errorf("%w. This text is a log, metrics or Kafka tool output: "+
			"give it together with the description to topolens inspect, or to Running in the page", err)
	}
	if err != nil {
		return nil, err
	}
	return withOrigin(file, kind, apps), nil
}

func withOrigin(file File, kind Kind, apps []*workspace.Application) []*workspace.Application {
	for _, app := range apps {
		app.Origin = workspace.Origin{
			File:       file.Name,
			Label:      file.Label,
			IsText:     kind == Descriptions,
			HasNoSites: kind != Workspace,
			IsGraph:    kind == Graph,
			IsPart:     app.Origin.IsPart,
		}
	}
	return apps
}

func readDescriptions(file File) ([]*workspace.Application, error) {
	descriptions, err := describe.Read(file.Text)
	for _, sources := range file.Sources {
		sources.AttachTo(descriptions)
	}
	var groups [][]*describe.Description
	for _, d := range descriptions {
		if last := len(groups) - 1; last >= 0 && belongsTo(groups[last], d) {
			groups[last] = append(groups[last], d)
		} else {
			groups = append(groups, []*describe.Description{d})
		}
	}
	apps := make([]*workspace.Application, len(groups))
	for i, group := range groups {
		apps[i] = workspace.Of(file.Label, group...)
		if apps[i].IDIsLabel && len(groups) > 1 {
			apps[i].ID += "." + strconv.Itoa(i+1) // with a hyphen, one id could be a prefix of another
		}
	}
	return apps, err
}

// belongsTo reports whether d belongs to the group's application: because of a mark, or else because all are named topologies with
// different names and the same id.
func belongsTo(group []*describe.Description, d *describe.Description) bool {
	return d.IsFurther || d.Topology.Name != "" && !slices.ContainsFunc(group, func(other *describe.Description) bool {
		return other.Topology.Name == "" || other.Topology.Name == d.Topology.Name || other.ApplicationID != d.ApplicationID
	})
}

func readGraphs(text string) ([]*workspace.Application, error) {
	topologies, err := graphdata.Read(text)
	apps := make([]*workspace.Application, len(topologies))
	for i, t := range topologies {
		model, err := t.Model()
		if err != nil {
			return nil, err
		}
		apps[i] = &workspace.Application{
			ID:         cmp.Or(t.PartOf, t.Topology),
			IDIsLabel:  t.IDIsLabel,
			Domain:     t.Domain,
			Subdomain:  t.Subdomain,
			Topologies: []workspace.Topology{{Text: describe.PrintInOrder(model)}},
			Origin:     workspace.Origin{IsPart: t.PartOf != ""},
		}
		if t.Application != apps[i].ID {
			apps[i].Name = t.Application
		}
	}
	return workspace.JoinParts(apps), err
}

// SeveralApplications is the error for a file with several applications, if none was chosen. It lists their ids.
type SeveralApplications []string

func (ids SeveralApplications) Error() string {
	return "the file contains " + words.Count(len(ids), "application") + "; give an application id that matches exactly one of them"
}

// One returns the only application in apps, or else the application with that id.
func One(apps []*workspace.Application, applicationID string) (*workspace.Application, error) {
	if len(apps) == 1 {
		return apps[0], nil
	}
	ids := make(SeveralApplications, len(apps))
	var chosen []*workspace.Application
	for i, app := range apps {
		ids[i] = app.ID
		if app.ID == applicationID && (!app.IDIsLabel || !app.Origin.IsText) {
			chosen = append(chosen, app)
		}
	}
	if len(chosen) == 1 {
		return chosen[0], nil
	}
	if len(apps) == 0 || !apps[0].Origin.IsText {
		return nil, ids
	}
	// A text seldom has application ids. Merge its descriptions, so that the caller can reject them with their line numbers.
	var all []*describe.Description
	for _, app := range apps {
		for i := range app.Topologies {
			d, _ := app.Topologies[i].Description() // read already
			all = append(all, d)
		}
	}
	return workspace.Of(apps[0].Origin.Label, all...), nil
}
