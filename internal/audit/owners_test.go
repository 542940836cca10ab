package audit_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/testing/worktest"
)

// limited returns a stopped market in which Ralph's buyers have paid 30 twice, and hold 30 more, of 100 a week.
func limited(t *testing.T) string {
	const buyer = `{"owner": "Ralph", "budget": 50, "goals": ["lamp"], "haggle": false, "approval": `
	w := worktest.New(t, worktest.Files{
		"fair/agora.JSON":      `{"clock": {"start": "2024-05-22"}, "owners": {"Ralph": {"limit": 100, "per": "week"}}}`,
		"fair/agents/Lux.JSON": `{"catalog": [{"item": "lamp", "price": 30}]}`,
		"fair/agents/Ann.JSON": buyer + `false}`,
		"fair/agents/Bo.JSON":  buyer + `false}`,
		"fair/agents/Cy.JSON":  buyer + `true}`,
	})
	e, err := executor.Open(t.Context(), w.Dir, executor.Options{})
	must(t, err)
	_, err = e.RunAll(t.Context(), "fair")
	must(t, err)
	must(t, e.Close())
	return w.Dir
}

func TestEachPlantedViolationOfALimitIsFound(t *testing.T) {
	clean := limited(t)
	if report := run(t, clean); len(report.Violations) > 0 || report.Agoras[0].Receipts != 2 {
		t.Fatalf("before anything is planted: %v", report)
	}
	const lowerPaid = `UPDATE receipts SET allowance = json_set(allowance, '$.limit', `
	for says, statements := range map[string]string{
		"shows 0.00 spent in its period, and the receipts 60.00":  `UPDATE owner_accounts SET spent = 0`,
		"shows 60.00 spent in its period, and the receipts 0.00":  `UPDATE owner_accounts SET period_end = period_start + 1`,
		"shows 60.00 spent in its period, and the receipts 55.00": `INSERT INTO refunds VALUES ('fair', 1, 1, 500, 0)`,
		"shows 0.00 held, and the pending holds 30.00":            `UPDATE owner_accounts SET held = 0`,
		"has purchases, and no account":                           `DELETE FROM owner_accounts`,
		`r1 is filed under the owner "", and was bought for`:      `UPDATE receipts SET owner = '' WHERE seq = 1`,
		"another buyer, seller or time":                           `UPDATE receipts SET at = at + 1`,
		"in the week of 2024-05-20, of a limit of 59.99":          lowerPaid + `'59.99')`,
		"spent or hold 90.00 in the week of 2024-05-20, of a limit of 89.99": lowerPaid + `'89.99');
			UPDATE holds SET legs = json_set(legs, '$[0].Allowance.limit', '89.99')`,
	} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(clean)))
		must(t, inDatabase(statements)(dir))
		found := run(t, dir).Violations
		if !slices.ContainsFunc(found, func(f audit.Violation) bool { return strings.Contains(f.Text, says) }) {
			t.Errorf("want a violation that says %q, got %v", says, found)
		}
	}
}
