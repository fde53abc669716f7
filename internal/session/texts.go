package session

import (
	"errors"
	"slices"
	"strings"

	"topolens/internal/input"
	"topolens/workspace"
)

// Texts holds the page's texts by their keys, with what has been read from each.
// A click or a new setting therefore does not read a large log again.
type Texts struct {
	// OnProgress, if set, is told how much of some long work is done.
	OnProgress func(share float64)

	byKey       map[string]*content
	last        *Session
	lastEncoded string
	wholeCache
}

// NewTexts holds none yet.
func NewTexts() *Texts { return &Texts{byKey: map[string]*content{}} }

// Put adds a text, or replaces the one with that key.
func (t *Texts) Put(key, text string) {
	if known := t.byKey[key]; known == nil || known.text != text || known.unread != nil {
		t.byKey[key] = &content{text: text}
	}
}

// Forget lets go of a text.
func (t *Texts) Forget(key string) {
	delete(t.byKey, key)
	if t.last != nil && t.last.file(key) != nil {
		t.last = nil
	}
}

// reread is for a text whose file gets another name, as what has been read from it bears that name.
func (t *Texts) reread(key string) { t.byKey[key] = &content{text: t.Text(key)} }

// Text is blank for an unknown key.
func (t *Texts) Text(key string) string {
	if known := t.byKey[key]; known != nil {
		return known.text
	}
	return ""
}

// reducedMark starts a text that holds only what was read from a log or another recording.
// The page keeps that in place of the file, which may be large and may hold passwords.
const reducedMark = "\x00recording "

var errNotKept = errors.New("this file was too large to keep when the page reloaded; add it again")

// content is a file's text.
type content struct {
	file input.File
	text string
	// unread says why there is no text.
	unread error

	knownKind        lazy[input.Kind]
	knownRecorded    lazy[[]input.Kind]
	knownApps        lazy[[]*workspace.Application]
	knownMayDescribe lazy[bool]
	knownFailure     lazy[bool]
	wholeContent
}

func (s *Session) content(f *File) *content {
	c := s.texts.byKey[f.Key]
	switch {
	case f.Error != "" && (c == nil || c.unread == nil):
		c = &content{unread: errors.New(f.Error)}
		s.texts.byKey[f.Key] = c
	case c == nil:
		c = &content{unread: errNotKept}
		s.texts.byKey[f.Key] = c
	}
	c.file = input.File{Name: f.label(), Text: c.text}
	return c
}

func (c *content) isBlank() bool { return c.unread == nil && strings.TrimSpace(c.text) == "" }

func (c *content) isReduced() bool { return strings.HasPrefix(c.text, reducedMark) }

// kind is that of descriptions for any text that is of no other kind.
func (c *content) kind() input.Kind {
	kind, _ := c.knownKind.get(func() (input.Kind, error) {
		if c.isReduced() {
			return input.Descriptions, nil
		}
		return input.KindOf(c.text), nil
	})
	return kind
}

// recorded lists what it tells of a running application, without reading it.
func (c *content) recorded() []input.Kind {
	kinds, _ := c.knownRecorded.get(func() ([]input.Kind, error) {
		if c.isReduced() {
			return c.reducedKinds(), nil
		}
		return input.Recorded(c.text), nil
	})
	return kinds
}

// isOfRunning is true also of a file that could not be read, as that might have told of one.
func (c *content) isOfRunning() bool {
	return c.unread != nil || c.isReduced() || len(c.recorded()) > 0
}

func (c *content) isLog() bool { return slices.Contains(c.recorded(), input.Log) }

func (c *content) isOnlyListing() bool {
	return slices.Equal(c.recorded(), []input.Kind{input.Listing})
}

// mayDescribe is a quick test, for a file that may never have to be read for descriptions.
func (c *content) mayDescribe() bool {
	may, _ := c.knownMayDescribe.get(func() (bool, error) { return strings.Contains(c.text, "Sub-topology"), nil })
	return may
}

func (c *content) applications() ([]*workspace.Application, error) {
	if c.unread != nil {
		return nil, c.unread
	}
	return c.knownApps.get(c.readApplications)
}

// mayTellOfFailure reports whether it is a log that is worth reading for failures.
func (c *content) mayTellOfFailure() bool {
	may, _ := c.knownFailure.get(func() (bool, error) {
		return c.isReduced() && c.isLog() || input.MayTellOfFailure(c.text), nil
	})
	return may
}
