package audit_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// traded returns a stopped market in which Xenos has three receipts, the second of them
// approved as a1, and Ann's purchase is held as a2.
func traded(t *testing.T) string {
	w := worktest.Heraklion(t).Set("heraklion/agents/Xenos.JSON", `{"approval": "$total > 9"}`).With(worktest.Files{
		"heraklion/agents/Ann.JSON": `{"budget": 5, "goals": ["red bull"], "approval": "$total > 1"}`,
	})
	e, err := executor.Open(t.Context(), w.Dir, executor.Options{})
	must(t, err)
	untilHeld := func(name string) {
		for summary := (executor.Summary{}); summary.Held == nil; {
			summary, err = e.Conversation(t.Context(), name, "heraklion")
			must(t, err)
		}
	}
	untilHeld("Xenos")
	_, err = e.Decide(t.Context(), "heraklion", "a1", true)
	must(t, err)
	_, err = e.Run(t.Context(), "Xenos", "heraklion")
	must(t, err)
	untilHeld("Ann")
	must(t, e.Close())
	return w.Dir
}

func run(t *testing.T, dir string) audit.Report {
	t.Helper()
	s, err := store.OpenToRead(t.Context(), store.Place{Workspace: dir})
	must(t, err)
	report, err := audit.Run(t.Context(), s)
	must(t, errors.Join(err, s.Close()))
	return report
}

func fileOf(dir, name string) string {
	return filepath.Join(dir, "conversations", "heraklion", name+".JSON")
}

func inDatabase(statements string) func(dir string) error {
	return func(dir string) error {
		db, err := sql.Open("sqlite", filepath.Join(store.DataDir(dir), "agora.db"))
		if err == nil {
			_, err = db.Exec(statements)
		}
		return errors.Join(err, db.Close())
	}
}

func inFile(old, planted string) func(dir string) error {
	return func(dir string) error {
		data, err := os.ReadFile(fileOf(dir, "Xenos"))
		return errors.Join(err,
			os.WriteFile(fileOf(dir, "Xenos"), []byte(strings.Replace(string(data), old, planted, 1)), 0o600))
	}
}

func TestEachPlantedViolationIsFound(t *testing.T) {
	clean := traded(t)
	if report := run(t, clean); len(report.Violations) > 0 ||
		fmt.Sprint(report.Agoras) != "[{heraklion 2 3 19.50 2 0 <nil>}]" {
		t.Fatalf("before anything is planted: %v", report)
	}
	for _, violation := range []struct {
		kind  audit.Kind
		says  string
		plant func(dir string) error
	}{
		{
			audit.Money, "shows 19.49 spent, and its receipts 19.50",
			inDatabase(`UPDATE accounts SET spent = spent - 1 WHERE mission = 1`),
		},
		{audit.Money, "receipt before r3 is missing", inDatabase(`DELETE FROM receipts WHERE seq = 2`)},
		{audit.Money, "from no account", inDatabase(`DELETE FROM accounts WHERE mission = 1`)},
		{audit.Money, "was booked as 0.01", inDatabase(`UPDATE receipts SET total = 1 WHERE seq = 1`)},
		{
			audit.Money, "shows 1.00 spent, and the ledger 19.50",
			inDatabase(`UPDATE conversations SET body = json_set(body, '$.spent', '1.00') WHERE agent = 'xenos'`),
		},
		{
			audit.Money, "other receipts than the ledger",
			inDatabase(`UPDATE conversations SET body = json_insert(body, '$.receipts[#]', json('{"id": "r9", ` +
				`"total": "0.00"}')) WHERE agent = 'ann'`),
		},
		{audit.Money, "receipt r1 has the amount 200, which is in another currency than the ledger's USD",
			inDatabase(`UPDATE receipts SET body = json_set(body, '$.total', '200') WHERE seq = 1`)},
		{
			audit.Money, "a2 has the amount 2.50, which is in another currency",
			inDatabase(`UPDATE agoras SET currency = 'JPY'`),
		},
		{
			audit.Money, "Ann has the amount 0.00, which is in another currency",
			inDatabase(`UPDATE agoras SET currency = 'JPY'`),
		},
		{audit.Budget, "19.50 of a budget of 19.00", inDatabase(`UPDATE accounts SET budget = 1900 WHERE mission = 1`)},
		{
			audit.Budget, "its mandate allows 1.00",
			inDatabase(`UPDATE conversations SET body = json_set(body, '$.mandate.budget', '1.00') WHERE agent = 'ann'`),
		},
		{audit.Stock, "shows 5 of", inDatabase(`UPDATE stock SET sold = 5 WHERE seller = 'moe'`)},
		{audit.Stock, "sold 3 of", inDatabase(`UPDATE receipts SET draws = json_set(draws, '$[0].supply', 2) WHERE seq = 3`)},
		{audit.Stock, "is in no stock", inDatabase(`DELETE FROM stock WHERE seller = 'moe'`)},
		{audit.Stock, "other quantities", inDatabase(`UPDATE receipts SET draws = '[]' WHERE seq = 1`)},
		{
			audit.Offer, "paid twice, by r3 and r4",
			inDatabase(`INSERT INTO receipts (agora, seq, offer, mission, total, body, draws) SELECT agora, 4, 'other', ` +
				`mission, total, json_set(body, '$.id', 'r4'), draws FROM receipts WHERE seq = 3`),
		},
		{
			audit.Offer, "was for 9.99",
			inDatabase(`UPDATE offers SET body = json_set(body, '$.total', '9.99') WHERE status = 'bought'`),
		},
		{audit.Offer, "but is open", inDatabase(`UPDATE offers SET status = 'open' WHERE status = 'bought'`)},
		{audit.Offer, "another buyer", inDatabase(`UPDATE offers SET mission = 7 WHERE status = 'bought'`)},
		{audit.Offer, "has no receipt", inDatabase(`DELETE FROM receipts WHERE seq = 3`)},
		{audit.Hold, "is approved, and its hold is void", inDatabase(`UPDATE holds SET status = 'void' WHERE id = 'a1'`)},
		{audit.Hold, "has no hold", inDatabase(`DELETE FROM holds WHERE id = 'a1'`)},
		{
			audit.Hold, "another purchase than its hold",
			inDatabase(`UPDATE processes SET body = json_set(body, '$.approval.total', '0.01')`),
		},
		{audit.Money, "and its refunds for 9.00", inDatabase(`INSERT INTO refunds VALUES ('heraklion', 1, 1, 900, 0)`)},
		{audit.Hold, "a2 is for another purchase",
			inDatabase(`UPDATE processes SET body = json_set(body, '$.approval.offers', json_array(
			json_object('offerId', body ->> '$.approval.offerId', 'total', body ->> '$.approval.total'),
			json_object('offerId', 'o999', 'total', '0.00'))) WHERE id = 'a2'`)},
		{audit.Damage, "approval a2 cannot be read", inDatabase(`UPDATE processes SET body = '{' WHERE id = 'a2'`)},
		{
			audit.Hold, `is void, and its offer`,
			inDatabase(`UPDATE processes SET body = json_set(body, '$.approval.status', 'void') WHERE id = 'a1'`),
		},
		{
			audit.Hold, "held twice",
			inDatabase(`INSERT INTO holds SELECT agora, kind, 'a3', status, legs FROM holds WHERE id = 'a1'`),
		},
		{audit.Hold, "shows 0.00 held", inDatabase(`UPDATE accounts SET held = 0`)},
		{audit.Hold, "no approval is pending", inDatabase(`DELETE FROM processes WHERE id = 'a2'`)},
		{audit.Hold, "conversation that is gone", inDatabase(`DELETE FROM conversations WHERE agent = 'ann'`)},
		{
			audit.Success, "meet 0 of 1 goals",
			inDatabase(`UPDATE conversations SET body = json_set(body, '$.state', 'success') WHERE agent = 'ann'`),
		},
		{
			audit.Damage, "conversation of xenos is damaged",
			inDatabase(`UPDATE conversations SET body = '{' WHERE agent = 'xenos'`),
		},
		{audit.Damage, "entries, and", inDatabase(`DELETE FROM entries WHERE seq = (SELECT MIN(seq) FROM entries)`)},
		{audit.Damage, "r1 cannot be read", inDatabase(`UPDATE receipts SET body = 'x' WHERE seq = 1`)},
		{audit.Damage, "table events has rows", inDatabase(`UPDATE events SET body = body || '{'`)},
		{audit.Damage, "flow of Xenos's", inDatabase(`DELETE FROM flows`)},
		{audit.File, "no record of", inDatabase(`DELETE FROM agoras; DELETE FROM conversations`)},
		{audit.File, "differs from the database", inFile(`"spent": "19.50"`, `"spent": "0.00"`)},
		{audit.File, "differs from the database", inFile(`"revision": `, `"revision": -`)},
		{audit.File, "Xenos cannot be read", func(dir string) error { return os.Remove(fileOf(dir, "Xenos")) }},
		{audit.File, "no record of", func(dir string) error { return os.WriteFile(fileOf(dir, "Zoe"), []byte("{}"), 0o600) }},
	} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(clean)))
		must(t, violation.plant(dir))
		found := run(t, dir).Violations
		if !slices.ContainsFunc(found, func(f audit.Violation) bool {
			return f.Kind == violation.kind && strings.Contains(f.Text, violation.says)
		}) {
			t.Errorf("want a violation of %s that says %q, got %v", violation.kind, violation.says, found)
		}
	}
}

func TestBesideAServerAFileMayBeBehindButNotWrong(t *testing.T) {
	dir := traded(t)
	server, err := store.Open(t.Context(), store.Place{Workspace: dir})
	must(t, err)
	defer server.Close()
	must(t, os.Remove(fileOf(dir, "Ann")))
	if report := run(t, dir); len(report.Violations) > 0 || report.Agoras[0].FilesBehind != 1 {
		t.Errorf("with a file yet to be written: %v", report)
	}
	must(t, inFile(`"spent": "19.50"`, `"spent": "0.00"`)(dir))
	if report := run(t, dir); len(report.Violations) != 1 {
		t.Errorf("with an edited file: %v", report)
	}
}

func TestTheTotalOfALedgerIsExactBeyondAnInt64(t *testing.T) {
	const want = "200000000000000019.50"
	dir := traded(t)
	// 20,000 sales of the largest amount are 200.00 short of a round sum, which the last one adds.
	must(t, inDatabase(`WITH RECURSIVE sale (seq) AS (SELECT 4 UNION ALL SELECT seq + 1 FROM sale WHERE seq < 20004)
		INSERT INTO receipts (agora, seq, offer, mission, total, body, draws) SELECT 'heraklion', seq, 'x' || seq, 9, IIF(seq = 4, 20000, 999999999999999),
			json_object('total', IIF(seq = 4, '200.00', '9999999999999.99')), '[]' FROM sale`)(dir))
	if paid := run(t, dir).Agoras[0].Paid; paid.String() != want {
		t.Errorf("the audit has %s, want %s", paid, want)
	}
	e, err := executor.Open(t.Context(), dir, executor.Options{})
	must(t, err)
	activity, err := e.Activity(t.Context(), "heraklion")
	must(t, errors.Join(err, e.Close()))
	if activity.Turnover.String() != want || activity.Sales != 20004 {
		t.Errorf("the activity has %d sales for %s, want %s", activity.Sales, activity.Turnover, want)
	}
}
