package graphviz

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const claims = root + "/testdata/large/claims.txt"

func example(name string) string { return root + "/web/examples/" + name + ".txt" }
func sample(name string) string  { return root + "/testdata/" + name + ".txt" }

func examples(t *testing.T) []string {
	t.Helper()
	files, _ := filepath.Glob(example("*"))
	if len(files) == 0 {
		t.Fatal("no examples found")
	}
	return files
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// stage is a sub-topology with one processor between the topics that it reads and the topics that it writes.
func stage(id int, reads []string, writes ...string) string {
	var sinks []string
	var text strings.Builder
	for i, topic := range writes {
		sinks = append(sinks, fmt.Sprintf("out-%d-%d", id, i))
		fmt.Fprintf(&text, "Sink: %s (topic: %s)\n<-- step-%d\n", sinks[i], topic, id)
	}
	return fmt.Sprintf("Sub-topology: %[1]d\n"+
		"Source: in-%[1]d (topics: [%[2]s])\n--> step-%[1]d\n"+
		"Processor: step-%[1]d (stores: [])\n--> %[3]s\n<-- in-%[1]d\n%[4]s",
		id, strings.Join(reads, ", "), strings.Join(sinks, ", "), &text)
}

func topic(n int) string { return fmt.Sprint("topic-", n) }

// loops is a chain of twelve stages, of which every third also writes back to a topic further up.
func loops(t *testing.T) string {
	var text strings.Builder
	for i := range 12 {
		writes := []string{topic(i + 1)}
		if i%3 == 2 {
			writes = append(writes, topic(max(0, i-4)))
		}
		text.WriteString(stage(i, []string{topic(i)}, writes...))
	}
	return write(t, "loops.txt", text.String())
}

// hubs is thirty applications. Each reads the output of an earlier one, and a third also read one of two hub topics.
func hubs(t *testing.T) (files []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 30 {
		reads := []string{topic(random.IntN(i + 1))}
		if i%3 == 0 {
			reads = append(reads, fmt.Sprint("hub-", i%2))
		}
		files = append(files, write(t, fmt.Sprintf("app-%d.txt", i), stage(0, reads, topic(i+1))))
	}
	return files
}
