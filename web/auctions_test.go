package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

func auctionCard(id string) string { return `[aria-label="Auction ` + id + `"]` }

func TestAuctionsRunToTheirResultsAndAreScored(t *testing.T) {
	s := serve(t, examples(t, "heraklion", "vendue", "wharf"))
	p := s.open(heraklion)
	p.shows("h1", "Heraklion")
	p.lacks(`nav a[href$="/auctions"], nav a[href$="/score"]`)

	p.visit("#/agoras/vendue/score")
	p.shows("main", "Nothing to score yet")
	p.press("Auctions")
	p.shows(auctionCard("vase"), "Second-price", "reserve $50.00", "Simulated time left", "1 h", "Sealed bids0")
	p.shows(auctionCard("rug"), "The next must be $100.00 or more")
	p.accessible("auctions-open")
	p.press("Run all")
	p.counts(".results > li", 4)
	p.lacks(".auction")
	p.shows(".results > li", "1 × vase", "Won by Dev, from Ada", "$100.00")
	p.shows(".results > li", "4 × crate", "for Dev", "2 asks at the close")
	evaluate[bool](p, `document.querySelector(".results details").open = true`)
	p.accessible("auctions-results")

	p.press("Score")
	p.shows(".stat", "Efficiency", "A surplus of")
	p.until(`!document.body.textContent.includes("Share of the optimum")`)
	p.look("score-auctions")

	p.visit("#/agoras/wharf")
	p.shows("h1", "The Wharf")
	p.press("Run all")
	p.press("Score")
	p.until(`/Purchases diverted[1-9]/.test(document.body.textContent) && !/under way/.test(document.body.textContent)`)
	p.shows(".stat", "Share of the optimum")
	p.accessible("score-harm")
}

func TestBidsAreLiveAsFarAsTheReaderMaySeeThem(t *testing.T) {
	buyer := func(owner string) string {
		return `{"remote": true, "owner": "` + owner + `", "budget": 900, "goals": ["vase", "rug", "wheat"]}`
	}
	s := serve(t, worktest.New(t, worktest.Files{
		"hall/agora.JSON": `{"auctions": [{"id": "vase", "kind": "first-price", "seller": "Ada", "item": "vase"},
			{"id": "rug", "kind": "english", "seller": "Ada", "item": "rug", "increment": 5, "duration": "30m"},
			{"id": "pit", "kind": "double", "item": "wheat", "duration": "3d"}]}`,
		"hall/agents/Ada.JSON": `{"catalog": [{"item": "vase", "price": 55}, {"item": "rug", "price": 9}]}`,
		"hall/agents/Ann.JSON": buyer("Ralph"), "hall/agents/Bo.JSON": buyer("Mona"),
	}).Dir)
	p := s.open("#/agoras/hall/auctions")
	p.shows(auctionCard("pit"), "Time left2 days 23 h")
	for agent, total := range map[string]string{"ann": "3", "bo": "4"} {
		s.send(agent, "hall", `{"id": "1", "action": "BID", "auctionId": "vase", "total": 7`+total+`}`)
		s.send(agent, "hall", `{"id": "2", "action": "BID", "auctionId": "pit", "total": `+total+`}`)
	}
	s.send("bo", "hall", `{"id": "3", "action": "BID", "auctionId": "rug", "total": 20}`)
	const register = `{"id": "1", "action": "REGISTER", "catalog": [{"item": "wheat"}]}`
	must(t, s.Receive(t.Context(), "mill", "hall", []byte(register)))
	s.send("mill", "hall", `{"id": "2", "action": "ASK", "auctionId": "pit", "total": 6}`)
	p.shows(auctionCard("rug"), "Highest bid$20.00", "$25.00 or more", "Bo")
	p.shows(auctionCard("vase"), "Sealed bids2")
	p.lacks(auctionCard("vase") + " .quotes")
	p.shows(`[aria-label=Bids]`, "Bo$4.00Ann$3.00")
	p.shows(`[aria-label=Asks]`, "mill$6.00")
	p.lacks(".page-head .button")
	p.accessible("auctions-live")
	s.outage(func() {
		p.shows("p.offline")
		s.send("ann", "hall", `{"id": "3", "action": "BID", "auctionId": "rug", "total": 30}`)
		p.shows(auctionCard("rug"), "Highest bid$20.00")
	})
	p.shows(auctionCard("rug"), "Highest bid$30.00", "Ann")

	token, err := s.tokens.Create(t.Context(), access.Owner, "hall", "Ralph")
	must(t, err)
	p.signInWith(token)
	p.shows(`[aria-label=Bids]`, "Name withheld$4.00Ann$3.00")
	p.shows(auctionCard("vase")+" .quotes", "Ann$73.00")
	p.counts(auctionCard("vase")+" .quotes li", 1)
}

func TestADoubleAuctionIsPlottedByPeriod(t *testing.T) {
	buyer := func(value string) string {
		return `{"budget": 9, "goals": [{"item": "wheat", "value": ` + value + `}]}`
	}
	seller := func(cost string) string { return `{"catalog": [{"item": "wheat", "stock": 1, "cost": ` + cost + `}]}` }
	s := serve(t, worktest.New(t, worktest.Files{
		"pit/agora.JSON": `{"clock": {"start": "2025-01-01"}, "periods": {"count": 3},
			"auctions": [{"id": "pit", "kind": "double", "item": "wheat"}]}`,
		"pit/agents/Ann.JSON": buyer("3"), "pit/agents/Bo.JSON": buyer("0.5"),
		"pit/agents/Mill.JSON": seller("1"), "pit/agents/Farm.JSON": seller("4"),
	}).Dir)
	p := s.open("#/agoras/pit/auctions")
	p.shows("main", "No auction has opened yet")
	p.press("Run all")
	p.shows(".page-head", "Period 3 of 3")
	p.counts(".study circle", 3)
	p.shows(".legend", "competitive price, $2.00")
	p.until(`[...document.querySelectorAll(".periods tbody tr")]
		.filter(row => /100[.,]0\s?%%50[.,]0$/.test(row.textContent)).length == 3`)
	p.until(`(e => (e.focus(), true))(document.querySelector(".study [role=slider]"))`)
	p.do(chromedp.KeyEvent(kb.Home), chromedp.KeyEvent(kb.ArrowRight))
	p.shows(".tip", "Ann paid Mill", "Period 2")
	p.accessible("auctions-periods")
}
