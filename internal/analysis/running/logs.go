package running

import (
	"maps"
	"slices"
	"strings"

	"topolens/internal/input/recording"
)

// ownLog is a log that has lines of the application. One process may run several applications, and log them all to one file.
type ownLog struct {
	*recording.Log
	file *recording.Recording
	// isShared is true if the log also has lines of other applications.
	isShared bool
	// isAssumed is true if the clients are named after another id, and only the topics suggest that the log belongs to the application.
	isAssumed bool
}

// ownership says which application an entry of a log belongs to.
type ownership int

const (
	ofThisApplication ownership = iota
	ofAnotherApplication
	ofUnknownApplication
)

// takeLog adds the log to j.logs. It returns false if the log belongs to another application.
func (j *Joined) takeLog(r *recording.Recording, own usedTopics) bool {
	log := ownLog{Log: r.Log, file: r}
	ids := log.IDs()
	switch {
	case slices.Contains(ids, j.ID):
	case ids == nil || j.ID == "":
		if j.describesAnother(r) {
			return false
		}
	case log.StatedIDs() != nil || !j.showsOwnWork(r, own):
		return false
	default:
		log.isAssumed = true
	}
	clients := slices.Collect(maps.Keys(log.Clients))
	isOurs := func(client string) bool { return j.isOwnClient(log.Log, client) }
	hasOurs := slices.ContainsFunc(clients, isOurs)
	log.isShared = len(ids) > 1 || hasOurs && len(slices.DeleteFunc(clients, isOurs)) > 0
	j.logs = append(j.logs, log)
	return true
}

// showsOwnWork reports whether a log belongs to the application, although its clients have another name, which may be a client.id.
// A shared input is no proof, because many applications may read it. The description is no proof, because code may run under two ids.
func (j *Joined) showsOwnWork(r *recording.Recording, own usedTopics) bool {
	for _, id := range r.Log.IDs() {
		if own.hasInternal(id, r.NamedTopics) {
			return false
		}
	}
	writesOutput := func(f *recording.Failure) bool { return own.outputs[f.SinkTopic] }
	return own.hasInternal(j.ID, r.NamedTopics) || slices.ContainsFunc(r.Log.Failures, writesOutput)
}

// isOwnClient reports whether a client belongs to the application. If the log does not show its group, the client.id's prefix decides.
func (j *Joined) isOwnClient(log *recording.Log, client string) bool {
	if application := log.ApplicationOf(client); application != "" {
		return application == j.ID
	}
	return j.ID != "" && strings.HasPrefix(client, j.ID)
}

// ownerOfEntry finds the application of a log entry from the client that the entry names. The client may be blank.
func (j *Joined) ownerOfEntry(log ownLog, client string) ownership {
	application := log.ApplicationOf(client)
	switch {
	case j.isOwnClient(log.Log, client):
		return ofThisApplication
	case application != "" && j.ID != "" && !log.isAssumed:
		return ofAnotherApplication
	case log.isShared:
		return ofUnknownApplication
	}
	return ofThisApplication
}

// subscriptionIn returns the topics that the application last subscribed to. It is nil if the log does not show them.
func (j *Joined) subscriptionIn(log *recording.Log) (topics []string) {
	line := 0
	for id, client := range log.Clients {
		if j.isOwnClient(log, id) && client.SubscribedAt > line {
			topics, line = client.Subscribed, client.SubscribedAt
		}
	}
	return topics
}

// LastStart is the time at which the recording's log last shows that application starting. Such times sort as strings.
// It is blank if the recording has no log, or if the log shows no start.
func LastStart(r *recording.Recording, id string) (time string) {
	if r.Log == nil {
		return ""
	}
	for clientID, client := range r.Log.Clients {
		if r.Log.ApplicationOf(clientID) == id {
			time = max(time, client.Started)
		}
	}
	return time
}

// lastRunning returns the last time at which one of the application's clients reached the RUNNING state in a log.
func (j *Joined) lastRunning(log ownLog) (time string) {
	for id, client := range log.Clients {
		if j.ownerOfEntry(log, id) == ofThisApplication {
			time = max(time, client.Running)
		}
	}
	return time
}

// withGroupsOfMembers sets the group of each client in a log from the member tables, because a client.id may not show the group.
// It changes copies, because a caller may join the same files again without the table.
func withGroupsOfMembers(files []*recording.Recording) []*recording.Recording {
	groupOf := map[string]string{}
	for _, r := range files {
		for _, g := range r.Groups {
			for _, m := range g.Members {
				groupOf[recording.InstanceOf(m.Thread)] = g.ID
			}
		}
	}
	files = slices.Clone(files)
	for i, r := range files {
		if r.Log != nil && len(groupOf) > 0 {
			file := *r
			file.Log = r.Log.WithGroups(groupOf)
			files[i] = &file
		}
	}
	return files
}
