package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/host/disk"
	"topolens/internal/picture/raster"
	"topolens/internal/session"
)

var formatByExtension = map[string]string{".png": "png", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".mermaid": "mermaid"}

func drawCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "draw [FILE...]",
		Short: "Draw the applications in one picture, joined by their topics",
		Args:  needsFiles,
	}
	request := session.DrawRequest{PaintPNG: raster.PNG}
	choiceFlag(cmd, &request.View, "view", "how much to show", "detail", "flow", "overview", "topics")
	choiceFlag(cmd, &request.Format, "format", "what to write; follows the extension of -o if not given", "svg", "png", "dot", "mermaid")
	choiceFlag(cmd, &request.Theme, "theme", "the colours of svg and png", "light", "dark")
	output := addOutputFlag(cmd)
	cmd.Flags().BoolVar(&request.CollapseMerges, "collapse-merges", false, "show a chain of pairwise merges as one")
	cmd.Flags().BoolVar(&request.HideStateless, "hide-stateless", false, "leave out the steps that have no store")
	choiceFlag(cmd, &request.Direction, "direction", "the way that records run", "auto", "left-right", "top-down")
	cmd.Flags().StringVar(&request.Around, "around", "", "only the neighbourhood of the topic or application `NAME`")
	choiceFlag(cmd, &request.GroupBy, "group-by", "in the topics view, one card for each group",
		"none", "domain", "subdomain", "site", "version")
	addFilterFlags(cmd, &request.Filter)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		request.Files = files
		request.Direction = strings.TrimPrefix(request.Direction, "auto")
		request.GroupBy = strings.TrimPrefix(request.GroupBy, "none")
		if implied := formatByExtension[strings.ToLower(filepath.Ext(*output))]; implied != "" && !cmd.Flags().Changed("format") {
			request.Format = implied
		}
		if err := disk.RefuseToOverwrite(*output, files); err != nil {
			return err
		}
		picture, failure := commandLineOf(cmd, &settingFlags{}).Draw(request)
		if picture == "" {
			return failure
		}
		return disk.WriteOutput(cmd.OutOrStdout(), *output, picture, failure)
	}
	return cmd
}
