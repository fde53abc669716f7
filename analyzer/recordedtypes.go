package analyzer

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"topolens/internal/util/order"
	"topolens/topology"
)

func isOutsideName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._$", r)
}

// withoutPackages removes the package of each class in the text whose full name starts with one of the prefixes.
func withoutPackages(text string, prefixes ...string) string {
	var short strings.Builder
	for _, name := range strings.FieldsFunc(text, isOutsideName) {
		before, after, _ := strings.Cut(text, name)
		class := name[strings.LastIndex(name, ".")+1:]
		isClass := strings.IndexFunc(class, unicode.IsUpper) == 0
		if isClass && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			name = class
		}
		short.WriteString(before + name)
		text = after
	}
	return short.String() + text
}

// shortClasses removes the packages of the JDK's and Kafka's classes, which every reader knows.
func shortClasses(text string) string { return withoutPackages(text, "java.", "org.apache.kafka.") }

func simpleNames(text string) string { return withoutPackages(text, "") }

// typeRows lists the members of the user's types that a Java type contains, nearest first.
func typeRows(s *topology.Snapshot, javaType string, rules topology.Rules) (rows []Fact) {
	const mostTypes = 8
	var names, others []string
	isSeen := map[string]bool{}
	follow := func(text string) {
		for _, name := range strings.FieldsFunc(text, isOutsideName) {
			if !isSeen[name] && s.Of(topology.OfType, name) != nil {
				isSeen[name] = true
				names = append(names, name)
			}
		}
	}
	follow(javaType)
	for i := 0; i < len(names); i++ {
		if i >= mostTypes {
			others = append(others, simpleNames(names[i]))
			continue
		}
		label, members := membersOf(s.Of(topology.OfType, names[i]).View(rules))
		for j, member := range members {
			follow(member)
			members[j] = simpleNames(member)
		}
		rows = append(rows, textsFact(label+" of "+simpleNames(names[i]), members))
	}
	return append(rows, TextFact("More types in the snapshot", strings.Join(others, ", ")))
}

func membersOf(facts topology.Facts) (label string, members []string) {
	fields := facts.WithPrefix(topology.FieldKeyPrefix)
	if len(fields) == 0 {
		fields = facts.WithPrefix(topology.HiddenKeyPrefix)
	}
	keys := slices.Sorted(maps.Keys(fields))
	switch facts[topology.KindKey] {
	case topology.EnumType, topology.ProtobufEnumType:
		constants := facts.WithPrefix(topology.ConstantKeyPrefix)
		names := slices.Sorted(maps.Keys(constants))
		order.Sort(names, func(x, y string) int { return byNumber(constants[x], constants[y]) })
		return "Constants", []string{strings.Join(names, ", ")}
	case topology.AvroType:
		return "Avro fields", avroFields(facts[topology.SchemaKey])
	case topology.ProtobufType:
		order.Sort(keys, byNumber)
		for _, number := range keys {
			members = append(members, fields[number]+" = "+number)
		}
		return "Protobuf fields", members
	}
	for _, name := range keys {
		members = append(members, name+": "+fields[name])
	}
	if subtypes := facts.Value(topology.SubtypesKey); subtypes != "" {
		members = append(members, "one of "+subtypes)
	}
	return "Fields", members
}

func byNumber(x, y string) int {
	first, _ := strconv.Atoi(x) // any other text sorts as 0
	second, _ := strconv.Atoi(y)
	return cmp.Compare(first, second)
}

// avroFields lists the fields of a record. For any other schema it gives the type.
func avroFields(schema string) (fields []string) {
	var parsed any
	if json.Unmarshal([]byte(schema), &parsed) != nil {
		return []string{topology.UnknownFact}
	}
	record, _ := parsed.(map[string]any)
	declared, isRecord := record["fields"].([]any)
	if !isRecord {
		return []string{avroType(parsed)}
	}
	for _, one := range declared {
		field, _ := one.(map[string]any)
		fields = append(fields, avroType(field["name"])+": "+avroType(field["type"]))
	}
	return fields
}

func avroType(schema any) string {
	switch s := schema.(type) {
	case string:
		return s
	case []any:
		branches := make([]string, len(s))
		for i, branch := range s {
			branches[i] = avroType(branch)
		}
		return strings.Join(branches, " | ")
	case map[string]any:
		for _, key := range []string{"items", "values"} {
			if s[key] != nil {
				return avroType(s["type"]) + "<" + avroType(s[key]) + ">"
			}
		}
		return cmp.Or(avroType(s["logicalType"]), avroType(s["name"]), avroType(s["type"]))
	}
	return ""
}
