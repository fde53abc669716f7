package gathered

import (
	"maps"
	"slices"
	"testing"
)

func TestAClassNameHasNoAddressOrCounter(t *testing.T) {
	for class, want := range map[string]string{
		"shop.Shop$Total":                           "shop.Shop$Total",
		"shop.Serdes$$Lambda$14/1831932724":         "shop.Serdes$lambda",
		"shop.Serdes$$Lambda$14/0x0000000800c03000": "shop.Serdes$lambda",
		"shop.Serdes$$Lambda/0x00007f0a4c003000":    "shop.Serdes$lambda",
		"shop.Serdes$2$1":                           "shop.Serdes$anonymous",
		"shop.Serdes$2$$Lambda/0x01":                "shop.Serdes$anonymous",
		"shop.SerdesKt$json$1":                      "shop.SerdesKt$json$anonymous",
		"shop.FlowKt$build$$inlined$jsonSerde$3$1":  "jsonSerde$inlined",
		"shop.Json$$SpringCGLIB$$0":                 "shop.Json",
		"shop.Json$MockitoMock$kXq3":                "shop.Json",
		"jdk.proxy2.$Proxy17":                       "java.lang.reflect.Proxy",
	} {
		if got := stableName(class); got != want {
			t.Errorf("%s: got %s, want %s", class, got, want)
		}
	}
}

func TestOnlyAnExtractorLosesItsAddress(t *testing.T) {
	for text, want := range map[string]string{
		"(extractor class: shop.Shop$$Lambda$7/0x0000000800c01234@1b2c3d)": "(extractor class: shop.Shop$$Lambda)",
		"(extractor class: shop.Shop$$Lambda/0x00007f01@ff)":               "(extractor class: shop.Shop$$Lambda)",
		"(extractor class: shop.ByRegion@7a81197d)":                        "(extractor class: shop.ByRegion)",
		"(topics: in@cafe)": "(topics: in@cafe)",
	} {
		if got := withoutAddresses(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheRunAddsOnlyWhatTheSerdeDoesNotShow(t *testing.T) {
	types := newCatalog()
	for _, name := range []string{"Order", "Rush", "Box"} {
		types.put(name, map[string]string{"kind": "class"})
	}
	for _, c := range []struct{ shown, seen, want []string }{
		{[]string{"Order"}, []string{"Order"}, []string{"Order"}},
		{[]string{"Order"}, []string{"Rush"}, []string{"Order", "Rush"}},
		{[]string{"lib.JsonNode"}, []string{"lib.ObjectNode"}, []string{"lib.JsonNode"}},
		{[]string{"java.util.TreeSet<Box>"}, []string{"java.util.Set<Box>", "java.util.Set<?>"}, []string{"java.util.TreeSet<Box>"}},
		{[]string{"java.util.ArrayList"}, []string{"java.util.List<long[]>"}, []string{"java.util.List<long[]>"}},
		{[]string{"Box"}, []string{"Box<?>", "Box<Order>"}, []string{"Box<Order>"}},
		{nil, []string{"java.util.Map<?, ?>", "java.util.Map<Order, ?>"}, []string{"java.util.Map<Order, ?>"}},
		{nil, nil, nil},
	} {
		if got := (&candidates{c.shown, c.shown != nil, c.seen}).choose(types); !slices.Equal(got, c.want) {
			t.Errorf("%q and %q: got %q, want %q", c.shown, c.seen, got, c.want)
		}
	}
}

func TestKotlinAndJacksonNames(t *testing.T) {
	named := func(annotation, name string) annotations { return annotations{annotation: {"value": {name}}} }
	const serialName = "kotlinx.serialization.SerialName"
	order := &rawClass{
		Name: "Order", Superclass: "Base<java.util.Map<K, V>>",
		Annotations: named("com.fasterxml.jackson.databind.annotation.JsonNaming", "PropertyNamingStrategies$KebabCaseStrategy"),
		Fields: []rawMember{
			{Name: "id", Type: "long"}, {Name: "isPaid", Type: "boolean"}, {Name: "cache", Type: "int"},
			{Name: "total$delegate", Type: "kotlin.Lazy"}, {Name: "homeURLPath", Type: "Shape"},
		},
		Annotated: []rawMember{
			{Name: "getId$annotations", Annotations: named(serialName, "order_id")},
			{Name: "isPaid$annotations", Annotations: named(serialName, "paid")},
			{Name: "getCache$shop$annotations", Annotations: annotations{"kotlinx.serialization.Transient": {}}},
		},
	}
	base := &rawClass{Name: "Base", Parameters: []string{"E"}, Superclass: "java.util.ArrayList<E>"}
	shape := &rawClass{Name: "Shape", Access: isAbstract, Superclass: "java.lang.Object"}
	orphan := &rawClass{Name: "Orphan", Superclass: "Unreadable"}
	j := &journal{classes: map[string][]*rawClass{}}
	for _, class := range []*rawClass{order, base, shape, orphan, {Name: "Unreadable"}} {
		j.classes[class.Name] = []*rawClass{class}
	}
	types := newCatalog()
	types.add(j, "Order | Orphan")
	for name, want := range map[string]map[string]string{
		"Order": {
			"kind": "class", "field.order_id": "long", "field.paid": "boolean", "field.home-urlpath": "Shape",
			"field.super": "java.util.ArrayList<java.util.Map<K, V>>", "order": "order_id, paid, home-urlpath, super",
		},
		"Shape":  {"kind": "class", "subtypes": "unknown"},
		"Orphan": {"kind": "unknown"},
	} {
		if got := types.facts[name]; !maps.Equal(map[string]string(got), want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestAvroKeepsADefaultNamedDoc(t *testing.T) {
	got := canonicalAvro(`{"type":"record","doc":"a","fields":[` +
		`{"doc":"b","type":["null",{"type":"enum","doc":"c"}],"default":{"doc":1e400}}]}`)
	if want := `{"fields":[{"default":{"doc":1e400},"type":["null",{"type":"enum"}]}],"type":"record"}`; got != want {
		t.Errorf("got %s", got)
	}
}
