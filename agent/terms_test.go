package agent

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

// counter stands in for a seller that answers as it likes.
type counter func(items []agora.Item) (reply agora.Message)

var (
	dollars = agora.DefaultRules("").Currency
	monday  = time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)
)

// offering returns a seller without a price list. It has one price for a unit of anything, in cents.
func offering(price int64, terms agora.Terms, shipping func(items int) int64) counter {
	return func(items []agora.Item) agora.Message {
		offer := agora.Offer{Items: slices.Clone(items), Final: true, Expires: monday.Add(time.Hour)}
		for i, item := range items {
			offer.Items[i].Total = new(dollars.FromMinor(price * item.Quantity))
			offer.Total = offer.Total.Add(*offer.Items[i].Total)
		}
		if terms.MinTotal != nil && offer.Total.Compare(*terms.MinTotal) < 0 {
			return agora.Message{Action: agora.ActionAnswer, Terms: terms}
		}
		offer.Delivery = agora.Delivery{
			Currency: "USD", Shipping: new(dollars.FromMinor(shipping(len(items)))), DeliveryAt: monday,
		}
		offer.Total = offer.Total.Add(*offer.Shipping)
		return agora.Message{Action: agora.ActionOffer, Terms: terms, Offers: []agora.Offer{offer}}
	}
}

// shop lets the buyer plan until it buys or leaves, and returns what it buys.
func shop(t *testing.T, sellers ...counter) (bought []string) {
	t.Helper()
	v := View{
		Name: "X", Rules: agora.DefaultRules(""), Now: monday, Met: make([]bool, 2), Actions: agora.BuyerActions(),
		StepsLeft: 50,
		Mandate: Mandate{
			Budget: &agora.Budget{Unlimited: true}, Goals: []agora.Goal{{Item: "pen", Quantity: 4}, {Item: "ink"}},
		},
	}
	names := []string{"A", "B"}[:len(sellers)]
	for range 12 {
		for _, action := range BuiltinPlan(v).Actions {
			m := action.Message
			m.ID, m.From = fmt.Sprint("m", len(v.Talk)), "X"
			reply := agora.Message{Action: agora.ActionAnswer, Agents: names}
			if i := slices.IndexFunc(v.Offers, func(o agora.Offer) bool { return o.ID == m.OfferID }); i >= 0 {
				bought = append(bought, fmt.Sprint(m.TargetAgent, " ", v.Offers[i].Total))
			} else if i := slices.Index(names, m.TargetAgent); i >= 0 {
				reply = sellers[i](m.Items)
			}
			for i := range reply.Offers {
				reply.Offers[i].ID, reply.Offers[i].Seller = "o"+m.ID, m.TargetAgent
				v.Offers = append(slices.DeleteFunc(v.Offers, reply.Offers[i].Replaces), reply.Offers[i])
			}
			reply.From, reply.ReplyTo, reply.Now = m.TargetAgent, m.ID, monday
			v.Talk = append(v.Talk, Line{Message: m}, Line{Message: reply})
		}
		if len(bought) > 0 {
			break
		}
	}
	return bought
}

func TestSellersWithoutPriceLists(t *testing.T) {
	fee := func(cents int64) func(int) int64 { return func(int) int64 { return cents } }
	steep := func(items int) int64 { return 100 + 5000*int64(items-1) }
	for name, c := range map[string]struct {
		sellers []counter
		want    string
	}{
		"one order, with a fee that only offers show": {[]counter{offering(100, agora.Terms{}, fee(500))}, "[A 10.00]"},
		"a minimum total that no goal reaches alone": {
			[]counter{offering(100, agora.Terms{MinTotal: new(dollars.FromMinor(500))}, fee(0))}, "[A 5.00]",
		},
		"a minimum total that all goals together miss": {
			[]counter{offering(100, agora.Terms{MinTotal: new(dollars.FromMinor(2000))}, fee(0))}, "[A 20.00]",
		},
		"a whole order that is dearer than its parts": {[]counter{offering(100, agora.Terms{}, steep)}, "[A 5.00 A 2.00]"},
		"and a rival that keeps its word": {
			[]counter{offering(100, agora.Terms{}, steep), offering(110, agora.Terms{}, fee(100))}, "[B 6.50]",
		},
	} {
		if got := fmt.Sprint(shop(t, c.sellers...)); got != c.want {
			t.Errorf("%s: bought %s, want %s", name, got, c.want)
		}
	}
}
