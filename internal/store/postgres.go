package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/agora/agora/agora"
)

const (
	postgresConnections = 10
	connectTimeout      = 10 * time.Second
)

// postgres has a writer for each lane, and an advisory lock orders those of all servers.
type postgres struct {
	db     *sql.DB
	config *pgx.ConnConfig
	lease  time.Duration
	// patience ends the wait for a PostgreSQL that has frozen, or vanished without closing its connections.
	patience time.Duration
}

func (s *Store) connectPostgres(ctx context.Context) error {
	config, err := parsePostgresURL(s.Database)
	if err != nil {
		return err
	}
	s.db = stdlib.OpenDB(*config, stdlib.OptionAfterConnect(insistOnSync))
	s.db.SetMaxOpenConns(postgresConnections)
	s.db.SetMaxIdleConns(postgresConnections)
	s.postgres = &postgres{s.db, config, s.Lease, max(s.Lease, DefaultLease)}
	if s.opening.readOnly {
		s.postgres.patience = time.Hour // an audit reads whole tables
	}
	s.engine = s.postgres
	err = s.SetClock(ctx)
	if err == nil {
		err = s.migratePostgres(ctx)
	}
	if err != nil {
		return fmt.Errorf("opening the database %q at %s:%d: %w", config.Database, config.Host, config.Port, err)
	}
	return nil
}

// parsePostgresURL never repeats the URL in an error, since it may hold a password.
func parsePostgresURL(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil || !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		return nil, agora.Errorf(agora.CodeInvalid,
			"the database must be a URL such as postgres://user:password@host:5432/name, "+
				"with valid settings and any /, ?, # or @ in its password percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "agora"
	}
	return config, nil
}

func insistOnSync(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx,
		`SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`)
	return err
}

// migratePostgres keeps servers that start together from all creating the tables.
func (s *Store) migratePostgres(ctx context.Context) error {
	guard, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = guard.Rollback() }()
	if _, err := guard.ExecContext(ctx, lockStatement("/migration")); err != nil {
		return err
	}
	return s.migrate(ctx)
}

// SetClock makes Now follow PostgreSQL's clock, if that is off by more than the asking can explain.
func (s *Store) SetClock(ctx context.Context) error {
	if s.postgres == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.postgres.patience)
	defer cancel()
	var theirs time.Time
	before := s.Now()
	if err := s.db.QueryRowContext(ctx, `SELECT clock_timestamp()`).Scan(&theirs); err != nil {
		return err
	}
	if after := s.Now(); theirs.After(after) {
		s.skew.Add(int64(theirs.Sub(after)))
	} else if theirs.Before(before) {
		s.skew.Add(int64(theirs.Sub(before)))
	}
	return nil
}

func lockStatement(lane string) string {
	digest := sha256.Sum256([]byte("agora/" + lane))
	return fmt.Sprintf("SELECT pg_advisory_xact_lock(%d)", binary.BigEndian.Uint64(digest[:])>>1)
}

func (e *postgres) begin(tx *Tx, lane string) (release func()) {
	// PostgreSQL ends the session of a server that stalls with a lock, and so its transaction.
	begin := fmt.Sprintf("BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = %d",
		(e.lease / 2).Milliseconds())
	if lane != Unordered {
		begin += "; " + lockStatement(lane)
	}
	return e.transact(context.Background(), tx, begin, "")
}

func (e *postgres) transact(ctx context.Context, tx *Tx, begin, end string) (release func()) {
	ctx, cancel := context.WithTimeout(ctx, e.patience)
	defer cancel()
	// After a restart of PostgreSQL every connection in the pool is dead, and that is no reason to fail.
	for attempts := postgresConnections; ; attempts-- {
		conn, err := e.db.Conn(ctx)
		tx.err = err
		if err != nil {
			return func() {}
		}
		tx.session = conn
		_, tx.err = conn.ExecContext(ctx, begin)
		if tx.err == nil || attempts == 0 || ctx.Err() != nil {
			return func() { finish(tx, conn, end) }
		}
		finish(tx, conn, end)
	}
}

func finish(tx *Tx, conn *sql.Conn, end string) {
	rest := Tx{store: tx.store, session: conn, err: tx.err}
	if end != "" {
		rest.Exec(end)
	}
	if rest.err != nil {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // closes it, which rolls back
	}
	_ = conn.Close()
}

func (*postgres) lane(lane string) string { return lane }
func (*postgres) skipLocked() string      { return " FOR UPDATE SKIP LOCKED" }
func (*postgres) dialect() goose.Dialect  { return goose.DialectPostgres }
func (*postgres) close() error            { return nil }
func (*postgres) undisturbed(*Tx) bool    { return false }

// maxBatch keeps other servers' wait for the lock short.
func (*postgres) maxBatch() int { return 24 }

func (e *postgres) snapshot(ctx context.Context, tx *Tx) (release func()) {
	return e.transact(ctx, tx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", "ROLLBACK")
}

func (e *postgres) statementContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), e.patience)
}
