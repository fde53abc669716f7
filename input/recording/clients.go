package recording

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"topolens/internal/words"
	"topolens/topology"
	"topolens/workspace"
)

// Client is one KafkaStreams instance in a log. One process may run several, of different applications.
type Client struct {
	// Group is the application id that its consumer has logged.
	Group string `json:"group,omitempty"`
	// Started is the last time that it logged its version, which it does at every start.
	Started string `json:"started,omitempty"`
	// Running is the last time that it got to that state. LastAtWork is the last line on which it did so, or was given tasks.
	Running    string `json:"running,omitempty"`
	LastAtWork int    `json:"lastAtWork,omitempty"`
	// Subscribed are the topics that it last subscribed to, on the line SubscribedAt.
	Subscribed   []string `json:"subscribed,omitempty"`
	SubscribedAt int      `json:"subscribedAt,omitempty"`

	firstLine int
}

// Printed says where a log has a description.
type Printed struct {
	// Line is where it last starts.
	Line int `json:"line"`
	// Application is the one that it is expected to belong to. It is blank if the log names none, or if it could be of several.
	Application string `json:"application,omitempty"`
}

const subscribed = "Subscribed to topic(s): "

func (r *logReader) client(id string) *Client {
	if id == "" {
		return &Client{}
	}
	if r.Clients[id] == nil {
		r.Clients[strings.Clone(id)] = &Client{firstLine: r.number}
	}
	return r.Clients[id]
}

func (r *logReader) readClient(line string) {
	client := r.client(clientIn(line))
	if strings.Contains(line, "] Kafka Streams version") {
		client.Started = max(client.Started, timeIn(unpacked(line)))
	}
	if client.Group != "" {
		return
	}
	if group := word(line, "-consumer, groupId="); group != "null" {
		client.Group = strings.Clone(group)
	}
}

func (r *logReader) readRunning(line string) {
	id := clientIn(line)
	client := r.client(id)
	client.Running = max(client.Running, timeIn(line))
	client.LastAtWork = r.number
	r.entries = append(r.entries, &entry{role: recovery, incident: incident{Failure: Failure{Instance: id, Line: r.number}}})
}

func (r *logReader) readSubscription(line string) {
	client := r.client(clientIn(line))
	client.Subscribed, client.SubscribedAt = nil, r.number
	_, list, _ := strings.Cut(line, subscribed)
	for item := range strings.SplitSeq(list, ", ") {
		name := word(" "+item, " ")
		if topology.IsTopicName(name) {
			client.Subscribed = append(client.Subscribed, strings.Clone(name))
		}
		if name != item {
			break
		}
	}
}

// ApplicationOf is a client's group, or else the id in its name. It is blank while unknown.
func (l *Log) ApplicationOf(client string) string {
	if known := l.Clients[client]; known != nil && known.Group != "" {
		return known.Group
	}
	return IDInName(client)
}

// StatedIDs are the application ids that the log gives as such: in its settings, or as a consumer's group.
func (l *Log) StatedIDs() []string {
	ids := slices.Collect(maps.Keys(l.Settings))
	for _, client := range l.Clients {
		ids = append(ids, client.Group)
	}
	return distinct(ids)
}

// IDs also has those that only the name of a client suggests.
func (l *Log) IDs() []string {
	ids := l.StatedIDs()
	for client := range l.Clients {
		ids = append(ids, l.ApplicationOf(client))
	}
	return distinct(ids)
}

// distinct sorts the texts, and drops blank and repeated ones. It is nil if none is left.
func distinct(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(words.WithoutBlanks(texts))))
}

// ownerOf keeps apart what different applications have logged. It is the application of a client, or else the client itself.
func (l *Log) ownerOf(client string) string { return cmp.Or(l.ApplicationOf(client), client) }

// completer gives the whole id of a client whose name a layout has cut short. That is blank unless just one application fits.
func (l *Log) completer() func(end string) string {
	known := map[string]string{"": ""}
	clients := slices.Sorted(maps.Keys(l.Clients))
	return func(end string) string {
		if l.Clients[end] != nil {
			return end
		}
		if whole, has := known[end]; has {
			return whole
		}
		whole := ""
		for _, client := range clients {
			if !strings.HasSuffix(client, end) {
				continue
			}
			if whole != "" && l.ownerOf(whole) != l.ownerOf(client) {
				whole = ""
				break
			}
			whole = client
		}
		known[end] = whole
		return whole
	}
}

// finish works out whose each entry is, which takes the whole log.
func (r *logReader) finish() {
	complete := r.completer()
	for _, e := range r.entries {
		e.Instance = cmp.Or(e.Instance, complete(e.thread))
	}
	r.Failures = r.failuresOf(r.entries)
	r.Notices = r.notices.list(&r.Log, complete)
	for id, client := range r.Clients {
		if application := r.ApplicationOf(id); application != "" {
			r.started[application] = min(cmp.Or(r.started[application], client.firstLine), client.firstLine)
		}
	}
}

// placeDescriptions finds the application of each description in the log.
// A process with several prints each description just before, or just after, it starts that application.
func (l *Log) placeDescriptions(described []*workspace.Application) {
	firstLines := make([]int, len(described))
	for i, app := range described {
		d, _ := app.Topologies[0].Description() // it has just been read
		firstLines[i] = d.Topology.Line
		l.Printed = append(l.Printed, Printed{Line: slices.Max(append([]int{d.Topology.Line}, d.Repeats...))})
	}
	ids := slices.SortedFunc(maps.Keys(l.started), func(a, b string) int { return l.started[a] - l.started[b] })
	var order strings.Builder
	next := 0
	for _, id := range ids {
		for ; next < len(firstLines) && firstLines[next] <= l.started[id]; next++ {
			order.WriteByte('d')
		}
		order.WriteByte('s')
	}
	order.WriteString(strings.Repeat("d", len(firstLines)-next))
	alternates := len(ids) == len(described) && !strings.Contains(order.String(), "dd") && !strings.Contains(order.String(), "ss")
	for i, app := range described {
		switch stated := app.Options().ApplicationID; {
		case len(ids) == 1:
			l.Printed[i].Application = ids[0]
		case alternates:
			l.Printed[i].Application = ids[i]
		case len(l.Settings) > 1:
			l.Printed[i].Application = stated
		}
	}
}
