package gate_test

import (
	"strings"
	"testing"

	"topolens/internal/input/config"
	"topolens/internal/testkit/fixture"
)

// Pictures do not follow a possible reader of a global store, but the gate must follow it.
func TestALoopThroughAPossibleReaderOfAGlobalStoreFails(t *testing.T) {
	const listed = "version: 1\ndefaults:\n  fail-on: caution\napplications:\n  - id: shop\n    descriptions: [shop.txt]\n"
	const bank = "  - id: bank\n    reads: [payments.eur]\n    writes: [exchange-rates]\n"
	shop := strings.ReplaceAll(fixture.Text(t, "web/examples/global-table.txt"), "KSTREAM-LEFTJOIN-0000000003", "convert")
	base := tree{config.Name: listed, "shop.txt": shop}
	expect(t, "a new loop", check(t, base, base.with(config.Name, listed+bank)), "application-loop")
}
