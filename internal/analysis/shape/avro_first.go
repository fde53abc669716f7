//go:build first

package shape

// The page's first download only draws, and never compares. Importing the Avro library would add its initialisers to that download.
func compareAvro(p *pair, _, updated declaration) { p.add(unchecked(updated.name)) }
