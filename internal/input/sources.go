package input

import (
	"errors"
	"io/fs"

	"topolens/describe"
)

// WithSources returns a snapshot with the sources file beside it, if there is one. read returns the text at a path.
// A sources file that cannot be read counts as damaged, because no answer needs it.
func (f File) WithSources(read func(path string) (string, error)) File {
	if !describe.IsSnapshot(f.Text) {
		return f
	}
	if text, err := read(describe.SourcesPath(f.Name)); !errors.Is(err, fs.ErrNotExist) {
		f.Sources = []*describe.Sources{describe.ReadSources(text)}
	}
	return f
}

// StaleSources says that the sources file of a snapshot is not used.
func StaleSources(snapshot string, fault describe.SourcesFault) string {
	return describe.SourcesPath(snapshot) + " " + fault.Cause + ", so no lines of your code are shown; " + fault.Advice
}
