// Package running joins recordings of an application to its topology: where it failed, where it is slow, what it costs,
// and what has drifted. What no file shows is unknown, and never zero.
package running

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/finding"
	"topolens/input"
	"topolens/input/recording"
	"topolens/internal/words"
	"topolens/provision"
	"topolens/workspace"
)

// Joined is the recordings, sorted into those of one application and the rest.
type Joined struct {
	// Application is nil if no file has its description.
	Application *workspace.Application
	// ID is blank while unknown.
	ID string
	// idIsGuess says that only the names of topics suggest it.
	idIsGuess bool

	files   []*recording.Recording
	copies  map[string]string // the file that each is a copy of
	foreign map[string]string // why a file is not used
	// versions are other descriptions of the application, by their files.
	versions []inFile[*workspace.Application]

	cluster *cluster
	groups  []inFile[*recording.Group]
	logs    []inFile[*recording.Log]
	threads []inFile[*recording.Thread]
	// settings are those that Kafka Streams logged.
	settings map[string]inFile[string]

	contradictions []finding.Finding
}

type inFile[T any] struct {
	it   T
	file string
}

// Join takes the application that the user has named by its description, by its id, by both or by neither.
// It fails if that leaves several. The order of the files does not matter.
func Join(files []*recording.Recording, described *workspace.Application, id string) (*Joined, error) {
	j := &Joined{Application: described, copies: map[string]string{}, foreign: map[string]string{}, settings: map[string]inFile[string]{}}
	first := map[string]string{}
	for _, r := range slices.SortedStableFunc(slices.Values(files), func(a, b *recording.Recording) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Sum, b.Sum))
	}) {
		if original, isCopy := first[r.Sum]; !isCopy {
			first[r.Sum], j.files = r.File, append(j.files, r)
		} else if original != r.File {
			j.copies[r.File] = original
		}
	}
	if err := j.identify(id); err != nil {
		return nil, err
	}
	own := j.shape()
	for _, r := range j.files {
		j.sort(r, own)
	}
	j.cluster = j.newCluster()
	for _, name := range slices.Sorted(maps.Keys(j.cluster.topics)) {
		// Any count may size something, but only a dispute about its own topics is worth a word.
		if doubt := j.dispute(name); doubt.Message != "" && (own.external[name] || own.hasInternal(j.ID, []string{name})) {
			j.contradict(doubt.Message, doubt.Files...)
		}
	}
	return j, nil
}

// sort takes what a file has of the application.
func (j *Joined) sort(r *recording.Recording, own shape) {
	var others []string
	isUsed := len(r.Topics)+len(r.Names)+len(r.Sizes)+len(r.Offsets) > 0
	take := func(isOwn bool, whose string) bool {
		if isUsed = isUsed || isOwn; !isOwn {
			others = append(others, whose)
		}
		return isOwn
	}
	for _, g := range r.Groups {
		if take(g.ID == j.ID || (g.ID == "" || j.ID == "") && own.reads(j.ID, g), g.ID) {
			j.groups = append(j.groups, inFile[*recording.Group]{g, r.File})
		}
	}
	for _, t := range r.Threads {
		if take(own.runs(j.ID, t), idInName(t.Name)) {
			j.threads = append(j.threads, inFile[*recording.Thread]{t, r.File})
		}
	}
	if r.Log != nil {
		ids := idsInLog(r.Log)
		if !take(slices.Contains(ids, j.ID) || (ids == nil || j.ID == "") && !j.describesAnother(r), strings.Join(ids, ", ")) {
			j.foreign[r.File] = another(others)
			return
		}
		j.logs = append(j.logs, inFile[*recording.Log]{r.Log, r.File})
		j.takeSettings(r)
	}
	for _, app := range r.Applications {
		stated := app.Options().ApplicationID
		isSame := j.Application != nil && sameSteps(app, j.Application)
		if take(isSame || stated == j.ID && stated != "" || stated == "" && j.isLike(app), stated) && !isSame && !app.IsIncomplete() {
			j.versions = append(j.versions, inFile[*workspace.Application]{app, r.File})
		}
	}
	if !isUsed && others != nil {
		j.foreign[r.File] = another(others)
	}
}

func another(ids []string) string {
	if ids = words.WithoutBlanks(union(ids)); len(ids) > 0 {
		return "It is of " + words.QuoteList(ids)
	}
	return "It is of another application"
}

func (j *Joined) takeSettings(r *recording.Recording) {
	settings := r.Log.Settings[j.ID]
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		switch known, isKnown := j.settings[name]; {
		case !isKnown:
			j.settings[name] = inFile[string]{settings[name], r.File}
		case known.it != settings[name] && known.it != "":
			// Instances may well differ in their threads.
			if j.settings[name] = (inFile[string]{}); name != "num.stream.threads" {
				j.contradict(name+" is "+words.Quote(known.it)+" in one log and "+words.Quote(settings[name])+" in another, so neither is used.", known.file, r.File)
			}
		}
	}
}

func (j *Joined) contradict(message string, files ...string) {
	j.contradictions = append(j.contradictions, filesDisagree.Found(finding.Finding{Message: message, Files: union(files)}))
}

func (j *Joined) isExactlyOnce() bool {
	return strings.HasPrefix(j.settings["processing.guarantee"].it, "exactly_once")
}

// Options are the given ones, with what the files show in place of what those leave to assumption.
func (j *Joined) Options(given analyzer.Options) analyzer.Options {
	shown := analyzer.Options{Settings: analyzer.Settings{}.WithListing(j.cluster.listing())}
	if !j.idIsGuess {
		shown.ApplicationID = j.ID
	}
	shown.Protocol = strings.ToLower(j.settings["group.protocol"].it)
	if slices.ContainsFunc(j.groups, func(g inFile[*recording.Group]) bool { return g.it.IsStreams }) {
		shown.Protocol = cmp.Or(shown.Protocol, analyzer.StreamsProtocol)
	}
	if shown.Protocol != analyzer.StreamsProtocol && shown.Protocol != analyzer.ClassicProtocol {
		shown.Protocol = ""
	}
	shown.Instances, shown.Threads = j.instances()
	options := given.Over(shown)
	// A listing is newer than the counts that a workspace or a link has kept.
	maps.Copy(options.Cluster, shown.Cluster)
	maps.Copy(options.Changelogs, shown.Changelogs)
	options.ReuseSourceTopics = options.ReuseSourceTopics || j.reusesSourceTopics(options)
	return options
}

// reusesSourceTopics does not go by the setting alone, which has no effect unless the code passes it to build().
func (j *Joined) reusesSourceTopics(options analyzer.Options) bool {
	setting := j.settings["topology.optimization"].it
	if j.Application == nil || j.cluster.listedIn == nil || setting != "all" && !strings.Contains(setting, "reuse.ktable.source.topics") {
		return false
	}
	analyzed, _ := j.Application.Analyze(options) // what cannot be read has no store
	for _, a := range analyzed {
		for _, store := range a.Stores {
			if a.IsSourceTable(store) && j.cluster.topics[a.ChangelogName(store)] != nil {
				return false
			}
		}
	}
	return true
}

// Provision fills in the given options from the logs.
func (j *Joined) Provision(given provision.Options) provision.Options {
	return given.Over(provision.Options{ExactlyOnce: j.isExactlyOnce(), DeadLetterTopic: j.settings["errors.dead.letter.queue.topic.name"].it})
}

// Size is what one replica of a topic holds, as a comparison asks for it.
func (j *Joined) Size(topic string) (bytes float64, isWhole bool, files []string) {
	size := j.cluster.size(topic)
	return size.Least(), size.Known, size.Files
}

// Doubts are about the files themselves: those of another application, and those that contradict each other.
func (j *Joined) Doubts() (found []finding.Finding) {
	for _, file := range slices.Sorted(maps.Keys(j.foreign)) {
		found = append(found, foreignFile.Found(finding.Finding{Message: words.Quote(file) + " is left out. " + j.foreign[file] + ".", Files: []string{file}}))
	}
	return append(found, j.contradictions...)
}

// IsDescribedInLog is false if the description is a file's only content.
func (j *Joined) IsDescribedInLog() bool {
	return slices.ContainsFunc(j.files, func(r *recording.Recording) bool {
		return r.Log != nil && slices.Contains(r.Applications, j.Application)
	})
}

// IsOfMany reports whether the files describe other applications more than they tell of this one.
func (j *Joined) IsOfMany() bool {
	others := slices.DeleteFunc(slices.Clone(j.files), func(r *recording.Recording) bool { return r.Applications == nil || j.foreign[r.File] == "" })
	return 2*len(others) >= len(j.files)
}

func (j *Joined) has(kind input.Kind) bool {
	return slices.ContainsFunc(j.files, func(r *recording.Recording) bool { return r.Is(kind) && j.foreign[r.File] == "" })
}

// ForComparing takes back, from the Options of the deployed version, what either version states for itself: the two may
// differ in just that.
func ForComparing(options, given analyzer.Options, old, updated *workspace.Application) analyzer.Options {
	for _, own := range []analyzer.Options{old.Options(), updated.Options()} {
		if own.Protocol != "" {
			options.Protocol = given.Protocol
		}
		if own.ApplicationID != "" {
			options.ApplicationID = given.ApplicationID
		}
	}
	return options
}
