package analyzer

import (
	"slices"

	"topolens/topology"
)

// GeneratedName is a store or an internal topic with a generated number in its name, and the pin that keeps that name.
type GeneratedName struct {
	Store *topology.Store // either Store or Topic is set
	Topic *topology.Topic

	Pin *Pin // nil if no call gives this name
	// WouldShift is a later name that no call can keep, and that the pin would change.
	WouldShift string
	// ShiftsLater says that the pin changes later names, so that they need their pins at the same time.
	ShiftsLater bool
}

// GeneratedNames lists the generated names, from the last that Kafka built to the first.
func (a *Analysis) GeneratedNames() (found []GeneratedName) {
	if !slices.ContainsFunc(a.Stores, func(store *topology.Store) bool { return topology.HasGeneratedPart(store.Name) }) &&
		!slices.ContainsFunc(a.Topics, func(topic *topology.Topic) bool { return topology.HasGeneratedPart(topic.Name) }) {
		return nil
	}
	present := map[topology.Key]string{}
	for _, store := range a.Stores {
		present[store.Key()] = store.Name
	}
	for _, topic := range a.Topics {
		present[topic.Key()] = a.BareName(topic)
	}
	unpinnable := ""
	pinsFollow := false
	for _, s := range slices.Backward(a.callSites(present)) {
		if s.position() < 0 {
			break
		}
		c := newPinChoice(s, present)
		for _, p := range s.parts {
			if p.index < 0 {
				continue
			}
			name := GeneratedName{Store: a.Store(p.name)}
			if name.Store == nil || name.Store.Key() != p.key {
				name = GeneratedName{Topic: a.TopicByBareName(p.name)}
			}
			if at := slices.IndexFunc(c.calls, func(pin Pin) bool { return slices.Contains(pin.Keys, p.key) }); at >= 0 {
				name.Pin = &c.calls[at]
			}
			if s.saves > 0 {
				name.WouldShift = unpinnable
				name.ShiftsLater = pinsFollow
			}
			found = append(found, name)
		}
		pinsFollow = true
		if c.calls == nil {
			unpinnable = s.parts[0].name
		}
	}
	return found
}
