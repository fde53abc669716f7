package main

import (
	"cmp"
	"path/filepath"
	"slices"

	"topolens/internal/host/git"
	"topolens/internal/input"
	"topolens/internal/input/config"
	"topolens/internal/input/recording"
)

// withProjects adds to the given files what the repository says: whose each description is, and who else uses a topic.
func (p *project) withProjects(given []*recording.Recording) []*recording.Recording {
	// Only a topic that may be a leftover is worth reading the whole repository for.
	hasTopics := slices.ContainsFunc(given, func(r *recording.Recording) bool { return r.NamesTopics() || r.Groups != nil })
	var projects []*recording.Recording
	if len(p.Applications) > 0 {
		projects = append(projects, p.asRecording(given, hasTopics))
	}
	if len(p.Applications) > 0 && hasTopics {
		projects = append(projects, p.othersInRepository(given)...)
	}
	// A project that is among the given files too has now been read with the real paths of its descriptions.
	isReadAgain := func(r *recording.Recording) bool {
		return r.Is(input.Config) && slices.ContainsFunc(projects, func(read *recording.Recording) bool {
			return realPath(read.File) == realPath(r.File)
		})
	}
	for _, r := range given {
		if !r.Is(input.Config) || isReadAgain(r) {
			continue
		}
		// One in a zip is not on the disk, and stays as it was read.
		if other, err := openProject(r.File); err == nil {
			projects = append(projects, other.asRecording(given, hasTopics))
		}
	}
	return append(slices.DeleteFunc(given, isReadAgain), projects...)
}

func (p *project) othersInRepository(given []*recording.Recording) (others []*recording.Recording) {
	for _, name := range (git.Checkout{Dir: filepath.Dir(p.path)}).Everywhere(config.Name) {
		path := p.beside(name)
		if realPath(path) == realPath(p.path) || !exists(path) {
			continue
		}
		other, err := openProject(path)
		if err != nil {
			others = append(others, recording.Unreadable(path, err))
			continue
		}
		others = append(others, other.asRecording(given, true))
	}
	return others
}

func (p *project) asRecording(given []*recording.Recording, withDescriptions bool) *recording.Recording {
	files := map[*config.Application][]string{}
	for _, r := range given {
		for _, entry := range p.Describing(p.nameOf(r.File)) {
			files[entry] = append(files[entry], r.File)
		}
	}
	r := &recording.Recording{File: p.path, Sum: p.path, Kinds: []input.Kind{input.Config}}
	for _, entry := range p.Applications {
		app := p.Record(entry)
		if withDescriptions {
			loaded, err := p.load(entry)
			app = cmp.Or(loaded, app)
			if err != nil && files[entry] == nil {
				r.Unread = append(r.Unread, err.Error())
			}
		}
		r.Project = append(r.Project, recording.Listed{Application: app, Files: files[entry]})
	}
	return r
}
