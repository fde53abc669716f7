package inventory

import (
	"slices"
	"strings"

	"topolens/internal/analysis/provision"
)

// Cluster is the type of the resource ClusterName. Create on it allows a user to create any topic.
const Cluster provision.Resource = "Cluster"

// ClusterName is the only name that the resource Cluster has.
const ClusterName = "kafka-cluster"

const (
	wildcard     = "*"
	anyPrincipal = "User:*"
	all          = "All"
	describeIt   = "Describe"
	create       = "Create"
)

// impliesDescribe lists the operations that also allow Describe. Denying one of them does not deny Describe.
var impliesDescribe = []string{"Read", "Write", "Delete", "Alter"}

// ACL allows or denies one operation.
type ACL struct {
	Place
	aclKey
	// Operation is spelled as in Strimzi, such as DescribeConfigs.
	Operation string
	Host      string
	Denies    bool
}

type aclKey struct {
	principal string
	Target
}

// Target is one resource, or all resources that have a prefix.
type Target struct {
	Resource provision.Resource
	Name     string
	Prefixed bool
}

func (t Target) String() string {
	if t.Prefixed {
		return t.Name + wildcard
	}
	return t.Name
}

func (a *ACL) String() string {
	permission := "allow"
	if a.Denies {
		permission = "deny"
	}
	return strings.Join([]string{permission, a.principal, a.Operation, "on", string(a.Resource), a.Target.String(), "from", a.Host}, " ")
}

func (a *ACL) isAbout(operation string) bool {
	isImplied := operation == describeIt && !a.Denies && slices.Contains(impliesDescribe, a.Operation)
	return a.Operation == operation || a.Operation == all || isImplied
}

func (v *Inventory) addACL(acl *ACL) {
	v.acls[acl.aclKey] = append(v.acls[acl.aclKey], acl)
	v.byPrincipal[acl.principal] = append(v.byPrincipal[acl.principal], acl)
}

// Access is the authorizer's answer. A larger value allows more.
type Access int

// The answers.
const (
	Denied Access = iota
	// Partial means that the answer depends on the client's host, or on the rest of a name that has the prefix.
	Partial
	Allowed
)

// Decision is an answer, and the ACL that limits it. ACL is nil if no ACL allows the operation, and if the answer is Allowed.
type Decision struct {
	Access
	ACL *ACL
}

// Authorize decides as Kafka's authorizer does for a principal that is no super user, with allow.everyone.if.no.acl.found=false.
func (v *Inventory) Authorize(principal, operation string, target Target) Decision {
	var limit *ACL
	allowed, denied := map[string]*ACL{}, map[string]*ACL{} // by host
	for _, acl := range v.covering(principal, target) {
		switch {
		case !acl.isAbout(operation):
		case acl.Denies:
			denied[acl.Host] = acl
			limit = acl
		default:
			allowed[acl.Host] = acl
		}
	}
	if denied[wildcard] != nil {
		return Decision{Denied, denied[wildcard]}
	}
	allowsPart := false
	for _, acl := range v.within(principal, target) {
		if acl.isAbout(operation) && (acl.Denies || allowed[wildcard] == nil) {
			allowsPart = allowsPart || !acl.Denies
			limit = acl
		}
	}
	switch {
	case allowed[wildcard] != nil && limit == nil:
		return Decision{Access: Allowed}
	case allowed[wildcard] != nil:
		return Decision{Partial, limit}
	}
	for _, acl := range v.covering(principal, target) {
		if allowed[acl.Host] == acl && denied[acl.Host] == nil {
			return Decision{Partial, acl}
		}
	}
	switch {
	case allowsPart:
		return Decision{Partial, limit}
	case len(allowed) > 0:
		return Decision{Denied, limit}
	}
	return Decision{}
}

// May reports whether a client can really do the operation. A client first looks the resource up, so it also needs Describe.
// To create a topic, it needs Create on the topic or on the cluster.
func (v *Inventory) May(principal, operation string, target Target) Decision {
	decision := v.Authorize(principal, operation, target)
	if operation == create {
		if onCluster := v.Authorize(principal, create, Target{Cluster, ClusterName, false}); onCluster.Access > decision.Access {
			return onCluster
		}
		return decision
	}
	if lookup := v.Authorize(principal, describeIt, target); lookup.Access < decision.Access {
		return lookup
	}
	return decision
}

// covering lists the ACLs that apply to the whole target.
func (v *Inventory) covering(principal string, target Target) (acls []*ACL) {
	for _, who := range []string{principal, anyPrincipal} {
		if v.byPrincipal[who] == nil {
			continue
		}
		acls = append(acls, v.acls[aclKey{who, Target{target.Resource, wildcard, false}}]...)
		if !target.Prefixed {
			acls = append(acls, v.acls[aclKey{who, target}]...)
		}
		for end := range len(target.Name) {
			acls = append(acls, v.acls[aclKey{who, Target{target.Resource, target.Name[:end+1], true}}]...)
		}
	}
	return acls
}

// within lists the ACLs that apply to only some of the names that have the target's prefix.
func (v *Inventory) within(principal string, target Target) (acls []*ACL) {
	if !target.Prefixed {
		return nil
	}
	for _, acl := range slices.Concat(v.byPrincipal[principal], v.byPrincipal[anyPrincipal]) {
		rest, hasPrefix := strings.CutPrefix(acl.Name, target.Name)
		if acl.Resource == target.Resource && hasPrefix && acl.Target != target && target.mayContinueWith(rest, acl.Prefixed) {
			acls = append(acls, acl)
		}
	}
	return acls
}

// mayContinueWith uses the fact that Kafka Streams puts a UUID after the prefix of a transactional id.
// So an ACL for the transactional ids of shop-mail says nothing about those of shop.
func (t Target) mayContinueWith(rest string, isPrefix bool) bool {
	const uuidStart, uuidLength = 8, 36
	if t.Resource != provision.TransactionalIDResource {
		return true
	}
	return strings.Trim(rest[:min(len(rest), uuidStart)], "0123456789abcdef") == "" && (isPrefix || len(rest) > uuidLength)
}
