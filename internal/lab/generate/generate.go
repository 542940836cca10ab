// Package generate makes the files of a market with induced values and costs, as experimental economists do.
package generate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/trader"
)

// Posted is the mechanism that is no auction: sellers post prices.
const Posted = "posted"

// MaxAgents is the most buyers, and the most sellers.
const MaxAgents = 10_000

const (
	item  = "widget"
	start = "2024-01-01T09:00:00Z"
)

var dollars = agora.DefaultRules("").Currency

// Range is the lowest and the highest of some amounts, in cents.
type Range struct{ Low, High int64 }

// ParseRange reads "LOW..HIGH", or one amount for both.
func ParseRange(text string) (Range, error) {
	lowText, highText, found := strings.Cut(text, "..")
	if !found {
		highText = lowText
	}
	low, lowErr := dollars.Parse(strings.TrimSpace(lowText))
	high, highErr := dollars.Parse(strings.TrimSpace(highText))
	switch {
	case lowErr != nil || highErr != nil || strings.HasPrefix(highText, "."):
		return Range{}, fmt.Errorf("%q is not a range: write two amounts in dollars and cents, such as 0.75..3.25", text)
	case low.Compare(high) > 0:
		return Range{}, fmt.Errorf("the lower amount comes first: write %s..%s", high, low)
	}
	return Range{low.Minor(), high.Minor()}, nil
}

// Market says what to make. Each buyer wants one unit in each period.
type Market struct {
	Buyers, Sellers int
	Values, Costs   Range
	// Even spaces the values and the costs evenly. Otherwise the Seed draws them.
	Even bool
	Seed int64
	// Stock is each seller's units in a period.
	Stock int64
	// Mechanism is Posted or a kind of auction.
	Mechanism string
	// Strategy is that of all agents that can have it, or empty for the default.
	Strategy trader.Strategy
	// Periods is 0 for a market that is not repeated.
	Periods int
}

// Check refuses a strategy that the mechanism would ignore.
func (m Market) Check() error {
	switch {
	case m.Mechanism == Posted && m.Strategy != "" && m.Strategy != trader.Undercut:
		return fmt.Errorf("the strategy %s is for auctions, and with posted prices there is only undercut", m.Strategy)
	case m.Mechanism != Posted && m.Strategy == trader.Undercut:
		return errors.New("the strategy undercut is for posted prices: add --mechanism posted")
	}
	return nil
}

type (
	rulesFile struct {
		Clock    map[string]string `json:"clock"`
		Periods  *periods          `json:"periods,omitempty"`
		Auctions []auction         `json:"auctions,omitempty"`
	}
	periods struct {
		Count  int    `json:"count"`
		Length string `json:"length"`
	}
	auction struct {
		ID         string        `json:"id"`
		Kind       string        `json:"kind"`
		Seller     string        `json:"seller,omitempty"`
		Buyer      string        `json:"buyer,omitempty"`
		Item       string        `json:"item"`
		Reserve    *agora.Money  `json:"reserve,omitempty"`
		PriceRange []agora.Money `json:"priceRange,omitempty"`
		Duration   string        `json:"duration,omitempty"`
	}
	agentFile struct {
		Strategy trader.Strategy `json:"strategy,omitempty"`
		Budget   string          `json:"budget,omitempty"`
		Goals    []goal          `json:"goals,omitempty"`
		Catalog  []line          `json:"catalog,omitempty"`
	}
	goal struct {
		Item     string      `json:"item"`
		Value    agora.Money `json:"value"`
		MaxPrice agora.Money `json:"maxPrice"`
	}
	line struct {
		Item  string      `json:"item"`
		Cost  agora.Money `json:"cost"`
		Price agora.Money `json:"price"`
		Stock int64       `json:"stock"`
	}
)

// Files returns the content of each file, by its path in the agora's folder.
func (m Market) Files() map[string]any {
	// Each side has its own stream, so that more buyers leave the sellers as they were.
	values, costs := m.limits(m.Buyers, m.Values, 1), m.limits(m.Sellers, m.Costs, 2)
	slices.Reverse(values) // as on a demand curve, if they are in order
	rules := rulesFile{Clock: map[string]string{"start": start}, Auctions: m.auctions(costs)}
	if m.Periods > 0 {
		rules.Periods = &periods{m.Periods, "1d"}
	}
	files := map[string]any{"agora.JSON": rules}
	buyers, sellers := m.Strategy, m.Strategy
	if m.Mechanism == Posted {
		buyers, sellers = "", trader.Undercut
	}
	for i, value := range values {
		files["agents/"+m.buyer(i)+".JSON"] = agentFile{
			Strategy: buyers, Budget: "unlimited", Goals: []goal{{item, money(value), money(value)}},
		}
	}
	for i, cost := range costs {
		files["agents/"+m.seller(i)+".JSON"] = agentFile{
			Strategy: sellers, Catalog: []line{{item, money(cost), money(m.listPrice(cost)), m.Stock}},
		}
	}
	return files
}

func (m Market) limits(count int, within Range, stream uint64) []int64 {
	random, limits := rand.New(rand.NewPCG(uint64(m.Seed), stream)), make([]int64, count)
	span, steps := within.High-within.Low, int64(count-1)
	for i := range int64(count) {
		switch {
		case !m.Even:
			limits[i] = within.Low + random.Int64N(span+1)
		case steps == 0:
			limits[i] = within.Low + span/2
		default:
			// In two parts, so that the product cannot overflow.
			limits[i] = within.Low + span/steps*i + (span%steps*i+steps/2)/steps
		}
	}
	return limits
}

// highest is as far above the highest limit as the lowest is above nothing. Random quotes would otherwise have
// more room on one side, and pull prices that way.
func (m Market) highest() int64 {
	return max(max(m.Values.High, m.Costs.High)+min(m.Values.Low, m.Costs.Low), 1)
}

// listPrice is where a seller that posts prices begins: at a monopolist's price for evenly spread values.
// Auctions do not use it.
func (m Market) listPrice(cost int64) int64 {
	if m.Mechanism != Posted {
		return m.highest()
	}
	return max((cost+m.Values.High+1)/2, m.Values.Low, cost, 1)
}

func (m Market) auctions(costs []int64) (all []auction) {
	switch agora.AuctionKind(m.Mechanism) {
	case Posted:
	case agora.Double:
		prices := []agora.Money{money(1), money(m.highest())}
		all = append(all, auction{ID: "pit", Kind: m.Mechanism, Item: item, PriceRange: prices})
	case agora.Reverse:
		for i := range m.Buyers {
			all = append(all, auction{
				ID: numbered("request", i, m.Buyers), Kind: m.Mechanism, Buyer: m.buyer(i), Item: item,
			})
		}
	default:
		for i, cost := range costs {
			all = append(all, auction{
				ID: numbered("lot", i, m.Sellers), Kind: m.Mechanism, Seller: m.seller(i), Item: item,
				Reserve: new(money(cost)), Duration: inTurn(i, m.Sellers),
			})
		}
	}
	return all
}

// inTurn has auctions close one after another within a day, so that those who lose one can bid in the next.
func inTurn(i, count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprint((i+1)*min(60, 20*60/count), "m")
}

func (m Market) buyer(i int) string  { return numbered("Buyer", i, m.Buyers) }
func (m Market) seller(i int) string { return numbered("Seller", i, m.Sellers) }

// numbered pads the number, so that names sort as they count.
func numbered(name string, i, count int) string {
	return fmt.Sprintf("%s%0*d", name, len(strconv.Itoa(count)), i+1)
}

func money(cents int64) agora.Money { return dollars.FromMinor(cents) }
