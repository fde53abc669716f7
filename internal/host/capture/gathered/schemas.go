package gathered

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"topolens/topology"
)

// rawSchema is an Avro schema, or a Protobuf message or enum.
type rawSchema struct {
	Name, FullName string
	Avro           string
	Protobuf       [][]byte // the descriptors of its file and of all that the file imports
}

func (c *catalog) addSchema(schema *rawSchema) {
	if schema.Avro != "" {
		c.put(schema.FullName, topology.Facts{topology.KindKey: topology.AvroType, topology.SchemaKey: canonicalAvro(schema.Avro)})
		return
	}
	descriptor, err := findDescriptor(schema)
	if err != nil {
		c.put(schema.FullName, topology.Facts{topology.KindKey: unknown})
		return
	}
	c.addDescriptor(descriptor, map[protoreflect.FullName]bool{})
}

// canonicalAvro sorts the attributes, because releases of Avro write them in different orders.
func canonicalAvro(text string) string {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var schema any
	if decoder.Decode(&schema) != nil {
		return unknown
	}
	removeDocs(schema)
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(schema) != nil {
		return unknown
	}
	return strings.TrimSpace(out.String())
}

// removeDocs does not enter a default value, which may have a field named doc.
func removeDocs(schema any) {
	switch node := schema.(type) {
	case []any:
		for _, element := range node {
			removeDocs(element)
		}
	case map[string]any:
		delete(node, "doc")
		for _, attribute := range []string{"type", "fields", "items", "values"} {
			removeDocs(node[attribute])
		}
	}
}

func findDescriptor(schema *rawSchema) (protoreflect.Descriptor, error) {
	set := &descriptorpb.FileDescriptorSet{}
	for _, bytes := range schema.Protobuf {
		file := &descriptorpb.FileDescriptorProto{}
		if err := proto.Unmarshal(bytes, file); err != nil {
			return nil, err
		}
		set.File = append(set.File, file)
	}
	files, err := protodesc.NewFiles(set)
	if err != nil {
		return nil, err
	}
	return files.FindDescriptorByName(protoreflect.FullName(schema.FullName))
}

func (c *catalog) addDescriptor(descriptor protoreflect.Descriptor, isAdded map[protoreflect.FullName]bool) {
	if isAdded[descriptor.FullName()] {
		return
	}
	isAdded[descriptor.FullName()] = true
	facts := topology.Facts{topology.KindKey: unknown}
	switch d := descriptor.(type) {
	case protoreflect.EnumDescriptor:
		facts[topology.KindKey] = topology.ProtobufEnumType
		for i := range d.Values().Len() {
			value := d.Values().Get(i)
			facts[topology.ConstantKeyPrefix+string(value.Name())] = strconv.Itoa(int(value.Number()))
		}
	case protoreflect.MessageDescriptor:
		facts[topology.KindKey] = topology.ProtobufType
		for i := range d.Fields().Len() {
			field := d.Fields().Get(i)
			text := labelOf(field) + " " + c.addFieldType(field, isAdded) + " " + string(field.Name())
			facts[topology.FieldKeyPrefix+strconv.Itoa(int(field.Number()))] = text
		}
		if d.ReservedRanges().Len() > 0 {
			facts[topology.ReservedKey] = reservedBy(d.ReservedRanges())
		}
	}
	c.put(string(descriptor.FullName()), facts)
}

// addFieldType gives a map the type of its entries, which is how Protobuf stores it.
func (c *catalog) addFieldType(field protoreflect.FieldDescriptor, isAdded map[protoreflect.FullName]bool) string {
	var named protoreflect.Descriptor
	switch {
	case field.Message() != nil:
		named = field.Message()
	case field.Enum() != nil:
		named = field.Enum()
	default:
		return field.Kind().String()
	}
	c.addDescriptor(named, isAdded)
	return string(named.FullName())
}

func labelOf(field protoreflect.FieldDescriptor) string {
	if oneof := field.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		return "oneof:" + string(oneof.Name())
	}
	return field.Cardinality().String()
}

func reservedBy(ranges protoreflect.FieldRanges) string {
	var all [][2]protoreflect.FieldNumber
	for i := range ranges.Len() {
		all = append(all, ranges.Get(i))
	}
	slices.SortFunc(all, func(a, b [2]protoreflect.FieldNumber) int { return cmp.Compare(a[0], b[0]) })
	var parts []string
	for _, numbers := range all {
		first, last := int(numbers[0]), int(numbers[1])-1
		part := strconv.Itoa(first)
		if last > first {
			part += "-" + strconv.Itoa(last)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
