package analyzer

import (
	"strconv"

	"topolens/internal/util/words"
)

// Meaning says in one sentence what the headline figures come to.
func (a *Analysis) Meaning() string {
	return a.roundTripsPhrase() + ", and " + a.internalTopicsPhrase() + "."
}

func (a *Analysis) roundTripsPhrase() string {
	s := a.Summary
	switch {
	case s.SubTopologies == 0:
		return "This topology runs no tasks"
	case s.RoundTrips == 0 && s.SubTopologies == 1:
		return "Records pass through with no trip back to the brokers"
	case s.RoundTrips == 0:
		return "The " + strconv.Itoa(s.SubTopologies) + " sub-topologies run side by side with no trip back to the brokers"
	}
	times := strconv.Itoa(s.RoundTrips) + " times"
	if s.RoundTrips <= 2 {
		times = []string{"once", "twice"}[s.RoundTrips-1]
	}
	if len(a.Loops) > 0 {
		times += " (unless it loops)"
	}
	return "A record goes to the brokers and back at most " + times
}

func (a *Analysis) internalTopicsPhrase() string {
	s := a.Summary
	var topics []string
	if s.RepartitionTopics > 0 {
		topics = append(topics, words.Count(s.RepartitionTopics, "repartition topic"))
	}
	if s.ChangelogTopics > 0 {
		topics = append(topics, words.Count(s.ChangelogTopics, "changelog"))
	}
	text := "the application creates no topics of its own"
	if len(topics) > 0 {
		text = "the application is expected to create " + words.List(topics)
	}
	if s.GlobalStores > 0 {
		text += "; every instance holds a full copy of " + words.Count(s.GlobalStores, "global store")
	}
	return text
}
