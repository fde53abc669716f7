package provision

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Resource is the type of resource that an ACL applies to, by its name in Kafka.
type Resource string

// The resources that an application needs.
const (
	TopicResource           Resource = "Topic"
	GroupResource           Resource = "Group"
	TransactionalIDResource Resource = "TransactionalID"
)

// Each of these operations implies Describe.
const (
	create = "Create"
	read   = "Read"
	write  = "Write"
	purge  = "Delete" // to delete the consumed records of a repartition topic
)

// ACL allows operations on one resource, or on all resources with a prefix.
type ACL struct {
	Resource   Resource
	Name       Value
	Prefixed   bool
	Operations []string
}

// Permission is one operation on one topic, on many topics, or on the group.
type Permission struct {
	Text       string // such as "Read on orders"
	Topic      string // blank for the group, and if CoversMany is true
	CoversMany bool   // true for a prefix, a pattern or a dynamic sink

	operation string // blank for the group
}

// IsRead reports whether the permission allows reading topics.
func (p Permission) IsRead() bool { return p.operation == read }

// IsWrite reports whether the permission allows writing topics.
func (p Permission) IsWrite() bool { return p.operation == write }

// Permissions lists the permissions that the topology needs. They are the same for both group protocols.
func Permissions(a *analyzer.Analysis) (all []Permission) {
	p := &Plan{asked: map[string]*Question{}}
	_ = p.addACLs(a) // fails only on an invalid topic name, which a rule reports
	for _, acl := range p.ACLs {
		name := acl.Name.Text
		topic := ""
		switch {
		case acl.Name.Question != nil:
			name = acl.Name.Question.about
		case acl.Prefixed:
			name += "*"
		default:
			topic = name
		}
		for _, operation := range acl.Operations {
			all = append(all, Permission{Text: operation + " on " + name, Topic: topic, CoversMany: acl.Prefixed, operation: operation})
		}
	}
	return append(all, Permission{Text: read + " on the group " + a.ApplicationID})
}

func (p *Plan) addACLs(a *analyzer.Analysis) error {
	for _, topic := range a.Topics {
		if topic.Name == "*" {
			return errors.New("a topic is named *, and an ACL with that name would allow access to every topic")
		}
		if topic.IsInternal() && p.options.CreatesTopics {
			continue
		}
		var operations []string
		if len(topic.Sources) > 0 {
			operations = append(operations, read)
		}
		if len(topic.Sinks) > 0 {
			operations = append(operations, write)
		}
		if topic.IsInternal() {
			operations = append(operations, purge)
		}
		p.ACLs = append(p.ACLs, ACL{TopicResource, text(a.ClusterName(topic)), false, operations})
	}
	for _, topic := range a.InternalTopics {
		if topic.Kind == analyzer.Changelog && !p.options.CreatesTopics {
			p.ACLs = append(p.ACLs, ACL{TopicResource, text(topic.Name), false, []string{read, write}})
		}
	}
	for node := range a.Topology.Nodes() {
		if node.IsPatternSource() || node.IsDynamicSink() {
			if err := p.addUnnamedTopics(node); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Plan) addUnnamedTopics(node *topology.Node) error {
	operation := write
	verb := "writes"
	about := "the topics of a dynamic sink"
	if node.Kind == topology.Source {
		operation = read
		verb = "reads"
		about = "the topics that match " + cmp.Or(node.Pattern, "a pattern")
	}
	topics := p.options.TopicsOf[node.Name]
	if topics == "" {
		topics = topicsOfPattern(node.Pattern)
	}
	if topics == "" {
		prefix := p.ask("topics of "+node.Name, Question{
			Variable: "TOPIC_PREFIX", Flag: "--topics-of NODE=TOPIC,PREFIX*", about: about,
			Ask: "What is the common prefix of the topics that " + words.Quote(node.Name) + " " + verb + "?",
		})
		p.ACLs = append(p.ACLs, ACL{TopicResource, prefix, true, []string{operation}})
		return nil
	}
	for topic := range strings.SplitSeq(topics, ",") {
		name, prefixed := strings.CutSuffix(strings.TrimSpace(topic), "*")
		if name == "" || !topology.HasOnlyNameChars(name) {
			return errors.New(words.Quote(topic) + " is not a topic name, or a prefix followed by *")
		}
		p.ACLs = append(p.ACLs, ACL{TopicResource, text(name), prefixed, []string{operation}})
	}
	return nil
}

var literalPattern = regexp.MustCompile(`^\^?((?:[\w-]|\\[.-])+)(\.\*)?\$?$`)

// topicsOfPattern returns the topic or "prefix*" that covers exactly what the pattern matches. It returns "" if there is none.
func topicsOfPattern(pattern string) string {
	match := literalPattern.FindStringSubmatch(pattern)
	if match == nil {
		return ""
	}
	return strings.ReplaceAll(match[1], `\`, "") + strings.TrimPrefix(match[2], ".")
}

// addApplicationACLs adds the ACLs that do not depend on a topology, and merges ACLs on the same resource.
func (p *Plan) addApplicationACLs() {
	if p.options.CreatesTopics {
		p.ACLs = append(p.ACLs, p.InternalTopicsACL())
	}
	if topic := p.options.DeadLetterTopic; topic != "" {
		p.ACLs = append(p.ACLs, ACL{TopicResource, text(topic), false, []string{write}})
	}
	p.ACLs = append(p.ACLs, ACL{GroupResource, text(p.ApplicationID), false, []string{read}})
	if p.options.ExactlyOnce {
		p.ACLs = append(p.ACLs, ACL{TransactionalIDResource, text(p.ApplicationID + "-"), true, []string{write}})
	}
	type target struct {
		Resource
		Value
		bool
	}
	var merged []ACL
	at := map[target]int{}
	for _, acl := range p.ACLs {
		key := target{acl.Resource, acl.Name, acl.Prefixed}
		first, seen := at[key]
		if !seen {
			at[key] = len(merged)
			merged = append(merged, acl)
			continue
		}
		for _, operation := range acl.Operations {
			if !slices.Contains(merged[first].Operations, operation) {
				merged[first].Operations = append(merged[first].Operations, operation)
			}
		}
	}
	p.ACLs = merged
}
