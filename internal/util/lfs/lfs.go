// Package lfs recognises the pointer that Git LFS commits in place of a file's content.
package lfs

import (
	"errors"
	"fmt"
	"strings"
)

// MaxPointerBytes is the limit that the specification of Git LFS sets on a pointer.
const MaxPointerBytes = 1024

// ErrPointer is the cause of every error about a pointer whose content is missing.
var ErrPointer = errors.New("this file is a Git LFS pointer, not the real content")

// IsPointer reports whether a text is a pointer, also if a paste has added white space around it.
func IsPointer(text string) bool {
	if len(text) > MaxPointerBytes {
		return false
	}
	return strings.HasPrefix(strings.TrimSpace(text), "version https://git-lfs.github.com/spec/") && strings.Contains(text, "oid sha256:")
}

// Refuse returns an error that says how to get the content if the text is a pointer. Otherwise it returns nil.
func Refuse(text string) error {
	if !IsPointer(text) {
		return nil
	}
	return fmt.Errorf("%w; to get the content, run: git lfs install && git lfs pull "+
		"(in GitHub Actions, set lfs: true on actions/checkout)", ErrPointer)
}
