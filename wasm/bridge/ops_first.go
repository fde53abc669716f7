//go:build first

package bridge

// The core that is built with the tag "first" is the smaller download: it draws, and no more.
func ops() map[string]operation { return firstOps() }
