package repository

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"topolens/analyzer"
	"topolens/internal/host/disk"
	"topolens/internal/host/git"
	"topolens/internal/input/config"
	"topolens/internal/input/inventory"
	"topolens/workspace"
)

// filesAt lists the files at or below root on the disk. root and the results are relative to the folder.
// It includes the files that Git ignores, because a job may render the manifests.
func filesAt(folder, root string) (files []string, err error) {
	start := filepath.Join(folder, filepath.FromSlash(root))
	switch info, err := os.Stat(start); {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, disk.WithoutPath(err)
	case !info.IsDir():
		return []string{root}, nil
	}
	err = fs.WalkDir(os.DirFS(start), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			files = append(files, path.Join(root, name))
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}

// filesIn is filesAt for a sorted list of files.
func filesIn(sorted []string, root string) []string {
	if root == "." {
		return sorted
	}
	if at, isFile := slices.BinarySearch(sorted, root); isFile {
		return sorted[at : at+1]
	}
	from, _ := slices.BinarySearch(sorted, root+"/")
	to, _ := slices.BinarySearch(sorted, root+string('/'+1))
	return sorted[from:to]
}

// withCounts is session.Project.WithCounts. Only check stops at unreadable files, because the other commands work without the counts.
func (p *project) withCounts(tell func(string)) func(*config.Application, *workspace.Application) analyzer.Settings {
	var told sync.Map
	return func(entry *config.Application, app *workspace.Application) analyzer.Settings {
		source := p.ClusterFiles(entry, ".")
		if len(source.Paths) == 0 {
			return app.Settings
		}
		files, err := p.clusters.Read(source)
		if err == nil {
			return files.Settings(app)
		}
		if _, isTold := told.LoadOrStore(err.Error(), true); !isTold {
			tell("warning: " + p.path + ": the files under “cluster” give no partition counts: " + err.Error())
		}
		return app.Settings
	}
}

// openClusters gives both versions their readers of the files under cluster.
func (both *versions) openClusters(tree *git.WorkTree, baseFiles []string) {
	sparse := slices.Sorted(maps.Keys(tree.Sparse))
	both.head.Clusters = inventory.NewReader(both.head.Read, func(root string) ([]string, error) {
		files, err := filesAt(both.top, root)
		return append(files, filesIn(sparse, root)...), err
	})
	// Git needs much longer than the disk for thousands of manifests, so an untouched file is read only once.
	// The target of a symbolic link may be touched while the link is not.
	readBase := func(name string) (string, error) {
		_, isTouched := slices.BinarySearch(tree.Touched, name)
		if info, err := os.Lstat(filepath.Join(both.top, name)); isTouched || err != nil || !info.Mode().IsRegular() {
			return both.base.Read(name)
		}
		return both.head.Read(name)
	}
	committed := slices.Sorted(slices.Values(baseFiles))
	both.base.Clusters = both.head.Clusters.Earlier(readBase, func(root string) ([]string, error) {
		// Git lists a symbolic link to a folder as a file, and lists nothing in a submodule.
		files := filesIn(committed, root)
		if info, err := os.Stat(filepath.Join(both.top, root)); err == nil && info.IsDir() && slices.Contains(files, root) {
			return nil, nil
		}
		return files, nil
	})
}
