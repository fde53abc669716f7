package provision

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"strconv"
	"strings"
)

// strimziAPI is the API version of Strimzi 0.49 and later. Older releases accept the same resources as v1beta2.
const strimziAPI = "kafka.strimzi.io/v1"

var strimziResources = map[Resource]string{TopicResource: "topic", GroupResource: "group", TransactionalIDResource: "transactionalId"}

// placeholder returns a text that is invalid as a label, a resource name, a number and a topic config.
// Kubernetes or the broker therefore rejects a file with an unanswered question.
func placeholder(q *Question) string { return "<" + q.Variable + ">" }

// yamlValue quotes a value. Go's escapes are a subset of YAML's.
func yamlValue(v Value) string {
	if v.Question != nil {
		return strconv.Quote(placeholder(v.Question))
	}
	return strconv.Quote(v.Text)
}

// aclName puts a placeholder in a list to make the file invalid, because any text is a valid name in an ACL.
func aclName(v Value) string {
	if v.Question != nil {
		return "[" + placeholder(v.Question) + "] # replace the brackets too"
	}
	return yamlValue(v)
}

func textOr(given string, q Question) Value {
	if given == "" {
		return Value{Question: &q}
	}
	return text(given)
}

func (w *writer) strimzi() {
	name, _ := w.options.strimziUser()
	cluster := textOr(w.options.StrimziCluster, Question{
		Variable: "STRIMZI_CLUSTER",
		Ask:      "What is the name of your cluster's Kafka resource in Strimzi?",
		Flag:     "--strimzi-cluster",
	})
	user := textOr(name, Question{
		Variable: "USER",
		Ask:      "What is the name of the application's KafkaUser? It is NAME in the principal User:NAME or User:CN=NAME.",
		Flag:     "--principal",
	})
	authentication := textOr(w.options.StrimziAuthentication, Question{
		Variable: "AUTHENTICATION",
		Flag:     "--strimzi-authentication",
		Ask: "How does the KafkaUser log in? For User:NAME, answer scram-sha-512; if you use OAuth, remove the authentication block. " +
			"For User:CN=NAME, answer tls, or tls-external if Strimzi does not issue the certificate.",
	})
	w.header(cluster, user, authentication)
	if len(w.open) > 0 {
		w.comment("Replace each of these placeholders before you apply the file:")
	}
	for _, q := range w.open {
		w.comment(placeholder(q) + ": " + q.Ask)
	}
	for _, topic := range w.Topics {
		w.strimziTopic(strimziAPI, cluster, topic)
	}

	w.strimziResource(strimziAPI, "KafkaUser", user, cluster)
	w.line(`  # The User Operator makes the user match this resource. It removes the ACLs
  # and quotas that are not listed here. It also deletes a SCRAM password that
  # you set by hand, or replaces the password if the type is scram-sha-512.
  # To keep your password, use the type scram-sha-512, put the password in a
  # Secret, and name that Secret in authentication.password.valueFrom.`)
	if authentication.Text != noAuthentication {
		w.line("  authentication:\n    type: %s", yamlValue(authentication))
	}
	w.line("  authorization:\n    type: simple\n    acls:")
	for _, acl := range w.ACLs {
		w.strimziACL("      ", acl)
	}
	w.resetAsComment("wait until the Topic Operator has created them")
}

func (w *writer) strimziResource(api, kind string, name, cluster Value) {
	w.line("---\napiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n  labels:\n    strimzi.io/cluster: %s\nspec:",
		api, kind, yamlValue(name), yamlValue(cluster))
}

func (w *writer) strimziTopic(api string, cluster Value, topic Topic) {
	w.strimziResource(api, "KafkaTopic", text(identifier(topic.Name, "-")), cluster)
	partitions := topic.Partitions.Text
	if topic.Partitions.Question != nil {
		partitions = placeholder(topic.Partitions.Question) // not quoted, as the answer is a number
	}
	w.line("  topicName: %q\n  partitions: %s", topic.Name, partitions)
	if w.replicas > 0 {
		w.line("  replicas: %d", w.replicas)
	}
	if len(topic.Config) > 0 {
		w.line("  config:")
	}
	for _, config := range topic.Config {
		w.line("    %s: %s", config.Name, yamlValue(config.Value))
	}
}

func (w *writer) strimziACL(indent string, acl ACL) {
	pattern := "literal"
	if acl.Prefixed {
		pattern = "prefix"
	}
	w.line("%s- resource:", indent)
	w.line("%s    type: %s", indent, strimziResources[acl.Resource])
	w.line("%s    name: %s", indent, aclName(acl.Name))
	w.line("%s    patternType: %s", indent, pattern)
	w.line("%s  operations: [%s]", indent, strings.Join(acl.Operations, ", "))
}

const noAuthentication = "none"

// StrimziAuthentications lists the values of Options.StrimziAuthentication.
var StrimziAuthentications = []string{"scram-sha-512", "tls", "tls-external", noAuthentication}

var kubernetesName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)

// strimziUser returns the name of the KafkaUser for the principal, and whether the principal comes from a certificate.
func (o Options) strimziUser() (name string, certified bool) {
	return strings.CutPrefix(strings.TrimPrefix(o.Principal, "User:"), "CN=")
}

func (o Options) checkStrimzi() error {
	const longestName, longestLabel = 253, 63
	name, certified := o.strimziUser()
	switch kind := o.StrimziAuthentication; {
	case o.StrimziCluster != "" && (!kubernetesName.MatchString(o.StrimziCluster) || len(o.StrimziCluster) > longestLabel):
		return fmt.Errorf("%q cannot be the name of a Kafka resource: use up to %d lower-case letters, digits, hyphens and dots",
			o.StrimziCluster, longestLabel)
	case o.Principal == "":
		return nil
	case !strings.HasPrefix(o.Principal, "User:") || !kubernetesName.MatchString(name) || len(name) > longestName:
		return fmt.Errorf("a KafkaUser cannot have the principal %q: Strimzi uses User:NAME or User:CN=NAME, with NAME in lower case; "+
			"the shell and Terraform formats accept any principal", o.Principal)
	case kind != "" && certified != strings.HasPrefix(kind, "tls"):
		return fmt.Errorf("the principal %q does not match the authentication type %s: "+
			"Strimzi uses User:CN=NAME for tls and tls-external, and User:NAME for the other types", o.Principal, kind)
	}
	return nil
}

var notAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)

// identifier turns a name into a valid Kubernetes or Terraform name. A name that had to change gets a hash, to keep it unique.
func identifier(name, separator string) string {
	const longest = 63
	id := strings.Trim(notAlphanumeric.ReplaceAllString(strings.ToLower(name), "-"), "-")
	if id != name || len(id) > longest {
		hash := fnv.New32a()
		hash.Write([]byte(name))
		id = strings.TrimLeft(fmt.Sprintf("%s-%08x", id[:min(len(id), longest-9)], hash.Sum32()), "-")
	}
	return strings.ReplaceAll(id, "-", separator)
}
