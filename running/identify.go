package running

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"topolens/analyzer"
	"topolens/input"
	"topolens/input/recording"
	"topolens/internal/words"
	"topolens/topology"
	"topolens/workspace"
)

// Ambiguous is the error for files that are of these applications, and of none more than of the others.
type Ambiguous struct{ input.SeveralApplications }

func (a Ambiguous) Error() string {
	return fmt.Sprintf("the files are of %s; give the application id of the one to show", words.QuoteList(a.SeveralApplications))
}

func (a Ambiguous) Unwrap() error { return a.SeveralApplications }

// identify settles the id and the description. One in a file of its own wins over one in a log.
func (j *Joined) identify(id string) error {
	if j.Application == nil {
		j.Application = j.description(id, false)
	}
	if j.ID = id; j.Application != nil {
		j.ID = cmp.Or(id, j.Application.Options().ApplicationID)
	}
	if j.ID == "" {
		most := j.mostNamed()
		if len(most) > 1 {
			return Ambiguous{most}
		}
		j.ID = strings.Join(most, "")
	}
	if j.Application == nil {
		j.Application = j.description(j.ID, true)
	}
	if j.ID == "" {
		j.ID = j.idInTopics()
		j.idIsGuess = j.ID != ""
	}
	return nil
}

// description is a whole one if there is any. Of a log it is the last, as the application may have been restarted.
func (j *Joined) description(id string, inLogs bool) (best *workspace.Application) {
	for _, r := range j.files {
		if (r.Log != nil) != inLogs || inLogs && idsInLog(r.Log) != nil && !slices.Contains(idsInLog(r.Log), id) {
			continue
		}
		for _, app := range slices.Backward(r.Applications) {
			stated := app.Options().ApplicationID
			// A workspace has many applications, and the other files tell which is meant.
			isMeant := stated == id || stated == "" || id == "" && len(r.Applications) == 1 || !inLogs && app.Origin.IsText && len(r.Applications) == 1
			if isMeant && len(app.Topologies) > 0 && (best == nil || best.IsIncomplete() && !app.IsIncomplete()) {
				best = app
			}
		}
	}
	if best == nil && inLogs && id != "" {
		return j.description(id, false)
	}
	return best
}

func idsInLog(log *recording.Log) []string {
	ids := union(slices.Collect(maps.Keys(log.Settings)), slices.Collect(maps.Values(log.Groups)))
	if len(ids) == 0 {
		return nil
	}
	return ids
}

// idInName is what comes before the process id, which Kafka Streams adds unless client.id is set.
func idInName(thread string) string {
	instance := strings.TrimSuffix(recording.InstanceOf(thread), "-global-consumer")
	if at := len(instance) - len(uuid.Nil.String()); at > 1 && uuid.Validate(instance[at:]) == nil {
		return instance[:at-1]
	}
	return ""
}

// mostNamed lists the ids that the most files give for such a topology.
func (j *Joined) mostNamed() (most []string) {
	votes, own := map[string]int{}, j.shape()
	for _, r := range j.files {
		var ids []string
		if r.Log != nil && !j.describesAnother(r) {
			ids = idsInLog(r.Log)
		}
		for _, g := range r.Groups {
			if own.reads(g.ID, g) {
				ids = append(ids, g.ID)
			}
		}
		for _, t := range r.Threads {
			if id := idInName(t.Name); own.runs(id, t) && own.mayBe(id, topicsOf(t)) {
				ids = append(ids, id)
			}
		}
		for _, id := range words.WithoutBlanks(union(ids)) {
			votes[id]++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(votes)) {
		if most == nil || votes[id] > votes[most[0]] {
			most = []string{id}
		} else if votes[id] == votes[most[0]] {
			most = append(most, id)
		}
	}
	return most
}

// idInTopics is the one prefix under which the cluster has all of the internal topics.
func (j *Joined) idInTopics() (id string) {
	own, found := j.shape(), map[string]map[string]bool{}
	for _, r := range j.files {
		names := slices.Concat(r.Names, slices.Collect(maps.Keys(r.Topics)), slices.Collect(maps.Keys(r.Sizes)), slices.Collect(maps.Keys(r.Offsets)))
		for _, t := range r.Threads {
			names = append(names, topicsOf(t)...)
		}
		for _, name := range names {
			for at := range len(name) {
				if name[at] == '-' && own.internal[name[at:]] {
					if found[name[:at]] == nil {
						found[name[:at]] = map[string]bool{}
					}
					found[name[:at]][name] = true
				}
			}
		}
	}
	for prefix, topics := range found {
		if 2*len(topics) > len(own.internal) && id != "" {
			return ""
		} else if 2*len(topics) > len(own.internal) {
			id = prefix
		}
	}
	return id
}

func (j *Joined) isLike(app *workspace.Application) bool {
	if j.Application == nil {
		return true
	}
	// Only the topologies count here.
	bare := func(a *workspace.Application) []*workspace.Application {
		return []*workspace.Application{{IDIsLabel: true, Topologies: a.Topologies, Origin: workspace.Origin{IsText: true}}}
	}
	return workspace.Compare(bare(j.Application), bare(app)) != workspace.Other
}

func (j *Joined) describesAnother(r *recording.Recording) bool {
	return r.Applications != nil && !slices.ContainsFunc(r.Applications, j.isLike)
}

// shape is the topics by which a file shows that it is of the application. It is empty with no description.
type shape struct {
	external map[string]bool // as they are, and as a consumer's metrics have them
	internal map[string]bool // from the hyphen after the id
	// isOpen says that it has a pattern or a dynamic sink, and isReadBack that it reads an internal topic.
	isOpen, isReadBack bool
}

func (j *Joined) shape() shape {
	s := shape{external: map[string]bool{}, internal: map[string]bool{}, isOpen: j.Application == nil}
	if j.Application == nil {
		return s
	}
	analyzed, _ := j.Application.Analyze(analyzer.Options{}) // what cannot be read has no topic
	for _, a := range analyzed {
		for _, topic := range a.Topics {
			if s.isReadBack = s.isReadBack || topic.IsInternal(); !topic.IsInternal() {
				s.external[topic.Name], s.external[inMetrics(topic.Name)] = true, true
			}
		}
		for _, topic := range a.InternalTopics {
			s.internal[strings.TrimPrefix(topic.Name, a.ApplicationID)] = true
		}
		for node := range a.Topology.Nodes() {
			s.isOpen = s.isOpen || node.IsPatternSource() || node.IsDynamicSink()
		}
	}
	return s
}

// inMetrics is a topic's name as a consumer's metrics have it before Kafka 5.
func inMetrics(topic string) string { return strings.ReplaceAll(topic, ".", "_") }

func (s shape) hasInternal(id string, topics []string) bool {
	return slices.ContainsFunc(topics, func(topic string) bool {
		rest, has := strings.CutPrefix(topic, id)
		return has && s.internal[rest]
	})
}

// mayBe reports whether an application of that id that uses those topics may have this shape.
func (s shape) mayBe(id string, topics []string) bool {
	if len(topics) == 0 || len(s.external)+len(s.internal) == 0 || s.hasInternal(id, topics) {
		return true
	}
	// With internal topics and none of ours, it is another one, if only by its id.
	if slices.ContainsFunc(topics, func(topic string) bool { return isInternalName(topic) && !s.external[topic] }) && id != "" {
		return false
	}
	return s.isOpen || slices.ContainsFunc(topics, func(topic string) bool { return s.external[topic] })
}

func (s shape) reads(id string, g *recording.Group) bool {
	topics := slices.Collect(maps.Keys(g.Partitions))
	// A plain consumer of the same input reads no repartition topic.
	return s.mayBe(id, topics) && (!s.isReadBack || id == "" || topics == nil || s.hasInternal(id, topics))
}

func (s shape) runs(id string, t *recording.Thread) bool {
	topics := topicsOf(t)
	if named := idInName(t.Name); named != "" && id != "" {
		return named == id || s.hasInternal(id, topics)
	}
	return s.mayBe(id, topics)
}

func topicsOf(t *recording.Thread) []string {
	topics := slices.Concat(slices.Collect(maps.Keys(t.Read)), slices.Collect(maps.Keys(t.Written)), slices.Collect(maps.Keys(t.Lag)))
	for _, task := range t.Tasks {
		topics = slices.AppendSeq(slices.AppendSeq(topics, maps.Keys(task.Read)), maps.Keys(task.Written))
	}
	return topics
}

func isInternalName(topic string) bool {
	return strings.HasSuffix(topic, "-changelog") || topology.IsRepartitionName(topic) || topology.IsSubscriptionName(topic)
}

// sameSteps overlooks what kafka-streams-groups prints otherwise than describe(): the id before internal topics, and the
// numbers of global stores.
func sameSteps(a, b *workspace.Application) bool {
	steps := func(app *workspace.Application) map[string]string {
		all := map[string]string{}
		analyzed, _ := app.Analyze(analyzer.Options{}) // what cannot be read has none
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
				all[node.SubTopology.TaskPrefix(one.Topology)+node.Name] = strings.Join(facts, "\n")
			}
		}
		return all
	}
	return a == b || workspace.SameTopologies(a, b) || maps.Equal(steps(a), steps(b))
}
