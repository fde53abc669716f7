package upgrade

import "topolens/internal/words"

// NameChanged is the change for an application that two catalogues call differently, where that may not be its id.
func NameChanged(old, updated string) Change {
	return prefixChanged.of(Change{
		Severity: Caution, Ambiguous: true, Fix: "Give the application id to settle it.",
		Message: "The application was called " + words.Quote(old) + ", and is now called " + words.Quote(updated) + ". If its application id changed too, all state and offsets are lost.",
	})
}

// SiteChanged is the change for an application that two catalogues have on different sites.
func SiteChanged(old, updated string) Change {
	return siteChanged.of(Change{Message: "The application was on the site " + words.Quote(old) + ", and is now on " + words.Quote(updated) + ". Its topics and offsets there are others."})
}

// CompareOutsideTopics compares the topics that an application reads, or writes, outside any topology.
func CompareOutsideTopics(old, updated []string, written bool) (changes []Change) {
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
