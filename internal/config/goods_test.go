package config

import (
	"fmt"
	"testing"
)

func TestTheDetailsOfGoodsAreRead(t *testing.T) {
	a := sound(t, files{
		"m/agora.JSON": `{"rates": {"jpy": "0,0067", "IDR": 6.1e-05}, "products": {"rice": ["Ann/7", "Reis"]}}`,
		"m/agents/Ann.JSON": `{"currency": "jpy", "leadTime": "3 days", "minTotal": "¥2000", "shipping": {"fee": 500}, "catalog": [
			{"item": "kome", "sku": 7, "gtin": "4 006381 333931", "size": "0,5 KG", "price": "300円", "minOrder": "2", "leadTime": 0,
			 "tiers": [{"from": 50, "price": 250}, {"from": 10, "price": 280}]},
			{"item": "kome", "sku": "", "gtin": "", "size": "", "leadTime": "", "price": 1}]}`,
		"m/agents/Bo.JSON": `{"catalog": [{"item": "soap", "sku": 7, "price": 1}]}`,
		"m/agents/Cy.JSON": `{"budget": 5, "goals": [{"sku": 7, "amount": "2,5kg", "deliverBy": "24.05.2024"}]}`,
	})
	shop := a.Agents[0].Shop
	ware := shop.Catalog[0]
	expectEqual(t, fmt.Sprintln(a.Rules.Rates, shop.Currency, shop.LeadTime, shop.MinTotal, shop.Shipping.Fee),
		"map[IDR:0.000061 JPY:0.0067] JPY 3d 2000 500\n")
	expectEqual(t, fmt.Sprintln(ware.Item, ware.GTIN, ware.MinOrder, ware.LeadTime, ware.Tiers, ware.Aliases),
		"1 × kome (0.5 kg) [7] 4006381333931 2 0d [{10 280} {50 250}] [rice Reis]\n")
	expectEqual(t, len(a.Agents[1].Shop.Catalog[0].Aliases), 0)
	expectEqual(t, a.Agents[2].Mandate.Goals[0].String(), "2.5 kg of 7 delivered by Friday 2024-05-24")
	expectEqual(t, a.Rules.Detailed, true)
}

func TestProblemsInTheDetailsOfGoods(t *testing.T) {
	line := func(keys string) string { return `{"catalog": [{"item": "a", "price": 1, ` + keys + `}]}` }
	terms := func(keys string) string { return `{"catalog": [{"item": "a", "price": 1}], ` + keys + `}` }
	goal := func(keys string) string { return `{"budget": 1, "goals": [{` + keys + `}]}` }
	expectEachMarked(t, "m/agents/A.JSON", files{"m/agora.JSON": `{"rates": {"EUR": 1.1}}`}, map[string]string{
		"no rate":             terms(`"currency": "GBP"`) + ` //! no rate for GBP, and takes only USD, EUR`,
		"another currency":    terms(`"currency": "EUR", "minTotal": "$5"`) + ` //! is not in the seller's currency, EUR`,
		"no fee":              terms(`"shipping": {"freeOver": 5}`) + ` //! "fee" is missing`,
		"days or seconds":     terms(`"leadTime": 3`) + ` //! write "3d" for days`,
		"a range of days":     terms(`"leadTime": "3-5 days"`) + ` //! is not a lead time`,
		"a buyer's terms":     `{"budget": 1, "goals": ["a"], "leadTime": "1d"} //! a seller's key`,
		"a check digit":       line(`"gtin": "4006381333932"`) + ` //! check digit`,
		"an ambiguous size":   line(`"size": "1,500 g"`) + ` //! ambiguous`,
		"a tier twice":        line(`"tiers": [{"from": 5, "price": 1}, {"from": 5, "price": 2}]`) + ` //! two tiers`,
		"one size twice":      line(`"size": "500 g"}, {"item": "a", "price": 2, "size": "0.5 kg"`) + ` //! listed twice`,
		"amount and quantity": goal(`"item": "a", "amount": "1 kg", "quantity": 2`) + ` //! keep one of them`,
		"an amount of units":  goal(`"item": "a", "amount": 3`) + ` //! no unit`,
		"a code and parts":    goal(`"sku": "a", "anyOf": ["b"]`) + ` //! exactly one of`,
	})
	expectEachMarked(t, "m/agora.JSON", nil, map[string]string{
		"a rate of zero":    `{"rates": {"EUR": 0}} //! is not a rate`,
		"an ambiguous rate": `{"rates": {"EUR": "1,085"}} //! ambiguous`,
		"no currency":       `{"rates": {"euro": 1}} //! not a currency code`,
		"its own currency":  `{"rates": {"USD": 2}} //! own currency`,
	})
}
