package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/host/disk"
	"topolens/internal/session"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [FILE...]",
		Short: "Write the topologies as graph data, or as a workspace",
		Args:  needsFiles,
	}
	var request session.ExportRequest
	choiceFlag(cmd, &request.Format, "format", "what to write; follows -o if that ends in .edn or .zip", "json", "edn", "zip", "workspace")
	output := addOutputFlag(cmd)
	settings := &settingFlags{}
	cmd.Flags().StringVar(&settings.stated.ApplicationID, "app-id", "",
		"the application.id (default: the one that the input states; else the file's name labels it)")
	pairFlag(cmd, &request.Set, "set", "`FIELD=VALUE` for every application; FIELD is domain, subdomain, site, description or version")
	cmd.RunE = func(cmd *cobra.Command, files []string) (err error) {
		request.Files = files
		extension := strings.TrimPrefix(filepath.Ext(*output), ".")
		if (extension == "edn" || extension == "zip") && !cmd.Flags().Changed("format") {
			request.Format = extension
		}
		if err := disk.RefuseToOverwrite(*output, files); err != nil {
			return err
		}
		exported, failure := commandLineOf(cmd, settings).Export(request)
		if len(exported) == 0 {
			return failure
		}
		text := exported[0].Text
		if request.Format == "zip" {
			text, err = disk.Zip(exported)
		}
		if err != nil {
			return err
		}
		return disk.WriteOutput(cmd.OutOrStdout(), *output, text, failure)
	}
	return cmd
}
