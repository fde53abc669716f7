package main

import (
	"github.com/spf13/cobra"

	"topolens/internal/host/repository"
	"topolens/internal/input/config"
)

// addGateFlags adds the flags that check, accept and ci share. Callers read --base with givenFlag, because a blank value is an error.
func addGateFlags(cmd *cobra.Command, gate *repository.Gate) {
	cmd.Flags().String("base", "", "the branch or commit `REF` that you will merge into (default: base in "+config.Name+")")
	addLevelFlag(cmd, &gate.FailOn, "the lowest verdict that fails the check; caution also fails on new warnings")
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check whether every application is safe to merge and deploy",
		Long: "Run the rules on each application in " + config.Name + ", and compare the application with the merge base.\n" +
			"Then check the applications against each other.\n" +
			"If the key cluster names your Strimzi manifests, also look for missing topics and ACLs.\n\n" +
			"Exit codes:\n" +
			"  0  The check passes.\n" +
			"  1  There is a breaking change or a new error.\n" +
			"  2  Topolens could not read something that it needs.",
		Example: `  topolens check --base main

  # Print the report as a comment for a pull request
  topolens check --base main --format markdown`,
		Args: cobra.NoArgs,
	}
	var request repository.CheckRequest
	addGateFlags(cmd, &request.Gate)
	choiceFlag(cmd, &request.Format, "format",
		"the output format: markdown for a pull request comment, github for annotations,\ngitlab for a Code Quality report",
		"text", "json", "markdown", "sarif", "github", "gitlab")
	addPageFlag(cmd, &request.Page)
	cmd.Flags().BoolVar(&request.NoBase, "no-base", false, "run only the rules, and do not compare with a base commit")
	cmd.MarkFlagsMutuallyExclusive("base", "no-base")
	addVerboseFlag(cmd, &request.Verbose)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request.Base = givenFlag(cmd, "base")
		text, err := repositoryOf(cmd).Check(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
