// Package bridge turns each of the page's messages into one call of a session.
// It is separate from the WebAssembly program, so that it can be tested natively.
package bridge

import (
	"encoding/json"
	"fmt"
	"reflect"

	"topolens/internal/session"
)

// SessionKey is the key of the text that contains the encoded session.
const SessionKey = "session"

// Message is one request from the page.
type Message struct {
	Op   string       `json:"op"`
	Mode session.Mode `json:"mode"`
	// Request is JSON of the request type that Op takes.
	Request json.RawMessage `json:"request"`
	// Forget are the keys of texts that the page no longer needs.
	Forget []string `json:"forget"`
}

// operation answers one kind of request.
type operation struct {
	run             func(*session.Session, json.RawMessage) (any, error)
	request, answer reflect.Type
}

func op[Request, Answer any](run func(*session.Session, Request) (Answer, error)) operation {
	decodeAndRun := func(s *session.Session, encoded json.RawMessage) (any, error) {
		var request Request
		if err := json.Unmarshal(encoded, &request); err != nil {
			return nil, err
		}
		return run(s, request)
	}
	return operation{decodeAndRun, reflect.TypeFor[Request](), reflect.TypeFor[Answer]()}
}

// firstOps returns the operations that the first picture needs.
func firstOps() map[string]operation {
	return map[string]operation{
		"start":   op(start),
		"warm-up": op(warmUp),
		"tidy":    op(tidy),

		"refresh":      op((*session.Session).Refresh),
		"add":          op((*session.Session).Add),
		"edit":         op((*session.Session).Edit),
		"show":         op((*session.Session).Show),
		"remove":       op((*session.Session).Remove),
		"set":          op((*session.Session).Set),
		"decide":       op((*session.Session).Decide),
		"undo":         op((*session.Session).Undo),
		"open-link":    op((*session.Session).OpenLink),
		"open-example": op((*session.Session).OpenExample),

		"analyze":      op((*session.Session).Analyze),
		"analyze-part": op((*session.Session).AnalyzePart),
	}
}

// Bridge holds the page's texts between its requests.
type Bridge struct {
	*session.Texts
	ops map[string]operation
}

// New makes a bridge with no texts.
func New() *Bridge { return &Bridge{session.NewTexts(), ops()} }

// Call answers one message. The caller must first Put any new texts. The body is a picture or a file.
// For an event, the body is the encoded session after the event.
func (b *Bridge) Call(messageJSON string) (answerJSON, body string) {
	answer, err := b.answer(messageJSON)
	if err != nil {
		answer = session.FailureOf(err)
	}
	if hasBody, ok := answer.(interface{ BodyText() string }); ok {
		body = hasBody.BodyText()
	}
	encoded, _ := json.Marshal(answer) // plain data always encodes
	return string(encoded), body
}

func (b *Bridge) answer(messageJSON string) (answer any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is a bug in Topolens, not a problem in your input: %v", cause)
		}
	}()
	message := Message{Mode: session.Analyze, Request: []byte("{}")}
	if err := json.Unmarshal([]byte(messageJSON), &message); err != nil {
		return nil, err
	}
	for _, key := range message.Forget {
		b.Forget(key)
	}
	operation, isKnown := b.ops[message.Op]
	if !isKnown {
		return nil, session.ErrNeedsWholeCore
	}
	if message.Op == "start" || message.Op == "warm-up" || message.Op == "tidy" {
		return operation.run(nil, message.Request)
	}
	s, err := b.Session(b.Text(SessionKey), message.Mode)
	if err != nil {
		return nil, err
	}
	return operation.run(s, message.Request)
}
