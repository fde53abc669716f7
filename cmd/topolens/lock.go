package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"topolens/internal/input/config"
)

// takingTurns makes a command that edits the project's files wait for any other, so that neither loses the other's edit.
func takingTurns(cmd *cobra.Command) *cobra.Command {
	edit := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		lock, err := lockFolder(filepath.Dir(realPath(cmp.Or(projectPath(cmd), config.Name))))
		if err != nil {
			return err
		}
		defer lock.Close()
		return edit(cmd, args)
	}
	return cmd
}

// lockFolder locks the folder itself, which leaves no file behind. Windows and NFS cannot, and get a file outside it.
func lockFolder(folder string) (*flock.Flock, error) {
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if lock.Lock() == nil {
		return lock, nil
	}
	name := fmt.Sprintf("topolens-%d-%x.lock", os.Getuid(), sha256.Sum256([]byte(realPath(folder))))
	lock = flock.New(filepath.Join(os.TempDir(), name), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s against other topolens commands: %w", folder, err)
	}
	return lock, nil
}
