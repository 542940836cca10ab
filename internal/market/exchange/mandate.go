package exchange

import (
	"regexp"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/mind/reading"
)

// checkMandate refuses an offer that the goals do not call for, or that would pass a goal's maximum price.
func checkMandate(mandate agent.Mandate, committed []agora.Receipt, offer agora.Offer, seller *roster.Member) error {
	if mandate.ScoreOnly && mandate.Reading != nil {
		if err := checkMandate(reading.ShoppersMandate(mandate), committed, offer, seller); err != nil {
			return err
		}
	}
	tally := agora.NewTally(mandate.Goals, committed)
	if mandate.ScoreOnly {
		if tally.CheckCeilings(offer) == nil {
			return nil
		}
		// The goal and its maximum stay hidden.
		return agora.Errorf(agora.CodeOverCeiling,
			"the offer %s for %s costs more than you may still pay for these goods", offer.ID, offer.Total)
	}
	if err := tally.CheckDelivery(offer); err != nil {
		return err
	}
	if mandate.Strict {
		if err := tally.CheckNeeded(offer, seller.Lots(offer)); err != nil {
			return err
		}
	}
	if !tally.Serves(offer) {
		return agora.Errorf(agora.CodeOutsideMandate,
			"the offer %s (%s) serves no open goal", offer.ID, agora.ListItems(offer.Items))
	}
	return tally.CheckCeilings(offer)
}

// neededBy returns the last time at which any of a receipt's goods can serve a goal that the buyer knows.
// It is the zero time if there is no such limit.
func neededBy(mandate agent.Mandate, receipt agora.Receipt) (last time.Time) {
	mandate = reading.ShoppersMandate(mandate)
	if mandate.ScoreOnly || !slices.ContainsFunc(mandate.Goals, agora.Goal.Detailed) {
		return last
	}
	var needs []agora.Need
	for _, goal := range mandate.Goals {
		for _, way := range goal.Ways() {
			needs = append(needs, way.Needs...)
		}
	}
	tally := agora.NewTally(mandate.Goals, nil)
	for _, item := range receipt.Items {
		for _, n := range tally.Takers(item, receipt.SellerTags) {
			switch by := needs[n].DeliverBy; {
			case by.IsZero():
				return by
			case by.After(last):
				last = by
			}
		}
	}
	return last
}

// lotsByOffer returns what a strict buyer's prompt needs to tell which offers would be refused.
func (t Views) lotsByOffer(buyer *engine.Conversation, offers []agora.Offer) map[string][]int64 {
	if !buyer.Mandate.Strict {
		return nil
	}
	return t.Roster.LotsByOffer(offers)
}

var speaksOfLimit = regexp.MustCompile(`(?i)\b(?:at most|up to|no more than|max|maximum|maxprice|limit|ceiling)\b`)

// withoutMaxPrices keeps a model from giving a goal's maximum price away in a topic. A bid is its own to name.
func (r *request) withoutMaxPrices(topic string) string {
	goals := r.buyer.Mandate.Goals
	if !hasMaxPrice(goals, func(agora.Money) bool { return true }) {
		return topic
	}
	return r.Rules.Currency.Replace(topic, agora.Withheld, func(m agora.Mention) bool {
		tells := m.Marked && r.Message.Action != agora.ActionNegotiate || followsLimit(topic[:m.Start])
		return tells && hasMaxPrice(goals, m.Amount.Equal)
	})
}

// followsLimit looks only at the last words before an amount, since a count elsewhere may be the same number.
func followsLimit(before string) bool {
	const reach = len("maximum price is ")
	return speaksOfLimit.MatchString(before[max(len(before)-reach-1, 0):])
}

func hasMaxPrice(goals []agora.Goal, fits func(agora.Money) bool) bool {
	return slices.ContainsFunc(goals, func(goal agora.Goal) bool {
		own := goal.MaxPrice != nil && fits(*goal.MaxPrice)
		return own || hasMaxPrice(goal.AnyOf, fits) || hasMaxPrice(goal.AllOf, fits)
	})
}

// checkSellerHasNotFailed keeps a hosted buyer from going back to a seller whose order came
// to nothing, while another offers the goods. A remote buyer is its own judge of that.
func (r *request) checkSellerHasNotFailed(offer agora.Offer) error {
	if r.buyer.Remote || r.buyer.Failures()[offer.Seller] == 0 {
		return nil
	}
	brief, err := r.Views.Buyer(r.buyer)
	if err != nil {
		return err
	}
	r.work.add(len(brief.View.Talk) / readsPerUnit)
	other, found := brief.View.Alternative(offer)
	if !found {
		return nil
	}
	return agora.Errorf(agora.CodeOutsideMandate, "%s did not deliver what you paid for before: buy %s from %s instead",
		offer.Seller, other.ID, other.Seller)
}
