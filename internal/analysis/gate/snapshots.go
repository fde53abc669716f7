package gate

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/compare"
	"topolens/internal/analysis/finding"
	"topolens/internal/input/config"
	"topolens/internal/util/words"
	"topolens/topology"
	"topolens/workspace"
)

// A comparison skips each fact that one version lacks. So a change that loses facts would hide itself, and every later change.

// checkLostFacts fails a snapshot that becomes a plain description, and reports each fact that becomes unknown.
func (app *Application) checkLostFacts() {
	for _, c := range app.Diff.Comparisons {
		was, _ := snapshotOf(app.Old, c.Old.Topology)
		is, file := snapshotOf(app.New, c.New.Topology)
		if was == nil || file == "" {
			continue
		}
		var change finding.Finding
		if is == nil {
			change = becamePlain(file)
		} else if lost := lostFacts(c, was, is); len(lost) > 0 {
			change = becameUnknown(file, lost)
		} else {
			continue
		}
		app.addChanges(change)
		app.Changes[len(app.Changes)-1].File = file
	}
}

// snapshotOf returns all recorded facts of a compared topology, and its file. The file is blank if the version lacks the topology.
func snapshotOf(version config.Loaded, compared *topology.Topology) (snapshot *topology.Snapshot, file string) {
	for i := range version.Topologies {
		d, _ := version.Topologies[i].Description() // read already
		if d.Topology.Name == compared.Name && len(compared.SubTopologies) > 0 {
			return d.Topology.Snapshot, version.Files[i]
		}
	}
	return nil, ""
}

func becamePlain(file string) finding.Finding {
	return changeOf(factsLost, finding.Finding{
		Message: words.Quote(file) + " is a plain description, but the base commit has a snapshot. " +
			"Topolens cannot see whether this change, or a later one, edits a serde, a window, a stored field or a setting.",
		Facts: []string{"plain"},
	})
}

// lostFact is a fact that only the base commit shows.
type lostFact struct {
	topology.Subject
	key string
}

func (f lostFact) String() string { return f.key + " of " + string(f.Kind) + " " + words.Quote(f.Name) }

func (f lostFact) isType() bool {
	return f.key == topology.KeyTypeKey || f.key == topology.ValueTypeKey
}

func lostFacts(c *compare.Comparison, was, is *topology.Snapshot) (lost []lostFact) {
	add := func(kind topology.SubjectKind, name string, old, facts topology.Facts) {
		for _, key := range slices.Sorted(maps.Keys(old)) {
			fact := lostFact{topology.Subject{Kind: kind, Name: name}, key}
			isVaguer := fact.isType() && strings.Count(facts[key], "?") > strings.Count(old[key], "?")
			isUnknown := len(facts) == 0 || facts[key] == topology.UnknownFact || isVaguer
			if isUnknown && old[key] != topology.UnknownFact && key != topology.CallKey {
				lost = append(lost, fact)
			}
		}
	}
	for _, store := range c.New.Stores {
		if old := c.Stores[store]; old != nil {
			add(topology.OfStore, store.Name, was.Of(topology.OfStore, old.Name), is.Of(topology.OfStore, store.Name))
		}
	}
	for _, topic := range c.New.Topics {
		if old := c.Topics[topic]; old != nil && topic.IsInternal() {
			add(topology.OfTopic, topic.Name, was.Of(topology.OfTopic, old.Name), is.Of(topology.OfTopic, topic.Name))
		}
	}
	for _, name := range typesIn(is) {
		add(topology.OfType, name, was.Of(topology.OfType, name), is.Of(topology.OfType, name))
	}
	for node := range c.New.Topology.Nodes() {
		if old := c.Nodes[node]; old != nil {
			add(topology.OfNode, node.Name, was.Of(topology.OfNode, old.Name), is.Of(topology.OfNode, node.Name))
		}
	}
	add(topology.OfApplication, was.ApplicationID, was.Application(), is.Application())
	return lost
}

func typesIn(snapshot *topology.Snapshot) (names []string) {
	for subject := range snapshot.Facts {
		if subject.Kind == topology.OfType {
			names = append(names, subject.Name)
		}
	}
	slices.Sort(names)
	return names
}

func becameUnknown(file string, lost []lostFact) finding.Finding {
	const mostNamed = 5
	var names []string
	for _, fact := range lost[:min(len(lost), mostNamed)] {
		names = append(names, fact.String())
	}
	f := finding.Finding{Facts: append(names, strconv.Itoa(len(lost)))}
	list := strings.Join(names, ", ")
	if len(lost) > mostNamed {
		list += " and " + words.Count(len(lost)-mostNamed, "more fact")
	}
	f.Message = words.Quote(file) + " no longer shows " + list + ". " +
		"Topolens cannot see whether this change, or a later one, edits what is now unknown."
	if slices.ContainsFunc(lost, lostFact.isType) {
		f.Fix = "To get a type back, let a test send a record to that store or topic, and run topolens capture again. "
	}
	if slices.ContainsFunc(lost, func(fact lostFact) bool { return !fact.isType() }) {
		f.Fix += "If you have upgraded Kafka Streams, capture with a newer Topolens. Otherwise read the warnings of topolens capture. " +
			"The settings of your own Windows or store supplier are always unknown. "
	}
	f.Fix += "If you cannot get a fact back, review that part of the code yourself."
	change := changeOf(factsLost, f)
	change.Severity = finding.Caution
	return change
}

// withReplacedSettings returns the head's settings, plus those that the change deletes because its first snapshot replaces them.
// The comparison does not use the facts of that snapshot, so it would take each deleted setting for a change of the code.
// A setting stays deleted if the snapshot shows other internal topics than the setting does.
func withReplacedSettings(old, updated *workspace.Application) analyzer.Settings {
	settings := updated.Settings
	if old.Snapshot() != nil || updated.Snapshot() == nil {
		return settings
	}
	recorded := internalTopicsWith(updated, settings)
	both := updated.Settings.Over(old.Settings)
	for _, restore := range []func(*analyzer.Settings){
		func(s *analyzer.Settings) { s.Stores = both.Stores },
		func(s *analyzer.Settings) { s.Nodes = both.Nodes },
		func(s *analyzer.Settings) { s.Topics = both.Topics },
		func(s *analyzer.Settings) {
			s.ReuseSourceTopics = s.ReuseSourceTopics || old.Settings.ReuseSourceTopics
		},
	} {
		restored := settings
		restore(&restored)
		if !sameSettings(restored, settings) && slices.Equal(internalTopicsWith(updated, restored), recorded) {
			settings = restored
		}
	}
	return settings
}

func internalTopicsWith(record *workspace.Application, settings analyzer.Settings) (names []string) {
	for _, a := range analyze(withSettings(config.Loaded{Application: record}, settings)) {
		for _, topic := range a.InternalTopics {
			names = append(names, topic.Name)
		}
	}
	return names
}

// noteCapturedID reports an id that a test seems to have made up. It does so only once, because stages may share one snapshot.
func (r *Result) noteCapturedID(app *Application) {
	captured := app.New.CapturedID()
	if captured == "" || captured == app.ID || app.Old.Application != nil && app.Old.CapturedID() == captured {
		return
	}
	message := "The snapshot has the application id " + words.Quote(captured) + ", but " + config.Name + " has " + words.Quote(app.ID) +
		". Topolens uses " + words.Quote(app.ID) + ", and will not notice if the id in your code changes later."
	note := r.addNote(capturedIDDiffers, app.entry.project.Path, app.entry.Line, message)
	note.Fix = "If production uses " + words.Quote(app.ID) + ", let your tests use the application.id of production, " +
		"or run topolens capture --app-id " + words.ForShell(app.ID) + ". Otherwise correct the id in " + config.Name + "."
}
