package agora

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/internal/timing"
)

// Terms are what a seller asks of every order. Their amounts, like its prices, are in its own currency.
type Terms struct {
	// Currency is an ISO 4217 code, and empty for the agora's own.
	Currency string `json:"currency,omitempty"`
	// Rate is what one unit of Currency costs in the agora's. The market adds it to a seller's replies.
	Rate *decimal.Decimal `json:"rate,omitempty"`
	// LeadTime holds for the wares that have none of their own.
	LeadTime *LeadTime `json:"leadTime,omitempty"`
	// MinTotal is the least that an order's goods must come to, at list prices.
	MinTotal *Money    `json:"minTotal,omitempty"`
	Shipping *Shipping `json:"shipping,omitempty"`
}

// Shipping is charged once for each order.
type Shipping struct {
	Fee Money `json:"fee"`
	// FreeOver is the value of goods, at list prices, from which there is no fee.
	FreeOver *Money `json:"freeOver,omitempty"`
}

// Tier is the price of one lot in a line of at least From units.
type Tier struct {
	From  int64 `json:"from"`
	Price Money `json:"price"`
}

// MaxTiers is the most tiers of one ware.
const MaxTiers = 20

// LeadTime is how long goods take to arrive, in market time. It is written as "2d" or "1d12h".
type LeadTime time.Duration

func (l LeadTime) String() string { return timing.Format(time.Duration(l)) }

// MarshalText writes days, hours, minutes and seconds.
func (l LeadTime) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

var (
	spelledUnit = regexp.MustCompile(`(d)ays?|(h)ours?`)
	bareNumber  = regexp.MustCompile(`^[\d.,]*[1-9][\d.,]*(?:e[-+]?\d+)?$`)
)

// UnmarshalText also reads "3 days" and "24 hours". It refuses a number alone, which might be days or seconds.
func (l *LeadTime) UnmarshalText(text []byte) error {
	written := strings.Join(strings.Fields(strings.ToLower(string(text))), " ")
	if bareNumber.MatchString(written) {
		return invalid(`%s has no unit: write "%[1]sd" for days, or "%[1]sh" for hours`, excerpt(written))
	}
	length, err := timing.Parse(spelledUnit.ReplaceAllString(written, "$1$2"))
	if err != nil {
		return invalid(`%q is not a lead time such as "2d" or "36h", of up to 100 years`, excerpt(string(text)))
	}
	*l = LeadTime(length)
	return nil
}

// LeadTimeOf returns how long a ware takes to arrive.
func (t Terms) LeadTimeOf(ware Ware) time.Duration {
	if lead := cmp.Or(ware.LeadTime, t.LeadTime); lead != nil {
		return time.Duration(*lead)
	}
	return 0
}

// Rate returns what one unit of a currency costs in the agora's. An empty code stands for the agora's own.
func (r Rules) Rate(code string) (decimal.Decimal, error) {
	if code == "" || code == r.Currency.String() {
		return decimal.NewFromInt(1), nil
	}
	rate, known := r.Rates[code]
	if !known {
		taken := append([]string{r.Currency.String()}, slices.Sorted(maps.Keys(r.Rates))...)
		return rate, invalid(`this agora has no rate for %s, and takes only %s: add it to "rates" in agora.JSON`,
			code, strings.Join(taken, ", "))
	}
	return rate, nil
}

// WithRate returns a seller's terms as a buyer is told them: with the agora's rate, if they are in another currency.
func (r Rules) WithRate(terms Terms) Terms {
	terms.Rate = nil
	if rate, known := r.Rates[terms.Currency]; known {
		terms.Rate = &rate
	}
	return terms
}
