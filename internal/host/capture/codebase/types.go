package codebase

import (
	"maps"
	"path"
	"slices"
	"strings"

	"topolens/internal/host/capture/gathered"
	"topolens/topology"
)

// locateType finds the declaration of a type and of its members.
func (l *locator) locateType(name string, facts topology.Facts) {
	switch facts[topology.KindKey] {
	case topology.AvroType:
		// The snapshot's schema contains the named schemas that it uses.
		inside := map[schemaName][]*declaration{}
		newSchemaReader("", facts[topology.SchemaKey], inside).avroJSON("")
		for name, captured := range inside {
			l.locateSchema(name, slices.Collect(maps.Keys(captured[0].members)))
		}
		// The repository can have the record's class, which has the schema's name, and not the schema's own file.
		if l.lines.Locations[topology.Subject{Kind: topology.OfType, Name: name}] == nil {
			l.locateClass(name, gathered.Class{Name: name})
		}
	case topology.ProtobufType, topology.ProtobufEnumType:
		isOther := func(key string) bool {
			return !strings.HasPrefix(key, topology.FieldKeyPrefix) && !strings.HasPrefix(key, topology.ConstantKeyPrefix)
		}
		l.locateSchema(schemaName{true, name}, slices.DeleteFunc(slices.Collect(maps.Keys(facts)), isOther))
	default:
		l.locateClass(name, l.captured.Classes[name])
	}
}

// locateSchema uses only a declaration that has exactly the captured members.
func (l *locator) locateSchema(name schemaName, members []string) {
	slices.Sort(members)
	same := slices.DeleteFunc(slices.Clone(l.declaredSchemas(name)), func(d *declaration) bool {
		return !slices.Equal(slices.Sorted(maps.Keys(d.members)), members)
	})
	found := l.nearest(same)
	if found == nil {
		return
	}
	subject := topology.Subject{Kind: topology.OfType, Name: name.fullName}
	l.set(subject, topology.SourceKey, topology.Location{File: found.file, Line: found.line})
	for key, line := range found.members {
		l.set(subject, key, topology.Location{File: found.file, Line: line})
	}
}

func (l *locator) locateClass(name string, class gathered.Class) {
	subject := topology.Subject{Kind: topology.OfType, Name: name}
	if found := l.declarationOf(class.Name); found != nil {
		l.set(subject, topology.SourceKey, topology.Location{File: found.file, Line: found.line})
	}
	for key, member := range class.Members {
		if found := l.declarationOf(member.Class); found != nil {
			l.set(subject, key, topology.Location{File: found.file, Line: found.members[member.Name]})
		}
	}
}

func (l *locator) declarationOf(class string) *declaration {
	if found, isKnown := l.declarations[class]; isKnown || class == "" {
		return found
	}
	packageName, nested := splitClass(class)
	outermost, _, _ := strings.Cut(nested, "$")
	// A Kotlin class can be in any file. A Java class that is not public can be in any file of its package's folder.
	names := slices.Clone(l.byKind[".kt"])
	for _, name := range l.byKind[".java"] {
		if path.Base(name) == outermost+".java" || strings.HasSuffix(path.Dir(name), strings.ReplaceAll(packageName, ".", "/")) {
			names = append(names, name)
		}
	}
	var found []*declaration
	for _, f := range l.inPackage(names, packageName) {
		if d := f.declared(nested); d != nil {
			found = append(found, d)
		}
	}
	l.declarations[class] = l.nearest(found)
	return l.declarations[class]
}

// nearest chooses among the declarations of one name. It returns nil if it cannot.
func (l *locator) nearest(all []*declaration) *declaration {
	found, _ := narrow(all,
		func(d *declaration) bool { return l.modules[moduleOf(d.file)] },
		func(d *declaration) bool { return l.hasRunIn(d.file) },
		func(d *declaration) bool { return isInside(d.file, l.working) },
		func(d *declaration) bool { return !strings.Contains("/"+d.file, "/src/test/") })
	return found
}
