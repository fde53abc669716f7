package bridge

// TextProblem is a place in one of the page's texts that stands in the way of an answer.
type TextProblem struct {
	Slot    string `json:"slot"`
	Line    int    `json:"line"` // 0 if the text is a file whose lines are not the description's
	Message string `json:"message"`
}

// problemsError is an error that the page can show as a list.
type problemsError struct {
	summary  string
	problems []TextProblem
}

func (e problemsError) Error() string { return e.summary }
