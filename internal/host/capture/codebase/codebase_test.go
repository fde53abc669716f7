package codebase

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"topolens/internal/host/capture/gathered"
	"topolens/internal/testkit/fixture"
	"topolens/topology"
)

func TestMain(m *testing.M) { fixture.RunSeeded(m) }

type files map[string]string

func (all files) write(t *testing.T) string {
	root := t.TempDir()
	for name, text := range all {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func newCaptured() *gathered.Topology {
	return &gathered.Topology{
		Model:   &topology.Topology{Snapshot: &topology.Snapshot{Facts: map[topology.Subject]topology.Facts{}}},
		Stacks:  map[topology.Subject]map[string][]gathered.Frame{},
		Classes: map[string]gathered.Class{},
	}
}

// stack reads frames such as "shop.Shop Shop.java:3".
func stack(frames ...string) (all []gathered.Frame) {
	for _, text := range frames {
		parts := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == ':' })
		line, _ := strconv.Atoi(parts[2])
		all = append(all, gathered.Frame{Class: parts[0], Method: "run", File: parts[1], Line: line})
	}
	return all
}

func addNode(c *gathered.Topology, name, call string, frames ...string) {
	subject := topology.Subject{Kind: topology.OfNode, Name: name}
	c.Model.Snapshot.Facts[subject] = topology.Facts{topology.CallKey: call}
	c.Stacks[subject] = map[string][]gathered.Frame{topology.SourceKey: stack(frames...)}
}

// flat has an entry such as "a source": "Shop.java:3" for each line.
func flat(lines Lines) map[string]string {
	all := map[string]string{}
	for subject, locations := range lines.Locations {
		for key, location := range locations {
			all[subject.Name+" "+key] = location.String()
		}
	}
	return all
}

func wantLines(t *testing.T, got Lines, want map[string]string) {
	t.Helper()
	if !maps.Equal(flat(got), want) {
		t.Errorf("got  %v\nwant %v", flat(got), want)
	}
}

const shop = "/* package other; */\npackage shop;\nclass Shop { void a() { s.filter(x);\n s.peek(x); }\n void b() { a();\n a(); } }\n"

func TestAFrameIsFoundByItsPackageAndNotByItsFolder(t *testing.T) {
	c := newCaptured()
	addNode(c, "a", "filter", "shop.Shop$1 Shop.java:3")
	for name, text := range map[string]string{
		"LF": shop, "CRLF": strings.ReplaceAll(shop, "\n", "\r\n"), "BOM": "\ufeff" + shop, "CR": strings.ReplaceAll(shop, "\n", "\r"),
	} {
		t.Run(name, func(t *testing.T) {
			root := files{
				"my app/code/Shop.java":       text,
				"my app/shop/Shop.java":       strings.Replace(shop, "package shop", "package shop.old", 1),
				"my app/pom.xml":              "",
				"my app/target/x/Shop.java":   shop,
				"my app/generated/Shop.java":  shop,
				"my app/.history/x/Shop.java": shop,
			}.write(t)
			wantLines(t, Open(root).Locate(c), map[string]string{"a source": "my app/code/Shop.java:3"})
		})
	}
}

func TestPathsStartAtTheGitRootAndSkipIgnoredFiles(t *testing.T) {
	root := files{".gitignore": "copy/\n", "app/src/shop/build/Shop.java": shop, "app/copy/Shop.java": shop}.write(t)
	if out, err := exec.Command("git", "init", root).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	c := newCaptured()
	addNode(c, "a", "filter", "shop.Shop Shop.java:3")
	wantLines(t, Open(filepath.Join(root, "app")).Locate(c), map[string]string{"a source": "app/src/shop/build/Shop.java:3"})
}

func TestModulesWithEqualFileNames(t *testing.T) {
	const a, b = "a/src/main/java/Shop.java", "b/src/main/java/Shop.java"
	const test = "package shop;\nclass ShopTest {}\n"
	for name, c := range map[string]struct {
		files   files
		working string
		want    string
	}{
		"by the call on the line": {files{a: "\n" + shop, b: shop}, ".", b},
		"by the test's module":    {files{a: shop, b: shop, "b/src/test/java/ShopTest.java": test}, ".", b},
		"by the working folder":   {files{a: shop, b: shop, ".git/x": ""}, "b", b},
		"by the JVM's folder":     {files{a: shop, "ran/" + b[2:]: shop}, ".", "ran/" + b[2:]},
		"by nothing":              {files{a: shop, b: shop}, ".", ""},
	} {
		t.Run(name, func(t *testing.T) {
			captured := newCaptured()
			addNode(captured, "n", "filter", "shop.Shop Shop.java:3", "shop.ShopTest ShopTest.java:2")
			captured.Reached = []gathered.Reach{{Stack: stack("shop.ShopTest ShopTest.java:2"), Folder: "ran"}}
			lines := Open(filepath.Join(c.files.write(t), c.working)).Locate(captured)
			if got := strings.TrimSuffix(flat(lines)["n source"], ":3"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestLibrariesHelpersAndFrameworks(t *testing.T) {
	c := newCaptured()
	addNode(c, "first", "filter", "shop.Shop Shop.java:3", "shop.Shop Shop.java:5", "org.junit.Runner Runner.java:1")
	addNode(c, "second", "filter", "shop.Shop Shop.java:3", "shop.Shop Shop.java:6", "org.junit.Runner Runner.java:1")
	addNode(c, "wrapped", "map", "lib.Flow Flow.java:40", "lib.Base Base.java:9", "shop.Shop Shop.java:4", "shop.Shop Shop.java:5")
	addNode(c, "bound", "to", "org.springframework.cloud.stream.Binder Binder.java:7", "shop.Shop Shop.java:5")
	addNode(c, "beyond", "filter", "shop.Shop Shop.java:70", "shop.Shop Shop.java:5")
	wantLines(t, Open(files{"Shop.java": shop}.write(t)).Locate(c), map[string]string{
		"first source": "Shop.java:3", "first caller": "Shop.java:5",
		"second source": "Shop.java:3", "second caller": "Shop.java:6",
		"wrapped source": "Shop.java:4", "wrapped via": "lib/Flow.java:40",
	})
}

func TestALineThatHasMovedSinceTheBuildIsLeftOut(t *testing.T) {
	c := newCaptured()
	addNode(c, "a", "filter", "shop.Shop Shop.java:4")
	c.Stacks[topology.Subject{Kind: topology.OfStore, Name: "s"}] = map[string][]gathered.Frame{
		topology.SourceKey: stack("shop.Shop Shop.java:4"), topology.WindowKey: stack("shop.Shop Shop.java:3"),
	}
	lines := Open(files{"Shop.java": shop}.write(t)).Locate(c)
	if len(lines.Locations) != 0 || lines.Outdated != 1 {
		t.Errorf("got %v", lines)
	}
}

func TestKotlinsInlineFunctions(t *testing.T) {
	const class = "\xca\xfe\x00SMAP\nFlow.kt\nKotlin\n*S Kotlin\n*F\n+ 1 Flow.kt\nshop/FlowKt\n+ 2 Ops.kt\nshop/OpsKt\n" +
		"+ 3 Lib.kt\nlib/LibKt\n" +
		"*L\n1#1,5:1\n2#2,2:6\n3#2:8\n30#3:9\n*S KotlinDebug\n*F\n+ 1 Flow.kt\nshop/FlowKt\n*L\n2#1:6,2\n3#1:8\n4#1:9\n*E\n\x00"
	sources := files{
		"m/src/main/kotlin/Flow.kt": "package shop\nval a = s.keep()\nval b = s.keep()\nval c = s.fromLibrary()\n",
		"m/src/main/kotlin/Ops.kt":  "package shop\ninline fun S.keep() = this\n  .filter { true }\n",
	}
	c := newCaptured()
	addNode(c, "a", "filter", "shop.FlowKt Flow.kt:7")
	addNode(c, "b", "filter", "shop.FlowKt Flow.kt:8")
	addNode(c, "c", "map", "shop.FlowKt Flow.kt:9")
	wantLines(t, Open(sources.write(t)).Locate(c), nil)

	sources["m/build/classes/kotlin/main/shop/FlowKt.class"] = class
	wantLines(t, Open(sources.write(t)).Locate(c), map[string]string{
		"a source": "m/src/main/kotlin/Ops.kt:3", "a caller": "m/src/main/kotlin/Flow.kt:2",
		"b source": "m/src/main/kotlin/Ops.kt:3", "b caller": "m/src/main/kotlin/Flow.kt:3",
		"c source": "m/src/main/kotlin/Flow.kt:4", "c via": "lib/Lib.kt:30",
	})
}

// In these sources, a comment such as "//= shop.Total field.cents" marks each line that must be found.
var mark = regexp.MustCompile(`//= (\S+) (.*)`)

func marked(sources files) map[string]string {
	want := map[string]string{}
	for name, text := range sources {
		for i, line := range strings.Split(text, "\n") {
			if match := mark.FindStringSubmatch(line); match != nil {
				for key := range strings.FieldsSeq(match[2]) {
					want[match[1]+" "+key] = fmt.Sprint(name, ":", i+1)
				}
			}
		}
	}
	return want
}

// withMarkedTypes gives the snapshot each marked type, with its marked members.
func withMarkedTypes(sources files, kind string) *gathered.Topology {
	c := newCaptured()
	for entry := range marked(sources) {
		name, key, _ := strings.Cut(entry, " ")
		subject := topology.Subject{Kind: topology.OfType, Name: name}
		if c.Model.Snapshot.Facts[subject] == nil {
			c.Model.Snapshot.Facts[subject] = topology.Facts{topology.KindKey: kind}
			c.Classes[name] = gathered.Class{Name: name, Members: map[string]gathered.Member{}}
		}
		if _, member, isMember := strings.Cut(key, "."); isMember {
			c.Model.Snapshot.Facts[subject][key] = "any"
			c.Classes[name].Members[key] = gathered.Member{Name: member, Class: name}
		}
	}
	return c
}

var classSources = files{
	"shop/Total.java": `package shop;
/** class Total { long cents; } */
@Doc(value = "class Total {", type = Total.class)
public class Total<T extends Comparable<T>> { //= shop.Total source
  static final String TEXT = """
      long cents; \""" }
      """;
  static final boolean BIG = 1 > cents;
  Total(long cents) { long count = 0; this.cents = cents; }
  @JsonProperty("cents")
  private long
      cents; //= shop.Total field.cents
  char open = '{', //= shop.Total field.open
      count; //= shop.Total field.count
  Map<String, List<T>> items = new HashMap<>() { int open; }; //= shop.Total field.items
  byte[] record; //= shop.Total field.record
  long cents() { return cents; }
  record Line( //= shop.Total$Line source
      @Size(max = 3) Map<String, Long> cents, //= shop.Total$Line field.cents
      String... tags) {} //= shop.Total$Line field.tags
  enum State { //= shop.Total$State source
    @Deprecated OPEN(PAID) { int x; }, //= shop.Total$State constant.OPEN
    PAID; //= shop.Total$State constant.PAID
    static State DEFAULT = PAID;
  }
}
class Hidden { int id; } //= shop.Hidden source field.id
`,
	"Model.kt": `@file:JvmName("Model")
package shop.model
/* outer /* class Order */ class Order(val id: Int) */
val text = "${listOf("}").first()} class Order(" + """\"""
data class Order( //= shop.model.Order source
    @SerialName("order_id") val id: String = make(Order::class), //= shop.model.Order field.id
    note: String,
    var ` + "`in`" + `: Map<String, Int>, //= shop.model.Order field.in
) : Base(note) {
    val String.note get() = 1
    val note = note //= shop.model.Order field.note
    fun f() { val id = 1 }
    companion object { val id = 2 }
}
sealed interface Event { //= shop.model.Event source
    data class Paid(val cents: Long) : Event //= shop.model.Event$Paid source field.cents
    data object Closed : Event //= shop.model.Event$Closed source
    fun g(cents: Long) { val cents = 1 }
}
enum class Way(val fee: Int) { //= shop.model.Way source
    CARD(1), //= shop.model.Way constant.CARD
    CASH(0) //= shop.model.Way constant.CASH
}
`,
}

func TestDeclarationsOfJavaAndKotlin(t *testing.T) {
	wantLines(t, Open(classSources.write(t)).Locate(withMarkedTypes(classSources, topology.ClassType)), marked(classSources))
}

var protoSources = files{"order.proto": `syntax = "proto3";
package shop.v1;
option java_package = "other";
message Order { //= shop.v1.Order source
  option deprecated = true;
  reserved 9;
  // string old = 1;
  string id = 1 [json_name = "key"]; //= shop.v1.Order field.1
  message Item { int32 n = 1; } //= shop.v1.Order.Item source field.1
  oneof way {
    .shop.v1.Card card = 2; //= shop.v1.Order field.2
  }
  map<string, Item> items = 3; //= shop.v1.Order field.3
}
enum State { //= shop.v1.State source
  OPEN = 0; //= shop.v1.State constant.OPEN
  PAID = 1; //= shop.v1.State constant.PAID
}
`}

func TestDeclarationsOfProtobuf(t *testing.T) {
	sources := maps.Clone(protoSources)
	sources["old/order.proto"] = "package shop.v1;\nmessage Order { string id = 1; }"
	wantLines(t, Open(sources.write(t)).Locate(withMarkedTypes(sources, topology.ProtobufType)), marked(sources))
}

var avroSources = files{
	"order.avsc": `{"type": "record", "fields": [
  {"doc": "\"name\": \"item\"", "name": "id", "type": "string", "default": {"name": "x"}}, //= shop.Order field.id
  {"type": ["null", {"type": "array", "items":
    {"type": "record", "name": "Item", //= shop.Item source
     "fields": [{"name": "id", "type": "int"}]}}], //= shop.Item field.id
   "name": "item"}], //= shop.Order field.item
 "name": "Order", "namespace": "shop"} //= shop.Order source
`,
	"order.avdl": `@namespace("shop") protocol Orders {
  @namespace("other") record Order { string id; string item; }
  record Item { int id; } //= shop.Item source field.id
  record Order { //= shop.Order source
    /** The item; or none. */
    string @aliases(["item"]) id = "item"; //= shop.Order field.id
    union { null, array<Item> } item = null; //= shop.Order field.item
  }
}
`,
}

func TestDeclarationsOfAvro(t *testing.T) {
	c := newCaptured()
	c.Model.Snapshot.Facts[topology.Subject{Kind: topology.OfType, Name: "shop.Order"}] = topology.Facts{
		topology.KindKey: topology.AvroType,
		topology.SchemaKey: `{"type":"record","name":"shop.Order","fields":[{"name":"id","type":"string"},{"name":"item","type":` +
			`["null",{"type":"array","items":{"type":"record","name":"Item","fields":[{"name":"id","type":"int"}]}}]}]}`,
	}
	for name, text := range avroSources {
		sources := files{name: text}
		wantLines(t, Open(sources.write(t)).Locate(c), marked(sources))
	}
}

// A file can be in the middle of an edit.
func TestAnyPartOfASourceFileIsReadToItsEnd(t *testing.T) {
	var texts []string
	for _, sources := range []files{classSources, protoSources, avroSources} {
		texts = slices.AppendSeq(texts, maps.Values(sources))
	}
	slices.Sort(texts)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(texts).Draw(t, "text")
		start := rapid.IntRange(0, len(text)).Draw(t, "start")
		text = text[:start] + text[rapid.IntRange(start, len(text)).Draw(t, "end"):]
		found := map[schemaName][]*declaration{}
		newSchemaReader("", text, found).avroJSON("")
		newSchemaReader("", text, found).avroIDL("")
		newSchemaReader("", text, found).protobuf("", newDeclaration("", 0))
		for _, name := range []string{"a.java", "a.kt"} {
			f := &file{name: name, text: text}
			if d := f.declared("Total"); d != nil && !f.mentions(d.line, "Total") {
				t.Fatalf("line %d does not declare Total", d.line)
			}
		}
	})
}
