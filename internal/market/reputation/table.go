package reputation

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// Table keeps an agora's running totals within a transaction, so that a change and a reading each take constant time.
// They go by a seller's id and are no part of the roster: they outlive its listing, and change no directory.
type Table struct {
	books *store.Books
	agora string
}

// In returns the reputations in an agora's books.
func In(books *store.Books) Table { return Table{books, books.Agora()} }

// Get returns the reputation of the seller with an id.
func (t Table) Get(seller string) agora.Reputation {
	var s standing
	t.books.One([]any{&s.orders, &s.completed, &s.onTime, &s.good, &s.bad, &s.raters, &s.stars},
		`SELECT orders, completed, on_time, good, bad, raters, stars FROM reputations WHERE agora = $1 AND seller = $2`,
		t.agora, seller)
	return s.reputation()
}

// Replace takes an order's feedback as it is after a change in place of what it was before.
func (t Table) Replace(seller, customer string, before, after Feedback) {
	if before == after {
		return
	}
	now := t.addDealings(seller, customer, dealings{}.plus(after, 1).plus(before, -1))
	earlier := now.plus(after, -1).plus(before, 1)
	t.addStanding(seller, now.standing().plus(earlier.standing(), -1))
}

// addDealings returns the new sum.
func (t Table) addDealings(seller, customer string, d dealings) (sum dealings) {
	t.books.One([]any{
		&sum.orders, &sum.completed, &sum.onTime, &sum.good, &sum.bad, &sum.weight, &sum.earned,
		&sum.ratings, &sum.stars,
	}, `INSERT INTO dealings AS d
		(agora, seller, customer, orders, completed, on_time, good, bad, weight, earned, ratings, stars)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
		ON CONFLICT (agora, seller, customer) DO UPDATE
		SET orders = d.orders + $4, completed = d.completed + $5, on_time = d.on_time + $6, good = d.good + $7,
			bad = d.bad + $8, weight = d.weight + $9, earned = d.earned + $10, ratings = d.ratings + $11,
			stars = d.stars + $12
		RETURNING orders, completed, on_time, good, bad, weight, earned, ratings, stars`,
		t.agora, seller, customer, d.orders, d.completed, d.onTime, d.good, d.bad, d.weight, d.earned,
		d.ratings, d.stars)
	return sum
}

func (t Table) addStanding(seller string, s standing) {
	t.books.Exec(`INSERT INTO reputations AS r (agora, seller, orders, completed, on_time, good, bad, raters, stars)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (agora, seller) DO UPDATE
		SET orders = r.orders + $3, completed = r.completed + $4, on_time = r.on_time + $5, good = r.good + $6,
			bad = r.bad + $7, raters = r.raters + $8, stars = r.stars + $9`,
		t.agora, seller, s.orders, s.completed, s.onTime, s.good, s.bad, s.raters, s.stars)
}

// Sellers returns the ids of the sellers that have a record, for an audit.
func (t Table) Sellers() (ids []string) {
	var id string
	t.books.Each([]any{&id}, func() { ids = append(ids, id) },
		`SELECT seller FROM reputations WHERE agora = $1`, t.agora)
	return ids
}
