package inventory

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"topolens/describe"
	"topolens/internal/analysis/provision"
	"topolens/internal/input"
)

var (
	aclHeading = regexp.MustCompile(
		"Current ACLs for resource `ResourcePattern\\(resourceType=(\\w+), name=(.+), patternType=(LITERAL|PREFIXED)\\)`")
	aclEntry = regexp.MustCompile(`\(principal=(.+), host=(\S+), operation=(\w+), permissionType=(ALLOW|DENY)\)`)

	printedResources = map[string]provision.Resource{
		"TOPIC":            provision.TopicResource,
		"GROUP":            provision.GroupResource,
		"TRANSACTIONAL_ID": provision.TransactionalIDResource,
		"CLUSTER":          Cluster,
	}
)

// readToolOutput reads the output of kafka-topics.sh and of kafka-acls.sh. One file may have the output of several commands.
func (c *contents) readToolOutput(text string) (err error) {
	text = strings.ReplaceAll(text, "\u00a0", " ") // as in text that was copied from a chat
	if strings.Contains(text, "PartitionCount:") {
		c.described, err = describe.ReadTopics(text)
		if err != nil {
			return err
		}
	}
	c.readNames(text)
	return c.readACLs(text)
}

// readNames takes a word on its own line for a topic, unless the file also has text that is no output of Kafka's tools.
// In such a file, only the command kafka-topics.sh --list shows where the names are.
func (c *contents) readNames(text string) {
	for line := range strings.Lines(text) {
		_, isName := input.TopicRow(line)
		isKnown := input.ContainsAny(line, "kafka-topics", "kafka-acls", "ACLs for ", "(principal=", "Topic: ", "] WARN", "SLF4J", "```")
		if !isName && !isKnown && strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			text = input.AfterListCommand(text)
			break
		}
	}
	for line := range strings.Lines(text) {
		if name, isName := input.TopicRow(line); isName && !strings.Contains(line, "marked for deletion") {
			c.names = append(c.names, name)
		}
	}
}

// readACLs fails on a damaged line, because that line may be an ACL that denies something.
func (c *contents) readACLs(text string) error {
	if !input.ContainsAny(text, "ResourcePattern(", "(principal=") {
		return nil
	}
	var target *Target
	number := 0
	for line := range strings.Lines(text) {
		number++
		heading, entry := aclHeading.FindStringSubmatch(line), aclEntry.FindStringSubmatch(line)
		switch {
		case heading != nil && entry == nil:
			target = &Target{printedResources[heading[1]], heading[2], heading[3] == "PREFIXED"}
			if target.Resource == "" {
				target.Resource = provision.Resource(heading[1])
			}
		case heading == nil && entry != nil && target != nil && strings.Count(line, "(principal=") == 1:
			acl := &ACL{Place{c.file, number}, aclKey{entry[1], *target}, operationNamed(entry[3]), entry[2], entry[4] == "DENY"}
			c.acls = append(c.acls, acl)
		case input.ContainsAny(line, "ACLs for resource", "ResourcePattern(", "principal=", "permissionType="):
			return fmt.Errorf("line %d: this is no complete line of kafka-acls.sh --list; "+
				"redirect the output of that command to a file, so that no line is wrapped or truncated", number)
		}
	}
	return nil
}

// operationNamed turns DESCRIBE_CONFIGS into DescribeConfigs. It keeps an operation that Strimzi does not have.
func operationNamed(printed string) string {
	bare := strings.ReplaceAll(printed, "_", "")
	if at := slices.IndexFunc(operations, func(operation string) bool { return strings.EqualFold(operation, bare) }); at >= 0 {
		return operations[at]
	}
	return printed
}
