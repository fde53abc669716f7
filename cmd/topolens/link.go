package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/internal/input/link"
	"topolens/workspace"
)

func linkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "link [[OLD] FILE]",
		Short: "Write a link that opens one version in the page, or two in Compare",
		Long:  "Write a link that opens one version in the page, or two in Compare. The link holds them, and nothing is uploaded.\nWith no page, it is for the one that topolens serve shows.",
		Args:  cobra.MatchAll(needsFiles, cobra.MaximumNArgs(2)),
	}
	page := addPageFlag(cmd)
	var options analyzer.Options
	addOptionFlags(cmd, &options)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		p, err := anyProject(cmd)
		if err = errors.Join(err, options.Check()); err != nil {
			return err
		}
		if len(files) == 0 {
			files = []string{p.path}
		}
		versions := make([]*workspace.Application, len(files))
		for i, file := range files {
			if versions[i], err = readVersion(cmd, file, options.ApplicationID); err != nil {
				return err
			}
			if versions[i].Settings = options.Settings.Over(versions[i].Settings); options.ApplicationID != "" {
				versions[i].ID, versions[i].IDIsLabel = options.ApplicationID, false
			}
		}
		l := link.Of(versions[0])
		if len(versions) == 2 {
			// As in diff, a text that says nothing of itself is a version of the other.
			for i, app := range versions {
				if other := versions[1-i]; app.Origin.IsText && app.IDIsLabel && !other.IDIsLabel {
					app.ID, app.IDIsLabel, app.Site, app.Settings = other.ID, false, other.Site, app.Settings.Over(other.Settings)
				}
			}
			l = link.Between(versions[0], versions[1])
		}
		address, err := l.On(cmp.Or(*page, p.Page, "http://"+defaultAddress+"/"))
		if err != nil {
			return err
		}
		_, damage := readApplications([]found{{name: strings.Join(files, " or "), apps: versions}})
		return errors.Join(write(cmd, "", address+"\n"), damage)
	}
	return cmd
}
