package matrix_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"topolens/describe"
	"topolens/internal/host/capture/gathered"
	"topolens/topology"
)

func TestEveryFactAndLine(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		withAgent := onClassPath(r.classPath(t)).run(t, "test")
		record(t, r, withAgent)
		captured := withAgent.topologies(t, 1)[0]
		e := readExpected(t, r.sources(t))
		e.checkNodes(t, captured)
		e.checkFacts(t, captured)
		if got := captured.Model.Snapshot.Application()[topology.KafkaVersionKey]; got != string(r) || len(captured.Notes) > 0 {
			t.Errorf("got the version %s and the notes %q", got, captured.Notes)
		}
		if read := must(describe.Read(textOf(captured)))(t); len(read[0].Problems) > 0 {
			t.Errorf("the snapshot cannot be read back: %v", read[0].Problems)
		}
		checkNoSecrets(t, withAgent)

		plain := onClassPath(r.classPath(t))
		plain.withoutAgent = true
		without := plain.run(t, "test")
		if withAgent.output != without.output || withAgent.status != without.status {
			t.Errorf("with the agent: %d\n%s\nwithout it: %d\n%s", withAgent.status, withAgent.output, without.status, without.output)
		}
		if without.status != 3 || !strings.Contains(without.output, "collected: true") || strings.Contains(without.output, "initialised") {
			t.Errorf("the application did not run as planned:\n%s", without.output)
		}
	})
}

// checkNoSecrets relies on the application, in which each password, host and record contains the word "marker".
func checkNoSecrets(t *testing.T, r run) {
	t.Helper()
	journal := r.journal(t)
	for _, secret := range []string{"marker", "127.0.0.1", os.TempDir()} {
		if at := bytes.Index(journal, []byte(secret)); at >= 0 {
			t.Errorf("the raw file contains %s", journal[max(0, at-100):min(len(journal), at+100)])
		}
	}
}

// record gives the tests of the package gathered their raw files.
func record(t *testing.T, r release, recorded run) {
	t.Helper()
	if !*update {
		return
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(recorded.journal(t))
	path := "../../internal/host/capture/gathered/testdata/depot-" + string(r) + ".jsonl.gz"
	if err := errors.Join(err, writer.Close(), os.WriteFile(path, packed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func (r release) library(t *testing.T, prefix string) string {
	t.Helper()
	all := filepath.SplitList(r.libraries(t))
	return all[slices.IndexFunc(all, func(path string) bool { return strings.HasPrefix(filepath.Base(path), prefix) })]
}

func checkSameText(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d is %q, want %q", i+1, gotLines[i], wantLines[i])
		}
	}
	if got != want {
		t.Fatalf("got %d lines, want %d", len(gotLines), len(wantLines))
	}
}

func TestTheSameCodeGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	r := newest(t)
	first := onClassPath(r.classPath(t)).run(t, "test").topologies(t, 1)[0]
	checkSame := func(t *testing.T, other run) *gathered.Topology {
		t.Helper()
		captured := other.topologies(t, 1)[0]
		checkSameText(t, textOf(captured), textOf(first))
		return captured
	}

	t.Run("after moving lines and adding a lambda and an anonymous class", func(t *testing.T) {
		folder := t.TempDir()
		var files []string
		for _, file := range r.sources(t) {
			text := "\n\n\n" + string(must(os.ReadFile(file))(t))
			text = strings.Replace(text, "private Formats() {}", "private Formats() { Runnable r = () -> new Object() {}; }", 1)
			files = append(files, write(t, filepath.Join(folder, filepath.Base(file)), text))
		}
		if err := compile(folder, r.libraries(t), files); err != nil {
			t.Fatal(err)
		}
		moved := checkSame(t, onClassPath(joinPaths(folder, r.libraries(t))).run(t, "test"))
		for subject, stacks := range first.Stacks {
			was, is := lineOf(stacks[topology.SourceKey]), lineOf(moved.Stacks[subject][topology.SourceKey])
			if is.number != was.number+3 {
				t.Errorf("%v moved from %v to %v", subject, was, is)
			}
		}
	})

	t.Run("in an isolated class loader, beside JaCoCo and Mockito", func(t *testing.T) {
		jacoco := "-javaagent:" + r.library(t, "org.jacoco.agent") + "=output=none"
		twice := "-javaagent:" + agentJar
		checkSame(t, onClassPath(r.classPath(t), jacoco, twice).run(t, "isolated", r.classPath(t)))
	})

	t.Run("on the module path", func(t *testing.T) {
		folder := t.TempDir()
		info := write(t, filepath.Join(t.TempDir(), "module-info.java"), `module depot {
			requires kafka.streams; requires kafka.clients; requires com.google.gson; requires com.google.protobuf;
			requires org.apache.avro; requires com.fasterxml.jackson.databind;
			opens depot to kafka.clients, com.fasterxml.jackson.databind; }`)
		// The test driver is in a package of kafka-streams, so it cannot be a module of its own.
		driver := r.library(t, "kafka-streams-test-utils")
		modules := slices.DeleteFunc(filepath.SplitList(r.libraries(t)), func(path string) bool {
			return path == driver || strings.Contains(path, "jacoco") || strings.Contains(path, "mockito")
		})
		options := []string{"--patch-module", "kafka.streams=" + driver, "-p", joinPaths(append(modules, folder)...)}
		if err := compile(folder, "", slices.Concat(options, r.sources(t), []string{info})); err != nil {
			t.Fatal(err)
		}
		checkSame(t, jvm{options: append(options, "--add-modules", "ALL-MODULE-PATH", "-m", "depot/depot.Main")}.run(t, "test"))
	})
}

func TestTheOrderOfTestsDoesNotMatter(t *testing.T) {
	t.Parallel()
	r := newest(t)
	in := func(order string) []*gathered.Topology {
		return onClassPath(r.classPath(t)).run(t, "variants", order).topologies(t, 4)
	}
	all, reversed, parallel := in("forward"), in("reversed"), in("parallel")
	var ids []string
	for i, captured := range all {
		checkSameText(t, textOf(reversed[i]), textOf(captured))
		checkSameText(t, textOf(parallel[i]), textOf(captured))
		if !reflect.DeepEqual(reversed[i].Stacks, captured.Stacks) {
			t.Errorf("got the stacks %v and %v", captured.Stacks, reversed[i].Stacks)
		}
		if captured.HasID {
			ids = append(ids, captured.Model.Snapshot.ApplicationID)
		}
	}
	if !slices.Equal(ids, []string{"small", "small", "stored"}) {
		t.Fatalf("got the ids %q", ids)
	}
	// One test turns the cache off, and each stores another class in the table and sends it through the repartition topic.
	stored := textOf(all[3])
	if strings.Count(stored, "value.type = depot.Model$Arrived | depot.Model$Van\n") != 2 || strings.Contains(stored, "caching = false") {
		t.Errorf("got %s", stored)
	}
}

// listen returns the address of a server that only counts its connections, and cancels the context at the first.
func listen(t *testing.T) (address string, count *atomic.Int32, connected context.Context) {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { listener.Close() })
	connected, cancel := context.WithCancel(t.Context())
	count = &atomic.Int32{}
	go func() {
		defer cancel()
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			count.Add(1)
			cancel()
			connection.Close()
		}
	}()
	return listener.Addr().String(), count, connected
}

func TestStopCapturesEachApplicationWithoutAConnection(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		address, connections, _ := listen(t)
		service := onClassPath(r.classPath(t))
		service.stops = true
		stopped := service.run(t, "service", address)
		all := stopped.topologies(t, 2)
		if stopped.status != 0 || stopped.output != "" || connections.Load() > 0 {
			t.Errorf("got the status %d, %d connections and the output %q", stopped.status, connections.Load(), stopped.output)
		}
		checkNoSecrets(t, stopped)
		e := readExpected(t, r.sources(t))
		e.checkNodes(t, all[0])
		// No record has run, so only the serdes show types. Kafka has not created the default serdes either.
		facts := all[0].Model.Snapshot.Of(topology.OfStore, "last")
		if facts[topology.ValueSerdeKey] != "depot.Formats$Json" || facts[topology.ValueTypeKey] != "depot.Model$Parcel" {
			t.Errorf("got %v", facts)
		}
		if all[0].Reached[0].Target != gathered.KafkaStreams || all[1].Model.Snapshot.ApplicationID != "second" {
			t.Errorf("got %v and %s", all[0].Reached, textOf(all[1]))
		}
	})
}

func TestStopEndsAnApplicationThatItCannotKeepFromConnecting(t *testing.T) {
	t.Parallel()
	r := newest(t)
	address, connections, _ := listen(t)
	later := renamed(t, r.library(t, "kafka-clients"), []string{"connect"})
	service := onClassPath(joinPaths(later, r.classPath(t)))
	service.stops = true
	ended := service.run(t, "service", address)
	notes := strings.Join(must(gathered.ReadActivity(ended.raw))(t).Notes, "")
	if ended.status != 1 || connections.Load() > 0 || !strings.Contains(notes, "ended the application at once") {
		t.Errorf("got the status %d, %d connections and the notes %q", ended.status, connections.Load(), notes)
	}
}

func TestWithoutItsFolderTheAgentDoesNothing(t *testing.T) {
	t.Parallel()
	address, connections, connected := listen(t)
	service := onClassPath(newest(t).classPath(t))
	service.stops = true
	service.hasNoFolder = true
	service.killedBy = connected
	ran := service.run(t, "service", address)
	if _, err := os.Stat(ran.raw); err == nil || ran.output != "" || connections.Load() == 0 {
		t.Errorf("got %v, %d connections and the output %q", err, connections.Load(), ran.output)
	}
}

// This also shows that the listener would have seen a connection.
func TestWithoutStopTheApplicationConnectsAndCanBeKilled(t *testing.T) {
	t.Parallel()
	address, connections, connected := listen(t)
	service := onClassPath(newest(t).classPath(t))
	service.killedBy = connected
	captured := service.run(t, "service", address).topologies(t, 1)[0]
	if connections.Load() == 0 {
		t.Error("the application did not connect")
	}
	// The agent must not create a running application's own serde, but may create Kafka's.
	facts := captured.Model.Snapshot.Of(topology.OfStore, "last")
	hasNote := len(captured.Notes) == 1 && strings.Contains(captured.Notes[0], "depot.Formats$ParcelSerde")
	if !hasNote || facts[topology.ValueSerdeKey] != topology.UnknownFact || short(facts[topology.KeySerdeKey]) != "StringSerializer" {
		t.Errorf("got %v and the notes %q", facts, captured.Notes)
	}
}

// renamed copies a jar with another last letter in each of these names, as if a later release of Kafka had renamed them.
func renamed(t *testing.T, jar string, names []string) string {
	t.Helper()
	in := must(zip.OpenReader(jar))(t)
	defer in.Close()
	var copied bytes.Buffer
	out := zip.NewWriter(&copied)
	for _, file := range in.File {
		content := must(io.ReadAll(must(file.Open())(t)))(t)
		for _, name := range names {
			length := string([]byte{0, byte(len(name))})
			content = bytes.ReplaceAll(content, []byte(length+name), []byte(length+name[:len(name)-1]+"_"))
		}
		must(must(out.CreateHeader(&zip.FileHeader{Name: file.Name}))(t).Write(content))(t)
	}
	if err := out.Close(); err != nil {
		t.Fatal(err)
	}
	return write(t, filepath.Join(t.TempDir(), filepath.Base(jar)), copied.String())
}

func TestUnknownInternalsGiveUnknownFactsAndNoWrongOnes(t *testing.T) {
	t.Parallel()
	r := newest(t)
	known := onClassPath(r.classPath(t)).run(t, "test")
	truth := known.topologies(t, 1)[0].Model.Snapshot.Facts
	for _, names := range []string{
		"sizeMs gracePeriod timeDefinition numberOfPartitions valSerializer storeSupplier bufferFullStrategy logConfig",
		"nodeFactories stateFactories storeToChangelogTopic copartitionSourceGroups internalTopicNamesWithProperties",
		"writeToTopology wrapped latestResetTopics",
		"rewriteTopology",
	} {
		t.Run(names, func(t *testing.T) {
			streams := renamed(t, r.library(t, "kafka-streams-"+string(r)), strings.Fields(names))
			driver := renamed(t, r.library(t, "kafka-streams-test-utils"), strings.Fields(names))
			later := onClassPath(joinPaths(streams, driver, r.classPath(t))).run(t, "test")
			all := must(gathered.Read(later.raw))(t)
			if len(all) != 1 {
				t.Fatalf("got %d topologies and the output\n%s", len(all), later.output)
			}
			captured := all[0]
			if later.output != known.output || !strings.Contains(strings.Join(captured.Notes, ""), "does not know all internals") {
				t.Errorf("got the notes %q and the output\n%s", captured.Notes, strings.ReplaceAll(later.output, known.output, ""))
			}
			for subject, facts := range captured.Model.Snapshot.Facts {
				// Without its serde, a class also has its facts by the rules of other libraries.
				if subject.Kind == topology.OfType {
					facts = facts.View(topology.JacksonRules)
				}
				for key, value := range facts {
					// Without its serde, a key or a value has only those of its types that the run saw.
					allowed := append(strings.Split(truth[subject][key], " | "), truth[subject][key], topology.UnknownFact)
					if !slices.Contains(allowed, value) {
						t.Errorf("%v %s = %s, want unknown or %q", subject, key, value, truth[subject][key])
					}
				}
			}
		})
	}
}
