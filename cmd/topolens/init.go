package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/host/repository"
	"topolens/internal/input/config"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init --app-id ID FILE...",
		Short: "Write " + config.Name + ", or add an application to it",
		Long: "Write " + config.Name + ", or add an application to it. FILE holds its description, and is committed.\n" +
			"The other flags are kept as its settings.",
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) == 0 || slices.Contains(files, "-") {
				return errors.New("init needs the file of the repository that holds the output of topology.describe(); " +
					"docs/describing.md has a test that writes it")
			}
			return nil
		},
	}
	settings := addSettingFlags(cmd)
	site := cmd.Flags().String("site", "", "the `NAME` of its cluster, if there are several")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		_, siteInID, _ := strings.Cut(settings.stated.Entry, "@")
		request := repository.InitRequest{Files: files, Options: settings.stated.Options, Site: cmp.Or(*site, siteInID)}
		text, err := repositoryOf(cmd).Init(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of " + config.Name,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return printAnswer(cmd, config.Schema, nil) },
	}
}
