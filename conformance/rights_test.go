package conformance_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"topolens/internal/analysis/gate"
	"topolens/internal/analysis/provision"
	"topolens/internal/input/config"
	"topolens/internal/input/inventory"
	"topolens/internal/testkit/fixture"
)

const rights = "testdata/conformance/rights/"

func inventoryOf(t *testing.T, texts ...string) *inventory.Inventory {
	t.Helper()
	files := fixture.Files{}
	for i, text := range texts {
		files[fmt.Sprint("saved", i)] = text
	}
	v, err := inventory.NewReader(files.Read, files.List).Read(inventory.Source{Paths: slices.Collect(maps.Keys(files))})
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func listedACL(resource, entry string) string {
	return "Current ACLs for resource `" + resource + "`:\n\t" + entry + "\n\n"
}

// asOutputAndAsUser writes the recorded ACLs as kafka-acls.sh prints them, and as KafkaUsers.
// No KafkaUser has the name *, so its ACLs go to the user app.
func asOutputAndAsUser(acls []string) (output, users string) {
	const user = "---\n{apiVersion: kafka.strimzi.io/v1, kind: KafkaUser, metadata: {name: app}, spec: {authorization: {acls: [%s]}}}\n"
	strimzi := strings.NewReplacer("TOPIC", "topic", "GROUP", "group", "TRANSACTIONAL_ID", "transactionalId", "LITERAL", "literal",
		"PREFIXED", "prefix", "ALLOW", "allow", "DENY", "deny", "READ", "Read", "WRITE", "Write", "CREATE", "Create", "DELETE", "Delete",
		"DESCRIBE", "Describe", "ALL", "All", "ALTER_CONFIGS", "AlterConfigs", "ALTER", "Alter")
	var rules string
	for _, acl := range acls {
		f := strings.Fields(acl)
		output += listedACL(fmt.Sprintf("ResourcePattern(resourceType=%s, name=%s, patternType=%s)", f[0], f[1], f[2]),
			fmt.Sprintf("(principal=%s, host=%s, operation=%s, permissionType=%s)", f[3], f[4], f[5], f[6]))
		if f[3] != "User:CN=app" {
			const rule = "{resource: {type: %s, name: %q, patternType: %s}, host: %q, operation: %s, type: %s},"
			rules += strimzi.Replace(fmt.Sprintf(rule, f[0], f[1], f[2], f[4], f[5], f[6]))
		}
	}
	return output, fmt.Sprintf(user, rules)
}

func TestAgreesWithKafkasAuthorizer(t *testing.T) {
	type answers struct {
		Type, Hosts string
		ACLs        []string
	}
	resources := map[string]provision.Resource{
		"TOPIC": provision.TopicResource, "GROUP": provision.GroupResource, "TRANSACTIONAL_ID": provision.TransactionalIDResource,
	}
	byHosts := map[byte]inventory.Access{'0': inventory.Denied, '1': inventory.Partial, '2': inventory.Partial, '3': inventory.Allowed}
	seen := map[inventory.Access]int{}
	for _, c := range fixture.Records[answers](t, fixture.Path(rights+"authorizer.jsonl")) {
		output, users := asOutputAndAsUser(c.ACLs)
		for _, v := range []*inventory.Inventory{inventoryOf(t, output), inventoryOf(t, users)} {
			hosts := c.Hosts
			for _, name := range []string{"a", "ab", "abc", "b"} {
				for _, operation := range []string{"Read", "Write", "Create", "Delete", "Describe"} {
					got := v.Authorize("User:app", operation, inventory.Target{Resource: resources[c.Type], Name: name})
					if got.Access != byHosts[hosts[0]] {
						t.Errorf("%s on %s under %q: got %d, but Kafka allows %c of 3 hosts", operation, name, c.ACLs, got.Access, hosts[0])
					}
					seen[got.Access]++
					hosts = hosts[1:]
				}
			}
		}
	}
	if min(seen[inventory.Denied], seen[inventory.Partial], seen[inventory.Allowed]) < 500 {
		t.Errorf("the record has too few of some answer: %v", seen)
	}
}

// TestGapsAreWhatStopsTheApplication requires a gap exactly if the application did not work, and that the gap says what happened.
func TestGapsAreWhatStopsTheApplication(t *testing.T) {
	type trial struct {
		ID, Edits, Describe, Outcome string
		Topics, ACLs, Exceptions     []string
	}
	for _, c := range fixture.Records[trial](t, fixture.Path(rights+"gaps.jsonl")) {
		files := fixture.Files{"app.txt": c.Describe, "saved/topics.txt": strings.Join(c.Topics, "\n")}
		for _, acl := range c.ACLs {
			resource, entry, _ := strings.Cut(acl, "\t")
			files["saved/acls.txt"] += listedACL(resource, entry)
		}
		settings, err := config.Parse(strings.ReplaceAll("applications: [{id: @, descriptions: app.txt, cluster: saved, "+
			"principal: User:app, exactly-once: true, dead-letter-topic: @.dead}]", "@", c.ID))
		if err != nil {
			t.Fatal(err)
		}
		head := &gate.Version{Projects: []*gate.Project{{Path: config.Name, Config: settings}}, Read: files.Read}
		head.Clusters = inventory.NewReader(files.Read, files.List)
		r, err := gate.Check(head, nil, config.Name, "")
		if err != nil {
			t.Fatal(err)
		}
		failing := r.Failing()
		if c.Outcome == "works" && len(failing) == 0 {
			continue
		}
		isNamed := func(exception string) bool { return strings.Contains(failing[0].Message, " "+exception) }
		if len(failing) != 1 || !slices.ContainsFunc(c.Exceptions, isNamed) && (c.Outcome != "no purge" || !isNamed("cannot purge")) {
			t.Errorf("%q: on Kafka the outcome is %q with %v, but the check says %+v", c.Edits, c.Outcome, c.Exceptions, failing)
		}
	}
}

func TestReadsTheToolsOfEachRelease(t *testing.T) {
	for _, release := range []string{"2.8", "3.9", "4.4"} {
		saved := func(name string) string { return fixture.Text(t, rights+release+"/"+name+".txt") }
		for _, v := range []*inventory.Inventory{
			inventoryOf(t, saved("list"), saved("describe"), saved("acls")),
			inventoryOf(t, saved("acls-of-app")+saved("list")+saved("describe")),
		} {
			if _, has := v.Topics["audit.us"]; !has || len(v.Topics) != 17 || v.Topics["orders"].Partitions != 6 {
				t.Errorf("%s: the topics are %v", release, v.Topics)
			}
			for question, want := range map[string]inventory.Access{
				"Read Topic orders": inventory.Allowed, "Delete Topic orders": inventory.Denied, "Read Topic rates": inventory.Denied,
				"Write Topic audit.eu": inventory.Allowed, "Write Topic audit.us": inventory.Denied, "Create Topic new": inventory.Allowed,
				"Read Group any": inventory.Allowed, "Write TransactionalID shop-1": inventory.Allowed,
			} {
				f := strings.Fields(question)
				if got := v.May("User:app", f[0], inventory.Target{Resource: provision.Resource(f[1]), Name: f[2]}); got.Access != want {
					t.Errorf("%s: %s gives %d, want %d", release, question, got.Access, want)
				}
			}
		}
		rates := inventory.Target{Resource: provision.TopicResource, Name: "rates"}
		if got := inventoryOf(t, saved("acls")).May("User:CN=mail, OU=a (b)", "Read", rates); got.Access != inventory.Partial {
			t.Errorf("%s: a certificate's principal on one host gives %d", release, got.Access)
		}
	}
}
