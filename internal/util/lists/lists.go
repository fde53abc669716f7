// Package lists has the operations on slices that the standard library lacks.
package lists

import "slices"

// Without returns a copy of all without the items in drop. It keeps their order, and takes linear time.
func Without[T comparable](all, drop []T) []T {
	isDropped := make(map[T]bool, len(drop))
	for _, item := range drop {
		isDropped[item] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return isDropped[item] })
}
