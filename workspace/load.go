package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/grapher"
	"topolens/internal/edn"
)

// MaxFiles is the most files that one folder or zip may hold.
const MaxFiles = 5000

// Kind is what a file turned out to be.
type Kind string

// The kinds of file.
const (
	DescriptionFile Kind = "description"
	WorkspaceFile   Kind = "workspace"
	GraphFile       Kind = "graph"
	HetidaFile      Kind = "hetida"
)

var (
	ednStart    = regexp.MustCompile(`^(?:\s|;[^\r\n]*[\r\n])*(?:[\[(]\s*)*\{\s*:`)
	hetidaStart = regexp.MustCompile(`HD_KAFKA_CONFIGS\s*[=:]\s*(?:'|[|>]-?)?`)
)

func isEDN(text string) bool { return ednStart.MatchString(text[:min(len(text), 4096)]) }

// KindOf tells the kinds apart by content, and takes whatever else for a text with descriptions in it.
func KindOf(text string) Kind {
	text = strings.TrimSpace(text)
	isJSON := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	switch {
	case strings.Contains(text, `"`+Format+`"`):
		return WorkspaceFile
	case isEDN(text):
		return GraphFile
	case strings.Contains(text, "Sub-topology"):
		return DescriptionFile
	case isJSON && strings.Contains(text, `"graphs"`):
		return GraphFile
	case strings.Contains(text, "HD_KAFKA_CONFIGS"), strings.Contains(text, `"topic"`) && (strings.HasPrefix(text, "{") || strings.Contains(text, `"display_name"`)):
		return HetidaFile
	}
	return DescriptionFile
}

// Load reads the applications in one file of any kind. Those that the file does not name get the label.
func Load(label, text string) ([]*Application, error) {
	if len(text) > describe.MaxBytes {
		return nil, describe.ErrTooLarge
	}
	switch KindOf(text) {
	case WorkspaceFile:
		w, err := Parse(text)
		if err != nil {
			return nil, err
		}
		return w.Applications, nil
	case GraphFile:
		return loadGraphs(text)
	case HetidaFile:
		return loadHetida(label, text)
	}
	descriptions, err := describe.Read(text)
	if err != nil {
		return nil, err
	}
	return FromDescriptions(label, descriptions), nil
}

// FromDescriptions makes an application of each description, except that named topologies run in one.
func FromDescriptions(label string, descriptions []*describe.Description) []*Application {
	var apps []*Application
	var named *Application
	names := map[string]bool{}
	for _, d := range descriptions {
		name := d.Topology.Name
		if name != "" && named != nil && !names[name] {
			named.Topologies, names[name] = append(named.Topologies, NewTopology(d)), true
			continue
		}
		apps = append(apps, &Application{Topologies: []Topology{NewTopology(d)}})
		if name != "" {
			named, names = apps[len(apps)-1], map[string]bool{name: true}
		}
	}
	for i, app := range apps {
		stated := OptionsFor(app.Topologies[0].read, analyzer.Options{})
		if app.ID, app.Settings = stated.ApplicationID, stated.Settings; app.ID != "" {
			continue
		}
		if app.ID, app.IDIsLabel = label, true; len(apps) > 1 {
			app.ID += "." + strconv.Itoa(i+1) // with a hyphen, one label would be a prefix of another
		}
	}
	return apps
}

// OptionsFor fills in what the user has left open with what the description, or the text around it, states.
func OptionsFor(d *describe.Description, options analyzer.Options) analyzer.Options {
	if options.ApplicationID == "" {
		if options.ApplicationID = analyzer.ApplicationIDOf(d.Topology, options); options.ApplicationID == analyzer.UnknownApplicationID {
			options.ApplicationID = d.ApplicationID
		}
	}
	options.Protocol = cmp.Or(options.Protocol, d.Protocol)
	return options
}

func loadGraphs(text string) ([]*Application, error) {
	var data any
	var err error
	if isEDN(text) {
		data, err = edn.Read(text)
	} else if err = json.Unmarshal([]byte(text), &data); err != nil {
		err = fmt.Errorf("the JSON is damaged: %w", placed(text, err))
	}
	if err != nil {
		return nil, err
	}
	topologies, err := grapher.FromData(data)
	if err != nil {
		return nil, err
	}
	apps := make([]*Application, len(topologies))
	for i, t := range topologies {
		model, err := t.Model()
		if err != nil {
			return nil, err
		}
		apps[i] = &Application{ID: t.Topology, IDIsLabel: t.IDIsLabel, Domain: t.Domain, Subdomain: t.Subdomain, Topologies: []Topology{{Text: describe.PrintInOrder(model)}}}
		if t.Application != t.Topology {
			apps[i].Name = t.Application
		}
	}
	return apps, nil
}

// loadHetida reads the configuration of hetida designer's Kafka adapter. It has no field for the client
// configs in there, so their passwords are never held; no error quotes the text either.
func loadHetida(id, text string) ([]*Application, error) {
	var entries map[string]struct {
		Topic       string
		DisplayName string `json:"display_name"`
		Consumable  bool
		Producable  *bool
	}
	// It may be one setting of many in an environment file; the decoder stops at the end of the value.
	if at := hetidaStart.FindStringIndex(text); at != nil {
		text = text[at[1]:]
	}
	_ = json.NewDecoder(strings.NewReader(text)).Decode(&text) // takes off a shell's double quotes, if there are any
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&entries); err != nil {
		return nil, errors.New("this looks like hetida designer's HD_KAFKA_CONFIGS, but is not a JSON object of entries that each have a topic")
	}
	app := &Application{ID: id}
	var names []string
	for i, key := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[key]
		if entry.Topic == "" {
			return nil, fmt.Errorf("entry %d of the hetida designer configuration, in the order of their keys, has no topic", i+1)
		}
		if entry.Consumable {
			app.Reads = append(app.Reads, entry.Topic)
		}
		if entry.Producable == nil || *entry.Producable {
			app.Writes = append(app.Writes, entry.Topic)
		}
		if entry.DisplayName != "" {
			names = append(names, entry.DisplayName)
		}
	}
	app.Description = strings.TrimSuffix("hetida designer: "+strings.Join(names, ", "), ": ")
	return []*Application{app}, nil
}
