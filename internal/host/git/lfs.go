package git

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"topolens/internal/util/lfs"
	"topolens/internal/util/words"
)

// lfsContent returns the content that a Git LFS pointer refers to, up to most bytes.
// Git LFS downloads the content if the clone lacks it, and checks it against the pointer's hash.
func (c Checkout) lfsContent(commit, path, pointer string, most int64) ([]byte, error) {
	if _, err := c.Run("lfs", "version"); err != nil {
		return nil, fmt.Errorf("%w; install git-lfs, so that Topolens can read the content", lfs.ErrPointer)
	}
	// Override the settings that users set to save downloads, because they make Git LFS return the pointer unchanged.
	smudge := c.command("-c", "lfs.fetchinclude=", "-c", "lfs.fetchexclude=", "lfs", "smudge", "--", path)
	smudge.Env = append(smudge.Env, "GIT_LFS_SKIP_SMUDGE=0")
	smudge.Stdin = strings.NewReader(pointer)
	output, err := smudge.StdoutPipe()
	if err == nil {
		err = smudge.Start()
	}
	if err != nil {
		return nil, err
	}
	content, readErr := io.ReadAll(io.LimitReader(output, most))
	_, skipErr := io.Copy(io.Discard, output)
	if cmp.Or(smudge.Wait(), readErr, skipErr) != nil || lfs.IsPointer(string(content)) {
		return nil, fmt.Errorf("%w; Git LFS could not download the content, so run: git lfs fetch %s %s",
			lfs.ErrPointer, words.ForShell(c.remote()), commit)
	}
	return content, nil
}
