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

// settingFlags collects the settings that the user knows and that a description does not show.
type settingFlags struct {
	stated  session.Stated
	cluster []string
}

// addSettingFlags adds the flags that every analysis accepts.
func addSettingFlags(cmd *cobra.Command) *settingFlags {
	f := &settingFlags{}
	settings := &f.stated.Settings
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Func("app-id",
		"the application.id; `ID`@SITE selects an application in "+config.Name+"\n"+
			"(default: the id that the file contains, for example in a log)",
		f.setID)
	settings.Partitions = map[string]int{}
	flags.Func("partitions",
		"the partition count of an input, a pattern or a repartition() with an explicit\n"+
			"count, as `TOPIC=N`; N alone applies to all other inputs", f.setPartitions)
	pairFlag(cmd, &settings.Stores, "store",
		"the kind of a store, as `NAME=KIND[:RETENTION]`; KIND is key-value, window,\n"+
			"session, join-window, versioned, unlogged or source-topic;\nthe NAME * applies to all stores of unknown kind")
	flags.BoolVar(&settings.ReuseSourceTopics, session.ReuseSourceTopics, false, "the optimization reuse.ktable.source.topics is on")
	flags.StringVar(&settings.Protocol, "group-protocol", "", "the value of group.protocol: `classic|streams`;\n"+
		"set it to get advice for only that protocol")
	pairFlag(cmd, &settings.Nodes, "node", "whether a named processor that shares a store is a stream-table join,\n"+
		"as `NAME=join|processor`")
	pairFlag(cmd, &settings.Topics, "topic",
		"who creates a topic whose name looks internal, as `NAME=own|repartition`:\nyou (own), or your repartition() call (repartition)")
	return f
}

func addSettingAndClusterFlags(cmd *cobra.Command) *settingFlags {
	f := addSettingFlags(cmd)
	cmd.Flags().StringArrayVar(&f.cluster, "cluster", nil,
		"read partition counts and retentions from this `FILE`: the output of\n"+
			"kafka-topics.sh --describe, or any other runtime file that inspect reads")
	return f
}

// setID removes the site from the id. The site only selects an entry of topolens.yaml.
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

// statedIn returns the settings from the flags. It also records which boolean flags were explicitly set to false.
func (f *settingFlags) statedIn(cmd *cobra.Command) session.Stated {
	stated := f.stated
	stated.Off = map[string]bool{}
	for _, name := range []string{session.ReuseSourceTopics, session.ExactlyOnce, session.CreatesTopics} {
		value := givenFlag(cmd, name)
		stated.Off[name] = value != nil && *value == "false"
	}
	return stated
}
