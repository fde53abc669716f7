package compare

import (
	"topolens/topology"
)

// compareStoreFacts compares how a store keeps its entries. compareKinds and compareRetention judge its kind, logging and retention.
func (c *Comparison) compareStoreFacts(p part, store *topology.Store) {
	changes := func(name string, d difference, effect string) Change {
		return p.about(d.sentence(name, p) + effect).WithFacts(d.facts()...)
	}
	for _, key := range []string{topology.LoggingKey, topology.SourceTopicKey} {
		c.differs(p, key)
	}
	if _, differs := c.differs(p, topology.KindKey); differs {
		return
	}
	c.differs(p, topology.RetentionKey)
	if d, differs := c.differs(p, topology.WindowSizeKey); differs && !c.resized[store] && !c.hasNewGrace[store] {
		// The optimiser replaces the processors of a self-join, so only the store may show its window.
		if c.updated.owner(store).operator() == topology.JoinWindow {
			c.add(windowChanged, changes("join window", d, "Different records match."))
			c.hasNewGrace[store] = true
		} else {
			c.addWipe(windowResized, changes("window size", d, mixesWindows), "Keep the window size")
			c.resized[store] = true
		}
	}
	if d, differs := c.differs(p, topology.EngineKey); differs {
		change := changes("engine", d, "The state is kept, but the store is restored in full from its changelog.")
		if d.is == "lru" {
			change = changes("engine", d, "The store is restored from its changelog, and drops the entries that exceed its size.")
		}
		c.addWipe(storeFormatChanged, change, "Keep the engine")
	} else if d, differs := c.differs(p, topology.FormatKey); differs && p.facts[topology.EngineKey] != "in-memory" {
		effect := "The new version fails at start-up, because it cannot open the existing files."
		if d.was == "plain" || d.is == "headers" {
			effect = "Kafka Streams upgrades the existing files, and the old version then cannot open them."
		}
		c.addWipe(storeFormatChanged, changes("format", d, effect), "Keep the format")
	}
	if d, differs := c.differs(p, topology.CachingKey); differs {
		effect := "The state is kept, but the store forwards every update, so there are more output records."
		if d.is == "true" {
			effect = "The state is kept, but the store forwards fewer updates, and forwards them later."
		}
		c.add(storeSettingChanged, changes("caching", d, effect))
	}
	if p.old[topology.LoggingKey] != "true" || p.facts[topology.LoggingKey] != "true" {
		return
	}
	for _, d := range c.differencesWithPrefix(p, topology.ChangelogKeyPrefix) {
		change := changes("changelog config "+d.key, d, keepsOldConfig)
		change.Fix = setConfigYourself
		c.add(storeSettingChanged, change)
	}
}

const (
	keepsOldConfig    = "Kafka Streams applies a config only when it creates a topic, so an existing topic keeps the old value."
	setConfigYourself = "If an existing topic needs the new value, set it with kafka-configs.sh."
)
