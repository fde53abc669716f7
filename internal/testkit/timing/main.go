// Command timing runs each command of a built topolens on every synthetic shape, and prints the times as Markdown:
//
//	timing [-run REGEXP] [-nodes 200,5000] [-all] BINARY
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"topolens/internal/testkit/synthetic"
)

var commands = []struct{ name, arguments, formats string }{
	{"analyze", "new.txt", "text json markdown sarif"},
	{"diff", "--app-id shop old.txt new.txt", "text json markdown sarif"},
	{"diff", "--app-id shop old.txt new.txt", "svg"},
	{"provision", "--app-id shop --partitions 6 new.txt", "shell strimzi terraform reset new-group"},
	{"topics", "new.txt", "text json csv"},
	{"export", "new.txt", "json edn zip workspace"},
	{"draw", "new.txt", "svg"},
	{"draw", "new.txt", "dot mermaid"},
}

var (
	only  = flag.String("run", "", "time only the cases that match, such as 'diff json hub'")
	sizes = flag.String("nodes", "200,5000,50000", "the sizes of the topologies, in nodes")
	seed  = flag.Uint64("seed", 1, "the random seed for the generated descriptions")
	limit = flag.Duration("limit", 30*time.Second, "stop a command after this long")
	all   = flag.Bool("all", false, "also list every case, on standard error")
)

type sample struct {
	name string
	took time.Duration
}

func main() {
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("name the binary to time")
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(binary string) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "timing")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)

	columns := []string{"Command"}
	rows := make([]string, len(commands))
	for size := range strings.SplitSeq(*sizes, ",") {
		nodes, err := strconv.Atoi(size)
		if err != nil {
			return err
		}
		samples, err := measure(binary, folder, nodes)
		if err != nil {
			return err
		}
		columns = append(columns, size+" nodes")
		for i := range rows {
			rows[i] += " " + summary(samples[i]) + " |"
		}
	}
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
	for i, c := range commands {
		fmt.Printf("| `%s` as %s |%s\n", c.name, strings.ReplaceAll(c.formats, " ", ", "), rows[i])
	}
	return nil
}

// measure returns, for each command, a sample of every shape in every format.
func measure(binary, folder string, nodes int) ([][]sample, error) {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return nil, err
	}
	samples := make([][]sample, len(commands))
	for _, shape := range synthetic.Shapes() {
		old := shape.Describe(nodes, *seed)
		for name, text := range map[string]string{"old.txt": old, "new.txt": synthetic.Edited(old)} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
				return nil, err
			}
		}
		for i, c := range commands {
			for format := range strings.FieldsSeq(c.formats) {
				name := fmt.Sprint(c.name, " ", format, " ", shape.Name, " ", nodes)
				if !wanted.MatchString(name) {
					continue
				}
				took, err := timed(binary, folder, strings.Fields(c.name+" --format "+format+" "+c.arguments))
				if err != nil {
					return nil, fmt.Errorf("%s: %w", name, err)
				}
				samples[i] = append(samples[i], sample{shape.Name, took})
				if *all {
					fmt.Fprintln(os.Stderr, name, took.Milliseconds())
				}
			}
		}
	}
	return samples, nil
}

// timed returns CPU time, because other work on the machine affects it less than wall-clock time.
func timed(binary, folder string, arguments []string) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	defer cancel()
	command := exec.CommandContext(ctx, binary, arguments...)
	command.Dir = folder
	command.Env = append(os.Environ(), "GOMAXPROCS=1")
	var complaint strings.Builder
	command.Stderr = &complaint
	const failsTheCheck = 1
	switch err := command.Run(); {
	case ctx.Err() != nil:
		return *limit, nil
	case err != nil && command.ProcessState.ExitCode() != failsTheCheck:
		return 0, errors.Join(err, errors.New(complaint.String()))
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}

// summary is the median, the worst, and the shape that gave the worst.
func summary(samples []sample) string {
	if len(samples) == 0 {
		return ""
	}
	slices.SortFunc(samples, func(a, b sample) int { return int(a.took - b.took) })
	worst := samples[len(samples)-1]
	stopped := ""
	if worst.took == *limit {
		stopped = "over "
	}
	return fmt.Sprintf("%d; %s%d (%s)", samples[len(samples)/2].took.Milliseconds(), stopped, worst.took.Milliseconds(), worst.name)
}
