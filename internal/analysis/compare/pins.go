package compare

import (
	"cmp"
	"strings"

	"topolens/analyzer"
	"topolens/topology"
)

// findPins finds the calls that give each store and internal topic its old name. If the new version cannot use the old data, the old name
// is not kept.
func (c *Comparison) findPins() {
	wanted := map[topology.Key]string{}
	differs := false
	want := func(key topology.Key, old, name string, fits bool) {
		if fits || old == name {
			wanted[key] = old
		} else {
			c.unfit = append(c.unfit, old)
		}
	}
	for _, store := range c.New.Stores {
		old := c.Stores[store]
		if old != nil {
			want(store.Key(), old.Name, store.Name, c.misfit[store] == "")
		}
		differs = differs || wanted[store.Key()] != store.Name && (wanted[store.Key()] != "" || c.Old.Store(store.Name) != nil)
	}
	for _, topic := range c.New.Topics {
		if !topic.IsInternal() {
			continue
		}
		if old := c.Topics[topic]; old != nil {
			want(topic.Key(), c.Old.BareName(old), c.New.BareName(topic), !c.rekeyed[topic])
		}
		differs = differs || c.Topics[topic] != c.old.internal[c.New.BareName(topic)]
	}
	if differs {
		c.pins = c.New.PinsTo(c.Old, wanted)
	}
	c.pinFor = map[topology.Key]*analyzer.Pin{}
	for i, pin := range c.pins.Pins {
		for _, key := range pin.Keys {
			c.pinFor[key] = &c.pins.Pins[i]
		}
	}
	for _, key := range c.pins.Unkept {
		_, name, _ := strings.Cut(string(key), ":")
		c.pinFor[key] = nil
		c.unkept = append(c.unkept, cmp.Or(wanted[key], name))
	}
}

// placeOf says where in the code a pin goes.
func (c *Comparison) placeOf(pin *analyzer.Pin) string {
	v := c.updated.ofNode[pin.Node]
	if v.isInternal() {
		return pin.Place("the call that creates " + v.located())
	}
	return pin.Place(v.located())
}

// withPin sets the fix for the name of a store or topic. isKept is false if the store or topic is new, and only needs an explicit name.
func (c *Comparison) withPin(change Change, key topology.Key, isKept bool) Change {
	pin, known := c.pinFor[key]
	switch {
	case pin != nil:
		change.Pin = pin.Call
		change.Fix = "Keep the old name: pass " + pin.Call + " to " + c.placeOf(pin) + "."
		if !isKept {
			change.Fix = "Give it an explicit name: pass " + pin.Call + " to " + c.placeOf(pin) + "."
		}
		if len(c.pins.Pins) > 1 {
			change.Fix += " Add the other calls of the deploy plan too."
		}
	case known:
		change.Fix = "No call can set the old name, because Kafka Streams generates it from the number of earlier operators. " +
			"Restore that number of operators, or accept that the data is lost."
	default:
		change.Fix = "Add the calls of the deploy plan, which also restore this generated name. Do not set this name yourself."
	}
	return change
}
