//go:build !first

package bridge

import (
	"cmp"

	"topolens/internal/input"
	"topolens/internal/savedmap"
	"topolens/system"
	"topolens/topology"
	"topolens/workspace"
)

func (b *Bridge) opened() (_ *savedmap.Map, err error) {
	if b.maps.catalogue == nil {
		b.maps.catalogue, err = savedmap.Open(b.texts["saved"].content, b.texts["published"].content)
	}
	return b.maps.catalogue, err
}

// List is the catalogue, as far as the map's side panel shows it.
type List struct {
	Applications   []Listed `json:"applications"`
	IsOwnCopy      bool     `json:"isOwnCopy"`
	IsBehind       bool     `json:"isBehind"`
	PublishedError string   `json:"publishedError,omitempty"`
}

// Listed is an application without its texts and settings.
type Listed struct {
	*workspace.Application
	Key          topology.Key `json:"key"` // in the picture
	IsClient     bool         `json:"isClient"`
	IsIncomplete bool         `json:"isIncomplete,omitempty"`
}

func (b *Bridge) list(Request) (List, error) {
	c, err := b.opened()
	if err != nil {
		return List{}, err
	}
	return listOf(c), nil
}

func listOf(c *savedmap.Map) List {
	list := List{Applications: make([]Listed, len(c.Applications)), IsOwnCopy: c.IsOwnCopy(), IsBehind: c.IsBehind()}
	for i, app := range c.Applications {
		list.Applications[i] = Listed{details(app), system.AppKey(i), len(app.Topologies) == 0, app.IsIncomplete()}
	}
	if c.PublishedError != nil {
		list.PublishedError = c.PublishedError.Error()
	}
	return list
}

// Opened is a record, ready for each place where it can be edited.
type Opened struct {
	Form       input.Form      `json:"form"`
	Draft      workspace.Draft `json:"draft"`
	Text       string          `json:"text"`
	StatedText string          `json:"statedText"`
}

// open takes the application with the UID, or else the record in the request.
func (b *Bridge) open(req Request) (Opened, error) {
	app := req.Record
	if req.UID != "" {
		c, err := b.opened()
		if err == nil {
			app, err = c.Find(req.UID)
		}
		if err != nil {
			return Opened{}, err
		}
	}
	return Opened{input.FormOf(app), app.Draft(), app.Text(), app.StatedText()}, nil
}

// Loaded is what came of some files, which are not in the catalogue yet.
type Loaded struct {
	Arrivals []Arrival `json:"arrivals"`
	Refusals []Refusal `json:"refusals"`
}

// Refusal says why a file was left out.
type Refusal struct {
	Name  string `json:"name"`
	Error string `json:"error"`
}

// load takes the texts from the request, and does not keep them: they may hold passwords.
func (*Bridge) load(req Request) (Loaded, error) {
	answer := Loaded{[]Arrival{}, []Refusal{}}
	for _, file := range req.Files {
		name := cmp.Or(file.Name, "application")
		apps, err := input.Read(input.File{Name: name, Label: input.LabelFromPath(name), Text: file.Text})
		if err != nil {
			answer.Refusals = append(answer.Refusals, Refusal{file.Name, err.Error()})
		}
		for _, app := range apps {
			answer.Arrivals = append(answer.Arrivals, Arrival{app, app.Origin})
		}
	}
	return answer, nil
}
