package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/analysis/gate"
	"topolens/internal/input/config"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

const (
	topicsFile = "k8s/topics.yaml"
	userFile   = "k8s/user.yaml"
	onCluster  = "applications:\n  - id: shop\n    descriptions: shop.txt\n    cluster: k8s\n"
)

func kafkaTopics(partitions int, names ...string) (text string) {
	for _, name := range names {
		text += fmt.Sprintf("---\napiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\n"+
			"metadata: {name: %s, labels: {strimzi.io/cluster: main}}\nspec: {partitions: %d}\n", name, partitions)
	}
	return text
}

func kafkaUser(name string, acls ...string) string {
	return "apiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaUser\nmetadata: {name: " + name + "}\n" +
		"spec:\n  authorization:\n    type: simple\n    acls:\n" + strings.Join(acls, "")
}

// allow is an ACL of a KafkaUser. A name that ends in * is a prefix.
func allow(operations, resource, name string, more ...string) string {
	pattern := "literal"
	if prefix, isPrefix := strings.CutSuffix(name, "*"); isPrefix && prefix != "" {
		name, pattern = prefix, "prefix"
	}
	return fmt.Sprintf("      - {resource: {type: %s, name: %q, patternType: %s}, operations: [%s], %s}\n",
		resource, name, pattern, operations, strings.Join(more, ", "))
}

// strimzi has all that shop needs. The application creates its changelog itself.
var strimzi = tree{
	config.Name: onCluster,
	"shop.txt":  counts("a"),
	topicsFile:  kafkaTopics(6, "a-in", "a-out"),
	userFile: kafkaUser("shop", allow("Read", "topic", "a-in"), allow("Write", "topic", "a-out"),
		allow("Create, Read, Write", "topic", "shop-*"), allow("Read", "group", "shop")),
}

func (files tree) appending(name, text string) tree { return files.with(name, files[name]+text) }

func (files tree) stating(line string) tree { return files.appending(config.Name, "    "+line+"\n") }

func (files tree) replacingEverywhere(pairs ...string) tree {
	for name := range files {
		files = files.replacing(name, pairs...)
	}
	return files
}

// outcomes lists what fails, and with a leading ~ each gap that is only reported.
func outcomes(r *gate.Result) (all []string) {
	for _, app := range r.Applications {
		for _, item := range slices.Concat(app.Changes, app.Findings) {
			name := strings.TrimSpace(item.Kind + " " + item.About)
			switch {
			case item.Fails:
				all = append(all, name)
			case strings.HasSuffix(item.Kind, "-missing") && item.Ignored == "" && item.Accepted == "":
				all = append(all, "~"+name)
			}
		}
	}
	return all
}

type gapCase struct {
	what       string
	base, head tree
	// want has the outcomes, and says has parts of the messages of the changes, the findings and the notes. " | " separates them.
	want, says string
}

func expectGaps(t *testing.T, cases []gapCase) {
	t.Helper()
	for _, c := range cases {
		r := check(t, c.base, c.head)
		if got := strings.Join(outcomes(r), " | "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.what, got, c.want)
		}
		items := r.Notes
		for _, app := range r.Applications {
			items = slices.Concat(items, app.Changes, app.Findings)
		}
		var said strings.Builder
		for _, item := range items {
			fmt.Fprintln(&said, item.Message, item.Fix, item.Add)
		}
		for part := range strings.SplitSeq(c.says, " | ") {
			if !strings.Contains(said.String(), part) {
				t.Errorf("%s: nothing says %q:\n%s", c.what, part, said.String())
			}
		}
	}
}

func withB(files tree) tree { return files.with("shop.txt", counts("a", "b")) }

const bothOfB = "topic-missing b-in | topic-missing b-out | acl-missing b-in | acl-missing b-out"

func TestAChangeFailsOnATopicOrAnACLThatItNeeds(t *testing.T) {
	withTopics := withB(strimzi).appending(topicsFile, kafkaTopics(6, "b-in", "b-out"))
	granting := func(acls ...string) tree { return withTopics.appending(userFile, strings.Join(acls, "")) }
	ready := granting(allow("All", "topic", "b-*"))
	inAdvance := func(files tree) tree {
		return files.replacing(userFile, "Create, ", "").appending(topicsFile, kafkaTopics(6, "shop-a-changelog"))
	}
	transactions := func(name string) tree {
		return strimzi.stating("exactly-once: true").appending(userFile, allow("Write", "transactionalId", name))
	}
	expectGaps(t, []gapCase{
		{"nothing changes", strimzi, strimzi, "", ""},
		{"a pipeline is new", strimzi, withB(strimzi), bothOfB, "kafka.strimzi.io/v1beta2 | topicName: \"b-in\" | operations: [Write]"},
		{"it brings its topics", strimzi, withTopics, "acl-missing b-in | acl-missing b-out", "k8s/user.yaml:1"},
		{"and its ACLs", strimzi, ready, "", ""},
		{"a wildcard allows it", strimzi, granting(allow("Read, Write", "topic", "*")), "", ""},
		{"a deny wins", strimzi, ready.appending(userFile, allow("Write", "topic", "b-o*", "type: deny")),
			"acl-missing b-out", "denies Write"},
		{"only one host may", strimzi, granting(allow("All", "topic", "b-*", "host: 10.0.0.1")),
			"~acl-missing b-in | ~acl-missing b-out", "from the host “10.0.0.1”"},
		{"only another user may", strimzi, withTopics.with("k8s/mail.yaml", kafkaUser("mail", allow("All", "topic", "*"))),
			"acl-missing b-in | acl-missing b-out", ""},
		{"it may not create a changelog", inAdvance(strimzi), inAdvance(ready), "topic-missing shop-b-changelog", "partitions: 6"},
		{"Create on the cluster is enough", inAdvance(strimzi), inAdvance(ready).appending(userFile, allow("Create", "cluster", "")),
			"", ""},
		{"there are no ACLs, and changelogs have manifests", inAdvance(strimzi).without(userFile), inAdvance(ready).without(userFile),
			"topic-missing shop-b-changelog", "creates-topics: true"},
		{"there are no ACLs, and changelogs have none", strimzi.without(userFile), ready.without(userFile), "", "no ACL was checked"},
		{"a dead-letter topic is new", strimzi, strimzi.stating("dead-letter-topic: dead"), "topic-missing dead | acl-missing dead", ""},
		{"exactly-once is new", strimzi, strimzi.stating("exactly-once: true"), "acl-missing transactional-id shop-*", ""},
		{"with its ACL", strimzi, transactions("shop*"), "", ""},
		{"with a literal ACL", strimzi, transactions("shop-"), "acl-missing transactional-id shop-*", ""},
		{"with the ACL of a longer id", strimzi, transactions("shop-mail-*"), "acl-missing transactional-id shop-*", ""},
		{"a client writes a new topic", strimzi, strimzi.stating("writes: audit"), "topic-missing audit", ""},
		{"an application is new", strimzi, strimzi.with("mail.txt", counts("b")).appending(config.Name,
			"  - {id: mail, descriptions: mail.txt, cluster: k8s}\n"),
			"topic-missing b-in | topic-missing b-out", "“principal” is not set"},
		{"the manifest is not managed", strimzi, ready.replacing(topicsFile, "b-in,", `b-in, annotations: {strimzi.io/managed: "false"},`),
			"topic-missing b-in", "Strimzi does not create it"},
	})
}

func TestAChangeFailsIfItRemovesWhatIsStillNeeded(t *testing.T) {
	const allACLs = "acl-missing a-in | acl-missing a-out | acl-missing shop-a-changelog | acl-missing group shop"
	withList := strimzi.with("k8s/topics.txt", "a-in\na-out\n")
	withChangelog := strimzi.appending(topicsFile, kafkaTopics(6, "shop-a-changelog"))
	stated := strimzi.stating("principal: User:shop")
	expectGaps(t, []gapCase{
		{"a manifest", strimzi, strimzi.with(topicsFile, kafkaTopics(6, "a-in")), "topic-missing a-out", "k8s/topics.yaml:7"},
		{"all manifests", strimzi, strimzi.without(topicsFile), "topic-missing a-in | topic-missing a-out", ""},
		{"a manifest whose topic is in a saved list", withList, withList.with(topicsFile, kafkaTopics(6, "a-in")),
			"topic-missing a-out", ""},
		{"the manifest of a changelog that it may create", withChangelog, strimzi, "topic-missing shop-a-changelog", "deletes the topic"},
		{"a manifest that nothing needs", strimzi.appending(topicsFile, kafkaTopics(1, "x")), strimzi, "", ""},
		{"the group's ACL", strimzi, strimzi.replacing(userFile, allow("Read", "group", "shop"), ""), "acl-missing group shop", ""},
		{"the user", strimzi, strimzi.without(userFile), "topic-missing shop-a-changelog | " + allACLs, "no KafkaUser"},
		{"the user's principal, by a certificate", stated, stated.appending(userFile, "  authentication: {type: tls}\n"),
			"topic-missing shop-a-changelog | " + allACLs, "is “User:CN=shop”"},
		{"nothing, because the files move", strimzi, strimzi.without(topicsFile).with("k8s/more/t.yml", strimzi[topicsFile]), "", ""},
	})
}

func TestAGapOfTheBaseCommitIsOnlyReported(t *testing.T) {
	lacking := strimzi.with(topicsFile, kafkaTopics(6, "a-out"))
	unnamed := lacking.replacing(config.Name, "    cluster: k8s\n", "")
	rendered := lacking.without(topicsFile, userFile)
	const old = "~topic-missing a-in"
	expectGaps(t, []gapCase{
		{"nothing changes", lacking, lacking, old, "lack the topic “a-in”, as in the base commit"},
		{"a new gap joins it", lacking, withB(lacking), bothOfB + " | " + old, ""},
		{"the files are named for the first time", unnamed, lacking, old, ""},
		{"together with a new need", unnamed, withB(lacking), bothOfB + " | " + old, ""},
		{"no commit has the files", rendered, withB(lacking), bothOfB + " | " + old, "The base commit has no file for “k8s”"},
		{"the change repairs the files", lacking.appending(topicsFile, "{{ end"), lacking, old, "cannot be read"},
		{"the first user is incomplete", strimzi.without(userFile), strimzi.replacing(userFile, "[Write]", "[Read]"),
			"~acl-missing a-out", ""},
		{"the first snapshot shows exactly-once", strimzi, exactlyOnce(strimzi, "exactly_once_v2"),
			"~acl-missing transactional-id shop-*", ""},
	})
}

func exactlyOnce(files tree, guarantee string) tree {
	return files.appending("shop.txt", "\nTopolens snapshot, version 1\napplication shop processing.guarantee = "+guarantee+
		"\nEnd of snapshot.\n")
}

func TestAGapHasItsLineOfCode(t *testing.T) {
	head := exactlyOnce(strimzi.replacing("shop.txt", "a-out", "c-out"), "at_least_once")
	captured := fixture.Parse(t, head["shop.txt"])
	captured.Snapshot.Locations = map[topology.Subject]map[string]topology.Location{
		{Kind: topology.OfNode, Name: "a-sink"}: {topology.SourceKey: {File: "Shop.java", Line: 84}},
	}
	head = head.with("shop.sources", describe.PrintSources(captured))
	failing := check(t, strimzi, head).Failing()
	if len(failing) != 2 || failing[0].Source.String() != "Shop.java:84" || failing[1].Source != failing[0].Source {
		t.Errorf("got %+v", failing)
	}
}

func TestASnapshotShowsThatTransactionsAreNew(t *testing.T) {
	r := check(t, exactlyOnce(strimzi, "at_least_once"), exactlyOnce(strimzi, "exactly_once_v2"))
	if got := outcomes(r); !slices.Contains(got, "acl-missing transactional-id shop-*") {
		t.Errorf("got %q", got)
	}
}

func TestAGapCanBeAcceptedOrIgnored(t *testing.T) {
	head := strimzi.replacing("shop.txt", "a-out", "theirs").appending(userFile, allow("Write", "topic", "theirs"))
	expectGaps(t, []gapCase{
		{"accepted", strimzi, accepting(t, strimzi, head, "1"), "", ""},
		{"ignored", strimzi, head.stating("ignore: [{rule: topic-missing, about: theirs, reason: another team}]"),
			"", "This change ignores"},
		{"the whole rule is ignored", strimzi, head.stating("ignore: [{rule: topic-missing, reason: no}]"), "topic-missing theirs", ""},
	})
}

func TestAnEditOfTheSettingsHidesNoGap(t *testing.T) {
	const edits = "This change edits or deletes the setting "
	everything := kafkaUser("admin", allow("All", "topic", "*"), allow("All", "group", "*"))
	withDev := strimzi.with("dev/all.yaml", strimzi[userFile]+allow("All", "topic", "*")+kafkaTopics(6, "a-in", "a-out", "b-in", "b-out"))
	withMail := withDev.with("mail.txt", counts("b")).appending(config.Name, "  - {id: mail, descriptions: mail.txt}\n")
	withAdmin := strimzi.with("k8s/admin.yaml", everything).appending(topicsFile, kafkaTopics(6, "b-in", "b-out"))
	unnamed := func(files tree) tree { return files.replacing(config.Name, "    cluster: k8s\n", "") }
	onlyUser := strimzi.replacing(config.Name, "k8s", userFile)
	dead := strimzi.stating("dead-letter-topic: dead").appending(topicsFile, kafkaTopics(1, "dead"))
	transactional := exactlyOnce(strimzi, "exactly_once_v2").appending(userFile, allow("Write", "transactionalId", "*"))
	moved := tree{config.Name: strings.Replace(onCluster, "k8s", "kafka", 1), "shop.txt": counts("a")}
	moved = moved.with("kafka/all.yaml", strimzi[userFile]+strimzi[topicsFile])
	inAdvance := strimzi.replacing(userFile, "Create, ", "").appending(topicsFile, kafkaTopics(6, "shop-a-changelog", "b-in", "b-out"))
	inAdvance = inAdvance.appending(userFile, allow("All", "topic", "b-*"))
	expectGaps(t, []gapCase{
		{"cluster is deleted", strimzi, unnamed(withB(strimzi)), bothOfB, edits + "“cluster”"},
		{"it names another environment", withDev, withB(withDev).replacing(config.Name, "k8s", "dev"), bothOfB, "base commit’s settings"},
		{"it drops the topics", strimzi, withB(onlyUser).appending(userFile, allow("All", "topic", "b-*")),
			"topic-missing b-in | topic-missing b-out", edits + "“cluster”"},
		{"a new application gets new defaults", withDev.defaults("cluster: k8s"), withMail.defaults("cluster: dev"),
			"topic-missing b-in | topic-missing b-out", edits + "“cluster”"},
		{"it gains a list", strimzi, strimzi.replacing(config.Name, "k8s", "[k8s, x.txt]").with("x.txt", "b-in"), "", edits + "“cluster”"},
		{"its folder moves", strimzi, moved, "", edits + "“cluster”"},
		{"the principal changes", withAdmin, withB(withAdmin).stating("principal: User:admin"),
			"acl-missing b-in | acl-missing b-out", edits + "“principal”"},
		{"the user is replaced", strimzi, strimzi.with(userFile, everything).stating("principal: User:admin"), "", edits + "“principal”"},
		{"the dead-letter topic is deleted", dead, strimzi, "topic-missing dead", edits + "“dead-letter-topic”"},
		{"the snapshot becomes a plain description", transactional, strimzi, "facts-lost | acl-missing transactional-id shop-*", ""},
		{"a new store is called unlogged", inAdvance, withB(inAdvance).stating("stores: {b: unlogged}"),
			"topic-missing shop-b-changelog", ""},
	})
}

func TestPartitionCountsComeFromTheFilesOfEachVersion(t *testing.T) {
	grown := func(files tree) tree { return files.with(topicsFile, kafkaTopics(12, "a-in", "a-out")) }
	stated := strimzi.stating("partitions: {a-in: 6}")
	changelog := func(n int) tree { return strimzi.with("k8s/changelog.yaml", kafkaTopics(n, "shop-a-changelog")) }
	unnamed := strimzi.replacing(config.Name, "    cluster: k8s\n", "")
	expectGaps(t, []gapCase{
		{"an input grows", strimzi, grown(strimzi), "partitions-changed", "has 6 partitions, and would now need 12"},
		{"a setting still has the old count", stated, grown(stated), "partitions-changed", "uses the 12 from the cluster files"},
		{"cluster is deleted too", strimzi, grown(unnamed), "partitions-changed", ""},
		{"cluster is new too", unnamed, grown(strimzi), "partitions-changed", ""},
		{"the files replace a default", unnamed.stating("partitions: 3"), strimzi.stating("partitions: 3"), "", ""},
		{"a changelog grows", changelog(6), changelog(12), "error-added", "partitions-differ"},
		{"its first manifest is right", strimzi, changelog(6), "", ""},
		{"an unused topic grows", strimzi.with("k8s/x.yaml", kafkaTopics(1, "x")), strimzi.with("k8s/x.yaml", kafkaTopics(2, "x")), "", ""},
	})
}

func TestEachSiteIsHeldToItsOwnFiles(t *testing.T) {
	all := strimzi[userFile] + allow("All", "topic", "b-*") + strimzi[topicsFile]
	base := tree{"shop.txt": counts("a"), "dev/all.yaml": all, "prod/all.yaml": all, config.Name: `applications:
  - {id: shop, site: dev, descriptions: shop.txt, cluster: dev}
  - {id: shop, site: prod, descriptions: shop.txt, cluster: prod}
`}
	head := withB(base).appending("dev/all.yaml", kafkaTopics(1, "b-in", "b-out"))
	r := check(t, base, head)
	if dev, prod := r.Applications[0], r.Applications[1]; !dev.Passes || prod.Passes {
		t.Errorf("dev passes: %v, prod passes: %v", dev.Passes, prod.Passes)
	}
	mixed := head.replacing(config.Name, "cluster: prod", "cluster: [dev, prod]")
	if _, err := tryIn(t, ".", base, mixed, ""); err == nil || !strings.Contains(err.Error(), "one environment") {
		t.Errorf("mixed environments give %v", err)
	}
}

func TestAPatternNeedsAnACLForEachTopicThatItMatches(t *testing.T) {
	reading := func(pattern string) tree { return strimzi.replacing("shop.txt", "[a-in]", pattern) }
	another := func(files tree) tree { return files.appending(topicsFile, kafkaTopics(6, "a-in2")) }
	expectGaps(t, []gapCase{
		{"a prefix", reading("a-i.*"), another(reading("a-i.*")), "acl-missing a-in2", "skips the topic silently"},
		{"another pattern", reading(`a-in\d?`), another(reading(`a-in\d?`)), "acl-missing a-in2", ""},
		{"it matches no topic", reading(`x\d`), reading(`x\d`), "", "does not know the topics that match"},
	})
}

func TestSavedOutputGetsACommand(t *testing.T) {
	base := strimzi.without(topicsFile, userFile).stating("principal: User:shop").with("k8s/topics.txt", "a-in\na-out\nb-in\n")
	for _, resource := range []string{"TOPIC, name=a-", "TOPIC, name=shop-", "GROUP, name=shop", "TOPIC, name=b-o"} {
		base = base.appending("k8s/acls.txt", "Current ACLs for resource `ResourcePattern(resourceType="+resource+
			", patternType=PREFIXED)`: \n \t(principal=User:shop, host=*, operation=ALL, permissionType=ALLOW) \n\n")
	}
	expectGaps(t, []gapCase{{"a pipeline is new", base, withB(base), "topic-missing b-out | acl-missing b-in",
		`--create --if-not-exists --topic b-out --partitions "$PARTITIONS" | ` +
			`--add --allow-principal User:shop --operation Read --topic b-in`}})
}

func TestAnEditedPartitionCountIsJudged(t *testing.T) {
	sized := func(in, out int) tree {
		return strimzi.with(topicsFile, kafkaTopics(in, "a-in")+kafkaTopics(out, "a-out"))
	}
	saved := func(count int) tree {
		described := fmt.Sprintf("Topic: a-out\tPartitionCount: %d\n", count)
		return strimzi.with(topicsFile, kafkaTopics(6, "a-in")).with("k8s/topics.txt", described)
	}
	strict := func(files tree) tree { return files.stating("fail-on: caution") }
	expectGaps(t, []gapCase{
		{"an output shrinks", strimzi, sized(6, 3), "partitions-lowered", "“a-out” changes from 6 to 3 | back to 6"},
		{"that is accepted", strimzi, accepting(t, strimzi, sized(6, 3), "1"), "", ""},
		{"an output grows", strict(strimzi), strict(sized(6, 12)), "output-resized", "another partition"},
		{"an output was created again", strict(saved(6)), strict(saved(3)), "output-resized", "from 6 to 3"},
		{"an input shrinks", strimzi, sized(3, 6), "partitions-changed | partitions-lowered", "Keep “a-in” at 6 partitions"},
		{"an input grows", strimzi, sized(12, 6), "partitions-changed", "“a-in” changes from 6 to 12 partitions | numberOfPartitions(6)"},
		{"a count is deleted", strimzi, strimzi.replacing(topicsFile, "partitions: 6", ""), "",
			"no longer show the partition count of “a-in”"},
		{"a prefix's topic shrinks", routing("24").appending(topicsFile, kafkaTopics(6, "to-a")),
			routing("24").appending(topicsFile, kafkaTopics(3, "to-a")), "partitions-lowered", ""},
	})
	for line, head := range map[int]tree{5: sized(12, 6), 10: sized(6, 3)} {
		if change := check(t, strimzi, head).Failing()[0]; change.File != topicsFile || change.Line != line {
			t.Errorf("%s is at %s:%d, want line %d of the manifests", change.Kind, change.File, change.Line, line)
		}
	}
}

// routing has a dynamic sink with the given number. Its entry in topolens.yaml has the number 24.
func routing(number string) tree {
	files := strimzi.replacing("shop.txt", "a-sink", "KSTREAM-SINK-00000000"+number, "topic: a-out", "extractor class: shop.Router")
	return files.stating(`topics-of: {KSTREAM-SINK-0000000024: "to-*"}`).appending(userFile, allow("Write", "topic", "to-*"))
}

func TestTopicsOfFollowsAShiftedNumber(t *testing.T) {
	revoked := func(files tree) tree { return files.replacing(userFile, allow("Write", "topic", "to-*"), "") }
	const lacking = "acl-missing to-*"
	named := routing("24").replacing("shop.txt", "KSTREAM-SINK-0000000024", "router")
	expectGaps(t, []gapCase{
		{"the number shifts", routing("24"), routing("25"), "", "rename the entry to KSTREAM-SINK-0000000025"},
		{"the ACL is removed too", routing("24"), revoked(routing("25")), lacking, ""},
		{"the ACL is removed later", routing("25"), revoked(routing("25")), lacking, ""},
		{"the entry is edited too", routing("24"), revoked(routing("25")).replacing(config.Name, "24", "25", "to-*", "a-out"), lacking, ""},
		{"the sink gets a name", routing("24"), named, "",
			"“KSTREAM-SINK-0000000024” of “topics-of” matches no | “router” at shop.txt:7 | topics-of: {router:"},
	})
}
