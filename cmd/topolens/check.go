package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/host/repository"
	"topolens/internal/input/config"
)

// addGateFlags adds those that check, accept and ci share. The base is read with givenFlag, as a blank one is a mistake.
func addGateFlags(cmd *cobra.Command, gate *repository.Gate) {
	cmd.Flags().String("base", "", "the branch or commit `REF` that this is to be merged into (default: base in "+config.Name+")")
	addLevelFlag(cmd, &gate.FailOn, "what fails, in place of the level in "+config.Name+"; caution takes in new warnings")
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Say whether every application can be merged and deployed",
		Long: "Run the rules on each application in " + config.Name + ", compare it with the merge base, and check them all together.\n" +
			"Exit 0: it passes. 1: a breaking change or a new error. 2: something could not be read.",
		Args: cobra.NoArgs,
	}
	var request repository.CheckRequest
	addGateFlags(cmd, &request.Gate)
	choiceFlag(cmd, &request.Format, "format",
		"what to write; markdown is a comment, github is annotations, and gitlab is a Code Quality report",
		"text", "json", "markdown", "sarif", "github", "gitlab")
	addPageFlag(cmd, &request.Page)
	cmd.Flags().BoolVar(&request.NoBase, "no-base", false, "compare with nothing, and run only the rules")
	cmd.MarkFlagsMutuallyExclusive("base", "no-base")
	addVerboseFlag(cmd, &request.Verbose)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request.Base = givenFlag(cmd, "base")
		text, err := repositoryOf(cmd).Check(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
