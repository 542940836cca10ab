//go:build linux

package main

import (
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/worktest"
	"github.com/agora/agora/llm"
)

func TestTheComposeFileRunsAMarket(t *testing.T) {
	t.Parallel()
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		t.Parallel()
		market := newStack(t, mosquitto, repository, "")
		market.up("xenos").awaitExit(exitDone, "19.50 spent of 20.00")
		for _, name := range slices.Sorted(maps.Keys(market.Services)) {
			equal(t, name+" was started", market.running[name] != nil, len(market.Services[name].Profiles) == 0)
		}
		market.running["olivia"].awaitOutput("msg=sold")
		market.running["init"].awaitOutput("docker compose exec server cat /private/admin-token")

		before := market.checkSecrets("server/password", "moe/password")
		market.client("server").call(401, "GET "+xenos)
		equal(t, "state", market.client("server").call(200, "GET "+xenos, market.asAdmin()...)["state"], "success")

		market.down()
		market.run("postgres-init", "postgres").awaitExit(1, "hold a market on SQLite")
		market.up("xenos").awaitExit(exitDone, "finished in the state success")
		equal(t, "the secrets were kept", market.checkSecrets("server/password", "moe/password"), before)
	})
}

func TestTheComposeFileRunsTwoServersOnPostgreSQL(t *testing.T) {
	t.Parallel()
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		t.Parallel()
		market := newStack(t, mosquitto, repository, "cluster")
		market.meet("server-2", "service_healthy")
		market.up("xenos").awaitExit(exitDone, "19.50 spent of 20.00")
		for _, name := range []string{"server", "server-2"} {
			equal(t, "state on "+name, market.client(name).call(200, "GET "+xenos, market.asAdmin()...)["state"], "success")
		}
		before := market.checkSecrets("postgres-secrets/password")
		equal(t, "the servers have PostgreSQL's password",
			strings.Contains(market.secret("server/environment"), ":"+market.secret("postgres-secrets/password")+"@"), true)

		market.running["server"].interrupt()
		market.running["server"].awaitExit(exitDone, "")
		market.client("server-2").call(204, "DELETE "+xenos, market.asAdmin()...)
		market.run("xenos", market.Services["xenos"].Command...).awaitExit(exitDone, "Xenos: success")

		market.down()
		market.meet("init", "service_completed_successfully")
		equal(t, "the secrets were kept", market.checkSecrets("postgres-secrets/password"), before)
		market.run("server", "audit").awaitExit(exitDone, "6 receipts")
	})
}

func TestAWrittenComposeFileRunsAUsersAgora(t *testing.T) {
	t.Parallel()
	workspace := worktest.New(t, worktest.Files{
		"Bike Yard/agora.JSON": `{"currency": "EUR", "settlement": "escrow", ` +
			`"clock": {"start": "2025-03-03 08:00"}}`,
		"Bike Yard/agents/Müller Teile.json": `{/* "role" comes last */ "catalog": {"file": "parts.csv"}, "role": "seller"}`,
		"Bike Yard/parts.csv":                "item,price,stock\nbrake pad,4.50,40\n",
		"Bike Yard/agents/Server.JSON":       `{"role": "seller", "catalog": [{"item": "chain", "price": 19}]}`,
		"Bike Yard/agents/Depot.JSON":        `{"role": "seller", "remote": true}`,
		"Bike Yard/agents/Repair Shop.JSON": `{"role": "buyer", "budget": 50, "goals": [{"item": "brake pad", ` +
			`"quantity": 4}, "chain"]}`,
		"Bike Yard/agents/Short of Cash.JSON": `{"role": "buyer", "budget": 5, "goals": ["brake pad"]}`,
	})
	launch(t, command(t, workspace.Dir, "compose", "bike yard", "--source", "https://example.com/agora.git")).
		awaitExit(exitDone, "4 agent containers")

	market := newStack(t, mqtttest.Installation{}, workspace.Dir, "")
	market.up("repair-shop").awaitExit(exitDone, "37.00 spent of 50.00")
	market.up("short-of-cash").awaitExit(exitDone, "4.50 spent of 5.00")

	depot := mqtttest.Dial(t, "tcp://"+market.published("mosquitto"), "bike-yard", "depot",
		mqtttest.Login("depot", market.secret("server/passwords/depot")))
	depot.Send(`{"id": "a", "action": "REGISTER", "catalog": [{"item": "bell"}]}`)
	depot.Expect(agora.ActionAnswer)
	market.run("server", "audit").awaitExit(exitDone, "3 receipts")
}

func (s *stack) client(name string) *server {
	return &server{t: s.t, http: "http://" + s.published(name), client: http.DefaultClient}
}

func (s *stack) secret(name string) string {
	return strings.TrimSpace(readText(s.t, filepath.Join(s.dir, "volumes", name)))
}

func (s *stack) asAdmin() []string {
	return []string{"Authorization", "Bearer " + s.secret("server/admin-token")}
}

// checkSecrets wants no log to show them or the admin's token, and returns them all.
func (s *stack) checkSecrets(names ...string) (all string) {
	s.t.Helper()
	for _, name := range append(names, "server/admin-token") {
		all += s.secret(name)
		for service, process := range s.running {
			equal(s.t, service+" logs "+name, strings.Contains(process.output(), s.secret(name)), false)
		}
	}
	return all
}

func TestTheComposeFileKeepsPortsAndSecretsClose(t *testing.T) {
	holders := map[string][]string{}
	for name, service := range readCompose(t, repository).Services {
		for _, port := range service.Ports {
			equal(t, port+" is on loopback", strings.HasPrefix(port, "127.0.0.1:"), true)
		}
		for _, volume := range service.Volumes {
			if source, _, _ := strings.Cut(volume, ":"); !strings.HasSuffix(name, "init") && name != "server-2" &&
				source != "configurations" {
				holders[source] = append(holders[source], name)
			}
		}
	}
	for volume, services := range holders {
		equal(t, "services that see "+volume, len(services), 1)
	}
}

func TestMosquittoIsPinnedToOneVersion(t *testing.T) {
	image := readCompose(t, repository).Services["mosquitto"].Image
	equal(t, image+" is exact", regexp.MustCompile(`:\d+\.\d+\.\d+$`).MatchString(image), true)
	equal(t, "init has the same", strings.Contains(readText(t, repository+"/Dockerfile"), "="+image+"\n"), true)
}

func TestOllamaFitsTheLocalModel(t *testing.T) {
	model, err := llm.New(config.Examples().Models["local"])
	if err != nil {
		t.Fatal(err)
	}
	services := readCompose(t, repository).Services
	equal(t, "context", services["ollama"].Environment["OLLAMA_CONTEXT_LENGTH"],
		strconv.Itoa(model.Config().ContextTokens))
	equal(t, "model", strings.Join(services["ollama-pull"].Command, " "), "pull "+model.Config().Model)
}
