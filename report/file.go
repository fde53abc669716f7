package report

// File is a file that the page receives or downloads.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}
