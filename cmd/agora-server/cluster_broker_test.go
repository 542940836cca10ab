//go:build unix

package main

import (
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

func allAreAway(t *testing.T, mosquitto mqtttest.Installation, database string) {
	broker := mosquitto.Start(t, append(mqtttest.Servers(4), "nikos")...)
	a, b := serve(t, t.TempDir(), sharing(database, broker)...), serve(t, t.TempDir(), sharing(database, broker)...)
	a.kill()
	b.kill()
	nikos := mqtttest.Dial(t, broker.URL, "heraklion", "nikos", loginAs("nikos"))
	// The broker deals one message to each session.
	unanswered := map[string]bool{"1": true, "2": true}
	for id := range unanswered {
		nikos.Sendf(`{"id": %q, "action": "REGISTER"}`, id)
	}
	s := serve(t, t.TempDir(), sharing(database, broker)...)
	for len(unanswered) > 0 {
		delete(unanswered, nikos.Expect(agora.ActionAnswer).ReplyTo)
	}
	s.stop()
}

// Mosquitto stores a session's messages but not its shared subscription, as docs/reference/brokers.md warns.
func theBrokerRestarts(t *testing.T, mosquitto mqtttest.Installation, database string) {
	broker := mosquitto.Start(t, append(mqtttest.Servers(1), "nikos")...)
	serve(t, t.TempDir(), sharing(database, broker)...).stop()
	dial := func() *mqtttest.Agent { return mqtttest.Dial(t, broker.URL, "heraklion", "nikos", loginAs("nikos")) }
	const register = `{"id": %q, "action": "REGISTER"}`
	dial().Sendf(register, "before the restart")
	broker.Restart()
	nikos := dial()
	nikos.Sendf(register, "in the gap")

	s := serve(t, t.TempDir(), sharing(database, broker)...)
	nikos.Sendf(register, "after the gap")
	nikos.Sendf(register, "in the gap")
	for _, id := range []string{"before the restart", "after the gap", "in the gap"} {
		equal(t, "the message answered", nikos.Expect(agora.ActionAnswer).ReplyTo, id)
	}
	s.stop()
}

func theBrokerHasTooFewUsers(t *testing.T, mosquitto mqtttest.Installation, database string) {
	broker := mosquitto.Start(t, append(mqtttest.Servers(1), "nikos")...)
	first := serve(t, t.TempDir(), sharing(database, broker)...)
	launch(t, serveCommandIn(t, t.TempDir(), sharing(database, broker)...)).awaitExit(exitUnfinished, `"agora-server.2"`)
	first.stop()

	// A server looks for abandoned sessions as soon as it is connected.
	next := serve(t, t.TempDir(), sharing(database, broker)...)
	nikos := mqtttest.Dial(t, broker.URL, "heraklion", "nikos", loginAs("nikos"))
	nikos.Send(registration)
	nikos.Expect(agora.ActionAnswer)
	next.stop()
	equal(t, "the refused session is taken over", strings.Contains(next.output(), "cannot take over"), false)
}
