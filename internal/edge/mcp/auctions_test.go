package mcp

import (
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestBuyersAndSellersTakePartInAuctionsByTools(t *testing.T) {
	m := open(t, heraklion(t).Set(agoraFile, `{"auctions": [
		{"id": "lamps", "kind": "reverse", "buyer": "Xenos", "item": "lamp"},
		{"id": "pit", "kind": "double", "item": "rug", "duration": "8h"}]}`).With(worktest.Files{
		xenosFile: `{"remote": true, "budget": 30, "goals": ["lamp", "rug"]}`,
	}))
	xenos, nikos := m.connect("xenos"), m.connect("nikos")
	listing := xenos.listing() + nikos.listing()
	if !strings.Contains(listing, `"bid"`) || strings.Contains(listing, "escrow") {
		t.Errorf("the tools have no bid, or speak of escrow: %.300s", listing)
	}
	nikos.call("register", `{"catalog": [{"item": "lamp"}, {"item": "rug"}]}`)
	nikos.call("questions", "{}").expect("auctions.0.id", "lamps", "auctions.1.id", "pit", "next", "~Call ask")
	nikos.call("ask", `{"auctionId": "lamps", "total": 12.34}`).expect("auction.yours", "12.34")
	nikos.call("ask", `{"auctionId": "pit", "total": 5}`).expect("auction.bestAsk", "5.00")
	nikos.try("ask", `{"auctionId": "urn", "total": 5}`).expect("code", "unknown_auction", "next", "~status")
	nikos.call("status", "{}").expect("auctions.0.yours", "12.34")

	xenos.call("status", "{}").expect("auctions.0.id", "lamps", "next", "~Call bid")
	xenos.try("bid", `{"auctionId": "pit", "total": 31}`).expect("code", "over_budget")
	xenos.call("bid", `{"auctionId": "pit", "total": 6}`).expect("receipts.0.total", "5.00", "auction.trades", "1")
	xenos.call("bid", `{"auctionId": "lamps", "total": 20}`).expect("auction.yours", "20.00", "next", "~call wait")
	xenos.call("wait", "{}").expect("receipts.0.total", "12.34", "next", "~success")
}
