package recording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"topolens/describe"
	"topolens/internal/input"
	"topolens/topology"
)

// Group is a consumer group or a streams group, as one file shows it.
type Group struct {
	// ID is blank in the tables of older releases, which have no such column.
	ID        string `json:"id"`
	IsStreams bool   `json:"isStreams,omitempty"`
	// IsEmpty is true if the group has no active members.
	IsEmpty bool `json:"isEmpty,omitempty"`
	// IsRebalancing says that the tool warned of a rebalance, during which nothing is processed.
	IsRebalancing bool `json:"isRebalancing,omitempty"`

	// Partitions has a 0 for each row of the table, even if the row has no figures.
	Partitions ByPartition `json:"partitions"`
	Lag        ByPartition `json:"lag"`
	End        ByPartition `json:"end"`

	Members []*Member `json:"members,omitempty"`
	// ListsMembers is true if Members also includes the idle members.
	ListsMembers bool `json:"listsMembers,omitempty"`
}

// Member is a stream thread's consumer.
type Member struct {
	ID string `json:"id"`
	// Thread is the stream thread's name. For any other consumer, it is the client id.
	Thread string `json:"thread"`
	Host   string `json:"host"` // or the process, in a streams group
	// A member of a consumer group has Partitions. A member of a streams group has Tasks.
	Partitions map[string][]int `json:"partitions,omitempty"`
	Tasks      []string         `json:"tasks,omitempty"`
	IsIdle     bool             `json:"isIdle,omitempty"`
}

// groupReader finds columns by their headers, because the columns differ between the two tools, their options and their releases.
type groupReader struct {
	groups  []*Group
	byID    map[string]*Group
	members map[[2]string]*Member
	columns []string
	// hasUnassignedRow has the groups with a partition that no member reads.
	hasUnassignedRow map[*Group]bool
}

func readGroups(text string) ([]*Group, error) {
	r := groupReader{byID: map[string]*Group{}, members: map[[2]string]*Member{}, hasUnassignedRow: map[*Group]bool{}}
	failure := ""
	for number, line := range describe.Lines(text) {
		cells := strings.Fields(strings.TrimLeft(line, "> "))
		switch {
		case len(cells) < 2:
		case (cells[0] == "GROUP" || cells[0] == "TOPIC" || cells[0] == "CONSUMER-ID") && strings.ToUpper(line) == line:
			r.columns = cells
			if r.has("PARTITION") && !r.has("LAG") && !r.has("OFFSET-LAG") {
				return nil, fmt.Errorf("line %d: the table has no LAG column, so it may be truncated or wrapped; %s",
					number, howToAvoidWrapping)
			}
		case strings.Contains(line, "' has no active members"):
			r.group(between(line, "'", "'")).IsEmpty = true
		case strings.Contains(line, "' is rebalancing"):
			r.group(between(line, "'", "'")).IsRebalancing = true
		case strings.Contains(line, "Error: ") && failure == "":
			failure = line
		case r.has("PARTITION"):
			if !r.readOffsets(cells) {
				return nil, fmt.Errorf("line %d is truncated or wrapped; %s", number, howToAvoidWrapping)
			}
		case r.has("CLIENT-ID"):
			r.readMember(cells, line)
		case r.has("#MEMBERS") && parseCount(cells[len(cells)-1]) != nil && r.has("GROUP"):
			g := r.group(cells[0])
			g.IsEmpty = cells[len(cells)-1] == "0"
			g.IsRebalancing = g.IsRebalancing || input.ContainsAny(line, "Rebalance ", "Reconciling ", "Assigning ")
		}
	}
	for _, g := range r.groups {
		g.IsEmpty = g.IsEmpty || r.hasUnassignedRow[g] && g.Members == nil
	}
	switch {
	case r.groups != nil:
		return r.groups, nil
	case strings.Contains(failure, "is not a consumer group"):
		return nil, errors.New("kafka-consumer-groups reports that the group is not a consumer group; with group.protocol=streams, " +
			"use kafka-streams-groups")
	case failure != "":
		return nil, errors.New("the command that describes the group failed and printed no table; run the command again")
	}
	return nil, errors.New("the group’s table has no readable rows; " + howToAvoidWrapping)
}

const howToAvoidWrapping = "redirect the tool’s output to a file, so that no line is wrapped"

func (r *groupReader) has(column string) bool { return slices.Contains(r.columns, column) }

func (r *groupReader) cell(cells []string, column string) string {
	if at := slices.Index(r.columns, column); at >= 0 && at < len(cells) && cells[at] != "-" {
		return cells[at]
	}
	return ""
}

func (r *groupReader) group(id string) *Group {
	if r.byID[id] == nil {
		r.byID[id] = &Group{ID: id, Partitions: ByPartition{}, Lag: ByPartition{}, End: ByPartition{}}
		r.groups = append(r.groups, r.byID[id])
	}
	return r.byID[id]
}

func (r *groupReader) member(g *Group, id, client, host string) *Member {
	key := [2]string{g.ID, id}
	if r.members[key] == nil {
		r.members[key] = &Member{ID: id, Thread: cmp.Or(threadOf(client), threadOf(id), client), Host: host, Partitions: map[string][]int{}}
		g.Members = append(g.Members, r.members[key])
	}
	return r.members[key]
}

// readOffsets ignores a line that is not a row. It returns false for a truncated row, which may have lost digits.
func (r *groupReader) readOffsets(cells []string) (ok bool) {
	topic := r.cell(cells, "TOPIC")
	partition, err := strconv.Atoi(r.cell(cells, "PARTITION"))
	if err != nil || partition < 0 || !topology.IsTopicName(topic) {
		return true
	}
	lagAt := max(slices.Index(r.columns, "LAG"), slices.Index(r.columns, "OFFSET-LAG"))
	if len(cells) < min(len(r.columns), lagAt+2) {
		return false
	}
	g := r.group(r.cell(cells, "GROUP"))
	g.IsStreams = r.has("OFFSET-LAG")
	g.Partitions.Set(topic, partition, 0)
	// Some releases read the end offset before the committed offset, which can make the lag slightly negative.
	// An offset far past the end is from before the topic was recreated, so the lag is unknown.
	const mostAhead = 1000
	if lag, err := strconv.ParseInt(cells[lagAt], 10, 64); err == nil && lag > -mostAhead {
		g.Lag.Set(topic, partition, float64(max(0, lag)))
	}
	if end := parseCount(r.cell(cells, "LOG-END-OFFSET")); end != nil {
		g.End.Set(topic, partition, *end)
	}
	if id := r.cell(cells, "CONSUMER-ID"); id != "" {
		m := r.member(g, id, r.cell(cells, "CLIENT-ID"), r.cell(cells, "HOST"))
		m.Partitions[topic] = append(m.Partitions[topic], partition)
	} else if r.has("CONSUMER-ID") {
		r.hasUnassignedRow[g] = true
	}
	return true
}

func (r *groupReader) readMember(cells []string, line string) {
	if r.has("PROCESS") {
		if client := r.cell(cells, "CLIENT-ID"); len(r.cell(cells, "PROCESS")) >= len("00000000-0000") && client != "" {
			g := r.group(r.cell(cells, "GROUP"))
			m := r.member(g, r.cell(cells, "MEMBER"), client, r.cell(cells, "PROCESS"))
			m.Tasks = activeTasks(line)
			m.IsIdle = m.Tasks == nil
			g.IsStreams = true
			g.ListsMembers = true
		}
		return
	}
	// The column for a static member's id may be blank.
	host := slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, "/") })
	if host < 1 || host+2 >= len(cells) || parseCount(cells[host+2]) == nil {
		return
	}
	g := r.group(r.cell(cells, "GROUP"))
	m := r.member(g, r.cell(cells, "CONSUMER-ID"), cells[host+1], cells[host])
	m.IsIdle = cells[host+2] == "0"
	g.ListsMembers = true
	// From Kafka 4.0, the format is topic:0,1;other:2. Before, it was topic(0,1), other(2), and some releases omit the topic.
	assignment := strings.Join(cells[host+3:], "")
	if r.has("CURRENT-ASSIGNMENT") {
		assignment = cells[min(host+4, len(cells)-1)]
	}
	for item := range strings.SplitSeq(strings.NewReplacer("),", ";", "(", ":", ")", "").Replace(assignment), ";") {
		topic, partitions, _ := strings.Cut(item, ":")
		for text := range strings.SplitSeq(partitions, ",") {
			if partition, err := strconv.Atoi(text); err == nil && topic != "" {
				m.Partitions[topic] = append(m.Partitions[topic], partition)
			}
		}
	}
}

// activeTasks reads "ACTIVE: 0:[0,2]; 2:[1]; STANDBY: …".
func activeTasks(line string) (tasks []string) {
	_, rest, _ := strings.Cut(line, " ACTIVE: ")
	for item := range strings.SplitSeq(rest, ";") {
		sub, partitions, isTask := strings.Cut(strings.TrimSpace(item), ":[")
		if !isTask || parseCount(sub) == nil {
			break
		}
		for partition := range strings.SplitSeq(strings.TrimSuffix(partitions, "]"), ",") {
			tasks = append(tasks, sub+"_"+strings.TrimSpace(partition))
		}
	}
	return tasks
}
