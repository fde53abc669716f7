package compare

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/util/words"
)

// Size gives the bytes in one replica of a topic, and the files that show them. isWhole is false if they show a part, or nothing.
type Size func(topic string) (bytes float64, isWhole bool, files []string)

// Weigh says how much state each change would lose, or leave behind.
func (d *Result) Weigh(size Size) {
	changelogs := map[string]bool{}
	for _, c := range d.Comparisons {
		for _, topic := range c.Old.InternalTopics {
			changelogs[topic.Name] = topic.Kind == analyzer.Changelog
		}
	}
	total := func(topics []string) (bytes float64, inWords string) {
		var files []string
		least := ""
		for _, topic := range slices.Compact(slices.Sorted(slices.Values(topics))) {
			own, isWhole, from := size(topic)
			if bytes, files = bytes+own, append(files, from...); !isWhole {
				least = "at least "
			}
		}
		if files == nil {
			return 0, ""
		}
		return bytes, least + words.Bytes(bytes) + " of state, by " + words.QuoteList(slices.Compact(slices.Sorted(slices.Values(files))))
	}
	var all []string
	var weigh func(*Change) []string
	weigh = func(change *Change) (topics []string) {
		for i := range change.Items {
			topics = append(topics, weigh(&change.Items[i])...)
		}
		if len(change.Items) == 0 && (change.Severity == Breaking && change.Kind != errorAdded.ID || change.Kind == storeRemoved.ID) {
			topics = slices.DeleteFunc(slices.Clone(change.Topics), func(topic string) bool { return !changelogs[topic] })
		}
		if _, inWords := total(topics); inWords != "" {
			change.Message += " That is " + inWords + "."
		}
		return topics
	}
	for i := range d.Changes {
		all = append(all, weigh(&d.Changes[i])...)
	}
	if bytes, inWords := total(all); inWords != "" {
		d.StateAtRisk, d.Meaning = &bytes, d.Meaning+" At stake is "+inWords+"."
	}
}
