package running

import (
	"cmp"
	"maps"
	"slices"

	"topolens/analyzer"
	"topolens/internal/input/recording"
	"topolens/internal/util/words"
	"topolens/topology"
	"topolens/workspace"
)

// uses collects all evidence that something uses a topic. Files of other applications count too.
type uses struct {
	// why has a clause for each topic, such as: the group “audit” reads the topic.
	why map[string]string
	// others are the ids of other applications.
	others map[string]bool
	// patterns are the pattern sources of other descriptions, with their files.
	patterns []inFile[*topology.Node]
}

// note keeps the first reason for each topic.
func (u *uses) note(why string, topics ...string) {
	for _, topic := range topics {
		u.why[topic] = cmp.Or(u.why[topic], why)
	}
}

// of says why the topic may be in use. It is blank if no file suggests a use.
func (u *uses) of(topic string) string {
	for _, source := range u.patterns {
		if mayMatch(source.value, topic) {
			return "a pattern in " + words.Quote(source.file) + " may match the topic"
		}
	}
	return cmp.Or(u.why[topic], u.why[inMetrics(topic)])
}

func (report *Report) findUses() *uses {
	u := &uses{why: map[string]string{}, others: map[string]bool{}}
	for _, r := range report.files {
		report.noteGroups(u, r)
	}
	for _, r := range report.files {
		report.noteMentions(u, r)
		for _, listed := range r.Project {
			report.noteApplication(u, listed.Application, r.File)
		}
		for _, app := range r.Applications {
			report.noteApplication(u, app, r.File)
		}
	}
	report.noteChanges(u)
	for _, a := range report.Analyses {
		for _, store := range a.Stores {
			u.note("the description contains its store, and that store is only assumed to have no changelog", a.ChangelogName(store))
		}
		for _, topic := range a.Topics {
			u.note("the description contains a topic with this name, which is only assumed not to be internal", a.TopicPrefix()+topic.Name)
		}
	}
	u.note("the topic is listed under reads or writes for this application",
		slices.Concat(report.Application.Reads, report.Application.Writes)...)
	u.note("it is the application’s dead-letter topic", report.Provision(report.Application.Provision).DeadLetterTopic,
		report.Application.DeadLetterTopic())
	delete(u.others, report.ID)
	return u
}

func (report *Report) noteGroups(u *uses, r *recording.Recording) {
	for _, g := range r.Groups {
		u.others[g.ID] = true
		if g.ID != report.ID {
			reader := "the group " + words.Quote(g.ID)
			if g.ID == "" {
				reader = "a group"
			}
			u.note(reader+" in "+words.Quote(r.File)+" reads the topic", slices.Collect(maps.Keys(g.Partitions))...)
		}
		u.note("a running consumer in "+words.Quote(r.File)+" reads the topic", assignedIn(g)...)
		u.note("the group in "+words.Quote(r.File)+" has not read all of the topic’s records", laggingIn(g)...)
	}
}

func (report *Report) noteMentions(u *uses, r *recording.Recording) {
	why := words.Quote(r.File) + " mentions the topic"
	u.note(why, r.NamedTopics...)
	u.note(words.Quote(r.File)+" mentions the topic on a line that Topolens does not understand", r.Unexplained...)
	for _, a := range report.Analyses {
		for _, store := range r.NamedStores {
			u.note(words.Quote(r.File)+" mentions the topic’s store", a.TopicPrefix()+store+"-changelog")
		}
	}
	if r.Log != nil {
		for _, id := range r.Log.IDs() {
			u.others[id] = true
		}
	}
	for _, t := range r.Threads {
		u.others[recording.IDInName(t.Name)] = true
		u.note(why, topicsOf(t)...)
	}
}

// noteApplication records the topics that an application uses.
// A description without an id may be another version of this application, so it gets this application's id.
func (report *Report) noteApplication(u *uses, app *workspace.Application, file string) {
	id := app.Options().ApplicationID
	u.others[id] = true
	u.note(words.Quote(file)+" lists the topic under reads or writes for "+words.Quote(app.ID), slices.Concat(app.Reads, app.Writes)...)
	u.note(words.Quote(file)+" lists the topic as the dead-letter topic of "+words.Quote(app.ID), app.DeadLetterTopic())
	for _, read := range app.Reads {
		if topology.LooksLikePattern(read) {
			u.patterns = append(u.patterns, inFile[*topology.Node]{&topology.Node{Kind: topology.Source, Pattern: read}, file})
		}
	}
	if len(app.Topologies) == 0 || report.sameNodes(app, report.Application) {
		return
	}
	why := "another description, in " + words.Quote(file) + ", uses the topic"
	analyzed, _ := app.Analyze(analyzer.Options{ApplicationID: cmp.Or(id, report.ID)}) // an unreadable description has no topics
	for _, a := range analyzed {
		for _, topic := range a.Topics {
			u.note(why, topic.Name, a.ClusterName(topic))
		}
		for _, store := range a.Stores {
			u.note(why, a.ChangelogName(store))
		}
		for node := range a.Topology.Nodes() {
			if node.IsPatternSource() {
				u.patterns = append(u.patterns, inFile[*topology.Node]{node, file})
			}
		}
	}
}

// noteChanges finds the topics whose end offsets or sizes differ between files. The files have no timestamps, so any difference counts.
func (report *Report) noteChanges(u *uses) {
	for _, r := range report.files {
		u.note("its size or offsets change within "+words.Quote(r.File)+", so something may be writing to it", r.Changing...)
		report.noteDifferences(u, "offsets", r.Offsets, r.File, func(t *clusterTopic) byPartition { return t.ends })
		report.noteDifferences(u, "sizes", r.Sizes, r.File, func(t *clusterTopic) byPartition { return t.sizes })
		for _, g := range r.Groups {
			report.noteDifferences(u, "offsets", g.End, r.File, func(t *clusterTopic) byPartition { return t.ends })
		}
	}
}

func (report *Report) noteDifferences(u *uses, what string, figures recording.ByPartition, file string, of figuresOfTopic) {
	for name, partitions := range figures {
		t := report.cluster.topics[name]
		if t == nil || u.why[name] != "" {
			continue
		}
		for _, partition := range slices.Sorted(maps.Keys(partitions)) {
			if largest, has := of(t)[partition]; has && largest.value != partitions[partition] {
				files := words.QuoteList([]string{file, largest.file})
				u.note("its "+what+" differ between "+files+", so something may be writing to it", name)
			}
		}
	}
}
