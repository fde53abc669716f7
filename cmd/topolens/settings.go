package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/internal/analysis/running"
	"topolens/internal/input/config"
	"topolens/internal/input/recording"
	"topolens/report"
	"topolens/workspace"
)

// settingFlags gathers what the user knows and the text does not show.
type settingFlags struct {
	options      analyzer.Options
	clusterFiles []string
	recordings   []*recording.Recording
	// joined is set once those have met one application.
	joined *running.Joined
}

func addSettingFlags(cmd *cobra.Command) *settingFlags {
	f := &settingFlags{}
	addOptionFlags(cmd, &f.options)
	cmd.Flags().StringArrayVar(&f.clusterFiles, "cluster", nil, "a `FILE` with the output of kafka-topics.sh --describe, for partition counts and retentions; or any others that inspect reads")
	return f
}

func addOptionFlags(cmd *cobra.Command, options *analyzer.Options) {
	s, flags := &options.Settings, cmd.Flags()
	s.Partitions, s.Stores, s.Nodes, s.Topics = map[string]int{}, map[string]string{}, map[string]string{}, map[string]string{}
	flags.SortFlags = false
	flags.Var(&idFlag{id: &options.ApplicationID}, "app-id", "the application.id, or `ID`@SITE for one in "+config.Name+" (default: the one that the input states, as a log does)")
	flags.Func("partitions", "`TOPIC=N` for an input, a pattern, or a repartition with an explicit count; N alone for every other input", func(value string) error {
		topic, count := analyzer.Any, value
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
		s.Partitions[topic] = n
		return nil
	})
	pairFlag(cmd, s.Stores, "store", "`NAME=KIND[:RETENTION]`; KIND is key-value, window, session, join-window, versioned, unlogged or source-topic; NAME * is every store of unknown kind")
	flags.BoolVar(&s.ReuseSourceTopics, "reuse-source-topics", false, "the optimisation reuse.ktable.source.topics is on")
	flags.StringVar(&s.Protocol, "group-protocol", "", "group.protocol, `classic|streams`; both cases are told while it is unknown")
	pairFlag(cmd, s.Nodes, "node", "`NAME=join|processor` for a named step that shares a store")
	pairFlag(cmd, s.Topics, "topic", "`NAME=own|repartition` for a topic of yours, or of your repartition() call, that is named like one Kafka adds")
}

// idFlag keeps the site, which only picks an entry of topolens.yaml, out of the id.
type idFlag struct {
	id    *string
	typed string
}

func (f *idFlag) String() string { return f.typed }
func (f *idFlag) Type() string   { return "string" }

func (f *idFlag) Set(value string) error {
	*f.id, _, _ = strings.Cut(value, "@")
	f.typed = value
	return nil
}

// countFlag adds a flag for a count. An int flag would take 0 for no answer, and 010 for eight.
func countFlag(cmd *cobra.Command, into *int, name, usage string) {
	cmd.Flags().Func(name, usage, func(value string) (err error) {
		*into, err = analyzer.ParseCount(value)
		return err
	})
}

// pairFlag adds a flag that can be repeated. A name may hold "=", and a value may not.
func pairFlag(cmd *cobra.Command, into map[string]string, name, usage string) {
	cmd.Flags().Func(name, usage, func(pair string) error {
		at := strings.LastIndex(pair, "=")
		if at <= 0 {
			return errors.New("write NAME=VALUE")
		}
		into[pair[:at]] = pair[at+1:]
		return nil
	})
}

// load checks the flags, and reads the files about the cluster.
func (f *settingFlags) load(cmd *cobra.Command) (err error) {
	if err := f.options.Check(); err != nil {
		return err
	}
	if f.recordings, err = readRecordings(cmd, f.clusterFiles); err != nil {
		return err
	}
	if f.clusterFiles != nil && !slices.ContainsFunc(f.recordings, (*recording.Recording).IsOfRunning) {
		return fmt.Errorf("%s: nothing there tells of the cluster; give the output of kafka-topics.sh --describe", f.cluster())
	}
	return nil
}

func (f *settingFlags) cluster() string { return strings.Join(f.clusterFiles, ", ") }

// optionsFor has what the files about the cluster show, where the flags say nothing. Those of several applications share only the topics.
func (f *settingFlags) optionsFor(cmd *cobra.Command, apps ...*workspace.Application) (analyzer.Options, error) {
	if f.recordings == nil || len(apps) == 0 {
		return f.options, nil
	}
	recordings := f.recordings
	if len(apps) > 1 {
		recordings = recording.OnlyTopics(recordings)
	}
	joined, err := running.Join(recordings, apps[0], f.options.ApplicationID)
	if err != nil {
		return f.options, fmt.Errorf("%w (--app-id)", err)
	}
	for _, doubt := range joined.Doubts() {
		cmd.PrintErrln("topolens: warning:", doubt.Message)
	}
	options := joined.Options(f.options)
	if len(apps) > 1 {
		options.ApplicationID = f.options.ApplicationID
	} else {
		f.joined = joined
	}
	return options, nil
}

// read reports on every topology in the files, with the settings.
func (f *settingFlags) read(cmd *cobra.Command, files []string) ([]*report.Report, error) {
	if err := f.load(cmd); err != nil {
		return nil, err
	}
	byFile, unusable := readApplications(find(cmd, files, ""))
	options, err := f.optionsFor(cmd, slices.Concat(byFile...)...)
	if err != nil {
		return nil, err
	}
	reports, unusable := reportOn(byFile, options, unusable)
	if unusable != nil {
		return reports, unusable
	}
	analyses := report.Analyses(reports)
	f.warn(cmd, analyses)
	// One listing may serve some of the files and not others.
	if len(options.Cluster) > 0 && f.recordings != nil && analyzer.CheckListing(analyses) == nil {
		for _, r := range reports {
			if err := analyzer.CheckListing([]*analyzer.Analysis{r.Analysis}); err != nil {
				cmd.PrintErrf("topolens: warning: %s, for %s: %v\n", f.cluster(), r.Name, err)
			}
		}
	}
	return reports, nil
}

func (f *settingFlags) warn(cmd *cobra.Command, analyses []*analyzer.Analysis) {
	if err := analyzer.CheckApplicationIDs(analyses); err != nil {
		cmd.PrintErrln("topolens: warning:", err)
	}
	if slices.ContainsFunc(f.recordings, func(r *recording.Recording) bool { return r.Topics != nil }) {
		if err := analyzer.CheckListing(analyses); err != nil {
			cmd.PrintErrf("topolens: warning: %s: %v\n", f.cluster(), err)
		}
	}
	for _, name := range f.options.Unused(analyses) {
		cmd.PrintErrf("topolens: warning: no %s is in the description, so its flag has no effect\n", name)
	}
}
