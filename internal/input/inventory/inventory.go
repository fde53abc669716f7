// Package inventory reads which topics and ACLs a cluster has, from the files that topolens.yaml names under “cluster”.
// They are Strimzi manifests, or saved output of kafka-topics.sh and kafka-acls.sh.
package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"topolens/internal/util/words"
	"topolens/topology"
)

// Inventory is the topics and ACLs of one cluster.
type Inventory struct {
	// Files are the files that were read. Borrowed are the paths that were read in another version: see Reader.Earlier.
	Files, Borrowed []string
	// Topics has the topics that exist once the manifests are applied. A partition count is 0 if no file shows it.
	Topics map[string]topology.Listed
	// CountPlaces says where each partition count is. Saved output has no line.
	CountPlaces map[string]Place
	// Manifests has each KafkaTopic, by the name of its topic.
	Manifests map[string]*Manifest
	// Users has each KafkaUser, by its principal.
	Users map[string]*User
	// StrimziCluster is the manifests' label strimzi.io/cluster, and StrimziAPI is the apiVersion of a KafkaTopic. Either may be blank.
	StrimziCluster, StrimziAPI string
	// HasACLOutput is true if a file has output of kafka-acls.sh.
	HasACLOutput bool

	acls map[aclKey][]*ACL
	// byPrincipal has the same ACLs, for the few questions about a whole prefix.
	byPrincipal map[string][]*ACL
}

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return p.File + ":" + strconv.Itoa(p.Line) }

// Manifest is a KafkaTopic.
type Manifest struct {
	Place
	topology.Listed
	// IsManaged is false if the annotation strimzi.io/managed stops the Topic Operator from creating and deleting the topic.
	IsManaged bool

	topic, cluster, api string
	countLine           int
}

// User is a KafkaUser.
type User struct {
	Place
	Name, Principal string

	cluster string
	acls    []*ACL
}

// contents is what one file has.
type contents struct {
	file      string
	manifests []*Manifest
	users     []*User
	// described is from kafka-topics.sh --describe, names from kafka-topics.sh --list, and acls from kafka-acls.sh --list.
	described map[string]topology.Listed
	names     []string
	acls      []*ACL
}

func (c *contents) isEmpty() bool {
	return len(c.manifests)+len(c.users)+len(c.described)+len(c.names)+len(c.acls) == 0
}

// HasTopics reports whether the files say anything about topics.
func (v *Inventory) HasTopics() bool { return len(v.Topics)+len(v.Manifests) > 0 }

// HasACLs reports whether the files have an ACL for anyone. If they have none, the cluster may have no authorizer.
func (v *Inventory) HasACLs() bool { return len(v.byPrincipal) > 0 || v.HasACLOutput }

// Knows reports whether the files have a KafkaUser or an ACL for the principal.
func (v *Inventory) Knows(principal string) bool {
	return v.Users[principal] != nil || v.byPrincipal[principal] != nil
}

// UserNamed returns the KafkaUser with that metadata.name, or nil.
func (v *Inventory) UserNamed(name string) *User {
	return cmp.Or(v.Users[principalOf(name, false)], v.Users[principalOf(name, true)])
}

// merger joins the files into one inventory.
type merger struct {
	*Inventory
	// wanted is the Strimzi cluster that the user has chosen, or blank.
	wanted string
	// labelled is the first manifest that names its Strimzi cluster.
	labelled Place
	// seen has the file of each entry of the saved output.
	seen map[[2]string]string
	err  error
}

// merge fails if the files seem to describe several clusters, because a topic of one cluster would hide its absence on the other.
func merge(all []*contents, strimziCluster string) (*Inventory, error) {
	m := &merger{wanted: strimziCluster, seen: map[[2]string]string{}, Inventory: &Inventory{
		Topics:      make(map[string]topology.Listed, len(all)),
		Manifests:   make(map[string]*Manifest, len(all)),
		CountPlaces: make(map[string]Place, len(all)),
		Users:       map[string]*User{},
		acls:        map[aclKey][]*ACL{},
		byPrincipal: map[string][]*ACL{},
	}}
	for _, c := range all {
		m.Files = append(m.Files, c.file)
		m.addManifests(c)
	}
	for _, c := range all {
		m.addToolOutput(c)
	}
	// A manifest says what the topic will be, so it wins over a list of what the topic was.
	for name, manifest := range m.Manifests {
		if manifest.IsManaged {
			topic := manifest.Listed
			topic.Partitions = cmp.Or(topic.Partitions, m.Topics[name].Partitions)
			m.Topics[name] = topic
		}
		if manifest.IsManaged && manifest.Partitions > 0 {
			m.CountPlaces[name] = Place{manifest.File, manifest.countLine}
		}
	}
	return m.Inventory, m.err
}

// OneEnvironment says how to check several environments.
const OneEnvironment = "the files under “cluster” must describe one environment; for several, list the application once for each, " +
	"with its own site and cluster, as in {id: shop, site: prod, cluster: k8s/prod}"

func (m *merger) fail(format string, args ...any) {
	if m.err == nil {
		m.err = errors.New(fmt.Sprintf(format, args...) + "\n" + OneEnvironment)
	}
}

func (m *merger) addManifests(c *contents) {
	for _, manifest := range c.manifests {
		if m.isOfCluster(manifest.cluster, manifest.Place) {
			if first := m.Manifests[manifest.topic]; first != nil {
				m.failTwice(first.Place, manifest.Place, "a KafkaTopic for "+words.Quote(manifest.topic))
			}
			m.Manifests[manifest.topic] = manifest
			m.StrimziAPI = manifest.api
		}
	}
	for _, user := range c.users {
		if m.isOfCluster(user.cluster, user.Place) {
			if first := m.UserNamed(user.Name); first != nil {
				m.failTwice(first.Place, user.Place, "the KafkaUser "+words.Quote(user.Name))
			}
			m.Users[user.Principal] = user
			for _, acl := range user.acls {
				m.addACL(acl)
			}
		}
	}
}

// isOfCluster is true for a manifest without the label, because a tool such as Kustomize may add the label later.
func (m *merger) isOfCluster(label string, at Place) bool {
	switch {
	case label == "" || label == m.StrimziCluster:
	case m.wanted != "" && label != m.wanted:
		return false
	case m.StrimziCluster == "":
		m.StrimziCluster = label
		m.labelled = at
	default:
		m.fail("%s is for the Strimzi cluster %s, but %s is for %s; you can choose one with strimzi-cluster",
			m.labelled, words.Quote(m.StrimziCluster), at, words.Quote(label))
	}
	return true
}

func (m *merger) failTwice(first, second Place, what string) {
	m.fail("both %s and %s have %s; if one is a Kustomize patch, name the output of kustomize build instead", first, second, what)
}

// list allows one file to repeat an entry, as the history of a terminal does.
func (m *merger) list(what, name, file string) {
	key := [2]string{what, name}
	if first, isTwice := m.seen[key]; isTwice && first != file {
		m.fail("both %s and %s %s %s", first, file, what, words.Quote(name))
	}
	m.seen[key] = file
}

func (m *merger) addToolOutput(c *contents) {
	for _, name := range c.names {
		m.list("list the topic", name, c.file)
		if _, isKnown := m.Topics[name]; !isKnown {
			m.Topics[name] = topology.Listed{}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.described)) {
		m.list("describe the topic", name, c.file)
		m.Topics[name] = c.described[name]
		m.CountPlaces[name] = Place{File: c.file}
	}
	for _, acl := range c.acls {
		m.HasACLOutput = true
		m.list("list the ACL", acl.String(), c.file)
		// The User Operator removes each ACL that the KafkaUser does not have.
		if m.Users[acl.principal] == nil {
			m.addACL(acl)
		}
	}
}
