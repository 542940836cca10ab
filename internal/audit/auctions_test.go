package audit_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/testing/worktest"
)

// auctioned returns a stopped market. Ann has won the auction vase at Bo's 60, and has bought wheat in the auction pit.
// Bo's bids stand there and in the auction lamp, and so does Ada's lamp.
func auctioned(t *testing.T) string {
	buyer := `{"remote": true, "owner": "Ralph", "budget": 500, "goals": ["vase", "lamp", "wheat"]}`
	w := worktest.New(t, worktest.Files{
		"fair/agora.JSON": `{"clock": {"start": "2024-05-22"}, "owners": {"Ralph": {"limit": 900}}, "auctions": [
			{"id": "vase", "kind": "second-price", "seller": "Ada", "item": "vase", "reserve": 50}]}`,
		"fair/agents/Ada.JSON": `{"catalog": [{"item": "vase", "price": 1, "stock": 1},
			{"item": "lamp", "price": 1, "stock": 1}, {"item": "wheat", "price": 3, "stock": 1}]}`,
		"fair/agents/Ann.JSON": buyer, "fair/agents/Bo.JSON": buyer,
	})
	e, err := executor.Open(t.Context(), w.Dir, executor.Options{})
	must(t, err)
	send := func(from, fields string) {
		must(t, e.Receive(t.Context(), from, "fair", fmt.Appendf(nil, `{"id": %q, %s}`, fields, fields)))
	}
	bid := func(from, id string, total int) {
		send(from, fmt.Sprintf(`"action": "BID", "auctionId": %q, "total": %d`, id, total))
	}
	bid("ann", "vase", 80)
	bid("bo", "vase", 60)
	send("ann", `"action": "WAIT"`)
	for _, terms := range []string{
		`{"id": "pit", "kind": "double", "item": "wheat"}`,
		`{"id": "lamp", "kind": "english", "seller": "Ada", "item": "lamp", "reserve": 10}`,
	} {
		_, err = e.OpenAuction(t.Context(), "fair", []byte(terms))
		must(t, err)
	}
	bid("bo", "lamp", 20)
	bid("bo", "pit", 2)
	bid("ann", "pit", 4)
	must(t, e.Close())
	return w.Dir
}

func inAuction(id, pathsAndValues string) string { return inOrder(id+"/000000", pathsAndValues) }

func TestEachPlantedViolationOfAnAuctionIsFound(t *testing.T) {
	clean := auctioned(t)
	if report := run(t, clean); len(report.Violations) > 0 || report.Agoras[0].Paid.String() != "63.00" {
		t.Fatalf("before anything is planted: %+v", report)
	}
	for _, violation := range []struct {
		kind             audit.Kind
		says, statements string
	}{
		{audit.Auction, "closed at 80.00, and its quotes give 60.00", inAuction("vase", `'$.price', 8000`)},
		{audit.Auction, "whose quote was not the best", inAuction("vase", `'$.final[0].price', 5500`)},
		{audit.Auction, "vase has made no sale with the parties", inAuction("vase", `'$.final[0].agent', 'Bo'`)},
		{audit.Auction, "sold its lot twice", inAuction("vase", `'$.trades', 2`)},
		{audit.Auction, "pit has made 0 trades, and has 1 receipts", inAuction("pit", `'$.trades', 0`)},
		{audit.Auction, "pit has made no sale", inAuction("pit", `'$.terms.high', 200`)},
		{audit.Auction, "lamp is open, and is filed", `UPDATE processes SET wake_at = NULL WHERE id LIKE 'lamp/%'`},
		{audit.Auction, "closed or missing", `DELETE FROM processes WHERE id LIKE 'lamp/%'`},
		{audit.Auction, "not covered by its money", `UPDATE quotes SET price = price + 1 WHERE side = 'bid'`},
		{audit.Auction, "not covered by its stock", `UPDATE quotes SET leg = json_remove(leg, '$.Draws')`},
		{audit.Auction, "lamp does not take the bid", `UPDATE quotes SET price = 5 WHERE side = 'bid'`},
		{audit.Auction, "Bo has other bids", `DELETE FROM quotes WHERE agent = 'bo'`},
		{audit.Auction, "a bid stands for a conversation that is gone", `DELETE FROM conversations WHERE agent = 'bo'`},
		{audit.Hold, "shows 0.00 held", `UPDATE accounts SET held = 0`},
		{audit.Limit, "shows 0.00 held", `UPDATE owner_accounts SET held = 0`},
		{audit.Stock, "0 held", `UPDATE stock SET held = 0`},
		{audit.Damage, "reserves cannot be read", `UPDATE quotes SET leg = '{'`},
		{audit.Damage, "auction pit/000000 cannot be read", `UPDATE processes SET body = '{' WHERE id LIKE 'pit/%'`},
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
