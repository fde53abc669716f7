package finding

import (
	"slices"

	"topolens/topology"
)

// Located returns the finding with the line of its first subject that has one. It keeps a Source that the rule has set.
func (f Finding) Located(sourceOf func(topology.Key) topology.Location) Finding {
	for _, key := range f.places() {
		if f.Source.IsKnown() {
			break
		}
		f.Source = sourceOf(key)
	}
	return f
}

// places are the subjects. A finding that has no shape in the picture can still name a store or a topic.
func (f Finding) places() []topology.Key {
	if len(f.Subjects) > 0 {
		return f.Subjects
	}
	var keys []topology.Key
	for _, name := range f.Stores {
		keys = append(keys, topology.StoreKey(name))
	}
	for _, name := range f.Topics {
		keys = append(keys, topology.TopicKey(name))
	}
	return keys
}

// WithSourceOf returns a group with the line of its first item that has one.
func (f Finding) WithSourceOf(items []Finding) Finding {
	if at := slices.IndexFunc(items, func(item Finding) bool { return item.Source.IsKnown() }); at >= 0 {
		f.Source = items[at].Source
		f.SourceIsOld = items[at].SourceIsOld
	}
	return f
}

// CurrentSource is the Source, unless that line is in the old version. Only a current line may get an annotation.
func (f Finding) CurrentSource() topology.Location {
	if f.SourceIsOld {
		return topology.Location{}
	}
	return f.Source
}
