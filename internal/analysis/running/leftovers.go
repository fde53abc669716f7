package running

import (
	"cmp"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

// The name of an internal topic is ID-NAME-ENDING, and both the id and the name may have hyphens.

// Every internal topic ends with one of these.
// Suffixes that Kafka adds to a store's name are not listed, because a user may write them too.
var internalSuffixes = []string{"-subscription-registration-topic", "-subscription-response-topic", "-changelog", "-repartition"}

// prefixesOf lists the application ids that could own an internal topic with this name, shortest first.
func prefixesOf(topic string) (ids []string) {
	end := len(topic)
	if generated, has := topology.GeneratedPart(topic); has {
		inner, _ := topology.GeneratedPart(generated[1:])
		end -= len(cmp.Or(inner, generated))
	} else if at := strings.LastIndex(topic, "-STATE-STORE-"); at > 0 && topology.HasGeneratedPart(topic) {
		end = at
	} else if at := slices.IndexFunc(internalSuffixes, func(ending string) bool { return strings.HasSuffix(topic, ending) }); at >= 0 {
		end -= len(internalSuffixes[at])
	}
	for at := 1; at < end; at++ {
		if topic[at] == '-' {
			ids = append(ids, topic[:at])
		}
	}
	return ids
}

func (report *Report) isUnderPrefix(topic string) bool {
	return strings.HasPrefix(topic, report.ID+"-") && isInternalName(topic) && topology.IsTopicName(topic) &&
		slices.Contains(prefixesOf(topic), report.ID)
}

// whyUnclear says why the topic may be in use. It is blank only if no other application can own the topic, and no file shows a use.
func (report *Report) whyUnclear(topic string, u *uses) string {
	ids := prefixesOf(topic)
	for _, id := range slices.Backward(ids) {
		if u.others[id] {
			return "the files show the application " + words.Quote(id) + ", which could own a topic with this name"
		}
	}
	switch use := u.of(topic); {
	case use != "":
		return use
	case ids[len(ids)-1] != report.ID:
		return "the name could also belong to another application whose id starts with " + words.Quote(report.ID+"-")
	case !report.Complete:
		return "the description is incomplete"
	case report.idIsGuess:
		return "Topolens only guessed the application id " + words.Quote(report.ID) + " from topic names. Give the id to confirm it"
	case report.hasSource(func(source *topology.Node) bool { return mayMatch(source, topic) }):
		return "the application subscribes to a pattern that Topolens cannot evaluate"
	}
	return ""
}

func (report *Report) findLeftovers() {
	if report.ID == "" || report.Application == nil {
		return
	}
	var names, shorterIDs []string
	for name := range report.cluster.topics {
		if t := report.byName[name]; (t == nil || t.analysis == nil) && report.isUnderPrefix(name) {
			names = append(names, name)
		}
		// A topic name also shows that an application exists. Use the longest id that the name allows.
		if ids := prefixesOf(name); isInternalName(name) && ids != nil && len(ids[len(ids)-1]) < len(report.ID) {
			shorterIDs = append(shorterIDs, ids[len(ids)-1])
		}
	}
	if names == nil {
		return
	}
	u := report.findUses()
	deployed := report.findDeployment()
	for _, id := range shorterIDs {
		u.others[id] = true
	}
	var reasons []string
	byReason := map[string][]string{}
	for _, name := range union(names) {
		reason := report.whyUnclear(name, u)
		if reason == "" {
			report.addLeftover(name, deployed)
			continue
		}
		if byReason[reason] == nil {
			reasons = append(reasons, reason)
		}
		report.Unclear = append(report.Unclear, name)
		byReason[reason] = append(byReason[reason], name)
	}
	for _, reason := range reasons {
		report.addUnclear(byReason[reason], reason)
	}
}

// addLeftover gives a delete command only with proof that the deployed version does not use the topic.
func (report *Report) addLeftover(name string, deployed deployment) {
	proof := deployed.proofFor(name)
	t := report.addTopic(&Topic{Name: name, Role: Leftover, IsUnused: new(proof != "")})
	report.measure(t)
	size := " (size unknown)"
	if t.Bytes.Shows() {
		size = " (" + t.Bytes.In(words.Bytes) + ")"
	}
	f := finding.Finding{Files: union(report.cluster.topics[name].seenIn[:1], t.Bytes.Files), Topics: []string{name}}
	if proof == "" {
		f.Message = words.Quote(name) + size + " may be a leftover topic, because the description does not use it. " + deployed.lacking
		f.Fix = "Do not delete the topic yet. " + deployed.howToProve
	} else {
		f.Message = words.Quote(name) + size + " is a leftover topic. " +
			words.Quote(proof) + " shows that the running version does not use the topic."
		f.Files = union(f.Files, []string{proof})
		f.Command = deleteTopic(name)
		if strings.HasSuffix(name, "-changelog") && deployed.unseen > 0 {
			f.Message += " No log shows the version of " + words.Count(deployed.unseen, "other instance") +
				" in the group, so wait until any deploy has finished."
		}
	}
	report.add(leftoverTopic, f)
}

func (report *Report) addUnclear(names []string, reason string) {
	var files []string
	var sizes []Figure
	for _, name := range names {
		files = append(files, report.cluster.topics[name].seenIn[0])
		sizes = append(sizes, report.cluster.size(name))
	}
	size := ""
	if total := Sum(sizes...); total.Shows() {
		size = " (" + total.In(words.Bytes) + ")"
		files = append(files, total.Files...)
	}
	subject := "The topic"
	if len(names) > 1 {
		subject = "Each topic"
	}
	message := "The description does not use " + words.QuoteList(names) + size + ". " +
		subject + " may still be in use, because " + reason + "."
	report.add(unclearOwner, finding.Finding{Files: union(files), Topics: names, Message: message})
}
