package topology

import (
	"strconv"
	"strings"
)

// Key identifies a node, topic, store or sub-topology for findings, pictures and the page.
// A topic, a node and a store may share a name, so a key also contains the kind.
type Key string

// Key identifies the node.
func (n *Node) Key() Key { return Key("node:" + n.Name) }

// UnnamedTopicKey identifies the unknown topics of a pattern source or a dynamic sink.
func (n *Node) UnnamedTopicKey() Key { return Key("topics-of:" + n.Name) }

// Key identifies the topic.
func (t *Topic) Key() Key { return TopicKey(t.Name) }

// TopicKey identifies a topic by its printed name.
func TopicKey(name string) Key { return Key("topic:" + name) }

// Key identifies the store.
func (s *Store) Key() Key { return StoreKey(s.Name) }

// StoreKey identifies a store by name.
func StoreKey(name string) Key { return Key("store:" + name) }

// Key identifies the sub-topology. Some tools give a global store an id that a sub-topology has too.
func (s *SubTopology) Key() Key {
	if s.Global {
		return Key("global:" + strconv.Itoa(s.ID))
	}
	return Key("sub-topology:" + strconv.Itoa(s.ID))
}

// TaskPrefix returns the prefix of the task ids of the sub-topology with that key. It returns "" for any other key.
func (k Key) TaskPrefix() string {
	if id, isSubTopology := strings.CutPrefix(string(k), "sub-topology:"); isSubTopology {
		return id + "_"
	}
	return ""
}

// Name is the name of the node, the store or the topic with that key.
func (k Key) Name() string {
	_, name, _ := strings.Cut(string(k), ":")
	return name
}

// Keys lists the keys of the parts.
func Keys[T interface{ Key() Key }](parts []T) []Key {
	keys := make([]Key, len(parts))
	for i, part := range parts {
		keys[i] = part.Key()
	}
	return keys
}
