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
		Use:   "init FILE...",
		Short: "Create " + config.Name + ", or add an application to it",
		Long: "Create " + config.Name + ", or add an application to it.\n" +
			"FILE is a snapshot from topolens capture, or the output of topology.describe(). Commit FILE to the repository.\n" +
			"A snapshot contains its application.id. For a plain description, add --app-id.\n" +
			"Topolens saves the other flags as the application's settings.",
		Example: "  topolens init --app-id shop --partitions 12 topology.txt",
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) == 0 || slices.Contains(files, "-") {
				return errors.New("init needs a file in the repository that contains the output of topology.describe(); " +
					"to write this file, run: topolens capture -o topology -- mvn test")
			}
			return nil
		},
	}
	settings := addSettingFlags(cmd)
	site := cmd.Flags().String("site", "", "the `NAME` of the application's Kafka cluster, if you have several")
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
		Use:     "schema",
		Short:   "Print the JSON Schema of " + config.Name,
		Example: "  topolens schema",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return printAnswer(cmd, config.Schema, nil) },
	}
}
