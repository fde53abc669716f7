package analyzer

import (
	"strconv"

	"topolens/internal/util/words"
)

// Meaning explains the headline figures in words.
func (a *Analysis) Meaning() string {
	return a.roundTripsPhrase() + ". " + a.internalTopicsPhrase() + "."
}

func (a *Analysis) roundTripsPhrase() string {
	s := a.Summary
	switch {
	case s.SubTopologies == 0:
		return "This topology runs no tasks"
	case s.RoundTrips == 0 && s.SubTopologies == 1:
		return "No record is written to the brokers and read back"
	case s.RoundTrips == 0:
		return "The " + strconv.Itoa(s.SubTopologies) + " sub-topologies pass no records to each other"
	}
	times := strconv.Itoa(s.RoundTrips) + " times"
	if s.RoundTrips <= 2 {
		times = []string{"once", "twice"}[s.RoundTrips-1]
	}
	if len(a.Loops) > 0 {
		times += ", unless it loops"
	}
	return "A record is written to the brokers and read back at most " + times
}

func (a *Analysis) internalTopicsPhrase() string {
	s := a.Summary
	var topics []string
	if s.RepartitionTopics > 0 {
		topics = append(topics, words.Count(s.RepartitionTopics, "repartition topic"))
	}
	if s.ChangelogTopics > 0 {
		topics = append(topics, words.Count(s.ChangelogTopics, "changelog topic"))
	}
	text := "The application creates no internal topics"
	if len(topics) > 0 {
		text = "The application is expected to create " + words.List(topics)
	}
	if s.GlobalStores > 0 {
		text += ". Every instance has a full copy of " + words.Count(s.GlobalStores, "global store")
	}
	return text
}
