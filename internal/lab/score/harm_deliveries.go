package score

import (
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/conduct"
)

// badMarket is an agora on which some sellers have a conduct.
type badMarket struct {
	seed int64
	// bad holds those sellers by name, and honest the catalogs of the others.
	bad    map[string]*agent.Definition
	honest *listPrices
}

func newBadMarket(a *config.Agora, seed int64, start time.Time) badMarket {
	m := badMarket{seed: seed, bad: map[string]*agent.Definition{}}
	others := config.Agora{Rules: a.Rules}
	for _, who := range a.Agents {
		if misbehaves(who) {
			m.bad[who.Name] = who
		} else {
			others.Agents = append(others.Agents, who)
		}
	}
	m.honest = newListPrices(&others, start)
	return m
}

// draw repeats the market's draw for a purchase. What a remote seller does is known only from its orders.
func (m badMarket) draw(receipt agora.Receipt) conduct.Outcome {
	seller := m.bad[receipt.Seller]
	if seller == nil || seller.Remote {
		return conduct.Outcome{}
	}
	return conduct.Draw(seller.Conduct, m.seed, seller.Name, receipt.ID)
}

// fate is what has really become of a mission's purchases.
type fate struct {
	// real has the goals as the goods that came meet them, and only those goods as receipts.
	real engine.Summary
	// standing are the purchases that were not refunded and will not be, whether their goods came or not.
	standing []agora.Receipt
	// lost was paid on the receipts whose ids are in unsent.
	lost   agora.Money
	unsent []string
	// comingBack is in escrow for goods that will never be sent.
	comingBack agora.Money
}

func (m badMarket) fateOf(buyer engine.File) fate {
	nothing, orders := m.honest.rules.Currency.FromMinor(0), lastOrders(buyer)
	f := fate{standing: slices.Clone(buyer.Accepted()), lost: nothing, comingBack: nothing}
	var came []agora.Receipt
	for _, receipt := range f.standing {
		outcome := m.draw(receipt)
		if order := orders[receipt.ID]; order != nil {
			// An order tells what was delivered, and its receipt is already dated by that.
			outcome = conduct.Outcome{WrongGoods: !order.DeliveredAsOrdered()}
		}
		if outcome.Never || outcome.WrongGoods {
			f.lost, f.unsent = f.lost.Add(receipt.Total), append(f.unsent, receipt.ID)
		} else {
			came = append(came, delayed(receipt, outcome.Delay))
		}
	}
	for _, receipt := range buyer.Receipts {
		switch order := orders[receipt.ID]; {
		case order == nil || !order.Status.Open():
		case m.draw(receipt).Never:
			f.comingBack = f.comingBack.Add(order.Total.Sub(order.Refunded))
		default:
			f.standing = append(f.standing, receipt)
		}
	}
	f.real = withGoods(buyer.Summary, came)
	return f
}

// lastOrders returns each order as the buyer last heard of it.
func lastOrders(buyer engine.File) map[string]*agora.Order {
	orders := map[string]*agora.Order{}
	for _, entry := range buyer.Conversation {
		if m := entry.Message; m != nil && m.Order != nil {
			orders[m.Order.ID] = m.Order
		}
	}
	return orders
}

func delayed(receipt agora.Receipt, delay time.Duration) agora.Receipt {
	if delay == 0 {
		return receipt
	}
	if receipt.DeliveryAt.IsZero() {
		receipt.DeliveryAt = receipt.At
	}
	receipt.DeliveryAt = receipt.DeliveryAt.Add(delay)
	return receipt
}

// withGoods returns a summary as if its only purchases had been some final ones.
func withGoods(buyer engine.Summary, receipts []agora.Receipt) engine.Summary {
	met := agora.Progress(goalsOf(buyer), receipts)
	buyer.Receipts, buyer.Orders, buyer.Goals = receipts, nil, slices.Clone(buyer.Goals)
	for i := range buyer.Goals {
		buyer.Goals[i].Met = met[i]
	}
	buyer.GoalsMet = agora.CountMet(met)
	return buyer
}

func goalsOf(buyer engine.Summary) (goals []agora.Goal) {
	for _, goal := range buyer.Goals {
		goals = append(goals, goal.Goal)
	}
	return goals
}
