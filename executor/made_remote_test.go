package executor_test

import (
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAnAgentThatIsMadeRemoteStaysSoAfterAReload(t *testing.T) {
	w := worktest.Heraklion(t)
	options := executor.Options{Remote: func(name, _ string) bool { return name == "Xenos" }}
	e, err := executor.Open(t.Context(), w.Dir, options)
	check(t, err)
	defer e.Close()
	w.Set(xenosFile, `{"budget": "30"}`)
	_, err = e.Reload(t.Context())
	check(t, err)
	xenos, err := e.Agent(t.Context(), "xenos", "heraklion")
	check(t, err)
	equal(t, "the budget", xenos.Budget.String(), "30.00")
	equal(t, "Xenos is remote", xenos.Remote, true)
}
