package store

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
)

// SQLite compiles a bound LIMIT or OFFSET into its statement, and so compiles that again for each run.
// It leaves a sum alone.
var boundLimit = regexp.MustCompile(`\b(LIMIT|OFFSET) \$\d+`)

// preparedConn is a connection that prepares each statement once.
type preparedConn struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func openPrepared(ctx context.Context, db *sql.DB) (*preparedConn, error) {
	conn, err := db.Conn(ctx)
	return &preparedConn{conn, map[string]*sql.Stmt{}}, err
}

func (c *preparedConn) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	statement, err := c.conn.PrepareContext(ctx, boundLimit.ReplaceAllString(query, "$0 + 0"))
	if err == nil {
		c.statements[query] = statement
	}
	return statement, err
}

func (c *preparedConn) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := c.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (c *preparedConn) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := c.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (c *preparedConn) close() error {
	var errs []error
	for _, statement := range c.statements {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, c.conn.Close())...)
}
