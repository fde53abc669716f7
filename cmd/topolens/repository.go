package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"topolens/internal/host/git"
	"topolens/internal/input/config"
)

// inRepository is a file's path as code scanning wants it: from the top of its Git checkout, or else from here.
func inRepository(cmd *cobra.Command, file string) string {
	if absolute, err := filepath.Abs(file); err == nil && exists(absolute) {
		here, _ := os.Getwd() // blank at worst, which no path is relative to
		if path, err := filepath.Rel(cmp.Or(topOfCheckout(filepath.Dir(absolute)), here), absolute); err == nil && filepath.IsLocal(path) {
			return path
		}
	}
	cmd.PrintErrf("topolens: warning: %s is no file of this repository, so code scanning cannot show its results\n", file)
	return filepath.Base(file)
}

// configInRepository is the path of topolens.yaml from the top of the checkout, or just its name outside a checkout.
func configInRepository(cmd *cobra.Command) string {
	path, err := filepath.Abs(cmp.Or(projectPath(cmd), config.Name))
	if err == nil {
		path, err = filepath.Rel(topOfCheckout(filepath.Dir(path)), path)
	}
	if err != nil {
		return config.Name
	}
	return filepath.ToSlash(path)
}

// topOfCheckout is blank for a folder that is in none.
func topOfCheckout(folder string) string { return git.Top(folder) }

// realPath is absolute, and goes through no symbolic link if the file exists.
func realPath(file string) string {
	absolute, _ := filepath.Abs(file) // blank at worst
	linked, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(linked, absolute)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
