package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	modernc "modernc.org/sqlite"
)

const (
	databaseFile = "agora.db"
	lockRetry    = 10 * time.Millisecond
)

// sqlite has one writer. It keeps its connections, with their prepared statements.
type sqlite struct {
	db   *sql.DB
	conn *preparedConn
	// dataVersion is what conn last saw of a number that changes whenever another connection commits.
	dataVersion int64
	// reading has a value for each read under way, and idle is a stack, so that the warmest is used.
	reading chan struct{}
	mu      sync.Mutex
	idle    []*preparedConn
}

func (s *Store) connectSQLite(ctx context.Context) error {
	workspace := s.testbed.databaseWorkspace(s.Workspace)
	path, err := filepath.Abs(filepath.Join(DataDir(workspace), databaseFile))
	if err != nil {
		return err
	}
	if s.opening.readOnly {
		err = s.openSQLite(ctx, path, readSettings(path))
	} else {
		err = s.createSQLite(ctx, workspace, path)
	}
	if err != nil {
		return fmt.Errorf("opening the database %s: %w", path, err)
	}
	return nil
}

func (s *Store) createSQLite(ctx context.Context, workspace, path string) error {
	dir, err := makeDataDir(workspace)
	if err != nil {
		return err
	}
	// Two processes must not both create or migrate the database.
	opening := flock.New(filepath.Join(dir, "opening.lock"))
	if _, err := opening.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("locking it: %w", err)
	}
	defer opening.Close()
	// As durable as fsync, and what SQLite in C does where the system has it.
	_, _ = modernc.Fdatasync(true)
	return s.openSQLite(ctx, path,
		url.Values{"_pragma": {"busy_timeout(10000)", "journal_mode(WAL)", "synchronous(FULL)", "temp_store(MEMORY)"}})
}

// readSettings tell SQLite of a database that nobody has open and that lies where
// it could not keep the files which readers share.
func readSettings(path string) url.Values {
	settings := url.Values{"mode": {"rw"}, "_pragma": {"busy_timeout(10000)", "query_only(1)", "temp_store(MEMORY)"}}
	if _, err := os.Stat(path + "-wal"); err == nil {
		return settings
	}
	if trial, err := os.CreateTemp(filepath.Dir(path), "trial"); err == nil {
		_ = errors.Join(trial.Close(), os.Remove(trial.Name()))
		return settings
	}
	settings["mode"], settings["immutable"] = []string{"ro"}, []string{"1"}
	return settings
}

func (s *Store) openSQLite(ctx context.Context, path string, settings url.Values) (err error) {
	// A Windows path needs the leading slash too.
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings.Encode(),
	}
	s.db, err = sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	conn, err := openPrepared(ctx, s.db)
	if err != nil {
		return err
	}
	s.engine = &sqlite{db: s.db, conn: conn, reading: make(chan struct{}, runtime.GOMAXPROCS(0)+2)}
	return s.migrate(ctx)
}

func (e *sqlite) begin(tx *Tx, _ string) (release func()) {
	tx.session = e.conn
	tx.Exec("BEGIN IMMEDIATE")
	return func() {
		if tx.err != nil {
			_, _ = e.conn.ExecContext(context.Background(), "ROLLBACK") // SQLite may have done so already
		}
	}
}

func (e *sqlite) undisturbed(tx *Tx) bool {
	last := e.dataVersion
	e.dataVersion = tx.Number("PRAGMA data_version")
	return e.dataVersion == last
}

func (e *sqlite) snapshot(ctx context.Context, tx *Tx) (release func()) {
	select {
	case e.reading <- struct{}{}:
	case <-ctx.Done():
		tx.fail(ctx.Err())
		return func() {}
	}
	conn, err := e.reader(ctx)
	tx.fail(err)
	if err != nil {
		return func() { <-e.reading }
	}
	tx.session = conn
	tx.Exec("BEGIN")
	return func() {
		_, _ = conn.ExecContext(context.Background(), "ROLLBACK") // SQLite may have done so already
		e.mu.Lock()
		e.idle = append(e.idle, conn)
		e.mu.Unlock()
		<-e.reading
	}
}

func (e *sqlite) reader(ctx context.Context) (conn *preparedConn, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.idle) == 0 {
		return openPrepared(ctx, e.db)
	}
	conn, e.idle = e.idle[len(e.idle)-1], e.idle[:len(e.idle)-1]
	return conn, nil
}

// close waits for the reads under way.
func (e *sqlite) close() error {
	for range cap(e.reading) {
		e.reading <- struct{}{}
	}
	var errs []error
	for _, conn := range append(e.idle, e.conn) {
		errs = append(errs, conn.close())
	}
	e.idle = nil
	errs = append(errs, e.db.Close())
	// Later reads are to fail, and not to wait.
	for range cap(e.reading) {
		<-e.reading
	}
	return errors.Join(errs...)
}

func (*sqlite) lane(string) string     { return Unordered }
func (*sqlite) skipLocked() string     { return "" }
func (*sqlite) dialect() goose.Dialect { return goose.DialectSQLite3 }

// maxBatch bounds how long the first write of a batch waits for its commit.
func (*sqlite) maxBatch() int { return 64 }

func (*sqlite) statementContext() (context.Context, context.CancelFunc) {
	return context.Background(), func() {}
}
