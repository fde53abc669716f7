package codebase

import (
	"cmp"
	"slices"
	"strings"

	"topolens/topology"
)

// schemaName names an Avro type or a Protobuf type. The members of its declaration are fact keys, such as field.2.
type schemaName struct {
	isProtobuf bool
	fullName   string
}

// declaredSchemas lists the declarations of a type. A repository can have several, such as older versions.
func (c *Codebase) declaredSchemas(name schemaName) []*declaration {
	if c.schemas == nil {
		c.schemas = map[schemaName][]*declaration{}
		for _, name := range c.byKind[".avsc"] {
			newSchemaReader(name, c.open(name).text, c.schemas).avroJSON("")
		}
		for _, name := range c.byKind[".avdl"] {
			newSchemaReader(name, c.open(name).text, c.schemas).avroIDL("")
		}
		for _, name := range c.byKind[".proto"] {
			f := c.open(name)
			newSchemaReader(name, f.text, c.schemas).protobuf(f.packageName, newDeclaration(name, 0))
		}
	}
	return c.schemas[name]
}

type schemaReader struct {
	cursor
	file  string
	found map[schemaName][]*declaration
}

func newSchemaReader(file, text string, found map[schemaName][]*declaration) *schemaReader {
	return &schemaReader{cursor{tokens: slices.Collect(tokens(text, false))}, file, found}
}

func (r *schemaReader) declare(name schemaName, line int) *declaration {
	d := newDeclaration(r.file, line)
	r.found[name] = append(r.found[name], d)
	return d
}

func qualify(namespace, name string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

func unquoted(t token) string { return strings.Trim(t.text, `"`) }

// avroJSON reads the schema at the cursor, and the named schemas inside it. Avro allows comments, which encoding/json does not.
func (r *schemaReader) avroJSON(namespace string) {
	for _, branch := range r.elements() {
		branch.avroJSON(namespace)
	}
	properties := r.properties()
	for _, key := range []string{"type", "items", "values"} {
		if inner := properties[key]; inner != nil {
			inner.avroJSON(namespace)
		}
	}
	if properties["name"] == nil {
		return
	}
	if own := properties["namespace"]; own != nil {
		namespace = unquoted(own.peek(0))
	}
	name := properties["name"].peek(0)
	fullName := qualify(namespace, unquoted(name))
	namespace, _ = splitClass(fullName)
	found := r.declare(schemaName{false, fullName}, name.line)
	for _, symbol := range properties["symbols"].elements() {
		found.add(topology.ConstantKeyPrefix+unquoted(symbol.peek(0)), symbol.peek(0).line)
	}
	for _, field := range properties["fields"].elements() {
		if field := field.properties(); field["name"] != nil && field["type"] != nil {
			found.add(topology.FieldKeyPrefix+unquoted(field["name"].peek(0)), field["name"].peek(0).line)
			field["type"].avroJSON(namespace)
		}
	}
}

// elements returns a reader for each element, if a JSON array is at the cursor.
func (r *schemaReader) elements() (found []*schemaReader) {
	if r == nil || !r.is(0, "[") {
		return nil
	}
	inside := *r
	for inside.at++; !inside.isDone() && !inside.is(0, "]"); inside.skip() {
		if inside.is(-1, "[", ",") {
			found = append(found, new(inside))
		}
	}
	return found
}

// properties returns a reader for each value, if a JSON object is at the cursor.
func (r *schemaReader) properties() map[string]*schemaReader {
	found := map[string]*schemaReader{}
	inside := *r
	for inside.at++; r.is(0, "{") && !inside.isDone() && !inside.is(0, "}"); inside.skip() {
		if inside.is(-1, ":") {
			found[unquoted(inside.peek(-2))] = new(inside)
		}
	}
	return found
}

// avroIDL reads the records and enums of a file or a protocol.
func (r *schemaReader) avroIDL(namespace string) {
	annotated := "" // the namespace of only the next declaration
	for !r.isDone() && !r.is(0, "}") {
		switch {
		case r.is(0, "namespace") && r.is(-1, "@"):
			annotated = unquoted(r.peek(2))
		case r.is(0, "namespace"):
			r.at++
			namespace = r.qualifiedName()
		case r.is(0, "protocol"):
			r.at += 3
			r.avroIDL(cmp.Or(annotated, namespace))
		case r.is(0, "record", "error", "enum") && r.is(2, "{"):
			r.avroMembers(cmp.Or(annotated, namespace))
			annotated = ""
		case r.is(0, ";"):
			annotated = ""
		}
		r.skip()
	}
}

func (r *schemaReader) avroMembers(namespace string) {
	isEnum := r.is(0, "enum")
	found := r.declare(schemaName{false, qualify(namespace, r.peek(1).text)}, r.peek(1).line)
	isInDefault := false
	for r.at += 3; !r.isDone() && !r.is(0, "}"); r.skip() {
		switch name := r.peek(0); {
		case r.is(0, "=", ";", ","):
			isInDefault = r.is(0, "=")
		case isEnum && name.isWord && r.is(1, ",", "}"):
			found.add(topology.ConstantKeyPrefix+name.text, name.line)
		case !isEnum && name.isWord && !isInDefault && r.is(1, "=", ";", ","):
			found.add(topology.FieldKeyPrefix+name.text, name.line)
		}
	}
}

// protobuf reads the body of a file, a message or a oneof, up to the closing brace.
func (r *schemaReader) protobuf(scope string, owner *declaration) {
	for ; !r.isDone() && !r.is(0, "}"); r.skip() {
		name := r.peek(1)
		switch {
		case r.is(0, "oneof") && r.is(2, "{"):
			r.at += 3
			r.protobuf(scope, owner)
		case r.is(0, "message", "enum") && r.is(2, "{"):
			fullName := qualify(scope, name.text)
			r.at += 3
			r.protobuf(fullName, r.declare(schemaName{true, fullName}, name.line))
		case !r.is(1, "=") || r.is(-1, "option") || !r.peek(0).isWord:
		case r.is(-1, "{", ";"): // a constant has no type before its name
			owner.add(topology.ConstantKeyPrefix+r.peek(0).text, r.peek(0).line)
		default:
			owner.add(topology.FieldKeyPrefix+r.peek(2).text, r.peek(0).line)
		}
	}
}
