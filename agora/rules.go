package agora

import (
	"time"

	"github.com/shopspring/decimal"
)

// Rules are the settings of one agora that every participant plays by.
type Rules struct {
	Title    string
	Currency Currency
	Zone     *time.Location
	// Directory is the name of the agent that knows who sells what.
	Directory string
	// Start is where a simulated clock begins. It is zero for real time.
	Start time.Time
	// ReplyTimeout is how long, in real time, a seller has to answer.
	ReplyTimeout time.Duration
	// OfferTTL is how long, in market time, an offer stays open at most.
	OfferTTL time.Duration
	// ApprovalTimeout is how long, in real time, a purchase waits for a person.
	ApprovalTimeout time.Duration
	// ArrivalOrder shows a round's offers as they came, instead of shuffled.
	ArrivalOrder bool
	// SearchResults is the most sellers that the directory names in one answer.
	SearchResults int
	// NegotiationRounds is how often a buyer may haggle over the same items.
	NegotiationRounds int
	// State holds the agora's own variables.
	State map[string]any
	// Rates holds what one unit of each other currency costs in the agora's, by its code.
	Rates    map[string]decimal.Decimal
	Products Products
	// VerifiedTags are those that only the operator can give a seller.
	VerifiedTags []string
	// Owners are those that agora.JSON lists, by id. A buyer may have an owner who is not among them.
	Owners map[string]Owner `fingerprint:"omitzero"`
	// Periods is nil for a market that is not repeated.
	Periods *Periods `fingerprint:"omitzero"`
	// Detailed says that the agora's files use rates, products, sellers' terms, or the details of goods and goals.
	// Its receipts and prompts then have the fields for those.
	Detailed bool
	// Escrow is nil where sales are instant. Otherwise each purchase opens an order.
	Escrow *Escrow `fingerprint:"omitzero"`
	// HideReputation keeps sellers' reputations from buyers under escrow. The books still have them.
	HideReputation bool `fingerprint:"omitzero"`
}

// DefaultRules returns the rules of an agora that sets none.
func DefaultRules(title string) Rules {
	dollars, _ := ParseCurrency("USD")
	return Rules{
		Title: title, Currency: dollars, Zone: time.UTC, Directory: "Archos",
		ReplyTimeout: 5 * time.Second, OfferTTL: time.Hour, ApprovalTimeout: 24 * time.Hour,
		SearchResults: 50, NegotiationRounds: 3,
	}
}

// Simulated reports whether market time is simulated.
func (r Rules) Simulated() bool { return !r.Start.IsZero() }
