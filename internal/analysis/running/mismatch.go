package running

import (
	"maps"
	"slices"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/input/recording"
	"topolens/internal/util/words"
	"topolens/topology"
)

// This file compares the description with what the runtime files show. An outdated or truncated description can look complete.

const giveDeployedDescription = "Give the topology.describe() output of the deployed version, and check that it is complete."

// addMismatch reports that a file does not match the description.
func (report *Report) addMismatch(message string, files ...string) {
	report.hasMismatch = true
	report.add(filesDisagree, finding.Finding{
		Message: message, Files: union(files), Fix: giveDeployedDescription,
		Why: "The description may belong to another version or another application, so the other answers may be incomplete.",
	})
}

// assignedIn lists the topics that the live members of a group read.
func assignedIn(g *recording.Group) (topics []string) {
	for _, m := range g.Members {
		topics = slices.AppendSeq(topics, maps.Keys(m.Partitions))
	}
	return union(topics)
}

// laggingIn lists the topics on which a group has records left to read.
func laggingIn(g *recording.Group) (topics []string) {
	for topic, lags := range g.Lag {
		if slices.Max(slices.Collect(maps.Values(lags))) > 0 {
			topics = append(topics, topic)
		}
	}
	return union(topics)
}

// readTest returns a function that reports whether the description may read a topic.
// The function accepts the real name, or the name as consumer metrics write it.
func (report *Report) readTest() func(topic string) bool {
	read := map[string]bool{}
	for _, t := range report.Topics {
		if t.IsRead() || t.isGlobal {
			read[t.Name] = true
			read[inMetrics(t.Name)] = true
		}
	}
	hasPattern := report.hasSource((*topology.Node).IsPatternSource)
	return func(topic string) bool {
		if read[topic] {
			return true
		}
		if isInternalName(topic) {
			return report.ID == ""
		}
		return hasPattern && report.hasSource(func(source *topology.Node) bool { return mayMatch(source, topic) })
	}
}

func (report *Report) hasSource(is func(*topology.Node) bool) bool {
	for _, a := range report.Analyses {
		for node := range a.Topology.Nodes() {
			if node.Kind == topology.Source && is(node) {
				return true
			}
		}
	}
	return false
}

// mayMatch reports whether a source's pattern matches the topic. It is also true if the pattern cannot be evaluated.
func mayMatch(source *topology.Node, topic string) bool {
	if !source.IsPatternSource() {
		return false
	}
	pattern, err := source.CompilePattern()
	return source.Pattern == "" || err != nil || pattern.MatchString(topic) || pattern.MatchString(strings.ReplaceAll(topic, "_", "."))
}

// checkReads finds topics that the application reads but the description lacks. Their lag still counts in the total.
func (report *Report) checkReads() {
	isRead := report.readTest()
	var lacking, files []string
	note := func(topics []string, file string) []string {
		topics = slices.DeleteFunc(slices.Clone(topics), isRead)
		if len(topics) > 0 {
			lacking = append(lacking, topics...)
			files = append(files, file)
		}
		return topics
	}
	for _, g := range report.groups {
		topics := assignedIn(g.value)
		// A group keeps the offsets of a former input for a week, so prefer the members' assignments, which have only current inputs.
		if len(topics) == 0 {
			topics = laggingIn(g.value)
		}
		for _, name := range note(topics, g.file) {
			report.addUndescribed(name)
		}
	}
	for _, log := range report.logs {
		note(report.subscriptionIn(log.Log), log.file.File)
	}
	for _, t := range report.threads {
		for _, task := range t.value.Tasks {
			note(slices.Collect(maps.Keys(task.Read)), t.file)
		}
		note(slices.Collect(maps.Keys(t.value.Lag)), t.file)
	}
	if lacking != nil {
		report.lacksInput = true
		report.addMismatch("The application reads "+words.QuoteList(union(lacking))+", but the description does not.", files...)
	}
}

// findMismatches reports the files that contradict the description. It does nothing without a description.
func (report *Report) findMismatches() {
	if len(report.Analyses) == 0 {
		return
	}
	described := slices.Clone(report.Topics)
	report.checkReads()
	for _, log := range report.logs {
		subscribed := report.subscriptionIn(log.Log)
		var unread []string
		for _, t := range described {
			if subscribed != nil && t.IsRead() && t.printed != nil && !slices.Contains(subscribed, t.Name) {
				unread = append(unread, t.Name)
			}
		}
		if unread != nil {
			message := "The description has a source for " + words.QuoteList(unread) +
				", but the running application has no such subscription."
			report.addMismatch(message, log.file.File)
		}
		if named := report.undescribedIn(log); named != nil {
			report.addMismatch("The log names "+report.safeToQuote(named)+", which the description does not contain.", log.file.File)
		}
	}
}

// safeToQuote quotes topic names from a log. Unless messages are allowed, it omits a name that no other file contains.
// That name may come from an exception's message, and so from record data.
func (report *Report) safeToQuote(topics []string) string {
	if !report.withMessages {
		topics = slices.DeleteFunc(slices.Clone(topics), func(name string) bool { return report.cluster.topics[name] == nil })
	}
	if len(topics) == 0 {
		return "an internal topic"
	}
	return words.QuoteList(topics)
}

// undescribedIn lists the internal topics under the application's prefix that a log names, and that the description lacks.
func (report *Report) undescribedIn(log ownLog) (named []string) {
	ids := log.IDs()
	for _, name := range log.file.NamedTopics {
		isOfAnother := func(id string) bool { return id != report.ID && strings.HasPrefix(name, id+"-") }
		if report.byName[name] == nil && report.isUnderPrefix(name) && !slices.ContainsFunc(ids, isOfAnother) {
			named = append(named, name)
		}
	}
	return named
}

// checkTasks looks for tasks of a sub-topology that the description lacks.
func (report *Report) checkTasks() {
	var tasks, files []string
	for _, t := range report.Threads {
		for _, task := range t.Tasks {
			if _, sub := report.subTopologyOf(task); sub == nil && len(report.Analyses) > 0 {
				tasks = append(tasks, task)
				files = append(files, t.tasksIn)
			}
		}
	}
	if tasks != nil {
		report.lacksInput = true
		report.addMismatch("The application runs tasks of a sub-topology that is not in the description: "+
			words.List(union(tasks))+".", files...)
	}
}
