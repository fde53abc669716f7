// Package git reads files as a commit has them. It runs the user's own git, and never fetches.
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

	"topolens/internal/words"
)

// Checkout is a folder in one.
type Checkout string

func (c Checkout) command(args ...string) *exec.Cmd {
	return exec.Command("git", append([]string{"-C", string(c)}, args...)...)
}

// run fails with what git says.
func (c Checkout) run(args ...string) (string, error) {
	out, err := c.command(args...).Output()
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		err = errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "fatal: "), "git "+args[0]+" fails"))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func (c Checkout) commitOf(ref string) string {
	commit, _ := c.run("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}") // blank if there is none
	return commit
}

// Ignores reports whether a file would be left out of a commit.
func (c Checkout) Ignores(file string) bool {
	_, err := c.run("check-ignore", "--quiet", "--", file)
	return err == nil
}

// Trunk is the branch that merges are likely to go into.
func (c Checkout) Trunk() string {
	if ref, err := c.run("symbolic-ref", "--short", "refs/remotes/origin/HEAD"); err == nil {
		return ref
	}
	usual := []string{"origin/main", "origin/master", "main", "master"}
	return usual[max(0, slices.IndexFunc(usual, func(ref string) bool { return c.commitOf(ref) != "" }))]
}

// MergeBase opens the commit at which HEAD and the ref parted. Each error says what to do.
func (c Checkout) MergeBase(ref string) (*Commit, error) {
	state, err := c.run("rev-parse", "--is-shallow-repository", "--show-prefix")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not installed, or not on the PATH; without it, compare two files with topolens diff")
	} else if err != nil {
		return nil, fmt.Errorf("%w\nrun this in a git checkout, or compare two files with topolens diff", err)
	}
	shallow, prefix, _ := strings.Cut(state, "\n")
	tip := c.commitOf(ref)
	switch {
	case c.commitOf("HEAD") == "":
		return nil, errors.New("this branch has no commit yet; make one, or leave out --base")
	case tip == "":
		return nil, fmt.Errorf("this clone has no %s; if the name is right, %s", words.Quote(ref), c.howToFetch(ref, shallow == "true"))
	}
	id, err := c.run("merge-base", tip, "HEAD")
	switch {
	case err != nil && shallow == "true":
		return nil, fmt.Errorf("this shallow clone ends before HEAD and %s meet; %s", words.Quote(ref), c.howToFetch(ref, true))
	case err != nil:
		return nil, fmt.Errorf("HEAD and %s have no commit in common; name the branch that this one is to be merged into", words.Quote(ref))
	}
	return c.open(id, prefix)
}

func (c Checkout) howToFetch(ref string, isShallow bool) string {
	listed, _ := c.run("remote") // none, at worst
	remotes, command := strings.Fields(listed), "fetch it with: git fetch "
	if len(remotes) == 0 {
		return "add the remote that has it, and fetch it"
	}
	if isShallow {
		command += "--unshallow "
	}
	remote := remotes[max(0, slices.Index(remotes, "origin"))]
	if at := strings.IndexAny(ref, "~^@"); at >= 0 {
		ref = ref[:at]
	}
	for _, name := range remotes {
		if branch, isIts := strings.CutPrefix(strings.TrimPrefix(ref, "refs/remotes/"), name+"/"); isIts && branch != "HEAD" {
			return command + words.ForShell(name) + " " + words.ForShell(branch+":refs/remotes/"+name+"/"+branch)
		}
	}
	switch {
	case c.commitOf(remote+"/"+ref) != "" && c.commitOf(ref) == "":
		return "write " + remote + "/" + ref
	case ref == "" || c.commitOf(ref) != "" || strings.HasPrefix(ref, "-"):
		return command + words.ForShell(remote)
	case len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "":
		return command + words.ForShell(remote) + " " + ref
	}
	return command + words.ForShell(remote) + " " + words.ForShell(ref+":"+ref)
}

// Commit gives its files by their paths from the top of the checkout. It can be read from several goroutines.
type Commit struct {
	ID string
	// Prefix is the path of the Checkout's folder.
	Prefix string
	// Files lists them all.
	Files func() ([]string, error)

	turn      sync.Mutex
	reader    *exec.Cmd
	questions io.WriteCloser
	answers   *bufio.Reader
}

// open starts one process for all the files.
func (c Checkout) open(id, prefix string) (*Commit, error) {
	commit := &Commit{ID: id, Prefix: prefix, reader: c.command("cat-file", "--batch", "--follow-symlinks")}
	commit.Files = sync.OnceValues(func() ([]string, error) {
		listed, err := c.run("ls-tree", "-r", "-z", "--name-only", "--full-tree", id)
		return strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00"), err
	})
	questions, inErr := commit.reader.StdinPipe()
	answers, outErr := commit.reader.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	commit.questions, commit.answers = questions, bufio.NewReader(answers)
	return commit, commit.reader.Start()
}

// Close ends the process.
func (c *Commit) Close() {
	_, _ = c.questions.Close(), c.reader.Wait() // all that was read has been checked
}

// Read gives at most that many bytes. The error is fs.ErrNotExist only if the commit surely lacks the file.
func (c *Commit) Read(path string, most int64) ([]byte, error) {
	if !fs.ValidPath(path) || strings.Contains(path, "\n") {
		return nil, errors.New("it is outside the repository, so no commit has it")
	}
	kind, data, err := c.ask(path, most)
	switch {
	case err != nil:
		return nil, errors.New("git cannot read it; check the clone with git fsck, or fetch again")
	case kind == "blob":
		return data, nil
	case kind != "missing":
		return nil, errors.New("it is a folder, or a symbolic link that leads to no file of the repository")
	}
	// Git says the same of what it has lost, and of what lies in a submodule.
	files, err := c.Files()
	if err == nil && slices.ContainsFunc(files, func(file string) bool { return file == path || strings.HasPrefix(path, file+"/") }) {
		err = errors.New("this clone lacks its content; fetch again, or if it is in a submodule, run the check there")
	}
	return nil, cmp.Or(err, fs.ErrNotExist)
}

func (c *Commit) ask(path string, most int64) (kind string, data []byte, err error) {
	c.turn.Lock()
	defer c.turn.Unlock()
	if _, err := fmt.Fprintf(c.questions, "%s:%s\n", c.ID, path); err != nil {
		return "", nil, err
	}
	line, err := c.answers.ReadString('\n')
	fields := strings.Fields(line)
	if err != nil || len(fields) < 2 {
		return "", nil, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if err != nil { // nothing follows
		return fields[len(fields)-1], nil, nil
	}
	data = make([]byte, min(size, most))
	if _, err = io.ReadFull(c.answers, data); err == nil {
		_, err = io.CopyN(io.Discard, c.answers, size-int64(len(data))+1)
	}
	return fields[len(fields)-2], data, err
}
