//go:build !first

package session

import (
	"topolens/internal/format"
	"topolens/report"
	"topolens/system"
)

// TopicsRequest has the arguments of the topics command.
type TopicsRequest struct {
	Files []string
	// Format is text, json or csv.
	Format string
	Filter MapFilter
	// Match is text that a topic's name must contain. Around names a topic or an application that the topic must be connected to.
	Match, Around string
}

// Topics lists who writes and reads each topic.
func (c *CommandLine) Topics(request TopicsRequest) (string, error) {
	apps, unusable := c.readMap(request.Files)
	if len(apps) == 0 {
		return "", unusable
	}
	m := system.New(apps)
	filter, err := request.Filter.on(m)
	if err != nil {
		return "", err
	}
	table := report.NewTopicTable(m, filter, request.Match)
	if request.Around != "" {
		if err := table.NarrowTo(m, request.Around); err != nil {
			return "", err
		}
	}
	text, err := formatTopics(table, request.Format)
	if err != nil {
		return "", err
	}
	if request.Format == "csv" { // CSV has no place for the findings
		for _, f := range table.Findings {
			c.Tell(string(f.Severity) + ": " + f.Message)
		}
	}
	return text, unusable
}

func formatTopics(table *report.TopicTable, as string) (string, error) {
	switch as {
	case "json":
		return format.TopicsJSON(table)
	case "csv":
		return format.TopicsCSV(table)
	}
	return format.TopicsText(table), nil
}
