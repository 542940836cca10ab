package web_test

import (
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestOffersStandUnderTheGoalsThatTheyServe(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	s.put("Tom", `{"catalog": [{"item": "teapot", "variant": "silver", "price": 9},
		{"item": "teapot", "variant": "pewter", "price": 4}, {"item": "cherry", "price": 1}]}`)
	s.put("Ann", `{"budget": 50, "goals": [{"item": "teapot", "variant": "silver"},
		{"item": "teapot", "variant": "pewter"}, "cherries"]}`)
	s.run("Ann")
	p := s.open(heraklion + "/agents/Ann")
	p.shows(".goals > li:nth-child(1)", "silver", "$9.00Paid")
	p.shows(".goals > li:nth-child(2)", "pewter", "$4.00Paid")
	p.shows(".goals > li:nth-child(3)", "cherries", "$1.00Paid")
	p.counts(".goals .offer", 3)
	p.shows(".stats", "$36.00 left")

	p.visit(xenos)
	for step := range 4 {
		p.press("Step")
		p.counts(".evaluation", step+1)
	}
	p.counts(".goals .offer.expired", 2)
	p.counts(".goals .offer.open", 1)
	p.shows(".goals .offer.open", "Olivia", "Good until")
	p.accessible("offers")
}

func TestAnOfferExpiresOnThePageInRealTime(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"clock": null, "offerTTL": "2s"}`).Dir)
	s.put("Ann", `{"remote": true, "budget": 5, "goals": ["black olives"]}`)
	p := s.open(heraklion + "/agents/Ann")
	p.shows(".goals", "No offer")
	const query = `{"id": "q", "action": "QUERY", "targetAgent": "Moe", "topic": "black olives"}`
	must(t, s.Receive(t.Context(), "ann", "heraklion", []byte(query)))
	p.shows(".goals .offer.expired", "Moe", "Expired")
}

func TestAnOfferThatItsSellerTakesBackIsWithdrawn(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	s.put("Ann", `{"remote": true, "budget": 5, "goals": ["ink"]}`)
	s.put("Tom", `{"remote": true, "role": "seller"}`)
	send := func(agent, message string) { must(t, s.Receive(t.Context(), agent, "heraklion", []byte(message))) }
	p := s.open(heraklion + "/agents/Ann")
	send("tom", `{"id": "r", "action": "REGISTER", "catalog": [{"item": "ink"}]}`)
	send("ann", `{"id": "q", "action": "QUERY", "targetAgent": "Tom", "topic": "ink"}`)
	mail, _, err := s.Inbox(t.Context(), "tom", "heraklion", executor.Poll{})
	must(t, err)
	send("tom", `{"id": "o", "action": "OFFER", "replyTo": "`+mail[len(mail)-1].ID+`",
		"offers": [{"items": [{"item": "ink"}], "total": 3}]}`)
	p.shows(".goals .offer.open", "Tom", "$3.00")
	send("tom", `{"id": "w", "action": "WITHDRAW", "offerId": "o1"}`)
	p.shows(".goals .offer.withdrawn", "Tom", "Withdrawn")
}

func TestLandedCostOpensToItsParts(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"rates": {"EUR": "1.25"}}`).Dir)
	s.put("Tom", `{"currency": "EUR", "shipping": {"fee": 4}, "leadTime": "2d", "catalog": [{"item": "ink", "price": 4},
		{"item": "pen", "price": 3, "tiers": [{"from": 10, "price": 2}]}]}`)
	s.put("Ann", `{"budget": 50, "goals": ["ink", {"item": "pen", "quantity": 12}]}`)
	s.run("Ann")
	p := s.open(heraklion + "/agents/Ann")
	p.counts(".goals .offer.paid", 2)
	for _, place := range []string{".goals .offer.paid", ".message > div >", ".message .offer"} {
		p.until(`[...document.querySelectorAll(%s)].slice(-1).map(e => e.open = true).length`, place+" .cost-parts")
	}
	for _, place := range []string{".goals .landed", ".message > div > .cost-parts"} {
		p.shows(place, "12 × $2.50, in the tier from 10", "Shipping$5.00", "Total$40.00")
		p.shows(place, "1 EUR = $1.25", "Delivery by")
	}
	p.accessible("landed-cost")
}
