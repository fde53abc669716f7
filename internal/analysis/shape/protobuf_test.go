package shape_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"topolens/internal/analysis/finding"
)

func TestProtobuf(t *testing.T) {
	const base = "type M kind = protobuf; type M field.1 = optional int64 cents; type M field.2 = repeated N items;" +
		"type M reserved = 4-6; type M field.3 = optional E status; type N kind = protobuf; type N field.1 = optional string name;" +
		"type E kind = protobuf-enum; type E constant.OPEN = 0; type E constant.PAID = 1"
	for edit, want := range map[string]string{
		"":                                       "",
		"type M field.7 = optional bool paid":    "evolved:compatible",
		"type M field.5 = optional bool paid":    "incompatible:breaking",
		"type M field.7 = required bool paid":    "incompatible:breaking",
		"type M field.1 = optional int64 amount": "evolved:compatible",
		"type M field.1":                         "removed:caution",
		"type M field.1; type M field.7 = optional int64 cents": "incompatible:breaking",
		"type N field.1 = optional int32 name":                  "incompatible:breaking",
		"type M field.3 = optional int32 status":                "type:caution",
		"type M field.1 = oneof:price int64 cents":              "type:caution",
		"type E constant.PAID = 2":                              "incompatible:breaking",
		"type E constant.PAID":                                  "removed:caution",
		"type E constant.PAID; type E constant.SETTLED = 1":     "evolved:compatible",
		"type M field.1 = unknown":                              "unchecked",
	} {
		if got := summary(compare(snapshot(t, base), snapshot(t, base, edit), "M", "M")); got != want {
			t.Errorf("%s: got %q, want %q", edit, got, want)
		}
	}
}

// message is an empty message with one field, such as “repeated int32”.
func message(t *testing.T, field string) *dynamicpb.Message {
	t.Helper()
	label, fieldType, _ := strings.Cut(strings.ToUpper(field), " ")
	var file descriptorpb.FileDescriptorProto
	text := fmt.Sprintf(`name:"m" syntax:"proto3" message_type{name:"M" field{name:"f" number:1 label:LABEL_%s type:TYPE_%s}}`,
		label, fieldType)
	if err := prototext.Unmarshal([]byte(text), &file); err != nil {
		t.Fatal(err)
	}
	descriptor, err := protodesc.NewFile(&file, nil)
	if err != nil {
		t.Fatal(err)
	}
	return dynamicpb.NewMessage(descriptor.Messages().Get(0))
}

// holding returns the message with the value 1 in its field.
func holding(t *testing.T, field string) *dynamicpb.Message {
	t.Helper()
	value := "1"
	if strings.HasSuffix(field, "string") || strings.HasSuffix(field, "bytes") {
		value = `"1"`
	}
	m := message(t, field)
	if err := prototext.Unmarshal([]byte("f:"+value), m); err != nil {
		t.Fatal(err)
	}
	return m
}

// A change is breaking exactly if the library does not read the old field's value back from the new field.
func TestAgreesWithTheProtobufLibrary(t *testing.T) {
	var fields []string
	for fieldType := range strings.FieldsSeq(
		"int32 int64 uint32 uint64 bool sint32 sint64 fixed32 sfixed32 fixed64 sfixed64 float double string bytes") {
		fields = append(fields, "optional "+fieldType, "repeated "+fieldType)
	}
	facts := func(field string) string { return "type M kind = protobuf; type M field.1 = " + field + " f" }
	for _, old := range fields {
		written, err := proto.Marshal(holding(t, old))
		if err != nil {
			t.Fatal(err)
		}
		for _, updated := range fields {
			read := message(t, updated)
			isKept := proto.Unmarshal(written, read) == nil && fmt.Sprint(read) == fmt.Sprint(holding(t, updated))
			got := compare(snapshot(t, facts(old)), snapshot(t, facts(updated)), "M", "M")
			isBreaking := len(got) > 0 && got[0].Severity == finding.Breaking
			mayBeLuck := isBreaking && strings.HasSuffix(updated, "bool") // every misread number except 0 is true
			if isBreaking == isKept && !mayBeLuck {
				t.Errorf("from %s to %s: the library keeps the value: %v, but got %s", old, updated, isKept, summary(got))
			}
		}
	}
}
