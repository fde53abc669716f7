package workspace

import "errors"

// Change adds, deletes or updates an application. Every edit of a map is a list of changes.
type Change struct {
	Before *Application `json:"before,omitempty"` // nil if the application is added
	After  *Application `json:"after,omitempty"`  // nil if the application is deleted
	At     int          `json:"at"`               // the index in the list at which to add it
	// Basis is the only field set in a change that gave a visitor's copy a new basis. It is the previous basis.
	Basis *Basis `json:"basis,omitempty"`
}

// ErrGone is the error for an application that the map no longer has.
var ErrGone = errors.New("this application is no longer in the map; it may have been deleted in another tab")
