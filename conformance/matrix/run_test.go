// Package matrix_test runs the Java agent on the application in src/. conformance/agent starts it.
package matrix_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"topolens/describe"
	"topolens/internal/host/capture/gathered"
)

var (
	kafka  = flag.String("kafka", "", "the releases of Kafka Streams, oldest first")
	update = flag.Bool("update", false, "write the recorded files in testdata")
)

const agentJar = "../../internal/host/capture/agent/target/topolens-agent.jar"

// release is a version of Kafka Streams.
type release string

func releases(t *testing.T) (all []release) {
	t.Helper()
	for version := range strings.FieldsSeq(*kafka) {
		all = append(all, release(version))
	}
	if len(all) == 0 {
		t.Skip("run conformance/agent")
	}
	return all
}

func newest(t *testing.T) release {
	t.Helper()
	all := releases(t)
	return all[len(all)-1]
}

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Helper()
	for _, r := range releases(t) {
		t.Run(string(r), func(t *testing.T) {
			t.Parallel()
			test(t, r)
		})
	}
}

func (r release) sources(t *testing.T) (files []string) {
	t.Helper()
	folders := []string{"all", "since36", "since40"}
	if r < "4" {
		folders[2] = "before40"
	}
	if r < "3.6" {
		folders[1] = "before36"
	}
	for _, folder := range folders {
		files = append(files, must(filepath.Glob("src/"+folder+"/depot/*.java"))(t)...)
	}
	return files
}

func (r release) libraries(t *testing.T) string {
	t.Helper()
	return strings.TrimSpace(string(must(os.ReadFile("target/" + string(r) + ".classpath"))(t)))
}

var compiled sync.Map

// classPath compiles the application once for each release.
func (r release) classPath(t *testing.T) string {
	t.Helper()
	folder := filepath.Join("target", string(r))
	once, _ := compiled.LoadOrStore(r, sync.OnceValue(func() error {
		return errors.Join(os.RemoveAll(folder), compile(folder, r.libraries(t), r.sources(t)))
	}))
	if err := once.(func() error)(); err != nil {
		t.Fatal(err)
	}
	return joinPaths(folder, r.libraries(t))
}

func joinPaths(paths ...string) string { return strings.Join(paths, string(os.PathListSeparator)) }

var quickStart = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}

func compile(folder, libraries string, files []string) error {
	arguments := []string{"-J" + quickStart[0], "-J" + quickStart[1], "-g", "-proc:none", "-d", folder, "-cp", libraries}
	arguments = append(arguments, "-Xlint:all,-deprecation,-removal,-path,-classfile,-requires-automatic,-module", "-Werror")
	if out, err := exec.Command("javac", append(arguments, files...)...).CombinedOutput(); err != nil {
		return errors.Join(err, errors.New(string(out)))
	}
	return nil
}

// jvm says how to start the application.
type jvm struct {
	options      []string // they end with the main class
	withoutAgent bool
	stops        bool
	hasNoFolder  bool
	killedBy     context.Context // optional
}

func onClassPath(classPath string, options ...string) jvm {
	return jvm{options: append(options, "-cp", classPath, "depot.Main")}
}

// run is what one JVM did.
type run struct {
	output string
	status int
	raw    string // the agent's folder
}

func (j jvm) run(t *testing.T, mode string, arguments ...string) run {
	t.Helper()
	ctx, cancel := context.WithTimeout(cmp.Or(j.killedBy, t.Context()), 5*time.Minute)
	defer cancel()
	r := run{raw: t.TempDir()}
	if j.hasNoFolder {
		r.raw = filepath.Join(r.raw, "missing")
	}
	all := append([]string{}, quickStart...)
	if !j.withoutAgent {
		all = append(all, "-javaagent:"+agentJar)
	}
	// RocksDB unpacks its library into the temporary folder, and a halted JVM leaves it there.
	// With a hosts file, the JVM asks no name server.
	all = append(all, "-Djava.io.tmpdir="+t.TempDir(), "-Djdk.net.hosts.file=hosts")
	all = append(append(all, j.options...), mode, t.TempDir())
	command := exec.CommandContext(ctx, "java", append(all, arguments...)...)
	command.Env = append(os.Environ(), gathered.DirVariable+"="+r.raw)
	if j.stops {
		command.Env = append(command.Env, gathered.StopVariable+"=true")
	}
	out, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	r.output = string(out)
	r.status = command.ProcessState.ExitCode()
	return r
}

// topologies fails if the agent reported a failure.
func (r run) topologies(t *testing.T, count int) []*gathered.Topology {
	t.Helper()
	all := must(gathered.Read(r.raw))(t)
	if notes := must(gathered.ReadActivity(r.raw))(t).Notes; len(all) != count || len(notes) > 0 {
		t.Fatalf("got %d topologies, want %d; notes: %q; output:\n%s", len(all), count, notes, r.output)
	}
	return all
}

func (r run) journal(t *testing.T) []byte {
	t.Helper()
	return must(os.ReadFile(must(filepath.Glob(filepath.Join(r.raw, "*")))(t)[0]))(t)
}

func textOf(captured *gathered.Topology) string {
	return captured.Description + describe.PrintFacts(captured.Model.Snapshot)
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
