package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

// inRepository is a file's path as code scanning wants it: from the top of its Git checkout, or else from here.
func inRepository(cmd *cobra.Command, file string) string {
	if absolute, err := filepath.Abs(file); err == nil && exists(absolute) {
		top, _ := os.Getwd() // blank at worst, which no path is relative to
		for dir := absolute; dir != filepath.Dir(dir); {
			if dir = filepath.Dir(dir); exists(filepath.Join(dir, ".git")) {
				top = dir
				break
			}
		}
		if path, err := filepath.Rel(top, absolute); err == nil && filepath.IsLocal(path) {
			return path
		}
	}
	cmd.PrintErrf("topolens: warning: %s is no file of this repository, so code scanning cannot show its results\n", file)
	return filepath.Base(file)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
