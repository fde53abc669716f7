package codebase

import "slices"

// declaration is where a source file declares a type and its members.
type declaration struct {
	file string
	line int
	// members has the line of each field and constant. The line is 0 if the name is declared twice.
	members map[string]int
}

func newDeclaration(file string, line int) *declaration {
	return &declaration{file, line, map[string]int{}}
}

func (d *declaration) add(member string, line int) {
	if _, isRepeated := d.members[member]; isRepeated {
		line = 0
	}
	d.members[member] = line
}

// declared finds a class of a Java or a Kotlin file, by its binary name without the package, such as Shop$Total.
func (f *file) declared(class string) *declaration {
	if f.types == nil {
		f.types = map[string]*declaration{}
		r := classReader{cursor{tokens: slices.Collect(tokens(f.text, f.isKotlin()))}, f}
		r.body("", newDeclaration(f.name, 0))
	}
	return f.types[class]
}

// classReader reads declarations. It skips the bodies of methods, so it needs little of either language's grammar.
type classReader struct {
	cursor
	file *file
}

// body reads members and nested classes, up to the closing brace.
func (r *classReader) body(prefix string, owner *declaration) {
	isInValue := false
	for !r.isDone() && !r.is(0, "}") {
		switch {
		case r.isAtClass():
			r.class(prefix)
			continue
		case r.is(0, "=", ";"):
			isInValue = r.is(0, "=")
		case r.isAtProperty(), r.isAtVariable(";", "=", ",", "[") && (!isInValue || r.is(-1, ",")):
			owner.add(r.peek(0).text, r.peek(0).line)
		}
		r.skip()
	}
	r.at++
}

func (r *classReader) isAtClass() bool {
	if r.is(-1, ".", ":") || !r.peek(1).isWord {
		return false
	}
	if r.file.isKotlin() {
		return r.is(0, "class", "interface", "object")
	}
	return r.is(0, "class", "interface", "enum") || r.is(0, "record") && r.is(2, "(", "<", "{")
}

// isAtProperty reports whether the cursor is at the name of a Kotlin property. An extension property has no field.
func (r *classReader) isAtProperty() bool {
	return r.file.isKotlin() && r.is(-1, "val", "var") && r.peek(0).isWord && !r.is(1, ".", "<")
}

// isAtVariable reports whether the cursor is at a Java name that follows a type.
func (r *classReader) isAtVariable(followers ...string) bool {
	followsType := r.peek(-1).isWord || r.is(-1, ">", "]", ",", ".") && !r.isQualified()
	return !r.file.isKotlin() && r.peek(0).isWord && followsType && r.is(1, followers...)
}

// isQualified tells the dot of a qualified name from the last dot of varargs.
func (r *classReader) isQualified() bool { return r.is(-1, ".") && !r.is(-2, ".") }

func (r *classReader) class(prefix string) {
	isEnum := r.is(0, "enum") || r.is(-1, "enum")
	name := prefix + r.peek(1).text
	found := newDeclaration(r.file.name, r.peek(1).line)
	r.file.types[name] = found
	for r.at += 2; !r.is(0, "{"); {
		// A Kotlin class needs no body, so the next declaration can end it.
		if r.isDone() || r.is(0, "}", ";") || r.isAtClass() || r.file.isKotlin() && r.is(0, "fun", "val", "var", "init", "object") {
			return
		}
		if r.is(0, "(") {
			r.parameters(found)
		} else {
			r.skip()
		}
	}
	r.at++
	if isEnum {
		r.constants(found)
	}
	r.body(name+"$", found)
}

// parameters reads the components of a record, or the properties of a Kotlin constructor.
func (r *classReader) parameters(owner *declaration) {
	for r.at++; !r.isDone() && !r.is(0, ")"); r.skip() {
		if r.isAtProperty() || r.isAtVariable(",", ")") && !r.is(-1, ",") {
			owner.add(r.peek(0).text, r.peek(0).line)
		}
	}
	r.at++
}

func (r *classReader) constants(owner *declaration) {
	for ; !r.isDone() && !r.is(0, ";", "}"); r.skip() {
		if r.peek(0).isWord && !r.is(-1, "@", ".", ":") && r.is(1, ",", ";", "(", "{", "}") {
			owner.add(r.peek(0).text, r.peek(0).line)
		}
	}
}
