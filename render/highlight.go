package render

import (
	"slices"

	"topolens/topology"
)

// faint reports, by index, which parts and links are not highlighted.
func (d *Diagram) faint() (parts, links []bool) {
	parts = make([]bool, len(d.Parts))
	links = make([]bool, len(d.Links))
	if len(d.Lit) == 0 {
		return parts, links
	}
	holders := d.Holders()
	groups := make([]uint64, len(d.Parts)) // one bit for each group that contains the part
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

// dimNames marks the names that are not highlighted, in each list that has a highlighted name.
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

// Holders maps the key of each folded part to the key of the part that contains it in the picture.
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

// faintOpacity is the opacity of everything that is not highlighted.
const faintOpacity = 0.2
