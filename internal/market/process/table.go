package process

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/internal/store"
)

// Table is an agora's stored processes within a transaction.
type Table struct {
	books *store.Books
	agora string
}

// In returns the processes in an agora's books.
func In(books *store.Books) Table { return Table{books, books.Agora()} }

// Row is a process as it is stored. Its body may be unreadable.
type Row struct {
	Header
	// Seller, which is an id, and Status are those of an order.
	Seller, Status string
	body           []byte
}

// State decodes the row, and checks it against its columns.
func (r Row) State() (State, error) {
	decode, known := kinds[r.Kind]
	if !known {
		return nil, fmt.Errorf("the process %s is of the unknown kind %q", r.ID, r.Kind)
	}
	state, err := decode(r.body)
	if err != nil || state.Header().Key != r.Key || state.Header().Open != r.Open {
		return nil, fmt.Errorf("the %s %s cannot be read", r.Kind, r.ID)
	}
	return state, nil
}

// Save stores a process's state, with its timers.
func (t Table) Save(state State) {
	h := state.Header()
	body := t.books.Encode(state)
	if h.Kind == KindAuction && t.saveBody(h, body) {
		return
	}
	seller, status := orderColumns(state)
	t.books.Exec(`INSERT INTO processes
		(agora, kind, id, seq, agent, mission, open, wake_at, due_at, body, order_seller, order_status)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
		ON CONFLICT (agora, kind, id) DO UPDATE
		SET open = excluded.open, wake_at = excluded.wake_at, due_at = excluded.due_at, body = excluded.body,
			order_status = excluded.order_status`,
		t.agora, string(h.Kind), h.ID, h.Number, h.Agent, h.Mission, h.Open, store.Micros(h.Wake), store.Micros(h.Due),
		body, seller, status)
	t.indexApproval(state)
}

// saveBody stores an open process whose timers are as they were, as after most quotes, and reports whether that is so.
// It spares the table's many indexes.
func (t Table) saveBody(h Header, body string) bool {
	return h.Open && t.books.Exec(`UPDATE processes SET body = $4 WHERE agora = $1 AND `+ofKind+` AND id = $3
		AND open AND wake_at IS NOT DISTINCT FROM $5 AND due_at IS NOT DISTINCT FROM $6`,
		t.agora, string(h.Kind), h.ID, body, store.Micros(h.Wake), store.Micros(h.Due))
}

// Abandon ends a process that cannot be read. Its body stays as it was found.
func (t Table) Abandon(key Key) {
	t.books.Exec(
		`UPDATE processes SET open = FALSE, wake_at = NULL, due_at = NULL WHERE agora = $1 AND kind = $2 AND id = $3`,
		t.agora, string(key.Kind), key.ID)
}

// ofKind hides the kind's value from SQLite, which would compile the statement again for each run, to see whether
// one of the partial indexes fits.
const ofKind = `kind = CAST($2 AS TEXT)`

// Get returns the process with a key, open or not.
func (t Table) Get(key Key) (Row, bool) {
	rows := t.where(ofKind+` AND id = $3`, string(key.Kind), key.ID)
	if len(rows) == 0 {
		return Row{}, false
	}
	return rows[0], true
}

// Open returns up to limit open processes of a kind, after the one with a number.
func (t Table) Open(kind Kind, after int64, limit int) []Row {
	return t.where(ofKind+` AND open AND seq > $3 ORDER BY seq LIMIT $4`, string(kind), after, limit)
}

// OpenFor returns the open processes that a mission has begun.
func (t Table) OpenFor(mission int64) []Row {
	// Asked to sort them, SQLite would walk the index of all open processes instead of the mission's.
	rows := t.where(`mission = $2 AND open`, mission)
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Number, b.Number))
	})
	return rows
}

// All returns every process, for an audit.
func (t Table) All() []Row { return t.where(`seq > 0 ORDER BY kind, seq`) }

// Due returns the keys of processes with a timer that has come. Of each kind of timer it takes up to
// limit, the earliest first. It reads only those from the timers' indexes, however many others are open.
func (t Table) Due(at Moment, limit int64) (keys []Key) {
	var key Key
	t.books.Each([]any{&key.Kind, &key.ID, new(int64)}, func() { keys = append(keys, key) }, `SELECT kind, id, seq FROM
		(SELECT kind, id, seq FROM processes WHERE agora = $1 AND wake_at <= $2 ORDER BY wake_at LIMIT $4) AS waking
		UNION SELECT kind, id, seq FROM
		(SELECT kind, id, seq FROM processes WHERE agora = $1 AND due_at <= $3 ORDER BY due_at LIMIT $4) AS overdue
		ORDER BY kind, seq`, t.agora, at.Now.UnixMicro(), at.Wall.UnixMicro(), limit)
	return keys
}

// NextTimers returns the earliest timer in market time and the earliest in real time. A zero time is none.
func (t Table) NextTimers() (wake, due time.Time) {
	t.books.One([]any{store.Time(&wake), store.Time(&due)}, `SELECT
		(SELECT MIN(wake_at) FROM processes WHERE agora = $1 AND wake_at IS NOT NULL),
		(SELECT MIN(due_at) FROM processes WHERE agora = $1 AND due_at IS NOT NULL)`, t.agora)
	return wake, due
}

// direction returns the SQL by which a list goes on after the number in $2. Either way, 0 is its start.
func direction(newestFirst bool, after int64) (beyond, order string) {
	switch {
	case !newestFirst:
		return `seq > $2`, `seq`
	case after == 0:
		return `seq > $2`, `seq DESC`
	}
	return `seq < $2`, `seq DESC`
}

func (t Table) where(condition string, args ...any) (rows []Row) {
	var r Row
	t.books.Each([]any{&r.Kind, &r.ID, &r.Number, &r.Agent, &r.Mission, &r.Open, store.Time(&r.Wake),
		store.Time(&r.Due), &r.body,
		&r.Seller, &r.Status},
		func() { rows = append(rows, r) },
		`SELECT kind, id, seq, agent, mission, open, wake_at, due_at, body, order_seller, order_status
		FROM processes WHERE agora = $1 AND `+condition,
		append([]any{t.agora}, args...)...)
	return rows
}
