package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/llm"
)

// standingWithin lets the notes on the goals give way if there is no room, and then what is said of the sellers.
func (a *appraisal) standingWithin(room int, prospects []*prospect) string {
	sellers := a.profiles()
	offers := a.openOfferList(sellers)
	standing := a.outlook(prospects).standing(offers)
	if len(prospects) > 0 && llm.EstimateTokens(standing) > room {
		standing = a.outlook(nil).standing(offers)
	}
	if len(sellers) > 0 && llm.EstimateTokens(standing) > room {
		standing = a.outlook(nil).standing(a.openOfferList(nil))
	}
	return standing
}

// standing writes where the mission stands: time, money, open offers and goals.
// A model reads it anew at every step, so each word costs time.
func (o *outlook) standing(offers string) string {
	money := o.timeAndMoney() + o.ownerLimit.note(o.Rules.Zone)
	money = paragraphs(describePeriod(o.Period, "your goals and your money"), money)
	return paragraphs(money, o.purchases(), o.failedSellers(), offers, o.auctionList(), o.goals(), o.request())
}

func (v View) timeAndMoney() string {
	text := "It is now " + Day(v.Now.In(v.Rules.Zone)) + "."
	if deadline := v.Mandate.Deadline; !deadline.IsZero() {
		text += " Your deadline is " + Day(deadline.In(v.Rules.Zone)) + "."
	}
	return text + fmt.Sprintf("\nMoney left: %s.", v.Mandate.Budget.Less(v.Spent))
}

func list(heading, none string, entries []string) string {
	if len(entries) == 0 {
		return none
	}
	return heading + "\n- " + strings.Join(entries, "\n- ")
}

func (v View) purchases() string {
	var entries []string
	for _, r := range v.Receipts {
		entries = append(entries, fmt.Sprintf("%s from %s for %s", quoteItems(r.Items), r.Seller, r.Total))
	}
	return list("You have bought:", "", entries)
}

func (o *outlook) goals() string {
	if o.Mandate.ScoreOnly {
		return ""
	}
	var met, open []string
	for i, goal := range o.Mandate.Goals {
		switch notes := o.notes[i]; {
		case o.Met[i]:
			met = append(met, goal.String())
		case len(notes) > 0:
			open = append(open, goal.String()+". "+strings.Join(notes, " "))
		default:
			open = append(open, goal.String())
		}
	}
	return paragraphs(list("Goals met:", "", met), list("Goals still open:", "All of your goals are met.", open))
}

func (a *appraisal) openOfferList(sellers profiles) string {
	if len(a.Offers) == 0 {
		return "There are no open offers."
	}
	// The list can be long, so it is written in one piece.
	var text strings.Builder
	text.WriteString("Open offers:")
	for _, offer := range a.Offers {
		for _, part := range [...]string{
			"\n- ", offer.ID, ": ", quoteItems(offer.Items), " from ", offer.Seller, " for ", offer.Total.String(),
			a.remarks(offer), sellers.beside(offer, a.Rules),
		} {
			text.WriteString(part)
		}
	}
	return text.String()
}

// remarks tells in advance what the market would say to a BUY or NEGOTIATE.
func (a *appraisal) remarks(offer agora.Offer) string {
	remarks := describeDelivery(offer.Delivery, a.View)
	if !a.mayHaggle(offer) {
		remarks = append(remarks, "final price")
	}
	if !a.affords(offer) {
		remarks = append(remarks, "more than you have left")
	}
	if objection := a.objections[offer.ID]; objection != "" {
		remarks = append(remarks, string(objection))
	}
	if a.Mandate.ScoreOnly && a.hasBoughtAllOf(offer) {
		remarks = append(remarks, "you have bought this already")
	}
	var text string
	if len(remarks) > 0 {
		text = " (" + strings.Join(remarks, ", ") + ")"
	}
	if offer.Reputation != nil {
		text += " [seller's " + offer.Reputation.String() + "]"
	}
	return text
}

// hasBoughtAllOf reports whether one receipt has each of an offer's items, in any quantity.
func (v View) hasBoughtAllOf(offer agora.Offer) bool {
	return slices.ContainsFunc(v.Receipts, func(r agora.Receipt) bool {
		return !slices.ContainsFunc(offer.Items, func(item agora.Item) bool {
			return !slices.ContainsFunc(r.Items, func(bought agora.Item) bool { return bought.Key() == item.Key() })
		})
	})
}

func (v View) mayHaggle(offer agora.Offer) bool {
	return !offer.Final && offer.Round < v.Rules.NegotiationRounds
}

func (v View) affords(offer agora.Offer) bool {
	return offer.Total.Compare(v.Mandate.Budget.Remaining(v.Spent)) <= 0
}

func (o *outlook) request() string {
	var lines []string
	if slices.ContainsFunc(agora.BuyerActions(), func(a agora.Action) bool { return !o.allows(a) }) {
		lines = append(lines, "Only these actions are allowed now: "+agora.ListActions(o.Actions)+".")
	}
	lines = append(lines, askFor("your next plan", o.Problem), o.reminders())
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func askFor(what, problem string) string {
	if problem != "" {
		return fmt.Sprintf("Your last reply could not be used: %s\nHand in %s again.", quote(problem), what)
	}
	return "Hand in " + what + "."
}
