//go:build unix

package main

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAServerReloadsAndSaysWhichFilesAreHidden(t *testing.T) {
	t.Parallel()
	const moe, hidden = heraklion + "/agents/Moe", "the file of Moe on heraklion is ignored"
	w := worktest.Heraklion(t)
	s := serve(t, w.Dir)
	w.With(worktest.Files{
		"heraklion/agents/Moe.JSON": `{"catalog": [{"item": "fig", "price": 4}]}`,
		"annex/agents/Cy.JSON":      `{"catalog": [{"item": "pad", "price": 1}]}`,
	})
	if err := s.cmd.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	s.awaitOutput("annex added, heraklion reloaded")
	equal(t, "Moe has figs", strings.Contains(fmt.Sprint(s.call(200, "GET "+moe)), "fig"), true)
	newcomer := mqtttest.Dial(t, s.mqtt, "annex", "nikos")
	newcomer.Send(`{"id": "1", "action": "REGISTER", "catalog": [{"item": "pad"}]}`)
	newcomer.Expect("ANSWER")

	w.With(worktest.Files{"annex/agents/Cy.JSON": `{"catalog": 3}`})
	detail := fmt.Sprint(s.call(409, "POST /v1/reload")["detail"])
	equal(t, detail,
		strings.Contains(detail, "Cy.JSON:1:") && strings.Contains(detail, "annex refused, heraklion unchanged"), true)
	w.With(worktest.Files{"annex/agents/Cy.JSON": `{"catalog": [{"item": "pad", "price": 2}]}`})

	s.call(204, "DELETE "+moe)
	equal(t, "a reload warns", strings.Contains(fmt.Sprint(s.call(200, "POST /v1/reload")), hidden), true)
	launch(t, command(t, w.Dir, "validate")).awaitExit(exitDone, hidden)
	s.stop()
	s = serve(t, w.Dir)
	s.awaitOutput(hidden)
	s.call(204, "DELETE "+moe+"/override")
	equal(t, "the source", s.call(200, "GET "+moe)["source"], "file")
}

func TestServersThatDifferAfterAReloadSaySoAndADeadOneIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	flags := []string{"--database", pgtest.Start(t).NewDatabase(), "--lease", testLease.String()}
	own, other := worktest.Heraklion(t), worktest.Heraklion(t)
	a, b := serve(t, own.Dir, flags...), serve(t, other.Dir, flags...)
	other.With(worktest.Files{"heraklion/agents/Moe.JSON": `{"catalog": [{"item": "fig", "price": 4}]}`})
	if err := a.cmd.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	b.awaitOutput("heraklion reloaded")
	for _, s := range []*server{a, b} {
		s.awaitOutput("differs from this one's for heraklion")
	}
	b.kill()
	equal(t, "other servers", a.call(200, "POST /v1/reload")["servers"], nil)
}
