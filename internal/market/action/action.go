// Package action is the table of what agents can do. An entry has all that is particular to one
// action: its name, who may send it, its fields, its line in a model's prompt, its forms in a
// constrained plan, and its handlers. The decoder, prompts, plan schemas and the exchange all
// read it, and so does every transport through them.
//
// The table lies below all of these, so an entry names its handlers as methods of the interfaces
// here. A new action therefore does not compile until the exchange handles it.
package action

import (
	"slices"
	"strconv"
	"strings"
)

// Role says who may send an action.
type Role int

// The roles.
const (
	Buyer Role = 1 << iota
	Seller
	// Inquirer is a remote buyer, for the actions that are no part of a plan and that no hosted buyer has.
	Inquirer
	AnyRole = Buyer | Seller | Inquirer
)

// Field is a key that a message may have besides id, action, targetAgent, replyTo, topic and orderNo.
// The decoder has a reader for each, and drops the keys that an action does not list.
type Field string

// The fields.
const (
	Quantity    Field = "quantity"
	Items       Field = "items"
	Tags        Field = "tags"
	OfferID     Field = "offerId"
	OfferIDs    Field = "offerIds"
	Total       Field = "total"
	Until       Field = "until"
	Description Field = "description"
	Catalog     Field = "catalog"
	Offers      Field = "offers"
	Text        Field = "text"
	AvailableAt Field = "availableAt"
	Prices      Field = "prices"
	Currency    Field = "currency"
	LeadTime    Field = "leadTime"
	MinTotal    Field = "minTotal"
	Shipping    Field = "shipping"
	OrderID     Field = "orderId"
	Stars       Field = "stars"
	After       Field = "after"
	AuctionID   Field = "auctionId"
)

// Feature is something that an agora can turn on.
type Feature string

// The features. Escrow is that of orders.
const (
	Escrow   Feature = "escrow"
	Auctions Feature = "auctions"
)

// Entry is one action.
type Entry struct {
	Name string
	// Needs is the feature without which an agora does not have the action. Every agora has those that need none.
	Needs Feature
	// SellerNeeds are features without any of which only sellers do not have it.
	SellerNeeds []Feature
	// Fields are read in this order. Required are those among them that must be there.
	Fields, Required []Field
	// CheckSpelling refuses a key that is nearly one of the fields, where to drop it would do harm.
	CheckSpelling bool
	// Prompt tells a buyer's model how to send the action. {directory} and {rounds} stand for the
	// agora's rules. The lines stand in the order of PromptRank.
	Prompt     string
	PromptRank int
	// Forms has a planner add the forms in which the action is valid now.
	Forms func(Planner)
	// Buyer, Seller and Inquirer handle the action from that role, and are nil if the role may not send it.
	Buyer    func(BuyerRequest) error
	Seller   func(SellerRequest) error
	Inquirer func(Inquiry) error
}

// BuyerRequest is a buyer's message within the exchange. An error with a code is a refusal.
type BuyerRequest interface {
	Query() error
	Negotiate() error
	Buy() error
	Bid() error
	Wait() error
	Leave() error
}

// SellerRequest is a remote seller's message within the exchange.
type SellerRequest interface {
	Register() error
	Reply() error
	Withdraw() error
	Ask() error
	Leave() error
	Status() error
	Order() error
}

// Inquiry is a remote buyer's message that takes no step.
type Inquiry interface {
	Status() error
	Order() error
}

// Planner builds the schema of a plan for a model that is held to it.
type Planner interface {
	QueryForms()
	NegotiateForms()
	BuyForms()
	BidForms()
	WaitForms()
	// BareForm is for an action with no fields.
	BareForm()
}

// Table is a list of actions.
type Table []Entry

// Enabled returns the actions of an agora that has turned some features on.
func (t Table) Enabled(features ...Feature) Table {
	isOn := func(needed Feature) bool { return needed == "" || slices.Contains(features, needed) }
	enabled := slices.DeleteFunc(slices.Clone(t), func(e Entry) bool { return !isOn(e.Needs) })
	for i := range enabled {
		if needs := enabled[i].SellerNeeds; needs != nil && !slices.ContainsFunc(needs, isOn) {
			enabled[i].Seller = nil
		}
	}
	return enabled
}

// Find returns the entry with a name.
func (t Table) Find(name string) (Entry, bool) {
	i := slices.IndexFunc(t, func(e Entry) bool { return e.Name == name })
	if i < 0 {
		return Entry{}, false
	}
	return t[i], true
}

// Names returns the actions that any of some roles may send, in the table's order.
func Names[Name ~string](t Table, roles Role) (names []Name) {
	for _, e := range t {
		if e.senders()&roles != 0 {
			names = append(names, Name(e.Name))
		}
	}
	return names
}

func (e Entry) senders() (roles Role) {
	if e.Buyer != nil {
		roles |= Buyer
	}
	if e.Seller != nil {
		roles |= Seller
	}
	if e.Inquirer != nil {
		roles |= Inquirer
	}
	return roles
}

// Prompt returns the lines that teach a buyer's model the table's actions.
func (t Table) Prompt(directory string, rounds int) string {
	taught := slices.DeleteFunc(slices.Clone(t), func(e Entry) bool { return e.Prompt == "" })
	slices.SortStableFunc(taught, func(a, b Entry) int { return a.PromptRank - b.PromptRank })
	lines := make([]string, len(taught))
	for i, e := range taught {
		lines[i] = e.Prompt
	}
	text := strings.ReplaceAll(strings.Join(lines, "\n"), "{rounds}", strconv.Itoa(rounds))
	return strings.ReplaceAll(text, "{directory}", directory)
}
