package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/analysis/gate"
	"topolens/internal/format"
	"topolens/internal/host/ci"
	"topolens/internal/util/words"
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
	flags, page := addGateFlags(cmd), addPageFlag(cmd)
	cmd.Flags().Lookup("base").Usage = "the branch, tag or full commit id `REF` to compare with (default: from the job's variables)"
	comment := cmd.Flags().Bool("comment", true, "keep a comment on the pull or merge request")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		unchecked := func(why error) ci.Answer { return uncheckedAnswer(why, configInRepository(cmd)) }
		job := ci.Job{
			Dir: filepath.Dir(projectPath(cmd)), Base: *flags.base, NoComment: !*comment,
			Getenv: os.Getenv, Log: cmd.OutOrStdout(), Unchecked: unchecked,
		}
		job.Check = func(commit, name string, gitEnv []string) ci.Answer {
			if err := setVariables(gitEnv); err != nil {
				return unchecked(err)
			}
			p, err := neededProject(cmd)
			if err != nil {
				return unchecked(err)
			}
			*flags.base = commit
			r, err := flags.check(cmd, p)
			if err != nil {
				return unchecked(err)
			}
			r.Base.Ref = name
			codeQuality, err := format.CheckCodeQuality(r, p.inRepository(cmd))
			if err != nil {
				return unchecked(err)
			}
			return ci.Answer{
				CodeQuality: codeQuality,
				Text:        format.CheckText(r),
				Markdown:    format.CheckMarkdown(r, cmp.Or(*page, p.Page)),
				Annotations: format.CheckAnnotations(r, p.inRepository(cmd)),
				Quiet:       isQuiet(r),
				Err:         verdict(r),
			}
		}
		if args[0] == "github" {
			return job.GitHub()
		}
		return job.GitLab()
	}
	return cmd
}

// setVariables changes the environment of this process, so that every git command of the check inherits them.
func setVariables(variables []string) error {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// uncheckedAnswer has the reason in the text, which a runner does not obey, since it may quote the request's files.
func uncheckedAnswer(why error, configPath string) ci.Answer {
	return ci.Answer{
		Text:        words.Printable(why.Error()),
		Markdown:    format.UncheckedMarkdown(why),
		Annotations: format.UncheckedAnnotation(why),
		CodeQuality: format.UncheckedCodeQuality(why, configPath),
		Err:         errors.New("could not check this change"),
		Cause:       why,
	}
}

// isQuiet is true of most requests, which touch no topology. An unused entry would come up in every one of them.
func isQuiet(r *gate.Result) bool {
	return r.Passes &&
		!slices.ContainsFunc(r.Applications, func(app *gate.Application) bool { return app.Status != gate.Unchanged }) &&
		!slices.ContainsFunc(slices.Concat(r.Across, r.Notes), func(item gate.Item) bool { return item.IsNew })
}
