package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/internal/input/config"
	"topolens/internal/session"
)

// settingFlags gathers what the user knows and the text does not show.
type settingFlags struct {
	stated  session.Stated
	cluster []string
}

// addSettingFlags adds those that every analysis takes.
func addSettingFlags(cmd *cobra.Command) *settingFlags {
	f := &settingFlags{}
	settings := &f.stated.Settings
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Func("app-id",
		"the application.id, or `ID`@SITE for one in "+config.Name+" (default: the one that the input states, as a log does)", f.setID)
	settings.Partitions = map[string]int{}
	flags.Func("partitions",
		"`TOPIC=N` for an input, a pattern, or a repartition with an explicit count; N alone for every other input", f.setPartitions)
	pairFlag(cmd, &settings.Stores, "store",
		"`NAME=KIND[:RETENTION]`; KIND is key-value, window, session, join-window, versioned, unlogged or source-topic; "+
			"NAME * is every store of unknown kind")
	flags.BoolVar(&settings.ReuseSourceTopics, session.ReuseSourceTopics, false, "the optimisation reuse.ktable.source.topics is on")
	flags.StringVar(&settings.Protocol, "group-protocol", "", "group.protocol, `classic|streams`; both cases are told while it is unknown")
	pairFlag(cmd, &settings.Nodes, "node", "`NAME=join|processor` for a named step that shares a store")
	pairFlag(cmd, &settings.Topics, "topic",
		"`NAME=own|repartition` for a topic of yours, or of your repartition() call, that is named like one Kafka adds")
	return f
}

func addSettingAndClusterFlags(cmd *cobra.Command) *settingFlags {
	f := addSettingFlags(cmd)
	cmd.Flags().StringArrayVar(&f.cluster, "cluster", nil,
		"a `FILE` with the output of kafka-topics.sh --describe, for partition counts and retentions; or any others that inspect reads")
	return f
}

// setID keeps the site, which only picks an entry of topolens.yaml, out of the id.
func (f *settingFlags) setID(value string) error {
	id, _, hasSite := strings.Cut(value, "@")
	f.stated.ApplicationID = id
	f.stated.Entry = ""
	if hasSite {
		f.stated.Entry = value
	}
	return nil
}

func (f *settingFlags) setPartitions(value string) error {
	topic := analyzer.Any
	count := value
	if at := strings.LastIndex(value, "="); at >= 0 {
		topic, count = value[:at], value[at+1:]
	}
	if topic == "" {
		return errors.New("write TOPIC=N")
	}
	n, err := analyzer.ParseCount(count)
	if err != nil {
		return fmt.Errorf("%w; write TOPIC=N or N, with one --partitions for each topic", err)
	}
	f.stated.Partitions[topic] = n
	return nil
}

// statedIn also tells a switch that was given as false from one that was left out.
func (f *settingFlags) statedIn(cmd *cobra.Command) session.Stated {
	stated := f.stated
	stated.Off = map[string]bool{}
	for _, name := range []string{session.ReuseSourceTopics, session.ExactlyOnce, session.CreatesTopics} {
		value := givenFlag(cmd, name)
		stated.Off[name] = value != nil && *value == "false"
	}
	return stated
}
