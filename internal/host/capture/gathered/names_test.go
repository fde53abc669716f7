package gathered

import (
	"maps"
	"slices"
	"testing"

	"topolens/topology"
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
	for _, c := range []struct{ shown, seen, want, further []string }{
		{[]string{"Order"}, []string{"Order"}, []string{"Order"}, nil},
		{[]string{"Order"}, []string{"Rush"}, []string{"Order"}, []string{"Rush"}},
		{[]string{"lib.JsonNode"}, []string{"lib.ObjectNode"}, []string{"lib.JsonNode"}, nil},
		{[]string{"java.util.TreeSet<Box>"}, []string{"java.util.Set<Box>", "java.util.Set<?>"}, []string{"java.util.TreeSet<Box>"}, nil},
		{[]string{"java.util.ArrayList"}, []string{"java.util.List<long[]>"}, []string{"java.util.ArrayList"}, nil},
		{[]string{"Box"}, []string{"Box<?>", "Box<Order>"}, []string{"Box"}, []string{"Box<Order>"}},
		{nil, []string{"java.util.Map<?, ?>", "java.util.Map<Order, ?>"}, []string{"java.util.Map<Order, ?>"}, nil},
		{nil, nil, nil, nil},
	} {
		got, further := (&candidates{c.shown, c.shown != nil, c.seen}).choose(types, topology.GsonRules)
		if !slices.Equal(got, c.want) || !slices.Equal(further, c.further) {
			t.Errorf("%q and %q: got %q and %q, want %q and %q", c.shown, c.seen, got, further, c.want, c.further)
		}
	}
}

func TestKotlinAndJacksonNames(t *testing.T) {
	named := func(annotation, name string) annotations { return annotations{annotation: {"value": {name}}} }
	const serialName = "kotlinx.serialization.SerialName"
	order := &rawClass{
		Name: "Order", Superclass: "Base<java.util.Map<K, V>>", IsKotlin: true,
		Annotations: named("com.fasterxml.jackson.databind.annotation.JsonNaming", "PropertyNamingStrategies$KebabCaseStrategy"),
		Fields: []rawMember{
			{Name: "id", Type: "long"}, {Name: "isPaid", Type: "boolean"}, {Name: "cache", Type: "int"},
			{Name: "total$delegate", Type: "kotlin.Lazy"}, {Name: "homeURLPath", Type: "Shape"},
		},
		Methods: []rawMember{
			{Name: "getId-s-VKNKU", Type: "long", Access: isPublic}, {Name: "isPaid", Type: "boolean", Access: isPublic},
			{Name: "getTotal", Type: "int", Access: isPublic}, {Name: "getHomeURLPath", Type: "Shape", Access: isPublic},
			{Name: "getId-s-VKNKU$annotations", Access: isStatic, Annotations: named(serialName, "order_id")},
			{Name: "isPaid$annotations", Access: isStatic, Annotations: named(serialName, "paid")},
			{Name: "getCache$shop$annotations", Access: isStatic, Annotations: annotations{"kotlinx.serialization.Transient": {}}},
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
	stored := types.stored(roots{topology.KotlinxRules: {"Order"}}, roots{topology.JacksonRules: {"Order", "Orphan"}})
	want := map[string]topology.Facts{
		"Order": {
			"kind": "class", "field.super": "java.util.ArrayList<java.util.Map<K, V>>",
			"kotlinx:field.order_id": "long", "kotlinx:field.paid": "boolean", "kotlinx:field.homeURLPath": "Shape",
			"kotlinx:order":    "order_id, paid, homeURLPath, super",
			"jackson:field.id": "long", "jackson:field.is-paid": "boolean", "jackson:field.home-urlpath": "Shape",
			"jackson:field.total": "int", "jackson:hidden.cache": "int",
		},
		"Shape":  {"kind": "class", "subtypes": "unknown"},
		"Orphan": {"kind": "unknown"},
	}
	if !maps.EqualFunc(stored, want, maps.Equal) {
		t.Errorf("got %v, want %v", stored, want)
	}
}

func TestAvroKeepsADefaultNamedDoc(t *testing.T) {
	got := canonicalAvro(`{"type":"record","doc":"a","fields":[` +
		`{"doc":"b","type":["null",{"type":"enum","doc":"c"}],"default":{"doc":1e400}}]}`)
	if want := `{"fields":[{"default":{"doc":1e400},"type":["null",{"type":"enum"}]}],"type":"record"}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestALambdaIsNamedAfterItsMethod(t *testing.T) {
	const lambda = "shop.Flow$$Lambda/0x01"
	for _, c := range []struct{ class, method, want string }{
		{lambda, "lambda$json$12", "shop.Flow$json$lambda"},
		{lambda, "lambda$json$5f3a91c$1", "shop.Flow$json$lambda"}, // a serializable lambda
		{lambda, "json$lambda$1$lambda$0", "shop.Flow$json$lambda"},
		{lambda, "json$lambda-0", "shop.Flow$json$lambda"},
		{lambda, "$anonfun$json$2", "shop.Flow$json$lambda"},
		{lambda, "lambda$null$3", "shop.Flow$lambda"}, // Java 8, inside another lambda
		{lambda, "lambda$3", "shop.Flow$lambda"},      // Eclipse
		{lambda, "write", "shop.Flow::write"},
		{lambda, "", "unknown"},
		{"shop.Flow$2", "lambda$json$0", "shop.Flow$json$anonymous"},
		{"shop.Flow$2", "", "shop.Flow$anonymous"},
		{"shop.Flow$json$1", "json", "shop.Flow$json$anonymous"},
	} {
		o := object{objectContent: objectContent{Class: c.class, Owner: "shop.Flow", Method: c.method}}
		if got := o.name(); got != c.want {
			t.Errorf("%s in %s is %s, want %s", c.class, c.method, got, c.want)
		}
	}
}
