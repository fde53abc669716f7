package session

import (
	"errors"

	"topolens/internal/input"
	"topolens/workspace"
)

// Failure is an error, with what the page can do about it.
type Failure struct {
	Message string `json:"error"`
	// IDChoices are the application ids that would each settle it.
	IDChoices []string `json:"idChoices,omitempty"`
	// Problems are the places that the Message sums up.
	Problems []BoxProblem `json:"problems,omitempty"`
	// IsGone says that the application is no longer in the map.
	IsGone         bool `json:"isGone,omitempty"`
	NeedsWholeCore bool `json:"needsWholeCore,omitempty"`
}

// BoxProblem is a place in one of Compare's boxes that stands in the way of a verdict.
type BoxProblem struct {
	IsOld bool `json:"isOld"`
	// Line is 0 if the text is a file whose lines are not the description's.
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// FailureOf takes any error of this package.
func FailureOf(err error) *Failure {
	if failure, isFailure := errors.AsType[*Failure](err); isFailure {
		return failure
	}
	failure := &Failure{Message: err.Error(), IsGone: errors.Is(err, workspace.ErrGone), NeedsWholeCore: errors.Is(err, ErrNeedsWholeCore)}
	failure.IDChoices, _ = errors.AsType[input.SeveralApplications](err)
	return failure
}
