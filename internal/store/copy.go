package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strings"
)

// CopyTo copies one snapshot of all data into an empty database of either kind, all or nothing.
func (s *Store) CopyTo(ctx context.Context, target *Store) error {
	if target.format != s.format {
		return fmt.Errorf("the database to be filled is not empty: an older version made it, in format %d", target.format)
	}
	return s.copyTables(ctx, target, copiedTables())
}

func (s *Store) copyTables(ctx context.Context, target *Store, names []string) error {
	return s.Read(ctx, func(from *Tx) error {
		return target.Write(ctx, Unordered, func(to *Tx) error {
			for _, table := range names {
				if to.exists(`SELECT 1 FROM ` + table) {
					return fmt.Errorf("the database to be filled is not empty: it has %s", table)
				}
				if err := copyTable(ctx, from, to, table); err != nil {
					return fmt.Errorf("copying the %s: %w", table, err)
				}
			}
			return nil
		})
	})
}

func copyTable(ctx context.Context, from, to *Tx, table string) error {
	rows, err := from.session.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	var names, places []string
	var targets []any
	for i, column := range columns {
		names, places, targets = append(names, column.Name()), append(places, fmt.Sprint("$", i+1)),
			append(targets, targetFor(column))
	}
	insert := fmt.Sprintf(`INSERT INTO %s (%s) VALUES (%s)`, table, strings.Join(names, ", "), strings.Join(places, ", "))
	for !to.Failed() && rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		values := make([]any, len(targets))
		for i, target := range targets {
			values[i], _ = target.(driver.Valuer).Value() // these types have no errors
		}
		to.Exec(insert, values...)
	}
	return rows.Err()
}

// targetFor gives a column the same Go type from either driver.
func targetFor(column *sql.ColumnType) any {
	switch column.DatabaseTypeName() {
	case "BOOL", "BOOLEAN":
		return new(sql.NullBool)
	case "INT8", "BIGINT":
		return new(sql.NullInt64)
	case "BYTEA":
		return new(sql.Null[[]byte])
	}
	return new(sql.NullString)
}
