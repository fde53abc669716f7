// Package bridge answers the page's requests. It is apart from the programs that run it, so that it can be tested natively.
package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"topolens/internal/input"
	"topolens/internal/input/link"
	"topolens/internal/picture/view"
	"topolens/report"
	"topolens/topology"
	"topolens/workspace"
)

// Request is one question from the page. Each op reads the fields that it needs.
type Request struct {
	Op string `json:"op"`
	workspace.Draft
	view.Look // an empty view is the one that opens best

	Choice *int         `json:"choice,omitempty"` // which description; nil for the first whole one
	Key    topology.Key `json:"key"`
	Line   int          `json:"line"`
	Before string       `json:"before"` // on that line

	Slot        string     `json:"slot"` // whose text it is about
	ProbeChoice *int       `json:"probeChoice,omitempty"`
	Name        string     `json:"name"` // of its file
	Fragment    string     `json:"fragment"`
	Sight       link.Sight `json:"sight"`

	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Format string  `json:"format"` // of an export; empty for the page's own picture
	Theme  string  `json:"theme"`
	Glance *Glance `json:"glance,omitempty"`

	Files    []report.File      `json:"files"`
	Configs  []report.File      `json:"configs"` // each a topolens.yaml
	Arrivals []Arrival          `json:"arrivals"`
	Apart    bool               `json:"apart"`
	UID      string             `json:"uid"`
	Form     *input.Form        `json:"form,omitempty"`
	Changes  []workspace.Change `json:"changes"`
}

// Arrival is an application that has just been read.
type Arrival struct {
	Application *workspace.Application `json:"application"`
	Origin      workspace.Origin       `json:"origin"`
}

// Failure is the answer to a request that cannot be met.
type Failure struct {
	Error string `json:"error"`
	// IDChoices are the application ids that would each settle the Error.
	IDChoices []string `json:"idChoices,omitempty"`
	// Problems are the places that the Error sums up.
	Problems []TextProblem `json:"problems,omitempty"`
	// IsGone says that the application is no longer in the map.
	IsGone bool `json:"isGone,omitempty"`
}

// operation answers one kind of request.
type operation struct {
	run    func(*Bridge, Request) (any, error)
	answer reflect.Type
}

func op[Answer any](run func(*Bridge, Request) (Answer, error)) operation {
	return operation{func(b *Bridge, req Request) (any, error) { return run(b, req) }, reflect.TypeFor[Answer]()}
}

// firstOps are what the first picture needs.
func firstOps() map[string]operation {
	return map[string]operation{
		"start": op((*Bridge).start), "practise": op((*Bridge).practise), "tidy": op((*Bridge).tidy), "kind": op((*Bridge).kind), "sniff": op((*Bridge).sniff),
		"draw": op((*Bridge).draw), "inspect": op((*Bridge).inspect), "recognise": op((*Bridge).recognise),
		"condense": op((*Bridge).condense), "open-link": op((*Bridge).openLink),
	}
}

// Bridge keeps the last texts, so that a click or a new setting does not read a large log again.
type Bridge struct {
	ops      map[string]operation
	texts    map[string]*text
	maps     mapState
	compared comparison
	running  runningState
	// OnProgress, if set, is told how much of a large log has been read.
	OnProgress func(share float64)
	// body is a picture or an export. It travels apart from the JSON, which spares escaping it.
	body string
}

// New makes a bridge that holds no text yet.
func New() *Bridge {
	b := &Bridge{ops: ops(), texts: map[string]*text{}}
	for _, slot := range Slots {
		b.texts[slot] = &text{}
	}
	return b
}

// Call answers one request. It is given only the texts that have changed since the last call.
func (b *Bridge) Call(requestJSON string, texts map[string]string) (answerJSON, body string) {
	for slot, content := range texts {
		if b.texts[slot] = (&text{content: content}); slot == "saved" || slot == "published" {
			b.maps = mapState{}
		}
	}
	answer, err := b.answer(requestJSON)
	if body, b.body = b.body, ""; err != nil {
		failure := Failure{Error: err.Error(), IsGone: errors.Is(err, workspace.ErrGone)}
		failure.IDChoices, _ = errors.AsType[input.SeveralApplications](err)
		listed, _ := errors.AsType[problemsError](err)
		failure.Problems = listed.problems
		answer, body = failure, ""
	}
	encoded, _ := json.Marshal(answer) // plain data always encodes
	return string(encoded), body
}

func (b *Bridge) answer(requestJSON string) (answer any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is a fault in Topolens, not in your text: %v", cause)
		}
	}()
	var req Request
	if err := json.Unmarshal([]byte(requestJSON), &req); err != nil {
		return nil, err
	}
	return b.ops[req.Op].run(b, req)
}
