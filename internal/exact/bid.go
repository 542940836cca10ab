package exact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/search"
)

// Subject is what a NEGOTIATE is about.
type Subject struct {
	// Goods lists them.
	Goods *agora.Directory
	// Units is how many there are of them, or 0 if that is not known or they are not of one kind.
	Units int64
	// offered are the items of the standing offer, if there is one.
	offered []agora.Item
}

// OfferSubject returns the subject of haggling over an offer.
func OfferSubject(offer agora.Offer) Subject {
	listing := agora.Listing{Description: offer.Seller + " " + offer.ID}
	for _, item := range offer.Items {
		listing.Catalog = append(listing.Catalog, agora.Ware{Item: item})
	}
	return Subject{agora.NewDirectory([]agora.Listing{listing}), unitsOf(offer), offer.Items}
}

var (
	// bidWords may stand around a bid without changing what it means.
	bidWords = prose.Set(`a able about accept all am an at be below best bid budget buy can could counter counteroffer
		d deal do final for from get give go have hello hi how i in is it just last let like ll m make max maximum me most
		my negotiate negotiating of offer offering ok okay only pay paying please price propose proposing request s sell
		shall take thank thanks the them these this to total under us want we what will willing withheld would`)
	// moves say where a price should go only before "to": "lower it to 8$" is a bid, and "2$ lower" is not.
	moves    = prose.Set("come down drop lower reduce up")
	relative = regexp.MustCompile(`(?i)^\s*(?:below|under)\b`)
	// beforeYou make a request of "you". "You want 30$" is no bid.
	beforeYou = prose.Set("are can could do give offer pay thank will would")
)

// Bid returns the price for all of the goods that a NEGOTIATE names in its topic, or nil, and the
// number of units that this is for, or 0. A topic with a price must hold nothing but that, the goods and
// plain words of bidding. So "I can't pay 30$" and "2$ off" are refused.
func (s Subject) Bid(topic string, currency agora.Currency) (bid *agora.Money, units int64, err error) {
	amounts, err := amountsIn(topic, s.offered, currency)
	if err != nil {
		return nil, 0, err
	}
	if len(amounts) > 1 {
		return nil, 0, unclearTotal("it has %d amounts", len(amounts))
	}
	if len(amounts) == 1 && relative.MatchString(topic[amounts[0].end:]) {
		return nil, 0, unclearTotal("the amount may be a difference, and no bid")
	}
	rest := goodsTokens(topic, amounts)
	units, err = s.unitsIn(rest)
	if err != nil || len(amounts) == 0 {
		return nil, units, err
	}
	goods := (*search.Index)(s.Goods).Query()
	for _, token := range rest {
		isCount := prose.IsNumber(token) || prose.IsContainer(token.Text) || token.Text == "x"
		if !isCount && token.Text != "and" && !lists(goods, token.Text) {
			return nil, 0, unclearTotal("with %q in it, the amount may be no bid", shorten(token.Text))
		}
	}
	total, err := amounts[0].totalFor(units, currency)
	return &total, units, err
}

// goodsTokens returns what is left of a topic without its amounts and its words of bidding.
func goodsTokens(topic string, amounts []amount) (rest []prose.Token) {
	toAmount := len(amounts) == 0 || strings.HasSuffix(" "+prose.Lower(strings.TrimSpace(topic[:amounts[0].start])), " to")
	previous := ""
	for _, token := range prose.Tokens(without(topic, amounts)) {
		word := token.Text
		if !bidWords[word] && (!moves[word] || !toAmount) && word != "are" && (word != "you" || !beforeYou[previous]) {
			rest = append(rest, token)
		}
		previous = word
	}
	return rest
}

// lists reports whether a search for a token finds anything. All tokens of a topic share one query, and so its limit.
func lists(goods *search.Query, token string) bool {
	if prose.IsFiller(token) {
		return false
	}
	words := search.Words(token)
	if len(words) == 0 {
		return true // a symbol names no other goods
	}
	best, _ := goods.Best(goods.Resolve(words), search.Loosely, true)
	return len(best) > 0
}

// unitsIn refuses a number that is not the count of the goods.
func (s Subject) unitsIn(tokens []prose.Token) (int64, error) {
	at := slices.IndexFunc(tokens, prose.IsNumber)
	if at < 0 {
		return s.Units, nil
	}
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Gap + token.Text)
	}
	query := agora.Message{Topic: text.String()}
	count, err := s.Goods.Quantity(query)
	switch {
	case agora.CodeOf(err) == agora.CodeUnclear || err == nil && len(s.Goods.Search(query)) == 0 && len(s.offered) > 0:
		return 0, unclearTotal("%q is neither a count of the goods nor a price", shorten(tokens[at].Text))
	case err != nil || s.Units == 0:
		return count, err
	case count != 0 && count != s.Units:
		return 0, unclearTotal("it speaks of %d units, and not of the %d at issue", count, s.Units)
	}
	return s.Units, nil
}
