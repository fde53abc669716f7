package running

import (
	"slices"

	"topolens/internal/input/recording"
	"topolens/internal/util/words"
)

// sayWhetherItKeepsUp is for files that show little lag. That is an all-clear only if nothing in them casts doubt on it.
func (in *Report) sayWhetherItKeepsUp() {
	doubt := in.doubtAboutLag()
	if doubt == "" {
		in.Answers.Slow, in.MoreInstances = "It keeps up, so more instances would not help.", new("no")
		return
	}
	in.Answers.Slow = "The files show little lag, but " + doubt
}

func hasNoMember(g inFile[*recording.Group]) bool { return g.it.IsEmpty }

func (in *Report) hasPausedMember() bool {
	for _, log := range in.logs {
		for _, one := range in.instancesIn(log) {
			if one.IsPaused && in.isLiveMember(one) {
				return true
			}
		}
	}
	return false
}

func (in *Report) doubtAboutLag() string {
	const again = " Describe the group again to see whether the lag grows."
	isRebalancing := func(g inFile[*recording.Group]) bool { return g.it.IsRebalancing }
	switch group := in.members().it; {
	case in.isDown() || group != nil && group.IsEmpty || slices.ContainsFunc(in.groups, hasNoMember):
		return "an instance has stopped." + again
	case in.hasPausedMember():
		return "a log ends while its instance is not in the state RUNNING." + again
	case slices.ContainsFunc(in.Failures, in.isUnresolved):
		return "no log shows the application running after its last failure." + again
	case slices.ContainsFunc(in.groups, isRebalancing):
		return "the group was rebalancing." + again
	case in.lacksInput:
		return "the description does not have all that the application reads. The lag may be larger."
	case in.wasEvicted:
		return "a thread was too slow to stay in the group." + again
	case in.Totals.Lag.Estimate != "":
		return "only for the consumers that were scraped. Describe the group to see all of the lag."
	case !in.Totals.Lag.Known:
		return "the lag of some partitions is unknown."
	}
	for _, t := range in.ByLag() {
		if _, isStalled, _ := in.trend(t); isStalled {
			return "nothing was committed for " + words.Quote(t.Name) + " between two of them." + again
		}
		if file := in.showsMoreThanTable(t); file != "" {
			return words.Quote(file) + " shows many more records in " + words.Quote(t.Name) + " than the group’s table does." + again
		}
	}
	return ""
}

// showsMoreThanTable names a file by which the table of lag may be out of date.
func (in *Report) showsMoreThanTable(t *Topic) (file string) {
	scraped := 0.0
	for _, lag := range in.scrapes.lags(t) {
		scraped += lag.it
		file = max(file, lag.file)
	}
	if scraped >= muchLag {
		return file
	}
	arrived := 0.0
	for _, g := range in.groups {
		for partition, lag := range t.lags {
			end, latest := g.it.End[t.Name][partition], in.cluster.topics[t.Name].ends[partition]
			if lag.file == g.file && latest.it > end && g.it.End[t.Name] != nil {
				arrived += latest.it - end
				file = latest.file
			}
		}
	}
	if arrived >= muchLag {
		return file
	}
	return ""
}
