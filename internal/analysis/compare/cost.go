package compare

import (
	"strconv"
	"strings"

	"topolens/analyzer"
	"topolens/internal/util/words"
)

// costChange says how the broker round trips and the number of tasks change.
func (r *Result) costChange() string {
	p := r.Plan
	before := "as before"
	if p.RoundTrips[0] != p.RoundTrips[1] {
		before = "instead of " + strconv.Itoa(p.RoundTrips[0])
	}
	return "On the longest path, a record is written to a topic and read back " + words.Count(p.RoundTrips[1], "time") + ", " + before +
		". " + tasksChange(p, r.countsMayChange())
}

func fromTo(old, updated string) string {
	switch {
	case old == updated:
		return "stays at " + old
	case strings.Contains(old+updated, " to "):
		return "was " + old + ", and becomes " + updated
	}
	return "changes from " + old + " to " + updated
}

func tasksChange(p Plan, countsMayChange bool) string {
	if p.TasksKnown {
		return "The task count " + fromTo(p.Tasks[0], p.Tasks[1]) + "."
	}
	if p.TasksGained == nil && p.TasksLost == nil && !countsMayChange {
		return "The task count does not change."
	}
	if topic := onlyTopic(p.TasksGained); topic != "" && p.TasksLost == nil && !countsMayChange {
		return "There is one more sub-topology, with one task for each partition of " + words.Quote(topic) + "."
	}
	if topic := onlyTopic(p.TasksLost); topic != "" && p.TasksGained == nil && !countsMayChange {
		return "There is one sub-topology fewer. It had one task for each partition of " + words.Quote(topic) + "."
	}
	return "The task count may change: give the partition counts (--partitions) to see by how much."
}

// onlyTopic returns the name of a topic if the sum of the counts is just that topic's partition count.
func onlyTopic(counts []analyzer.Count) string {
	if len(counts) != 1 || counts[0].Terms().Len() != 1 {
		return ""
	}
	if topic := counts[0].Terms().First(); analyzer.Sum(counts) == topic {
		return topic
	}
	return ""
}
