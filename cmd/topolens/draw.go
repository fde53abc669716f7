package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"topolens/internal/picture/geometry"
	"topolens/internal/picture/raster"
	"topolens/internal/picture/view"
	"topolens/render"
)

var formatByExtension = map[string]string{".png": "png", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".mermaid": "mermaid"}

func drawCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "draw [FILE...]",
		Short: "Draw the applications in one picture, joined by their topics",
		Args:  needsFiles,
	}
	level := choiceFlag(cmd, "view", "how much to show", string(view.Detail), string(view.Flow), string(view.Overview), string(view.Topics))
	as := choiceFlag(cmd, "format", "what to write; follows the extension of -o if not given", "svg", "png", "dot", "mermaid")
	theme := choiceFlag(cmd, "theme", "the colours of svg and png", "light", "dark")
	output := cmd.Flags().StringP("output", "o", "", "write to this `FILE`, not to standard output")
	look := view.Look{Standalone: true}
	cmd.Flags().BoolVar(&look.CollapseMerges, "collapse-merges", false, "show a chain of pairwise merges as one")
	cmd.Flags().BoolVar(&look.HideStateless, "hide-stateless", false, "leave out the steps that have no store")
	direction := choiceFlag(cmd, "direction", "the way that records run", "auto", string(render.LeftToRight), string(render.TopDown))
	around := cmd.Flags().String("around", "", "only the neighbourhood of the topic or application `NAME`")
	groupBy := choiceFlag(cmd, "group-by", "in the topics view, one card for each group", "none", "domain", "subdomain", "site", "version")
	addFilterFlags(cmd, &look.Filter)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if implied := formatByExtension[strings.ToLower(filepath.Ext(*output))]; implied != "" && !cmd.Flags().Changed("format") {
			as.value = implied
		}
		if err := refuseToOverwrite(*output, files); err != nil {
			return err
		}
		m, unusable := readMap(cmd, files, nil)
		if m == nil {
			return unusable
		}
		look.View, look.GroupBy = view.View(level.value), strings.TrimPrefix(groupBy.value, "none")
		look.Direction = render.Direction(strings.TrimPrefix(direction.value, "auto"))
		if keys := m.Named(*around); len(keys) > 0 {
			look.Focus = keys[0]
		} else if *around != "" {
			return fmt.Errorf("no topic or application is called %q", *around)
		}
		if len(m.Filtered(look.Filter)) == 0 {
			return errNonePasses
		}
		diagram := view.OfMap(m, look)
		picture, err := export(diagram, as.value, look.Room(render.DefaultWindow), render.ThemeCalled(theme.value))
		if err != nil {
			return err
		}
		if as.value == "mermaid" {
			if warning := diagram.MermaidWarning(picture); warning != "" {
				cmd.PrintErrln("topolens: warning:", warning)
			}
		}
		return writeUnless(unusable, cmd, *output, picture)
	}
	return cmd
}

func export(diagram *render.Diagram, as string, window geometry.Size, theme render.Theme) (string, error) {
	if as == "png" {
		data, err := raster.PNG(diagram.Place(window), theme)
		return string(data), err
	}
	return diagram.Export(as, window, theme)
}
