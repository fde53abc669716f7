package bridge

import (
	"topolens/internal/input/link"
)

// Linked is what a fragment holds, if it is a link.
type Linked struct {
	Link *link.Link `json:"link,omitempty"`
}

func (*Bridge) openLink(req Request) (Linked, error) {
	l, err := link.Read(req.Fragment)
	return Linked{l}, err
}

// Condensed goes with a short text in the body, which stands for one that is too large to keep: the application on show.
type Condensed struct {
	Choice int `json:"choice"`
}

func (b *Bridge) condense(req Request) (Condensed, error) {
	t := b.texts[req.Slot]
	c, err := t.choose(req.Choice)
	if err != nil {
		c.app, err = t.version(req.ApplicationID)
	}
	if err == nil {
		b.body = c.app.Alone()
	}
	return Condensed{c.inApp}, err
}
