package compare

import (
	"regexp"
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/topology"
)

// besideTopologies is what is known about the new version apart from its topologies.
type besideTopologies struct {
	reads, writes []string // the topics that it uses outside any topology
	mayBeCut      bool     // its description may be truncated
}

// Unconfirmed has the topics and ACLs that seem unused, but for the same reason are not proven to be.
type Unconfirmed struct {
	Reason string   `json:"reason"` // also says how the user can find out
	Topics []string `json:"topics"`
	ACLs   []string `json:"acls"`
}

const (
	textMayBeCut = "The new description may be truncated, and the missing part may use them. Check that you copied all of it."
	idUnknown    = "Topolens needs the application id to know their real names. Give the id (--app-id), and compare again."
	mayBeOwn     = "Only their names suggest that they are internal topics. Check in your code whether repartition() or to() writes them."
	nowOwn       = "The new version also uses topics with these names, which do not seem to be internal. Check that in your code."
	storeStays   = "The new version still has their stores. Only your settings say that the stores have no changelog, so check your code."
	mayBeMatched = "The new version subscribes to a pattern that Topolens cannot evaluate. Check that the pattern does not match them."
	mayBePicked  = "The new version chooses topics at run time. Check that its TopicNameExtractor never returns these topics."
	coversMany   = "Each of these ACLs covers several topics. Check that the new version has another ACL for each topic that it still uses."
)

// usage is which topics the new version uses, or may use, under their real names.
type usage struct {
	reads, writes map[string]bool
	patterns      []*regexp.Regexp
	changelogs    map[string]bool // the changelog name of each store, even if the settings say that it has none

	hasUnknownPattern, hasDynamicSink, mayBeCut bool
}

func usageOf(comparisons []*Comparison, beside besideTopologies) *usage {
	u := &usage{reads: setOf(beside.reads), writes: setOf(beside.writes), changelogs: map[string]bool{}, mayBeCut: beside.mayBeCut}
	for _, c := range comparisons {
		for _, topic := range c.New.Topics {
			name := c.New.ClusterName(topic)
			u.reads[name] = u.reads[name] || len(topic.Sources) > 0
			u.writes[name] = u.writes[name] || len(topic.Sinks) > 0
		}
		for _, store := range c.New.Stores {
			u.changelogs[c.New.ChangelogName(store)] = !store.Global
		}
		for node := range c.New.Topology.Nodes() {
			u.hasDynamicSink = u.hasDynamicSink || node.IsDynamicSink()
			if node.IsPatternSource() {
				u.addPattern(node)
			}
		}
	}
	return u
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func (u *usage) addPattern(source *topology.Node) {
	pattern, err := source.CompilePattern()
	if err != nil || source.Pattern == "" { // Kafka 2.1 and 2.2 do not print the pattern
		u.hasUnknownPattern = true
		return
	}
	u.patterns = append(u.patterns, pattern)
}

func (u *usage) isRead(topic string) bool {
	return u.reads[topic] || slices.ContainsFunc(u.patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(topic) })
}

// doubtAboutTopic says why an internal topic of the old version may still be needed, or is "".
func (u *usage) doubtAboutTopic(old *analyzer.Analysis, topic analyzer.InternalTopic) string {
	printed := topic.Printed
	switch {
	case u.mayBeCut:
		return textMayBeCut
	case !old.IDIsKnown():
		return idUnknown
	case u.changelogs[topic.Name]:
		return storeStays
	case printed != nil && (u.reads[printed.Name] || u.writes[printed.Name]):
		return nowOwn
	case printed != nil && analyzer.MayBeUsersOwn(printed) && old.Settings.Topics[printed.Name] != analyzer.AskedTopic:
		return mayBeOwn
	case u.hasUnknownPattern:
		return mayBeMatched
	}
	return ""
}

// doubtAboutACL says why an ACL that is not on an internal topic may still be needed, or is "".
func (u *usage) doubtAboutACL(acl provision.Permission) string {
	switch {
	case u.mayBeCut:
		return textMayBeCut
	case acl.CoversMany:
		return coversMany
	case acl.IsRead() && u.hasUnknownPattern:
		return mayBeMatched
	case acl.IsWrite() && u.hasDynamicSink:
		return mayBePicked
	}
	return ""
}

// addLeftovers classifies the topics and ACLs that only the old version needs. It plans to delete or revoke one only if the new version is
// proven not to use it.
func (p *Plan) addLeftovers(comparisons []*Comparison, u *usage) {
	stays := map[string]bool{}
	needed := map[provision.Permission]bool{}
	for _, c := range comparisons {
		for _, topic := range c.New.InternalTopics {
			stays[topic.Name] = true
		}
		for _, acl := range provision.Permissions(c.New) {
			needed[acl] = true
		}
	}
	doubts := map[string]string{} // by internal topic
	for _, c := range comparisons {
		for _, topic := range c.Old.InternalTopics {
			if stays[topic.Name] {
				continue
			}
			doubt := u.doubtAboutTopic(c.Old, topic)
			doubts[topic.Name] = doubt
			switch {
			case u.isRead(topic.Name) || u.writes[topic.Name]:
				p.StillUsed = append(p.StillUsed, topic.Name)
			case doubt != "":
				unconfirmed := p.unconfirmed(doubt)
				unconfirmed.Topics = append(unconfirmed.Topics, topic.Name)
			default:
				p.Orphaned = append(p.Orphaned, topic.Name)
			}
		}
	}
	seen := map[provision.Permission]bool{}
	for _, c := range comparisons {
		for _, acl := range provision.Permissions(c.Old) {
			if needed[acl] || seen[acl] || u.needs(acl) {
				continue
			}
			seen[acl] = true
			doubt, isInternal := doubts[acl.Topic]
			if !isInternal {
				doubt = u.doubtAboutACL(acl)
			}
			if doubt == "" {
				p.RevokeACLs = append(p.RevokeACLs, acl.Text)
				continue
			}
			unconfirmed := p.unconfirmed(doubt)
			unconfirmed.ACLs = append(unconfirmed.ACLs, acl.Text)
		}
	}
}

// needs reports whether the new version reads or writes the ACL's topic as the ACL allows, in a topology or outside one.
func (u *usage) needs(acl provision.Permission) bool {
	return acl.Topic != "" && (acl.IsRead() && u.isRead(acl.Topic) || acl.IsWrite() && u.writes[acl.Topic])
}

// unconfirmed finds or starts the entry for a reason.
func (p *Plan) unconfirmed(reason string) *Unconfirmed {
	at := slices.IndexFunc(p.Unconfirmed, func(entry Unconfirmed) bool { return entry.Reason == reason })
	if at < 0 {
		at = len(p.Unconfirmed)
		p.Unconfirmed = append(p.Unconfirmed, Unconfirmed{reason, []string{}, []string{}})
	}
	return &p.Unconfirmed[at]
}
