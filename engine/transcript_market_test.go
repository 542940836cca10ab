package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// market stands in for the exchange. It numbers messages, leaves every question open
// until the transcript answers it, and sells any offer that it has made, once.
type market struct {
	at           *engine.Moment
	remoteSeller string
	counts       map[string]int
	questions    map[string]agora.Message
	offers       map[string]agora.Offer
	holds        map[string]engine.Hold
}

func newMarket(at *engine.Moment, remoteSeller string) *market {
	return &market{
		at: at, remoteSeller: remoteSeller, counts: map[string]int{},
		questions: map[string]agora.Message{}, offers: map[string]agora.Offer{}, holds: map[string]engine.Hold{},
	}
}

func (m *market) newID(prefix string) string {
	m.counts[prefix]++
	return fmt.Sprint(prefix, m.counts[prefix])
}

func (m *market) route(c *engine.Conversation, action agent.Proposal) engine.Routed {
	sent := action.Message
	sent.ID, sent.From = m.newID("m"), c.Agent
	routed := engine.Routed{Message: sent}
	switch {
	case action.Fault != nil:
		routed.Replies = []agora.Message{sent.Refusal(action.Fault)}
	case sent.Action == agora.ActionQuery || sent.Action == agora.ActionNegotiate:
		m.questions[sent.ID] = sent
		awaited := engine.Awaited{Seller: sent.TargetAgent, Question: sent}
		if sent.TargetAgent == m.remoteSeller {
			awaited.ReplyBy = m.at.Wall.Add(m.at.Rules.ReplyTimeout)
		}
		routed.Awaited = []engine.Awaited{awaited}
	case sent.Action == agora.ActionBuy:
		reply, hold := m.buy(c, sent)
		routed.Replies, routed.Hold = []agora.Message{reply}, hold
	}
	return routed
}

func (m *market) buy(c *engine.Conversation, buy agora.Message) (agora.Message, *engine.Hold) {
	offer, open := m.offers[buy.OfferID]
	if !open {
		return buy.Refusal(agora.Errorf(agora.CodeUnknownOffer, "no such offer")), nil
	}
	delete(m.offers, offer.ID)
	if c.NeedsApproval(offer, *m.at) == "" {
		return m.receipt(offer), nil
	}
	hold := engine.Hold{
		ApprovalID: m.newID("a"), Buy: buy.ID, Offer: offer, Expires: m.at.Wall.Add(m.at.Rules.ApprovalTimeout),
	}
	m.holds[hold.ApprovalID] = hold
	return agora.Message{
		Action: agora.ActionAnswer, From: agora.Market, Code: agora.CodeHeld, ApprovalID: hold.ApprovalID,
	}, &hold
}

func (m *market) receipt(offer agora.Offer) agora.Message {
	receipt := agora.Receipt{
		ID: m.newID("r"), Seller: offer.Seller, OfferID: offer.ID, Items: offer.Items, Total: offer.Total,
	}
	return agora.Message{Action: agora.ActionReceipt, From: agora.Market, Receipt: &receipt}
}

func (m *market) reply(t *testing.T, d *datadriven.TestData) agora.Message {
	question, asked := m.questions[argument(d, "to")]
	if !asked {
		d.Fatalf(t, "there is no such question")
	}
	reply := agora.Message{
		Action: agora.ActionAnswer, From: question.TargetAgent, ReplyTo: question.ID, Text: argument(d, "text"),
	}
	var err error
	if d.HasArg("availableAt") {
		reply.AvailableAt, err = time.Parse("2006-01-02T15:04", argument(d, "availableAt"))
		check(t, err)
	}
	if d.HasArg("item") {
		offer := agora.Offer{
			ID: m.newID("o"), Seller: reply.From, Items: []agora.Item{{Item: argument(d, "item"), Quantity: 1}},
			Expires: m.at.Now.Add(m.at.Rules.OfferTTL),
		}
		offer.Total, err = m.at.Rules.Currency.Parse(argument(d, "total"))
		check(t, err)
		m.offers[offer.ID] = offer
		reply.Action, reply.Offers = agora.ActionOffer, []agora.Offer{offer}
	}
	return reply
}

func (m *market) withdraw(offerID string) agora.Message {
	defer delete(m.offers, offerID)
	return agora.Message{Action: agora.ActionWithdraw, From: m.offers[offerID].Seller, OfferID: offerID}
}

func (m *market) decide(approvalID string, approved bool) agora.Message {
	decision := agora.Message{}.Refusal(agora.Errorf(agora.CodeApprovalRefused, "refused"))
	if approved {
		decision = m.receipt(m.holds[approvalID].Offer)
	}
	decision.ApprovalID = approvalID
	return decision
}
