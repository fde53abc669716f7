//go:build first

package bridge

// The core that is built with the tag "first" is the smaller download, and has only what the first picture needs.
func ops() map[string]operation { return firstOps() }
