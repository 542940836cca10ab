package join

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/atomicfile"
)

// sales is what a seller has sold of its limited wares, and what it last told the
// market. It is kept in a file, so that a restarted seller offers only what is left.
type sales struct {
	path    string
	listing agora.Listing

	// Stated is the digest of the listing that the market has. It is empty if that is not known.
	Stated string `json:"stated"`
	// Sold counts units by the key of the ware.
	Sold map[string]int64 `json:"sold"`
	// Receipts are the ids of the latest that were counted, since one can come twice.
	Receipts []string `json:"receipts"`
	// Returned are those of them whose orders ended without a delivery, and whose goods are no longer counted.
	Returned []string `json:"returned,omitempty"`
	// Latest is the market time of the latest sale.
	Latest time.Time `json:"latest,omitzero"`
}

// outdated is the digest of no listing.
const outdated = "outdated"

func openSales(path string, listing agora.Listing, afresh bool) (*sales, error) {
	s := &sales{path: path, listing: listing}
	if afresh || !s.limited() {
		return s, s.clear()
	}
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// A folder that cannot be written must show now, and not after a sale.
		return s, s.save()
	case err == nil:
		err = json.Unmarshal(data, s)
	}
	if err != nil {
		return nil, fmt.Errorf("the count of sales in %s cannot be read (%w): delete the file", path, err)
	}
	return s, nil
}

func (s *sales) digest() string {
	listing, _ := json.Marshal(s.listing)
	return fmt.Sprintf("%x", sha256.Sum256(listing))
}

// needsStating reports whether the market is known to have another listing. One
// without limits always does, since stating it again can do no harm.
func (s *sales) needsStating() bool {
	return !s.limited() || s.Stated != "" && s.Stated != s.digest()
}

func (s *sales) markStated() error {
	s.Stated = s.digest()
	return s.save()
}

func (s *sales) limited() bool {
	return slices.ContainsFunc(s.listing.Catalog, func(w agora.Ware) bool { return w.Stock != nil })
}

// wares returns the catalog as it stands at a market time.
func (s *sales) wares(now time.Time) []agora.Ware {
	wares := make([]agora.Ware, len(s.listing.Catalog))
	for i, ware := range s.listing.Catalog {
		wares[i] = ware.After(s.Sold[ware.Key()], now)
	}
	return wares
}

func (s *sales) add(receipt agora.Receipt) error {
	if !s.limited() || slices.Contains(s.Receipts, receipt.ID) {
		return nil
	}
	s.count(receipt.Items, 1)
	s.Receipts, s.Latest = append(s.Receipts[max(len(s.Receipts)-backlog, 0):], receipt.ID), receipt.At
	return s.save()
}

// takeBack puts the goods of an order that was never delivered back into stock, once.
func (s *sales) takeBack(order agora.Order) error {
	if !slices.Contains(s.Receipts, order.ID) || slices.Contains(s.Returned, order.ID) {
		return nil
	}
	s.count(order.Items, -1)
	s.Returned = append(s.Returned[max(len(s.Returned)-backlog, 0):], order.ID)
	return s.save()
}

func (s *sales) count(items []agora.Item, times int64) {
	if s.Sold == nil {
		s.Sold = map[string]int64{}
	}
	for _, item := range items {
		if nth, err := s.listing.Find(item); err == nil {
			s.Sold[s.listing.Catalog[nth].Key()] += times * item.Quantity
		}
	}
}

func (s *sales) clear() error {
	s.Stated, s.Sold, s.Receipts, s.Returned, s.Latest = outdated, nil, nil, nil, time.Time{}
	return s.save()
}

// save lets a seller without limits run in a folder that cannot be written.
func (s *sales) save() error {
	data, err := json.Marshal(s)
	if err == nil {
		err = atomicfile.Replace(s.path, func(draft *os.File) error {
			_, err := draft.Write(data)
			return cmp.Or(err, draft.Sync())
		})
	}
	if err != nil && s.limited() {
		return fmt.Errorf("the count of sales cannot be kept (see --sales-file): %w", err)
	}
	return nil
}
