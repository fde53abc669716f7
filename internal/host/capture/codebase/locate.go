package codebase

import (
	"fmt"

	"topolens/internal/host/capture/gathered"
	"topolens/topology"
)

// Lines is the content of a sources file.
type Lines struct {
	Locations map[topology.Subject]map[string]topology.Location
	// Outdated counts the nodes whose line does not contain the call that the JVM made. The code was edited after it was compiled.
	Outdated int
}

// locator finds the lines of one topology.
type locator struct {
	*Codebase
	captured *gathered.Topology
	calls    map[unit][]call
	// modules contain code that surely belongs to the application.
	modules      map[string]bool
	chosen       map[unit]*file
	declarations map[string]*declaration // by binary name
	sourceMaps   map[string]string       // by binary name
	lines        Lines
}

func (c *Codebase) locatorOf(captured *gathered.Topology) *locator {
	l := &locator{
		Codebase: c, captured: captured, calls: map[unit][]call{}, modules: map[string]bool{}, chosen: map[unit]*file{},
		declarations: map[string]*declaration{}, sourceMaps: map[string]string{},
		lines: Lines{Locations: map[topology.Subject]map[string]topology.Location{}},
	}
	for subject, stacks := range captured.Stacks {
		stack := stacks[topology.SourceKey]
		if method, isKnown := l.methodOf(subject); isKnown && len(stack) > 0 {
			l.calls[unitOf(stack[0])] = append(l.calls[unitOf(stack[0])], call{stack[0].Line, method})
		}
	}
	modules := map[string]bool{}
	for u := range l.calls {
		if f := l.fileOf(u); f != nil {
			modules[moduleOf(f.name)] = true
		}
	}
	for _, reach := range captured.Reached {
		for _, frame := range reach.Stack {
			if found := l.candidates(unitOf(frame)); len(found) == 1 {
				modules[moduleOf(found[0].name)] = true
			}
		}
	}
	// Choose again, now that the modules are known.
	l.modules = modules
	clear(l.chosen)
	return l
}

func (l *locator) methodOf(subject topology.Subject) (string, bool) {
	return l.captured.Model.Snapshot.Facts[subject].Get(topology.CallKey)
}

// Reached resolves the stacks that passed the topology to Kafka.
func (c *Codebase) Reached(captured *gathered.Topology) (stacks [][]Step) {
	l := c.locatorOf(captured)
	for _, reach := range captured.Reached {
		stacks = append(stacks, l.steps(reach.Stack))
	}
	return stacks
}

// Locate finds the lines of a topology's nodes, stores and types.
func (c *Codebase) Locate(captured *gathered.Topology) Lines {
	l := c.locatorOf(captured)
	origins := map[topology.Subject]origin{}
	isOutdated := map[topology.Location]bool{}
	for subject, stacks := range captured.Stacks {
		if window := l.originOf(stacks[topology.WindowKey]); window.chain != nil && l.hasCall(window, "windowedBy") {
			l.set(subject, topology.WindowKey, window.chain[0])
		}
		o := l.originOf(stacks[topology.SourceKey])
		if o.chain == nil {
			continue
		}
		origins[subject] = o
		if method, isKnown := l.methodOf(subject); isKnown && !l.hasCall(o, method) {
			isOutdated[o.chain[0]] = true
			l.lines.Outdated++
		}
	}
	pipelines := pipelinesOf(origins)
	for subject, o := range origins {
		if isOutdated[o.chain[0]] {
			continue
		}
		l.set(subject, topology.SourceKey, o.chain[0])
		if subject.Kind == topology.OfNode {
			l.set(subject, topology.ViaKey, o.via)
			l.set(subject, topology.CallerKey, pipelines.callerOf(o.chain))
		}
	}
	for subject, facts := range captured.Model.Snapshot.Facts {
		if subject.Kind == topology.OfType {
			l.locateType(subject.Name, facts)
		}
	}
	return l.lines
}

func (l *locator) hasCall(o origin, method string) bool {
	return !o.isDirect || l.open(o.chain[0].File).mentions(o.chain[0].Line, method)
}

func (l *locator) set(subject topology.Subject, key string, location topology.Location) {
	if location.Line == 0 {
		return
	}
	if l.lines.Locations[subject] == nil {
		l.lines.Locations[subject] = map[string]topology.Location{}
	}
	l.lines.Locations[subject][key] = location
}

// pipelines counts the distinct chains that start at one line and pass through another line.
type pipelines map[[2]topology.Location]int

func pipelinesOf(origins map[topology.Subject]origin) pipelines {
	counts := pipelines{}
	isCounted := map[string]bool{}
	for _, o := range origins {
		key := fmt.Sprint(o.chain)
		if isCounted[key] {
			continue
		}
		isCounted[key] = true
		// A recursive helper repeats its line.
		isPassed := map[topology.Location]bool{}
		for _, line := range o.chain {
			isPassed[line] = true
		}
		for line := range isPassed {
			counts[[2]topology.Location{o.chain[0], line}]++
		}
	}
	return counts
}

// callerOf returns the innermost line that the fewest other pipelines of the same helper share. It is unknown if they share every line.
func (p pipelines) callerOf(chain []topology.Location) (caller topology.Location) {
	fewest := p[[2]topology.Location{chain[0], chain[0]}]
	for _, line := range chain[1:] {
		if count := p[[2]topology.Location{chain[0], line}]; line.IsKnown() && count < fewest {
			fewest = count
			caller = line
		}
	}
	return caller
}
