package disk

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// LockFolder waits until no other command has the folder locked, and locks it. Closing the result releases the lock.
// It locks the folder itself, which leaves no file behind. Windows and NFS cannot lock a folder, so there it locks a temporary file.
func LockFolder(folder string) (io.Closer, error) {
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if lock.Lock() == nil {
		return lock, nil
	}
	name := fmt.Sprintf("topolens-%d-%x.lock", os.Getuid(), sha256.Sum256([]byte(RealPath(folder))))
	lock = flock.New(filepath.Join(os.TempDir(), name), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s against other topolens commands: %w", folder, err)
	}
	return lock, nil
}
