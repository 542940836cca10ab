package ledger

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/pgtest"
)

var (
	usd  = agora.DefaultRules("").Currency
	noon = time.Date(2024, 5, 20, 12, 0, 0, 0, time.UTC)
	a1   = Reason{"approval", "a1"}
)

// The exchange checks much of this first, so only here is the ledger seen to hold by itself.
// Xenos has a budget of 9.00, and Moe has three figs. The offers are o1 and o2 for 4.00, o3 for 3.00 and o4 for 1.00.
var rules = map[string]func(s *scene){
	"an offer is paid once, by its addressee, at its price and in time": func(s *scene) {
		s.settle("offer_closed", s.leg("o1", 1).at(100))
		s.settle("unknown_offer", s.leg("o1", 1).of(2))
		s.settle("offer_expired", s.leg("o1", 1).after(2*time.Hour))
		s.settle("r1", s.leg("o1", 1).after(time.Hour))
		s.settle("offer_closed", s.leg("o1", 1))
		s.shows("spent 400 held 0, sold 1 held 0")
	},
	"budget and stock hold to the last cent and unit": func(s *scene) {
		s.settle("r1", s.leg("o1", 1))
		s.settle("out_of_stock", s.leg("o2", 3))
		s.settle("r2", s.leg("o2", 1))
		s.settle("over_budget", s.leg("o3", 1))
		s.settle("r3", s.leg("o4", 1))
		s.shows("spent 900 held 0, sold 3 held 0")
	},
	"all legs are bought, or none": func(s *scene) {
		s.settle("out_of_stock", s.leg("o1", 2), s.leg("o2", 2))
		s.settle("over_budget", s.leg("o1", 1), s.leg("o2", 1), s.leg("o3", 1))
		s.settle("offer_closed", s.leg("o1", 1), s.leg("o1", 1))
		s.expect("out_of_stock", nil, s.Reserve(a1, s.leg("o1", 2).Leg, s.leg("o2", 2).Leg))
		s.settle("r1 r2", s.leg("o1", 2), s.leg("o2", 1))
		s.shows("spent 800 held 0, sold 3 held 0")
	},
	"a hold counts until it is posted, once, also after its offers have expired": func(s *scene) {
		s.expect("", nil, s.Reserve(a1, s.leg("o1", 1).Leg, s.leg("o2", 1).Leg))
		s.shows("spent 0 held 800, sold 0 held 2")
		s.settle("over_budget", s.leg("o3", 1))
		s.settle("out_of_stock", s.leg("o4", 2))
		s.post("r1 r2")
		s.post("conflict")
		s.expect("conflict", nil, s.Void(a1))
		s.shows("spent 800 held 0, sold 2 held 0")
	},
	"a void hold frees money and stock, but neither its offer nor its reason": func(s *scene) {
		s.expect("", nil, s.Reserve(a1, s.leg("o1", 3).Leg))
		s.expect("", nil, s.Void(a1))
		s.post("conflict")
		s.settle("offer_closed", s.leg("o1", 1))
		s.expect("conflict", nil, s.Reserve(a1, s.leg("o2", 1).Leg))
		s.shows("spent 0 held 0, sold 0 held 0")
	},
	"refunds free the budget, and never pass their receipt": func(s *scene) {
		s.settle("r1 r2", s.leg("o1", 1), s.leg("o2", 1))
		s.refund("", "r1", 150)
		s.refund("conflict", "r1", 251)
		s.refund("conflict", "r1", -1)
		s.refund("conflict", "r9", 1)
		s.refund("", "r1", 250)
		s.settle("r3", s.leg("o3", 1))
		s.shows("spent 700 held 0, sold 3 held 0")
	},
	"a full refund does not let the budget be raised": func(s *scene) {
		s.settle("r1", s.leg("o4", 1).within(100))
		s.refund("", "r1", 100)
		s.settle("over_budget", s.leg("o1", 1))
	},
	"only offers that nobody can buy are pruned": func(s *scene) {
		s.settle("r1", s.leg("o1", 1))
		s.expect("", nil, s.Reserve(a1, s.leg("o2", 1).Leg))
		s.Offers.Close("o3", OfferReplaced)
		later := noon.Add(2 * time.Hour)
		for want, at := range map[string][2]time.Time{"[]": {noon, later}, "[o3]": {later, noon}, "[o3 o4]": {later, later}} {
			if ids, next := s.Offers.Obsolete("", at[0], at[1]); fmt.Sprint(ids) != want || next != "" {
				s.t.Errorf("obsolete are %v, want %s", ids, want)
			}
		}
		s.Offers.Delete([]string{"o1", "o2", "o3"})
		s.settle("unknown_offer", s.leg("o3", 1))
		s.post("r2")
	},
}

func TestRulesOnBothDatabases(t *testing.T) {
	run := func(t *testing.T, database func() string) {
		for name, play := range rules {
			place := store.Place{Workspace: t.TempDir(), Database: database()}
			t.Run(name, func(t *testing.T) {
				write(t, open(t, place), func(l Ledger) {
					for _, total := range []int64{400, 400, 300, 100} {
						l.Offers.Add(&agora.Offer{Total: usd.FromMinor(total), Expires: noon.Add(time.Hour)}, "Xenos", 1, noon)
					}
					play(&scene{l, t, 3})
				})
			})
		}
		rivalWritersSellNoUnitTwice(t, store.Place{Workspace: t.TempDir(), Database: database()})
	}
	t.Run("SQLite", func(t *testing.T) { run(t, func() string { return "" }) })
	t.Run("PostgreSQL", func(t *testing.T) { run(t, pgtest.Start(t).NewDatabase) })
}

func rivalWritersSellNoUnitTwice(t *testing.T, place store.Place) {
	stores := []*store.Store{open(t, place), open(t, place)}
	var buyers sync.WaitGroup
	for mission := range int64(60) {
		buyers.Go(func() {
			write(t, stores[mission%2], func(l Ledger) {
				offer := agora.Offer{Total: usd.FromMinor(1), Expires: noon}
				l.Offers.Add(&offer, "Xenos", mission, noon)
				_, err := l.Settle((&scene{l, t, 25}).leg(offer.ID, 1).of(mission).Leg)
				if err != nil && agora.CodeOf(err) != agora.CodeOutOfStock {
					t.Error(err)
				}
			})
		})
	}
	buyers.Wait()
	write(t, stores[1], func(l Ledger) {
		if receipts := l.Receipts.After(0, 100); len(receipts) != 25 || receipts[24].ID != "r25" {
			t.Errorf("got %d receipts, want r1 to r25", len(receipts))
		}
	})
}

func open(t *testing.T, place store.Place) *store.Store {
	t.Helper()
	s, err := store.OpenAsGuest(t.Context(), place)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func write(t *testing.T, s *store.Store, change func(Ledger)) {
	err := s.Write(t.Context(), "a", func(tx *store.Tx) error {
		books := tx.Books("a")
		books.Currency = usd.String()
		change(Of(books))
		books.Save()
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

type scene struct {
	Ledger
	t    *testing.T
	figs int64
}

type draft struct{ Leg }

func (s *scene) leg(offerID string, units int64) draft {
	offer, _ := s.Offers.Get(offerID)
	return draft{Leg{
		Mission: 1, Budget: usd.FromMinor(900),
		Wares: []agora.Ware{{Item: agora.Item{Item: "fig", Quantity: 1}, Stock: &s.figs}},
		Receipt: agora.Receipt{
			Buyer: "Xenos", Seller: "Moe", OfferID: offerID, Total: offer.Total, At: noon,
			Items: []agora.Item{{Item: "fig", Quantity: units}},
		},
	}}
}

func (d draft) at(cents int64) draft           { d.Receipt.Total = usd.FromMinor(cents); return d }
func (d draft) of(mission int64) draft         { d.Mission = mission; return d }
func (d draft) within(cents int64) draft       { d.Budget = usd.FromMinor(cents); return d }
func (d draft) after(wait time.Duration) draft { d.Receipt.At = noon.Add(wait); return d }

// expect compares the ids of the receipts, or the code of the refusal.
func (s *scene) expect(want string, receipts []agora.Receipt, err error) {
	s.t.Helper()
	var ids []string
	for _, receipt := range receipts {
		ids = append(ids, receipt.ID)
	}
	if got := strings.Join(ids, " ") + string(agora.CodeOf(err)); got != want {
		s.t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func (s *scene) settle(want string, drafts ...draft) {
	s.t.Helper()
	var legs []Leg
	for _, d := range drafts {
		legs = append(legs, d.Leg)
	}
	receipts, err := s.Settle(legs...)
	s.expect(want, receipts, err)
}

func (s *scene) post(want string) {
	s.t.Helper()
	receipts, err := s.Post(a1, noon.Add(24*time.Hour))
	s.expect(want, receipts, err)
}

func (s *scene) refund(want, receiptID string, cents int64) {
	s.t.Helper()
	s.expect(want, nil, s.Refund(receiptID, usd.FromMinor(cents), noon))
}

func (s *scene) shows(want string) {
	s.t.Helper()
	rows := s.Rows()
	account, stock := rows.Accounts[0], rows.Stock[0]
	if got := fmt.Sprintf("spent %d held %d, sold %d held %d",
		account.Spent, account.Held, stock.Sold, stock.Held); got != want {
		s.t.Errorf("got %s, want %s", got, want)
	}
}
