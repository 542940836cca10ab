package agent

import (
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/cost"
)

// knowledge is what the built-in buyer has learned from its conversation.
type knowledge struct {
	rules agora.Rules
	// landed says that the buyer plans by landed cost.
	landed  bool
	sent    map[string]agora.Message // own messages, by id
	asked   map[question]asking
	named   map[string]agora.Message // by subject, the directory's answer
	sellers []*knownSeller           // in the order in which they were heard
	byName  map[string]*knownSeller
	refused map[string]bool        // offers that the market would not settle
	haggled map[string]bool        // offers that have had a counter-offer
	lastBid map[string]agora.Money // by offer, the bid that it answered
	doubted map[string]bool        // offers that were asked for again after a lost race, and not repeated
	// unanswered holds, by subject, the sellers that were offline or did not answer.
	unanswered map[string][]string
	// lost holds the goods of each BUY that was refused because others had bought them.
	lost           [][]agora.Item
	askedSinceLoss bool
	// firstExpiry is the earliest of the offers that were made since the last WAIT.
	firstExpiry time.Time
	offeredAt   map[string]time.Time // by offer
	ordering
}

// offersLapse reports whether time runs on between plans, so that offers expire although the buyer does not wait.
func (k *knowledge) offersLapse(now time.Time) bool {
	return !k.firstExpiry.IsZero() && now.After(k.firstExpiry)
}

// question is a subject put to an agent.
type question struct{ target, subject string }

// asking is how a question has fared.
type asking struct {
	times int
	// recent counts the times since the buyer last waited or bought something.
	recent int
	// askAgainAt is when an answer without prices said that there would be more.
	askAgainAt time.Time
}

func subject(query agora.Message) string { return fmt.Sprint(query.Items, query.Tags) }

func learn(v View) *knowledge {
	k := &knowledge{
		rules: v.Rules, landed: usesDetails(v), offeredAt: map[string]time.Time{},
		sent: map[string]agora.Message{}, asked: map[question]asking{}, named: map[string]agora.Message{},
		refused: map[string]bool{}, haggled: map[string]bool{}, lastBid: map[string]agora.Money{},
		byName: map[string]*knownSeller{}, unanswered: map[string][]string{}, doubted: map[string]bool{},
	}
	for i := range v.Talk {
		line := &v.Talk[i]
		cause := k.sent[line.ReplyTo]
		switch {
		case line.Deferred:
		case line.From == v.Name:
			k.said(line.Message)
		case line.From == agora.Market:
			k.heardMarket(line.Message, cause)
		case line.From == v.Rules.Directory:
			k.named[subject(cause)] = line.Message
		default:
			k.heardSeller(line.Message, cause)
		}
	}
	return k
}

func (k *knowledge) said(m agora.Message) {
	k.sent[m.ID] = m
	switch m.Action {
	case agora.ActionQuery:
		q := question{m.TargetAgent, subject(m)}
		k.asked[q] = asking{times: k.asked[q].times + 1, recent: k.asked[q].recent + 1}
		k.askedSinceLoss = true
		k.noteOrder(m)
	case agora.ActionNegotiate:
		k.haggled[m.OfferID] = true
	case agora.ActionWait:
		k.waited()
	}
}

// waited forgets what held only before time had passed.
func (k *knowledge) waited() {
	k.startAfresh("")
	k.firstExpiry = time.Time{}
	for _, seller := range k.sellers {
		seller.silent, seller.unreachable = false, false
	}
}

// startAfresh renews the buyer's patience with all sellers but one.
func (k *knowledge) startAfresh(except string) {
	for q, a := range k.asked {
		if a.recent > 0 && q.target != except {
			a.recent = 0
			k.asked[q] = a
		}
	}
}

func (k *knowledge) heardMarket(m, cause agora.Message) {
	k.upset = k.upset || k.rounds > 0
	switch {
	case m.Receipt != nil:
		k.seller(m.Receipt.Seller).sold(*m.Receipt)
		k.startAfresh("")
	case m.Order != nil:
		k.heardOrder(*m.Order)
	case m.Code == agora.CodeOverLimit:
		// The offers are not to blame, and withinOwnerLimit keeps the buyer from asking for too much again.
	case m.Action == agora.ActionError && len(cause.OfferIDs) > 0:
		k.basketRefused(m, cause.OfferIDs)
	case m.Action == agora.ActionError && cause.Action == agora.ActionBuy:
		k.offerRefused(m, k.seller(cause.TargetAgent), cause.OfferID)
	case m.Action == agora.ActionError && cause.Action == agora.ActionQuery && cause.TargetAgent != agora.Everyone:
		seller := k.seller(cause.TargetAgent)
		seller.silent, seller.unreachable = true, true
		k.unanswered[subject(cause)] = append(k.unanswered[subject(cause)], seller.name)
	case m.Action == agora.ActionError && cause.Action == agora.ActionQuery:
		k.unanswered[subject(cause)] = append(k.unanswered[subject(cause)], m.Agents...)
	}
}

func (k *knowledge) offerRefused(refusal agora.Message, seller *knownSeller, offerID string) {
	k.refused[offerID] = true
	if refusal.ApprovalID != "" {
		seller.veto(offerID, refusal.Code)
	} else if refusal.Code == agora.CodeOutOfStock {
		k.loseRace(seller, offerID)
	}
}

// basketRefused blames the offer that the market names, or else all of them.
func (k *knowledge) basketRefused(refusal agora.Message, offerIDs []string) {
	if refusal.ApprovalID == "" && slices.Contains(offerIDs, refusal.OfferID) {
		offerIDs = []string{refusal.OfferID}
	}
	for _, seller := range k.sellers {
		for _, offer := range seller.offers {
			if slices.Contains(offerIDs, offer.ID) {
				k.offerRefused(refusal, seller, offer.ID)
			}
		}
	}
}

// loseRace notes that an offer's goods were gone. Of several items, it cannot tell which.
func (k *knowledge) loseRace(seller *knownSeller, offerID string) {
	i := slices.IndexFunc(seller.offers, func(o agora.Offer) bool { return o.ID == offerID })
	if i < 0 {
		return
	}
	items := seller.offers[i].Items
	k.lost, k.askedSinceLoss = append(k.lost, items), false
	k.startAfresh(seller.name)
	if line := seller.line(items[0]); line != nil && len(items) == 1 {
		line.refusedFor = items[0].Quantity
	}
}

// doubtOffers notes the offers that a seller without a price list does not repeat in a race.
func (k *knowledge) doubtOffers(seller *knownSeller, items []agora.Item) {
	for _, offer := range seller.offers {
		if agora.SameItems(offer.Items, items) {
			k.doubted[offer.ID] = true
		}
	}
}

// trustRefusals takes the market's word for what is out of stock, which saves asking the sellers again.
func (k *knowledge) trustRefusals() {
	for _, seller := range k.sellers {
		for _, line := range seller.prices {
			line.trustRefusal()
		}
	}
}

func (k *knowledge) heardSeller(m, cause agora.Message) {
	seller := k.seller(m.From)
	k.noteAnswer(seller, m, cause)
	seller.heardReputation(m)
	if len(m.Offers)+len(m.Prices) > 0 {
		seller.tags = m.Tags
	}
	if cause.Action == agora.ActionQuery {
		seller.forgetExpired(cause.Items, m.Now)
		if len(k.lost) > 0 && len(m.Offers)+len(m.Prices) == 0 {
			k.doubtOffers(seller, cause.Items)
		}
		if len(m.Prices) == 0 && m.AvailableAt.After(m.Now) {
			q := question{m.From, subject(cause)}
			k.asked[q] = asking{max(k.asked[q].times, 1), k.asked[q].recent, m.AvailableAt}
		}
	}
	for _, quote := range m.Prices {
		if asked := slices.IndexFunc(cause.Items, quote.Is); quote.For == 0 && asked >= 0 {
			quote.For = cause.Items[asked].Quantity
		}
		seller.quoted(quote, k.rules.Currency, m.Now)
		// To list what was asked as in stock, and not offer it, is as good as silence.
		if len(m.Offers) == 0 && len(cause.Items) == 1 && quote.Is(cause.Items[0]) && quote.Has(quote.Orderable(1)) {
			seller.silent = seller.silent || m.MinTotal == nil
		}
	}
	if k.landed && cause.Action == agora.ActionQuery {
		k.heardTerms(seller, m, cause)
	}
	for _, offer := range m.Offers {
		k.offeredAt[offer.ID] = m.Now
		k.firstExpiry = agora.Earliest(k.firstExpiry, offer.Expires)
		if cause.Total != nil {
			k.lastBid[offer.ID] = *cause.Total
		}
		// A seller that did not come down this time will not the next.
		if earlier := slices.IndexFunc(seller.offers, offer.Replaces); earlier >= 0 && cause.Action == agora.ActionNegotiate {
			k.haggled[offer.ID] = offer.Total.Compare(seller.offers[earlier].Total) >= 0
		}
		seller.offers = append(slices.DeleteFunc(seller.offers, offer.Replaces), offer)
	}
}

func (k *knowledge) seller(name string) *knownSeller {
	seller, known := k.byName[name]
	if !known {
		seller = &knownSeller{name: name, byKey: map[string]*listedWare{}}
		seller.tariff, _ = cost.NewTariff(k.rules, agora.Terms{}) // only another currency can fail
		k.byName[name], k.sellers = seller, append(k.sellers, seller)
	}
	return seller
}

func lotsFor(units, lot int64) int64 { return (units + lot - 1) / lot }
