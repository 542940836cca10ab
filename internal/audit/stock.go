package audit

import (
	"maps"
	"math"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
)

// shelves are the wares as receipts and holds tell of them, by seller and ware.
type shelves map[string]*shelf

// shelf has its counts by tally, since a REGISTER states the stock afresh.
type shelf struct {
	posted, reserved, supply map[int64]int64
	held                     int64
}

func (s shelves) of(seller, ware string) *shelf {
	key := agora.ID(seller) + ": " + ware
	if s[key] == nil {
		s[key] = &shelf{posted: map[int64]int64{}, reserved: map[int64]int64{}, supply: map[int64]int64{}}
	}
	return s[key]
}

func (s shelves) hold(leg ledger.Leg) {
	for _, draw := range leg.Draws {
		s.of(leg.Receipt.Seller, draw.Ware).held += draw.Units
	}
}

// draw takes a receipt's goods off the shelves, unless they were put back.
func (a *audit) draw(shelves shelves, receipt agora.Receipt, draws []ledger.Draw, restocked bool) {
	sameUnits := func(item agora.Item, draw ledger.Draw) bool { return item.Quantity == draw.Units }
	if !slices.EqualFunc(receipt.Items, draws, sameUnits) {
		a.violation(Stock, "the receipt %s has other quantities than were taken from stock for it", receipt.ID)
	}
	if restocked {
		return
	}
	for _, draw := range draws {
		shelf, supply := shelves.of(receipt.Seller, draw.Ware), int64(math.MaxInt64)
		if draw.Supply != nil {
			supply = *draw.Supply
		}
		shelf.posted[draw.Posted] += draw.Units
		shelf.reserved[draw.Reserved] += draw.Units
		// A held purchase may be posted after later ones that had more stock to draw on.
		shelf.supply[draw.Reserved] = max(shelf.supply[draw.Reserved], supply)
		if sold, supply := shelf.reserved[draw.Reserved], shelf.supply[draw.Reserved]; sold > supply {
			a.violation(Stock, "with the receipt %s, %s has sold %d of %q from a stock of %d",
				receipt.ID, receipt.Seller, sold, draw.Ware, supply)
		}
	}
}

func (a *audit) checkStock(shelves shelves) {
	counted := map[*shelf]bool{}
	for _, row := range a.ledger.Stock {
		shelf := shelves.of(row.Seller, row.Ware)
		counted[shelf] = true
		if row.Sold != shelf.posted[row.Tally] || row.Held != shelf.held {
			a.violation(Stock, "%s shows %d of %q sold and %d held, and receipts and approvals %d and %d",
				row.Seller, row.Sold, row.Ware, row.Held, shelf.posted[row.Tally], shelf.held)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(shelves)) {
		if !counted[shelves[key]] {
			a.violation(Stock, "%q was sold or is held, and is in no stock", key)
		}
	}
}
