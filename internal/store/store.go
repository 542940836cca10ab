// Package store keeps all of a workspace's data: the database, which decides,
// and the conversation files, which copy it. The SQL is written once, for SQLite
// and PostgreSQL.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
)

// DefaultLease is how long a server that shares a database may be silent before others take its work.
const DefaultLease = 20 * time.Second

// ProbeTimeout is how long a look at the server's health waits for the database.
const ProbeTimeout = 5 * time.Second

// Lanes besides those that an agora's id names. The writes of a lane run one at a
// time on all servers together, but for those of Unordered.
const (
	Unordered = ""
	TokenLane = "/tokens"
)

// Place says where data is kept.
type Place struct {
	// Workspace is the folder of the conversation files.
	Workspace string
	// Database is a PostgreSQL URL, or empty for SQLite in the workspace.
	Database string
	// Lease is zero for DefaultLease.
	Lease time.Duration
}

// database is what differs between SQLite and PostgreSQL.
type database interface {
	// lane returns the lane whose writer takes another's writes.
	lane(string) string
	maxBatch() int
	// begin gives tx a session in a transaction that has the lane to itself.
	// release is called after the commit, also one that failed.
	begin(tx *Tx, lane string) (release func())
	// undisturbed follows begin, and reports whether nobody else can have written since the lane's last transaction.
	undisturbed(tx *Tx) bool
	// snapshot gives tx a session that only reads.
	snapshot(ctx context.Context, tx *Tx) (release func())
	statementContext() (context.Context, context.CancelFunc)
	// skipLocked ends a SELECT of rows that are about to be leased.
	skipLocked() string
	dialect() goose.Dialect
	close() error
}

// Store is an open database.
type Store struct {
	Place
	// ID tells this opening of the database from all others.
	ID string

	db       *sql.DB
	engine   database
	postgres *postgres // nil for SQLite
	claim    *claim    // nil for a guest
	opening  opening
	// format is that of the data, which is older than Format only for a guest or a source of a copy.
	format   int64
	original *original // nil unless this is a copy of older data
	testbed  *Testbed
	warm     warm
	// currencies holds what Jobs.TakeOnlyIn was told, by agora id.
	currencies sync.Map

	mu      sync.Mutex
	writers map[string]*writer
	running sync.WaitGroup
	open    context.Context
	stop    context.CancelFunc

	waiting atomic.Int64
	failing atomic.Bool
	skew    atomic.Int64 // the database's clock less this machine's
}

// Open opens a database for a server, and creates or migrates it as needed. One
// process at a time can have SQLite so.
func Open(ctx context.Context, place Place) (*Store, error) {
	var claimed *claim
	if place.Database == "" && !testbedOf(ctx).shared() {
		var err error
		claimed, err = claimWorkspace(place.Workspace)
		if err != nil {
			return nil, err
		}
	}
	s, err := open(ctx, place, opening{format: Format(), upgrade: true})
	if err != nil {
		return nil, errors.Join(err, claimed.release())
	}
	s.claim = claimed
	return s, nil
}

// OpenAsGuest is Open beside a server. The caller must not write to an agora's books that it has.
// The server may be of an older version, so its data keeps its format: use only the tokens and AgentRecords then.
func OpenAsGuest(ctx context.Context, place Place) (*Store, error) {
	return open(ctx, place, opening{format: Format()})
}

// opening says what may be done to a database as it is opened.
type opening struct {
	readOnly bool
	// format is what a new database gets, and with upgrade also an older one.
	format  int64
	upgrade bool
}

func open(ctx context.Context, place Place, how opening) (_ *Store, err error) {
	if place.Lease == 0 {
		place.Lease = DefaultLease
	}
	s := &Store{Place: place, ID: rand.Text(), opening: how, testbed: testbedOf(ctx), writers: map[string]*writer{}}
	s.open, s.stop = context.WithCancel(context.Background())
	if place.Database == "" {
		err = s.connectSQLite(ctx)
	} else {
		err = s.connectPostgres(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Shared reports whether other servers may write to the database too.
func (s *Store) Shared() bool { return s.postgres != nil || s.testbed.shared() }

// Now returns the time by the database's clock, on which all servers agree.
func (s *Store) Now() time.Time { return time.Now().Add(s.clockSkew()).Round(0) }

// Until returns how long it is to a time by the database's clock.
func (s *Store) Until(at time.Time) time.Duration { return at.Sub(s.Now()) }

func (s *Store) clockSkew() time.Duration {
	if s.testbed != nil {
		return s.testbed.Skew()
	}
	return time.Duration(s.skew.Load())
}

// Close commits the writes that are waiting and releases the workspace.
func (s *Store) Close() error {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.running.Wait()
	var errs []error
	if s.engine != nil {
		errs = append(errs, s.engine.close())
	}
	if s.db != nil {
		errs = append(errs, s.db.Close())
	}
	return errors.Join(append(errs, s.claim.release(), s.original.close())...)
}

// Read runs a function on one consistent snapshot.
func (s *Store) Read(ctx context.Context, read func(*Tx) error) error {
	if err := cmp.Or(ctx.Err(), s.testbed.beforeRead()); err != nil {
		return err
	}
	tx := &Tx{store: s}
	defer s.engine.snapshot(ctx, tx)()
	if tx.Failed() {
		return cmp.Or(ctx.Err(), tx.outcome(nil))
	}
	return tx.outcome(read(tx))
}

// Write runs a function in a transaction, and returns once that is on disk. If
// the function fails, nothing of it is stored. It must not wait for anything.
func (s *Store) Write(ctx context.Context, lane string, write func(*Tx) error) error {
	return s.WriteFor(ctx, Share{Lane: lane}, write)
}

// WriteFor is like Write, and waits for the turn of an agent within its lane.
func (s *Store) WriteFor(ctx context.Context, share Share, write func(*Tx) error) error {
	if err := s.testbed.beforeWrite(ctx); err != nil {
		return err
	}
	return s.writer(share.Lane).submit(ctx, share, write)
}

// Waiting returns how many writes are not yet committed.
func (s *Store) Waiting() int64 { return s.waiting.Load() }

// Ready returns nil if the database takes writes. After a failure it tries a real one.
func (s *Store) Ready(ctx context.Context) error {
	// A write that has begun cannot be left, and a probe must answer.
	outcome := make(chan error, 1)
	ctx, cancel := context.WithTimeout(ctx, ProbeTimeout)
	defer cancel()
	go func() { outcome <- s.Write(ctx, Unordered, s.probe) }()
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return fmt.Errorf("%w: it has not answered in %s", ErrFailed, ProbeTimeout)
	}
}

func (s *Store) probe(tx *Tx) error {
	if s.failing.Load() {
		tx.Exec(`INSERT INTO probe (id, at) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET at = excluded.at`, Micros(s.Now()))
		tx.OnCommit(func() { s.failing.Store(false) })
	}
	return nil
}
