package session

import (
	"errors"

	"topolens/internal/input"
	"topolens/workspace"
)

// Failure is an error, with what the page can do about it.
type Failure struct {
	Message string `json:"error"`
	// IDChoices are the application ids that the user can choose from to resolve the error.
	IDChoices []string `json:"idChoices,omitempty"`
	// Problems are the individual problems that Message summarises.
	Problems []BoxProblem `json:"problems,omitempty"`
	// IsGone is true if the application is no longer in the map.
	IsGone         bool `json:"isGone,omitempty"`
	NeedsWholeCore bool `json:"needsWholeCore,omitempty"`
}

// BoxProblem is a problem in one of Compare's boxes that prevents a verdict.
type BoxProblem struct {
	IsOld bool `json:"isOld"`
	// Line is 0 if the description's line numbers do not refer to the file, as in a workspace.
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// FailureOf converts any error of this package to a Failure.
func FailureOf(err error) *Failure {
	if failure, isFailure := errors.AsType[*Failure](err); isFailure {
		return failure
	}
	failure := &Failure{Message: err.Error(), IsGone: errors.Is(err, workspace.ErrGone), NeedsWholeCore: errors.Is(err, ErrNeedsWholeCore)}
	failure.IDChoices, _ = errors.AsType[input.SeveralApplications](err)
	return failure
}
