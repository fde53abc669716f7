package shape

import (
	"maps"
	"slices"

	"topolens/internal/util/words"
	"topolens/topology"
)

// fieldPairs says what became of each field of a type whose fields are stored by name.
type fieldPairs struct {
	kept           []string
	aliased        [][2]string // the old and the new name; the new field also reads the old name
	renamed        [][2]string // the only removed and the only added field of one type
	removed, added []string
}

// pairFields takes the type of each field, and the new field that reads each alias.
func pairFields(old, updated, aliases topology.Facts) (pairs fieldPairs) {
	isTaken := map[string]bool{}
	removedByType, addedByType := map[string][]string{}, map[string][]string{}
	var removed []string
	for _, name := range sortedKeys(old) {
		if _, isKept := updated[name]; isKept {
			pairs.kept = append(pairs.kept, name)
			isTaken[name] = true
		} else if reader := aliases[name]; updated[reader] != "" {
			pairs.aliased = append(pairs.aliased, [2]string{name, reader})
			isTaken[reader] = true
		} else {
			removed = append(removed, name)
			removedByType[old[name]] = append(removedByType[old[name]], name)
		}
	}
	for name, fieldType := range updated {
		if !isTaken[name] {
			addedByType[fieldType] = append(addedByType[fieldType], name)
		}
	}
	for _, name := range removed {
		if added := addedByType[old[name]]; len(added) == 1 && len(removedByType[old[name]]) == 1 {
			pairs.renamed = append(pairs.renamed, [2]string{name, added[0]})
			isTaken[added[0]] = true
		} else {
			pairs.removed = append(pairs.removed, name)
		}
	}
	pairs.added = slices.DeleteFunc(sortedKeys(updated), func(name string) bool { return isTaken[name] })
	return pairs
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func theField(name, owner string) string { return "The field " + words.Quote(name) + " of " + owner }

func theConstant(name, owner string) string { return "The constant " + name + " of " + owner }
