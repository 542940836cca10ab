package agent

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/cost"
)

func randomStall(r *rand.Rand) Stall {
	rules := agora.DefaultRules("")
	rules.Rates = map[string]decimal.Decimal{"EUR": decimal.New(9000+r.Int64N(4000), -4)}
	price := func(most int64) agora.Money {
		money, _ := rules.Currency.RoundPrice(decimal.New(1+r.Int64N(most), -4), agora.PriceDecimals)
		return money
	}
	amount := func(most int64) *agora.Money { return new(rules.Currency.FromMinor(r.Int64N(most))) }
	shop := Shop{Listing: agora.Listing{Seller: "Ann", Terms: agora.Terms{
		Currency: []string{"", "EUR"}[r.IntN(2)], MinTotal: amount(3000), LeadTime: new(agora.LeadTime(time.Hour)),
		Shipping: &agora.Shipping{Fee: *amount(1500), FreeOver: amount(30000)},
	}}}
	floor, _ := Formula("$price * 0.85")
	question := agora.Message{Action: agora.ActionQuery, Now: time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)}
	for i := range 1 + r.IntN(6) {
		ware := agora.Ware{
			Item: agora.Item{Item: "part", SKU: fmt.Sprint("P", i), Quantity: 1 + r.Int64N(3)}, MinOrder: r.Int64N(9),
		}
		if r.IntN(2) == 0 {
			ware.Tiers, ware.LeadTime = []agora.Tier{{From: 20, Price: price(20000)}},
				new(agora.LeadTime(r.IntN(3))*agora.LeadTime(time.Hour))
		}
		shop.Catalog = append(shop.Catalog, ware)
		shop.Prices = append(shop.Prices, Pricing{Price: Fixed(price(50000)), Floor: []*Amount{nil, &floor}[r.IntN(2)]})
		question.Items = append(question.Items, agora.Item{SKU: ware.SKU, Quantity: 1 + r.Int64N(40)})
	}
	index := agora.NewDirectory([]agora.Listing{shop.Listing})
	return Stall{Seller: &Definition{Shop: shop}, Rules: rules, Index: index, Wares: shop.Catalog, Question: question}
}

func checkLinesAddUp(t *testing.T, offer agora.Offer) {
	t.Helper()
	sum := *offer.Shipping
	for _, item := range offer.Items {
		sum = sum.Add(*item.Total)
	}
	if !sum.Equal(offer.Total) {
		t.Fatalf("the lines of %+v come to %s", offer, sum)
	}
}

func TestABuyerCanWorkOutAnOfferFromThePricesAndTerms(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		stall := randomStall(r)
		reply := stall.BuiltinReply()
		// The buyer has only the reply, and no rates of its own.
		tariff, err := cost.NewTariff(agora.DefaultRules(""), reply.Terms)
		if err != nil {
			t.Fatal(err)
		}
		var lines []cost.Line
		for i, quote := range reply.Prices {
			lines = append(lines, cost.Line{Quote: quote, Units: stall.Question.Items[i].Quantity})
		}
		want, err := tariff.Order(lines...)
		if err != nil || want.BelowMinTotal != (len(reply.Offers) == 0) {
			t.Fatalf("%+v, %v for %+v", want, err, reply)
		}
		if want.BelowMinTotal {
			continue
		}
		offer := reply.Offers[0]
		if !offer.Total.Equal(want.Total) || !offer.DeliveryAt.Equal(stall.Question.Now.Add(want.LeadTime)) {
			t.Fatalf("got %+v, want %+v", offer, want)
		}
		for checkLinesAddUp(t, offer); !offer.Final; checkLinesAddUp(t, offer) {
			stall.Question = agora.Message{Action: agora.ActionNegotiate, Offers: []agora.Offer{offer}}
			round := offer.Round + 1
			offer = stall.BuiltinReply().Offers[0]
			offer.Round = round
			if offer.Total.Equal(want.Total) || !offer.Shipping.Equal(want.Shipping) {
				break
			}
		}
		least := want.Goods.Decimal().Mul(decimal.RequireFromString("0.85")).Sub(decimal.New(int64(len(lines)), -2))
		if !offer.Shipping.Equal(want.Shipping) || goodsTotal(offer).Decimal().LessThan(least) {
			t.Fatalf("haggling led from %+v to %+v", want, offer)
		}
	}
}
