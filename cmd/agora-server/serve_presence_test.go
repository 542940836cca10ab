//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// presentSeller registers a seller of saffron that uses its presence topic as the docs ask.
func presentSeller(t *testing.T, broker, id string, options ...mqtttest.Option) *mqtttest.Agent {
	t.Helper()
	presence := mqtttest.Topic("heraklion", "presence", id)
	seller := mqtttest.Dial(t, broker, "heraklion", id, append(options, mqtttest.Will(presence, "offline"))...)
	seller.Retain(presence, "online")
	registerSaffron(seller, "first")
	return seller
}

func registerSaffron(seller *mqtttest.Agent, messageID string) {
	seller.Sendf(`{"id": %q, "action": "REGISTER", "catalog": [{"item": "saffron"}]}`, messageID)
	for seller.Expect(agora.ActionAnswer).ReplyTo != messageID {
		continue // after a kill, earlier answers can come again
	}
}

func (s *server) presenceOf(id string) string {
	s.t.Helper()
	online := callAs[executor.Agent](s, 200, "GET "+heraklion+"/agents/"+id).Online
	if online == nil {
		return "unknown"
	}
	return fmt.Sprint("online=", *online)
}

func (s *server) awaitOffline(id string) {
	s.t.Helper()
	s.await(id+" to be offline", func() bool { return s.presenceOf(id) == "online=false" })
}

func TestASellerKilledWithItsServerIsOffline(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"SQLite", "SQLite without the broker's store", "PostgreSQL"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := worktest.Heraklion(t).With(worktest.Files{
				"heraklion/agents/Ann.JSON": `{"role": "buyer", "remote": true, "budget": "5$", "goals": [{"item": "saffron"}]}`,
			}).Dir
			var flags []string
			if name == "PostgreSQL" {
				flags = []string{"--database", pgtest.Start(t).NewDatabase()}
			}
			s := serve(t, dir, flags...)
			registerSaffron(mqtttest.Dial(t, s.mqtt, "heraklion", "quiet"), "first")
			nikos := presentSeller(t, s.mqtt, "nikos")
			s.kill()
			nikos.Vanish()
			if name == "SQLite without the broker's store" {
				equal(t, "removing the store", os.RemoveAll(filepath.Join(store.DataDir(dir), "broker")), nil)
			}

			s = serve(t, dir, flags...)
			s.awaitOffline("nikos")
			ann := mqtttest.Dial(t, s.mqtt, "heraklion", "ann")
			ann.Send(`{"id": "a", "action": "QUERY", "targetAgent": "nikos", "topic": "saffron"}`)
			equal(t, "the refusal", ann.ExpectError(agora.CodeNoReply).Text, "nikos is offline")
			ann.Send(`{"id": "b", "action": "QUERY", "topic": "saffron"}`)
			found := string(ann.Receive())
			equal(t, "only quiet is in "+found, strings.Contains(found, "quiet") && !strings.Contains(found, "nikos"), true)
			equal(t, "nikos", s.presenceOf("nikos"), "online=false")
			equal(t, "a seller that never uses presence", s.presenceOf("quiet"), "unknown")
			registerSaffron(mqtttest.Dial(t, s.mqtt, "heraklion", "nikos"), "second")
			equal(t, "nikos after a message", s.presenceOf("nikos"), "online=true")
			s.stop()
		})
	}
}

func TestAServersStartLeavesAnothersSellersOnline(t *testing.T) {
	t.Parallel()
	dir, database := t.TempDir(), pgtest.Start(t).NewDatabase()
	a := serve(t, dir, "--database", database)
	presentSeller(t, a.mqtt, "nikos")
	b := serve(t, dir, "--database", database)
	// No answer is awaited, since it may leave through the other broker.
	presence := mqtttest.Topic("heraklion", "presence", "ann")
	ann := mqtttest.Dial(t, b.mqtt, "heraklion", "ann", mqtttest.Will(presence, "offline"))
	ann.Retain(presence, "online")
	ann.Send(registration)
	b.await("ann's registration", func() bool {
		status, _, _ := b.send("GET " + heraklion + "/agents/ann")
		return status == 200
	})
	b.kill()

	b = serve(t, dir, "--database", database)
	b.awaitOffline("ann")
	equal(t, "nikos", b.presenceOf("nikos"), "online=true")
	a.stop()
	b.stop()
}

func TestAnOutsideBrokerKeepsTheWillForAKilledServer(t *testing.T) {
	t.Parallel()
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		broker, dir := mosquitto.Start(t, serverUser, "nikos", "ann"), t.TempDir()
		flags := []string{
			"--broker", broker.URL, "--broker-user", serverUser, "--broker-password", mqtttest.Password(serverUser),
		}
		s := serve(t, dir, flags...)
		presentSeller(t, broker.URL, "ann", loginAs("ann"))
		nikos := presentSeller(t, broker.URL, "nikos", loginAs("nikos"))
		s.kill()
		nikos.Vanish()

		s = serve(t, dir, flags...)
		s.awaitOffline("nikos")
		equal(t, "a seller that is still connected", s.presenceOf("ann"), "online=true")
		s.stop()
	})
}
