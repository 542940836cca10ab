package executor

import (
	"context"
	"fmt"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/ledger"
)

// maxReportedOffers is how many of a mission's newest offers are reported, besides those that are paid or held.
const maxReportedOffers = 1000

// OfferReport says what has become of the offers of one mission.
type OfferReport struct {
	Goals []engine.GoalStatus `json:"goals"`
	// Offers are oldest first. Those that came by no message, such as a won auction's, are last.
	Offers []ReportedOffer `json:"offers"`
	// Omitted counts the offers that are left out for their age.
	Omitted int `json:"omitted,omitempty"`
}

// ReportedOffer is an offer, and where it stands now.
type ReportedOffer struct {
	agora.Offer
	// Status is "released" after a hold that was not approved, and "unused" if the mission has ended before the offer.
	Status string `json:"status" enum:"open,held,paid,refunded,superseded,withdrawn,released,expired,unused"`
	// Goals are positions in the report's goals: those that paid goods count toward, and that others could.
	Goals []int `json:"goals"`
	// FirstTotal is that of the offer with which the haggling began, if it was another.
	FirstTotal *agora.Money `json:"firstTotal,omitempty"`
	// Successor is the id of the seller's next offer of the same goods, if this one is superseded or expired.
	Successor string `json:"successor,omitempty"`
	// ReceiptID is set once it is bought, and Order where that has opened one.
	ReceiptID string            `json:"receiptId,omitempty"`
	Order     agora.OrderStatus `json:"order,omitempty"`
	// Tiers has, for each item, the units from which its tier applies, or 0. It is left out if no item reaches one.
	Tiers []int64 `json:"tiers,omitempty"`
	// SellerTerms are those that came with the offer, with the rate at which it was converted.
	SellerTerms agora.Terms `json:"sellerTerms,omitzero"`
}

// Offers reports the offers that were made to a buyer in its mission, at the present market time.
func (e *Executor) Offers(ctx context.Context, agentName, agoraName string) (report OfferReport, err error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return report, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		c, err := t.Conversations.Get(agentName)
		if err != nil {
			return err
		}
		if c.Role != agent.Buyer {
			return agora.Errorf(agora.CodeWrongRole, "%s is a seller, and offers are made to buyers", c.Agent)
		}
		report = reportOffers(t, c)
		return nil
	})
	return report, err
}

func reportOffers(t *exchange.Turn, c *engine.Conversation) OfferReport {
	offers, omitted := offersIn(t, c)
	for i := range offers {
		offers[i].Status = statusOfOffer(t, c, offers[i].Offer)
	}
	offers = withPurchases(offers, c)
	linkSuccessors(offers)
	assignGoals(offers, c)
	return OfferReport{Goals: c.Summary().Goals, Offers: offers, Omitted: omitted}
}

// offersIn reads the offers from the record, since the ledger prunes those that nobody has bought.
func offersIn(t *exchange.Turn, c *engine.Conversation) (offers []ReportedOffer, omitted int) {
	taken, wares := map[string]bool{}, map[[2]string]agora.Ware{}
	for _, receipt := range c.Receipts {
		taken[receipt.OfferID] = true
	}
	for _, offer := range heldOffers(c) {
		taken[offer.ID] = true
	}
	offers = []ReportedOffer{}
	for read := c.Inherited; read < c.Entries; {
		entries := t.Conversations.Entries(c, read, maxLimit)
		if len(entries) == 0 {
			break
		}
		read += int64(len(entries))
		for _, entry := range entries {
			if entry.Message != nil && entry.Message.From != c.Agent {
				offers = append(offers, offersOf(entry.Message, wares)...)
			}
		}
		old := max(len(offers)-maxReportedOffers, 0)
		kept := slices.DeleteFunc(offers[:old], func(o ReportedOffer) bool { return !taken[o.ID] })
		offers, omitted = append(kept, offers[old:]...), omitted+old-len(kept)
	}
	return offers, omitted
}

// offersOf returns a seller's own offers. wares keeps its lines with tiers, which a counter-offer need not repeat.
func offersOf(m *agora.Message, wares map[[2]string]agora.Ware) (offers []ReportedOffer) {
	for _, quote := range m.Prices {
		if len(quote.Tiers) > 0 {
			wares[[2]string{m.From, quote.Key()}] = quote.Ware
		}
	}
	for _, offer := range m.Offers {
		if offer.Seller != m.From {
			continue
		}
		reported, tiers := ReportedOffer{Offer: offer, SellerTerms: m.Terms}, make([]int64, len(offer.Items))
		for i, item := range offer.Items {
			tier, reached := wares[[2]string{m.From, item.Key()}].TierFor(item.Quantity)
			if reached {
				tiers[i], reported.Tiers = tier.From, tiers
			}
		}
		offers = append(offers, reported)
	}
	return offers
}

func heldOffers(c *engine.Conversation) (offers []agora.Offer) {
	for _, hold := range c.Holds {
		offers = append(offers, hold.Offers()...)
	}
	return offers
}

func statusOfOffer(t *exchange.Turn, c *engine.Conversation, offer agora.Offer) string {
	record, found := t.Ledger.Offers.Get(offer.ID)
	switch {
	case record.Status == ledger.OfferBought:
		return "paid"
	case record.Status == ledger.OfferReplaced:
		return "superseded"
	case found && record.Status != ledger.OfferOpen:
		return string(record.Status)
	case !found || offer.ExpiredAt(t.Now):
		return "expired"
	case c.Finished:
		return "unused"
	}
	return "open"
}

// withPurchases gives the paid offers their receipts, and adds what was bought or is held without a message.
func withPurchases(offers []ReportedOffer, c *engine.Conversation) []ReportedOffer {
	taken, orders := map[string]int{}, map[string]agora.OrderStatus{}
	for i, offer := range offers {
		if offer.Status == "paid" || offer.Status == "held" {
			taken[offer.ID] = i
		}
	}
	for _, order := range c.Orders {
		orders[order.ID] = order.Status
	}
	for _, offer := range heldOffers(c) {
		if _, known := taken[offer.ID]; !known {
			offers = append(offers, ReportedOffer{Offer: offer, Status: "held"})
		}
		delete(taken, offer.ID)
	}
	// Imported receipts come first and may repeat an id, so an id belongs to the last receipt that has it.
	for _, r := range slices.Backward(c.Receipts) {
		i, known := taken[r.OfferID]
		if !known {
			i = len(offers)
			offers = append(offers, ReportedOffer{Status: "paid", Offer: agora.Offer{
				ID: r.OfferID, Seller: r.Seller, Items: r.Items, Total: r.Total,
				SellerTags: r.SellerTags, AuctionID: r.AuctionID,
			}})
		}
		offers[i].ReceiptID, offers[i].Delivery, offers[i].Order = r.ID, r.Delivery, orders[r.ID]
		if offers[i].Order.Undone() {
			offers[i].Status = "refunded"
		}
		delete(taken, r.OfferID)
		delete(orders, r.ID)
	}
	return offers
}

func linkSuccessors(offers []ReportedOffer) {
	last := map[string]*ReportedOffer{}
	for i := range offers {
		offer, key := &offers[i], goodsKey(offers[i].Offer)
		before := last[key]
		last[key] = offer
		switch {
		case before == nil:
		case before.Status == "expired":
			before.Successor = offer.ID
		case before.Status == "superseded":
			before.Successor, offer.FirstTotal = offer.ID, before.FirstTotal
			if offer.FirstTotal == nil && !before.Total.Equal(offer.Total) {
				offer.FirstTotal = new(before.Total)
			}
		}
	}
}

// goodsKey is the same for offers of which one [agora.Offer.Replaces] the other.
func goodsKey(offer agora.Offer) string {
	lines := make([]string, len(offer.Items))
	for i, item := range offer.Items {
		lines[i] = fmt.Sprint(item.Key(), "\n", item.Quantity)
	}
	slices.Sort(lines)
	return fmt.Sprintf("%q%q", offer.Seller, lines)
}

func assignGoals(offers []ReportedOffer, c *engine.Conversation) {
	purchases := c.Purchases()
	tally, counted := agora.NewTally(c.Mandate.Goals, purchases), map[string][]int{}
	key := func(receiptID string, offer agora.Offer) string { return receiptID + offer.ID + goodsKey(offer) }
	for i, goals := range tally.ReceiptGoals() {
		r := purchases[i]
		counted[key(r.ID, agora.Offer{ID: r.OfferID, Seller: r.Seller, Items: r.Items})] = goals
	}
	for i := range offers {
		goals, paid := counted[key(offers[i].ReceiptID, offers[i].Offer)]
		if !paid {
			goals = tally.OfferGoals(offers[i].Offer)
		}
		offers[i].Goals = append([]int{}, goals...)
	}
}
