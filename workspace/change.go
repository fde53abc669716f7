package workspace

import "errors"

// Change adds an application, deletes one, or turns one record into another. Every edit of a map is a list of these.
type Change struct {
	Before *Application `json:"before,omitempty"` // nil for one that is added
	After  *Application `json:"after,omitempty"`  // nil for one that is deleted
	At     int          `json:"at"`               // its place in the list, to add it at
	// Basis stands alone, in a change that gave a visitor's copy another one. It is the one that the copy had.
	Basis *Basis `json:"basis,omitempty"`
}

// ErrGone is the error for an application that the map no longer has.
var ErrGone = errors.New("this application is no longer in the map; it may have been deleted in another tab")
