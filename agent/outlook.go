package agent

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/agora"
)

// mostNamesNoted bounds the sellers named beside one goal.
const mostNamesNoted = 4

// outlook words the prospects of the open goals. It looks at one goal at a time,
// and leaves it to the model to weigh them against each other and the budget.
type outlook struct {
	*appraisal
	// notes holds the sentences that go beside each goal.
	notes map[int][]string
	// cheapest holds the quoted id of each goal's cheapest offer, where that is known and affordable.
	cheapest []string
	// unoffered counts the ways for which a QUERY may yet bring an offer.
	unoffered int
	// offered, negotiable and awaited say whether any goal has an affordable
	// offer, an offer that is not final, or a restock in time.
	offered, negotiable, awaited bool
	// unbundled says that a way of several things has no offer of them all.
	unbundled bool
	// biddable says that an auction has a goal's goods, and no bid of the buyer's.
	biddable bool
}

func (a *appraisal) outlook(prospects []*prospect) *outlook {
	o := &outlook{appraisal: a, notes: map[int][]string{}}
	byGoal := make([][]*prospect, len(a.Mandate.Goals))
	for _, p := range prospects {
		byGoal[p.goal] = append(byGoal[p.goal], p)
	}
	for goal, ways := range byGoal {
		o.noteGoal(goal, ways)
	}
	return o
}

func (o *outlook) note(goal int, format string, args ...any) {
	o.notes[goal] = append(o.notes[goal], fmt.Sprintf(format, args...))
}

func (o *outlook) noteGoal(goal int, ways []*prospect) {
	var offers, whole []agora.Offer
	before := o.unoffered
	for _, way := range ways {
		if note, canBid := o.auctionNote(way.Way); note != "" && len(way.offers) == 0 {
			o.note(goal, "%s%s", note, o.worthNote(o.Mandate.Goals[goal]))
			o.biddable = o.biddable || canBid
			continue
		}
		earlier := o.unoffered
		o.noteWay(way)
		o.unbundled = o.unbundled || len(way.Needs) > 1 && o.unoffered > earlier
		o.noteUnasked(way)
		offers, whole = append(offers, way.offers...), append(whole, way.wholeOffers()...)
	}
	o.offered = o.offered || slices.ContainsFunc(offers, o.mayBuy)
	o.negotiable = o.negotiable || slices.ContainsFunc(offers, o.mayHaggle)
	if len(whole) == 0 {
		return
	}
	cheapest := slices.MinFunc(whole, func(a, b agora.Offer) int { return a.Total.Compare(b.Total) })
	o.note(goal, "The cheapest offer is %q.", cheapest.ID)
	if id := strconv.Quote(cheapest.ID); o.mayBuy(cheapest) && o.unoffered == before && !slices.Contains(o.cheapest, id) {
		o.cheapest = append(o.cheapest, id)
	}
}

func (o *outlook) noteWay(p *prospect) {
	restock, seller := p.restock()
	switch deadline := o.Mandate.Deadline; {
	case len(p.packs) > 0:
		topics := make([]string, len(p.packs))
		for i, topic := range p.packs {
			topics[i] = quote(topic)
		}
		o.note(p.goal, "%s is still needed. No offer yet for %s.", p.Needs[0].Amount, strings.Join(topics, " or "))
		o.unoffered++
	case len(p.wholeOffers()) > 0:
	case len(p.offers) > 0:
		o.note(p.goal, "Only a part of %s is on offer.", quote(p.topics[0]))
	case restock.After(o.Now) && !deadline.IsZero() && restock.After(deadline):
		o.note(p.goal, "%s is sold out until after your deadline.", seller)
	case restock.After(o.Now):
		o.note(p.goal, "%s is sold out until %s.", seller, Day(restock.In(o.Rules.Zone)))
		o.awaited = true
	case !restock.IsZero():
		o.note(p.goal, "%s has restocked since you asked. No offer yet for %s.", seller, quote(p.topics[0]))
		o.unoffered++
	case p.unsold:
		o.note(p.goal, "Nobody sells %s.", quote(p.topics[0]))
	case p.declined():
		o.note(p.goal, "The sellers made no offer for %s.", quote(p.topics[0]))
	default:
		o.note(p.goal, "No offer yet for %s.", quote(p.topics[0]))
		o.unoffered++
	}
}

func (o *outlook) noteUnasked(p *prospect) {
	if names := p.unasked(); len(names) > mostNamesNoted {
		o.note(p.goal, "%d of its sellers are not asked yet.", len(names))
	} else if len(names) > 0 {
		o.note(p.goal, "Not asked yet: %s.", strings.Join(names, ", "))
	}
}

// reminders repeats the rule for each action that the notes bear on. A small
// model heeds the last line of a prompt more than any rule above it.
func (o *outlook) reminders() string {
	if o.Mandate.ScoreOnly {
		return o.nextSteps()
	}
	var sentences []string
	add := func(applies bool, action agora.Action, format string, args ...any) {
		if applies && o.allows(action) {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	ids := strings.Join(o.cheapest, " and ")
	add(o.negotiable, agora.ActionNegotiate, "A NEGOTIATE may lower a price that is not final.")
	add(len(o.cheapest) == 1, agora.ActionBuy, "The cheapest offer is %s. A BUY pays for it.", ids)
	add(len(o.cheapest) > 1, agora.ActionBuy, "The cheapest offers are %s. A BUY for each pays for them.", ids)
	add(o.biddable, agora.ActionBid, `A BID with "auctionId" and "total" takes part in an auction.`)
	add(!o.biddable && len(o.Bids) > 0, agora.ActionWait, "A WAIT lets your bid stand, and a new BID replaces it.")
	add(o.unoffered == 1, agora.ActionQuery, `One thing has no offer yet. A QUERY to "*" gets offers.`)
	add(o.unoffered > 1, agora.ActionQuery,
		`%d things have no offer yet. A QUERY to "*" for each gets offers.`, o.unoffered)
	add(o.unbundled, agora.ActionQuery, `Ask for things that go on one receipt together, in "items".`)
	add(o.awaited && len(sentences) > 0, agora.ActionWait, "A WAIT after that sleeps until the restock.")
	add(o.awaited && len(sentences) == 0, agora.ActionWait,
		`To get what is sold out, use WAIT: {"actions": [{"action": "WAIT", "topic": "<date>"}]}`)
	add(len(o.notes) > 0 && len(sentences) == 0 && !o.offered, agora.ActionLeave,
		"A LEAVE gives up the goals that cannot be met.")
	return strings.Join(sentences, " ")
}
