package session

import (
	"topolens/internal/identity"
	"topolens/report"
)

// memo is what a session has worked out, so that opening a fold or pointing at a part does not analyse again.
type memo struct {
	opening, shown lazy[*description]
	subjects       lazy[[]identity.Subject]
	stated         lazy[Stated]
	resolved       lazy[*Resolved]
	reports        lazy[[]*report.Report]
	wholeMemo
}

// lazy is a value that is worked out when it is first needed.
type lazy[T any] struct {
	value  T
	err    error
	isDone bool
}

func (l *lazy[T]) get(work func() (T, error)) (T, error) {
	if !l.isDone {
		l.value, l.err = work()
		l.isDone = true
	}
	return l.value, l.err
}
