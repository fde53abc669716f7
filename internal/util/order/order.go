// Package order sorts slices of structs.
// Each element type given to slices.SortFunc adds its own copy of the sort, about 4 kB gzipped, to the page's download.
// This package uses one copy for all types.
package order

import "sort"

// Sort sorts in place, and keeps equal elements in their order.
func Sort[T any](all []T, compare func(a, b T) int) {
	sort.SliceStable(all, func(i, j int) bool { return compare(all[i], all[j]) < 0 })
}
