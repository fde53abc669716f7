package running_test

import (
	"strings"
	"testing"
)

func TestWhichFilesDoNotMatchTheDescription(t *testing.T) {
	subscribes := func(id, topics string) string {
		return "INFO [Consumer clientId=" + id + process + "-StreamThread-1-consumer, groupId=" + id + "] " +
			"Subscribed to topic(s): " + topics + "\n"
	}
	const tasks = "GROUP MEMBER PROCESS CLIENT-ID ASSIGNMENTS\napp m 78c944e1-6b96-4ccf-a664-091128235c95 c ACTIVE: 0:[0]; 1:[0];\n"
	withRepartition := scrapeOf("x1", 0, lagging("in", 0, 0), lagging("x-k-repartition", 0, 0))
	for name, c := range map[string]struct {
		files       files
		id, misfits string
	}{
		"one of two":       {given("<in >out", subscribes("app", "in"), lagTable("app in 0 m", "app more 0 m")), "app", "file-1"},
		"another's inputs": {given("<in >out", subscribes("app", "in")+subscribes("audit", "bills")), "app", ""},
		"no description":   {given("", subscribes("app", "in"), tasks), "app", ""},
		"no id":            {given("<in >out", withRepartition), "", ""},
	} {
		var got []string
		for _, f := range found(c.files.inspect(t, c.id), "contradicting-files") {
			got = append(got, f.Files...)
		}
		if strings.Join(got, " ") != c.misfits {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
