package analyzer

import (
	"cmp"
	"slices"
	"strconv"

	"topolens/internal/util/order"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Sizing is the number of tasks, and how many threads they can keep busy.
type Sizing struct {
	Inputs        []SizedInput       `json:"inputs"` // the counts that it depends on
	SubTopologies []SizedSubTopology `json:"subTopologies"`
	// MaxThreads is the most threads that can do work, which is the number of tasks. Nil while unknown.
	MaxThreads  *int   `json:"maxThreads"`
	IdleThreads *int   `json:"idleThreads"` // nil unless the tasks, and instances or threads, are known
	Formula     string `json:"formula"`
	Meaning     string `json:"meaning"`
	// LocalState is what the tasks keep on the instances.
	LocalState LocalState `json:"localState"`
}

// SizedInput is a topic or a pattern whose partition count only the user knows.
type SizedInput struct {
	Name       string `json:"name"`
	Partitions *int   `json:"partitions"`
}

// SizedSubTopology is the number of tasks of one sub-topology.
type SizedSubTopology struct {
	ID      int          `json:"id"`
	Tasks   *int         `json:"tasks"`
	Formula string       `json:"formula"`
	Subject topology.Key `json:"subject"`
}

func (a *Analysis) computeSizing() Sizing {
	s := Sizing{Inputs: []SizedInput{}, SubTopologies: []SizedSubTopology{}}
	var counts []Count
	low, high := 0, 0
	known := true
	for _, sub := range a.Topology.SubTopologies {
		if sub.Global {
			continue
		}
		for _, f := range a.partitions.ofSub[sub] {
			if !f.IsInternal() {
				s.Inputs = append(s.Inputs, SizedInput{f.Name, f.Expected()})
			}
		}
		tasks := a.Tasks(sub)
		counts = append(counts, tasks)
		s.SubTopologies = append(s.SubTopologies, SizedSubTopology{sub.ID, tasks.Expected(), tasks.FullFormula(), sub.Key()})
		low += tasks.Low
		high += tasks.High
		known = known && tasks.Expected() != nil
	}
	order.Sort(s.Inputs, func(a, b SizedInput) int { return cmp.Compare(a.Name, b.Name) })
	s.Inputs = slices.CompactFunc(s.Inputs, func(a, b SizedInput) bool { return a.Name == b.Name })
	s.Formula = Sum(counts)
	s.LocalState = a.localState()

	if !known {
		s.Meaning = "To see the number of tasks, give the partition counts of the inputs."
		var missing []string
		for _, input := range s.Inputs {
			if input.Partitions == nil {
				missing = append(missing, input.Name)
			}
		}
		if len(missing) > 0 && a.Settings.HasCounts() {
			s.Meaning += " The count is missing for " + words.List(missing) + "."
		}
		return s
	}
	s.MaxThreads = &high
	s.Meaning = "The application is expected to have " + Count{Low: low, High: high}.String() + " " + words.Noun(high, "task") +
		", so at most " + words.Count(high, "thread") + " can do work."
	if low < high {
		s.Meaning += " The exact number depends on the partition count that Kafka chooses for a repartition topic."
	}
	instances := cmp.Or(a.Settings.Instances, 1)
	recorded := a.Topology.Snapshot.DeployedCount(topology.ThreadsSetting)
	threads := cmp.Or(a.Settings.Threads, recorded, 1)
	if a.Settings.Instances+a.Settings.Threads > 0 && isCount(instances) && isCount(threads) {
		s.IdleThreads = new(max(0, instances*threads-high))
		s.Meaning += " With " + words.Count(instances, "instance") + " of " + words.Count(threads, "thread") + " each, " +
			threadUsePhrase(high, instances*threads)
	} else if recorded > 0 {
		s.Meaning += " The snapshot has num.stream.threads=" + strconv.Itoa(recorded) + ", so each task has its own thread with " +
			words.Count((high+recorded-1)/recorded, "instance") + "."
	}
	return s
}

func threadUsePhrase(tasks, threads int) string {
	switch idle := threads - tasks; {
	case idle == 1:
		return "1 thread is idle, or runs only standby tasks."
	case idle > 1:
		return strconv.Itoa(idle) + " threads are idle, or run only standby tasks."
	}
	return "no thread is idle, and each thread runs up to " + words.Count((tasks+threads-1)/threads, "task") + "."
}
