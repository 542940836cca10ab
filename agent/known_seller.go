package agent

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/cost"
)

// knownSeller is a seller that has answered.
type knownSeller struct {
	name   string
	tags   []string
	prices []*listedWare
	// offers holds the latest offer for each set of items, expired ones too.
	offers []agora.Offer
	// silent says that it is passed over, and unreachable that this is for want of an answer.
	silent, unreachable bool
	// avoided says that it is passed over because its orders have come to nothing, or because of its low reputation.
	avoided, lowReputation bool
	// reputation is nil unless the market shows it.
	reputation *agora.Reputation
	// vetoed holds the keys of wares whose purchase a person did not approve.
	vetoed   []string
	vetoCode agora.Code

	terms  agora.Terms
	tariff cost.Tariff
	// unlistedFee is for shipping that its offers charge and its terms do not name, in minor units.
	unlistedFee int64
	// erratic says that it has offered goods dearer or later than it lists them.
	erratic bool
	byKey   map[string]*listedWare
}

func (a *knownSeller) line(item agora.Item) *listedWare { return a.byKey[item.Key()] }

func (a *knownSeller) quoted(quote agora.Quote, currency agora.Currency, now time.Time) {
	line := a.line(quote.Item)
	if line == nil {
		line = &listedWare{
			key: quote.Key(), rates: map[int64]float64{},
			lotPrices: map[int64]decimal.Decimal{}, unitPrices: map[int64]decimal.Decimal{},
		}
		a.prices, a.byKey[line.key] = append(a.prices, line), line
	}
	line.update(quote, currency, now)
}

func (a *knownSeller) sold(receipt agora.Receipt) {
	a.offers = slices.DeleteFunc(a.offers, func(o agora.Offer) bool { return o.ID == receipt.OfferID })
	for _, item := range receipt.Items {
		if line := a.line(item); line != nil {
			line.gone += item.Quantity
		}
	}
}

func (a *knownSeller) veto(offerID string, code agora.Code) {
	a.vetoCode = code
	for _, offer := range a.offers {
		for _, item := range offer.Items {
			if offer.ID == offerID {
				a.vetoed = append(a.vetoed, item.Key())
			}
		}
	}
}

func (a *knownSeller) isVetoed(item agora.Item) bool {
	return len(a.vetoed) > 0 && slices.Contains(a.vetoed, item.Key())
}

// forgetExpired drops old offers that the seller had the chance to make again.
func (a *knownSeller) forgetExpired(asked []agora.Item, now time.Time) {
	a.offers = slices.DeleteFunc(a.offers, func(o agora.Offer) bool {
		return o.ExpiredAt(now) && slices.ContainsFunc(asked, o.Items[0].Is)
	})
}
