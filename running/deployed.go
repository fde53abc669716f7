package running

import (
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/input/recording"
	"topolens/internal/words"
)

// deployment is the evidence that the description is that of the version that runs.
type deployment struct {
	// log shows the version's stores and topics. assignment shows only what it reads, which a version with more stores reads too.
	log, assignment string
	// lacking says why there is no such log, and settledBy what to add.
	lacking, settledBy string
}

const addLog = "Add the log of a running instance, from its start and at the level INFO. " +
	"It must have the output of topology.describe(), or show a task of every sub-topology opening its stores."

// proofFor names the file that shows that the deployed version does not use a topic. It is blank if there is none.
func (d deployment) proofFor(topic string) string {
	if d.log == "" && !strings.HasSuffix(topic, "-changelog") {
		return d.assignment
	}
	return d.log
}

func (in *Inspection) findDeployment() deployment {
	for _, r := range in.files {
		if r.Unread != nil {
			return deployment{lacking: "A table in " + words.Quote(r.File) + " could not be read.", settledBy: "Give that table as a file of its own."}
		}
	}
	if in.isMisfit {
		return deployment{lacking: "The description does not fit the other files.", settledBy: takeDeployed}
	}
	d := deployment{lacking: "No file shows that this description is the deployed one.", settledBy: addLog}
	for _, log := range in.logs {
		last, isDescribed := in.lastIn(log.file)
		switch {
		case isDescribed && !last.app.IsIncomplete() && !in.sameSteps(last.app, in.Application):
			return deployment{
				lacking:   words.Quote(log.file.File) + " shows an instance that runs another version.",
				settledBy: "Wait until every instance runs one version. Then give its description, and only logs of that version.",
			}
		case d.log != "" || !slices.Contains(log.IDs(), in.ID):
		case !in.isOfLiveMember(log):
			d.lacking = words.Quote(log.file.File) + " is of an instance that is no longer in the group."
		case isDescribed && !last.app.IsIncomplete() && !log.isShared && in.worksAfter(log, last.line), in.opensEveryStore(log):
			d.log = log.file.File
		}
	}
	for _, g := range in.groups {
		assigned := assignedIn(g.it)
		isUnassigned := func(t *Topic) bool { return t.IsRead() && !slices.Contains(assigned, t.Name) }
		if g.it.ID == in.ID && len(assigned) > 0 && !slices.ContainsFunc(in.Topics, isUnassigned) {
			d.assignment = g.file
		}
	}
	return d
}

// isOfLiveMember is also true if no table shows a member.
func (in *Inspection) isOfLiveMember(log ownLog) bool {
	g := in.members().it
	return g == nil || g.Members == nil ||
		slices.ContainsFunc(g.Members, func(m *recording.Member) bool { return log.Clients[recording.InstanceOf(m.Thread)] != nil })
}

// worksAfter tells a version that ran from one that printed its description, and then failed to start.
func (in *Inspection) worksAfter(log ownLog, line int) bool {
	for id, client := range log.Clients {
		if in.isOwnClient(log.Log, id) && client.LastAtWork > line {
			return true
		}
	}
	return false
}

// opensEveryStore reports whether the log shows an instance starting a task of every sub-topology.
// Kafka logs the changelog of each store as it opens it, so such a log names them all.
func (in *Inspection) opensEveryStore(log ownLog) bool {
	if in.subscriptionIn(log.Log) == nil {
		return false
	}
	started := map[string]bool{}
	for thread, assigned := range log.Assignments {
		id := recording.InstanceOf(thread)
		if client := log.Clients[id]; in.isOwnClient(log.Log, id) && client != nil && client.Running != "" && client.Running >= assigned.Time {
			for _, task := range assigned.Tasks {
				prefix, _ := splitTask(task)
				started[prefix] = true
			}
		}
	}
	changelogs := 0
	for _, t := range in.Topics {
		if t.Role == analyzer.Changelog {
			changelogs++
		}
		_, isNamed := slices.BinarySearch(log.file.NamedTopics, t.Name)
		if t.Role == analyzer.Changelog && !isNamed || slices.ContainsFunc(t.readers, func(prefix string) bool { return !started[prefix] }) {
			return false
		}
	}
	// With no store, nothing shows that the logger of those lines is on.
	return changelogs > 0
}
