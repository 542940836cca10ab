package config

import (
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

func TestEveryKeyOfASellerIsRead(t *testing.T) {
	d := soundAgent(t, `{"description": "D", "tags": ["t"], "task": "Sell.", "state": {"base": 4}, "catalog": [
		{"item": " tea ", "variant": "green", "quantity": 2, "aliases": ["cha"], "price": "2,50", "floor": 2,
		 "stock": 0, "restock": {"at": "2024-05-22", "stock": 24}},
		{"item": "tea", "price": "$base - $quantity / 10", "floor": "$price * 0.5"}]}`)
	expectEqual(t, d.Shop.Listing, agora.Listing{Seller: "A", Description: "D", Tags: []string{"t"}, Catalog: []agora.Ware{
		{
			Item:  agora.Item{Item: "tea", Variant: "green", Quantity: 2, Aliases: []string{"cha"}},
			Stock: new(int64(0)), Restocks: []agora.Restock{{At: time.Date(2024, 5, 22, 0, 0, 0, 0, time.UTC), Stock: 24}},
		},
		{Item: agora.Item{Item: "tea", Quantity: 1}},
	}})
	expectEqual(t, d.Mandate, agent.Mandate{})
	for i, want := range [][]agora.Money{{cents(250), cents(200)}, {cents(300), cents(150)}} {
		price, floor, err := d.LotPrice(agora.DefaultRules(""), i, d.Shop.Catalog[i], 10, time.Time{})
		must(t, err)
		expectEqual(t, []agora.Money{price, floor}, want)
	}
}

func TestARemoteSellerHasAllPricesOrNone(t *testing.T) {
	for catalog, want := range map[string]int{
		`[]`: 0,
		`[{"item": "a", "price": 1}, {"item": "b"}]`:             0,
		`[{"item": "a", "price": 1}, {"item": "b", "price": 2}]`: 2,
	} {
		expectEqual(t, len(soundAgent(t, `{"remote": true, "catalog": `+catalog+`}`).Shop.Prices), want)
	}
}

func TestProblemsOfCatalogs(t *testing.T) {
	expectMarked(t, files{"m/agora.JSON": `{"state": {"rate": 2}}`, "m/agents/A.JSON": `{"catalog": [
		{"item": "olive", "price": 1},
		{"item": "Olives", "price": 1}, //! listed twice, first on line 2
		{"price": 1}, //! "item" is missing
		{"item": "a"}, //! "price" is missing
		{"item": "b", "price": "1.600"}, //! ambiguous
		{"item": "c", "price": "-5"}, //! negative
		{"item": "d", "price": "5€"}, //! not in this agora's currency
		{"item": "e", "price": 1e20}, //! too large
		{"item": "f", "price": "cheap"}, //! not an amount
		{"item": "g", "price": [1]}, //! expected an amount
		{"item": "h", "price": "$quantity *"}, //! syntax error
		{"item": "i", "price": "$quantty * 2"}, //! did you mean $quantity?
		{"item": "j", "price": "$rate"}, //! did you mean $app:rate?
		{"item": "k", "price": "$price"}, //! unknown variable $price
		{"item": "l", "price": "1 - 2", "floor": "$price"}, //! price: for one lot at the start: the amount -1 is negative
		{"item": "m", "price": 1, "floor": "$price / 0"}, //! floor: for one lot at the start
		{"item": "n", "price": 1, "floor": 2}, //! 2.00 is above the price, 1.00
		{"item": "o", "price": 1, "stock": -1}, //! below 0
		{"item": "p", "price": 1, "restock": {"at": "2024-05-22", "stock": 1}}, //! adds to "stock"
		{"item": "q", "price": 1, "stock": 0, "restock": [{"stock": 1}]}, //! "at" is missing
		"r" //! expected an object
	]}`})
}
