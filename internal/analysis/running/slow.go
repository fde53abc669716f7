package running

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/input/recording"
	"topolens/internal/util/words"
	"topolens/topology"
)

const (
	// Less than someLag is what is under way in any application. It also covers the markers of transactions.
	someLag, muchLag = 100, 1000
	// A thread is busy from this share of its time on.
	busy = 0.7
)

func (in *Report) findSlowness() {
	var lags []Figure
	var worst *Topic
	for _, t := range in.ByLag() {
		lags = append(lags, t.Lag)
		if in.findLag(t); t.Behind > 0 {
			worst = cmp.Or(worst, t)
		}
		in.findSkew(t)
	}
	if lags != nil {
		in.Totals.Lag = Sum(lags...)
	}
	in.findIdleThreads()
	in.findDropped()

	if !in.Totals.Lag.Shows() {
		in.Answers.Slow = "No file shows the lag, so it is unknown whether more instances would help."
		return
	}
	if worst == nil {
		in.sayWhetherItKeepsUp()
		return
	}
	verdict, why := in.wouldInstancesHelp(worst)
	in.MoreInstances = &verdict
	in.Answers.Slow = words.Quote(worst.Name) + " lags most, by " + worst.Lag.In(words.Number) + " offsets. " +
		map[string]string{"yes": "More instances are expected to help", "no": "More instances would not help", "maybe": "More instances may help"}[verdict] + ": " + why + "."
}

// ByLag lists the topics that are read, with the largest lag first.
func (in *Report) ByLag() []*Topic {
	read := slices.DeleteFunc(slices.Clone(in.Topics), func(t *Topic) bool { return !t.IsRead() })
	slices.SortStableFunc(read, func(a, b *Topic) int {
		return cmp.Or(cmp.Compare(b.Lag.Least(), a.Lag.Least()), cmp.Compare(b.BytesPerSecond.Value, a.BytesPerSecond.Value))
	})
	return read
}

func (in *Report) findLag(t *Topic) {
	lag := t.Lag.Least()
	if lag < max(someLag, 2*float64(len(t.lags))) {
		return
	}
	f := finding.Finding{Severity: finding.Info, Subjects: t.subjects(), Files: t.Lag.Files, Message: words.Quote(t.Name) + " lags by " + t.Lag.In(words.Number) + " offsets"}
	// Committed offsets trail the work by up to one commit.interval.ms.
	interval, err := strconv.ParseFloat(in.settings["commit.interval.ms"].it, 64)
	if err != nil {
		interval = 30_000
	}
	rate := t.RecordsPerSecond
	isTrailing := rate.Value > 0 && lag < rate.Value*interval/1000 && t.lagIsCommitted
	trend, isStalled, files := in.trend(t)
	if isTrailing = isTrailing && !isStalled; rate.Value > 0 && !in.isExactlyOnce() && !isStalled {
		f.Message, f.Files = f.Message+", which takes "+words.Seconds(lag/rate.Value)+" at "+rate.In(words.Number)+" records a second", union(f.Files, rate.Files)
	}
	f.Message, f.Files = f.Message+"."+trend, union(f.Files, files)
	if isStalled {
		f.Fix = "Look for a failure, a rebalance or a restore in the logs of the instances that have its partitions."
	}
	if partition, most := t.furthestBehind(); len(t.lags) > 1 && most > 0.6*lag {
		f.Message += " Partition " + strconv.Itoa(partition) + " has " + words.Percent(most/lag) + " of that."
	}
	if in.isExactlyOnce() {
		f.Message += " Under exactly-once those are not all records: markers and aborted records have offsets too."
	}
	if isTrailing {
		f.Message += " That is less than arrives between two commits, taken to be " + words.Seconds(interval/1000) + " apart, so it may be keeping up."
	}
	if t.Behind = 1; lag >= muchLag && (!isTrailing || err != nil) {
		t.Behind, f.Severity = 2, finding.Warning
	}
	in.add(lagging, f)
}

// trend compares the earliest table of lag with the latest, if they differ.
func (in *Report) trend(t *Topic) (sentence string, isStalled bool, files []string) {
	tables := slices.DeleteFunc(in.latestFirst(), func(g inFile[*recording.Group]) bool {
		return len(g.it.Lag[t.Name]) == 0 || len(g.it.End[t.Name]) != len(g.it.Lag[t.Name])
	})
	if len(tables) < 2 || len(tables[0].it.Lag[t.Name]) != len(tables[len(tables)-1].it.Lag[t.Name]) {
		return "", false, nil
	}
	now, then, grown, arrived := tables[0], tables[len(tables)-1], 0.0, 0.0
	for partition, lag := range now.it.Lag[t.Name] {
		grown, arrived = grown+lag-then.it.Lag[t.Name][partition], arrived+now.it.End[t.Name][partition]-then.it.End[t.Name][partition]
	}
	since := " since " + words.Quote(then.file)
	switch {
	case arrived <= 0:
		return "", false, nil
	case grown == arrived:
		return " Nothing has been committed" + since + ", and the lag has grown by " + words.Number(grown) + ".", true, []string{then.file}
	case grown > 0:
		return " It has grown by " + words.Number(grown) + since + ".", false, []string{then.file}
	}
	return " It has shrunk by " + words.Number(-grown) + since + ".", false, []string{then.file}
}

func (t *Topic) subjects() []topology.Key {
	if t.Subject == "" {
		return nil
	}
	return []topology.Key{t.Subject}
}

func (t *Topic) furthestBehind() (partition int, lag float64) {
	for _, p := range slices.Sorted(maps.Keys(t.lags)) {
		if t.lags[p].it > lag {
			partition, lag = p, t.lags[p].it
		}
	}
	return partition, lag
}

// findSkew leaves out what chance alone would give.
func (in *Report) findSkew(t *Topic) {
	if !t.Skew.Known {
		return
	}
	values, files, isBytes := in.cluster.topics[t.Name].spread()
	total, unit, records := 0.0, func(n float64) string { return words.Number(n) + " offsets" }, 1.0
	for _, value := range values {
		total += value
	}
	if isBytes {
		unit, records = words.Bytes, 1.0/1000
	}
	largest, smallest, even := slices.Max(values), slices.Min(values), total/float64(len(values))
	if largest < 2*smallest || largest < 1.4*even || (largest-even)*records < 5*math.Sqrt(even*records) || largest*records < someLag {
		return
	}
	f := finding.Finding{Subjects: t.subjects(), Files: files}
	f.Message = "Partition " + strconv.Itoa(slices.Index(values, largest)) + " of " + words.Quote(t.Name) + " has " + unit(largest) + ", " + words.Percent(largest/total) + " of the total over " + strconv.Itoa(len(values)) + " partitions. "
	if smallest == 0 {
		f.Message += "Partition " + strconv.Itoa(slices.Index(values, 0)) + " has none. "
	} else {
		f.Message += "That is " + words.Number(t.Skew.Value) + " times the smallest. "
	}
	in.add(skewed, t.withKeyChooser(f))
}

func (t *Topic) withKeyChooser(f finding.Finding) finding.Finding {
	if t.printed == nil || len(t.printed.Sinks) == 0 {
		f.Message += "Its producers choose the key."
		return f
	}
	sink := t.printed.Sinks[0]
	key := t.analysis.KeyBefore(sink)
	chooser := cmp.Or(key.Nearest, key.Named)
	switch {
	case t.Role == topology.Subscription:
		f.Message += "The keys are those of its foreign-key join."
		return f
	case chooser == nil:
		f.Message += "No step before it changes the key, so that is the input’s."
		return f
	case key.Nearest == nil:
		f.Message += "The key is chosen by a named step before it, such as "
	default:
		f.Message += "The key is chosen by "
	}
	f.Subjects, f.Line = append(f.Subjects, t.analysis.PathFromKeyChange(sink)...), chooser.Line
	rest := "."
	if key.Nearest != nil && key.Named != nil {
		rest = ", unless the named step " + words.Quote(key.Named.Name) + " changes it again."
	} else if len(t.printed.Sinks) > 1 || key.Several && key.Merge != nil {
		rest = ", among others."
	}
	return withStep(f, chooser, rest)
}

// withStep has the step's own name too, as that is what logs and metrics have.
func withStep(f finding.Finding, node *topology.Node, rest string) finding.Finding {
	if step := analyzer.Step(node); step != words.Quote(node.Name) {
		rest = " (" + words.Quote(node.Name) + ")" + rest
	}
	return f.Naming(node.Key(), analyzer.Step(node), rest)
}

func (in *Report) findIdleThreads() {
	var files []string
	for _, t := range in.Threads {
		if t.Tasks != nil && len(t.Tasks) == 0 {
			files = append(files, t.tasksIn)
		}
	}
	if files != nil && len(files) < len(in.Threads) {
		in.add(idleThreads, finding.Finding{Files: union(files), Message: "No active task runs in " + strconv.Itoa(len(files)) + " of " + words.Count(len(in.Threads), "thread") + "."})
	}
}

func (in *Report) findDropped() {
	dropped := map[string][]Figure{}
	for _, t := range in.scrapes.threads {
		for task, records := range t.Dropped {
			if owner := in.scrapes.owner[task]; records > 0 && (owner == t || owner == nil) {
				prefix, _ := splitTask(task)
				dropped[prefix] = append(dropped[prefix], measured(records, t.file))
			}
		}
	}
	for _, prefix := range slices.SortedFunc(maps.Keys(dropped), compareTasks) {
		if _, sub := in.subTopologyOf(prefix); sub != nil {
			total := Sum(dropped[prefix]...)
			in.add(droppedRecords, finding.Finding{
				Line: sub.Line, Subjects: []topology.Key{sub.Key()}, Files: total.Files,
				Message: sub.Title() + " has dropped " + words.Number(total.Value) + " " + words.Noun(int(total.Value), "record") + " since its tasks came to their threads.",
			})
		}
	}
}

func (in *Report) wouldInstancesHelp(worst *Topic) (verdict, why string) {
	group := in.members().it
	if group != nil && group.IsEmpty {
		return "no", "none runs at all"
	}
	if in.isDown() {
		return "no", "a failure has stopped an instance, and until it is fixed it will stop any instance that gets the task"
	}
	behind := map[string]bool{}
	for partition, lag := range worst.lags {
		behind[worst.readers[0]+strconv.Itoa(partition)] = lag.it*float64(len(worst.lags)) >= worst.Lag.Least()/2
	}
	var shares []float64
	holders, isAlone := 0, true
	for _, t := range in.Threads {
		if slices.ContainsFunc(t.Tasks, func(task string) bool { return behind[task] }) {
			if holders, isAlone = holders+1, isAlone && len(t.Tasks) == 1; t.Busy.Known {
				shares = append(shares, t.Busy.Value)
			}
		}
	}
	tasks := in.taskCount()
	switch partition, most := worst.furthestBehind(); {
	case holders > 0 && isAlone:
		return "no", "each task that lags has a thread to itself already, so it takes more partitions or faster steps"
	case group != nil && tasks > 0 && len(in.Threads) >= tasks:
		return "no", "there are " + words.Count(len(in.Threads), "thread") + " for " + words.Count(tasks, "task") + ", so it takes more partitions or faster steps"
	case len(worst.lags) > 1 && most > 0.8*worst.Lag.Least():
		return "no", "nearly all of it is in partition " + strconv.Itoa(partition) + ", which only one thread can read"
	case shares != nil && slices.Max(shares) < busy/2:
		return "no", "the threads that have it were at most " + words.Percent(slices.Max(shares)) + " busy when they were scraped, so look at what they wait for"
	case shares == nil:
		return "maybe", "only metrics show whether the threads are busy"
	case slices.Max(shares) < busy:
		return "maybe", "the threads that have it are up to " + words.Percent(slices.Max(shares)) + " busy"
	}
	why = "the threads that have it are up to " + words.Percent(slices.Max(shares)) + " busy, and have other tasks to give away"
	if tasks > 0 {
		why += ". Past " + words.Count(tasks, "thread") + " in all, none gets a task"
	}
	return "yes", why
}

// taskCount is 0 while unknown.
func (in *Report) taskCount() (tasks int) {
	for _, a := range in.Analyses {
		if a.Summary.Tasks == nil || in.lacksInput {
			return 0
		}
		tasks += *a.Summary.Tasks
	}
	return tasks
}
