package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"topolens/internal/host/repository"
)

func ciCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ci github|gitlab",
		Short: "Run check in GitHub Actions or GitLab CI, and post the report as a comment",
		Long: "Run topolens check in a CI job, and publish the report. Later runs update the same comment.\n" +
			"Topolens finds the base commit from the job's variables, and fetches any history that a shallow clone is missing.\n" +
			"It reads the token from GITHUB_TOKEN or TOPOLENS_GITLAB_TOKEN. The exit codes are the same as for check.",
		Example: `  topolens ci github
  topolens ci gitlab --fail-on caution`,
		ValidArgs: []string{"github", "gitlab"},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(cmd.ValidArgs, args[0]) {
				return errors.New("ci needs one argument: github or gitlab")
			}
			return nil
		},
	}
	var request repository.CIRequest
	addGateFlags(cmd, &request.Gate)
	addPageFlag(cmd, &request.Page)
	cmd.Flags().Lookup("base").Usage = "the branch, tag or full commit id `REF` to compare with (default: from the job's variables)"
	comment := cmd.Flags().Bool("comment", true, "write and update a comment on the pull or merge request")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Host = args[0]
		request.Base = givenFlag(cmd, "base")
		request.NoComment = !*comment
		request.Log = cmd.OutOrStdout()
		return repositoryOf(cmd).CI(request)
	}
	return cmd
}
