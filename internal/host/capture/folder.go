package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"topolens/describe"
	"topolens/internal/host/disk"
	"topolens/internal/util/words"
	"topolens/topology"
)

const snapshotExtension = ".txt"

// place is an application's two files, with what they contain now.
type place struct {
	path, sourcesPath string
	text              string             // blank if there is no snapshot yet
	model             *topology.Topology // nil unless the text is one whole description
}

// placeOf fails if one of the files contains something that capture must not overwrite.
func placeOf(folder, id string) (p place, err error) {
	// Kafka accepts almost any id, such as one with a slash. A leading dot would hide the file.
	name := strings.ReplaceAll(url.QueryEscape(id), "+", "%20")
	if rest, isHidden := strings.CutPrefix(name, "."); isHidden {
		name = "%2E" + rest
	}
	if !filepath.IsLocal(name + snapshotExtension) {
		return p, fmt.Errorf("the id %s cannot be the name of a file on this system", words.Quote(id))
	}
	p.path = filepath.Join(folder, name+snapshotExtension)
	p.sourcesPath = filepath.Join(folder, name+describe.SourcesExtension)
	p.text, err = readOwn(p.path, isDescription)
	_, sourcesErr := readOwn(p.sourcesPath, describe.IsSources)
	if err := errors.Join(err, sourcesErr); err != nil {
		return p, err
	}
	if found, err := describe.Read(p.text); err == nil && len(found) == 1 && len(found[0].Problems) == 0 {
		p.model = found[0].Topology
	}
	// This also happens if two ids differ only in case, on a disk that ignores case.
	if other := p.snapshot(); other != nil && other.ApplicationID != id {
		return p, fmt.Errorf("%s is the snapshot of %s, so capture does not overwrite it with %s; rename or delete that file",
			p.path, words.Quote(other.ApplicationID), words.Quote(id))
	}
	return p, nil
}

func (p place) snapshot() *topology.Snapshot {
	if p.model == nil {
		return nil
	}
	return p.model.Snapshot
}

// readOwn reads a file that capture may replace. It refuses a symbolic link, which could lead out of the folder.
func readOwn(path string, isOwn func(text string) bool) (string, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", disk.InFile(path, err)
	}
	if info.Mode().IsRegular() {
		text, err := disk.ReadText(path)
		if err != nil || strings.TrimSpace(text) == "" {
			return "", disk.InFile(path, err)
		}
		if isOwn(text) {
			return strings.ReplaceAll(text, "\r\n", "\n"), nil
		}
	}
	return "", fmt.Errorf("%s is not a file that capture or describe() wrote, so capture does not overwrite it; "+
		"move it, or name another folder after -o", path)
}

// isDescription accepts a description that is damaged, as after a merge conflict, but not one inside a log or a document.
func isDescription(text string) bool {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "<<<<<<<") {
		_, text, _ = strings.Cut(text, "\n")
	}
	if !strings.HasPrefix(text, "Topologies:") && !strings.HasPrefix(text, "Topology: ") {
		return false
	}
	_, err := describe.Read(text)
	return err == nil
}

// snapshotsIn returns each snapshot in the folder, by its path.
func snapshotsIn(folder string) map[string]*topology.Topology {
	snapshots := map[string]*topology.Topology{}
	entries, _ := os.ReadDir(folder) // a missing folder has no snapshots
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if filepath.Ext(path) != snapshotExtension || !entry.Type().IsRegular() {
			continue
		}
		text, _ := disk.ReadText(path)
		if found, err := describe.Read(text); err == nil && found[0].Topology.Snapshot != nil {
			snapshots[path] = found[0].Topology
		}
	}
	return snapshots
}
