package compare

import (
	"topolens/internal/util/words"
	"topolens/workspace"
)

// compareRecords compares what two records say beside the topologies. The changes to the topics of plain producers and
// consumers are kept apart: those have no tasks, so they never keep a deploy from rolling.
func compareRecords(old, updated *workspace.Application, idIsGiven bool) (changes, outside []Change) {
	if old.Origin.IsText || updated.Origin.IsText {
		return nil, nil
	}
	if old.ID != updated.ID && (len(updated.Topologies) == 0 || (old.IDIsLabel || updated.IDIsLabel) && !idIsGiven) {
		changes = append(changes, nameChanged(old.ID, updated.ID))
	}
	if old.Site != updated.Site && old.Site != "" && updated.Site != "" {
		changes = append(changes, movedSite(old.Site, updated.Site))
	}
	outside = compareOutsideTopics(old.Reads, updated.Reads, false)
	outside = append(outside, compareOutsideTopics(old.Writes, updated.Writes, true)...)
	return changes, outside
}

// nameChanged is the change for an application that two catalogues call differently, where that may not be its id.
func nameChanged(old, updated string) Change {
	return prefixChanged.of(Change{
		Severity: Caution, Ambiguous: true, Fix: "Give the application id to settle it.", Facts: []string{old, updated},
		Message: "The application was called " + words.Quote(old) + ", and is now called " + words.Quote(updated) + ". If its application id changed too, all state and offsets are lost.",
	})
}

// movedSite is the change for an application that two catalogues have on different sites.
func movedSite(old, updated string) Change {
	message := "The application was on the site " + words.Quote(old) + ", and is now on " + words.Quote(updated) + "."
	return siteChanged.of(Change{Message: message + " Its topics and offsets there are others.", Facts: []string{old, updated}})
}

// compareOutsideTopics compares the topics that an application reads, or writes, outside any topology.
func compareOutsideTopics(old, updated []string, written bool) (changes []Change) {
	added, removed, verb := inputAdded, inputRemoved, "reads "
	if written {
		added, removed, verb = outputAdded, outputRemoved, "writes "
	}
	for _, name := range without(updated, old) {
		changes = append(changes, added.of(Change{Message: "Outside its topologies, the application now " + verb + words.Quote(name) + ".", Topics: []string{name}}))
	}
	for _, name := range without(old, updated) {
		changes = append(changes, removed.of(Change{Message: "Outside its topologies, the application no longer " + verb + words.Quote(name) + ".", Topics: []string{name}}))
	}
	return changes
}
