package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/internal/input/config"
	"topolens/internal/input/link"
)

// givenFlag is the flag's value, or nil if the user has not given it.
func givenFlag(cmd *cobra.Command, name string) *string {
	if !cmd.Flags().Changed(name) {
		return nil
	}
	return new(cmd.Flags().Lookup(name).Value.String())
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

// choiceFlag adds a flag whose default is the first allowed word.
func choiceFlag(cmd *cobra.Command, into *string, name, usage string, allowed ...string) {
	*into = allowed[0]
	cmd.Flags().Var(choice{into, allowed}, name, usage)
	// This fails only for a flag that is missing or added twice, which Var has ruled out.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// countFlag adds a flag for a count. An int flag would treat 0 as "not given", and would read 010 as eight.
func countFlag(cmd *cobra.Command, into *int, name, usage string) {
	cmd.Flags().Func(name, usage, func(value string) (err error) {
		*into, err = analyzer.ParseCount(value)
		return err
	})
}

// pairFlag adds a NAME=VALUE flag that can be repeated. The name may contain "=", but the value may not.
func pairFlag(cmd *cobra.Command, into *map[string]string, name, usage string) {
	*into = map[string]string{}
	cmd.Flags().Func(name, usage, func(pair string) error {
		at := strings.LastIndex(pair, "=")
		if at <= 0 {
			return errors.New("write NAME=VALUE")
		}
		(*into)[pair[:at]] = pair[at+1:]
		return nil
	})
}

// addSeverityFlag adds the --fail-on that is about findings.
func addSeverityFlag(cmd *cobra.Command, into *string) {
	choiceFlag(cmd, into, "fail-on", "exit with 1 if a finding has this severity or a higher severity", "off", "error", "warning", "info")
}

// addLevelFlag adds the --fail-on that is about changes.
// Its value stays blank unless the user gives the flag, so that the level in topolens.yaml can apply.
func addLevelFlag(cmd *cobra.Command, into *string, usage string) {
	choiceFlag(cmd, into, "fail-on", usage+"\n(default: fail-on in "+config.Name+", or breaking)", config.Levels...)
	*into = ""
	cmd.Flags().Lookup("fail-on").DefValue = ""
}

func addPageFlag(cmd *cobra.Command, into *string) {
	usage := "the `URL` of your copy of the Topolens page, for links (default: page in " + config.Name + ")"
	cmd.Flags().Func("page", usage, func(value string) error {
		*into = value
		if value == "" {
			return nil
		}
		return link.CheckPage(value)
	})
}

func addOutputFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("output", "o", "", "write to this `FILE` instead of standard output")
}

func addVerboseFlag(cmd *cobra.Command, verbose *bool) {
	cmd.Flags().BoolVar(verbose, "verbose", false, "print everything in the text format, and not only what you need to act on")
}
