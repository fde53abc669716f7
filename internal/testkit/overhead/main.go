// Command overhead times one Maven test run with and without topolens capture, and prints the ratio:
//
//	overhead [-length 1m] [-pairs 3] BINARY
//
// Run it in the root of the repository. It needs a JDK and Maven.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

func main() {
	length := flag.Duration("length", time.Minute, "how long the tests take without capture")
	pairs := flag.Int("pairs", 3, "how often to run the tests with and without capture")
	flag.Parse()
	if flag.NArg() != 1 || *pairs < 1 {
		log.Fatal("usage: overhead [-length 1m] [-pairs 3] BINARY")
	}
	if err := measure(flag.Arg(0), *length, *pairs); err != nil {
		log.Fatal(err)
	}
}

// sample is the time of one run. The CPU time includes that of the child processes.
type sample struct{ wall, cpu float64 }

// project is a copy of the example service, with the load test.
type project string

func (p project) run(tests int, prefix ...string) (sample, error) {
	command := append(slices.Clone(prefix), "mvn", "-B", "-q", "test", "-Dtests="+strconv.Itoa(tests))
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = string(p)
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return sample{time.Since(start).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()}, nil
}

// testsFor finds the number of tests that take about this long. The first run also downloads and compiles.
func (p project) testsFor(length time.Duration) (int, error) {
	tests := 10
	if _, err := p.run(1); err != nil {
		return 0, err
	}
	for range 3 {
		s, err := p.run(tests)
		if err != nil {
			return 0, err
		}
		tests = max(1, int(float64(tests)*length.Seconds()/s.wall))
	}
	return tests, nil
}

func measure(binary string, length time.Duration, pairs int) error {
	folder, err := os.MkdirTemp("", "topolens-overhead-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	binary, err = filepath.Abs(binary)
	err = errors.Join(err, os.CopyFS(folder, os.DirFS("examples/shop")),
		os.CopyFS(filepath.Join(folder, "src/test"), os.DirFS("conformance/src/overhead")))
	if err != nil {
		return err
	}
	p := project(folder)
	tests, err := p.testsFor(length)
	if err != nil {
		return err
	}
	fmt.Printf("%d tests\n\n| Without capture | With capture | Ratio | Ratio of CPU time |\n|--:|--:|--:|--:|\n", tests)
	var ratios []float64
	for pair := range pairs {
		prefixes := [2][]string{nil, {binary, "capture", "-o", "captured", "--"}}
		var samples [2]sample
		// The two take turns to go first.
		for _, i := range []int{pair % 2, 1 - pair%2} {
			if samples[i], err = p.run(tests, prefixes[i]...); err != nil {
				return err
			}
		}
		plain, captured := samples[0], samples[1]
		ratios = append(ratios, captured.wall/plain.wall)
		fmt.Printf("| %.1f s | %.1f s | %.3f | %.3f |\n", plain.wall, captured.wall, captured.wall/plain.wall, captured.cpu/plain.cpu)
	}
	slices.Sort(ratios)
	fmt.Printf("\nThe median ratio is %.3f. The target is at most 1.1.\n", ratios[len(ratios)/2])
	return nil
}
