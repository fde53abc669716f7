package recording

import (
	"cmp"
	"fmt"
	"slices"
)

// This file folds the entries of a log into failures. Kafka logs one failure up to four times, and each entry says a part of it.

// entry is one report of a failure, or a change of state that says what came of one.
type entry struct {
	incident
	role role
	origin
}

type role int

const (
	report     role = iota
	mayBeCause      // an error in words that are not known
	errorState      // the client has gone into the state ERROR
	recovery        // the client has got to RUNNING
)

// incident is all the entries about one record, or about one cause where there is no record.
type incident struct {
	Failure
	certainty   int
	timesLogged [reporterCount]int
}

func (in *incident) merge(other *incident) {
	if other.certainty > in.certainty {
		in.Class, in.Message = other.Class, other.Message
		in.certainty = other.certainty
	}
	in.Learn(&other.Failure)
	for v, times := range other.timesLogged {
		in.timesLogged[v] += times
	}
}

// times is how often it happened. Many parts of Kafka report a problem at start-up, and none of them is a known reporter.
func (in *incident) times() int {
	if in.Problem != "" && in.Task == "" {
		return max(1, slices.Max(in.timesLogged[unknownReporter+1:]))
	}
	return slices.Max(in.timesLogged[:])
}

// isAboutSame reports whether two entries that are close together are about one failure.
func (e *entry) isAboutSame(other *entry) bool {
	const mostLines = 400 // of stack traces between them
	if other == nil || max(e.Line-other.Line, other.Line-e.Line) > mostLines {
		return false
	}
	if e.Offset != nil && other.Offset != nil {
		return e.recordKey() == other.recordKey()
	}
	return other.role == errorState && other.Line > e.Line && e.Outcome != Skipped || e.Class != "" && e.Class == other.Class
}

func (e *entry) recordKey() string {
	return fmt.Sprint(e.Task, " ", e.Topic, " ", *e.Partition, " ", *e.Offset)
}

// nameClients gives an entry that names no client that of its neighbour. A handler's entry comes just before the client's own.
func nameClients(entries []*entry) {
	for range 2 {
		slices.Reverse(entries)
		var neighbour *entry
		for _, e := range entries {
			switch {
			case e.role == recovery:
			case e.Instance != "":
				neighbour = e
			case e.isAboutSame(neighbour):
				e.Instance = neighbour.Instance
			}
		}
	}
}

// failuresOf keeps the applications of a log apart, as their tasks and topics may have the same names.
func (l *Log) failuresOf(entries []*entry) (all []*Failure) {
	nameClients(entries)
	owners := l.IDs()
	for client := range l.Clients {
		owners = append(owners, l.ownerOf(client))
	}
	isOfOne := len(distinct(owners)) <= 1
	var gathered []*failures
	byOwner := map[string]*failures{}
	for _, e := range entries {
		owner := l.ownerOf(e.Instance)
		if isOfOne {
			owner = ""
		}
		if byOwner[owner] == nil {
			byOwner[owner] = &failures{byKey: map[string]*incident{}, last: map[string]*incident{}, suspects: map[string]*entry{}}
			gathered = append(gathered, byOwner[owner])
		}
		byOwner[owner].add(e)
	}
	for _, fs := range gathered {
		all = append(all, fs.list()...)
	}
	slices.SortStableFunc(all, func(a, b *Failure) int { return a.Line - b.Line })
	return all
}

// failures gathers the entries of one application.
type failures struct {
	all   []*incident
	byKey map[string]*incident
	// These are by client, since it last got to RUNNING: its last failure, and its first error of unknown wording after that.
	last     map[string]*incident
	suspects map[string]*entry
	// latest is the client of the last entry that named one.
	latest string
}

func (fs *failures) add(e *entry) {
	fs.latest = cmp.Or(e.Instance, fs.latest)
	switch e.role {
	case recovery:
		for _, client := range []string{e.Instance, ""} {
			delete(fs.last, client)
			delete(fs.suspects, client)
		}
	case mayBeCause:
		fs.suspects[e.Instance] = cmp.Or(fs.suspects[e.Instance], e)
	case errorState:
		fs.stop(e)
	case report:
		fs.addReport(e)
	}
}

// stop finds what put the client into the state ERROR. That state is a failure even if the log does not have the cause.
func (fs *failures) stop(e *entry) {
	last := fs.last[fs.latest]
	if !last.mayStop() {
		last = fs.last[""]
	}
	suspect := cmp.Or(fs.suspects[fs.latest], fs.suspects[""])
	switch {
	case last.mayStop():
		last.Outcome = Stopped
	case suspect != nil:
		suspect.Outcome = Stopped
		fs.addReport(suspect)
	default:
		fs.addReport(e)
	}
}

// mayStop is false of the failures after which Kafka Streams goes on.
func (in *incident) mayStop() bool {
	return in != nil && in.Outcome != Skipped && (in.Problem != Fenced || in.Outcome == Stopped)
}

func (fs *failures) addReport(e *entry) {
	in := &e.incident
	key := in.Class
	switch {
	case in.Offset != nil:
		key = e.recordKey()
		in.Offsets = []float64{*in.Offset}
	case in.Task != "":
		key = in.Task + " " + in.SinkTopic + " " + in.Class
	case in.Problem != "":
		key = string(in.Problem)
	}
	if known := fs.byKey[key]; known != nil && known.mayBeSameAs(in) {
		known.merge(in)
	} else {
		fs.byKey[key] = in
		fs.all = append(fs.all, in)
	}
	fs.last[e.Instance] = fs.byKey[key]
	delete(fs.suspects, e.Instance)
}

// mayBeSameAs is false only after a fix, when one record fails elsewhere, or for another reason.
func (in *incident) mayBeSameAs(other *incident) bool {
	isSamePlace := in.Node == other.Node || in.Node == "" || other.Node == ""
	return isSamePlace && (in.certainty < fromCausedBy || other.certainty < fromCausedBy || other.Offset == nil || in.Class == other.Class)
}

// list folds the incidents. An entry that names no record, or no task, goes with the last one of its cause that does.
func (fs *failures) list() (all []*Failure) {
	exact := map[[2]string]*incident{}
	for _, in := range fs.all {
		if in.Task != "" && (in.Offset != nil || exact[[2]string{"", in.Class}] == nil) {
			exact[[2]string{"", in.Class}] = in
		}
		if in.Offset != nil {
			exact[[2]string{in.Task, in.Class}] = in
		}
		if in.Problem == CreateDenied {
			exact[[2]string{"", in.Class}] = in
		}
	}
	fs.all = slices.DeleteFunc(fs.all, func(in *incident) bool {
		better := exact[[2]string{in.Task, in.Class}]
		if in.Offset != nil || better == nil || better == in || in.Stage == Punctuation && in.Node != better.Node {
			return false
		}
		better.merge(in)
		return true
	})
	byIdentity := map[string]*Failure{}
	for _, in := range fs.all {
		if first := byIdentity[in.Identity()]; first != nil {
			first.Learn(&in.Failure)
			first.Count += in.times()
			continue
		}
		in.Count = in.times()
		byIdentity[in.Identity()] = &in.Failure
		all = append(all, &in.Failure)
	}
	for _, f := range all {
		f.Message = printable(f.Message)
	}
	return all
}
