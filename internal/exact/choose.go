package exact

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// Choice finds the offer that a BUY or NEGOTIATE without an offerId means.
type Choice struct {
	Open     []agora.Offer
	Currency agora.Currency
	// ByName is for a buyer whose mandate does not check the goods: its topic must name them exactly.
	ByName bool
}

// Purchase returns the offer that a BUY means. The caller must still check its ceiling.
func (c Choice) Purchase(buy agora.Message) (agora.Offer, error) {
	amounts, err := amountsIn(buy.Topic, c.items(), c.Currency)
	if err != nil && buy.Total == nil {
		return agora.Offer{}, err
	}
	buy.Topic = without(buy.Topic, amounts)
	if word := c.exclusionIn(buy.Topic); word != "" {
		return agora.Offer{}, agora.Errorf(agora.CodeUnclear,
			`topic: it says %q, which may rule out what it names; name the offer in "offerId"`, word)
	}
	offer, err := c.pick(buy, amounts)
	if agora.CodeOf(err) == agora.CodeUnclear {
		offer, err = c.pickByStray(buy, amounts, err)
	}
	if err != nil || !c.ByName || isNamed(offer, buy.Topic) {
		return offer, err
	}
	return agora.Offer{}, agora.Errorf(agora.CodeUnknownOffer,
		`%q is not the exact name of what is offered; to buy %s from %s, send "offerId": %q`,
		shorten(buy.Topic), agora.ListItems(offer.Items), offer.Seller, offer.ID)
}

// pickByStray takes the one stray number in "black olives (4)" for a count, if an offer has just that many.
func (c Choice) pickByStray(buy agora.Message, amounts []amount, refusal error) (agora.Offer, error) {
	strays := prose.Strays(buy.Topic, goodsOf(c.items()))
	if len(strays) != 1 || strays[0].Value < 1 {
		return agora.Offer{}, refusal
	}
	buy.Quantity = strays[0].Value
	if offer, err := c.pick(buy, amounts); err == nil {
		return offer, nil
	}
	return agora.Offer{}, refusal
}

// pick lets a price decide among the offers that fit.
func (c Choice) pick(buy agora.Message, amounts []amount) (agora.Offer, error) {
	if len(amounts) == 1 && !amounts[0].perUnit && !amounts[0].unsure && buy.Total == nil {
		total, err := amounts[0].totalFor(1, c.Currency)
		if err != nil {
			return agora.Offer{}, err
		}
		buy.Total = &total
	}
	offer, err := agora.PickOffer(c.Open, buy)
	if agora.CodeOf(err) != agora.CodeAmbiguousOffer || len(amounts) == 0 {
		return offer, err
	}
	within := slices.DeleteFunc(slices.Clone(c.Open), func(o agora.Offer) bool {
		return checkAmounts(amounts, o, c.Currency) != nil
	})
	if offer, narrowed := agora.PickOffer(within, buy); narrowed == nil {
		return offer, nil
	}
	return offer, err
}

// Goods returns a topic without its prices.
func (c Choice) Goods(topic string) string {
	amounts, _ := amountsIn(topic, c.items(), c.Currency) // Bid reports what cannot be read
	return without(topic, amounts)
}

func (c Choice) items() (items []agora.Item) {
	for _, offer := range c.Open {
		items = append(items, offer.Items...)
	}
	return items
}

var (
	exclusion = regexp.MustCompile(`(?i)\b(?:not|no|never|without|except|instead|rather|unless|if|cannot|\pL+n['’]t)\b`)
	ceiling   = regexp.MustCompile(`(?i)\bnot? (?:more than|over|above|exceeding)\b`)
)

// exclusionIn returns a word such as "not" that is no part of an offered name, or "".
func (c Choice) exclusionIn(topic string) string {
	said := exclusion.FindAllString(prose.Lower(ceiling.ReplaceAllString(topic, "")), -1)
	if len(said) == 0 {
		return ""
	}
	offered := prose.Set(strings.Join(exclusion.FindAllString(prose.Lower(agora.ListItems(c.items())), -1), " "))
	for _, word := range said {
		if !offered[word] {
			return word
		}
	}
	return ""
}

var betweenLines = regexp.MustCompile(`(?i)\s(?:\+|and)\s|,\s`)

// isNamed reports whether a topic gives the id of an offer, or names each of its lines and nothing else.
func isNamed(offer agora.Offer, topic string) bool {
	if prose.NamesID(prose.Tokens(topic), offer.ID, agora.ListItems(offer.Items)+" "+offer.Seller) {
		return true
	}
	fromSeller := regexp.MustCompile(fmt.Sprintf(`(?i)\s+from %s\b`, regexp.QuoteMeta(offer.Seller)))
	topic = fromSeller.ReplaceAllString(ceiling.ReplaceAllString(topic, ""), "")
	parts := []string{topic}
	if len(offer.Items) > 1 {
		parts = betweenLines.Split(topic, -1)
	}
	if len(parts) != len(offer.Items) {
		return false
	}
	reader := nameReader{bytesLeft: maxBytesCompared}
	for i, line := range offer.Items {
		// The parts are most often in the order of the lines.
		if !reader.anyNames(slices.Concat(parts[i:], parts[:i]), line) {
			return false
		}
	}
	return true
}

// maxBytesCompared bounds the work of matching the parts of a topic with the lines of an offer.
// Past it the topic counts as no exact name, and the buyer is asked for the offer's id.
const maxBytesCompared = 200_000

// buyingWords may stand before a name. A search passes over more, but a "stock pot" is no "pot".
var buyingWords = prose.Set("a accept an buy get i like of please purchase take the to want we will would your")

type nameReader struct{ bytesLeft int }

// anyNames reports whether one of some texts is a line's name but for its count and words such as "buy the".
func (r *nameReader) anyNames(texts []string, line agora.Item) bool {
	directory := agora.NewDirectory([]agora.Listing{{Catalog: []agora.Ware{{Item: line}}}})
	names := append([]string{line.Item, line.Variant}, line.Aliases...)
	goods, size := prose.Goods{Names: names, Has: func(string) bool { return true }}, len(strings.Join(names, " "))
	isName := func(text string) bool {
		for _, token := range prose.Tokens(text) {
			r.bytesLeft -= len(text) + size
			if r.bytesLeft < 0 {
				break
			}
			if len(directory.Meant(strings.TrimRight(text[token.Start:], " .!,"))) > 0 {
				return true
			}
			if !buyingWords[token.Text] {
				break
			}
		}
		return false
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		if r.bytesLeft < 0 {
			return false
		}
		count, _ := prose.ReadCount(text, goods) // a text with an unread number keeps it, and so is no name
		return isName(text) || count.Rest != text && isName(count.Rest)
	})
}
