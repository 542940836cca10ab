package accounting

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/pgtest"
)

var (
	euros, _ = agora.ParseCurrency("EUR")
	zone     = time.FixedZone("", 3*3600)
	// lastOfMay is an hour before June in the zone, and four hours before it in UTC.
	lastOfMay = time.Date(2024, 5, 31, 23, 0, 0, 0, zone)
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type shop struct {
	t     testing.TB
	store *store.Store
}

func open(t testing.TB, database string) shop {
	s, err := store.OpenAsGuest(t.Context(), store.Place{Workspace: t.TempDir(), Database: database})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return shop{t, s}
}

func (s shop) write(change func(ledger.Ledger) error) {
	must(s.t, s.store.Write(s.t.Context(), "a", func(tx *store.Tx) error {
		books := tx.Books("a")
		books.Currency = euros.String()
		defer books.Save()
		return change(ledger.Of(books))
	}))
}

// leg makes the offer for a receipt, in a mission of its own.
func leg(l ledger.Ledger, owner string, r agora.Receipt) ledger.Leg {
	offer, mission := agora.Offer{Total: r.Total}, l.Receipts.Last()
	l.Offers.Add(&offer, r.Buyer, mission, r.At)
	r.OfferID = offer.ID
	return ledger.Leg{
		Receipt: r, Mission: mission, Budget: r.Total, Wares: make([]agora.Ware, len(r.Items)),
		Allowance: ledger.AllowanceOf(agora.DefaultRules(""), owner, r.At),
	}
}

func (s shop) export(filter ledger.Filter, w io.Writer) { must(s.t, s.exportOf(filter).WriteCSV(w)) }

func (s shop) exportOf(filter ledger.Filter) Export {
	return Export{Filter: filter, Zone: zone, Read: func(read func(Books)) error {
		return s.store.Read(s.t.Context(), func(tx *store.Tx) error {
			read(Books{Ledger: ledger.Of(tx.Books("a")), Approver: func(id string) string {
				return map[string]string{"a1": "Sue"}[id]
			}})
			return nil
		})
	}}
}

func (s shop) text(filter ledger.Filter) string {
	var out strings.Builder
	s.export(filter, &out)
	return out.String()
}

func cents(n int64) *agora.Money { return new(euros.FromMinor(n)) }

func TestTheFileHasARowForEachLineAndRefund(t *testing.T) {
	s := open(t, "")
	s.write(func(l ledger.Ledger) error {
		held := ledger.Reason{Kind: "approval", ID: "a1"}
		must(t, l.Reserve(held, leg(l, "Ράλφ", agora.Receipt{
			Buyer: "-Bo", Seller: "Müller", Total: *cents(2200), Delivery: agora.Delivery{Shipping: cents(500)},
			Items: []agora.Item{
				{Item: `=HYPERLINK("x")`, Quantity: 2, SKU: "+1", UnitPrice: cents(500), Total: cents(1000)},
				{Item: "nails, long;@x", Variant: "钢", Quantity: 7, UnitPrice: cents(100), Total: cents(700)},
			},
		})))
		_, err := l.Post(held, lastOfMay)
		must(t, err)
		must(t, l.Refund("r1", *cents(150), lastOfMay.Add(time.Hour)))
		for _, items := range [][]agora.Item{
			{{Item: "fig", Quantity: 3}}, {{Item: "tea", Quantity: 1}, {Item: "cup", Quantity: 2}},
		} {
			r := agora.Receipt{Buyer: "Cy", Seller: "Moe", Total: *cents(1000), Items: items, At: lastOfMay.Add(2 * time.Hour)}
			_, err = l.Settle(leg(l, "", r))
			must(t, err)
		}
		return nil
	})
	want := []string{
		"\uFEFFtype,receipt,line,date,at,buyer,owner,seller,item,variant,size,sku,gtin," +
			"quantity,unitPrice,amount,shipping,total,currency,approval,approver,note",
		`receipt,r1,1,2024-05-31,2024-05-31T23:00:00+03:00,'-Bo,Ράλφ,Müller,"'=HYPERLINK(""x"")",,,'+1,,2,5.00,10.00,5.00,` +
			`15.00,EUR,a1,Sue,`,
		`receipt,r1,2,2024-05-31,2024-05-31T23:00:00+03:00,'-Bo,Ράλφ,Müller,"nails, long;'@x",钢,,,,7,1.00,7.00,0.00,7.00,` +
			`EUR,a1,Sue,`,
		`refund,r1,1,2024-06-01,2024-06-01T00:00:00+03:00,'-Bo,Ράλφ,Müller,,,,,,,,-1.50,0.00,-1.50,EUR,a1,Sue,` +
			`a part of 22.00`,
		`receipt,r2,1,2024-06-01,2024-06-01T01:00:00+03:00,Cy,,Moe,fig,,,,,3,3.333333,10.00,0.00,10.00,EUR,,,`,
		`receipt,r3,1,2024-06-01,2024-06-01T01:00:00+03:00,Cy,,Moe,tea,,,,,1,,10.00,0.00,10.00,EUR,,,` +
			`"one price for 2 lines, on line 1"`,
		`receipt,r3,2,2024-06-01,2024-06-01T01:00:00+03:00,Cy,,Moe,cup,,,,,2,,0.00,0.00,0.00,EUR,,,"one price for 2 lines, ` +
			`on line 1"`,
		"",
	}
	if diff := cmp.Diff(want, strings.Split(s.text(ledger.Filter{}), "\r\n")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := s.text(ledger.Filter{Buyer: "Nobody"}); got != want[0]+"\r\n" {
		t.Errorf("for nobody: %q", got)
	}
}

func TestARefundNamesItsGoodsWhereThatIsNoGuess(t *testing.T) {
	s := open(t, "")
	tea := agora.Item{Item: "tea", Quantity: 2, UnitPrice: cents(300), Total: cents(600)}
	cup := agora.Item{Item: "cup", Quantity: 1, UnitPrice: cents(100), Total: cents(100)}
	s.write(func(l ledger.Ledger) error {
		for _, r := range []agora.Receipt{
			{Total: *cents(900), Items: []agora.Item{tea, cup}, Delivery: agora.Delivery{Shipping: cents(200)}},
			{Total: *cents(600), Items: []agora.Item{tea}},
		} {
			r.Buyer, r.Seller, r.At = "Cy", "Moe", lastOfMay
			_, err := l.Settle(leg(l, "", r))
			must(t, err)
		}
		june := lastOfMay.Add(time.Hour)
		must(t, l.Refund("r1", *cents(900), june))
		must(t, l.Refund("r2", *cents(100), june))
		return l.Refund("r2", *cents(500), june)
	})
	file := s.text(ledger.Filter{Period: ledger.Period{Start: lastOfMay.Add(time.Hour)}})
	rows := strings.Split(strings.ReplaceAll(file, "2024-06-01,2024-06-01T00:00:00+03:00,Cy,,Moe,", ""), "\r\n")
	want := []string{
		"refund,r1,1,tea,,,,,-2,3.00,-6.00,-2.00,-8.00,EUR,,,",
		"refund,r1,2,cup,,,,,-1,1.00,-1.00,0.00,-1.00,EUR,,,",
		"refund,r2,1,tea,,,,,,,-1.00,0.00,-1.00,EUR,,,a part of 6.00",
		"refund,r2,2,tea,,,,,,,-5.00,0.00,-5.00,EUR,,,a part of 6.00",
		"",
	}
	if diff := cmp.Diff(want, rows[1:]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// booking is what a receipt or a refund must add to an export.
type booking struct {
	buyer, seller, owner string
	at                   time.Time
	cents                int64
}

// trade makes receipts of two lines, three at each moment, and refunds a part of every second one a little later.
func (s shop) trade(receipts int) (bookings []booking) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(names ...string) string { return names[random.IntN(len(names))] }
	s.write(func(l ledger.Ledger) error {
		for i := range receipts {
			price, at := 2+random.Int64N(9999), lastOfMay.Add(time.Duration(i/3-receipts/6)*time.Minute)
			b := booking{pick("Ann", "Bo B"), pick("Moe", "Lux"), pick("Ralph", "Sue", ""), at, 3*price + 499}
			paid, err := l.Settle(leg(l, b.owner, agora.Receipt{
				Buyer: b.buyer, Seller: b.seller, At: at, Total: *cents(b.cents), Delivery: agora.Delivery{Shipping: cents(499)},
				Items: []agora.Item{
					{Item: "tea", Quantity: 1, UnitPrice: cents(price), Total: cents(price)},
					{Item: "cup", Quantity: 2, UnitPrice: cents(price), Total: cents(2 * price)},
				},
			}))
			must(s.t, err)
			bookings = append(bookings, b)
			if i%2 == 0 {
				b.at, b.cents = at.Add(30*time.Minute), -price/2
				must(s.t, l.Refund(paid[0].ID, *cents(-b.cents), b.at))
				bookings = append(bookings, b)
			}
		}
		return nil
	})
	return bookings
}

func TestFilteredExportsAddUpToTheLedgerAcrossPages(t *testing.T) {
	may, err := ParsePeriod("2024-05", "2024-05", zone)
	must(t, err)
	run := func(t *testing.T, database string, receipts int) {
		s := open(t, database)
		bookings := s.trade(receipts)
		for _, c := range []struct {
			filter  ledger.Filter
			selects func(booking) bool
		}{
			{ledger.Filter{}, func(booking) bool { return true }},
			{
				ledger.Filter{Buyer: "bo-b", Seller: "LUX"}, func(b booking) bool { return b.buyer == "Bo B" && b.seller == "Lux" },
			},
			{
				ledger.Filter{Owner: "ralph", Period: may}, func(b booking) bool { return b.owner == "Ralph" && b.at.Month() == 5 },
			},
			{ledger.Filter{Period: ledger.Period{Start: may.End}}, func(b booking) bool { return b.at.Month() == 6 }},
		} {
			var want, got int64
			for _, b := range bookings {
				if c.selects(b) {
					want += b.cents
				}
			}
			rows, err := csv.NewReader(strings.NewReader(s.text(c.filter))).ReadAll()
			must(t, err)
			var times []string
			for _, row := range rows[1:] {
				var total agora.Money
				must(t, total.UnmarshalText([]byte(row[slices.Index(header, "total")])))
				got, times = got+total.Minor(), append(times, row[slices.Index(header, "at")])
			}
			if got != want || want == 0 || !slices.IsSorted(times) {
				t.Errorf("%v: the rows come to %d, want %d; in the order of time: %v", c.filter, got, want, slices.IsSorted(times))
			}
		}
	}
	t.Run("SQLite", func(t *testing.T) { run(t, "", 2*pageSize+50) })
	t.Run("PostgreSQL", func(t *testing.T) { run(t, pgtest.Start(t).NewDatabase(), 200) })
}

// meddler trades whenever it is written to, which would never end if the export kept a writer waiting or followed it.
type meddler struct {
	shop
	strings.Builder
}

func (m *meddler) Write(data []byte) (int, error) {
	m.trade(1)
	return m.Builder.Write(data)
}

func TestTradingGoesOnDuringAnExportAndStaysOutOfIt(t *testing.T) {
	s := open(t, "")
	s.trade(pageSize + 1)
	before, m := s.text(ledger.Filter{}), &meddler{shop: s}
	s.export(ledger.Filter{}, m)
	if m.String() != before || s.text(ledger.Filter{}) == before {
		t.Errorf("the export has %d bytes, and %d without trading", m.Len(), len(before))
	}
}

func TestPeriodsIncludeWholeDaysAndMonths(t *testing.T) {
	for _, c := range [][3]string{
		{"2024-05-01", "2024-05-31", "05-01 00:00 to 06-01 00:00"},
		{"2024-2", "2024-02", "02-01 00:00 to 03-01 00:00"},
		{"31.05.2024", "31.05.2024", "05-31 00:00 to 06-01 00:00"},
		{"2024-05-01T10:00:00Z", "2024-05-01 14:30", "05-01 13:00 to 05-01 14:30"},
		{"2024-05-02", "2024-05-01", "from: "},
		{"05/06/2024", "", "from: "},
		{"", "2024-02-30", "to: "},
		{"", "2024-05-01T10:00:00 02:00", "to: "},
	} {
		p, err := ParsePeriod(c[0], c[1], zone)
		got := p.Start.Format("01-02 15:04") + " to " + p.End.Format("01-02 15:04")
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c[2]) {
			t.Errorf("%q to %q gives %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func FuzzParsePeriod(f *testing.F) {
	f.Add("2024-05", "31.05.2024")
	f.Add("2024-05-01T10:00:00+02:00", "")
	f.Fuzz(func(t *testing.T, from, to string) {
		p, err := ParsePeriod(from, to, zone)
		start, end := p.Micros()
		if err == nil && (start >= end || p.Start.IsZero() != (from == "") || p.End.IsZero() != (to == "")) {
			t.Errorf("%q to %q gives %v", from, to, p)
		}
	})
}

func BenchmarkExport(b *testing.B) {
	for _, receipts := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(receipts), func(b *testing.B) {
			s := open(b, "")
			s.trade(receipts)
			for b.Loop() {
				s.export(ledger.Filter{}, io.Discard)
			}
		})
	}
}

// BenchmarkPurchaseWithinALimit times the ledger's part of a purchase, after some receipts in the same period.
func BenchmarkPurchaseWithinALimit(b *testing.B) {
	for _, receipts := range []int{100, 100_000} {
		b.Run(fmt.Sprint(receipts), func(b *testing.B) {
			s := open(b, "")
			s.trade(receipts)
			s.write(func(l ledger.Ledger) (err error) {
				b.ResetTimer()
				for i := 0; i < b.N && err == nil; i++ {
					purchase := leg(l, "Ralph", agora.Receipt{Buyer: "Ann", Seller: "Moe", Total: *cents(1), At: lastOfMay})
					purchase.Allowance.Limit = cents(1e12)
					_, err = l.Settle(purchase)
				}
				b.StopTimer()
				return err
			})
		})
	}
}
