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
	// isShared says that it has lines of other applications too.
	isShared bool
	// isAssumed says that its clients are named after another id, and that only its topics suggest that it is the application's.
	isAssumed bool
}

// ownership says which application an entry of a log belongs to.
type ownership int

const (
	ofThisApplication ownership = iota
	ofAnotherApplication
	ofUnknownApplication
)

// takeLog is false if the log is another application's.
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

// showsOwnWork is for a log whose clients are named after another id, which may be only a client.id.
// A common input is not enough, as many applications read one. Nor is the description, as the same code may run under two ids.
func (j *Joined) showsOwnWork(r *recording.Recording, own usedTopics) bool {
	for _, id := range r.Log.IDs() {
		if own.hasInternal(id, r.NamedTopics) {
			return false
		}
	}
	writesOutput := func(f *recording.Failure) bool { return own.outputs[f.SinkTopic] }
	return own.hasInternal(j.ID, r.NamedTopics) || slices.ContainsFunc(r.Log.Failures, writesOutput)
}

// isOwnClient goes by the start of a client.id where the log does not give the client's group.
func (j *Joined) isOwnClient(log *recording.Log, client string) bool {
	if application := log.ApplicationOf(client); application != "" {
		return application == j.ID
	}
	return j.ID != "" && strings.HasPrefix(client, j.ID)
}

// whoseIs takes the client that an entry names, which may be blank.
func (j *Joined) whoseIs(log ownLog, client string) ownership {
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

// subscriptionIn is the topics that the application last subscribed to. It is nil if the log does not have them.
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

// lastRunning is the last time that a log shows one of the application's clients getting to the state RUNNING.
func (j *Joined) lastRunning(log ownLog) (time string) {
	for id, client := range log.Clients {
		if j.whoseIs(log, id) == ofThisApplication {
			time = max(time, client.Running)
		}
	}
	return time
}

// withGroupsOfMembers gives each client of a log the group that a table lists it in, as a client.id need not show that.
// It changes copies, since a caller may join the same recordings again without the table.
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
