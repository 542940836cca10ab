package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
)

// migrations are numbered from 1, in the order of their names. The last number is the data's format.
//
//go:embed migrations/*.sql
var migrations embed.FS

// conversions hold, by format, what a migration does to its data after its SQL, in the same transaction.
var conversions = map[int]func(context.Context, *sql.Tx) error{2: moveApprovals}

func (s *Store) migrate(ctx context.Context) error {
	steps, err := migrationsFor(s.engine.dialect())
	if err != nil {
		return err
	}
	if s.readOnly {
		return s.checkFormat(ctx, int64(len(steps)))
	}
	provider, err := goose.NewProvider(s.engine.dialect(), s.db, nil, goose.WithGoMigrations(steps...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	switch {
	case err != nil || stored == known:
		return err
	case stored > known:
		return tooNew(stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

func tooNew(stored, known int64) error {
	return fmt.Errorf("it has format %d, and this version knows formats up to %d: use a newer agora-server", stored, known)
}

func (s *Store) checkFormat(ctx context.Context, known int64) error {
	var stored int64
	switch err := s.db.QueryRowContext(ctx, `SELECT MAX(version_id) FROM `+goose.DefaultTablename).Scan(&stored); {
	case err != nil:
		return fmt.Errorf("it holds no data of Agora that can be read: %w", err)
	case stored > known:
		return tooNew(stored, known)
	case stored < known:
		return fmt.Errorf("it has format %d, and is not migrated just to be read: use the version that wrote it, or let `serve` bring it to format %d", stored, known)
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
		steps = append(steps, goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, script)
			if convert := conversions[i+1]; err == nil && convert != nil {
				err = convert(ctx, tx)
			}
			return err
		}}, nil))
	}
	return steps, err
}
