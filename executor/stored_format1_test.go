package executor_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func sqlOf(t *testing.T, place store.Place) *sql.DB {
	driver, address := "pgx", place.Database
	if address == "" {
		driver, address = "sqlite", filepath.Join(store.DataDir(place.Workspace), "agora.db")
	}
	db, err := sql.Open(driver, address)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

func formatOf(t *testing.T, place store.Place) (format int64) {
	check(t, sqlOf(t, place).QueryRow(`SELECT MAX(version_id) FROM goose_db_version`).Scan(&format))
	return format
}

// format1 returns a copy of the stored workspace. With a URL, its rows are in that PostgreSQL database.
func format1(t *testing.T, database string) (worktest.Workspace, store.Place) {
	w := worktest.New(t, nil)
	check(t, os.CopyFS(w.Dir, os.DirFS(filepath.Join("testdata", "stored", "format1"))))
	place := store.Place{Workspace: w.Dir, Database: database}
	if database == "" {
		return w, place
	}
	script, err := os.ReadFile("../internal/store/migrations/0001_market.sql")
	check(t, err)
	from, to := sqlOf(t, store.Place{Workspace: w.Dir}), sqlOf(t, place)
	_, err = to.Exec(strings.ReplaceAll(string(script), " TEXT ", ` TEXT COLLATE "C" `) + `
		CREATE TABLE goose_db_version (id SERIAL PRIMARY KEY, version_id BIGINT, is_applied BOOLEAN, tstamp TIMESTAMP DEFAULT now());
		INSERT INTO goose_db_version (version_id, is_applied) VALUES (0, TRUE), (1, TRUE)`)
	check(t, err)
	var tables string
	check(t, from.QueryRow(`SELECT group_concat(name) FROM sqlite_schema
		WHERE type = 'table' AND name NOT IN ('goose_db_version', 'sqlite_sequence')`).Scan(&tables))
	for table := range strings.SplitSeq(tables, ",") {
		// The rows travel as JSON, in which PostgreSQL takes bytes as hex.
		var fields, rows string
		check(t, from.QueryRow(`SELECT group_concat(quote(name) || ', ' ||
			IIF(type = 'BYTEA', '''\x'' || hex(' || name || ')', name)) FROM pragma_table_info($1)`, table).Scan(&fields))
		check(t, from.QueryRow(`SELECT json_group_array(json_object(`+fields+`)) FROM `+table).Scan(&rows))
		_, err = to.Exec(fmt.Sprintf(`INSERT INTO %s SELECT * FROM json_populate_recordset(NULL::%[1]s, $1::text::json)`,
			table), rows)
		check(t, err)
	}
	return w, place
}

func onBothDatabases(t *testing.T, test func(t *testing.T, database func() string)) {
	t.Run("SQLite", func(t *testing.T) { test(t, func() string { return "" }) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, pgtest.Start(t).NewDatabase) })
}

func TestAnApprovalOfFormat1EndsInEveryWay(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, database func() string) {
		for status, want := range map[agora.ApprovalStatus]string{
			agora.Approved: "success finished 19.50", agora.Refused: "failure finished 9.50",
			agora.Expired: "failure finished 9.50",
		} {
			w, place := format1(t, database())
			if status == agora.Expired {
				db := sqlOf(t, place)
				var body string
				check(t, db.QueryRow(`SELECT body FROM approvals`).Scan(&body))
				// The stored approval lasts for a century.
				_, err := db.Exec(`UPDATE approvals SET body = $1`, strings.ReplaceAll(body, `"expires":"21`, `"expires":"19`))
				check(t, err)
			}
			m := openWith(t, w, executor.Options{Database: place.Database})
			if status != agora.Expired {
				m.decide(status == agora.Approved)
			}
			m.eventually(func(e executor.Event) bool { return e.Approval != nil && e.Approval.Status == status })
			expect(t, m.eventuallyFinished(), want)
			check(t, m.Close())
			equal(t, "faults", violationsOf(t, place), "[]")
			aside, _ := filepath.Glob(m.path() + ".*")
			equal(t, "files set aside", len(aside), 0)
		}
	})
}

func TestOnlyAServerMigratesFormat1(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, database func() string) {
		_, place := format1(t, database())
		keeper, err := access.Open(t.Context(), place, "")
		check(t, err)
		_, err = keeper.Create(t.Context(), access.Viewer, "", "")
		check(t, err)
		_, err = keeper.List(t.Context())
		check(t, err)
		_, err = keeper.Create(t.Context(), access.Owner, "heraklion", "Ralph")
		contains(t, fmt.Sprint(err), "start this version's server")
		check(t, keeper.Close())
		backup := store.Place{Workspace: t.TempDir()}
		_, err = store.Backup(t.Context(), place, backup.Workspace)
		check(t, err)
		for _, read := range []store.Place{place, backup} {
			s, err := store.OpenToRead(t.Context(), read)
			check(t, err)
			report, err := audit.Run(t.Context(), s)
			equal(t, "the audit", fmt.Sprint(report, err), "{[{heraklion 1 1 2.00 1 0 <nil>}] []} <nil>")
			check(t, s.Close())
			equal(t, "the format", formatOf(t, read), 1)
		}
	})
}

func TestPostgreSQLIsNotMigratedUnderARunningServer(t *testing.T) {
	_, place := format1(t, pgtest.Start(t).NewDatabase())
	older, err := pgx.Connect(t.Context(), place.Database)
	check(t, err)
	defer older.Close(t.Context())
	_, err = older.Exec(t.Context(), "LISTEN agora")
	check(t, err)
	_, err = executor.Open(t.Context(), place.Workspace, executor.Options{Database: place.Database, Lease: time.Second})
	contains(t, fmt.Sprint(err), "stop every server")
	equal(t, "the format", formatOf(t, place), 1)
}
