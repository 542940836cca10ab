package exchange

import (
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/cost"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
)

// Ask places a remote seller's ask in a reverse or a double auction.
func (r *sellerRequest) Ask() error {
	a, err := r.Auctions.findOpen(r.message.AuctionID)
	if err != nil {
		return err
	}
	text, err := a.takeAsk(r.seller, r.message.Total.Minor())
	if err != nil {
		return err
	}
	view := a.viewFor(r.id, true)
	r.answer = &agora.Message{Action: agora.ActionAuction, AuctionID: view.ID, Auction: &view, Text: text}
	a.save()
	return nil
}

func (a *auctioneer) takeAsk(seller *roster.Member, price int64) (text string, err error) {
	terms := a.state.Terms
	if terms.Seller != "" {
		return "", agora.Errorf(agora.CodeNotAllowed, "the auction %s sells a lot of %s, and takes only bids",
			terms.ID, terms.Seller)
	}
	if err := a.checkBounds(price); err != nil {
		return "", err
	}
	quote, err := a.placeAsk(seller, price, price, false)
	if err != nil {
		return "", err
	}
	a.note(process.Quoted{Agent: quote.Agent, Side: auction.Ask})
	trades := a.state.Trades
	if terms.Kind == agora.Double {
		err = a.crossAsk(quote)
	}
	if a.state.Trades > trades {
		return fmt.Sprintf("Your ask has traded at %s.", a.money(a.state.Price)), err
	}
	return fmt.Sprintf("Your ask of %s stands in %s, and the goods are reserved.", a.money(price), terms.ID), err
}

// wareOf returns the line of a seller's catalog that the lot is taken from.
func (a *auctioneer) wareOf(seller *roster.Member) (agora.Ware, error) {
	ware, err := seller.Find(a.state.Terms.Lot)
	if err == nil {
		err = auction.CheckLot(a.state.Terms.Lot, ware)
	}
	return ware, err
}

// placeAsk reserves one lot of a seller's stock.
func (a *auctioneer) placeAsk(seller *roster.Member, price, limit int64, proxy bool) (ledger.Quote, error) {
	quote := a.newQuote(agora.ID(seller.Name), auction.Ask, price, limit, proxy)
	ware, err := a.wareOf(seller)
	if err != nil {
		return quote, err
	}
	a.work.add(actionWork)
	goods := agora.Receipt{Seller: seller.Name, Items: []agora.Item{a.state.Terms.Lot}, At: a.Now}
	return quote, a.quotes().Place(quote, ledger.Leg{Receipt: goods, Wares: []agora.Ware{ware}}, false)
}

func (a *auctioneer) enterBuiltinSellers() {
	if a.state.Terms.Seller != "" {
		return
	}
	for _, member := range a.Roster.Members() {
		if member.Listing == nil || member.Remote || member.Model != agent.Builtin {
			continue
		}
		if _, entered := a.quotes().Get(a.state.Number, agora.ID(member.Name)); entered {
			continue
		}
		// One that cannot supply the lot stays out.
		if quote, err := a.placeProxyAsk(member); err == nil {
			a.note(process.Quoted{Agent: quote.Agent, Side: auction.Ask, Proxy: true})
		}
	}
}

// placeProxyAsk enters a built-in seller with one lot. In a reverse auction its strategy names the ask now.
func (a *auctioneer) placeProxyAsk(seller *roster.Member) (ledger.Quote, error) {
	limit, err := LeastAsk(a.Rules, seller.Definition, a.state.Terms.Lot, a.Now)
	if err != nil {
		return ledger.Quote{}, err
	}
	terms := a.state.Terms
	price, quotes := terms.Trader(seller.Strategy, auction.Ask, limit, a.random(agora.ID(seller.Name))).Quote()
	if !quotes {
		return ledger.Quote{}, a.checkBounds(limit)
	}
	if terms.Kind == agora.Double {
		price = 0
	}
	return a.placeAsk(seller, price, limit, true)
}

// LeastAsk returns the least that a seller with a price list takes for a lot, with its shipping: its cost, but
// never less than its floor. With neither, it is the list price.
func LeastAsk(rules agora.Rules, seller *agent.Definition, lot agora.Item, now time.Time) (int64, error) {
	nth, err := seller.Shop.Find(lot)
	if err != nil {
		return 0, err
	}
	ware, pricing := seller.Shop.Catalog[nth], seller.Shop.Prices[nth]
	tariff, err := cost.NewTariff(rules, seller.Shop.Terms)
	if err != nil {
		return 0, invalid("%v", err)
	}
	line, err := seller.PriceLine(rules, nth, ware, lot.Quantity, now)
	if err != nil {
		return 0, invalid("%v", err)
	}
	lots, least := lot.Quantity/ware.Quantity, line.Floor.Minor()
	if pricing.Cost != nil {
		costs, err := tariff.Floor(pricing.Cost.Decimal(), lots)
		if err != nil {
			return 0, invalid("%v", err)
		}
		if pricing.Floor == nil || costs.Due.Minor() > least {
			least = costs.Due.Minor()
		}
	}
	listed, err := tariff.Line(line.Lot.Decimal(), lots)
	if err != nil {
		return 0, invalid("%v", err)
	}
	return least + tariff.ShippingOn(listed.Own).Minor(), nil
}

// consultModelSellers asks those for a price that have none standing. A model is called on behalf of a
// conversation, so the question goes out with a buyer's bid. The buyer never sees the reply.
func (a *auctioneer) consultModelSellers(r *request) {
	terms := a.state.Terms
	if terms.Seller != "" || !a.state.Paced {
		return
	}
	for _, id := range a.state.ModelSellers {
		seller, err := a.Roster.HostedSeller(id)
		if err != nil || slices.Contains(a.state.Consulted, id) {
			continue
		}
		a.state.Consulted = append(slices.Clip(a.state.Consulted), id)
		view := a.viewFor(id, true)
		question := a.stamp(agora.Message{
			Action: agora.ActionQuery, TargetAgent: seller.Name, Items: []agora.Item{terms.Lot},
			AuctionID: terms.ID, Auction: &view,
		}, agora.Market)
		r.Awaited = append(r.Awaited, engine.Awaited{Seller: seller.Name, Question: question})
	}
}

// takeModelAsk makes an ask of a model seller's offer for the lot, and returns what to tell the seller.
func (t Auctions) takeModelAsk(seller *roster.Member, question, reply agora.Message) (string, error) {
	a, err := t.findOpen(question.AuctionID)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(reply.Offers, func(o agora.Offer) bool {
		lot := a.state.Terms.Lot
		return len(o.Items) == 1 && o.Items[0].Quantity == lot.Quantity && o.Items[0].Is(lot)
	})
	if i < 0 {
		return "You have made no offer for the lot, and so no ask.", nil
	}
	text, err := a.takeAsk(seller, reply.Offers[i].Total.Minor())
	if err == nil {
		a.save()
	}
	return text, err
}

// answerAuction books a model seller's reply to an auction. The buyer that carried the question hears only that
// the wait is over.
func (t Sellers) answerAuction(
	buyer *engine.Conversation, seller *roster.Member, asked engine.Awaited, reply agora.Message,
) error {
	if err := t.answerFor(buyer, asked, "I have answered the auction."); err != nil {
		return err
	}
	text, err := t.Auctions.takeModelAsk(seller, asked.Question, reply)
	outcome := agora.Message{Action: agora.ActionAuction, AuctionID: asked.Question.AuctionID, Text: text}
	if agora.CodeOf(err) != "" {
		outcome, err = asked.Question.Refusal(err), nil
	}
	if own := t.Conversations.Stored(agora.ID(seller.Name)); own != nil {
		t.recorder.save(own, []engine.Entry{engine.Said(t.stamp(outcome, agora.Market))}, headlineOf(own))
	}
	return err
}
