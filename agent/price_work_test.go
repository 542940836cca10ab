package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/agora/agora/agora"
)

func TestTheFormulasOfOneReplyShareALimitOnWork(t *testing.T) {
	formula, err := Formula("(-1 in $list) or 2")
	if err != nil {
		t.Fatal(err)
	}
	seller := &Definition{State: map[string]any{"list": slices.Repeat([]any{json.Number("0")}, 100_000)}}
	for i := range agora.MaxOffers {
		seller.Shop.Catalog = append(seller.Shop.Catalog,
			agora.Ware{Item: agora.Item{Item: "fig", Variant: fmt.Sprint("kind ", i), Quantity: 1}})
		seller.Shop.Prices = append(seller.Shop.Prices, Pricing{Price: formula})
	}
	reply := Stall{
		Seller: seller, Rules: agora.DefaultRules(""), Index: agora.NewDirectory([]agora.Listing{seller.Shop.Listing}),
		Wares: seller.Shop.Catalog, Question: agora.Message{Action: agora.ActionQuery, Topic: "fig"},
	}.BuiltinReply()
	if offers := len(reply.Offers); offers == 0 || offers > 10 {
		t.Errorf("got %d offers: %s", offers, reply.Text)
	}
}
