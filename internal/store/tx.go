package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
)

// ErrFailed is wrapped by every database error, such as a full disk or a lost
// connection. A write that returns it is lost, unless only the commit's answer was.
var ErrFailed = errors.New("the database failed")

type session interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Tx is a transaction. After the first failure of the database its methods do
// nothing and find nothing, and Read or Write returns that failure whatever the
// function returned. So callers need not check each step.
type Tx struct {
	store     *Store
	session   session
	depth     int
	err       error
	committed []func()
	// writer and deferred are nil in a read. The writes of a batch share them.
	writer   *writer
	deferred *deferred
}

// Failed reports whether the transaction is lost.
func (tx *Tx) Failed() bool { return tx.err != nil }

func (tx *Tx) writes() bool { return tx.depth > 0 }

// OnCommit has a function called once the write is on disk. Such functions run
// in the order of the writes, and must not wait for anything.
func (tx *Tx) OnCommit(hook func()) { tx.committed = append(tx.committed, hook) }

func (tx *Tx) outcome(err error) error {
	if _, damaged := errors.AsType[*Damage](tx.err); damaged || agora.CodeOf(tx.err) != "" {
		return tx.err
	}
	if tx.err != nil {
		return fmt.Errorf("%w: %w", ErrFailed, tx.err)
	}
	return err
}

func (tx *Tx) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// Savepoint undoes what a function wrote if it fails.
func (tx *Tx) Savepoint(run func() error) error {
	// A failure leaves inner savepoints open, so each depth needs a name of its own.
	tx.depth++
	defer func() { tx.depth-- }()
	savepoint := "SAVEPOINT part" + strconv.Itoa(tx.depth)
	tx.execute(savepoint)
	if tx.err != nil {
		return tx.err
	}
	before := *tx.deferred
	err := run()
	if err != nil {
		tx.execute("ROLLBACK TO " + savepoint)
		*tx.deferred = before
		tx.writer.memo.forget()
	}
	tx.execute("RELEASE " + savepoint)
	return err
}

// Exec runs a statement and reports whether it changed a row.
func (tx *Tx) Exec(query string, args ...any) bool { return tx.change(query, args...) > 0 }

func (tx *Tx) change(query string, args ...any) (changed int64) {
	tx.prepareFor(query)
	return tx.execute(query, args...)
}

// prepareFor comes before a statement, and keeps what the writer holds in memory in step with it.
func (tx *Tx) prepareFor(query string) {
	if tx.writer != nil && tx.err == nil {
		tx.writeDeferredFor(query)
		tx.writer.memo.forgetFor(query)
	}
}

// execute is change for a caller that sees to the memo and to what is deferred by itself.
func (tx *Tx) execute(query string, args ...any) (changed int64) {
	if tx.err != nil {
		return 0
	}
	ctx, cancel := tx.store.engine.statementContext()
	defer cancel()
	result, err := tx.session.ExecContext(ctx, query, storable(args)...)
	if err == nil {
		changed, err = result.RowsAffected()
	}
	tx.fail(err)
	return changed
}

// storable replaces what PostgreSQL refuses in a text. Otherwise one message with
// a NUL in its id would fail, and be delivered again, for ever.
func storable(args []any) []any {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			if valid := wording.Valid(text); valid != text {
				args[i] = valid
			}
		}
	}
	return args
}

// Each scans every row of a query into the targets and calls visit.
func (tx *Tx) Each(targets []any, visit func(), query string, args ...any) {
	tx.eachWhile(targets, func() bool {
		visit()
		return true
	}, query, args...)
}

// eachWhile is Each, but ends when visit returns false.
func (tx *Tx) eachWhile(targets []any, visit func() bool, query string, args ...any) {
	tx.prepareFor(query)
	if tx.err != nil {
		return
	}
	ctx, cancel := tx.store.engine.statementContext()
	defer cancel()
	rows, err := tx.session.QueryContext(ctx, query, storable(args)...)
	if err != nil {
		tx.fail(err)
		return
	}
	defer rows.Close()
	for tx.err == nil && rows.Next() {
		tx.fail(rows.Scan(targets...))
		if tx.err != nil || !visit() {
			break
		}
	}
	tx.fail(rows.Err())
}

// One scans a query's only row, and reports whether there is one.
func (tx *Tx) One(targets []any, query string, args ...any) (found bool) {
	tx.Each(targets, func() { found = true }, query, args...)
	return found
}

func (tx *Tx) exists(query string, args ...any) bool {
	return tx.One([]any{new(int)}, query+" LIMIT 1", args...)
}

// Number returns the one number that a query gives.
func (tx *Tx) Number(query string, args ...any) (n int64) {
	tx.One([]any{&n}, query, args...)
	return n
}

// Micros rounds up, so that a timer never fires early. The zero time is NULL.
func Micros(at time.Time) any {
	if at.IsZero() {
		return nil
	}
	return at.Add(time.Microsecond - 1).UnixMicro()
}

// Time returns a target for a column that Micros wrote.
func Time(into *time.Time) sql.Scanner { return timeColumn{into} }

type timeColumn struct{ into *time.Time }

func (c timeColumn) Scan(column any) error {
	*c.into = time.Time{}
	if value, ok := column.(int64); ok {
		*c.into = time.UnixMicro(value).UTC()
	}
	return nil
}
