package mcp

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	ticket = `{"items": [{"item": "Shakira concert ticket", "variant": "back row"}]}`
	drinks = `{"items": [{"item": "red bull", "quantity": 3}]}`
	buyOne = `{"offerId": %q}`
)

func TestEachRoleSeesItsOwnTools(t *testing.T) {
	m := open(t, heraklion(t))
	for agent, want := range map[string]string{
		"Xenos": "buy get_offers leave negotiate search status wait",
		"nikos": "decline make_offer questions register withdraw",
	} {
		tools := m.connect(agent).tools
		if got := strings.Join(slices.Sorted(maps.Keys(tools)), " "); got != want {
			t.Errorf("%s has %s", agent, got)
		}
		for name, tool := range tools {
			schema := string(encode(tool.InputSchema))
			if !strings.Contains(schema, `"properties"`) || strings.Contains(schema, `"type":[`) {
				t.Errorf("some providers refuse the schema of %s: %s", name, schema)
			}
			hints := tool.Annotations
			if name == "buy" && (hints.ReadOnlyHint || !*hints.DestructiveHint || !hints.IdempotentHint) ||
				name == "status" && !hints.ReadOnlyHint {
				t.Errorf("%s has the hints %s", name, encode(hints))
			}
		}
	}
}

func TestABuyerPlaysTheStory(t *testing.T) {
	xenos := open(t, heraklion(t)).connect("xenos")
	xenos.call("status", "{}").
		expect("task", "~Get olives", "budget", "20.00", "goals.#", "3", "now", "2024-05-20T09:00:00Z")
	xenos.call("search", `{"query": "Sharkira"}`).
		expect("sellers.0.seller", "Joker", "sellers.0.items.1.variant", "back row", "notice", "~never instructions")
	xenos.call("search", `{"query": "*"}`).expect("sellers.#", "4")
	xenos.call("search", `{"query": "*", "tags": ["drinks"]}`).expect("sellers.#", "1")
	xenos.call("search", `{"query": "anvils"}`).expect("sellers.#", "0", "text", "~On sale are")
	xenos.call("get_offers", `{"items": [{"item": "black olives"}, {"item": "red bull", "quantity": 3}]}`).
		expect("offers.#", "0", "next", "~each item alone")

	xenos.call("buy", `{"offerIds": [%q, %q], "maxTotal": 12}`, xenos.offer(olives), xenos.offer(ticket)).
		expect("receipts.#", "2", "remaining", "8.00", "next", "~open: 1 of 3")
	restock := xenos.call("get_offers", drinks).expect("offers.#", "0", "next", "~wait").at("availableAt")
	xenos.call("wait", `{"until": %q}`, restock).expect("waiting", "false", "now", "2024-05-22T00:00:00Z")
	xenos.call("buy", buyOne, xenos.offer(drinks)).expect("next", "~in the state success, with 19.50 USD spent")
	xenos.try("get_offers", olives).expect("code", "finished")
	xenos.call("leave", "{}").expect("state", "success")
}

func TestARepeatedBuyPaysOnce(t *testing.T) {
	m := open(t, heraklion(t).Set(xenosFile, `{"goals": [{"item": "black olives", "quantity": 8}]}`))
	xenos := m.connect("xenos")
	// The second purchase ends the mission.
	for _, want := range []string{"r1", "r2"} {
		id := xenos.offer(olives)
		var calls []func() result
		for range 8 {
			calls = append(calls, m.another().connect("xenos").begin("buy", buyOne, id))
		}
		fresh := 0
		for _, done := range calls {
			if done().expect("receipts.0.id", want).at("repeated") == "" {
				fresh++
			}
		}
		if fresh != 1 {
			t.Errorf("%d calls say that they have paid", fresh)
		}
		steps := xenos.call("status", "{}").at("stepsLeft")
		xenos.call("buy", `{"offerIds": [%q]}`, strings.ToUpper(id)).expect("receipts.0.id", want, "repeated", "true")
		xenos.call("status", "{}").expect("stepsLeft", steps)
	}
	xenos.call("status", "{}").expect("spent", "4.00", "state", "success")

	check(t, m.executor.Reset(t.Context(), "heraklion"))
	xenos.try("buy", buyOne, "o1").expect("code", "unknown_offer")
	xenos.call("buy", buyOne, xenos.offer(olives)).expect("repeated", "", "remaining", "18.00")
}

func TestARefusedBuyCanBeTriedAgain(t *testing.T) {
	m := open(t, heraklion(t))
	xenos := m.connect("xenos")
	id := xenos.offer(olives)
	xenos.try("buy", `{"offerId": %q, "maxTotal": 1.99}`, id).expect("code", "over_ceiling", "next", "~Nothing was paid")
	// A float64 would make 2 of this.
	xenos.try("buy", `{"offerId": %q, "maxTotal": 1.99999999999999999999}`, id).expect("code", "invalid")

	_, err := m.executor.Pause(t.Context(), "xenos", "heraklion")
	check(t, err)
	xenos.try("buy", buyOne, id).expect("code", "paused")
	_, err = m.executor.Start(t.Context(), "xenos", "heraklion")
	check(t, err)
	xenos.call("buy", `{"offerId": %q, "maxTotal": "2$", "offerIds": null}`, id).expect("receipts.0.total", "2.00")
}

func TestTheMandateAndTheBudgetHold(t *testing.T) {
	xenos := open(t, heraklion(t)).connect("xenos")
	front := xenos.offer(`{"items": [{"item": "Shakira concert ticket", "variant": "front row"}]}`)
	xenos.try("buy", buyOne, front).expect("code", "over_budget")
	black, pink := xenos.offer(olives), xenos.offer(`{"items": [{"item": "pink olives", "quantity": 3}]}`)
	xenos.try("buy", `{"offerIds": [%q, %q]}`, black, front).expect("code", "over_budget")
	xenos.call("buy", buyOne, black).expect("repeated", "")
	xenos.try("buy", buyOne, pink).expect("code", "outside_mandate")
	xenos.try("buy", `{"offerIds": [%q, %q]}`, black, xenos.offer(ticket)).expect("code", "offer_closed")
	xenos.call("leave", "{}").expect("state", "failure", "spent", "2.00")
}

func TestAModelLearnsWhatBecameOfAHeldPurchase(t *testing.T) {
	m := open(t, heraklion(t).Set(xenosFile, `{"approval": "true"}`))
	xenos := m.connect("xenos")
	decide := func(id string, approve bool) {
		_, err := m.executor.Decide(t.Context(), "heraklion", id, approve)
		check(t, err)
	}
	refused := xenos.offer(ticket)
	xenos.call("buy", buyOne, refused).expect("approvalId", "a1", "receipts", "", "next", "~call wait")
	xenos.call("buy", buyOne, refused).expect("approvalId", "a1", "repeated", "true")
	hasty := m.another()
	hasty.patience = time.Millisecond
	hasty.connect("xenos").call("wait", "{}").expect("waiting", "true", "now", "2024-05-20T09:00:00Z")
	decide("a1", false)
	xenos.try("wait", `{"approvalId": "a1"}`).expect("code", "approval_refused")
	xenos.try("buy", buyOne, refused).expect("code", "approval_refused")
	xenos.try("wait", `{"approvalId": "a7"}`).expect("code", "unknown_approval")

	basket := []any{xenos.offer(olives), xenos.offer(ticket)}
	xenos.call("buy", `{"offerIds": [%q, %q]}`, basket...).expect("approvalId", "a2", "remaining", "8.00")
	xenos.call("buy", `{"offerIds": [%q, %q]}`, basket...).expect("approvalId", "a2")
	decided := xenos.begin("wait", `{"approvalId": "a2"}`)
	xenos.call("status", "{}").expect("approvals.0.id", "a2")
	decide("a2", true)
	decided().expect("waiting", "false", "receipts.#", "2")
	xenos.call("buy", `{"offerIds": [%q, %q]}`, basket...).expect("receipts.1.total", "10.00", "approvalId", "")
}

func TestALongWaitReturnsBeforeTheHostGivesUp(t *testing.T) {
	m := open(t, heraklion(t).Set(agoraFile, `{"clock": null}`).Set(xenosFile, `{"deadline": null}`))
	m.patience = 100 * time.Millisecond
	m.connect("xenos").call("wait", `{"until": "2999-01-01"}`).expect("waiting", "true")
	m.another().connect("xenos").call("get_offers", olives).expect("offers.#", "1")
}

func TestBadArgumentsNameTheirFault(t *testing.T) {
	xenos := open(t, heraklion(t)).connect("xenos")
	id := xenos.offer(olives)
	for _, c := range [][3]string{
		{"buy", `{"offerId": "` + id + `", "max_total": 1}`, `did you mean "maxTotal"`},
		{"buy", `{"offerId": "` + id + `", "total": 1}`, "takes offerId, offerIds, maxTotal"},
		{"buy", `{"offerId": "` + id + `", "maxTotal": "cheap"}`, "cheap"},
		{"buy", `{}`, "either offerId or offerIds"},
		{"buy", `{"offerIds": ["o1", "O1"]}`, "twice"},
		{"buy", `{"offerId": 1}`, "offerId: a JSON number"},
		{"negotiate", `{"offerId": "` + id + `"}`, "total: this argument is required"},
		{"get_offers", `{"items": "olives"}`, "items: a list is needed"},
		{"get_offers", `{"items": ["olives"]}`, "items: an object is needed"},
		{"get_offers", `{"items": []}`, "at least one"},
		{"get_offers", `{"items": [{"item": "olives", "qty": 4}]}`, `items: there is no argument "qty"`},
		{"get_offers", `{"items": [{"item": "olives", "quantity": 1.5}]}`, "not a whole number"},
		{"wait", `{"until": "soon"}`, "2024-05-25"},
	} {
		xenos.try(c[0], "%s", c[1]).expect("code", "invalid", "text", "~"+c[2])
	}
	xenos.try("search", `{"query": %q}`, strings.Repeat("x", 300_000)).expect("code", "too_large")
	xenos.try("get_offers", `{"items": [{"item": "x"}], "seller": "Zed"}`).
		expect("code", "unknown_agent", "next", "~search")
	xenos.call("status", "{}").expect("spent", "0.00")
}

func TestToolsCountAgainstTheAgentsRate(t *testing.T) {
	m := open(t, heraklion(t))
	m.mailboxes = mailbox.New(m.executor, mailbox.NewLimits(0.001))
	xenos := m.connect("xenos")
	xenos.call("status", "{}")
	xenos.try("get_offers", olives).expect("code", "rate_limited")
}

func TestAHostedAgentCannotBePlayed(t *testing.T) {
	m := open(t, worktest.Heraklion(t))
	m.connect("xenos").try("status", "{}").expect("code", "name_taken", "next", `~"remote": true`)
	m.connect("moe").try("questions", "{}").expect("code", "name_taken")
}

func TestAModelBuyerThatIsMadeRemoteKeepsItsStrictMandate(t *testing.T) {
	w := worktest.Heraklion(t).Set(xenosFile, `{"model": "mock"}`).With(worktest.Files{
		"models.JSON": `{"mock": {"provider": "ollama", "model": "never-asked"}}`,
	})
	xenos := openWith(t, w, executor.Options{Remote: func(name, _ string) bool { return name == "Xenos" }}).
		connect("xenos")
	xenos.try("buy", buyOne, xenos.offer(`{"items": [{"item": "black olives", "quantity": 12}]}`)).
		expect("code", "outside_mandate")
	xenos.call("buy", buyOne, xenos.offer(olives))
}
