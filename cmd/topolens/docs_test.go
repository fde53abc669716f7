package main

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"topolens/internal/testkit/fixture"
)

var updateDocs = flag.Bool("update", false, "write the output of each command into the console blocks of the docs")

// docPage is a Markdown file of the repository.
type docPage struct {
	source  string
	blocks  []codeBlock
	links   []string
	anchors []string
}

// codeBlock is a fenced block. Its content is source[start:end] of the page.
type codeBlock struct {
	language, fence string
	start, end      int
}

func docPageNames(t *testing.T) []string {
	t.Helper()
	return fixture.Glob(t, "README.md", "CHANGELOG.md", "docs/*.md")
}

func readDocPage(t *testing.T, name string) docPage {
	t.Helper()
	page := docPage{source: fixture.Text(t, name)}
	source := []byte(page.source)
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			page.links = append(page.links, string(node.Destination))
		case *ast.Image:
			page.links = append(page.links, string(node.Destination))
		case *ast.Heading:
			page.addAnchor(string(node.Lines().Value(source)))
		case *ast.FencedCodeBlock:
			page.addBlock(node)
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return page
}

var notInAnchor = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN _-]`)

// addAnchor names a heading as GitHub does, which numbers the repeats.
func (p *docPage) addAnchor(heading string) {
	name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := name
	for n := 1; slices.Contains(p.anchors, anchor); n++ {
		anchor = fmt.Sprintf("%s-%d", name, n)
	}
	p.anchors = append(p.anchors, anchor)
}

func (p *docPage) addBlock(node *ast.FencedCodeBlock) {
	lines := node.Lines()
	if node.Info == nil || lines.Len() == 0 {
		return
	}
	info := node.Info.Segment
	lineStart := strings.LastIndex(p.source[:info.Start], "\n") + 1
	p.blocks = append(p.blocks, codeBlock{
		language: p.source[info.Start:info.Stop],
		fence:    strings.TrimSpace(p.source[lineStart:info.Start]),
		start:    lines.At(0).Start,
		end:      lines.At(lines.Len() - 1).Stop,
	})
}

var (
	// A command continues on the next line after a backslash.
	promptedCommand = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)`)
	scriptCommand   = regexp.MustCompile(`(?m)^((?:.*\\\n)*.+)`)
)

// commands lists the shell commands of a console block or an sh block.
func (p *docPage) commands(block codeBlock) []string {
	pattern, isShell := map[string]*regexp.Regexp{"console": promptedCommand, "sh": scriptCommand}[block.language]
	if !isShell {
		return nil
	}
	var commands []string
	for _, match := range pattern.FindAllStringSubmatch(p.source[block.start:block.end], -1) {
		commands = append(commands, match[1])
	}
	return commands
}

// terminal runs the commands of one page. Each command has its own shell, and only the current folder carries over to the next command.
type terminal struct {
	env        []string
	folder     string
	folderFile string
}

func newTerminal(t *testing.T, binaries string) *terminal {
	t.Helper()
	home := t.TempDir()
	folder := t.TempDir()
	for _, samples := range []string{"testdata", "web/examples"} {
		if err := os.CopyFS(filepath.Join(folder, samples), os.DirFS(fixture.Path(samples))); err != nil {
			t.Fatal(err)
		}
	}
	env := []string{
		"PATH=" + binaries + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + home, "LC_ALL=C", "TZ=UTC",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=init.defaultBranch", "GIT_CONFIG_VALUE_0=main",
	}
	// A fixed name and date give the same commit ids on every run.
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		env = append(env, role+"_NAME=Dev", role+"_EMAIL=dev@example.org", role+"_DATE=2027-01-01T12:00:00Z")
	}
	return &terminal{env: env, folder: folder, folderFile: filepath.Join(home, "folder")}
}

// run returns standard output and standard error together. It ignores the exit code, because the docs also show checks that fail.
func (term *terminal) run(t *testing.T, command string) string {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "sh", "-c", command+"\npwd >\"$1\"", "sh", term.folderFile)
	shell.Dir = term.folder
	shell.Env = term.env
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("the shell could not run %s: %v\n%s", command, err, output)
	}
	folder, err := os.ReadFile(term.folderFile)
	if err != nil {
		t.Fatal(err)
	}
	term.folder = strings.TrimSuffix(string(folder), "\n")
	if len(output) > 0 && output[len(output)-1] != '\n' {
		output = append(output, '\n')
	}
	return string(output)
}

// transcript runs the commands, and returns what their console block must contain.
func (term *terminal) transcript(t *testing.T, commands []string, fence string) string {
	t.Helper()
	if len(commands) == 0 {
		t.Fatal(`a console block has no command: start a line with "$ ", and do not indent the block`)
	}
	var transcript strings.Builder
	for _, command := range commands {
		output := term.run(t, command)
		for line := range strings.Lines(output) {
			if strings.HasPrefix(line, "$ ") || strings.HasPrefix(strings.TrimSpace(line), fence) {
				t.Fatalf("%s prints a line that would be read as a command or as the end of the block: %s", command, line)
			}
		}
		transcript.WriteString("$ " + command + "\n" + output)
	}
	return transcript.String()
}

func TestDocsShowRealOutput(t *testing.T) {
	binaries := t.TempDir()
	// Without the commit in it, the version is the same on every run.
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", binaries, "./cmd/topolens")
	build.Dir = fixture.Path(".")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, name := range docPageNames(t) {
		page := readDocPage(t, name)
		blocks := slices.DeleteFunc(page.blocks, func(block codeBlock) bool { return block.language != "console" })
		if len(blocks) == 0 {
			continue
		}
		t.Run(path.Base(name), func(t *testing.T) {
			term := newTerminal(t, binaries)
			var current strings.Builder
			copied := 0
			for _, block := range blocks {
				shown := page.source[block.start:block.end]
				printed := term.transcript(t, page.commands(block), block.fence)
				if shown != printed && !*updateDocs {
					t.Errorf("%s shows:\n%s\nbut the commands print:\n%s", name, shown, printed)
				}
				current.WriteString(page.source[copied:block.start] + printed)
				copied = block.end
			}
			current.WriteString(page.source[copied:])
			fixture.CheckGenerated(t, name, current.String(), *updateDocs)
		})
	}
}

var shellWord = regexp.MustCompile(`#.*|[|&;]+|(?:"[^"]*"|'[^']*'|[^\s|&;\\])+`)

// topolensCalls returns the arguments of each call of topolens in a shell command.
func topolensCalls(command string) [][]string {
	simpleCommands := [][]string{nil}
	for _, word := range shellWord.FindAllString(command, -1) {
		if strings.ContainsAny(word[:1], "#|&;") {
			simpleCommands = append(simpleCommands, nil)
			continue
		}
		last := len(simpleCommands) - 1
		simpleCommands[last] = append(simpleCommands[last], word)
	}
	var calls [][]string
	for _, words := range simpleCommands {
		if len(words) > 0 && words[0] == "topolens" {
			calls = append(calls, words[1:])
		}
	}
	return calls
}

// checkNames reports an unknown command or flag. It does not check values, which may be placeholders.
func checkNames(args []string) error {
	root := rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	command, rest, err := root.Find(args)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	for _, arg := range rest {
		if arg == "--" { // the rest is the command that capture runs
			break
		}
		name, _, _ := strings.Cut(strings.Trim(arg, "[]"), "=")
		long, isLong := strings.CutPrefix(name, "--")
		isShort := !isLong && len(name) == 2 && name[0] == '-'
		if isLong && command.Flag(long) == nil || isShort && command.Flags().ShorthandLookup(name[1:]) == nil {
			return fmt.Errorf("%s has no flag %s", command.CommandPath(), name)
		}
	}
	return nil
}

func TestDocsNameRealCommandsAndFlags(t *testing.T) {
	for _, name := range docPageNames(t) {
		page := readDocPage(t, name)
		for _, block := range page.blocks {
			for _, command := range page.commands(block) {
				for _, args := range topolensCalls(command) {
					if err := checkNames(args); err != nil {
						t.Errorf("%s: %s: %v", name, command, err)
					}
				}
			}
		}
	}
}

func TestDocsCheckNoticesAWrongName(t *testing.T) {
	for command, isWrong := range map[string]bool{
		"topolens --version": false,
		"topolens draw --view=flow -o a.png - | head -n 3 # --colour": false,
		`topolens accept --reason "Use --force; it is safe"`:          false,
		"topolens capture -o a -- mvn -f b":                           false,
		"topolens capture --halt -- mvn":                              true,
		"topolens paint a.txt":                                        true,
		"topolens check -o report.txt":                                true,
		"cat a.txt | topolens draw \\\n  --colour -":                  true,
	} {
		calls := topolensCalls(command)
		if len(calls) != 1 {
			t.Fatalf("%s has the calls %q", command, calls)
		}
		if err := checkNames(calls[0]); (err != nil) != isWrong {
			t.Errorf("%s: the error is %v", command, err)
		}
	}
}

func TestDocsLinksResolve(t *testing.T) {
	for _, name := range docPageNames(t) {
		for _, link := range readDocPage(t, name).links {
			address, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			if address.IsAbs() {
				continue
			}
			target := name
			if address.Path != "" {
				target = path.Join(path.Dir(name), address.Path)
			}
			if _, err := os.Stat(fixture.Path(target)); err != nil {
				t.Errorf("%s links to %s, but there is no such file", name, link)
			} else if address.Fragment != "" && !slices.Contains(readDocPage(t, target).anchors, address.Fragment) {
				t.Errorf("%s links to %s, but there is no such heading", name, link)
			}
		}
	}
}
