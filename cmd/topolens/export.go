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
		Example: `  topolens export -o graph.json topology.txt

  # Save two applications as a workspace, which the page can open
  topolens export --format workspace --set domain=sales -o workspace.json shop.txt billing.txt`,
		Args: needsFiles,
	}
	var request session.ExportRequest
	choiceFlag(cmd, &request.Format, "format", "the output format; without this flag, -o decides if it ends in .edn or .zip", "json",
		"edn", "zip", "workspace")
	output := addOutputFlag(cmd)
	settings := &settingFlags{}
	cmd.Flags().StringVar(&settings.stated.ApplicationID, "app-id", "",
		"the application.id (default: the `ID` that the file contains, or else the file name)")
	pairFlag(cmd, &request.Set, "set", "set `FIELD=VALUE` for every application;\nFIELD is domain, subdomain, site, description or version")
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
