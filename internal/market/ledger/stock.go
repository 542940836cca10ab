package ledger

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// Stock counts what each seller has sold and holds of each ware. What a seller has put
// up is in its catalog, so raising that adds units without a change here.
type Stock struct {
	books *store.Books
	agora string
}

// Draw says what stock an item was taken from, so that an audit can count it again.
type Draw struct {
	Ware  string `json:"ware"`
	Units int64  `json:"units"`
	// Supply is all that the seller had put up by then, or nil for no limit.
	Supply *int64 `json:"supply,omitempty"`
	// Reserved and Posted say how often the stock had been restarted at those two moments.
	Reserved int64 `json:"reserved,omitempty"`
	Posted   int64 `json:"posted,omitempty"`
}

// Taken returns how many units a seller has sold or holds, by the key of the ware.
func (s Stock) Taken(seller string) map[string]int64 {
	taken := map[string]int64{}
	var ware string
	var units int64
	s.books.Each([]any{&ware, &units}, func() { taken[ware] = units },
		`SELECT ware, sold + held FROM stock WHERE agora = $1 AND seller = $2`, s.agora, seller)
	return taken
}

// Restart counts a seller's stock from what it now states. What is held stays reserved.
func (s Stock) Restart(seller string) {
	s.books.Exec(`UPDATE stock SET sold = 0, tally = tally + 1 WHERE agora = $1 AND seller = $2`, s.agora, seller)
}

func (s Stock) reserve(leg Leg) (draws []Draw, err error) {
	seller := agora.ID(leg.Receipt.Seller)
	for i, item := range leg.Receipt.Items {
		ware := leg.Wares[i]
		draw := Draw{Ware: ware.Key(), Units: item.Quantity}
		supply, limited := ware.Supply(leg.Receipt.At)
		if limited {
			draw.Supply = &supply
		}
		s.books.Exec(`INSERT INTO stock (agora, seller, ware, tally, sold, held) VALUES ($1, $2, $3, 0, 0, 0)
			ON CONFLICT (agora, seller, ware) DO NOTHING`, s.agora, seller, draw.Ware)
		reserved := s.books.One([]any{&draw.Reserved}, `UPDATE stock SET held = held + $4
			WHERE agora = $1 AND seller = $2 AND ware = $3 AND (NOT $5 OR sold + held + $4 <= $6) RETURNING tally`,
			s.agora, seller, draw.Ware, draw.Units, limited, supply)
		if !reserved {
			return nil, agora.Errorf(agora.CodeOutOfStock, "%s does not have %d of %q in stock any more",
				leg.Receipt.Seller, draw.Units, ware.Name())
		}
		draws = append(draws, draw)
	}
	return draws, nil
}

// sell moves a leg's units from held to sold, and returns its draws as they were posted.
func (s Stock) sell(leg Leg) []Draw {
	draws := slices.Clone(leg.Draws)
	for i, draw := range draws {
		s.books.One([]any{&draws[i].Posted}, `UPDATE stock SET held = held - $4, sold = sold + $4
			WHERE agora = $1 AND seller = $2 AND ware = $3 RETURNING tally`,
			s.agora, agora.ID(leg.Receipt.Seller), draw.Ware, draw.Units)
	}
	return draws
}

func (s Stock) release(leg Leg) {
	for _, draw := range leg.Draws {
		s.books.Exec(`UPDATE stock SET held = held - $4 WHERE agora = $1 AND seller = $2 AND ware = $3`,
			s.agora, agora.ID(leg.Receipt.Seller), draw.Ware, draw.Units)
	}
}
