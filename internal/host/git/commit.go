package git

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"topolens/internal/util/lfs"
)

// Commit reads the files of a commit by their paths from the top of the checkout. It is safe for concurrent use.
type Commit struct {
	ID string
	// Prefix is the path of the Checkout's folder, relative to the top of the checkout.
	Prefix string
	// Files lists all files of the commit.
	Files func() ([]string, error)

	checkout Checkout
	mutex    sync.Mutex
	reader   *exec.Cmd
	stdin    io.WriteCloser
	stdout   *bufio.Reader
}

// open starts one git process that reads all the files of the commit.
func (c Checkout) open(id, prefix string) (*Commit, error) {
	commit := &Commit{ID: id, Prefix: prefix, checkout: c, reader: c.command("cat-file", "--batch", "--follow-symlinks")}
	commit.Files = sync.OnceValues(func() ([]string, error) {
		listed, err := c.Run("ls-tree", "-r", "-z", "--name-only", "--full-tree", id)
		return strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00"), err
	})
	questions, inErr := commit.reader.StdinPipe()
	answers, outErr := commit.reader.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	commit.stdin = questions
	commit.stdout = bufio.NewReader(answers)
	return commit, commit.reader.Start()
}

// Close ends the process.
func (c *Commit) Close() {
	// Every read has been checked already, so these errors add nothing.
	_ = c.stdin.Close()
	_ = c.reader.Wait()
}

// Read returns a file's content, up to most bytes. It also reads files in Git LFS.
// The error is fs.ErrNotExist only if the commit certainly does not have the file.
func (c *Commit) Read(path string, most int64) ([]byte, error) {
	if !fs.ValidPath(path) || strings.Contains(path, "\n") {
		return nil, errors.New("the file is outside the repository, so no commit contains it")
	}
	kind, data, err := c.readObject(path, most)
	switch {
	case err != nil:
		return nil, errors.New("git cannot read the file; check the clone with git fsck, or fetch again")
	case kind == "blob" && len(data) <= lfs.MaxPointerBytes && lfs.IsPointer(string(data)):
		return c.checkout.lfsContent(c.ID, path, string(data), most)
	case kind == "blob":
		return data, nil
	case kind != "missing":
		return nil, errors.New("this is a folder, or a symbolic link that does not point to a file in the repository")
	}
	// Git also reports "missing" for a lost object, and for a file in a submodule.
	files, err := c.Files()
	if err == nil && slices.ContainsFunc(files, func(file string) bool { return file == path || strings.HasPrefix(path, file+"/") }) {
		err = errors.New("this clone does not have the file’s content; fetch again, or if the file is in a submodule, run the check there")
	}
	return nil, cmp.Or(err, fs.ErrNotExist)
}

func (c *Commit) readObject(path string, most int64) (kind string, data []byte, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if _, err := fmt.Fprintf(c.stdin, "%s:%s\n", c.ID, path); err != nil {
		return "", nil, err
	}
	line, err := c.stdout.ReadString('\n')
	fields := strings.Fields(line)
	if err != nil || len(fields) < 2 {
		return "", nil, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if err != nil { // no content follows this line
		return fields[len(fields)-1], nil, nil
	}
	data = make([]byte, min(size, most))
	_, err = io.ReadFull(c.stdout, data)
	if err == nil {
		_, err = io.CopyN(io.Discard, c.stdout, size-int64(len(data))+1)
	}
	return fields[len(fields)-2], data, err
}
