package httpapi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

// offersOf writes each offer without a successor as "goods status [goals]".
func (s *site) offersOf(conversation string) string {
	s.t.Helper()
	var lines []string
	for _, offer := range decode[executor.OfferReport](s.get(conversation + "/offers").is(200)).Offers {
		if offer.Successor == "" {
			lines = append(lines, fmt.Sprint(agora.ListItems(offer.Items), " ", offer.Status, " ", offer.Goals))
		}
	}
	return strings.Join(lines, "; ")
}

func TestAnOfferServesTheGoalsThatItCountsToward(t *testing.T) {
	const fair = agorasPath + "/fair"
	s := start(t, setup{dir: worktest.New(t, worktest.Files{
		"fair/agents/Tom.JSON": `{"catalog": [{"item": "teapot", "variant": "silver", "price": 9},
			{"item": "teapot", "variant": "pewter", "price": 4}, {"item": "cherry", "price": 1}]}`,
		"fair/agents/Ann.JSON": `{"remote": true, "budget": 50, "approval": "$total == 1", "goals": ["teapot",
			{"item": "teapot", "variant": "silver"}, "cherries", {"allOf": ["cherries", "plums"]}]}`,
	}).Dir})
	ann := fair + "/conversations/Ann"
	sent := 0
	send := func(message string) {
		sent++
		s.post(fair+"/agents/Ann/messages", fmt.Sprintf(`{"id": "m%d", %s`, sent, message[1:])).is(200)
	}
	s.get(ann+"/offers").refuses(404, agora.CodeNoConversation, "Ann")
	send(`{"action": "QUERY", "targetAgent": "Tom", "topic": "teapot"}`)
	send(`{"action": "QUERY", "targetAgent": "Tom", "topic": "cherry"}`)
	equal(t, "offered", s.offersOf(ann),
		"1 × teapot (silver) open [0 1]; 1 × teapot (pewter) open [0]; 1 × cherry open [2]")

	send(`{"action": "BUY", "offerIds": ["o1", "o2"]}`)
	send(`{"action": "BUY", "offerId": "o3"}`)
	equal(t, "bought", s.offersOf(ann),
		"1 × teapot (silver) paid [1]; 1 × teapot (pewter) paid [0]; 1 × cherry held [2]")

	s.post(fair+"/approvals/a1", `{"approve": false}`).is(200)
	send(`{"action": "QUERY", "targetAgent": "Tom", "topic": "cherry"}`)
	send(`{"action": "QUERY", "targetAgent": "Tom", "topic": "cherry"}`)
	send(`{"action": "LEAVE"}`)
	s.get(ann+"/offers").is(200, `"status":"released"`, `"status":"superseded","goals":[2],"successor":"o5"`,
		`"status":"unused"`)
}

func TestOffersExpireAsTheClockMoves(t *testing.T) {
	s := start(t, setup{})
	s.post(xenos+"/run?wait=true", "").is(200)
	offers := s.offersOf(xenos)
	for _, want := range []string{"pink olives expired [0]", "black olives paid [0]", "red bull paid [1]"} {
		equal(t, offers+" has "+want, strings.Contains(offers, want), true)
	}
}

func TestABasketsOfferHasItsGoalsTiersAndRate(t *testing.T) {
	const fair = agorasPath + "/fair"
	s := start(t, setup{dir: worktest.New(t, worktest.Files{
		"fair/agora.JSON": `{"rates": {"EUR": "1.10"}}`,
		"fair/agents/Tom.JSON": `{"currency": "EUR", "shipping": {"fee": 5}, "catalog": [{"item": "ink", "price": 3},
			{"item": "pen", "price": 2, "tiers": [{"from": 10, "price": 1}]}]}`,
		"fair/agents/Ann.JSON": `{"budget": 50, "goals": ["ink", {"item": "pen", "quantity": 12}]}`,
	}).Dir})
	s.post(fair+"/conversations/Ann/run?wait=true", "").is(200, `"state":"success"`)
	s.get(fair+"/conversations/Ann/offers").is(200, `"status":"paid","goals":[0,1],"receiptId":"r1","tiers":[0,10]`,
		`"sellerTerms":{"currency":"EUR","rate":"1.1"`)
}

func TestHagglingRefundsAndWonAuctionsAreReported(t *testing.T) {
	s := start(t, setup{})
	for buyer, fragments := range map[string][]string{
		"portobello/conversations/Tom": {`"status":"superseded"`, `"status":"paid","goals":[0],"firstTotal":"140.00"`},
		"wharf/conversations/Ada":      {`"status":"refunded"`, `"order":"completed"`},
		"vendue/conversations/Dev":     {`"auctionId":`, `"status":"paid","goals":[0]`},
	} {
		s.post(agorasPath+"/"+buyer+"/run?wait=true", "").is(200)
		s.get(agorasPath+"/"+buyer+"/offers").is(200, fragments...)
	}
}
