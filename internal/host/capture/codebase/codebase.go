// Package codebase finds the lines of a repository's source files that make a topology's nodes, stores and types.
// It gives no line unless it is sure, because a wrong line is worse than none.
package codebase

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"topolens/internal/host/disk"
	"topolens/internal/host/git"
	"topolens/internal/util/words"
)

// Codebase is the source files of a Git checkout, or else of a folder. It reads a file only when it needs it.
type Codebase struct {
	root    string
	working string              // the working folder, relative to the root
	byName  map[string][]string // the paths of the files, by their bare names
	byKind  map[string][]string // the same paths, by their extensions
	files   map[string]*file
	// schemas is nil until a snapshot has an Avro or a Protobuf type.
	schemas map[schemaName][]*declaration
}

var sourceExtensions = []string{".java", ".kt", ".scala", ".groovy", ".avsc", ".avdl", ".proto"}

// Open lists the source files of the checkout that contains the folder.
func Open(folder string) *Codebase {
	folder = disk.RealPath(folder)
	c := &Codebase{root: cmp.Or(git.Top(folder), folder), files: map[string]*file{}}
	c.byName = map[string][]string{}
	c.byKind = map[string][]string{}
	working, _ := filepath.Rel(c.root, folder) // cannot fail, because the root contains the folder
	c.working = filepath.ToSlash(working)
	for _, name := range c.list() {
		extension := path.Ext(name)
		if slices.Contains(sourceExtensions, extension) && !c.isBuildOutput(name) {
			c.byName[path.Base(name)] = append(c.byName[path.Base(name)], name)
			c.byKind[extension] = append(c.byKind[extension], name)
		}
	}
	return c
}

func (c *Codebase) list() []string {
	listed, err := git.Checkout{Dir: c.root}.Run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err == nil {
		// During a merge, Git lists a file once for each side.
		return slices.Compact(slices.Sorted(slices.Values(words.WithoutBlanks(strings.Split(listed, "\x00")))))
	}
	var names []string
	// A folder that cannot be read only costs its lines.
	_ = fs.WalkDir(os.DirFS(c.root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case !entry.IsDir():
			names = append(names, name)
		case name != "." && strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			return fs.SkipDir
		}
		return nil
	})
	return names
}

var (
	outputFolders = []string{"target", "build", "out", "bin"}
	buildFiles    = []string{"pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "src"}
)

// isBuildOutput also looks at the folder's neighbours, because "build" can be the name of a package.
func (c *Codebase) isBuildOutput(name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		base := path.Base(folder)
		if base == "generated" || strings.HasPrefix(base, "generated-") || base == "src-gen" {
			return true
		}
		isBeside := func(buildFile string) bool { return disk.Exists(c.onDisk(path.Join(path.Dir(folder), buildFile))) }
		if slices.Contains(outputFolders, base) && slices.ContainsFunc(buildFiles, isBeside) {
			return true
		}
	}
	return false
}

func (c *Codebase) onDisk(name string) string { return filepath.Join(c.root, filepath.FromSlash(name)) }

// inPackage opens those of the files that declare the package. Their folders need not match it.
func (c *Codebase) inPackage(names []string, packageName string) (found []*file) {
	for _, name := range names {
		if f := c.open(name); f.isReadable && f.packageName == packageName {
			found = append(found, f)
		}
	}
	return found
}

// moduleOf returns the folder that contains a file's src folder, or else the file's own folder.
func moduleOf(name string) string {
	if at := strings.Index("/"+name, "/src/"); at >= 0 {
		return path.Clean(name[:at])
	}
	return path.Dir(name)
}

func isInside(name, folder string) bool { return folder == "." || strings.HasPrefix(name, folder+"/") }

// splitClass splits a binary name, such as shop.Shop$Total, into its package and the rest.
func splitClass(class string) (packageName, rest string) {
	at := strings.LastIndex(class, ".")
	return class[:max(at, 0)], class[at+1:]
}

// narrow applies each test in turn, until one item is left. It skips a test that no item passes.
func narrow[T any](items []T, tests ...func(T) bool) (only T, isFound bool) {
	for _, test := range tests {
		if len(items) < 2 {
			break
		}
		if passed := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) }); len(passed) > 0 {
			items = passed
		}
	}
	if len(items) != 1 {
		return only, false
	}
	return items[0], true
}
