package gate

import (
	"maps"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/system"
	"topolens/topology"
	"topolens/workspace"
)

// writer describes how a change affects the outputs of one application.
type writer struct {
	// name is how a message refers to the application, at the start of a sentence. site is where the old version writes.
	name, site string
	dropped    []string
	rekeyed    []finding.Finding
}

// neighbourhood is the applications that may depend on a writer, joined by their topics.
type neighbourhood struct {
	*system.Map
	// unread are the applications and files that Topolens cannot read. They may read any topic.
	unread   []string
	isItself func(*system.App) bool
	// keepsWriting reports whether the readers of a topic can rely on another of its writers.
	keepsWriting func(other *system.App, topic string) bool
}

func outputsOf(outsideTopologies []string, analyses []*analyzer.Analysis) map[string]bool {
	written := map[string]bool{}
	for _, name := range outsideTopologies {
		written[name] = true
	}
	for _, a := range analyses {
		for _, topic := range a.Topics {
			if len(topic.Sinks) > 0 && !topic.IsInternal() {
				written[topic.Name] = true
			}
		}
	}
	return written
}

func droppedFrom(oldOutputs, outputs map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(oldOutputs)), func(name string) bool { return outputs[name] })
}

func rekeyings(changes []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(changes), func(change finding.Finding) bool { return change.Kind != "topic-rekeyed" })
}

// changesForReaders reports the dropped and the rekeyed outputs that other applications read.
func (w writer) changesForReaders(around neighbourhood) (changes []finding.Finding) {
	for _, name := range w.dropped {
		if around.isStillWritten(name, w.site) {
			continue
		}
		f := finding.Finding{Topics: []string{name}}
		f.Message = w.name + " no longer writes to " + words.Quote(name) + ", and no other known application writes to it. "
		switch readers, possible := around.readersOf(name, w.site); {
		case len(readers) > 0:
			f.Readers = readers
			f.Message += "The topic is still read by " + words.QuoteList(readers) + "."
			changes = append(changes, changeOf(outputStillRead, f.WithFacts(readers...)))
		case len(possible) > 0:
			f.Ambiguous = true
			f.Readers = possible
			f.Message += "The topic may still be read by " + words.QuoteList(possible) + ". " +
				"Topolens cannot be sure, because it cannot read a file or a topic pattern."
			changes = append(changes, changeOf(outputStillRead, f.WithFacts(possible...)))
		}
	}
	for _, rekeying := range w.rekeyed {
		for _, name := range rekeying.Topics {
			if readers, _ := around.readersOf(name, w.site); len(readers) > 0 {
				f := finding.Finding{Line: rekeying.Line, Source: rekeying.CurrentSource(), Topics: []string{name}, Readers: readers}
				f.Message = "The keys in " + words.Quote(name) + " may change. The topic is read by " + words.QuoteList(readers) + "."
				changes = append(changes, changeOf(rekeyedForReaders, f))
			}
		}
	}
	return changes
}

// ReadersIn returns the readers that the changes name, as clients. With only these neighbours, Compare finds the same changes again.
func ReadersIn(changes []finding.Finding) (readers []*workspace.Application) {
	byTitle := map[string]*workspace.Application{}
	for _, change := range eachOf(changes) {
		for _, title := range change.Readers {
			if byTitle[title] == nil {
				id, site, _ := strings.Cut(title, "@")
				byTitle[title] = &workspace.Application{ID: id, Site: site}
				readers = append(readers, byTitle[title])
			}
			if reader := byTitle[title]; change.Ambiguous {
				reader.Topologies = []workspace.Topology{{Incomplete: true}}
			} else {
				reader.Reads = append(reader.Reads, change.Topics...)
			}
		}
	}
	return readers
}

func (n neighbourhood) isStillWritten(name, site string) bool {
	topic := n.Topic(name, site)
	return topic != nil && slices.ContainsFunc(topic.Writers, func(other *system.App) bool { return n.keepsWriting(other, name) })
}

// readersOf lists the other applications that read a topic, and the applications that may read it.
func (n neighbourhood) readersOf(name, site string) (readers, possible []string) {
	isOther := func(app *system.App) bool { return !n.isItself(app) && app.Site == site }
	if topic := n.Topic(name, site); topic != nil {
		for _, reader := range topic.Readers {
			if isOther(reader) {
				readers = append(readers, reader.Title())
			}
		}
	}
	for _, s := range n.Subscriptions {
		if !isOther(s.App) || slices.Contains(readers, s.App.Title()) {
			continue
		}
		if pattern, err := (&topology.Node{Pattern: s.Pattern}).CompilePattern(); !s.Evaluated || err != nil {
			possible = append(possible, s.App.Title())
		} else if pattern.MatchString(name) {
			readers = append(readers, s.App.Title())
		}
	}
	return readers, append(possible, n.unread...)
}
