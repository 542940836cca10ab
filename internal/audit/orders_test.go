package audit_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/testing/worktest"
)

// ordered returns a stopped market in which each remote buyer has paid Lux 30 for a lamp:
//
//	r1, Ann: paid, and 1 refunded   r2, Bo: cancelled   r3, Cy: completed
//	r4, Di: disputed                r5, Ed: delivered   r6, Flo: completed, and refunded after her success
//	r7, Gus: other goods, refunded  r8, Hal: completed and refunded while he still wanted a second lamp
func ordered(t *testing.T) string {
	buyers := []string{"Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"}
	files := worktest.Files{
		"fair/agora.JSON": `{"settlement": "escrow", "replyTimeout": "1h", "clock": {"start": "2024-05-22"}}`,
	}
	for _, name := range buyers {
		files["fair/agents/"+name+".JSON"] = `{"remote": true, "budget": 90, "goals": ["lamp"]}`
	}
	files["fair/agents/Hal.JSON"] = `{"remote": true, "budget": 90, "goals": [{"item": "lamp", "quantity": 2}]}`
	w := worktest.New(t, files)
	e, err := executor.Open(t.Context(), w.Dir, executor.Options{})
	must(t, err)
	sent := 0
	send := func(from, format string, args ...any) {
		t.Helper()
		sent++
		payload := fmt.Sprintf(`{"id": "%d", %s}`, sent, fmt.Sprintf(format, args...))
		must(t, e.Receive(t.Context(), agora.ID(from), "fair", []byte(payload)))
	}
	send("lux", `"action": "REGISTER", "catalog": [{"item": "lamp", "stock": 9}]`)
	for i, name := range buyers {
		send(name, `"action": "QUERY", "targetAgent": "lux", "topic": "1 lamp"`)
		send("lux", `"action": "OFFER", "replyTo": %q, "offers": [{"items": [{"item": "lamp"}], "total": 30}]`,
			lastQuestion(t, e))
		send(name, `"action": "BUY", "offerId": "o%d"`, i+1)
	}
	for _, step := range [][4]string{
		{"lux", "REFUND", "r1", `, "total": 1`}, {"Bo", "CANCEL", "r2"},
		{"lux", "DELIVER", "r3"}, {"Cy", "ACCEPT", "r3"},
		{"lux", "DELIVER", "r4"}, {"Di", "REJECT", "r4", `, "text": "broken"`}, {"lux", "DELIVER", "r5"},
		{"lux", "DELIVER", "r6"}, {"Flo", "ACCEPT", "r6"}, {"lux", "REFUND", "r6"},
		{"lux", "DELIVER", "r7", `, "items": [{"item": "box"}]`}, {"Gus", "REJECT", "r7", `, "text": "a box"`},
		{"lux", "DELIVER", "r8"}, {"Hal", "ACCEPT", "r8"}, {"lux", "REFUND", "r8"},
	} {
		send(step[0], `"action": %q, "orderId": %q%s`, step[1], step[2], step[3])
	}
	send("Hal", `"action": "LEAVE"`)
	must(t, e.Close())
	return w.Dir
}

func lastQuestion(t *testing.T, e *executor.Executor) (id string) {
	t.Helper()
	messages, err := e.Outbox(t.Context(), "fair", 0)
	must(t, err)
	for _, outgoing := range messages {
		var m agora.Message
		must(t, json.Unmarshal(outgoing.Payload, &m))
		if m.Action == agora.ActionQuery {
			id = m.ID
		}
	}
	return id
}

// inOrder sets paths of an order's stored state.
func inOrder(id, pathsAndValues string) string {
	return fmt.Sprintf(`UPDATE processes SET body = json_set(body, %s) WHERE id = '%s';`, pathsAndValues, id)
}

// claimsSuccess has a buyer in the state success, with one lamp as its goal.
func claimsSuccess(buyer string) string {
	return `UPDATE conversations SET body = json_set(body, '$.state', 'success', '$.mandate.goals[0].quantity', 1)
		WHERE agent = '` + buyer + `';`
}

func TestEachPlantedViolationOfAnOrderIsFound(t *testing.T) {
	clean := ordered(t)
	report := run(t, clean)
	if len(report.Violations) > 0 || fmt.Sprint(report.Agoras[0].Orders) != "&{8 240.00 30.00 89.00 121.00}" {
		t.Fatalf("before anything is planted: %v %v", report.Violations, report.Agoras[0].Orders)
	}
	const longAgo = `'2024-05-01T00:00:00Z'`
	for _, violation := range []struct {
		kind             audit.Kind
		says, statements string
	}{
		// Each order's money.
		{audit.Escrow, "r1 was paid with 30.00, and has 0.00 paid out, 28.99 in escrow and 1.00 refunded",
			`UPDATE escrows SET held = held - 1 WHERE receipt = 1`},
		{audit.Escrow, "r3 was paid with 30.00, and has 30.00 paid out, 0.00 in escrow and 30.00 refunded",
			`INSERT INTO refunds VALUES ('fair', 3, 1, 3000, 0)`},
		{audit.Escrow, "r2 was paid with 30.00", `DELETE FROM refunds WHERE receipt = 2`},
		{audit.Escrow, "31.00 paid out, -1.00 in escrow",
			`UPDATE escrows SET held = -100, paid_out = 3100 WHERE receipt = 3`},
		{audit.Escrow, "r5 is delivered, and has 0.00 in escrow and 30.00 paid out",
			`UPDATE escrows SET held = 0, paid_out = 3000 WHERE receipt = 5; UPDATE balances SET rest = rest + 3000`},
		{audit.Escrow, "r3 is completed, and has 30.00 in escrow",
			`UPDATE escrows SET held = 3000, paid_out = 0 WHERE receipt = 3; UPDATE balances SET rest = 0`},
		{audit.Escrow, "r1 shows 0.00 refunded, and the ledger 1.00", inOrder("r1", `'$.order.refunded', '0.00'`)},
		{audit.Escrow, "r1 has no escrow", `DELETE FROM escrows WHERE receipt = 1`},
		{audit.Escrow, "r1 has escrow or a refund, and no order", `DELETE FROM processes WHERE id = 'r1'`},
		{audit.Escrow, "for r9, and no such receipt", `INSERT INTO escrows VALUES ('fair', 9, 'lux', 1, 0, FALSE)`},
		{audit.Escrow, "for r9, and no such receipt", `INSERT INTO refunds VALUES ('fair', 9, 1, 1, 0)`},
		// Each seller's.
		{audit.Escrow, "balance of lux is 30.01, and its orders have paid out 30.00",
			`UPDATE balances SET rest = rest + 1`},
		{audit.Escrow, "balance of lux is 10000030.00", `UPDATE balances SET billions = 1`},
		{audit.Escrow, "balance of lux is 0.00", `DELETE FROM balances`},
		{audit.Escrow, "balance of eve is 0.01", `INSERT INTO balances VALUES ('fair', 'eve', 0, 1)`},
		{audit.Escrow, "r1 is kept for eve", `UPDATE escrows SET seller = 'eve' WHERE receipt = 1`},
		// Each mission's.
		{audit.Money, "shows 30.00 spent, and its receipts 0.00",
			`UPDATE accounts SET spent = 3000 WHERE buyer = 'bo'`},
		{audit.Money, "Ann shows 30.00 spent, and the ledger 29.00",
			`UPDATE conversations SET body = json_set(body, '$.spent', '30.00') WHERE agent = 'ann'`},
		{audit.Order, "Ed shows its orders otherwise",
			`UPDATE conversations SET body = json_set(body, '$.orders[0].status', 'completed') WHERE agent = 'ed'`},
		{audit.Order, "Ed shows its orders otherwise",
			`DELETE FROM processes WHERE id = 'r5'; DELETE FROM escrows WHERE receipt = 5`},
		// Stock.
		{audit.Stock, "r2 ended without a delivery",
			`UPDATE escrows SET restocked = FALSE; UPDATE stock SET sold = sold + 1`},
		{audit.Stock, "r7 are back in stock",
			`UPDATE escrows SET restocked = TRUE WHERE receipt = 7; UPDATE stock SET sold = sold - 1`},
		{audit.Stock, "shows 8 of", `UPDATE stock SET sold = sold + 1`},
		{audit.Stock, "r2 has other quantities",
			`UPDATE receipts SET draws = json_set(draws, '$[0].units', 2) WHERE seq = 2`},
		// Timers.
		{audit.Order, "r1 is paid, and has no timer", `UPDATE processes SET wake_at = NULL WHERE id = 'r1'`},
		{audit.Order, "r4 is disputed, and has no timer", `UPDATE processes SET wake_at = wake_at + 1 WHERE id = 'r4'`},
		{audit.Order, "r3 has other timers", `UPDATE processes SET due_at = 1 WHERE id = 'r3'`},
		{audit.Order, "r5 is delivered, and has another time limit", inOrder("r5", `'$.terms.inspectionTime', 1`)},
		{audit.Order, "r4 is disputed, and has another time limit", inOrder("r4", `'$.order.nextStatus', 'completed'`)},
		{audit.Damage, "order r1 cannot be read", `UPDATE processes SET open = FALSE WHERE id = 'r1'`},
		// Statuses and timelines.
		{audit.Order, "r1 is filed under", `UPDATE processes SET order_status = 'disputed' WHERE id = 'r1'`},
		{audit.Order, "r1 is filed under", `UPDATE processes SET order_seller = 'eve' WHERE id = 'r1'`},
		{audit.Order, "r1 has another buyer or seller", inOrder("r1", `'$.mission', 2`)},
		{audit.Order, "r1 has other goods", inOrder("r1", `'$.order.items[0].quantity', 2`)},
		{audit.Order, "r1 is due at another time", inOrder("r1", `'$.order.deliveryAt', `+longAgo)},
		{audit.Order, `r5 is disputed, and its timeline ends in "delivered"`,
			inOrder("r5", `'$.order.status', 'disputed'`)},
		{audit.Order, "seller has taken the order r3 from delivered to completed",
			inOrder("r3", `'$.order.timeline[2].by', 'seller'`)},
		{audit.Order, "from paid to completed",
			`UPDATE processes SET body = json_remove(body, '$.order.timeline[1]') WHERE id = 'r3'`},
		{audit.Order, "ended the order r3 before its time",
			inOrder("r3", `'$.order.timeline[2].by', 'market', '$.order.timeline[2].action', ''`)},
		{audit.Order, "whether it was delivered", inOrder("r1", `'$.order.deliveredAt', `+longAgo)},
		{audit.Order, "REJECT has made the order r7 refunded", inOrder("r7", `'$.order.delivered[0].item', 'lamp'`)},
		{audit.Order, "r3 has misjudged",
			inOrder("r3", `'$.hostedBuyer', json('true'), '$.order.delivered[0].item', 'box'`)},
		{audit.Order, "r1 has other refunds", inOrder("r1", `'$.order.timeline[1].refund', '2.00'`)},
		{audit.Order, "r2 has other refunds", `UPDATE refunds SET at = at + 1 WHERE receipt = 2`},
		// Success without goods: on their way, cancelled, disputed, not yet accepted, rejected, refunded before, late.
		{audit.Success, "Ann is in the state success, and its accepted goods meet 0 of 1", claimsSuccess("ann")},
		{audit.Success, "Bo is", claimsSuccess("bo")},
		{audit.Success, "Di is", claimsSuccess("di")},
		{audit.Success, "Ed is", claimsSuccess("ed")},
		{audit.Success, "Gus is", claimsSuccess("gus")},
		{audit.Success, "Hal is", claimsSuccess("hal")},
		{audit.Success, "Cy is", inOrder("r3", `'$.order.deliveredAt', '2024-05-24T00:00:00Z'`) + `UPDATE conversations
			SET body = json_set(body, '$.mandate.goals[0].deliverBy', '2024-05-23T00:00:00Z') WHERE agent = 'cy'`},
	} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(clean)))
		must(t, inDatabase(violation.statements)(dir))
		found := run(t, dir).Violations
		isIt := func(f audit.Violation) bool {
			return f.Kind == violation.kind && strings.Contains(f.Text, violation.says)
		}
		if !slices.ContainsFunc(found, isIt) {
			t.Errorf("want a violation of %s that says %q, got %v", violation.kind, violation.says, found)
		}
	}
}
