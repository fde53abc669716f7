package main

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"topolens/analyzer"
	"topolens/internal/format"
	"topolens/report"
	"topolens/workspace"
)

func fieldsOf(app *workspace.Application) map[string]*string {
	return map[string]*string{"domain": &app.Domain, "subdomain": &app.Subdomain, "site": &app.Site, "description": &app.Description, "version": &app.Version}
}

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [FILE...]",
		Short: "Write the topologies as graph data, or as a workspace",
		Args:  needsFiles,
	}
	as := choiceFlag(cmd, "format", "what to write; follows -o if that ends in .edn or .zip", "json", "edn", "zip", "workspace")
	output := cmd.Flags().StringP("output", "o", "", "write to this `FILE`, not to standard output")
	id := cmd.Flags().String("app-id", "", "the application.id (default: the one that the input states; else the file's name labels it)")
	set := map[string]string{}
	pairFlag(cmd, set, "set", "`FIELD=VALUE` for every application; FIELD is domain, subdomain, site, description or version")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if extension := strings.TrimPrefix(filepath.Ext(*output), "."); (extension == "edn" || extension == "zip") && !cmd.Flags().Changed("format") {
			as.value = extension
		}
		for _, field := range slices.Sorted(maps.Keys(set)) {
			if fieldsOf(&workspace.Application{})[field] == nil {
				return fmt.Errorf("--set: an application has no field %q", field)
			}
		}
		if err := cmp.Or(analyzer.CheckApplicationID(*id), refuseToOverwrite(*output, files)); err != nil {
			return err
		}
		m, unusable := readMap(cmd, files, func(app *workspace.Application) {
			if *id != "" && (app.Origin.IsText || app.IDIsLabel) {
				app.ID, app.IDIsLabel = *id, false
			}
			if site, moves := set["site"]; moves && site != app.Site {
				app.UID = "" // on another site it is another application
			}
			for field, value := range set {
				*fieldsOf(app)[field] = value
			}
		})
		if m == nil {
			return unusable
		}
		exported, warning, err := format.Map(m, as.value)
		if err != nil {
			return errors.Join(unusable, err)
		}
		if warning != "" {
			cmd.PrintErrln("topolens: warning:", warning)
		}
		text := exported[0].Text
		if as.value == "zip" {
			if text, err = zipped(exported); err != nil {
				return err
			}
		}
		return writeUnless(unusable, cmd, *output, text)
	}
	return cmd
}

// zipped gives every entry one fixed date, so that each run writes the same bytes.
func zipped(files []report.File) (string, error) {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, file := range files {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = io.WriteString(entry, file.Text)
		}
		if err != nil {
			return "", err
		}
	}
	err := archive.Close()
	return out.String(), err
}
