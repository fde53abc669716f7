package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/internal/util/words"
	"topolens/topology"
)

const strimziGroup = "kafka.strimzi.io/"

const renderIt = "Topolens cannot read a template; render it, for example with helm template, and name the result under “cluster”"

var (
	// mentionsManifest is true for the declaration of a kind, but not for a comment in the values of a Helm chart.
	mentionsManifest = regexp.MustCompile(`(?m)^[^#\n]*\bkind\\?["']?[ \t]*:\s*["']?Kafka(Topic|User)(List)?\b`)
	templateSign     = regexp.MustCompile(`\{\{|\{%|\$\{|\$\(|\$[A-Z_]{2}|<%|#@|<[A-Z][A-Z_\d]*>`)
	apiVersion       = regexp.MustCompile(`^kafka\.strimzi\.io/v\w+$`)
	changesNames     = regexp.MustCompile(`(?m)^name(Prefix|Suffix):`)
)

// header is the part that every Kubernetes resource has. Other kinds may have any content, so they are decoded no further.
type header struct {
	APIVersion string    `yaml:"apiVersion"`
	Kind       string    `yaml:"kind"`
	Items      yaml.Node `yaml:"items"`
}

type resource struct {
	APIVersion string `yaml:"apiVersion"`
	Metadata   struct {
		Name   string
		Labels struct {
			Cluster string `yaml:"strimzi.io/cluster"`
		}
		Annotations struct {
			Managed string `yaml:"strimzi.io/managed"`
		}
	}
	Spec struct {
		TopicName  string `yaml:"topicName"`
		Partitions valueAt
		Config     map[string]yaml.Node

		Authentication struct{ Type string }
		Authorization  struct{ ACLs []yaml.Node }
	}
}

type aclRule struct {
	Resource struct {
		Type, Name  string
		PatternType string `yaml:"patternType"`
	}
	Type, Host, Operation string
	Operations            []string
}

var (
	strimziResources = map[string]provision.Resource{
		"topic":           provision.TopicResource,
		"group":           provision.GroupResource,
		"transactionalId": provision.TransactionalIDResource,
		"cluster":         Cluster,
	}
	operations = []string{
		"Read", "Write", create, "Delete", "Alter", describeIt, "ClusterAction", "AlterConfigs", "DescribeConfigs", "IdempotentWrite", all,
	}
)

// checkKustomization refuses a kustomization.yaml that changes the manifests, because they then do not say what the cluster gets.
func checkKustomization(text string) error {
	if mentionsManifest.MatchString(text) || changesNames.MatchString(text) {
		return errors.New("this file patches or renames manifests, and Topolens does not run Kustomize; " +
			"name the output of kustomize build under “cluster”")
	}
	return nil
}

// readManifests reads YAML documents, or JSON.
func (c *contents) readManifests(text string) error {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err == nil:
			err = c.readNode(document.Content[0])
		}
		if err != nil {
			return explained(err, text)
		}
	}
}

var wrongType = regexp.MustCompile(`cannot unmarshal !!\w+ .*`)

// explained names a template as the cause, if the file has the signs of one.
func explained(err error, text string) error {
	message := strings.NewReplacer("yaml: unmarshal errors:\n  ", "", "yaml: ", "").Replace(err.Error())
	message, _, _ = strings.Cut(message, "\n")
	message = wrongType.ReplaceAllString(message, "the value does not have the type that Strimzi expects here")
	if at := templateSign.FindStringIndex(text); at != nil {
		line := 1 + strings.Count(text[:at[0]], "\n")
		return fmt.Errorf("%s\nline %d has %s: %s", message, line, words.Quote(text[at[0]:at[1]]), renderIt)
	}
	return errors.New(message)
}

func (c *contents) readNode(node *yaml.Node) error {
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			if err := c.readNode(item); err != nil {
				return err
			}
		}
	}
	if node.Kind != yaml.MappingNode {
		return nil
	}
	var h header
	if err := node.Decode(&h); err != nil {
		return err
	}
	switch {
	case strings.HasSuffix(h.Kind, "List"):
		return c.readNode(&h.Items)
	case h.Kind != "KafkaTopic" && h.Kind != "KafkaUser":
		return nil
	case strings.HasPrefix(h.APIVersion, strimziGroup) && !apiVersion.MatchString(h.APIVersion), h.APIVersion == "":
		return fmt.Errorf("line %d: the %s needs an apiVersion, such as kafka.strimzi.io/v1", node.Line, h.Kind)
	case !strings.HasPrefix(h.APIVersion, strimziGroup):
		return fmt.Errorf("line %d: this %s is of %s, and Topolens reads only Strimzi's; "+
			"name the saved output of kafka-topics.sh and kafka-acls.sh instead", node.Line, h.Kind, words.Quote(h.APIVersion))
	}
	var r resource
	if err := node.Decode(&r); err != nil {
		return err
	}
	at := Place{c.file, node.Line}
	switch {
	case r.Metadata.Name == "":
		return fmt.Errorf("line %d: the %s has no metadata.name", node.Line, h.Kind)
	case h.Kind == "KafkaTopic":
		return atLine(node, c.addManifest(at, &r))
	}
	return cmp.Or(atLine(node, checkRendered(r.Metadata.Name)), c.addUser(at, &r))
}

// valueAt is a value and its line.
type valueAt struct {
	text string
	line int
}

func (v *valueAt) UnmarshalYAML(node *yaml.Node) error {
	v.line = node.Line
	return node.Decode(&v.text)
}

func atLine(node *yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", node.Line, err)
}

func checkRendered(values ...string) error {
	if at := slices.IndexFunc(values, templateSign.MatchString); at >= 0 {
		return fmt.Errorf("the value %s is a placeholder", words.Quote(values[at]))
	}
	return nil
}

func (c *contents) addManifest(at Place, r *resource) (err error) {
	m := &Manifest{
		Place:     at,
		IsManaged: !strings.EqualFold(r.Metadata.Annotations.Managed, "false"),
		topic:     cmp.Or(r.Spec.TopicName, r.Metadata.Name),
		cluster:   r.Metadata.Labels.Cluster,
		api:       r.APIVersion,
		countLine: r.Spec.Partitions.line,
	}
	if !topology.IsTopicName(m.topic) {
		return fmt.Errorf("%s is not a valid topic name", words.Quote(m.topic))
	}
	if r.Spec.Partitions.text != "" {
		m.Partitions, err = analyzer.ParseCount(r.Spec.Partitions.text)
		if err != nil {
			return fmt.Errorf("spec.partitions is %s, but %w", words.Quote(r.Spec.Partitions.text), err)
		}
	}
	m.Config = map[string]string{}
	for name, value := range r.Spec.Config {
		values := []string{value.Value}
		for _, item := range value.Content {
			values = append(values, item.Value)
		}
		m.Config[name] = strings.Join(words.WithoutBlanks(values), ",")
	}
	c.manifests = append(c.manifests, m)
	return checkRendered(r.Metadata.Annotations.Managed)
}

func principalOf(user string, hasCertificate bool) string {
	if hasCertificate {
		return "User:CN=" + user
	}
	return "User:" + user
}

func (c *contents) addUser(at Place, r *resource) error {
	user := &User{Place: at, Name: r.Metadata.Name, cluster: r.Metadata.Labels.Cluster}
	authentication := r.Spec.Authentication.Type
	if authentication != "" && !slices.Contains(provision.StrimziAuthentications, authentication) {
		return fmt.Errorf("line %d: Topolens does not know the authentication type %s, so it does not know the user's principal",
			at.Line, words.Quote(authentication))
	}
	user.Principal = principalOf(user.Name, strings.HasPrefix(authentication, "tls"))
	for _, node := range r.Spec.Authorization.ACLs {
		var rule aclRule
		if err := node.Decode(&rule); err != nil {
			return err
		}
		if err := user.addRule(Place{c.file, node.Line}, rule); err != nil {
			return atLine(&node, err)
		}
	}
	c.users = append(c.users, user)
	return nil
}

// addRule refuses what Strimzi refuses, because the user would then get none of its ACLs.
func (u *User) addRule(at Place, rule aclRule) error {
	target := Target{strimziResources[rule.Resource.Type], rule.Resource.Name, rule.Resource.PatternType == "prefix"}
	if target.Resource == Cluster {
		target = Target{Cluster, ClusterName, false}
	}
	named := words.WithoutBlanks(append(rule.Operations, rule.Operation))
	isUnknown := func(operation string) bool { return !slices.Contains(operations, operation) }
	switch {
	case target.Resource == "":
		return choose("resource.type", rule.Resource.Type, "topic", "group", "transactionalId", "cluster")
	case !slices.Contains([]string{"", "literal", "prefix"}, rule.Resource.PatternType):
		return choose("patternType", rule.Resource.PatternType, "literal", "prefix")
	case !slices.Contains([]string{"", "allow", "deny"}, rule.Type):
		return choose("type", rule.Type, "allow", "deny")
	case target.Name == "":
		return errors.New("the ACL has no resource.name")
	case len(named) == 0:
		return errors.New("the ACL has no operations")
	case rule.Operation != "" && len(rule.Operations) > 0:
		return errors.New("the ACL has both operation and operations; put all operations in the list")
	case slices.ContainsFunc(named, isUnknown):
		return choose("operation", named[slices.IndexFunc(named, isUnknown)], operations...)
	}
	for _, operation := range named {
		u.acls = append(u.acls, &ACL{at, aclKey{u.Principal, target}, operation, cmp.Or(rule.Host, wildcard), rule.Type == "deny"})
	}
	return checkRendered(target.Name, rule.Host)
}

func choose(key, value string, choices ...string) error {
	return fmt.Errorf("the ACL's %s is %s, but Strimzi allows only %s", key, words.Quote(value), strings.Join(choices, ", "))
}
