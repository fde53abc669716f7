package render

import (
	"slices"

	"topolens/topology"
)

// faint tells, by index, the parts and the links that are not lit.
func (d *Diagram) faint() (parts, links []bool) {
	parts = make([]bool, len(d.Parts))
	links = make([]bool, len(d.Links))
	if len(d.Lit) == 0 {
		return parts, links
	}
	holders := d.Holders()
	groups := make([]uint64, len(d.Parts)) // a bit for each that the part is in
	for n, keys := range d.Lit {
		for _, key := range keys {
			if holder, isHeld := holders[key]; isHeld {
				key = holder
			}
			if i, found := d.Find(key); found {
				groups[i] |= 1 << n
			}
		}
	}
	for i := range parts {
		parts[i] = groups[i] == 0
	}
	for i, link := range d.Links {
		links[i] = groups[link.From]&groups[link.To] == 0
	}
	return parts, links
}

// dimNames marks, in each list that is lit, the names that are not.
func (d *Diagram) dimNames() {
	if len(d.Lit) == 0 {
		return
	}
	lit := map[topology.Key]bool{}
	for _, key := range slices.Concat(d.Lit...) {
		lit[key] = true
	}
	for _, part := range d.Parts {
		isLit := slices.ContainsFunc(part.Holds, func(key topology.Key) bool { return lit[key] })
		for i, name := range part.Names {
			part.Names[i].faint = isLit && !lit[name.Key]
		}
	}
}

// Holders says, for each key that is not in the picture but has a part that stands for it, which part that is.
func (d *Diagram) Holders() map[topology.Key]topology.Key {
	holders := map[topology.Key]topology.Key{}
	for _, part := range d.Parts {
		for _, key := range part.Holds {
			if key != part.Key {
				holders[key] = part.Key
			}
		}
	}
	return holders
}

// faintOpacity is that of what is not lit.
const faintOpacity = 0.2
