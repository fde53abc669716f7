// Topolens draws Kafka Streams topologies and says what they cost.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/input/config"
	"topolens/internal/util/words"
)

const (
	exitFails    = 1 // the input is fine, and fails the check
	exitUnusable = 2 // unusable or incomplete input, or a wrong call
)

// errFails marks an error that means exitFails.
var errFails = errors.New("fails the check")

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "topolens",
		Short:         "Draw a Kafka Streams topology and see what it costs",
		Long:          "Topolens reads the output of topology.describe(), also from inside a log, JSON or HTML.\nA FILE may also be a folder, a zip, a workspace or graph data; - is standard input.",
		SilenceErrors: true,
		SilenceUsage:  true,
		Version:       version(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.PrintErr(cmd.UsageString())
			return errors.New("name a command")
		},
	}
	root.PersistentFlags().String("config", "", "the `FILE` to take for "+config.Name+", or \"\" for none (default: the nearest in this checkout)")
	for i, commands := range [][]*cobra.Command{
		{initCommand(), checkCommand(), acceptCommand(), ignoreCommand(), ciCommand(), schemaCommand()},
		{analyzeCommand(), drawCommand(), diffCommand(), inspectCommand(), provisionCommand(), topicsCommand(), exportCommand(), linkCommand()},
	} {
		title := []string{"In a repository:", "On files, or with none on those that " + config.Name + " lists:"}[i]
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	root.AddCommand(explainCommand(), serveCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := root.Execute(); err != nil {
		for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
			root.PrintErrln("topolens:", words.Printable(line))
		}
		if errors.Is(err, errFails) {
			return exitFails
		}
		return exitUnusable
	}
	return 0
}

// needsFiles does without if there is a topolens.yaml.
func needsFiles(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && projectPath(cmd) == "" {
		return fmt.Errorf("%s needs a file that holds describe() output, or - for standard input", cmd.Name())
	}
	return nil
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// choiceFlag adds a flag whose default is the first allowed word.
func choiceFlag(cmd *cobra.Command, name, usage string, allowed ...string) *choice {
	c := &choice{allowed[0], allowed}
	cmd.Flags().Var(c, name, usage)
	// This fails only for a flag that is missing or added twice, which Var has ruled out.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}
