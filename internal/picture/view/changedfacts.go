//go:build !first

package view

import (
	"slices"

	"topolens/render"
	"topolens/topology"
)

// factNotes are for the changes that only two snapshots show.
var factNotes = map[string]string{
	"serde-changed":            "serde changed",
	"field-renamed":            "field renamed",
	"field-removed":            "field removed",
	"field-added":              "field added",
	"type-changed":             "type changed",
	"schema-incompatible":      "schema changed",
	"schema-evolved":           "schema changed",
	"window-kind-changed":      "window kind changed",
	"window-resized":           "window resized",
	"window-changed":           "window changed",
	"partitioner-changed":      "partitioner changed",
	"operator-setting-changed": "setting changed",
	"store-format-changed":     "format changed",
	"store-setting-changed":    "setting changed",
}

// markFacts puts a change's note on each of its stores and topics, or else on its node.
func (m *versionOverlay) markFacts() {
	marks := map[topology.Key][]string{}
	isNode := func(key topology.Key) bool {
		return key != topology.StoreKey(key.Name()) && key != topology.TopicKey(key.Name())
	}
	for _, change := range m.c.Changes {
		note := factNotes[change.Kind]
		if note == "" {
			continue
		}
		keys := slices.DeleteFunc(slices.Clone(change.Subjects), isNode)
		if len(keys) == 0 {
			keys = change.Subjects
		}
		for _, key := range keys {
			if !slices.Contains(marks[key], note) {
				marks[key] = append(marks[key], note)
				m.mark(key, render.Moved, note)
			}
		}
	}
}
