package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"topolens/internal/testkit/fixture"
)

var exampleWord = regexp.MustCompile(`"[^"]*"|\S+`)

// examplesOf returns the words of each example in the command's help. It skips comments and blank lines.
func examplesOf(cmd *cobra.Command) (examples [][]string) {
	for line := range strings.Lines(cmd.Example) {
		words := exampleWord.FindAllString(line, -1)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		for i, word := range words {
			words[i] = strings.Trim(word, `"`)
		}
		examples = append(examples, words)
	}
	return examples
}

// prepareExample moves the test into a new repository that has the files that the command's examples name.
func prepareExample(t *testing.T, command string) {
	old, renamesStore := shifts(t)
	files := map[string]string{
		"topology.txt": old,
		"old.txt":      old,
		"new.txt":      old,
		"shop.txt":     fixture.Text(t, clean),
		"billing.txt":  old,
	}
	if command == "inspect" {
		const folder = "testdata/running/fares/"
		files = map[string]string{
			"topology.txt": fixture.Text(t, folder+"topology.txt"),
			"app.log":      fixture.Text(t, folder+"pod-a.log"),
			"metrics.prom": fixture.Text(t, folder+"pod-a.prom"),
			"lag.txt":      fixture.Text(t, folder+"lag.txt"),
		}
	}
	c := newCheckout(t)
	for name, text := range files {
		c.write(name, text)
	}
	if command == "check" || command == "accept" || command == "ignore" {
		c.expect(0, "init --app-id shop topology.txt")
		c.commit()
		c.git("checkout -b change")
	}
	if command == "accept" {
		c.write("topology.txt", renamesStore)
	}
}

// parseExample checks an example's flags and arguments without running the command.
func parseExample(args []string) error {
	cmd, rest, err := rootCommand().Find(args)
	if err != nil {
		return err
	}
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

func TestEveryCommandHasExamplesThatWork(t *testing.T) {
	root := rootCommand()
	for _, cmd := range append(root.Commands(), root) {
		examples := examplesOf(cmd)
		if len(examples) == 0 {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for _, words := range examples {
			t.Run(cmd.Name(), func(t *testing.T) {
				example := strings.Join(words, " ")
				if !strings.HasPrefix(example+" ", cmd.CommandPath()+" ") {
					t.Fatalf("%s: this is not an example of %s", example, cmd.CommandPath())
				}
				// serve never exits, ci needs a CI job, and capture needs Java. conformance/recipes runs capture.
				if cmd.Name() == "serve" || cmd.Name() == "ci" || cmd.Name() == "capture" {
					if err := parseExample(words[1:]); err != nil {
						t.Errorf("%s: %v", example, err)
					}
					return
				}
				prepareExample(t, cmd.Name())
				var stdout, stderr strings.Builder
				if code := run(words[1:], strings.NewReader(""), &stdout, &stderr); code != 0 {
					t.Errorf("%s: exit %d:\n%s", example, code, stderr.String())
				}
			})
		}
	}
}
