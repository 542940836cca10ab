package agent

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/search"
)

// A buyer whose goals are hidden has no notes on them. What it is told here comes from its task's words, the
// directory and its own talk, and never from the goals.

// introduceMarket shows how the market spells what the task asks for. These are sellers' words, so they are quoted.
func (a *appraisal) introduceMarket() string {
	if !a.Mandate.ScoreOnly {
		return ""
	}
	var lines []string
	if names := namedIn(a.task, a.Items); len(names) > 0 {
		lines = append(lines, "Listed items that the task mentions: "+quoteEach(names)+".")
	}
	if len(a.words.mentioned) > 0 {
		lines = append(lines, "Sellers' tags that the task mentions: "+quoteEach(a.words.mentioned)+".")
	}
	return strings.Join(lines, "\n")
}

// namedIn returns the names that stand whole in a text, other than within a longer one. No other name is shown,
// since a small model asks for all that it sees in a list.
func namedIn(text string, names []string) (named []string) {
	const most = 20
	text = " " + strings.Join(search.Words(text), " ") + " "
	names = slices.Clone(names)
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	for _, name := range names {
		words := " " + strings.Join(search.Words(name), " ") + " "
		if len(named) < most && len(words) > 2 && strings.Contains(text, words) {
			text, named = strings.ReplaceAll(text, words, " | "), append(named, name)
		}
	}
	return distinct(named)
}

// nextSteps ends the prompt with the form of the action that is most likely due, which a small model follows.
func (a *appraisal) nextSteps() string {
	var sentences []string
	offered := slices.ContainsFunc(a.Offers, func(o agora.Offer) bool { return a.mayBuy(o) && !a.hasBoughtAllOf(o) })
	if len(a.Receipts) > 0 && a.allows(agora.ActionLeave) {
		sentences = append(sentences, "If you have bought all that the task asks for, LEAVE.")
	}
	switch {
	case offered && a.allows(agora.ActionBuy):
		sentences = append(sentences, "You have offers now. To pay for the cheapest one that fits the task, "+
			`use BUY: {"actions": [{"action": "BUY", "offerId": "<id>"}]}`)
	case !a.allows(agora.ActionQuery):
	case len(a.words.mentioned) > 0:
		sentences = append(sentences,
			`Get offers for what the task asks, with only the tags that it requires of the seller: `+
				`{"actions": [{"action": "QUERY", "targetAgent": "*", "items": [...], "tags": [...]}]}`)
	default:
		sentences = append(sentences, `A QUERY to "*" gets offers for what the task asks.`)
	}
	return strings.Join(sentences, " ")
}

// asksInCircles reports whether the last plan brought offers, and each only repeated one that was still open.
// The schema then has no QUERY to sellers for one plan. With goals in view, the prospects see to that.
func (v View) asksInCircles() bool {
	if !v.Mandate.ScoreOnly || len(v.Offers) == 0 {
		return false
	}
	earlier := map[string][]agora.Offer{} // by seller
	var repeated, news bool
	for i := range v.Talk {
		line := &v.Talk[i]
		if line.From == v.Name && line.OrderNo <= 1 {
			repeated, news = false, false
		}
		for _, offer := range line.Offers {
			known := slices.ContainsFunc(earlier[line.From], func(old agora.Offer) bool {
				return offer.Replaces(old) && offer.Total.Equal(old.Total) && !old.ExpiredAt(line.Now)
			})
			repeated, news = repeated || known, news || !known
		}
		earlier[line.From] = append(earlier[line.From], line.Offers...)
	}
	return repeated && !news
}
