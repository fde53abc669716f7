package compare

import (
	"topolens/internal/util/words"
	"topolens/workspace"
)

// compareApplications compares everything about two applications except their topologies. It returns the changes to the
// topics of clients separately, because clients have no tasks and so never prevent a rolling deploy.
func compareApplications(old, updated *workspace.Application, idIsGiven bool) (changes, outside []Change) {
	if old.Origin.IsText || updated.Origin.IsText {
		return nil, nil
	}
	if old.ID != updated.ID && (len(updated.Topologies) == 0 || (old.IDIsLabel || updated.IDIsLabel) && !idIsGiven) {
		changes = append(changes, nameChanged(old.ID, updated.ID))
	}
	if old.Site != updated.Site && old.Site != "" && updated.Site != "" {
		changes = append(changes, movedSite(old.Site, updated.Site))
	}
	outside = compareOutsideTopics(old.Reads, updated.Reads, "reads", inputAdded, inputRemoved)
	outside = append(outside, compareOutsideTopics(old.Writes, updated.Writes, "writes", outputAdded, outputRemoved)...)
	return changes, outside
}

// nameChanged is the change for an application that has different names in two maps, when the name may not be its application id.
func nameChanged(old, updated string) Change {
	return prefixChanged.of(Change{
		Severity:  Caution,
		Ambiguous: true,
		Message: "The application is renamed from " + words.Quote(old) + " to " + words.Quote(updated) +
			". If its application id changes too, the application loses all state and offsets.",
		Fix:   "Give the application id, so that Topolens can check whether it changes.",
		Facts: []string{old, updated},
	})
}

// movedSite is the change for an application that is on different sites in two maps.
func movedSite(old, updated string) Change {
	message := "The application moves from the site " + words.Quote(old) + " to the site " + words.Quote(updated) + "."
	message += " Its topics and offsets do not move with it."
	return siteChanged.of(Change{Message: message, Facts: []string{old, updated}})
}

// compareOutsideTopics compares the topics that an application reads, or writes, outside any topology.
func compareOutsideTopics(old, updated []string, verb string, added, removed *kind) (changes []Change) {
	report := func(k *kind, tense string, topics []string) {
		for _, name := range topics {
			message := "The application " + tense + " " + verb + " " + words.Quote(name) + " outside its topologies."
			changes = append(changes, k.of(Change{Message: message, Topics: []string{name}}))
		}
	}
	report(added, "now", without(updated, old))
	report(removed, "no longer", without(old, updated))
	return changes
}
