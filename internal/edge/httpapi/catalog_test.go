package httpapi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestASellerWithALongPriceList(t *testing.T) {
	var list strings.Builder
	list.WriteString("item,price,stock\n")
	for n := range 2500 {
		fmt.Fprintf(&list, "dried figs grade %d,1,9\n", n)
	}
	list.WriteString("figs,2,5\n")
	w := worktest.Heraklion(t).With(worktest.Files{
		"heraklion/figs.csv":        list.String(),
		"heraklion/agents/Ann.JSON": `{"remote": true, "budget": 20, "goals": [{"item": "figs", "quantity": 8}]}`,
	})
	s := start(t, setup{dir: w.Dir})
	const file = `{"catalog": {"file": "figs.csv"}}`
	s.do("PUT", nikos, file).is(401)
	admin := s.bearer(access.Admin)
	s.do("PUT", nikos, `{"catalog": {"file": "../figs.csv"}}`, authorization, admin).is(422, "not a path inside")
	seller := decode[executor.Agent](s.do("PUT", nikos, file, authorization, admin).is(201))
	post := func(body string) answer { return s.post(buyer+"/messages", body, authorization, admin) }
	get := func(path string) answer { return s.get(path, authorization, admin) }
	equal(t, "the lines shown and left", [2]int{len(seller.Catalog), seller.MoreWares}, [2]int{1000, 1501})

	// The last line has the very name that is asked for, so it goes before 2,500 that only hold it.
	const ask = `{"id": %q, "action": "QUERY", "targetAgent": "nikos", "topic": "figs", "quantity": 4}`
	replies := decode[struct{ Replies []agora.Message }](post(fmt.Sprintf(ask, "q")).is(200)).Replies
	equal(t, "the first offer", agora.ListItems(replies[0].Offers[0].Items), "4 × figs")
	post(`{"id": "b", "action": "BUY", "offerId": "o1"}`).is(200, `"RECEIPT"`, `"8.00"`)
	post(fmt.Sprintf(ask, "again")).is(200, "I have only 1 of figs left")

	var lines []executor.Ware
	for cursor := new(""); cursor != nil; {
		page := decode[executor.List[executor.Ware]](get(nikos + "/catalog?limit=1000&cursor=" + *cursor).is(200))
		lines, cursor = append(lines, page.Items...), page.Next
	}
	equal(t, "the lines", len(lines), 2501)
	equal(t, "the stock of the last", *lines[2500].Stock, 1)
	get(nikos+"/catalog?search=grades&limit=1").is(200, `"total":2500`)
	get(nikos+"/catalog?cursor=-1").refuses(422, agora.CodeInvalid, "cursor")
	get(buyer+"/catalog").is(200, `"items":[]`)
}
