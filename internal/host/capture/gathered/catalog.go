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
	views   map[string]views
	classes map[string]Class
	// names maps the agent's names to those in the snapshot, which differ for schemas and generated classes.
	names map[string]string
}

// views has a class's facts as each library stores it. The facts of any other type have the key anyRules.
type views map[topology.Rules]topology.Facts

const anyRules topology.Rules = ""

func (v views) by(rules topology.Rules) topology.Facts {
	if facts, isShared := v[anyRules]; isShared {
		return facts
	}
	return v[rules]
}

func newCatalog() *catalog {
	return &catalog{views: map[string]views{}, classes: map[string]Class{}, names: map[string]string{}}
}

// typeName matches each name in a type such as java.util.Map<java.lang.String, shop.Order[]>.
var typeName = regexp.MustCompile(`[^<>,\[\] |?]+`)

func namesIn(text string) []string { return typeName.FindAllString(text, -1) }

func (c *catalog) has(name string) bool { return c.views[name] != nil }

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

func (c *catalog) put(name string, facts topology.Facts) { c.putViews(name, views{anyRules: facts}) }

// putViews makes a type unknown if it has two different definitions, as when tests use two versions of one Avro schema.
func (c *catalog) putViews(name string, v views) {
	if old := c.views[name]; old != nil && !maps.EqualFunc(old, v, maps.Equal) {
		v = views{anyRules: {topology.KindKey: unknown}}
	}
	c.views[name] = v
}

func (c *catalog) unite(other *catalog) {
	for name, v := range other.views {
		c.putViews(name, v)
	}
	for name, class := range other.classes {
		if _, isThere := c.classes[name]; !isThere {
			c.classes[name] = class
		}
	}
}

// reachableFrom returns the types that the texts name, and all that these can contain by the rules.
func (c *catalog) reachableFrom(texts []string, rules topology.Rules) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(texts); len(queue) > 0; queue = queue[1:] {
		for _, name := range namesIn(queue[0]) {
			if c.has(name) && !reached[name] {
				reached[name] = true
				queue = append(queue, containedIn(c.views[name].by(rules))...)
			}
		}
	}
	return reached
}

func containedIn(facts topology.Facts) (texts []string) {
	for key, value := range facts {
		isField := strings.HasPrefix(key, topology.FieldKeyPrefix) || strings.HasPrefix(key, topology.HiddenKeyPrefix)
		if isField || key == topology.SubtypesKey {
			texts = append(texts, value)
		}
	}
	return texts
}

// roots are the types of the keys, or of the values, that each library stores.
type roots map[topology.Rules][]string

// stored returns the facts of each type that the keys and values can contain.
func (c *catalog) stored(keys, values roots) map[string]topology.Facts {
	used := map[string]views{}
	for _, rules := range topology.AllRules {
		inKeys := c.reachableFrom(keys[rules], rules)
		for name := range c.reachableFrom(slices.Concat(keys[rules], values[rules]), rules) {
			facts := maps.Clone(c.views[name].by(rules))
			maps.DeleteFunc(facts, func(key, _ string) bool { return topology.MattersOnlyInKeys(key) && !inKeys[name] })
			if used[name] == nil {
				used[name] = views{}
			}
			used[name][rules] = facts
		}
	}
	all := map[string]topology.Facts{}
	for name, v := range used {
		all[name] = topology.JoinViews(v)
	}
	return all
}
