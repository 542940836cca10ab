package audit_test

import (
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAReputationThatTheOrdersDoNotGiveIsFound(t *testing.T) {
	for _, planted := range []string{
		`UPDATE reputations SET good = good * 2 WHERE seller = 'moe'`,
		`DELETE FROM reputations WHERE seller = 'moe'`,
		`INSERT INTO reputations VALUES ('heraklion', 'nobody', 1, 1, 1, 1000000, 0, 0, 0)`,
	} {
		w := worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"settlement": "escrow"}`)
		e, err := executor.Open(t.Context(), w.Dir, executor.Options{})
		must(t, err)
		_, err = e.Run(t.Context(), "Xenos", "heraklion")
		must(t, err)
		must(t, e.Close())
		if violations := run(t, w.Dir).Violations; len(violations) > 0 {
			t.Fatal(violations)
		}
		must(t, inDatabase(planted)(w.Dir))
		if violations := run(t, w.Dir).Violations; len(violations) != 1 || violations[0].Kind != audit.Reputation {
			t.Errorf("after %s, the faults are %v", planted, violations)
		}
	}
}
