package running

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"topolens/internal/analysis/finding"
	"topolens/internal/input/recording"
	"topolens/internal/util/words"
	"topolens/topology"
)

const fromSomeBrokers = "from the brokers that were queried, and other brokers may have more"

// cluster contains what Kafka's tools report about each topic.
type cluster struct {
	topics map[string]*clusterTopic
	// listedIn are the files with kafka-topics output. namedIn are the files with --list output, which has every topic.
	listedIn, namedIn []string
}

type clusterTopic struct {
	topology.Listed
	describedIn string
	// isDisputed is true if the files disagree about the topic's partition count.
	isDisputed bool
	seenIn     []string
	// count is the highest partition number in any file, plus one. countedIn is a file that is expected to show every partition.
	count     int
	countedIn string

	replicas          Figure // as kafka-log-dirs shows them
	sizes, ends, lags byPartition
}

// byPartition has a figure for each partition. Each figure may come from a different file.
type byPartition map[int]inFile[float64]

// figuresOfTopic picks one kind of figure.
type figuresOfTopic func(*clusterTopic) byPartition

func (j *Joined) newCluster() *cluster {
	c := &cluster{topics: map[string]*clusterTopic{}}
	for _, r := range j.files {
		if len(r.Names)+len(r.Topics) > 0 {
			c.listedIn = append(c.listedIn, r.File)
		}
		if r.Names != nil {
			c.namedIn = append(c.namedIn, r.File)
		}
		for _, name := range r.Names {
			c.seen(name, r.File)
		}
		for name, listed := range r.Topics {
			if t := c.seen(name, r.File); t.describedIn == "" {
				t.Listed = listed
				t.describedIn = r.File
			}
		}
		c.take(r.Sizes, r.File, false, func(t *clusterTopic) byPartition { return t.sizes })
		for name, replicas := range r.Replicas {
			if t := c.seen(name, r.File); float64(replicas) > t.replicas.Value {
				t.replicas = measured(float64(replicas), r.File).estimated(fromSomeBrokers)
			}
		}
		// kafka-get-offsets does not say whether it printed the earliest or the latest offsets, so use the larger as the end offset.
		c.take(r.Offsets, r.File, true, func(t *clusterTopic) byPartition { return t.ends })
	}
	for _, g := range j.latestFirst() {
		// A running group has a row for every partition.
		c.take(g.value.Partitions, g.file, len(g.value.Members) > 0, nil)
		c.take(g.value.End, g.file, false, func(t *clusterTopic) byPartition { return t.ends })
		for name, lags := range g.value.Lag {
			for partition, lag := range lags {
				if _, known := c.topics[name].lags[partition]; !known {
					c.topics[name].lags[partition] = inFile[float64]{lag, g.file}
				}
			}
		}
	}
	return c
}

// latestFirst sorts the group's tables from newest to oldest. It compares their end offsets, which only grow.
func (j *Joined) latestFirst() []inFile[*recording.Group] {
	progress := func(g inFile[*recording.Group]) (total float64) {
		for _, ends := range g.value.End {
			for _, end := range ends {
				total += end
			}
		}
		return total
	}
	return slices.SortedStableFunc(slices.Values(j.groups), func(a, b inFile[*recording.Group]) int {
		return cmp.Compare(progress(b), progress(a))
	})
}

func (c *cluster) seen(name, file string) *clusterTopic {
	if c.topics[name] == nil {
		c.topics[name] = &clusterTopic{sizes: byPartition{}, ends: byPartition{}, lags: byPartition{}}
	}
	t := c.topics[name]
	if !slices.Contains(t.seenIn, file) {
		t.seenIn = append(t.seenIn, file)
	}
	return t
}

// take records a file's figures. If a partition already has a figure, it keeps the larger one.
func (c *cluster) take(figures recording.ByPartition, file string, hasAll bool, into figuresOfTopic) {
	for name, partitions := range figures {
		t := c.seen(name, file)
		for partition, value := range partitions {
			t.count = max(t.count, partition+1)
			if into == nil {
				continue
			}
			if known, has := into(t)[partition]; !has || value > known.value {
				into(t)[partition] = inFile[float64]{value, file}
			}
		}
		if hasAll && len(partitions) == t.count {
			t.countedIn = cmp.Or(t.countedIn, file)
		}
	}
}

// dispute reports files that disagree about a topic. If they disagree about the partition count, the count becomes unknown.
func (j *Joined) dispute(name string) (doubt finding.Finding) {
	t := j.cluster.topics[name]
	for _, r := range j.files {
		if t.describedIn == "" || !slices.Contains(t.seenIn, r.File) {
			continue
		}
		highest := -1
		for _, figures := range append([]recording.ByPartition{r.Sizes, r.Offsets}, partitionsOfGroups(r)...) {
			for partition := range figures[name] {
				highest = max(highest, partition)
			}
		}
		has := func() string {
			return words.Quote(name) + " has " + words.Count(t.Partitions, "partition") + " in " + words.Quote(t.describedIn)
		}
		switch listed, isListed := r.Topics[name]; {
		case isListed && listed.Partitions != t.Partitions:
			t.isDisputed = true
			doubt.Message = has() + ", but " + strconv.Itoa(listed.Partitions) + " in " + words.Quote(r.File) + "."
		case highest >= t.Partitions:
			t.isDisputed = true
			doubt.Message = has() + ", but " + words.Quote(r.File) + " shows partition " + strconv.Itoa(highest) + " of that topic."
		case isListed && listed.Config != nil && t.Config != nil && listed.Retention().Policy != t.Retention().Policy:
			doubt.Message = "The cleanup.policy of " + words.Quote(name) + " differs between " +
				words.QuoteList([]string{t.describedIn, r.File}) + "."
			// Keep the policy that loses more data, so that the report warns about it.
			if listed.Retention().Deletes() && !t.Retention().Deletes() || t.Retention().Compacts() && !listed.Retention().Compacts() {
				doubt.Files = []string{t.describedIn}
				t.Config = listed.Config
				t.describedIn = r.File
			}
		default:
			continue
		}
		doubt.Files = append(doubt.Files, t.describedIn, r.File)
		return doubt
	}
	return doubt
}

func partitionsOfGroups(r *recording.Recording) (all []recording.ByPartition) {
	for _, g := range r.Groups {
		all = append(all, g.Partitions)
	}
	return all
}

func (c *cluster) partitions(name string) Figure {
	switch t := c.topics[name]; {
	case t == nil || t.isDisputed:
	case t.describedIn != "":
		return measured(float64(t.Partitions), t.describedIn)
	case t.countedIn != "":
		return measured(float64(t.count), t.countedIn)
	case len(t.sizes) == t.count && t.count > 0:
		return measured(float64(t.count), t.sizes[0].file).estimated(fromSomeBrokers)
	}
	return Figure{}
}

// listing returns the topics whose partition count is certain.
func (c *cluster) listing() map[string]topology.Listed {
	listing := map[string]topology.Listed{}
	for name, t := range c.topics {
		if count := c.partitions(name); count.Known && count.Estimate == "" {
			listed := t.Listed
			listed.Partitions = int(count.Value)
			listing[name] = listed
		}
	}
	return listing
}

func (t *clusterTopic) width() int { return max(t.Partitions, t.count) }

// total adds up the partitions. The sum is partial if a partition has no figure, unless that partition is known to be empty.
func (t *clusterTopic) total(figures byPartition) Figure {
	if len(figures) == 0 {
		return Figure{}
	}
	var terms []Figure
	for _, figure := range figures {
		terms = append(terms, measured(figure.value, figure.file))
	}
	for partition := range min(t.width(), len(figures)+len(t.ends)+len(t.sizes)+1) {
		end, hasEnd := t.ends[partition]
		size, hasSize := t.sizes[partition]
		if _, has := figures[partition]; !has && (!hasEnd || end.value > 0) && (!hasSize || size.value > 0) {
			return Sum(terms...).partial()
		}
	}
	return Sum(terms...)
}

func (c *cluster) size(name string) Figure {
	if t := c.topics[name]; t != nil {
		return t.total(t.sizes)
	}
	return Figure{}
}

// distribution returns the end offset of every partition, or else the size of every partition. It is nil if both are incomplete.
func (t *clusterTopic) distribution() (values []float64, files []string, isBytes bool) {
	for i, figures := range []byPartition{t.ends, t.sizes} {
		if len(figures) < t.width() || len(figures) == 0 {
			continue
		}
		for _, partition := range slices.Sorted(maps.Keys(figures)) {
			values = append(values, figures[partition].value)
			files = append(files, figures[partition].file)
		}
		if slices.Max(values) > 0 {
			return values, union(files), i == 1
		}
		values = nil
		files = nil
	}
	return nil, nil, false
}
