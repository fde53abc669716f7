package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"topolens/internal/util/words"
)

// Source names the files of one cluster.
type Source struct {
	// Paths are relative to Folder: see CheckPath.
	Folder string
	Paths  []string
	// StrimziCluster, if set, leaves out the manifests of other Strimzi clusters.
	StrimziCluster string
}

// Key is equal for two sources that name the same files in the same way.
func (s Source) Key() string {
	parts := []string{s.StrimziCluster}
	for _, name := range s.Paths {
		name, excludes := strings.CutPrefix(name, "!")
		parts = append(parts, fmt.Sprint(excludes, path.Join(s.Folder, name)))
	}
	slices.Sort(parts[1:])
	return strings.Join(parts, "\x00")
}

// Reader reads inventories from one version of a repository. It parses each file once, and is safe for concurrent use.
type Reader struct {
	read func(file string) (string, error)
	list func(root string) ([]string, error)
	// later is the version that supplies a path which this version does not have, or nil.
	later *Reader

	selected    memo[selector, []string]
	inventories memo[string, *Inventory]
	contents    memo[string, *contents]
	// parsed is by name and text, and is shared with the other version.
	parsed *memo[[2]string, *contents]
}

// NewReader takes functions that read a file, and list the files at or below a path. Paths use slashes.
func NewReader(read func(file string) (string, error), list func(root string) ([]string, error)) *Reader {
	return &Reader{read: read, list: list, parsed: &memo[[2]string, *contents]{}}
}

// Earlier returns the reader of an earlier version. If that version has no file for a path, it borrows the files of r.
// That is how it reads manifests that a job renders, and that no commit contains.
func (r *Reader) Earlier(read func(file string) (string, error), list func(root string) ([]string, error)) *Reader {
	return &Reader{read: read, list: list, later: r, parsed: r.parsed}
}

// Read fails if a path matches no file, or if the files have no topic, user or ACL.
func (r *Reader) Read(source Source) (*Inventory, error) {
	return r.inventories.get(source.Key(), func() (*Inventory, error) { return r.readAll(source, true) })
}

// ReadRemaining is Read for the source of an earlier version, whose files may be gone.
func (r *Reader) ReadRemaining(source Source) (*Inventory, error) {
	return r.inventories.get("\x01"+source.Key(), func() (*Inventory, error) { return r.readAll(source, false) })
}

// chosen is a file, and the version to read it in.
type chosen struct {
	from *Reader
	// isNamed is true if a path is exactly this file. In a folder, a file about something else is no mistake.
	isNamed bool
}

func (r *Reader) readAll(source Source, isStrict bool) (*Inventory, error) {
	files, borrowed, err := r.choose(source, isStrict)
	if err != nil {
		return nil, err
	}
	var all []*contents
	var faults []error
	for _, file := range slices.Sorted(maps.Keys(files)) {
		c, err := files[file].from.contentsOf(file)
		switch {
		case err != nil:
			faults = append(faults, errors.New(file+": "+strings.ReplaceAll(err.Error(), "\n", "\n"+file+": ")))
		case !c.isEmpty():
			all = append(all, c)
		case files[file].isNamed && isStrict:
			faults = append(faults, errors.New(file+": the file has no "+expected))
		}
	}
	const mostFaults = 5
	if len(faults) > mostFaults {
		faults = append(faults[:mostFaults], fmt.Errorf("and %d more of the files under “cluster” cannot be read", len(faults)-mostFaults))
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	v, err := merge(all, source.StrimziCluster)
	switch {
	case err != nil:
		return nil, err
	case isStrict && len(all) == 0:
		return nil, errors.New("the files in " + words.QuoteList(source.Paths) + " have no " + expected)
	case isStrict && !v.HasTopics() && !v.HasACLs() && len(v.Users) == 0:
		return nil, fmt.Errorf("no manifest in %s is for the Strimzi cluster %s; correct strimzi-cluster",
			words.QuoteList(source.Paths), words.Quote(source.StrimziCluster))
	}
	v.Borrowed = borrowed
	return v, nil
}

const expected = "KafkaTopic or KafkaUser of Strimzi, and no output of kafka-topics.sh --list, kafka-topics.sh --describe or " +
	"kafka-acls.sh --list"

func (r *Reader) choose(source Source, isStrict bool) (files map[string]chosen, borrowed []string, err error) {
	files = map[string]chosen{}
	var exclusions []selector
	for _, name := range source.Paths {
		if excluded, excludes := strings.CutPrefix(name, "!"); excludes {
			exclusions = append(exclusions, selectorOf(source.Folder, excluded))
			continue
		}
		s := selectorOf(source.Folder, name)
		from := r
		found, err := r.filesOf(s)
		if err == nil && len(found) == 0 && r.later != nil {
			from = r.later
			found, err = from.filesOf(s)
			borrowed = append(borrowed, name)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s under “cluster” cannot be read: %w", words.Quote(name), err)
		}
		if len(found) == 0 && isStrict {
			return nil, nil, fmt.Errorf("%s under “cluster” matches no file; correct the path, or run the command that writes the file",
				words.Quote(name))
		}
		for _, file := range found {
			files[file] = chosen{cmp.Or(files[file].from, from), files[file].isNamed || file == s.root}
		}
	}
	maps.DeleteFunc(files, func(file string, _ chosen) bool {
		return slices.ContainsFunc(exclusions, func(s selector) bool { return s.selects(file) })
	})
	return files, borrowed, nil
}

func (r *Reader) filesOf(s selector) ([]string, error) {
	return r.selected.get(s, func() ([]string, error) {
		files, err := r.list(s.root)
		return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !s.selects(file) }), err
	})
}

func (r *Reader) contentsOf(file string) (*contents, error) {
	return r.contents.get(file, func() (*contents, error) {
		text, err := r.read(file)
		if err != nil {
			return nil, err
		}
		return r.parsed.get([2]string{file, text}, func() (*contents, error) { return parse(file, text) })
	})
}

func parse(file, text string) (*contents, error) {
	c := &contents{file: file}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	switch name := strings.ToLower(path.Base(file)); {
	case strings.TrimSuffix(name, path.Ext(name)) == "kustomization":
		return c, checkKustomization(text)
	case strings.Contains(text, "Kafka") && mentionsManifest.MatchString(text):
		return c, c.readManifests(text)
	case slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)):
		return c, nil
	}
	return c, c.readToolOutput(text)
}

// memo computes the value of each key once.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	once, isKnown := m.values.Load(key)
	if !isKnown {
		once, _ = m.values.LoadOrStore(key, sync.OnceValues(compute))
	}
	return once.(func() (V, error))()
}
