package running

import (
	"cmp"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/identity"
	"topolens/internal/input/recording"
	"topolens/workspace"
)

// candidate is a description in one of the files.
type candidate struct {
	app  *workspace.Application
	file *recording.Recording
	// ids are the applications that the description belongs to, according to a topolens.yaml, its own text, or its place in a log.
	ids []string
	// line is the description's last position in a log. container is the name that a log collector put before that line.
	line      int
	container string
}

func (c candidate) isInLog() bool { return c.file.Log != nil }

// listCandidates lists all descriptions. If an application has a file for each named topology, those files become one candidate.
func (j *Joined) listCandidates() (all []candidate) {
	listedFor := j.listedFor()
	parts := map[*recording.Listed]int{}
	for _, r := range j.files {
		for i, app := range r.Applications {
			c := candidate{app: app, file: r}
			listed := listedFor[r.File]
			for _, one := range listed {
				if !slices.Contains(c.ids, one.Application.ID) {
					c.ids = append(c.ids, one.Application.ID)
				}
			}
			if c.isInLog() && i < len(r.Log.Printed) {
				c.line = r.Log.Printed[i].Line
				c.container = r.Log.Printed[i].Container
				c.ids = appendUnlessBlank(c.ids, r.Log.Printed[i].Application)
			}
			if c.ids == nil {
				c.ids = appendUnlessBlank(nil, app.Options().ApplicationID)
			}
			if len(listed) == 1 && len(listed[0].Files) > 1 {
				if at, isBegun := parts[listed[0]]; isBegun {
					whole := *all[at].app
					whole.Topologies = slices.Concat(whole.Topologies, app.Topologies)
					all[at].app = &whole
					continue
				}
				parts[listed[0]] = len(all)
			}
			if len(app.Topologies) > 0 {
				all = append(all, c)
			}
		}
	}
	return all
}

func appendUnlessBlank(texts []string, text string) []string {
	if text == "" {
		return texts
	}
	return append(texts, text)
}

// listedFor maps each file to the applications that list it in a topolens.yaml.
func (j *Joined) listedFor() map[string][]*recording.Listed {
	byPath := map[string][]*recording.Listed{}
	for _, listed := range j.project {
		for _, name := range listed.Files {
			// Identical files are kept once, under the name of the first.
			name = cmp.Or(j.copies[name], name)
			byPath[name] = append(byPath[name], listed)
		}
	}
	return byPath
}

// distinct removes repeated descriptions, and prefers a snapshot. It also removes a truncated description if a similar complete one exists.
func (j *Joined) distinct(all []candidate) (kept []candidate) {
	seen := map[string][]int{} // indexes in kept
	for _, c := range all {
		isCompletedBy := func(other candidate) bool { return !other.app.IsIncomplete() && areAlike(other.app, c.app) }
		if c.app.IsIncomplete() && slices.ContainsFunc(all, isCompletedBy) {
			continue
		}
		steps := j.nodeSummary(c.app)
		switch same := slices.IndexFunc(seen[steps], func(at int) bool { return !haveOtherFacts(kept[at].app, c.app) }); {
		case same < 0:
			seen[steps] = append(seen[steps], len(kept))
			kept = append(kept, c)
		case knowsMore(c.app, kept[seen[steps][same]].app):
			kept[seen[steps][same]] = c
		}
	}
	return kept
}

// haveOtherFacts is true for two snapshots of different versions, even if they have the same nodes.
func haveOtherFacts(a, b *workspace.Application) bool {
	return a.CapturedID() != "" && b.CapturedID() != "" && !workspace.SameTopologies(a, b)
}

func knowsMore(app, other *workspace.Application) bool {
	return app.CapturedID() != "" && other.CapturedID() == ""
}

func filter(all []candidate, keep func(candidate) bool) []candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return !keep(c) })
}

// inOwnFiles lists the distinct descriptions outside the logs that may belong to the application with that id.
func (j *Joined) inOwnFiles(id string) []candidate {
	return j.distinct(filter(j.candidates, func(c candidate) bool {
		return !c.isInLog() && (id == "" || c.ids == nil || slices.Contains(c.ids, id))
	}))
}

// lastDescriptionIn returns the application's last description in a log. An earlier one may belong to an older version.
func (j *Joined) lastDescriptionIn(r *recording.Recording) (last candidate, found bool) {
	for _, c := range j.candidates {
		isOurs := slices.Contains(c.ids, j.ID) || c.ids == nil && r.Log.IDs() == nil
		if c.file != r || !isOurs {
			continue
		}
		if !found || c.line >= last.line && (!c.app.IsIncomplete() || last.app.IsIncomplete()) {
			last, found = c, true
		}
	}
	return last, found
}

// inLogs lists the distinct descriptions in the logs that may belong to the running application.
func (j *Joined) inLogs() []candidate {
	var all []candidate
	for _, r := range j.files {
		if r.Log == nil {
			continue
		}
		if last, found := j.lastDescriptionIn(r); found {
			all = append(all, last)
		} else if slices.Contains(r.Log.IDs(), j.ID) {
			all = append(all, filter(j.candidates, func(c candidate) bool { return c.file == r && c.ids == nil })...)
		}
	}
	// In a rolling deploy, the version of the instance that started last is the one that stays.
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(j.startIn(b), j.startIn(a)) })
	if len(all) > 1 && j.startIn(all[len(all)-1]) != "" {
		latest := j.startIn(all[0])
		all = filter(all, func(c candidate) bool { return j.startIn(c) == latest || all[0].app.IsIncomplete() })
	}
	return j.distinct(all)
}

func (j *Joined) startIn(c candidate) string { return LastStart(c.file, j.ID) }

// choose selects the description. A description in its own file wins over one in a log. File names and their order never decide.
func (j *Joined) choose() {
	logged := j.inLogs()
	left := j.inOwnFiles(j.ID)
	if len(left) == 0 {
		left = logged
	}
	// The same code may run under another id, as in a test environment.
	if len(left) == 0 && !j.isListed(j.ID) {
		left = j.inOwnFiles("")
	}
	for _, isLikelier := range []func(candidate) bool{
		func(c candidate) bool { return len(logged) == 1 && j.sameNodes(c.app, logged[0].app) },
		func(c candidate) bool { return slices.Contains(c.ids, j.ID) },
		j.hasEveryReadTopic,
	} {
		if len(left) < 2 {
			break
		}
		if likelier := filter(left, isLikelier); len(likelier) > 0 {
			left = likelier
		}
	}
	if len(left) == 1 {
		j.Application = left[0].app
		return
	}
	for _, c := range left {
		j.Undecided = append(j.Undecided, c.file.File)
	}
	j.Undecided = slices.Compact(j.Undecided)
}

// hasEveryReadTopic reports whether the description has every topic that the running instances are seen to read.
func (j *Joined) hasEveryReadTopic(c candidate) bool {
	own := usedTopicsOf(c.app)
	var read []string
	for _, r := range j.files {
		for _, g := range r.Groups {
			if g.ID == j.ID {
				read = append(read, assignedIn(g)...)
			}
		}
		if r.Log != nil {
			read = append(read, j.subscriptionIn(r.Log)...)
		}
	}
	isUndescribed := func(topic string) bool { return !own.external[topic] && !own.hasInternal(j.ID, []string{topic}) }
	return own.isOpen || !slices.ContainsFunc(read, isUndescribed)
}

func areAlike(a, b *workspace.Application) bool {
	return identity.AreAlike(identity.Of(a), identity.Of(b))
}

func (j *Joined) isLike(app *workspace.Application) bool {
	return j.Application == nil || areAlike(j.Application, app)
}

func (j *Joined) describesAnother(r *recording.Recording) bool {
	return r.Applications != nil && !slices.ContainsFunc(r.Applications, j.isLike)
}

func (j *Joined) sameNodes(a, b *workspace.Application) bool {
	return a == b || workspace.SameTopologies(a, b) || j.nodeSummary(a) == j.nodeSummary(b)
}

// nodeSummary returns a comparable summary of the nodes. It ignores the two things that kafka-streams-groups prints differently from
// describe(): the id before internal topics, and the numbers of global stores.
func (j *Joined) nodeSummary(app *workspace.Application) string {
	if known, has := j.steps[app]; has {
		return known
	}
	var steps []string
	analyzed, _ := app.Analyze(analyzer.Options{}) // an unreadable description has no nodes
	for _, one := range analyzed {
		for node := range one.Topology.Nodes() {
			facts := slices.Clone(node.Stores)
			for _, name := range node.Topics {
				facts = append(facts, one.BareName(one.Topic(name)))
			}
			for _, next := range node.Successors {
				facts = append(facts, next.Name)
			}
			slices.Sort(facts)
			steps = append(steps, node.SubTopology.TaskPrefix(one.Topology)+node.Name+"\x00"+strings.Join(facts, "\x00"))
		}
	}
	slices.Sort(steps)
	j.steps[app] = strings.Join(steps, "\n")
	return j.steps[app]
}
