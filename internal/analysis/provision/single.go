package provision

import (
	"cmp"
	"strings"

	"topolens/internal/util/words"
	"topolens/topology"
)

// This file serves the check, which finds the topics and ACLs of a plan that a cluster lacks, and prints each of them alone.

// Strimzi says how the user's manifests are written. A blank field is unknown.
type Strimzi struct {
	Cluster, API string
}

// OwnTopic is a topic that the user creates, such as an input. Its partition count is the user's choice.
func OwnTopic(name string) Topic {
	return Topic{Name: name, Partitions: Value{Question: &Question{Variable: "PARTITIONS"}}}
}

// DeadLetterTopic is blank if the application has none.
func (p *Plan) DeadLetterTopic() string { return p.options.DeadLetterTopic }

// HasKnownTopics reports whether a pattern source matches exactly one name, or exactly one prefix.
func HasKnownTopics(source *topology.Node) bool { return topicsOfPattern(source.Pattern) != "" }

// TopicsOf lists the names and prefixes that the plan uses for a pattern source or a dynamic sink.
func (p *Plan) TopicsOf(node *topology.Node) (names []string) {
	for topic := range strings.SplitSeq(cmp.Or(p.options.TopicsOf[node.Name], topicsOfPattern(node.Pattern)), ",") {
		names = append(names, strings.TrimSuffix(strings.TrimSpace(topic), "*"))
	}
	return words.WithoutBlanks(names)
}

// InternalTopicsACL is the ACL of an application that creates its internal topics itself.
func (p *Plan) InternalTopicsACL() ACL {
	return ACL{TopicResource, text(p.prefix()), true, []string{create, read, write, purge}}
}

const withBroker = ` --bootstrap-server "$BOOTSTRAP_SERVER"`

// TopicText writes one topic as a manifest, or as a command if strimzi is nil.
func (p *Plan) TopicText(topic Topic, strimzi *Strimzi) string {
	w := &writer{Plan: p}
	w.addOpenQuestions(topic.Partitions)
	for _, config := range topic.Config {
		w.addOpenQuestions(config.Value)
	}
	if strimzi == nil {
		w.createTopic("kafka-topics.sh"+withBroker, topic)
	} else {
		cluster := textOr(strimzi.Cluster, Question{Variable: "STRIMZI_CLUSTER"})
		w.strimziTopic(cmp.Or(strimzi.API, strimziAPI), cluster, topic)
	}
	for _, q := range w.open {
		if q.Ask != "" {
			w.comment(q.Variable + ": " + q.Ask)
		}
	}
	return strings.TrimSpace(w.out.String())
}

// ACLText writes one ACL as an entry of a KafkaUser, or as a command if strimzi is nil.
func (p *Plan) ACLText(acl ACL, strimzi *Strimzi) string {
	w := &writer{Plan: p}
	if strimzi == nil {
		w.addACL("kafka-acls.sh"+withBroker, p.principal(), acl)
	} else {
		w.strimziACL("", acl)
	}
	return strings.TrimSpace(w.out.String())
}
