package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
)

// migrations are numbered from 1, in the order of their names. The last number is the data's format.
//
//go:embed migrations/*.sql
var migrations embed.FS

// conversions hold, by format, what a migration does to its data after its SQL, in the same transaction.
var conversions = map[int]func(context.Context, *sql.Tx) error{2: moveApprovals, 9: indexHistory}

// Format returns the format that this version writes.
func Format() int64 {
	files, _ := migrations.ReadDir("migrations") // it is embedded
	return int64(len(files))
}

func (s *Store) migrate(ctx context.Context) error {
	if s.opening.readOnly {
		return s.readFormat(ctx)
	}
	steps, err := migrationsFor(s.engine.dialect())
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(s.engine.dialect(), s.db, nil, goose.WithGoMigrations(steps...),
		goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	s.format = stored
	switch {
	case err != nil:
		return err
	case stored > known:
		return tooNew(stored, known)
	case stored >= s.opening.format || stored > 0 && !s.opening.upgrade:
		return nil
	case stored > 0:
		if err := s.checkNoServerRuns(ctx); err != nil {
			return err
		}
	}
	s.format = s.opening.format
	_, err = provider.UpTo(ctx, s.format)
	return err
}

// checkNoServerRuns finds the servers on PostgreSQL by the connection on which each listens for the others.
// On SQLite, the claim on the workspace has shown that there is none.
func (s *Store) checkNoServerRuns(ctx context.Context) error {
	if s.postgres == nil {
		return nil
	}
	var servers int
	const query = `SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND query = $1`
	if err := s.db.QueryRowContext(ctx, query, "LISTEN "+channel).Scan(&servers); err != nil || servers == 0 {
		return err
	}
	return fmt.Errorf("it has format %d, and an older version is serving it: stop every server before you start this one",
		s.format)
}

func tooNew(stored, known int64) error {
	return fmt.Errorf("it has format %d, and this version knows formats up to %d: use a newer agora-server", stored, known)
}

func (s *Store) readFormat(ctx context.Context) error {
	err := s.db.QueryRowContext(ctx, `SELECT MAX(version_id) FROM `+goose.DefaultTablename).Scan(&s.format)
	switch {
	case err != nil:
		return fmt.Errorf("it holds no data of Agora that can be read: %w", err)
	case s.format == 0:
		return errors.New("it holds no data of Agora yet")
	case s.format > Format():
		return tooNew(s.format, Format())
	}
	return nil
}

func migrationsFor(dialect goose.Dialect) (steps []*goose.Migration, err error) {
	files, err := migrations.ReadDir("migrations")
	for i, file := range files {
		data, err := migrations.ReadFile("migrations/" + file.Name())
		if err != nil {
			return nil, err
		}
		script := string(data)
		if dialect == goose.DialectPostgres {
			script = strings.ReplaceAll(script, " TEXT ", ` TEXT COLLATE "C" `)
		}
		steps = append(steps,
			goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
				_, err := tx.ExecContext(ctx, script)
				if convert := conversions[i+1]; err == nil && convert != nil {
					err = convert(ctx, tx)
				}
				return err
			}}, nil))
	}
	return steps, err
}
