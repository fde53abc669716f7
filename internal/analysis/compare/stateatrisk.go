package compare

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/util/words"
)

// Size returns the bytes in one replica of a topic, and the files that show them. isWhole is false if the files show only
// part of the topic, or none of it.
type Size func(topic string) (bytes float64, isWhole bool, files []string)

// Weigh adds to each change how much state it would lose or leave unused.
func (r *Result) Weigh(size Size) {
	changelogs := map[string]bool{}
	for _, c := range r.Comparisons {
		for _, topic := range c.Old.InternalTopics {
			changelogs[topic.Name] = topic.Kind == analyzer.Changelog
		}
	}
	var all []string
	var weigh func(*Change) []string
	weigh = func(change *Change) (topics []string) {
		for i := range change.Items {
			topics = append(topics, weigh(&change.Items[i])...)
		}
		if len(change.Items) == 0 && risksState(change) {
			topics = slices.DeleteFunc(slices.Clone(change.Topics), func(topic string) bool { return !changelogs[topic] })
		}
		if _, inWords := size.total(topics); inWords != "" {
			change.Message += " This change affects " + inWords + "."
		}
		return topics
	}
	for i := range r.Changes {
		all = append(all, weigh(&r.Changes[i])...)
	}
	if bytes, inWords := size.total(all); inWords != "" {
		r.StateAtRisk = &bytes
		r.Meaning += " The changes put " + inWords + " at risk."
	}
}

func risksState(change *Change) bool {
	return change.Severity == Breaking && change.Kind != errorAdded.ID || change.Kind == storeRemoved.ID
}

// total counts each topic once. inWords is blank if no file shows the size of any.
func (size Size) total(topics []string) (bytes float64, inWords string) {
	var files []string
	least := ""
	for _, topic := range slices.Compact(slices.Sorted(slices.Values(topics))) {
		own, isWhole, from := size(topic)
		bytes += own
		files = append(files, from...)
		if !isWhole {
			least = "at least "
		}
	}
	if files == nil {
		return 0, ""
	}
	slices.Sort(files)
	return bytes, least + words.Bytes(bytes) + " of state (according to " + words.QuoteList(slices.Compact(files)) + ")"
}
