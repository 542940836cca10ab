package broker

import (
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/worktest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startGuarded(t *testing.T) (*Broker, *access.Keeper) {
	t.Helper()
	return startGuardedIn(t, t.TempDir())
}

func startGuardedIn(t *testing.T, workspace string) (*Broker, *access.Keeper) {
	t.Helper()
	keeper, err := access.Open(t.Context(), store.Place{Workspace: workspace}, "")
	must(t, err)
	t.Cleanup(func() { must(t, keeper.Close()) })
	o := options(t)
	o.Access = keeper
	return mustStart(t, o, maxBacklog), keeper
}

func create(t *testing.T, keeper *access.Keeper, role access.Role, agoraName, agentName string) string {
	t.Helper()
	token, err := keeper.Create(t.Context(), role, agoraName, agentName)
	must(t, err)
	return token
}

func asServer(t *testing.T, b *Broker, filter string) *mqtttest.Client {
	t.Helper()
	url, user, password, config := b.Client()
	return mqtttest.Subscribe(t, url, filter, mqtttest.Login(user, password), mqtttest.TLS(config),
		mqtttest.Persistent(theServer))
}

func TestFirstTokenClosesAnOpenBroker(t *testing.T) {
	t.Parallel()
	b, keeper := startGuarded(t)
	server := asServer(t, b, "echo")
	stranger := mqtttest.Subscribe(t, b.Addr(), "#", mqtttest.Login("anybody", "anything"), mqtttest.Persistent(theServer))
	server.Publish("echo", "open")
	expect(t, stranger, "open")
	expect(t, server, "open")

	_, err := keeper.Revoke(t.Context(), create(t, keeper, access.Viewer, "", ""))
	must(t, err)
	stranger.ExpectDrop()
	expectRefusal(t, b.Addr())
	server.Publish("echo", "closed")
	expect(t, server, "closed")
}

func TestRevocationDropsOnlyThatToken(t *testing.T) {
	t.Parallel()
	b, keeper := startGuarded(t)
	server := asServer(t, b, "agora/v1/+/presence/+")
	old, fresh := create(t, keeper, access.Agent, "bazaar", "nikos"), create(t, keeper, access.Agent, "bazaar", "nikos")
	revoked := mqtttest.Subscribe(t, b.Addr(), topic("to", "nikos"),
		mqtttest.Login("nikos", old), mqtttest.Persistent("shop"), mqtttest.Will(topic("presence", "nikos"), "offline"))
	spared := mqtttest.Subscribe(t, b.Addr(), topic("to", "nikos"), mqtttest.Login("nikos", fresh))

	_, err := keeper.Revoke(t.Context(), old)
	must(t, err)
	revoked.ExpectDrop()
	expect(t, server, "offline")
	expectRefusal(t, b.Addr(), mqtttest.Login("nikos", old))
	server.Publish(topic("to", "nikos"), "news")
	expect(t, spared, "news")
	// The session is the agent's, and not the token's.
	expect(t, mqtttest.Subscribe(t, b.Addr(), topic("to", "nikos"), mqtttest.Login("nikos", fresh),
		mqtttest.Persistent("shop")), "news")
}

func TestAgentTokenHoldsForOneNameInOneAgora(t *testing.T) {
	t.Parallel()
	b, keeper := startGuarded(t)
	server, token := asServer(t, b, "agora/v1/+/from/+"), create(t, keeper, access.Agent, "Λαϊκή Αγορά", "Κυρ Νίκος")
	expectRefusal(t, b.Addr(), mqtttest.Login("moe", token))

	nikos := mqtttest.Subscribe(t, b.Addr(), "agora/v1/λαϊκή-αγορά/to/κυρ-νίκος", mqtttest.Login("κυρ-νίκος", token))
	if nikos.Listen(topic("to", "κυρ-νίκος")) || nikos.Listen("agora/v1/+/to/κυρ-νίκος") {
		t.Error("the agent can read in another agora")
	}
	nikos.Publish(topic("from", "κυρ-νίκος"), "abroad")
	nikos.Publish("agora/v1/λαϊκή-αγορά/from/κυρ-νίκος", "at home")
	expect(t, server, "at home")
}

func TestAdminOnlyReadsEvents(t *testing.T) {
	t.Parallel()
	b, keeper := startGuarded(t)
	admin := mqtttest.Subscribe(t, b.Addr(), events, mqtttest.Login("whoever", create(t, keeper, access.Admin, "", "")))
	if admin.Listen(topic("to", "nikos")) {
		t.Error("an admin can read an agent's messages")
	}
	admin.Publish(events, "forged")
	asServer(t, b, "other").Publish(events, "genuine")
	expect(t, admin, "genuine")
}

func TestUnreadableTokensLetNobodyIn(t *testing.T) {
	t.Parallel()
	o := options(t)
	var err error
	o.Access, err = access.Open(t.Context(), store.Place{Workspace: t.TempDir()}, "")
	must(t, err)
	must(t, o.Access.Close())
	if _, err := mqtttest.Connect(t, mustStart(t, o, maxBacklog).Addr()); err == nil {
		t.Error("a client was let in")
	}
}

func TestAnOwnersTokenHasNoUseOnTheBroker(t *testing.T) {
	t.Parallel()
	b, keeper := startGuarded(t)
	token := create(t, keeper, access.Owner, "bazaar", "Ralph")
	for _, user := range []string{"ralph", "nikos", "x"} {
		expectRefusal(t, b.Addr(), mqtttest.Login(user, token))
	}
}

func TestTheNextOwnerOfABuyerDoesNotGetItsSession(t *testing.T) {
	t.Parallel()
	w := worktest.New(t, worktest.Files{"bazaar/agora.JSON": `{}`})
	e, err := executor.Open(t.Context(), w.Dir, executor.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	giveTo := func(owner string) {
		file := `{"owner": "` + owner + `", "remote": true, "budget": 1, "goals": ["fig"]}`
		_, _, err := e.PutAgent(t.Context(), "ann", "bazaar", []byte(file))
		must(t, err)
	}
	b, keeper := startGuardedIn(t, w.Dir)
	server := asServer(t, b, "agora/v1/+/presence/+")
	logIn := func() *mqtttest.Client {
		return mqtttest.Subscribe(t, b.Addr(), topic("to", "ann"), mqtttest.Persistent("shop"),
			mqtttest.Login("ann", create(t, keeper, access.Agent, "bazaar", "ann")),
			mqtttest.Will(topic("presence", "ann"), "offline"))
	}
	giveTo("Ralph")
	ralphs := logIn()
	giveTo("Mona")
	ralphs.ExpectDrop()
	expect(t, server, "offline")
	server.Publish(topic("to", "ann"), "queued for Ralph")
	monas := logIn()
	server.Publish(topic("to", "ann"), "for Mona")
	expect(t, monas, "for Mona")
	if monas.Listen(events) || monas.Listen(topic("to", "bob")) {
		t.Error("the buyer can read what is not its own")
	}
}
