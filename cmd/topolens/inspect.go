package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/running"
	"topolens/internal/format"
	"topolens/internal/input/recording"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect FILE...",
		Short: "Say where the running application failed, where it lags, what it costs and what has drifted",
		Long: "Say where the running application failed, where it lags, what it costs and what has drifted.\n" +
			"Give its description with any of its logs, its Prometheus metrics, and the output of kafka-topics, kafka-consumer-groups,\n" +
			"kafka-streams-groups, kafka-log-dirs and kafka-get-offsets. The answer lists the commands for those that are missing.",
		Args: cobra.MatchAll(needsFiles, cobra.MinimumNArgs(1)),
	}
	as := choiceFlag(cmd, "format", "what to write", "text", "json", "markdown")
	failOn := choiceFlag(cmd, "fail-on", "exit with 1 on a finding this severe or worse", "off", "error", "warning", "info")
	withMessages := cmd.Flags().Bool("with-messages", false,
		"put the messages of exceptions into JSON and Markdown too; they may hold secrets and the data of records")
	settings := addSettingFlags(cmd)
	typed := addTypedFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if err := errors.Join(settings.options.Check(), typed.Check()); err != nil {
			return err
		}
		recordings, unusable := readRecordings(cmd, slices.Concat(files, settings.clusterFiles))
		if !slices.ContainsFunc(recordings, func(r *recording.Recording) bool { return len(r.Kinds) > 0 }) {
			return cmp.Or(unusable, errors.New("no file is a description, a log, metrics, or the output of one of Kafka’s tools"))
		}
		joined, err := joinWithProject(cmd, recordings, settings.options.ApplicationID)
		if err != nil {
			return errors.Join(unusable, err)
		}
		inspect := joined.Inspect
		if *withMessages || as.value == "text" && !cmd.Flags().Changed("with-messages") {
			inspect = joined.InspectWithMessages
		}
		in := inspect(settings.options, typed)
		switch {
		case in.Undecided != nil:
			unusable = errors.Join(unusable, fmt.Errorf("%s could each be the application’s; give only the deployed one", in.UndecidedInWords()))
		case in.Application == nil:
			unusable = errors.Join(unusable, errors.New("no file has the application’s description, so nothing is placed in its topology; add the output of topology.describe()"))
		default:
			unusable = errors.Join(append([]error{unusable}, problemsOf(in.Application.Origin.File, in.Problems)...)...)
			settings.warn(cmd, in.Analyses)
		}
		for name := range typed {
			if _, topic, isForOne := strings.Cut(name, ":"); isForOne && !slices.ContainsFunc(in.Assumed, func(a running.Assumed) bool { return a.Input == topic }) {
				cmd.PrintErrf("topolens: warning: %q is no input whose throughput is unknown, so its flag has no effect\n", topic)
			}
		}
		output, err := formatInspection(in, as.value)
		if err = errors.Join(cmp.Or(err, write(cmd, "", output)), unusable); err == nil && len(in.Findings) > 0 && in.Findings[0].Severity.AtLeast(finding.Severity(failOn.value)) {
			return fmt.Errorf("the application %w: %s is at or above --fail-on %s", errFails, in.Findings[0].Kind, failOn.value)
		}
		return err
	}
	return cmd
}

// joinWithProject takes the settings from topolens.yaml, and the description too if no file has one.
func joinWithProject(cmd *cobra.Command, recordings []*recording.Recording, id string) (*running.Joined, error) {
	p, err := anyProject(cmd)
	if err != nil {
		return nil, err
	}
	recordings = p.withProjects(recordings)
	joined, err := running.Join(recordings, nil, id)
	if err != nil {
		return nil, fmt.Errorf("%w (--app-id)", err)
	}
	app, entries := joined.Application, p.Called(cmp.Or(appIDOf(cmd), joined.ID))
	if app != nil {
		entries = p.entriesFor(cmp.Or(appIDOf(cmd), app.Options().ApplicationID), app.Origin.File, app)
	}
	switch {
	case len(entries) != 1 || len(entries[0].Descriptions) == 0 || joined.Undecided != nil:
		return joined, nil
	case app != nil:
		app = p.Over(entries[0], app)
	default:
		if app, err = p.load(entries[0]); err != nil {
			return nil, err
		}
	}
	flagsWin(cmd, app)
	return running.Join(recordings, app, id)
}

func formatInspection(in *running.Report, as string) (string, error) {
	switch as {
	case "json":
		return format.RunningJSON(in)
	case "markdown":
		return format.RunningMarkdown(in), nil
	}
	return format.RunningText(in), nil
}

func addTypedFlags(cmd *cobra.Command) running.Typed {
	typed := running.Typed{}
	for _, a := range running.Assumable {
		usage, isForInputs := "`N`: "+strings.ToLower(a.Label[:1])+a.Label[1:], a.Name == running.Records || a.Name == running.RecordSize
		if isForInputs {
			usage = "`TOPIC=N`: " + strings.ToLower(a.Label) + " of an input, for an estimate; N alone for every other input"
		} else if a.Value != nil {
			usage += fmt.Sprintf(" (default %g)", *a.Value)
		}
		cmd.Flags().Func(a.Name, usage, func(value string) error {
			if topic, n, isForOne := strings.Cut(value, "="); isForOne && isForInputs {
				typed[a.Name+":"+topic] = n
			} else {
				typed[a.Name] = value
			}
			return nil
		})
	}
	return typed
}

// readRecordings passes over what else lies in a folder or a zip, with a warning.
func readRecordings(cmd *cobra.Command, files []string) (all []*recording.Recording, unusable error) {
	for _, in := range readWithProjects(cmd, files) {
		if in.err != nil {
			unusable = errors.Join(unusable, in.err)
			all = append(all, recording.Unreadable(cmp.Or(in.Name, "a folder"), in.err))
			continue
		}
		switch r, err := recording.Read(in.File, nil); {
		case err == nil:
			all = append(all, r)
		case errors.Is(err, recording.ErrUnknown) && in.Name != "stdin" && !slices.Contains(files, in.Name):
			cmd.PrintErrf("topolens: warning: %s is left out, as it is of no kind that tells of a running application\n", in.Name)
			if other := recording.OfNoKind(in.File); other.Unexplained != nil {
				all = append(all, other)
			}
		default:
			unusable = errors.Join(unusable, fmt.Errorf("%s: %w", in.Name, err))
			all = append(all, recording.Unreadable(in.Name, err))
		}
	}
	return all, unusable
}
