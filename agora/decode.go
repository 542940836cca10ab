package agora

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/agora/agora/internal/market/action"
)

const maxID = 128

// DecodeMessage reads a message that an agent wrote, who may use the allowed
// actions. It keeps only the fields of the message's action, so that nobody can
// pass off a sender, a receipt or a time. On an error the message holds what
// could be read, such as the id to answer.
func (r Rules) DecodeMessage(data []byte, allowed []Action) (Message, error) {
	if len(data) > MaxMessage {
		return Message{}, Errorf(CodeTooLarge, "the message has %d bytes: the limit is %d", len(data), MaxMessage)
	}
	var err error
	f := fields{rules: r, err: &err}
	if syntaxErr := json.Unmarshal(data, &f.values); syntaxErr != nil || f.values == nil {
		return Message{}, invalid("a message must be one JSON object, not %q", excerpt(string(data)))
	}
	m := Message{
		ID:          f.text("id", maxID),
		Action:      Action(strings.ToUpper(f.label("action"))),
		TargetAgent: f.label("targetAgent"),
		ReplyTo:     f.text("replyTo", maxID),
		Topic:       f.text("topic", MaxText),
	}
	orderNo, _ := f.whole("orderNo")
	m.OrderNo = int(orderNo)
	if slices.Contains(allowed, m.Action) {
		m.readFields(f)
	} else {
		f.fail("action", refuseAction(m.Action, allowed))
	}
	return m, err
}

func refuseAction(action Action, allowed []Action) error {
	known := slices.Concat(BuyerActions(), SellerActions(), []Action{ActionReceipt, ActionError})
	isMarkets := action == ActionOrder && slices.Contains(allowed, ActionCancel) ||
		action == ActionAuction && slices.Contains(allowed, ActionBid)
	if slices.Contains(known, action) || isMarkets {
		return Errorf(CodeNotAllowed, "you cannot send %s; your actions are %s", action, ListActions(allowed))
	}
	return Errorf(CodeUnknownAction, "unknown action %q; your actions are %s",
		excerpt(string(action)), ListActions(allowed))
}

// ListActions writes actions for people and models to read.
func ListActions(actions []Action) string {
	names := make([]string, len(actions))
	for i, action := range actions {
		names[i] = string(action)
	}
	return strings.Join(names, ", ")
}

func (m *Message) readFields(f fields) {
	entry, _ := action.All().Find(string(m.Action))
	if entry.CheckSpelling {
		var known []string
		for _, field := range entry.Fields {
			known = append(known, string(field))
		}
		f.refuseNearMisses(known...)
	}
	for _, field := range entry.Required {
		f.require(string(field))
	}
	if slices.Contains(entry.Fields, action.Currency) {
		f, m.Currency = f.in()
	}
	for _, field := range entry.Fields {
		fieldReaders[field](m, f)
	}
	m.checkOrderFields(f)
}

var fieldReaders = map[action.Field]func(*Message, fields){
	action.Quantity:    func(m *Message, f fields) { m.Quantity = f.quantity(0) },
	action.Items:       func(m *Message, f fields) { m.Items = objects(f, "items", MaxOrderLines, readAskedItem) },
	action.Tags:        func(m *Message, f fields) { m.Tags = f.labels("tags") },
	action.OfferID:     func(m *Message, f fields) { m.OfferID = f.label("offerId") },
	action.OfferIDs:    (*Message).readOfferIDs,
	action.Total:       func(m *Message, f fields) { m.Total = f.money("total") },
	action.Until:       func(m *Message, f fields) { m.Until = f.time("until", ParseTime) },
	action.Description: func(m *Message, f fields) { m.Description = f.text("description", MaxText) },
	action.Catalog:     (*Message).readCatalog,
	action.Offers:      (*Message).readOffers,
	action.Text:        func(m *Message, f fields) { m.Text = f.text("text", MaxText) },
	action.AvailableAt: func(m *Message, f fields) { m.AvailableAt = f.time("availableAt", ParseTime) },
	action.Prices:      func(m *Message, f fields) { m.Prices = objects(f, "prices", MaxQuotes, readQuote) },
	action.Currency:    func(*Message, fields) {}, // it is read first, since the amounts depend on it
	action.LeadTime:    func(m *Message, f fields) { m.LeadTime = f.leadTime() },
	action.MinTotal:    func(m *Message, f fields) { m.MinTotal = f.money("minTotal") },
	action.Shipping:    func(m *Message, f fields) { m.Shipping = f.shipping() },
	action.OrderID:     func(m *Message, f fields) { m.OrderID = f.label("orderId") },
	action.Stars:       (*Message).readStars,
	action.AuctionID:   func(m *Message, f fields) { m.AuctionID = f.label("auctionId") },
	action.After:       func(m *Message, f fields) { m.After = f.label("after") },
}

func (m *Message) readCatalog(f fields) {
	m.Catalog = objects(f, "catalog", MaxWares, readWare)
	f.fail("catalog", checkDistinct(m.Catalog))
}

func (m *Message) readOffers(f fields) {
	m.Offers = objects(f, "offers", MaxOffers, readOffer)
	if len(m.Offers) == 0 {
		f.fail("offers", invalid("an OFFER needs at least one; send ANSWER to decline"))
	}
	f.fail("offers", checkOffered(m.Offers))
}

func readQuote(f fields) Quote {
	units, _ := f.whole("for")
	return Quote{Ware: readWare(f), Price: f.requiredPrice(), For: max(units, 0)}
}

func readItem(f fields) Item {
	item := Item{Item: f.label("item"), Variant: f.label("variant"), Quantity: f.quantity(1)}
	item.SKU, item.GTIN, item.Size = f.code("sku"), f.gtin(), f.measure("size")
	if item.Item == "" && item.SKU == "" && item.GTIN == "" {
		f.fail("item", invalid("this field is required"))
	}
	return item
}

func readWare(f fields) Ware {
	f.refuseNearMisses("item", "variant", "quantity", "aliases", "stock", "restock",
		"gtin", "minOrder", "tiers", "leadTime")
	f.require("item")
	ware := Ware{Item: readItem(f), Stock: f.stock(), Restocks: objects(f, "restock", MaxLabels, readRestock)}
	ware.Aliases = f.labels("aliases")
	ware.MinOrder, ware.Tiers, ware.LeadTime = f.count("minOrder"), f.tiers(), f.leadTime()
	// A remote seller names its prices in offers, but a malformed one is still an error.
	f.price()
	if ware.Stock == nil && len(ware.Restocks) > 0 {
		f.fail("restock", invalid("a restock needs a stock to add to"))
	}
	return ware
}

func readRestock(f fields) Restock {
	f.require("stock")
	restock := Restock{At: f.time("at", ParseTime)}
	if restock.At.IsZero() {
		f.fail("at", invalid("this field is required"))
	}
	if stock := f.stock(); stock != nil {
		restock.Stock = *stock
	}
	return restock
}

func readOffer(f fields) Offer {
	f, currency := f.in()
	offer := Offer{
		Items: objects(f, "items", MaxOrderLines, readOfferedItem), Total: f.requiredMoney("total"),
		Expires: f.time("expires", ParseDeadline), Final: f.flag("final"),
		Delivery: Delivery{
			Currency: currency, Shipping: f.money("shipping"), DeliveryAt: f.time("deliveryAt", ParseDeadline),
		},
	}
	if len(offer.Items) == 0 {
		f.fail("items", invalid("an offer needs at least one item"))
	}
	return offer
}

// DecodeGoal reads a goal that a model wrote.
func (r Rules) DecodeGoal(data []byte) (Goal, error) {
	var err error
	f := fields{rules: r, err: &err}
	if json.Unmarshal(data, &f.values) != nil {
		return Goal{}, invalid("a goal must be a JSON object, not %q", excerpt(string(data)))
	}
	goal := readGoal(f)
	if err == nil && len(goal.Ways()) > MaxWays {
		err = Errorf(CodeTooLarge, "a goal can have at most %d alternatives", MaxWays)
	}
	return goal, err
}

func readGoal(f fields) Goal {
	goal := Goal{
		AnyOf: objects(f, "anyOf", MaxWays, readGoal), AllOf: objects(f, "allOf", MaxOrderLines, readGoal),
		SellerTags: f.labels("sellerTags"),
	}
	goal.DeliverBy = f.time("deliverBy", ParseDeadline)
	switch {
	case len(goal.AnyOf)+len(goal.AllOf) == 0:
		item := readItem(f)
		goal.Item, goal.Variant, goal.Quantity = item.Item, item.Variant, item.Quantity
		goal.SKU, goal.GTIN, goal.Size, goal.Amount = item.SKU, item.GTIN, item.Size, f.measure("amount")
		if goal.Amount != "" && goal.Quantity > 1 {
			f.fail("amount", invalid("a goal has only one of quantity and amount"))
		}
		if goal.Amount != "" {
			goal.Quantity = 0
		}
	case len(goal.AnyOf) > 0 && len(goal.AllOf) > 0 || f.label("item") != "":
		f.fail("item", invalid("a goal has only one of item, anyOf and allOf"))
	case len(goal.AnyOf) == 1 && len(goal.SellerTags) == 0 && goal.DeliverBy.IsZero():
		return goal.AnyOf[0]
	}
	return goal
}

func checkOffered(offers []Offer) error {
	items := 0
	for _, offer := range offers {
		items += len(offer.Items)
	}
	if items > maxOffered {
		return Errorf(CodeTooLarge, "they have %d items in all: the limit is %d", items, maxOffered)
	}
	return nil
}

func checkDistinct(catalog []Ware) error {
	seen := map[string]bool{}
	for _, ware := range catalog {
		if seen[ware.Key()] {
			return invalid("%q is listed twice", ware.Name())
		}
		seen[ware.Key()] = true
	}
	return nil
}
