package disk

import (
	"archive/zip"
	"io"
	"strings"
	"time"

	"topolens/report"
)

// Zip packs the files. It gives every entry one fixed date, so that each run writes the same bytes.
func Zip(files []report.File) (string, error) {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	date := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, file := range files {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: date})
		if err == nil {
			_, err = io.WriteString(entry, file.Text)
		}
		if err != nil {
			return "", err
		}
	}
	err := archive.Close()
	return packed.String(), err
}
