package report

// File is one file that is handed to the page, or by it.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}
