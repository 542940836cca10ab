package agent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/measure"
)

// prospect is what the talk tells about one way to meet an open goal. Small
// models cannot gather this from the talk themselves.
type prospect struct {
	// Way is what is still missing of it.
	agora.Way
	goal int
	// topics word it for a QUERY: what is still missing and, if that is less, all of it.
	topics []string
	// packs are the topics that ask for an amount in the sizes on sale, and have not been sent yet.
	packs []string
	// surveyed says that the directory or everyone has been asked.
	surveyed bool
	// named are its sellers, according to the directory.
	named []string
	// unsold says that the directory knew of no seller.
	unsold bool
	// answers holds the latest of each seller that was asked.
	answers map[string]agora.Message
	// offers are the open ones that hold its items.
	offers []agora.Offer
}

// prospects returns none if the goals are hidden from the model.
func (a *appraisal) prospects() (prospects []*prospect) {
	if a.Mandate.ScoreOnly {
		return nil
	}
	bought := a.itemsBought()
	// byNeed holds the prospect of each need, as the tally numbers them, and nil for those of a goal that is met.
	var byNeed []*prospect
	for i, goal := range a.Mandate.Goals {
		for _, way := range goal.Ways() {
			var p *prospect
			if !a.Met[i] {
				rest := remainder(way, bought[len(byNeed)])
				topics := slices.Compact([]string{topicFor(rest), topicFor(way)})
				p = &prospect{Way: rest, goal: i, topics: topics, answers: map[string]agora.Message{}}
				if len(rest.Needs) == 1 && rest.Needs[0].Amount != "" {
					p.packs = a.unaskedPacks(rest.Needs[0])
				}
				prospects = append(prospects, p)
			}
			byNeed = append(byNeed, slices.Repeat([]*prospect{p}, len(way.Needs))...)
		}
	}
	a.gatherAnswers(prospects)
	a.gatherOffers(byNeed)
	return prospects
}

// itemsBought returns, for each need, the items on the receipts that could fill it.
func (a *appraisal) itemsBought() map[int][]agora.Item {
	bought := map[int][]agora.Item{}
	for _, receipt := range a.Receipts {
		for _, item := range receipt.Items {
			for _, need := range a.tally.Takers(item, receipt.SellerTags) {
				bought[need] = append(bought[need], item)
			}
		}
	}
	return bought
}

// remainder takes off what has been bought. If that leaves nothing, the goods went to another goal.
func remainder(way agora.Way, bought []agora.Item) agora.Way {
	need := way.Needs[0]
	units, amount := need.Quantity, measure.Of(need.Amount)
	for _, item := range bought {
		units, amount = units-item.Quantity, amount.Minus(measure.Of(item.Size).Times(item.Quantity))
	}
	switch {
	case way.Together:
	case !amount.IsZero():
		need.Amount = amount.String()
		way.Needs = []agora.Need{need}
	case need.Amount == "" && units > 0:
		need.Quantity = units
		way.Needs = []agora.Need{need}
	}
	return way
}

func topicFor(way agora.Way) string {
	parts := make([]string, len(way.Needs))
	for i, need := range way.Needs {
		switch {
		case need.Amount != "":
			parts[i] = need.Label() // the number of packs depends on their size
		case agora.Ware{Item: need.Item}.Detailed():
			parts[i] = need.Item.String()
		default:
			parts[i] = fmt.Sprint(need.Quantity, " ", need.Name())
		}
	}
	return strings.Join(parts, " + ")
}

// gatherOffers leaves out an offer that is sold out or too late, or that holds more than a strict mandate allows.
func (a *appraisal) gatherOffers(byNeed []*prospect) {
	soldOut := map[string]bool{}
	for i := range a.Talk {
		if line := &a.Talk[i]; line.Code == agora.CodeOutOfStock {
			soldOut[line.OfferID] = true
		}
	}
	for _, offer := range a.Offers {
		ruledOut := []objection{excessive, tooLate, afterDeadline, failedBefore}
		if soldOut[offer.ID] || slices.Contains(ruledOut, a.objections[offer.ID]) {
			continue
		}
		seen := map[*prospect]bool{nil: true}
		for _, item := range offer.Items {
			for _, need := range a.tally.Takers(item, offer.SellerTags) {
				p := byNeed[need]
				if !seen[p] && p.isCoveredBy(offer, p.Together) {
					p.offers = append(p.offers, offer)
				}
				seen[p] = true
			}
		}
	}
}

// gatherAnswers goes from the newest line back, and reads a query's topic only if that can still tell something.
func (v View) gatherAnswers(prospects []*prospect) {
	meant, queries := queryReader(prospects), map[string]*Line{}
	for i := range v.Talk {
		if line := &v.Talk[i]; line.From == v.Name && line.Action == agora.ActionQuery && line.ID != "" && !line.Deferred {
			queries[line.ID] = line
		}
	}
	update := func(query *Line, lacks func(*prospect) bool, learn func(*prospect)) {
		if query != nil && slices.ContainsFunc(prospects, lacks) {
			for _, p := range meant(query.Message) {
				if lacks(p) {
					learn(p)
				}
			}
		}
	}
	for i := len(v.Talk) - 1; i >= 0; i-- {
		line := &v.Talk[i]
		if line.TargetAgent == agora.Everyone || line.TargetAgent == v.Rules.Directory {
			update(queries[line.ID], func(p *prospect) bool { return !p.surveyed }, func(p *prospect) { p.surveyed = true })
		}
		switch line.From {
		case agora.Market:
		case v.Rules.Directory:
			update(queries[line.ReplyTo], func(p *prospect) bool { return len(p.named) == 0 && !p.unsold },
				func(p *prospect) { p.named, p.unsold = line.Agents, len(line.Agents) == 0 })
		default:
			update(queries[line.ReplyTo], func(p *prospect) bool { return !p.hasHeard(line.From) },
				func(p *prospect) { p.answers[line.From] = line.Message })
		}
	}
}

// queryReader tells which prospects a query is about, by reading its topic as the market does.
func queryReader(prospects []*prospect) func(agora.Message) []*prospect {
	listings := make([]agora.Listing, len(prospects))
	for i, p := range prospects {
		listings[i].Seller = strconv.Itoa(i)
		for _, need := range p.Needs {
			need.Item.Item = cmp.Or(need.Item.Item, need.SKU, need.GTIN)
			listings[i].Catalog = append(listings[i].Catalog, agora.Ware{Item: need.Item})
		}
	}
	directory := sync.OnceValue(func() *agora.Directory { return agora.NewDirectory(listings) })
	return func(query agora.Message) (meant []*prospect) {
		for _, match := range directory().Search(agora.Message{Topic: query.Topic, Items: query.Items}) {
			if i, err := strconv.Atoi(match.Seller); err == nil {
				meant = append(meant, prospects[i])
			}
		}
		return meant
	}
}

func (p *prospect) hasHeard(seller string) bool {
	_, answered := p.answers[seller]
	return answered
}

// isCoveredBy reports whether an offer has all of the way's items: in full, or else in any quantity.
func (p *prospect) isCoveredBy(offer agora.Offer, inFull bool) bool {
	return !slices.ContainsFunc(p.Needs, func(need agora.Need) bool {
		return !slices.ContainsFunc(offer.Items, func(item agora.Item) bool {
			return need.Takes(item, offer.SellerTags) && (!inFull || item.Quantity >= need.Units(item))
		})
	})
}

// restock returns the earliest that a seller has announced, and that seller.
func (p *prospect) restock() (at time.Time, seller string) {
	for _, name := range slices.Sorted(maps.Keys(p.answers)) {
		if m := p.answers[name]; !m.AvailableAt.IsZero() && p.isQuotedIn(m) && (at.IsZero() || m.AvailableAt.Before(at)) {
			at, seller = m.AvailableAt, m.From
		}
	}
	return at, seller
}

// isQuotedIn is false if an answer's prices show that it is about other goods.
func (p *prospect) isQuotedIn(m agora.Message) bool {
	return len(m.Prices) == 0 || slices.ContainsFunc(m.Prices, func(quote agora.Quote) bool {
		return slices.ContainsFunc(p.Needs, func(need agora.Need) bool { return quote.Is(need.Item) })
	})
}

// unasked returns the sellers that the directory named and that have not answered.
func (p *prospect) unasked() []string {
	return slices.DeleteFunc(slices.Clone(p.named), p.hasHeard)
}

func (p *prospect) wholeOffers() []agora.Offer {
	return slices.DeleteFunc(slices.Clone(p.offers), func(offer agora.Offer) bool { return !p.isCoveredBy(offer, true) })
}

// everOffered reports whether the sellers' answers hold such an offer, open or not.
func (p *prospect) everOffered(such func(agora.Offer) bool) bool {
	for _, m := range p.answers {
		if slices.ContainsFunc(m.Offers, such) {
			return true
		}
	}
	return false
}

func (p *prospect) isTouchedBy(offer agora.Offer) bool {
	return slices.ContainsFunc(p.Needs, func(need agora.Need) bool {
		return slices.ContainsFunc(offer.Items, func(item agora.Item) bool { return need.Takes(item, offer.SellerTags) })
	})
}

// declined reports whether all of its sellers have answered, and none offered any of it.
func (p *prospect) declined() bool {
	return p.surveyed && len(p.answers) > 0 && len(p.unasked()) == 0 && !p.everOffered(p.isTouchedBy)
}

// settled reports whether every seller has been asked and what they said still
// stands, so that asking again would only repeat it.
func (p *prospect) settled(now time.Time) bool {
	restock, _ := p.restock()
	outdated := !restock.IsZero() && !restock.After(now) ||
		p.everOffered(func(o agora.Offer) bool { return o.ExpiredAt(now) })
	offered := p.surveyed && len(p.unasked()) == 0 && len(p.wholeOffers()) > 0
	return !outdated && len(p.packs) == 0 && (offered || p.declined() && !restock.IsZero())
}
