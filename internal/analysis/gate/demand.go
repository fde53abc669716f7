package gate

import (
	"maps"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/provision"
	"topolens/internal/input/inventory"
	"topolens/internal/util/words"
	"topolens/topology"
	"topolens/workspace"
)

// demand holds one version of an application to the files of one cluster.
type demand struct {
	record   *workspace.Application
	analyses []*analyzer.Analysis
	options  provision.Options
	files    *inventory.Inventory
	// earlier and later are the files of the other version, or nil. If they have topics or ACLs, then files is expected to have them too.
	earlier, later *inventory.Inventory
	// paths name the cluster files in messages, and descriptions has the file of each analysis.
	paths, descriptions []string

	plan *provision.Plan
	uses map[string]use // by the name of the topic on the cluster
	// declaresInternalTopics is true if an internal topic has a manifest, so that the team seems to create these topics in advance.
	declaresInternalTopics bool
	// unchecked says what the files cannot show.
	unchecked []remark
}

// gap is one topic, or the operations on one resource, that the files lack.
type gap struct {
	finding.Finding
	rule       *finding.Rule
	target     inventory.Target
	operations []string
	// isCertain is false if the answer depends on something that the files do not show.
	isCertain bool
	topology  int
	add       string
}

type gapKey struct {
	rule      *finding.Rule
	target    inventory.Target
	operation string
	isCertain bool
}

func (g gap) addTo(set map[gapKey]bool) {
	for _, operation := range g.operations {
		set[gapKey{g.rule, g.target, operation, g.isCertain}] = true
		set[gapKey{g.rule, g.target, operation, false}] = true
	}
}

func (g gap) isIn(set map[gapKey]bool) bool {
	return !slices.ContainsFunc(g.operations, func(operation string) bool { return !set[gapKey{g.rule, g.target, operation, g.isCertain}] })
}

func (d *demand) anyVersion(has func(*inventory.Inventory) bool) bool {
	return has(d.files) || d.earlier != nil && has(d.earlier) || d.later != nil && has(d.later)
}

func (d *demand) checksTopics() bool { return d.anyVersion((*inventory.Inventory).HasTopics) }

func (d *demand) checksACLs() bool {
	return d.options.Principal != "" && d.anyVersion((*inventory.Inventory).HasACLs)
}

func (d *demand) skip(severity finding.Severity, text, fix string) {
	d.unchecked = append(d.unchecked, remark{clusterNotChecked, severity, text, fix})
}

// gaps lists the missing topics, and then the missing ACLs.
func (d *demand) gaps() []gap {
	if err := d.makePlan(); err != nil {
		d.skip(finding.Warning, "No topic or ACL was checked, because "+err.Error(), "Fix this first.")
		return nil
	}
	d.findUses()
	d.noteUnknowns()
	var topics, acls []gap
	internal := map[string]*provision.Topic{}
	for i, topic := range d.plan.Topics {
		internal[topic.Name] = &d.plan.Topics[i]
		d.declaresInternalTopics = d.declaresInternalTopics || d.hasManifest(topic.Name)
	}
	isSeen := map[string]bool{}
	checkTopic := func(name string) {
		if !isSeen[name] {
			topics = append(topics, d.topicGap(name, internal[name])...)
		}
		isSeen[name] = true
	}
	for _, acl := range d.plan.ACLs {
		if acl.Name.Question != nil {
			continue
		}
		target := inventory.Target{Resource: acl.Resource, Name: acl.Name.Text, Prefixed: acl.Prefixed}
		if target.Resource == provision.TopicResource && !target.Prefixed {
			checkTopic(target.Name)
		}
		if d.checksACLs() {
			acls = append(acls, d.aclGaps(target, acl.Operations)...)
		}
	}
	// A client outside the topologies may log in as another user, so only its topics are checked.
	for _, name := range slices.Concat(d.record.Reads, d.record.Writes) {
		if topology.IsTopicName(name) {
			checkTopic(name)
		}
	}
	return append(topics, acls...)
}

// makePlan asks for each internal topic by name, because the files may allow it in any way.
// A pattern that is no prefix stands for the topics in the files that match it.
func (d *demand) makePlan() (err error) {
	if len(d.analyses) == 0 {
		d.plan = &provision.Plan{ApplicationID: d.record.ID}
		return nil
	}
	options := d.options
	options.CreatesTopics = false
	options.TopicsOf = map[string]string{}
	for _, a := range d.analyses {
		for node := range a.Topology.Nodes() {
			if node.IsPatternSource() && !provision.HasKnownTopics(node) {
				options.TopicsOf[node.Name] = strings.Join(d.files.Matching(node), ",")
			}
		}
	}
	maps.Copy(options.TopicsOf, d.options.TopicsOf)
	d.plan, err = provision.New(d.analyses, options)
	return err
}

func (d *demand) noteUnknowns() {
	if !d.checksTopics() {
		d.skip(finding.Warning, "No topic was checked, because the cluster files have none.",
			"Add your KafkaTopic manifests, or the output of kafka-topics.sh --describe, under “cluster”.")
	}
	const createsTopics = ", and it is not known whether the application may create its internal topics."
	switch hasACLs := d.anyVersion((*inventory.Inventory).HasACLs); {
	case len(d.analyses) == 0:
	case hasACLs && d.options.Principal == "":
		d.skip(finding.Warning, "No ACL was checked, because “principal” is not set and no KafkaUser has the application’s id as its name.",
			"Set the principal in topolens.yaml, such as principal: User:shop.")
	case !hasACLs && d.options.Principal != "":
		d.skip(finding.Warning, "The cluster files have no ACL, so no ACL was checked"+createsTopics,
			"Add the KafkaUser with its ACLs, or the output of kafka-acls.sh --list, under “cluster”.")
	case !hasACLs:
		d.skip(finding.Info, "The cluster files have no ACL, so no ACL was checked"+createsTopics,
			"If the cluster uses ACLs, add the KafkaUser, or the output of kafka-acls.sh --list, under “cluster”.")
	}
	d.noteOpenNodes()
}

// topicGap returns one gap or none. internal is nil for a topic that Kafka Streams does not create.
func (d *demand) topicGap(name string, internal *provision.Topic) []gap {
	target := inventory.Target{Resource: provision.TopicResource, Name: name}
	if d.earlier != nil && d.files.Manifests[name] == nil {
		if removed := d.earlier.Manifests[name]; removed != nil && removed.IsManaged {
			return []gap{d.removedManifest(target, removed)}
		}
	}
	if _, exists := d.files.Topics[name]; exists {
		return nil
	}
	switch {
	case internal == nil && d.checksTopics():
		return []gap{d.missingTopic(target)}
	case internal == nil:
	case d.checksACLs() && (d.checksTopics() || d.options.CreatesTopics):
		if creation := d.files.May(d.options.Principal, "Create", target); creation.Access != inventory.Allowed {
			return []gap{d.missingInternalTopic(target, internal, &creation)}
		}
	case !d.options.CreatesTopics && d.declaresInternalTopics:
		return []gap{d.missingInternalTopic(target, internal, nil)}
	}
	return nil
}

func (d *demand) hasManifest(topic string) bool {
	return d.anyVersion(func(files *inventory.Inventory) bool { return files.Manifests[topic] != nil })
}

// aclGaps returns the operations that are refused, and those that may be. Under a prefix, only the topics that exist need an ACL.
func (d *demand) aclGaps(target inventory.Target, operations []string) (gaps []gap) {
	lacking := map[inventory.Access][]string{}
	decisions := map[inventory.Access]inventory.Decision{}
	for _, operation := range operations {
		decision := d.files.May(d.options.Principal, operation, target)
		lacking[decision.Access] = append(lacking[decision.Access], operation)
		if decisions[decision.Access].ACL == nil {
			decisions[decision.Access] = decision
		}
	}
	if len(lacking[inventory.Allowed]) == len(operations) {
		return nil
	}
	if existing := d.topicsUnder(target); existing != nil {
		for _, name := range existing {
			d.uses[name] = d.useOf(name, target.Name)
			gaps = append(gaps, d.aclGaps(inventory.Target{Resource: target.Resource, Name: name}, operations)...)
		}
		return gaps
	}
	for _, access := range []inventory.Access{inventory.Denied, inventory.Partial} {
		if lacking[access] != nil {
			gaps = append(gaps, d.missingACL(target, lacking[access], decisions[access]))
		}
	}
	return gaps
}

func (d *demand) topicsUnder(target inventory.Target) (names []string) {
	if target.Resource != provision.TopicResource || !target.Prefixed {
		return nil
	}
	for name := range d.files.Topics {
		if strings.HasPrefix(name, target.Name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (d *demand) where() string { return words.QuoteList(d.paths) }
