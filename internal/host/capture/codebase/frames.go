package codebase

import (
	"path"
	"slices"
	"strings"

	"topolens/internal/host/capture/gathered"
	"topolens/topology"
)

// Step is a frame, with its place in the repository.
type Step struct {
	gathered.Frame
	// IsOwn is true if the repository has the frame's source file. The Location can still be unknown.
	IsOwn    bool
	Location topology.Location
}

// unit is a source file, as class files name it.
type unit struct{ packageName, name string }

func unitOf(frame gathered.Frame) unit {
	packageName, _ := splitClass(frame.Class)
	return unit{packageName, frame.File}
}

// call is a line that must contain the name of one of Kafka's methods.
type call struct {
	line   int
	method string
}

func (l *locator) candidates(u unit) []*file { return l.inPackage(l.byName[u.name], u.packageName) }

// fileOf chooses among the files of several modules that have the same package and name. It returns nil if it cannot.
func (l *locator) fileOf(u unit) *file {
	if found, isKnown := l.chosen[u]; isKnown {
		return found
	}
	hasCalls := func(f *file) bool {
		return !slices.ContainsFunc(l.calls[u], func(c call) bool {
			_, exists := f.line(c.line)
			return !f.mentions(c.line, c.method) && (exists || !f.isKotlin())
		})
	}
	l.chosen[u], _ = narrow(l.candidates(u), hasCalls,
		func(f *file) bool { return l.modules[moduleOf(f.name)] },
		func(f *file) bool { return l.hasRunIn(f.name) },
		func(f *file) bool { return isInside(f.name, l.working) })
	return l.chosen[u]
}

// hasRunIn reports whether a JVM that built the topology ran in the file's module.
func (l *locator) hasRunIn(name string) bool {
	return slices.ContainsFunc(l.captured.Reached, func(reach gathered.Reach) bool { return reach.Folder == path.Base(moduleOf(name)) })
}

// steps resolves a stack. A frame in an inline function becomes two steps.
func (l *locator) steps(stack []gathered.Frame) (steps []Step) {
	for _, frame := range stack {
		for _, frame := range l.withoutInlining(frame) {
			steps = append(steps, l.step(frame))
		}
	}
	return steps
}

func (l *locator) step(frame gathered.Frame) Step {
	step := Step{Frame: frame, IsOwn: len(l.candidates(unitOf(frame))) > 0}
	if f := l.fileOf(unitOf(frame)); f != nil {
		if _, exists := f.line(frame.Line); exists {
			step.Location = topology.Location{File: f.name, Line: frame.Line}
		}
	}
	return step
}

// containers call the user's code. A frame outside them, such as the line that starts Spring, does not make any node.
var containers = []string{
	"org.springframework.beans.", "org.springframework.boot.", "org.springframework.cloud.", "org.springframework.context.",
	"io.quarkus.arc.", "io.quarkus.kafka.", "io.quarkus.runtime.", "io.micronaut.context.", "com.google.inject.",
	"org.junit.", "org.testng.",
}

// runtimes only pass a call on, as in forEach(builder::stream).
var runtimes = []string{"java.", "jdk.", "sun.", "kotlin.", "scala.", "groovy.", "org.codehaus.groovy."}

func (s Step) isIn(packages []string) bool {
	return !s.IsOwn && slices.ContainsFunc(packages, func(prefix string) bool { return strings.HasPrefix(s.Class, prefix) })
}

// origin is the code that made a node or a store.
type origin struct {
	// chain has the lines of the repository, innermost first. The first line is known.
	chain []topology.Location
	// via is the line of a library between the repository and Kafka.
	via topology.Location
	// isDirect is true if the first line itself calls Kafka.
	isDirect bool
}

func (l *locator) originOf(stack []gathered.Frame) (o origin) {
	for i, step := range l.steps(stack) {
		switch {
		case step.isIn(containers), step.IsOwn && !step.Location.IsKnown() && o.chain == nil:
			return o
		case step.IsOwn:
			o.isDirect = o.isDirect || i == 0
			o.chain = append(o.chain, step.Location)
		case o.chain == nil && !o.via.IsKnown() && !step.isIn(runtimes) && step.Line > 0 && step.File != "":
			folder := strings.ReplaceAll(unitOf(step.Frame).packageName, ".", "/")
			o.via = topology.Location{File: path.Join(folder, step.File), Line: step.Line}
		}
	}
	return o
}
