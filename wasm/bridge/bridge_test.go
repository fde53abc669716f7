package bridge

import (
	"fmt"
	"strings"
	"testing"

	"topolens/internal/session"
	"topolens/internal/testkit/synthetic"
)

func TestAPanicBecomesAnError(t *testing.T) {
	b := New()
	b.ops["fail"] = op(func(*session.Session, struct{}) (struct{}, error) { panic("out of range") })
	if answer, _ := b.Call(`{"op":"fail"}`); !strings.Contains(answer, "a bug in Topolens") {
		t.Error(answer)
	}
}

func TestATextThatThePageHasLetGoIsForgotten(t *testing.T) {
	b := New()
	b.Put("log", "a large text")
	b.Call(`{"op":"refresh","forget":["log"]}`)
	if b.Text("log") != "" {
		t.Error("it is still held")
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, subTopologies := range []int{15, 70, 350} {
		text := synthetic.Describe(subTopologies, 1)
		for _, view := range []string{"detail", "flow"} {
			b.Run(fmt.Sprint(view, " of ", strings.Count(text, "("), " nodes"), func(b *testing.B) {
				for b.Loop() {
					core := New()
					core.Put("main", text)
					_, encoded := core.Call(`{"op":"edit","request":{"key":"main"}}`)
					core.Put(SessionKey, encoded)
					core.Call(`{"op":"analyze","request":{"view":"` + view + `","width":1000,"height":560}}`)
				}
			})
		}
	}
}
