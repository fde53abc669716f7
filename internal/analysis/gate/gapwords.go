package gate

import (
	"cmp"
	"slices"
	"strings"

	"topolens/internal/analysis/provision"
	"topolens/internal/input/inventory"
	"topolens/internal/util/words"
	"topolens/topology"
)

// use is what the application does with a topic, and where.
type use struct {
	role           string
	topology, line int
	subject        topology.Key
}

// The roles of a topic, as a message names them.
const (
	inputRole       = "the input topic"
	globalRole      = "the global topic"
	outputRole      = "the output topic"
	deadLetterRole  = "the dead-letter topic"
	repartitionRole = "the repartition topic"
	changelogRole   = "the changelog topic"
	matchedRole     = "the pattern’s topic"
	otherRole       = "the topic"
)

// withoutTopic says what happens at run time, as conformance/rights has recorded it.
var withoutTopic = map[string]string{
	inputRole:      "the application stops at start-up with MissingSourceTopicException",
	globalRole:     "the application stops at start-up with StreamsException",
	outputRole:     "the application starts, but blocks at the first record for that topic, and gets TimeoutException",
	deadLetterRole: "the application starts, but blocks at the first record for that topic, and gets TimeoutException",
	matchedRole:    "the application runs, and reads nothing from it",
	otherRole:      "the application cannot read or write it",
}

func (d *demand) findUses() {
	d.uses = map[string]use{}
	if topic := d.plan.DeadLetterTopic(); topic != "" {
		d.uses[topic] = use{role: deadLetterRole}
	}
	for i, a := range d.analyses {
		for node := range a.Topology.Nodes() {
			if !node.IsPatternSource() && !node.IsDynamicSink() {
				continue
			}
			u := use{outputRole, i, node.Line, node.Key()}
			if node.IsPatternSource() {
				u.role = matchedRole
			}
			for _, name := range d.plan.TopicsOf(node) {
				d.uses[name] = u
			}
		}
		for _, topic := range a.Topics {
			u := use{outputRole, i, topic.Line(), topic.Key()}
			switch {
			case topic.IsInternal():
				u.role = repartitionRole
			case len(topic.Sources) == 0 || topic.Sources[0].IsPatternSource():
			case topic.Sources[0].SubTopology.Global:
				u.role = globalRole
			default:
				u.role = inputRole
			}
			d.uses[a.ClusterName(topic)] = u
		}
		for _, topic := range a.InternalTopics {
			if topic.Printed == nil {
				d.uses[topic.Name] = use{changelogRole, i, topic.Line, topic.Subject}
			}
		}
	}
}

// useOf returns the use of the first name that has one.
func (d *demand) useOf(names ...string) use {
	for _, name := range names {
		if u, isUsed := d.uses[name]; isUsed {
			return u
		}
	}
	return use{role: otherRole}
}

// gapAt starts a gap. It also returns the resource's name for a message.
func (d *demand) gapAt(target inventory.Target) (g gap, name string) {
	g = gap{rule: topicMissing, target: target, operations: []string{"exist"}, isCertain: true}
	switch target.Resource {
	case provision.GroupResource:
		g.About = "group " + target.Name
		return g, "the consumer group " + words.Quote(target.Name)
	case provision.TransactionalIDResource:
		g.About = "transactional-id " + target.String()
		return g, "the transactional ids that start with " + words.Quote(target.Name)
	}
	u := d.useOf(target.Name)
	g.About, _ = topology.Starred(target.String())
	g.Topics = []string{target.String()}
	g.Line = u.line
	g.topology = u.topology
	if u.subject != "" {
		g.Subjects = []topology.Key{u.subject}
	}
	if target.Prefixed {
		return g, "the topics that start with " + words.Quote(target.Name)
	}
	return g, u.role + " " + words.Quote(target.Name)
}

func (d *demand) removedManifest(target inventory.Target, removed *inventory.Manifest) gap {
	g, name := d.gapAt(target)
	g.operations = []string{"remain"}
	g.Facts = []string{"removed"}
	g.Message = "The change removes the KafkaTopic of " + name + ", which the application still uses. " +
		"It was at " + words.Quote(removed.String()) + ". When a KafkaTopic is deleted, Strimzi deletes the topic with its records."
	g.Fix = "Restore the manifest. To hand the topic to another owner, first deploy its manifest with the annotation " +
		"strimzi.io/managed: \"false\"."
	return g
}

func (d *demand) missingTopic(target inventory.Target) gap {
	g, name := d.gapAt(target)
	g.Message = "The cluster files do not have " + name + ". " + d.whyNotCreated(target.Name) +
		"If the topic does not exist, " + withoutTopic[d.useOf(target.Name).role] + "."
	g.Fix = d.howToAddTopic() + " If another team owns the topic, ignore this finding."
	g.add = d.plan.TopicText(provision.OwnTopic(target.Name), d.strimzi(d.usesManifests()))
	return g
}

// missingInternalTopic takes the answer to whether the application may create the topic. It is nil if the files have no ACLs.
func (d *demand) missingInternalTopic(target inventory.Target, topic *provision.Topic, creation *inventory.Decision) gap {
	g, name := d.gapAt(target)
	g.Message = "The cluster files do not have " + name + ". " + d.whyNotCreated(target.Name)
	g.Fix = d.howToAddTopic()
	g.add = d.plan.TopicText(*topic, d.strimzi(d.usesManifests()))
	const effect = "stops at start-up with TopicAuthorizationException."
	if creation == nil {
		g.Message += "The application’s other internal topics have manifests. If it may not create this topic, it " + effect
		g.Fix += " If the application creates its internal topics itself, set creates-topics: true."
		return g
	}
	g.isCertain = creation.Access == inventory.Denied
	g.Message += "No ACL allows " + words.Quote(d.options.Principal) + " to create it" + fromEverywhere(*creation) + ". " +
		d.whyRefused(*creation) + "Without the topic or that ACL, the application " + effect
	if d.options.CreatesTopics {
		g.Fix = d.howToAddACL(*creation)
		g.add = d.aclText(d.plan.InternalTopicsACL(), *creation)
	}
	return g
}

func (d *demand) whyNotCreated(topic string) string {
	if unmanaged := d.files.Manifests[topic]; unmanaged != nil {
		return "Strimzi does not create it, because its manifest at " + words.Quote(unmanaged.String()) +
			" has strimzi.io/managed: \"false\". "
	}
	return ""
}

func (d *demand) usesManifests() bool {
	return d.anyVersion(func(files *inventory.Inventory) bool { return len(files.Manifests) > 0 })
}

// strimzi returns the way to write a manifest, or nil for a command.
func (d *demand) strimzi(isManifest bool) *provision.Strimzi {
	if !isManifest {
		return nil
	}
	return &provision.Strimzi{Cluster: cmp.Or(d.options.StrimziCluster, d.files.StrimziCluster), API: d.files.StrimziAPI}
}

func (d *demand) howToAddTopic() string {
	if d.usesManifests() {
		return "Add the manifest below to " + d.where() + ", and apply it before you deploy."
	}
	return "Run the command below, and save the output of kafka-topics.sh again in " + d.where() + "."
}

func (d *demand) missingACL(target inventory.Target, operations []string, decision inventory.Decision) gap {
	g, name := d.gapAt(target)
	g.rule = aclMissing
	g.operations = operations
	g.Facts = operations
	g.isCertain = decision.Access == inventory.Denied
	g.Message = "The cluster files do not allow " + words.Quote(d.options.Principal) + " to " + words.List(operations) + " " + name +
		fromEverywhere(decision) + ". " + d.whyRefused(decision) + "Without that right, " + d.withoutACL(target, operations) + "."
	g.Fix = d.howToAddACL(decision)
	acl := provision.ACL{Resource: target.Resource, Name: provision.Value{Text: target.Name}, Prefixed: target.Prefixed}
	acl.Operations = operations
	if role := d.useOf(target.Name).role; d.options.CreatesTopics && (role == repartitionRole || role == changelogRole) {
		acl = d.plan.InternalTopicsACL()
	}
	g.add = d.aclText(acl, decision)
	return g
}

func fromEverywhere(decision inventory.Decision) string {
	if decision.Access == inventory.Partial {
		return " in every case"
	}
	return ""
}

func (d *demand) withoutACL(target inventory.Target, operations []string) string {
	switch role := d.useOf(target.Name).role; {
	case target.Resource == provision.GroupResource:
		return "the application stops at start-up with GroupAuthorizationException"
	case target.Resource == provision.TransactionalIDResource:
		return "the application, which uses exactly-once, stops at start-up with TransactionalIdAuthorizationException"
	case role == matchedRole:
		return "the application skips the topic silently, or stops with TopicAuthorizationException if it may describe the topic"
	case slices.Equal(operations, []string{"Delete"}):
		return "the application runs, but cannot purge the consumed records, so the topic grows without limit"
	case slices.Equal(operations, []string{"Write"}):
		return "the application stops with TopicAuthorizationException, at the latest when it writes to the topic"
	}
	return "the application stops with TopicAuthorizationException, at the latest when it reads the topic"
}

// whyRefused is blank, or a sentence and a space.
func (d *demand) whyRefused(decision inventory.Decision) string {
	principal := d.options.Principal
	acl := decision.ACL
	if acl == nil && d.files.Knows(principal) {
		return ""
	}
	if acl == nil {
		if user := d.files.UserNamed(strings.TrimPrefix(strings.TrimPrefix(principal, "User:"), "CN=")); user != nil {
			return "Because of its authentication type, the KafkaUser at " + words.Quote(user.String()) + " is " +
				words.Quote(user.Principal) + ". "
		}
		return "The files have no KafkaUser and no ACL for that principal. "
	}
	verb := " allows only "
	if acl.Denies {
		verb = " denies "
	}
	host := ""
	if acl.Host != "*" {
		host = " from the host " + words.Quote(acl.Host)
	}
	return "The ACL at " + words.Quote(acl.Place.String()) + verb + acl.Operation + " on " + words.Quote(acl.Target.String()) + host + ". "
}

func (d *demand) grantsByCommand() bool {
	return d.files.HasACLOutput && d.files.Users[d.options.Principal] == nil
}

func (d *demand) howToAddACL(decision inventory.Decision) string {
	switch user := d.files.Users[d.options.Principal]; {
	case decision.Access == inventory.Partial:
		return "Check that the ACL fits every host and name that the application uses. If it does, ignore this finding."
	case decision.ACL != nil:
		return "Remove or narrow the ACL that denies it, because such an ACL wins over every ACL that allows it."
	case user != nil:
		return "Add the ACL below to spec.authorization.acls of the KafkaUser at " + words.Quote(user.String()) +
			", and apply it before you deploy."
	case d.grantsByCommand():
		return "Run the command below, and save the output of kafka-acls.sh --list again in " + d.where() + "."
	}
	return "Correct “principal” in topolens.yaml, or add a KafkaUser with the ACL below to " + d.where() + ". " +
		"The command topolens provision --format strimzi writes the whole KafkaUser."
}

func (d *demand) aclText(acl provision.ACL, decision inventory.Decision) string {
	if decision.ACL != nil {
		return ""
	}
	return d.plan.ACLText(acl, d.strimzi(!d.grantsByCommand()))
}
