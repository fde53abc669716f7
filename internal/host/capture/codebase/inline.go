package codebase

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"

	"topolens/internal/host/capture/gathered"
)

// Kotlin gives the code of an inline function line numbers beyond the end of the calling file.
// The class file has a source map (JSR 45) that translates them.

// classFolders are where Gradle, Maven and IntelliJ IDEA put a module's classes.
var classFolders = []string{"build/classes/kotlin/*", "build/classes/kotlin/*/*", "target/*classes", "out/*/classes"}

// withoutInlining returns the line in the inline function, and then the line that calls that function.
// It returns the frame itself if that is not in an inline function, or if there is no source map.
func (l *locator) withoutInlining(frame gathered.Frame) []gathered.Frame {
	f := l.fileOf(unitOf(frame))
	if f == nil || !f.isKotlin() || l.step(frame).Location.IsKnown() {
		return []gathered.Frame{frame}
	}
	text, isKnown := l.sourceMaps[frame.Class]
	if !isKnown {
		text = l.sourceMap(frame.Class, moduleOf(f.name))
		l.sourceMaps[frame.Class] = text
	}
	bodies, calls, _ := strings.Cut(text, "*S KotlinDebug\n")
	body, hasBody := translate(bodies, frame)
	call, hasCall := translate(calls, frame)
	switch {
	case !hasBody:
		return []gathered.Frame{frame}
	case !hasCall:
		return []gathered.Frame{body}
	}
	return []gathered.Frame{body, call}
}

var sourceMapText = regexp.MustCompile(`(?s)SMAP\n[^\n]+\nKotlin\n.*?\n\*E\n(\*S KotlinDebug\n.*?\n\*E\n)?`)

// sourceMap is blank unless all of the module's copies of the class agree, because one copy may be outdated.
func (c *Codebase) sourceMap(class, module string) (found string) {
	folder := os.DirFS(c.onDisk(module))
	for _, pattern := range classFolders {
		names, _ := fs.Glob(folder, path.Join(pattern, strings.ReplaceAll(class, ".", "/")+".class")) // none for an odd name
		for _, name := range names {
			content, _ := fs.ReadFile(folder, name) // an unreadable file has no source map
			text := string(sourceMapText.Find(content))
			if found != "" && text != found {
				return ""
			}
			found = text
		}
	}
	return found
}

var (
	// + ID NAME, and the class on the next line
	mappedFile = regexp.MustCompile(`(?m)^\+ (\d+) (.+)\n(.+)$`)
	// INPUT#ID,COUNT:OUTPUT,INCREMENT
	mappedLines = regexp.MustCompile(`(?m)^(\d+)(?:#(\d+))?(?:,(\d+))?:(\d+)(?:,(\d+))?$`)
)

// translate looks a frame's line up in one section of a source map.
func translate(section string, frame gathered.Frame) (gathered.Frame, bool) {
	id := ""
	for _, match := range mappedLines.FindAllStringSubmatch(section, -1) {
		if match[2] != "" {
			id = match[2]
		}
		offset := frame.Line - numberOrOne(match[4])
		increment := numberOrOne(match[5])
		if offset < 0 || offset >= numberOrOne(match[3])*increment {
			continue
		}
		for _, file := range mappedFile.FindAllStringSubmatch(section, -1) {
			if file[1] == id {
				line := numberOrOne(match[1]) + offset/increment
				return gathered.Frame{Class: strings.ReplaceAll(file[3], "/", "."), Method: frame.Method, File: file[2], Line: line}, true
			}
		}
	}
	return frame, false
}

func numberOrOne(digits string) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return 1
}
