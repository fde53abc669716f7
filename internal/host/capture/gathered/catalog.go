package gathered

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"topolens/topology"
)

// catalog has the facts of each type that a topology's keys and values can contain.
type catalog struct {
	facts   map[string]topology.Facts
	classes map[string]Class
	// names maps the agent's names to those in the snapshot, which differ for schemas and generated classes.
	names map[string]string
}

func newCatalog() *catalog {
	return &catalog{facts: map[string]topology.Facts{}, classes: map[string]Class{}, names: map[string]string{}}
}

// typeName matches each name in a type such as java.util.Map<java.lang.String, shop.Order[]>.
var typeName = regexp.MustCompile(`[^<>,\[\] |?]+`)

func namesIn(text string) []string { return typeName.FindAllString(text, -1) }

func (c *catalog) has(name string) bool { return c.facts[name] != nil }

// add records each type that the text names, and returns the text with the snapshot's names.
func (c *catalog) add(j *journal, text string) string {
	return typeName.ReplaceAllStringFunc(text, func(raw string) string {
		if _, isAdded := c.names[raw]; !isAdded {
			c.addNamed(j, raw)
		}
		return c.names[raw]
	})
}

func (c *catalog) addNamed(j *journal, raw string) {
	c.names[raw] = stableName(raw)
	if schema := j.schemas[raw]; schema != nil {
		c.names[raw] = schema.FullName
		c.addSchema(schema)
	}
	for _, class := range j.classes[raw] {
		if class.Schema != "" {
			c.names[raw] = c.add(j, class.Schema)
		} else {
			c.addClass(j, class)
		}
	}
}

// put makes a type unknown if it has two different definitions, as when tests use two versions of one Avro schema.
func (c *catalog) put(name string, facts topology.Facts) {
	if old := c.facts[name]; old != nil && !maps.Equal(old, facts) {
		facts = topology.Facts{topology.KindKey: unknown}
	}
	c.facts[name] = facts
}

func (c *catalog) unite(other *catalog) {
	for name, facts := range other.facts {
		c.put(name, facts)
	}
	for name, class := range other.classes {
		if _, isThere := c.classes[name]; !isThere {
			c.classes[name] = class
		}
	}
}

// reachableFrom returns the types that the texts name, and all that these can contain.
func (c *catalog) reachableFrom(texts []string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(texts); len(queue) > 0; queue = queue[1:] {
		for _, name := range namesIn(queue[0]) {
			if c.has(name) && !reached[name] {
				reached[name] = true
				queue = append(queue, c.contained(name)...)
			}
		}
	}
	return reached
}

func (c *catalog) contained(name string) (texts []string) {
	for key, value := range c.facts[name] {
		if key == topology.SubtypesKey || strings.HasPrefix(key, topology.FieldKeyPrefix) {
			texts = append(texts, value)
		}
	}
	return texts
}
