package ledger

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/pgtest"
)

func TestPeriodsFollowTheCalendarOfTheZone(t *testing.T) {
	for _, c := range []struct{ zone, per, now, want string }{
		{"Europe/Athens", "day", "2024-05-19T21:00:00Z", "2024-05-20T00:00:00+03:00 24h0m0s"},
		{"Europe/Athens", "week", "2024-05-19T20:59:59Z", "2024-05-13T00:00:00+03:00 168h0m0s"},
		{"Europe/Athens", "week", "2024-03-31T12:00:00Z", "2024-03-25T00:00:00+02:00 167h0m0s"},
		{"Asia/Kathmandu", "week", "2025-01-01T00:00:00Z", "2024-12-30T00:00:00+05:45 168h0m0s"},
		{"UTC", "month", "2024-02-29T23:59:59Z", "2024-02-01T00:00:00Z 696h0m0s"},
		{"UTC", "month", "2024-12-31T00:00:00Z", "2024-12-01T00:00:00Z 744h0m0s"},
		// Midnight is skipped, midnight comes twice, and the clocks go back across it.
		{"America/Santiago", "day", "2024-09-08T12:00:00Z", "2024-09-08T01:00:00-03:00 23h0m0s"},
		{"Asia/Beirut", "day", "2024-03-31T12:00:00Z", "2024-03-31T01:00:00+03:00 23h0m0s"},
		{"America/Havana", "day", "2024-11-03T04:30:00Z", "2024-11-03T00:00:00-04:00 25h0m0s"},
		{"Asia/Amman", "day", "2020-10-29T21:30:00Z", "2020-10-30T00:00:00+03:00 25h0m0s"},
		{"America/St_Johns", "day", "2010-11-07T03:00:00Z", "2010-11-07T00:00:00-02:30 25h0m0s"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Skip("the machine has no time zones:", err)
		}
		now, _ := time.Parse(time.RFC3339, c.now)
		p := periodOf(c.per, now.In(zone))
		if got := fmt.Sprint(p.Start.Format(time.RFC3339), " ", p.End.Sub(p.Start)); got != c.want {
			t.Errorf("the %s of %s in %s is %s, want %s", c.per, c.now, c.zone, got, c.want)
		}
	}
}

// ralph is a plain model of one owner's limit, which adds up every purchase for every question.
type ralph struct {
	Ledger
	t      *testing.T
	random *rand.Rand
	rules  agora.Rules
	now    time.Time
	paid   []agora.Receipt // each less its refunds
	held   []agora.Money   // by the number of the hold, and zero once that has ended
}

func (r *ralph) allowance() *Allowance { return AllowanceOf(r.rules, "RALPH", r.now) }

func (r *ralph) sums() (spent, held int64) {
	start, end := r.allowance().Micros()
	for _, receipt := range r.paid {
		if at := receipt.At.UnixMicro(); start <= at && at < end {
			spent += receipt.Total.Minor()
		}
	}
	for _, amount := range r.held {
		held += amount.Minor()
	}
	return spent, held
}

func (r *ralph) configure() {
	owner := agora.Owner{Name: "Ralph", Per: []string{"", "day", "week", "month"}[r.random.IntN(4)]}
	if limit := r.random.Int64N(13); limit > 0 {
		owner.Limit = new(usd.FromMinor(limit * 50))
	}
	r.rules.Owners = map[string]agora.Owner{"ralph": owner}
	r.rules.Zone = time.FixedZone("", 3600*(r.random.IntN(23)-11))
}

func (r *ralph) buy(hold bool) {
	var legs []Leg
	var total agora.Money
	for range 1 + r.random.IntN(2) {
		offer, mission := agora.Offer{Total: usd.FromMinor(1 + r.random.Int64N(150))}, r.books.LastOffer
		r.Offers.Add(&offer, "Xenos", mission, noon)
		legs = append(legs,
			Leg{Receipt: offer.Receipt(r.now), Mission: mission, Budget: offer.Total, Allowance: r.allowance()})
		total = total.Add(offer.Total)
	}
	spent, held := r.sums()
	limit := r.allowance().Limit
	over := limit != nil && spent+held+total.Minor() > limit.Minor()
	var receipts []agora.Receipt
	var err error
	if hold {
		err = r.Reserve(Reason{"bid", fmt.Sprint(len(r.held))}, legs...)
	} else {
		receipts, err = r.Settle(legs...)
	}
	if (err != nil) != over || over && agora.CodeOf(err) != agora.CodeOverLimit {
		r.t.Errorf("%s after %d spent and %d held of %v: %v", total, spent, held, limit, err)
	}
	r.paid = append(r.paid, receipts...)
	if hold && !over {
		r.held = append(r.held, total)
	}
}

func (r *ralph) endHold() {
	nth := max(len(r.held)-r.random.IntN(4), 0)
	reason := Reason{"bid", fmt.Sprint(nth)}
	if r.random.IntN(2) == 0 {
		receipts, _ := r.Post(reason, r.now)
		r.paid = append(r.paid, receipts...)
	} else {
		_ = r.Void(reason)
	}
	if nth < len(r.held) {
		r.held[nth] = agora.Money{}
	}
}

func (r *ralph) refund() {
	if len(r.paid) == 0 {
		return
	}
	receipt := &r.paid[max(len(r.paid)-1-r.random.IntN(5), 0)]
	amount := usd.FromMinor(1 + r.random.Int64N(60))
	if r.Refund(receipt.ID, amount, r.now) == nil {
		receipt.Total = receipt.Total.Sub(amount)
	}
}

func (r *ralph) play(steps int) {
	moves := []func(){
		r.configure, r.endHold, r.endHold, r.refund, func() { r.buy(true) }, func() { r.buy(false) }, func() { r.buy(false) },
		func() { r.now = r.now.Add(time.Hour * time.Duration(r.random.IntN(100))) },
	}
	r.configure()
	for step := 0; step < steps && !r.t.Failed(); step++ {
		moves[r.random.IntN(len(moves))]()
		spent, held := r.sums()
		if s := r.Owners.Spending(r.allowance(), usd); s.Spent.Minor() != spent || s.Held.Minor() != held {
			r.t.Errorf("after step %d, %s is spent and %s held, want %d and %d", step, s.Spent, s.Held, spent, held)
		}
	}
}

func TestALimitAgreesWithAddingUpEveryPurchase(t *testing.T) {
	run := func(t *testing.T, database string, seeds uint64) {
		s := open(t, store.Place{Workspace: t.TempDir(), Database: database})
		for seed := range seeds {
			write(t, s, func(l Ledger) {
				l.books.Reset()
				r := &ralph{Ledger: l, t: t, random: rand.New(rand.NewPCG(seed, 0)), rules: agora.DefaultRules(""), now: noon}
				r.play(100)
			})
		}
	}
	t.Run("SQLite", func(t *testing.T) { run(t, "", 20) })
	t.Run("PostgreSQL", func(t *testing.T) { run(t, pgtest.Start(t).NewDatabase(), 3) })
}
