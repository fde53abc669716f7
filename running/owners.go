package running

import (
	"cmp"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/words"
	"topolens/topology"
)

// owners tells whose an internal topic is. Its name is ID-NAME-ENDING, and both the id and the name may have hyphens.
type owners struct {
	in *Inspection
	// others are the ids of other applications that the files show.
	others map[string]bool
	// inUse says why a topic is needed, though the description does not have it.
	inUse map[string]string
}

// Kafka ends each internal topic with one of these. What it adds to a store's name does not count, as a user may type that too.
var endings = []string{"-subscription-registration-topic", "-subscription-response-topic", "-changelog", "-repartition"}

// prefixesOf lists the ids that an internal topic's name allows, the shortest first.
func prefixesOf(topic string) (ids []string) {
	end := len(topic)
	if generated, has := topology.GeneratedPart(topic); has {
		inner, _ := topology.GeneratedPart(generated[1:])
		end -= len(cmp.Or(inner, generated))
	} else if at := strings.LastIndex(topic, "-STATE-STORE-"); at > 0 && topology.HasGeneratedPart(topic) {
		end = at
	} else if at := slices.IndexFunc(endings, func(ending string) bool { return strings.HasSuffix(topic, ending) }); at >= 0 {
		end -= len(endings[at])
	}
	for at := 1; at < end; at++ {
		if topic[at] == '-' {
			ids = append(ids, topic[:at])
		}
	}
	return ids
}

func (in *Inspection) newOwners() owners {
	o := owners{in, map[string]bool{}, map[string]string{}}
	for name := range in.cluster.topics {
		// With only one way to read its name, a topic proves an id.
		if ids := prefixesOf(name); isInternalName(name) && ids != nil && len(ids[len(ids)-1]) < len(in.ID) {
			o.others[ids[len(ids)-1]] = true
		}
	}
	for _, r := range in.files {
		for _, g := range r.Groups {
			o.others[g.ID] = true
			for name := range g.Partitions {
				if g.ID != in.ID && g.ID != "" {
					o.inUse[name] = "the group " + words.Quote(g.ID) + " reads there"
				}
			}
			for _, m := range g.Members {
				for name := range m.Partitions {
					o.inUse[name] = cmp.Or(o.inUse[name], "a running instance reads there, so the description is not that of the deployed version")
				}
			}
		}
		if r.Log != nil {
			for _, id := range idsInLog(r.Log) {
				o.others[id] = true
			}
		}
		for _, t := range r.Threads {
			o.others[idInName(t.Name)] = true
			for _, name := range topicsOf(t) {
				o.inUse[name] = "the metrics in " + words.Quote(r.File) + " show a running instance that does"
			}
		}
	}
	delete(o.others, in.ID)
	for _, version := range in.versions {
		analyzed, _ := version.it.Analyze(analyzer.Options{ApplicationID: in.ID}) // what cannot be read has no topic
		for _, a := range analyzed {
			for _, topic := range a.InternalTopics {
				o.inUse[topic.Name] = "the description in " + words.Quote(version.file) + " does, and may be the one that runs"
			}
		}
	}
	for _, a := range in.Analyses {
		for _, store := range a.Stores {
			o.inUse[a.ChangelogName(store)] = "it has that store, which is only taken to have no changelog"
		}
		for _, topic := range a.Topics {
			o.inUse[a.TopicPrefix()+topic.Name] = "it has a topic of that name, which is only taken to be your own"
		}
	}
	return o
}

func (o owners) isUnderPrefix(topic string) bool {
	return isInternalName(topic) && topology.IsTopicName(topic) && slices.Contains(prefixesOf(topic), o.in.ID)
}

// doubt is blank only if the topic can be nothing but the application's, and unused.
func (o owners) doubt(topic string) string {
	ids := prefixesOf(topic)
	for _, id := range slices.Backward(ids) {
		if o.others[id] {
			return "the files show an application " + words.Quote(id) + ", whose internal topics are named just so"
		}
	}
	switch {
	case o.inUse[topic] != "":
		return o.inUse[topic]
	case ids[len(ids)-1] != o.in.ID:
		return "each may as well belong to an application whose id begins with " + words.Quote(o.in.ID+"-")
	case !o.in.Complete:
		return "the description is incomplete"
	case o.in.idIsGuess:
		return "only the names of topics suggest that its id is " + words.Quote(o.in.ID) + "; give the id"
	case o.mayBeRead():
		return "it subscribes by a pattern whose matches cannot be worked out"
	}
	return ""
}

func (o owners) mayBeRead() bool {
	return slices.ContainsFunc(o.in.Analyses, func(a *analyzer.Analysis) bool {
		for node := range a.Topology.Nodes() {
			if _, err := node.CompilePattern(); node.IsPatternSource() && (node.Pattern == "" || err != nil) {
				return true
			}
		}
		return false
	})
}
