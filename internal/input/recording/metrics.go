package recording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"topolens/describe"
)

// Thread is a stream thread with its consumer and its producer, as one scrape shows them.
type Thread struct {
	Name string `json:"name"`
	// IsGlobal marks the thread that fills an instance's global stores.
	IsGlobal bool `json:"isGlobal,omitempty"`
	// Process distinguishes instances that share a client.id.
	Process string `json:"process,omitempty"`
	// Started and Scraped are in seconds since 1970, and 0 while unknown.
	Started float64 `json:"started,omitempty"`
	Scraped float64 `json:"scraped,omitempty"`
	// Progress is the sum of some counters, and so larger in a later scrape.
	Progress float64 `json:"progress,omitempty"`

	// Polling is the share of time that the thread waits for records. Processed is in records per second.
	Polling   *float64 `json:"polling,omitempty"`
	Processed *float64 `json:"processed,omitempty"`

	// Read and Written are rates per second. A consumer may write the dots in a topic's name as underscores.
	Read    map[string]Volume `json:"read"`
	Written map[string]Volume `json:"written"`
	// BytesRead and BytesWritten are totals since the thread started.
	BytesRead    map[string]float64 `json:"bytesRead"`
	BytesWritten map[string]float64 `json:"bytesWritten"`
	Lag          ByPartition        `json:"lag"`
	// Tasks are the active tasks.
	Tasks map[string]*Task `json:"tasks"`
	// Dropped has the records that each task has skipped.
	Dropped map[string]float64 `json:"dropped"`
}

// Volume is a number of bytes and of records. Each is nil if unknown.
type Volume struct {
	Bytes   *float64 `json:"bytes,omitempty"`
	Records *float64 `json:"records,omitempty"`
}

// Task has the totals that a task has read from and written to each topic, since it was assigned to its thread.
type Task struct {
	Read    map[string]Volume `json:"read"`
	Written map[string]Volume `json:"written"`
}

// A metric is identified by its family and by the end of its name, without _total. All exporters keep those two parts.
type metric struct{ family, ending string }

var metrics = []metric{
	{"stream", "bytes_consumed"}, {"stream", "records_consumed"}, {"stream", "bytes_produced"}, {"stream", "records_produced"},
	{"stream", "dropped_records"}, {"stream", "poll_ratio"}, {"stream", "process_rate"},
	{"stream", "thread_start_time"}, {"stream", "blocked_time_ns"},
	{"consumer", "bytes_consumed_rate"}, {"consumer", "records_consumed_rate"}, {"consumer", "records_lag"},
	{"consumer", "bytes_consumed"}, {"producer", "_byte"}, {"producer", "byte_rate"}, {"producer", "record_send_rate"},
}

func metricOf(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), "_total")
	for _, m := range metrics {
		if strings.HasSuffix(name, m.ending) && strings.Contains(name, "kafka_"+m.family) {
			return m.ending
		}
	}
	if name == "process_start_time_seconds" || name == "process_uptime_seconds" {
		return name
	}
	return ""
}

// scrape is the samples of one process. A federated or concatenated file has several scrapes.
type scrape struct {
	threads         map[string]*Thread
	started, uptime float64
	seen            map[string]bool
}

func readMetrics(text string) ([]*Thread, error) {
	var all []*scrape
	open := map[string]*scrape{}
	number := 0
	for line := range strings.Lines(text) {
		number++
		name, rest := nameOfSample(strings.TrimSpace(describe.WithoutColour(strings.TrimLeft(line, "> "))))
		ending := metricOf(name)
		if ending == "" {
			continue
		}
		s, ok := parseSample(rest)
		if !ok {
			return nil, fmt.Errorf("line %d is not a complete Prometheus sample; the line may be truncated or wrapped", number)
		}
		// A repeated series starts the next scrape.
		instance := s.label("instance", "pod")
		series := name + rest[:strings.LastIndexByte(rest, '}')+1]
		if open[instance] == nil || open[instance].seen[series] {
			open[instance] = &scrape{threads: map[string]*Thread{}, seen: map[string]bool{}}
			all = append(all, open[instance])
		}
		open[instance].seen[series] = true
		// Kafka reports NaN if it has measured nothing.
		if s.value >= 0 && s.value < 1e30 {
			open[instance].add(ending, s)
		}
	}
	var threads []*Thread
	for _, one := range all {
		for _, t := range one.threads {
			if one.started > 0 && one.uptime > 0 {
				t.Scraped = cmp.Or(t.Scraped, one.started+one.uptime)
			}
			t.Started = cmp.Or(t.Started, one.started)
			threads = append(threads, t)
		}
	}
	if threads == nil {
		return nil, errors.New("the file has no metrics that Topolens recognises from a Kafka Streams thread, its consumer or its producer")
	}
	slices.SortStableFunc(threads, func(a, b *Thread) int { return strings.Compare(a.Name, b.Name) })
	return threads, nil
}

func (one *scrape) add(ending string, s sample) {
	switch ending {
	case "process_start_time_seconds":
		one.started = s.value
	case "process_uptime_seconds":
		one.uptime = s.value
	}
	client := s.label("thread_id", "client_id", "clientid", "clientId", "client")
	name := threadOf(client)
	isGlobal := strings.HasSuffix(client, "-global-consumer")
	if isGlobal {
		name = client
	}
	// Reading a changelog to restore a store does not count as traffic of the topology.
	if name == "" || strings.HasSuffix(client, "-restore-consumer") {
		return
	}
	if one.threads[name] == nil {
		one.threads[name] = &Thread{
			Name:         name,
			IsGlobal:     isGlobal,
			Process:      s.label("instance", "pod"),
			Scraped:      s.time,
			Read:         map[string]Volume{},
			Written:      map[string]Volume{},
			BytesRead:    map[string]float64{},
			BytesWritten: map[string]float64{},
			Lag:          ByPartition{},
			Tasks:        map[string]*Task{},
			Dropped:      map[string]float64{},
		}
	}
	one.threads[name].add(ending, s)
}

func (t *Thread) add(ending string, s sample) {
	topic, task := s.label("topic"), s.label("task_id")
	into := t.Read
	switch ending {
	case "poll_ratio":
		t.Polling = &s.value
		return
	case "process_rate":
		if task == "" {
			t.Processed = &s.value
		}
		return
	case "thread_start_time":
		t.Started = s.value / 1000
		return
	case "blocked_time_ns":
		t.Progress += s.value
		return
	case "dropped_records":
		t.Dropped[task] = s.value
		return
	case "records_lag":
		if partition := parseCount(s.label("partition")); partition != nil && topic != "" {
			t.Lag.Set(topic, int(*partition), s.value)
		}
		return
	case "_byte":
		t.BytesWritten[topic] = s.value
		return
	case "byte_rate", "record_send_rate":
		into = t.Written
	case "bytes_consumed", "records_consumed", "bytes_produced", "records_produced":
		if task == "" {
			t.BytesRead[topic] = s.value
			return
		}
		if t.Tasks[task] == nil {
			t.Tasks[task] = &Task{map[string]Volume{}, map[string]Volume{}}
		}
		t.Progress += s.value
		into = t.Tasks[task].Read
		if strings.HasSuffix(ending, "produced") {
			into = t.Tasks[task].Written
		}
	}
	if topic == "" {
		return // this sample is the client's total over all topics
	}
	// Several sinks of a task may write one topic.
	volume := into[topic]
	figure := &volume.Records
	if strings.HasPrefix(ending, "byte") {
		figure = &volume.Bytes
	}
	*figure = new(*cmp.Or(*figure, new(0.0)) + s.value)
	into[topic] = volume
}
