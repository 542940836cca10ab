package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

func (c client) listing() string { return string(encode(c.tools)) }

func TestToolsShowDetailsOnlyWhereTheAgoraUsesThem(t *testing.T) {
	m := open(t, heraklion(t))
	nikos := m.connect("nikos")
	plain := m.connect("xenos").listing() + nikos.listing()
	for _, word := range []string{
		"sku", "gtin", `"size"`, "shipping", "tiers", "leadTime", "deliveryAt", "ISO code",
		"ownerLimit", `"owner"`, "eputation", "refund", `"orders"`, "orderId", "escrow", "uction", `"bid"`,
	} {
		if strings.Contains(plain, word) {
			t.Errorf("the tools of Heraklion speak of %s", word)
		}
	}

	const terms = `{"shipping": {"fee": 1}, "catalog": [{"item": "screw", "sku": "M4"}]}`
	nikos.call("register", terms)
	check(t, conforms(json.RawMessage(terms), nikos.tools["register"].InputSchema))
	byFile := open(t, heraklion(t).With(worktest.Files{
		"heraklion/agents/Acme.JSON": `{"catalog": [{"item": "rice", "size": "500 g", "price": 1}]}`,
	}))
	for _, c := range []client{m.connect("xenos"), m.connect("nikos"), byFile.connect("xenos")} {
		if listing := c.listing(); !strings.Contains(listing, `"sku"`) || !strings.Contains(listing, `"shipping"`) {
			t.Errorf("the tools have no details: %.300s", listing)
		}
	}
}
