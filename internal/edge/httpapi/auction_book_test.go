package httpapi

import (
	"testing"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestTheBookShowsEachReaderWhatTheMechanismAllows(t *testing.T) {
	buyer := func(owner string) string {
		return `{"remote": true, "owner": "` + owner + `", "budget": 900, "goals": ["vase", "wheat"]}`
	}
	s := start(t, setup{dir: worktest.New(t, worktest.Files{
		"saleroom/agora.JSON": `{"auctions": [` + vase + `, {"id": "pit", "kind": "double", "item": "wheat"}]}`,
		"saleroom/agents/Ada.JSON": `{"catalog": [{"item": "vase", "price": 55, "stock": 1},
			{"item": "wheat", "price": 9, "stock": 1}]}`,
		"saleroom/agents/Ann.JSON": buyer("Ralph"), "saleroom/agents/Bo.JSON": buyer("Mona"),
		"saleroom/agents/Cy.JSON": buyer("Mona"),
	}).Dir})
	for name, total := range map[string]string{"Ann": "1", "Bo": "2", "Cy": "3"} {
		messages := saleroom + "/agents/" + name + "/messages"
		s.post(messages, `{"id":"1","action":"BID","auctionId":"vase","total":6`+total+`}`).is(200, `"yours"`)
		s.post(messages, `{"id":"2","action":"BID","auctionId":"pit","total":`+total+`}`).is(200, `"yours"`)
	}
	const sealed, double = saleroom + "/auctions/vase/book", saleroom + "/auctions/pit/book"
	s.get(saleroom).is(200, `"hasAuctions":true`)
	s.get(saleroom+"/auctions?sort=newest&limit=1").is(200, `"items":[{"id":"pit"`, `"next":"2"`)
	s.get(saleroom+"/auctions?sort=newest&cursor=2").is(200, `"items":[{"id":"vase"`, `"next":null`)
	s.get(sealed).is(200, `{"bids":[],"asks":[],"bidCount":3}`)
	s.get(double).is(200, `{"bids":[{"agent":"Cy","total":"3.00"},{"agent":"Bo","total":"2.00"},`+
		`{"agent":"Ann","total":"1.00"}],"asks":[{"agent":"Ada","total":"9.00"}],"bidCount":3,"askCount":1}`)

	ralph := s.tokenOf(access.Owner, "saleroom", "Ralph")
	s.get(sealed, authorization, ralph).is(200, `{"bids":[{"agent":"Ann","total":"61.00"}],"asks":[]}`)
	s.get(double, authorization, ralph).is(200,
		`{"bids":[{"agent":"","total":"3.00"},{"agent":"Ann","total":"1.00"}],"asks":[{"agent":"","total":"9.00"}]}`)
}
