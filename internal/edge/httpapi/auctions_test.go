package httpapi

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	saleroom = "/v1/agoras/saleroom"
	vase     = `{"id": "Vase", "kind": "second-price", "seller": "ada", "item": "vase", "reserve": 50}`
)

func startSaleroom(t *testing.T) *site {
	buyer := func(owner string) string {
		return `{"remote": true, "owner": "` + owner + `", "budget": 900, "goals": ["vase"]}`
	}
	return start(t, setup{dir: worktest.New(t, worktest.Files{
		"saleroom/agora.JSON":      `{"clock": {"start": "2024-05-22"}, "owners": {"Ralph": {"limit": 800}}}`,
		"saleroom/agents/Ada.JSON": `{"catalog": [{"item": "vase", "price": 55, "stock": 1}]}`,
		"saleroom/agents/Ann.JSON": buyer("Ralph"), "saleroom/agents/Bo.JSON": buyer("Ralph"),
		"saleroom/agents/Cy.JSON": buyer("Mona"),
	}).Dir})
}

func TestAnAuctionIsOpenedOnceAndBringsItsActions(t *testing.T) {
	s := startSaleroom(t)
	const auctions, ann = saleroom + "/auctions", saleroom + "/agents/Ann/messages"
	s.get(auctions).is(200, `"items":[]`)
	s.post(ann, `{"id":"1","action":"BID","auctionId":"vase","total":60}`).is(200, `"unknown_action"`)
	for content, cause := range map[string]string{
		`[]`: "one object", `{"id": "x", "kind": "dutch", "item": "vase"}`: "unknown kind",
		`{"id": "x", "kind": "double", "item": "vase", "reserve": 1}`:               `"reserve" is not for`,
		`{"id": "x", "kind": "double", "item": "vase", "priceRange": [4, 1]}`:       "must come first",
		`{"id": "x", "kind": "english", "item": "vase"}`:                            `"seller" is missing`,
		`{"id": "x", "kind": "reverse", "buyer": "Bo", "item": "a", "duration": 0}`: "must be positive",
	} {
		s.post(auctions, content).refuses(422, agora.CodeInvalid, cause)
	}
	s.post(auctions, strings.Replace(vase, "ada", "Eve", 1)).refuses(404, agora.CodeUnknownAgent, "Eve")
	for range 2 {
		s.post(auctions, vase, keyHeader, "k").is(201, `"id":"vase"`, `"seller":"Ada"`, `"minBid":"50.00"`)
	}
	s.post(auctions, vase).refuses(409, agora.CodeConflict, "already")
	s.post(auctions, strings.Replace(vase, "Vase", "again", 1)).refuses(422, agora.CodeOutOfStock, "vase")
	s.post(auctions, `{"id": "pit", "kind": "double", "item": "wheat"}`).is(201)

	s.post(ann, `{"id":"2","action":"BID","auctionId":"vase","total":60}`).is(200, `"AUCTION"`, `"yours":"60.00"`)
	s.get(auctions+"?limit=1").is(200, `"items":[{"id":"vase"`, `"next":"1"`)
	s.get(auctions+"?cursor=1&status=open").is(200, `"items":[{"id":"pit"`, `"next":null`)
	s.get(auctions+"?status=closed").is(200, `"items":[]`)
	s.get(auctions+"/urn").refuses(404, agora.CodeUnknownAuction, "urn")
}

// Ann bids 612.34. Bo has the same owner, so the 187.66 that it leaves of their limit would give it away too.
func TestASealedBidShowsToNoRival(t *testing.T) {
	s := startSaleroom(t)
	admin, mona := s.tokenOf(access.Admin, "", ""), s.tokenOf(access.Owner, "saleroom", "Mona")
	send := func(agent, message string) answer {
		return s.post(saleroom+"/agents/"+agent+"/messages", message, authorization, admin).is(200)
	}
	s.post(saleroom+"/auctions", vase, authorization, admin).is(201)
	send("Ann", `{"id":"1","action":"BID","auctionId":"vase","total":"612.34"}`).is(200, "612.34")

	var seen []string
	for _, rival := range []string{"Bo", "Cy"} {
		seen = append(seen,
			send(rival, `{"id":"1","action":"STATUS"}`).is(200, `"auctions":[{"id":"vase"`).body,
			send(rival, `{"id":"2","action":"BID","auctionId":"vase","total":1}`).is(200, "bad_price").body,
			send(rival, `{"id":"3","action":"BID","auctionId":"vase","total":500}`).body,
			send(rival, `{"id":"4","action":"BID","auctionId":"vase","total":70}`).is(200, `"yours":"70.00"`).body,
			s.get(saleroom+"/agents/"+rival+"/inbox", authorization, admin).is(200).body)
	}
	if !strings.Contains(seen[2], "over_limit") {
		t.Errorf("Bo's bid is beyond the limit, and got %s", seen[2])
	}
	for _, path := range []string{
		"", "/auctions", "/auctions/vase", "/agents", "/agents/Ada", "/conversations", "/activity", "/receipts",
		"/approvals", "/owners", "/orders",
	} {
		seen = append(seen, s.get(saleroom+path, authorization, mona).is(200).body)
	}
	asMona := access.WithRequest(t.Context(), access.Request{
		Identity: access.Identity{Role: access.Owner, Agora: "saleroom", Owner: "Mona"}, Verb: access.Browse,
	})
	events, err := s.executor.Events(asMona, "saleroom", 0)
	must(t, err)
	feed, _ := json.Marshal(events)
	equal(t, "the first event", events[0].Type, executor.EventAuction)
	for _, text := range append(seen, string(feed)) {
		if strings.Contains(text, "612.34") || strings.Contains(text, "187.66") || strings.Contains(text, "Ann") {
			t.Errorf("Ann's bid shows in %s", text)
		}
	}

	send("Ann", `{"id":"2","action":"WAIT"}`).is(200, "success")
	s.get(saleroom+"/auctions/vase", authorization, admin).
		is(200, `"price":"70.00"`, `"winner":"Ann"`, `"quotes":[{"agent":"Ann","total":"612.34"}`)
	closed := s.get(saleroom+"/auctions/vase", authorization, mona).is(200, `"price":"70.00"`)
	if strings.Contains(closed.body, "Ann") {
		t.Errorf("another owner is told the winner: %s", closed.body)
	}
}
