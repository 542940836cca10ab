package mcp

import (
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestNoResultTellsOfHiddenGoals(t *testing.T) {
	m := open(t, heraklion(t).With(worktest.Files{
		xenosFile: `{"remote": true, "budget": 9, "mandate": "score", "approval": "$total > 2", "task": "Get a snack.",
			"goals": [{"item": "sykon", "quantity": 9, "sellerTags": ["organic"]}, {"item": "quince"}]}`,
		"heraklion/agents/Acme.JSON": `{"tags": ["local", "organic"],
			"catalog": [{"item": "fig", "aliases": ["feige", "sykon"], "price": 1}]}`,
	}))
	xenos := m.connect("xenos")
	hasAllLabels := func(r result, path string) {
		t.Helper()
		r.expect(path+".sellerTags", "[local organic]", path+".items.0.aliases", "[feige sykon]")
	}
	one := xenos.call("get_offers", `{"items": [{"item": "fig"}]}`)
	hasAllLabels(one, "offers.0")
	hasAllLabels(xenos.call("status", "{}"), "offers.0")
	hasAllLabels(xenos.call("buy", `{"offerId": %q}`, one.at("offers.0.offerId")), "receipts.0")

	three := xenos.offer(`{"items": [{"item": "fig", "quantity": 3}], "seller": "Acme"}`)
	approval := xenos.call("buy", `{"offerId": %q}`, three).at("approvalId")
	xenos.call("status", "{}").expect("approvals.0.items.0.aliases", "[feige sykon]", "goals", "")
	_, err := m.executor.Decide(t.Context(), "heraklion", approval, true)
	check(t, err)
	hasAllLabels(xenos.call("wait", `{"approvalId": %q}`, approval), "receipts.0")

	xenos.call("leave", "{}")
	xenos.try("search", `{"query": "fig"}`).expect("code", "finished", "text", "~left the market")
	mail, _, err := m.mailboxes.Inbox(t.Context(), "heraklion", "xenos", "", 0)
	check(t, err)
	for _, telling := range []string{"quince", "goals met", `["organic"]`, `["sykon"]`} {
		if all := string(encode(mail)); strings.Contains(all, telling) {
			t.Errorf("the buyer was sent %s in %s", telling, all)
		}
	}
}
