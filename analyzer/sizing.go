package analyzer

import (
	"cmp"
	"slices"
	"strconv"

	"topolens/internal/util/order"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Sizing is how much work there is to share out.
type Sizing struct {
	Inputs        []SizedInput       `json:"inputs"` // the counts that it depends on
	SubTopologies []SizedSubTopology `json:"subTopologies"`
	// MaxThreads is the most threads that can do work, which is the number of tasks. Nil while unknown.
	MaxThreads  *int   `json:"maxThreads"`
	IdleThreads *int   `json:"idleThreads"` // nil unless the tasks, and instances or threads, are known
	Formula     string `json:"formula"`
	Meaning     string `json:"meaning"`
}

// SizedInput is a topic or a pattern whose partition count only the user knows.
type SizedInput struct {
	Name       string `json:"name"`
	Partitions *int   `json:"partitions"`
}

// SizedSubTopology is one sub-topology's share of the tasks.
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

	if !known {
		const longestInASentence = 200
		s.Meaning = "Tasks = " + s.Formula + ", where a topic stands for its number of partitions."
		if slices.ContainsFunc(counts, Count.IsByChance) {
			s.Meaning = "Tasks = up to " + s.Formula + ", where a topic stands for its number of partitions."
		}
		if len(s.Formula) > longestInASentence {
			s.Meaning = "Each sub-topology has as many tasks as its largest source has partitions. Give the inputs’ counts to get the sum."
		}
		s.Meaning += " That is also the most threads that can do work."
		var missing []string
		for _, input := range s.Inputs {
			if input.Partitions == nil {
				missing = append(missing, input.Name)
			}
		}
		if len(missing) > 0 && a.Settings.HasCounts() {
			s.Meaning += " No count is given for " + words.List(missing) + "."
		}
		return s
	}
	s.MaxThreads = &high
	s.Meaning = words.Count(high, "task") + " expected, so at most " + words.Count(high, "thread") + " can do work."
	if low < high {
		s.Meaning = strconv.Itoa(low) + " to " + s.Meaning + " Kafka’s choice for a repartition topic cannot be told from the text."
	}
	instances := cmp.Or(a.Settings.Instances, 1)
	threads := cmp.Or(a.Settings.Threads, 1)
	if a.Settings.Instances+a.Settings.Threads > 0 && isCount(instances) && isCount(threads) {
		s.IdleThreads = new(max(0, instances*threads-high))
		s.Meaning += " With " + words.Count(instances, "instance") + " of " + words.Count(threads, "thread") + ", " +
			threadUsePhrase(high, instances*threads)
	}
	return s
}

func threadUsePhrase(tasks, threads int) string {
	switch idle := threads - tasks; {
	case idle == 1:
		return "1 thread is idle, or holds only standbys."
	case idle > 1:
		return strconv.Itoa(idle) + " threads are idle, or hold only standbys."
	}
	return "none is idle, and an even share is up to " + words.Count((tasks+threads-1)/threads, "task") + " each."
}
