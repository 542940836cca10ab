package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
)

// query is the fields of a QUERY. One without a target goes to the directory.
type query struct {
	TargetAgent string   `json:"targetAgent,omitempty"`
	Topic       string   `json:"topic"`
	Quantity    count    `json:"quantity,omitzero"`
	Items       []item   `json:"items,omitempty"`
	Tags        []string `json:"tags,omitempty"`
}

type searchArguments struct {
	Query string   `json:"query" jsonschema:"What to look for, in a few words. Separate several things with commas. * finds every seller."`
	Tags  []string `json:"tags,omitempty" jsonschema:"Keeps only the sellers that have all of these tags."`
}

type searchResult struct {
	Sellers []foundSeller `json:"sellers"`
	More    int           `json:"more,omitempty" jsonschema:"How many more sellers match."`
	Text    string        `json:"text,omitempty" jsonschema:"The directory's answer, if it has found nobody."`
	guidance
}

// foundSeller is a listing whose catalog is cut down to what matches, and is named for that.
type foundSeller struct {
	agora.Listing
	Items []agora.Ware `json:"items" jsonschema:"What matches. quantity is the number of units in one lot."`
}

func (c caller) search(ctx context.Context, in searchArguments) (searchResult, error) {
	answer, err := c.ask(ctx, agora.ActionQuery, query{Topic: in.Query, Tags: in.Tags})
	result := searchResult{Sellers: []foundSeller{}, More: answer.More + len(answer.Agents) - len(answer.Sellers)}
	for _, listing := range answer.Sellers {
		found := foundSeller{Listing: listing, Items: orEmpty(listing.Catalog)}
		found.Catalog = nil
		result.Sellers = append(result.Sellers, found)
	}
	result.guidance = guidance{sellersWords, "Call get_offers with an item spelt as it is here."}
	if len(result.Sellers) == 0 {
		result.Text, result.Next = answer.Text, "Search with other words, or with fewer tags."
	}
	return result, err
}

type item struct {
	Item     string `json:"item,omitempty" jsonschema:"The name, as the seller lists it, without a count."`
	Variant  string `json:"variant,omitempty" jsonschema:"A listed variant, such as a colour or a class."`
	Quantity count  `json:"quantity,omitzero" jsonschema:"The number of units, not of lots. The default is 1."`
	codes
}

// codes tell wares of one name apart.
type codes struct {
	SKU  string `json:"sku,omitempty" jsonschema:"The seller's own code, only if it lists one. It can stand for item."`
	GTIN string `json:"gtin,omitempty" jsonschema:"The number under the barcode, only if it is listed. It can stand for item."`
	Size string `json:"size,omitempty" jsonschema:"The content of one unit, such as 500 g, only if it is listed."`
}

type offersArguments struct {
	Items  []item   `json:"items" jsonschema:"What one seller is to offer together."`
	Seller string   `json:"seller,omitempty" jsonschema:"The one seller to ask. Left out, all that list the items are asked."`
	Tags   []string `json:"tags,omitempty" jsonschema:"Without seller, asks only the sellers that have all of these tags."`
}

type offersResult struct {
	Offers      []agora.Offer `json:"offers"`
	AvailableAt time.Time     `json:"availableAt,omitzero" jsonschema:"The earliest restock of goods that are short."`
	Replies     []sellerReply `json:"replies,omitempty" jsonschema:"What was said besides the offers."`
	Now         time.Time     `json:"now,omitzero" jsonschema:"Market time."`
	guidance
}

type sellerReply struct {
	From        string        `json:"from"`
	Code        agora.Code    `json:"code,omitempty"`
	Text        string        `json:"text,omitempty"`
	Tags        []string      `json:"tags,omitempty"`
	AvailableAt time.Time     `json:"availableAt,omitzero"`
	Prices      []agora.Quote `json:"prices,omitempty" jsonschema:"List prices for one lot. They bind nobody."`
	agora.Terms
	Reputation *agora.Reputation `json:"reputation,omitempty"`
}

func (c caller) getOffers(ctx context.Context, in offersArguments) (offersResult, error) {
	if len(in.Items) == 0 {
		return offersResult{}, invalid("items: name at least one")
	}
	q := query{TargetAgent: cmp.Or(in.Seller, agora.Everyone), Topic: topicOf(in.Items), Items: in.Items, Tags: in.Tags}
	if len(in.Items) == 1 {
		q.Quantity = in.Items[0].Quantity
	}
	otherwise := "Nobody has offered that. Call search, and spell the item as it does."
	if len(in.Items) > 1 {
		otherwise = "No one seller has offered all of these. Call get_offers for each item alone."
	}
	return c.askForOffers(ctx, agora.ActionQuery, q, otherwise)
}

// topicOf spells items out as the built-in buyer does, for sellers that read only the topic.
func topicOf(items []item) string {
	var parts []string
	for _, i := range items {
		name := agora.Item{Item: i.Item, Variant: i.Variant, SKU: i.SKU, GTIN: i.GTIN, Size: i.Size}.Name()
		if len(items) > 1 && !isBlank(i.Quantity.RawMessage) {
			name = fmt.Sprintf("%s × %s", strings.Trim(string(i.Quantity.RawMessage), `"`), name)
		}
		parts = append(parts, name)
	}
	return wording.Shorten(strings.Join(parts, ", "), agora.MaxText-1)
}

type negotiateArguments struct {
	OfferID string `json:"offerId" jsonschema:"An open offer, from get_offers."`
	Total   amount `json:"total" jsonschema:"What you would pay for the whole offer, such as 8.50."`
}

func (c caller) negotiate(ctx context.Context, in negotiateArguments) (offersResult, error) {
	const declined = "The seller has made no new offer. Buy the one that you have, or try another seller."
	return c.askForOffers(ctx, agora.ActionNegotiate, in, declined)
}

// askForOffers sends a question to sellers. otherwise is the advice for when none makes an offer.
func (c caller) askForOffers(
	ctx context.Context, action agora.Action, fields any, otherwise string,
) (offersResult, error) {
	answer, answered, err := c.await(ctx, action, fields)
	result := offersResult{Offers: orEmpty(answer.Offers), AvailableAt: answer.AvailableAt, Now: answer.Now}
	if !answered {
		result.Next = "A seller is still thinking. Call status, which lists offers as they come in."
		return result, nil
	}
	replies := answer.Replies
	if len(replies) == 0 {
		replies = []agora.Message{answer}
	}
	for _, m := range replies {
		result.Replies = append(result.Replies, sellerReply{
			From: m.From, Code: m.Code, Text: m.Text, Tags: m.Tags, AvailableAt: m.AvailableAt, Prices: m.Prices,
			Terms: m.Terms, Reputation: m.Reputation,
		})
	}
	result.guidance = guidance{sellersWords, otherwise}
	switch {
	case len(result.Offers) > 0:
		result.Next = "Check each offer's items and total. Call buy with an offerId, or negotiate one that is not final."
	case !result.AvailableAt.IsZero():
		result.Next = "It is sold out until availableAt. Buy what else you need, call wait with that time, and ask again."
	case action == agora.ActionQuery && slices.ContainsFunc(replies, hasMinTotal):
		result.Next = "A seller makes no offer below its minTotal. Ask it for more, or for several items together."
	}
	return result, err
}

func hasMinTotal(reply agora.Message) bool { return reply.MinTotal != nil && len(reply.Prices) > 0 }
