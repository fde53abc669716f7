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
		Short: "Run check in a job of GitHub or GitLab, and keep one comment up to date",
		Long: "Find the base from the job's variables, fetch what a shallow clone lacks, run check, and publish its report.\n" +
			"The token is GITHUB_TOKEN or TOPOLENS_GITLAB_TOKEN. The exit code is that of check.",
		ValidArgs: []string{"github", "gitlab"},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(cmd.ValidArgs, args[0]) {
				return errors.New("ci needs the host: github or gitlab")
			}
			return nil
		},
	}
	var request repository.CIRequest
	addGateFlags(cmd, &request.Gate)
	addPageFlag(cmd, &request.Page)
	cmd.Flags().Lookup("base").Usage = "the branch, tag or full commit id `REF` to compare with (default: from the job's variables)"
	comment := cmd.Flags().Bool("comment", true, "keep a comment on the pull or merge request")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Host = args[0]
		request.Base = givenFlag(cmd, "base")
		request.NoComment = !*comment
		request.Log = cmd.OutOrStdout()
		return repositoryOf(cmd).CI(request)
	}
	return cmd
}
