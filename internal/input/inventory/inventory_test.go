package inventory_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/provision"
	"topolens/internal/input/inventory"
	"topolens/internal/testkit/fixture"
)

const (
	orders = `apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaTopic
metadata:
  name: orders
  labels:
    strimzi.io/cluster: main
spec:
  partitions: 6
`
	user = `apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: shop
spec:
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: orders}
        operation: Read
`
	ordersJSON = `{"apiVersion": "kafka.strimzi.io/v1", "kind": "KafkaTopic", "metadata": {"name": "orders"}, "spec": {"partitions": 6}}`
	heading    = "Current ACLs for resource `ResourcePattern(resourceType=TOPIC, name=orders, patternType=LITERAL)`:\n"
	entry      = "\t(principal=User:shop, host=*, operation=WRITE, permissionType=ALLOW)\n"
	described  = "Topic: orders\tPartitionCount: 3\tReplicationFactor: 1\tConfigs: \n"
)

func read(files fixture.Files, paths ...string) (*inventory.Inventory, error) {
	return inventory.NewReader(files.Read, files.List).Read(inventory.Source{Folder: ".", Paths: paths})
}

func mustRead(t *testing.T, files fixture.Files, paths ...string) *inventory.Inventory {
	t.Helper()
	v, err := read(files, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func topicsIn(v *inventory.Inventory) (text string) {
	for _, name := range slices.Sorted(maps.Keys(v.Topics)) {
		text += fmt.Sprint(name, "=", v.Topics[name].Partitions, " ")
	}
	return strings.TrimSpace(text)
}

func edited(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func TestReadsTopicsInEachForm(t *testing.T) {
	for _, c := range []struct{ what, name, text, want string }{
		{"YAML", "a.yaml", orders, "orders=6"},
		{"CRLF", "a.yaml", edited(orders, "\n", "\r\n"), "orders=6"},
		{"other kinds and empty documents", "a.yml", "---\n---\nkind: Service\nspec: [1]\nitems: 3\n---\n" + orders + "---\n", "orders=6"},
		{"topicName", "a.yaml", orders + "  topicName: Orders_EU\n", "Orders_EU=6"},
		{"no count", "a.yaml", edited(orders, "  partitions: 6\n", ""), "orders=0"},
		{"a list", "a.yaml", "kind: List\nitems:\n- " + edited(orders, "\n", "\n  "), "orders=6"},
		{"JSON", "a.json", edited(ordersJSON, ", ", ",\n\t"), "orders=6"},
		{"a list in JSON", "a.json", `{"kind":"KafkaTopicList","items":[` + ordersJSON + "]}", "orders=6"},
		{"an array in JSON", "a.json", "[" + ordersJSON + "]", "orders=6"},
		{"anchors", "a.yaml", "kind: List\nitems:\n- &t " + ordersJSON + "\n- {<<: *t, metadata: {name: b}}\n", "b=6 orders=6"},
		{"a template in a config", "a.yaml", orders + "  config: {retention.ms: '${MS}'}\n", "orders=6"},
		{"names", "a.txt", "orders\r\nrates\r\nold - marked for deletion\r\n", "orders=0 rates=0"},
		{"a terminal's history", "a.txt", "$ ls -l\nnotes\n$ kafka-topics.sh --list\norders\n$ exit 0\nlogout\n", "orders=0"},
		{"a description of topics", "a.txt", described, "orders=3"},
	} {
		if got := topicsIn(mustRead(t, fixture.Files{c.name: c.text}, c.name)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.what, got, c.want)
		}
	}
}

func TestAManifestWinsOverSavedOutput(t *testing.T) {
	v := mustRead(t, fixture.Files{"a.txt": described + heading + entry, "b.yaml": orders + "---\n" + user}, ".")
	target := inventory.Target{Resource: provision.TopicResource, Name: "orders"}
	reads, writes := v.May("User:shop", "Read", target), v.May("User:shop", "Write", target)
	if topicsIn(v) != "orders=6" || reads.Access != inventory.Allowed || writes.Access != inventory.Denied {
		t.Errorf("got %s, Read %d and Write %d", topicsIn(v), reads.Access, writes.Access)
	}
}

func TestThePrincipalFollowsTheAuthentication(t *testing.T) {
	for kind, want := range map[string]string{"tls": "User:CN=shop", "tls-external": "User:CN=shop", "scram-sha-512": "User:shop"} {
		v := mustRead(t, fixture.Files{"a.yaml": user + "  authentication: {type: " + kind + "}\n"}, ".")
		if got := v.UserNamed("shop").Principal; got != want {
			t.Errorf("%s: got %s", kind, got)
		}
	}
}

func TestPathsSelectFiles(t *testing.T) {
	files := fixture.Files{"k8s/README.md": "readme", "k8s/notes.txt": "Some words.", "k8s/values.yaml": "# kind: KafkaTopic\na: {{ b"}
	for _, name := range []string{"k8s/a.yaml", "k8s/prod/b.yml", "k8s/prod/eu/c.yaml", "k8s/.old/d.yaml", "k8s-dev/e.yaml", "k8s/f.out"} {
		files[name] = edited(orders, "orders", name[strings.LastIndex(name, "/")+1:][:1], "6", "1")
	}
	for paths, want := range map[string]string{
		"k8s": "abc", "k8s/": "abc", "./k8s/a.yaml": "a", "k8s/*.yaml": "a", "k8s/**/*.yaml": "ac", "*/prod": "bc", "k8s/*.out": "f",
		"k8s/.old": "d", "k8s !k8s/prod/eu": "ab", "!**/*.yml .": "ace", "k8s k8s/a.yaml": "abc", "k8s/{a.yaml,f.out}": "af",
	} {
		if got := edited(topicsIn(mustRead(t, files, strings.Fields(paths)...)), "=1", "", " ", ""); got != want {
			t.Errorf("%s: got %q, want %q", paths, got, want)
		}
	}
}

func TestStrimziClusterChoosesManifests(t *testing.T) {
	files := fixture.Files{"a.yaml": orders, "b.yaml": edited(orders, "main", "dev", "6", "1")}
	v, err := inventory.NewReader(files.Read, files.List).Read(inventory.Source{Paths: []string{"."}, StrimziCluster: "dev"})
	if err != nil || topicsIn(v) != "orders=1" {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestRefusesWhatItCannotTrust(t *testing.T) {
	one := func(text string) fixture.Files { return fixture.Files{"k8s/a.yaml": text} }
	saved := func(text string) fixture.Files { return fixture.Files{"k8s/a.txt": text} }
	const render = "render it"
	for _, c := range []struct {
		files fixture.Files
		want  string
	}{
		{one(edited(orders, "orders", "{{ .Values.name }}")), render},
		{one(edited(orders, "orders", `"{{ .Values.name }}"`)), render},
		{one("{{- if .Values.on }}\n" + orders + "{{- end }}\n"), render},
		{one(edited(orders, "6", "${PARTITIONS}")), render},
		{one(edited(orders, "6", "<PARTITIONS_1>")), render},
		{one(edited(user, "orders", `"$(TOPIC)"`)), render},
		{one(edited(user, "shop", "shop-$STAGE")), render},
		{one(edited(orders, "6", "0")), "line 1: spec.partitions is “0”"},
		{one(edited(orders, "  name: orders\n", "")), "no metadata.name"},
		{one(edited(orders, "kafka.strimzi.io", "platform.confluent.io")), "reads only Strimzi's"},
		{one(orders + orders), "line 9"},
		{one(orders + "<<<<<<< HEAD\n"), "k8s/a.yaml: line"},
		{one(edited(user, "Read", "read")), "line 9: the ACL's operation is “read”"},
		{one(edited(user, "orders", "orders, patternType: prefixed")), "patternType is “prefixed”"},
		{one(user + "        type: Deny\n"), "type is “Deny”"},
		{one(user + "        operations: [Write]\n"), "both operation and operations"},
		{one("kind: Service\n"), "have no KafkaTopic"},
		{fixture.Files{"other/a.yaml": orders}, "matches no file"},
		{fixture.Files{"k8s/dev.yaml": orders, "k8s/prod.yaml": orders}, "both k8s/dev.yaml:1 and k8s/prod.yaml:1"},
		{fixture.Files{"k8s/a.yaml": orders, "k8s/b.yaml": edited(orders, "orders", "b", "main", "dev")}, "with strimzi-cluster"},
		{fixture.Files{"k8s/dev.txt": "orders", "k8s/prod.txt": "orders"}, "one environment"},
		{fixture.Files{"k8s/dev.txt": heading + entry, "k8s/prod.txt": heading + entry}, "one environment"},
		{fixture.Files{"k8s/a.yaml": orders, "k8s/kustomization.yaml": "namePrefix: dev-\n"}, "kustomize build"},
		{saved(heading + entry[:40]), "line 2: this is no complete line"},
		{saved(entry), "line 1: this is no complete line"},
		{saved(edited(heading, "Current", "Removing") + entry), "line 1: this is no complete line"},
	} {
		if _, err := read(c.files, "k8s"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.files, err, c.want)
		}
	}
}

// FuzzRead requires that no text causes a panic, and that each topic that is read has a plausible count.
func FuzzRead(f *testing.F) {
	const loop = "&a {kind: List, items: [*a]}\n---\n"
	for _, text := range []string{orders, user, ordersJSON, heading + entry, described, "orders\n", loop + orders} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := read(fixture.Files{"saved": text}, "saved")
		if err != nil {
			return
		}
		for name, topic := range v.Topics {
			if name == "" || topic.Partitions < 0 {
				t.Errorf("the topic %q has %d partitions", name, topic.Partitions)
			}
		}
		v.May("User:shop", "Write", inventory.Target{Resource: provision.TransactionalIDResource, Name: "shop-", Prefixed: true})
	})
}
