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

func TestTheSumsOfAReceiptAreChecked(t *testing.T) {
	clean := worktest.New(t, worktest.Files{
		"fair/agents/Ann.JSON": `{"shipping": {"fee": 5}, "leadTime": "1d", "catalog": [{"item": "nut", "price": "0.035"}]}`,
		"fair/agents/Bo.JSON":  `{"budget": 20, "goals": [{"item": "nut", "quantity": 201}]}`,
	}).Dir
	e, err := executor.Open(t.Context(), clean, executor.Options{})
	must(t, err)
	_, err = e.Run(t.Context(), "Bo", "fair")
	must(t, err)
	must(t, e.Close())
	if report := run(t, clean); len(report.Violations) > 0 || report.Agoras[0].Receipts != 1 {
		t.Fatalf("before anything is planted: %v", report)
	}
	for change, says := range map[string]string{
		`'$.shipping', '4.00'`:                   "come to 11.04, and its total is 12.04",
		`'$.shipping', '13.00'`:                  "cannot be shipping",
		`'$.items[0].unitPrice', '0.03'`:         "does not give its total",
		`'$.currency', 'EUR'`:                    "is in EUR, and the ledger in USD",
		`'$.deliveryAt', '2999-01-01T00:00:00Z'`: "other prices, shipping or delivery",
	} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(clean)))
		must(t, inDatabase(`UPDATE receipts SET body = json_set(body, `+change+`)`)(dir))
		found := run(t, dir).Violations
		if !slices.ContainsFunc(found, func(f audit.Violation) bool { return strings.Contains(f.Text, says) }) {
			t.Errorf("want a violation that says %q, got %v", says, found)
		}
	}
}
