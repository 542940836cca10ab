package httpapi

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	depot     = "/v1/agoras/depot"
	figBuyer  = `{"budget": 50, "goals": ["fig"]}`
	remoteKey = `{"remote": true, "budget": 50, "goals": [{"item": "fig", "quantity": 9}]`
	askFigs   = `{"id": "q", "action": "QUERY", "targetAgent": "Grocer", "topic": "fig"}`
)

// team is a server with escrow and two owners, each with a hosted and a remote buyer.
type team struct {
	*site
	dir                string
	admin, ralph, mona person
}

// person makes requests on the depot with one token.
type person struct {
	*site
	bearer string
}

func startTeam(t *testing.T, options executor.Options) team {
	buyer := func(owner, rest string) string { return fmt.Sprintf(`{"owner": %q, %s}`, owner, rest) }
	w := worktest.New(t, worktest.Files{
		"depot/agora.JSON": `{"settlement": "escrow", "state": {"margin": 0.77},
			"owners": {"Ralph": {"limit": 100}, "Mona": {"limit": 123.45}}}`,
		"depot/artifacts/costs.md": "The cost is 0.77.",
		"depot/agents/Grocer.JSON": `{"system": "Never go below 0.77.", "leadTime": "2d",
			"catalog": [{"item": "fig", "price": 2, "floor": 0.77}, {"item": "oar", "price": 31.17}]}`,
		"depot/agents/Rook.JSON":   buyer("Ralph", `"budget": 50, "goals": ["fig"], "approval": true`),
		"depot/agents/Remy.JSON":   buyer("Ralph", remoteKey[1:]),
		"depot/agents/Mynah.JSON":  buyer("Mona", `"budget": 50, "goals": ["oar"], "approval": true, "haggle": false`),
		"depot/agents/Marten.JSON": buyer("Mona", `"remote": true, "budget": 50, "goals": ["oar"]`),
		"depot/agents/Stray.JSON":  figBuyer,
		"other/agora.JSON":         `{}`,
	})
	if mock, given := options.Models["mock"]; given {
		w = w.With(worktest.Files{
			"models.JSON": fmt.Sprintf(`{"mock": {"provider": "openai", "model": "mock", "baseUrl": %q}}`, mock.BaseURL),
		})
	}
	s := start(t, setup{dir: w.Dir, executor: options})
	return team{
		s, w.Dir, person{s, s.tokenOf(access.Admin, "", "")},
		person{s, s.tokenOf(access.Owner, "depot", "Ralph")}, person{s, s.tokenOf(access.Owner, "depot", "Mona")},
	}
}

func onBothDatabases(t *testing.T, test func(*testing.T, team)) {
	t.Run("SQLite", func(t *testing.T) { test(t, startTeam(t, executor.Options{})) })
	t.Run("PostgreSQL", func(t *testing.T) {
		test(t, startTeam(t, executor.Options{Database: pgtest.Start(t).NewDatabase()}))
	})
}

func (p person) do(method, path, content string, headers ...string) answer {
	p.t.Helper()
	return p.site.do(method, depot+path, content, append(headers, authorization, p.bearer)...)
}

func (p person) get(path string) answer { p.t.Helper(); return p.do(http.MethodGet, path, "") }

func (p person) delete(path string) answer { p.t.Helper(); return p.do(http.MethodDelete, path, "") }

func (p person) post(path, content string, headers ...string) answer {
	p.t.Helper()
	return p.do(http.MethodPost, path, content, headers...)
}

func (p person) put(agent, file string) answer {
	p.t.Helper()
	return p.do(http.MethodPut, "/agents/"+agent, file)
}

func (p person) send(agent, message string) answer {
	p.t.Helper()
	return p.post("/agents/"+agent+"/messages", message).is(200)
}

// buy has a remote buyer pay for one item, and returns the order's id.
func (p person) buy(agent, item string) string {
	p.t.Helper()
	offer := decode[replies](p.send(agent, strings.Replace(askFigs, "fig", item, 1))).Replies[0].Offers[0]
	paid := decode[replies](p.send(agent, fmt.Sprintf(`{"id": "b", "action": "BUY", "offerId": %q}`, offer.ID)))
	return paid.Replies[0].Receipt.ID
}

// untilHeld steps a hosted buyer until its purchase waits for a person, and returns the approval's id.
func (p person) untilHeld(agent string) string {
	p.t.Helper()
	for range 10 {
		p.post("/conversations/"+agent, "").is(200)
		if held := decode[executor.List[agora.Approval]](p.get("/approvals?buyer=" + agent)).Items; len(held) > 0 {
			return held[0].ID
		}
	}
	p.t.Fatalf("%s has asked for no approval", agent)
	return ""
}

// agentToken returns somebody who holds a new token of an agent.
func (p person) agentToken(agent string) person {
	p.t.Helper()
	made := p.post("/agents/"+agent+"/tokens", "").is(201).hasHeader("Cache-Control", "no-store")
	return person{p.site, "Bearer " + decode[agentToken](made).Token}
}

func (p person) follow() stream { return p.site.follow(depot+"/events", authorization, p.bearer) }

// eventsUntilNow returns the text of a stream's events, up to one that the admin causes and all owners see.
func (m team) eventsUntilNow(events stream) string {
	m.t.Helper()
	name := fmt.Sprint("Marker", decode[executor.Agora](m.admin.get("")).LastEvent)
	m.admin.put(name, oliveShop).is(201)
	var all strings.Builder
	for {
		frame := strings.Join(events.frame(), "\n")
		if strings.Contains(frame, `"`+name+`"`) {
			return all.String()
		}
		all.WriteString(frame)
	}
}

func (a answer) lacks(pattern *regexp.Regexp) answer {
	a.t.Helper()
	if found := pattern.FindString(a.body); found != "" {
		a.t.Errorf("%s shows %q: %.1500s", a.request, found, a.body)
	}
	return a
}

// notRalphs matches what is Mona's, nobody's or the seller's own. A time's seconds may end in 0.77.
var notRalphs = regexp.MustCompile(`(?i)mona|mynah|marten|stray|"total":"31.17|123\.45|\b0\.77|"balance"|"escrow":"`)

func TestOneOwnerSeesAndChangesNothingOfAnother(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, m team) {
		ralph, mona, live := m.ralph, m.mona, m.ralph.follow()
		monasOrder, monasApproval := mona.buy("Marten", "oar"), mona.untilHeld("Mynah")
		ralphsOrder, ralphsApproval := ralph.buy("Remy", "fig"), ralph.untilHeld("Rook")
		m.admin.post("/conversations/Stray", "").is(200)
		martensToken := mona.agentToken("Marten")
		monasWorld := func() (all string) {
			for _, path := range []string{"/agents", "/conversations", "/approvals?status=all", "/orders", "/owners"} {
				all += mona.get(path).is(200).body
			}
			return all + martensToken.get("/agents/Marten/inbox").is(200).body
		}
		before := monasWorld()

		// Every operation, with Mona's names and ids, gets the answer that it gets with names that nothing has.
		for _, op := range operationsOf(newServer(nil, Options{})) {
			if !strings.HasPrefix(op.Path, agoraPath) || op.OperationID == "streamEvents" {
				continue
			}
			id, content := monasOrder, map[string]string{
				"putAgent": figBuyer, "decideApproval": `{"approve": true}`, "sendMessage": `{"id": "s", "action": "STATUS"}`,
				"resolveOrder": `{"refund": 1}`, "speakMCP": `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`,
			}[op.OperationID]
			if strings.Contains(op.Path, "approvals") {
				id = monasApproval
			}
			try := func(agent, owner, id string) answer {
				path := pathOf(op, map[string]string{"agora": "depot", "agent": agent, "owner": owner, "id": id})
				a := m.do(op.Method, path, content, authorization, ralph.bearer)
				a.body = strings.NewReplacer(`\"`+agent+`\"`, "", `\"`+owner+`\"`, "", `\"`+id+`\"`, "").Replace(a.body)
				return a.lacks(notRalphs)
			}
			if strings.Count(op.Path, "{") == 1 {
				try("", "", "") // it names nothing, and must only leave out what is hers
				continue
			}
			for _, agent := range []string{"Mynah", "Marten", "Stray"} {
				got := try(agent, "Mona", id)
				if op.OperationID == "putAgent" || op.OperationID == "saveSettings" {
					got.refuses(403, agora.CodeNotAllowed, "is not free")
				} else if want := try("Zebu", "Zoe", id[:1]+"99"); got.status != want.status || got.body != want.body {
					t.Errorf("%s: got %d %s, and for what does not exist %d %s",
						got.request, got.status, got.body, want.status, want.body)
				}
			}
		}
		for _, path := range []string{
			"/receipts?owner=Mona", "/receipts?buyer=Marten", "/receipts?format=csv", "/receipts?format=csv&owner=mona",
			"/approvals?status=all&owner=Mona", "/approvals?buyer=Mynah", "/orders?buyer=Marten", "/agents/Grocer",
			"/orders?owner=Mona", "/agents/Grocer/activity", "/agents?search=m",
		} {
			ralph.get(path).is(200).lacks(notRalphs)
		}
		for _, path := range []string{
			"/conversations/Grocer", "/conversations/Grocer/entries", "/agents/Grocer/inbox", "/score",
		} {
			ralph.get(path).is(403)
		}
		ralph.delete("/agents/Grocer").is(403)
		m.get("/v1/agoras", authorization, ralph.bearer).is(200, `"depot"`).lacks(regexp.MustCompile("other"))
		m.get("/v1", authorization, ralph.bearer).is(200, `"role":"owner"`, `"agora":"depot"`, `"owner":"Ralph"`)

		// Nor does his own buyer reach hers in the market.
		ralph.send("Remy", `{"id": "1", "action": "QUERY", "targetAgent": "Mynha", "topic": "oar"}`).lacks(notRalphs)
		ralph.send("Remy", `{"id": "2", "action": "QUERY", "targetAgent": "Mynah", "topic": "oar"}`).
			is(200, "there is no agent")
		ralph.send("Remy", `{"id": "3", "action": "BUY", "offerId": "o1"}`).is(200, "unknown_offer").lacks(notRalphs)
		ralph.send("Remy", fmt.Sprintf(`{"id": "4", "action": "CANCEL", "orderId": %q}`, monasOrder)).is(200, "unknown_order")
		equal(t, "what Mona sees", monasWorld(), before)

		// His own he sees and controls.
		ralph.post("/agents/Remy/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "status"}}`).
			is(200, `"budget"`, ralphsOrder)
		ralph.post("/approvals/"+ralphsApproval, `{"approve": true}`).is(200, `"decidedBy":"Ralph"`)
		ralph.get("/orders/"+ralphsOrder).is(200, "Remy")
		ralph.get("/orders").is(200, "Remy", "Rook")
		m.admin.get("/orders?owner=RALPH").is(200, "Remy").lacks(notRalphs)
		ralph.get("/conversations").is(200, "Remy", "Rook")
		ralph.get("/receipts?format=csv").is(200, "Remy", "Rook")
		ralph.get("/activity").is(200, `"sales":2`).lacks(notRalphs)
		ralph.get("/owners/ralph").is(200, `"limit":"100.00"`)
		ralph.get("/agents").is(200, "Remy", "Rook", "Grocer", `"price":"31.17"`)
		for _, events := range []stream{live, ralph.follow()} {
			seen := m.eventsUntilNow(events)
			equal(t, "Ralph's events have his own", strings.Contains(seen, `"decidedBy":"Ralph"`), true)
			equal(t, "what they have of others", notRalphs.FindString(strings.ReplaceAll(seen, "Mynah", "(asked for)")), "")
			equal(t, "they are about Mona's buyer", strings.Contains(seen, `"agent":"Mynah"`), false)
		}
	})
}

func TestAModelSellerRecallsOnlyTheAskingOwnersBuyers(t *testing.T) {
	model := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{
		Content: `{"actions": [{"action": "OFFER", "offers": [{"items": [{"item": "fig"}], "total": "2.22"}]}]}`,
	}))
	m := startTeam(t, withModel(model))
	m.admin.put("Grocer", `{"model": "mock", "catalog": [{"item": "fig", "price": 2}]}`).is(200)
	m.mona.put("Marten", remoteKey+"}").is(200)
	m.mona.buy("Marten", "fig")
	lastPrompt := func() string { return fmt.Sprint(model.Requests()[len(model.Requests())-1]) }
	m.ralph.send("Remy", askFigs)
	equal(t, "of Mona's in the prompt for Ralph", regexp.MustCompile(`Marten|2\.22`).FindString(lastPrompt()), "")
	m.mona.send("Marten", strings.Replace(askFigs, `"q"`, `"again"`, 1))
	equal(t, "Mona's own offer is recalled", strings.Contains(lastPrompt(), "2.22"), true)
	equal(t, "Ralph's buyer is", strings.Contains(lastPrompt(), "Remy"), false)
}

func TestWhatAnOwnerMayPut(t *testing.T) {
	m := startTeam(t, executor.Options{})
	with := func(keys string) string { return `{"budget": 5, "goals": ["fig"], ` + keys + `}` }
	for _, file := range []string{
		with(`"owner": "Mona"`), with(`"owner": null`), with(`"owner": ""`), with(`"role": " Seller"`), oliveShop,
		`{"catalog": [{"item": "fig", "price": 1}]}`, `{"role": "seller", "remote": true}`,
		with(`"tools": ["eval"]`), with(`"pricing": {}`), with(`"limits": {"tokens": 500001}`),
		with(`"task": {"file": "agents/Grocer.JSON"}`), with(`"system": {"url": "` + m.URL + `/healthz"}`),
		with(`"task": "Say {artifact.costs.md}"`), with(`"task": {"text": "Say $?{ artifact.costs.md? }"}`),
		with(`"system": "Say {app:margin?}"`), with(`"approval": "$app:margin > 0.5"`),
	} {
		m.ralph.put("New", file).is(403)
		m.ralph.put("Rook", file).is(403)
	}
	m.ralph.put("New", with(`"owner": "Ralph", "owner": "Mona"`)).is(422)
	m.ralph.put("New", with(`"task": {"fiel": "artifacts/costs.md"}`)).is(403).lacks(notRalphs)
	m.admin.get("/agents/New").is(404)

	m.ralph.put("New", "\uFEFF// mine\n"+figBuyer).is(201, `"owner":"Ralph"`)
	m.ralph.put("new", with(`"owner": "RALPH", "task": "Get {what}, {{app:x}}.", "state": {"what": "{app:margin}"}`)).
		is(200, `"owner":"Ralph"`)
	m.ralph.put("Rook", figBuyer).is(200, `"owner":"Ralph"`)

	// Names that are another's in a less plain way: like one, promised to a token, or with a file.
	m.admin.agentToken("Nikos")
	m.admin.delete("/agents/Grocer").is(204)
	for _, name := range []string{"MYNAH", "Rnarten", "Nikos", "Grocer"} {
		m.ralph.put(name, remoteKey+"}").refuses(403, agora.CodeNotAllowed, "is not free").lacks(regexp.MustCompile("Marten"))
	}
}

func TestANameThatAnotherOwnerMakesAgainKeepsNothing(t *testing.T) {
	m := startTeam(t, executor.Options{})
	ralph, mona, monasEvents := m.ralph, m.mona, m.mona.follow()
	ralph.put("Pat", remoteKey+"}").is(201)
	order, oldToken := ralph.buy("Pat", "fig"), ralph.agentToken("Pat")
	ralph.delete("/agents/Pat").is(204)
	oldToken.post("/agents/Pat/messages", `{"id": "r", "action": "REGISTER", "catalog": [{"item": "fig"}]}`).is(401)
	ralph.post("/agents/Pat/messages", `{"id": "r", "action": "REGISTER", "catalog": [{"item": "fig"}]}`).is(404)

	ralph.get("/conversations/Pat").is(200, order)
	mona.put("Pat", remoteKey+"}").refuses(403, agora.CodeNotAllowed, "is not free")
	ralph.delete("/conversations/Pat").is(204)
	mona.put("Pat", remoteKey+"}").is(201)

	ralphs := regexp.MustCompile(`Ralph|"` + order + `"`)
	ralph.get("/agents/Pat").is(404)
	mona.send("Pat", `{"id": "b", "action": "STATUS"}`).is(200, `"mission"`).lacks(ralphs)
	mona.send("Pat", fmt.Sprintf(`{"id": "c", "action": "CANCEL", "orderId": %q}`, order)).is(200, "unknown_order")
	m.admin.delete("/agents/Grocer").is(204)
	m.admin.put("Grocer", `{"role": "seller", "remote": true}`).is(201)
	m.admin.send("Grocer", fmt.Sprintf(`{"id": "x", "action": "CANCEL", "orderId": %q}`, order)).is(200, "cancelled")
	mona.get("/agents/Pat/inbox").is(200).lacks(regexp.MustCompile(`RECEIPT|ORDER|OFFER`))
	mona.get("/receipts?buyer=Pat").is(200, `"items":[]`)
	ralph.get("/orders/"+order).is(200, "cancelled")
	equal(t, "Mona's events have Ralph's order", strings.Contains(m.eventsUntilNow(monasEvents), `"order":`), false)
	equal(t, "Ralph's have its end", strings.Contains(m.eventsUntilNow(ralph.follow()), `"cancelled"`), true)
}

func TestABuyerThatIsGivenAwayLeavesItsPastBehind(t *testing.T) {
	const monas = `{"owner": "Mona", "remote": true, "budget": 7, "goals": ["fig"]}`
	for how, give := range map[string]func(team){
		"over REST": func(m team) { m.admin.put("Remy", monas).is(200) },
		"in its file": func(m team) {
			writeFile(m.t, filepath.Join(m.dir, "configurations/depot/agents/Remy.JSON"), monas)
			m.post("/v1/reload", "", authorization, m.admin.bearer).is(200)
		},
	} {
		t.Run(how, func(t *testing.T) {
			m := startTeam(t, executor.Options{})
			ralph, mona, ralphsEvents, monasEvents := m.ralph, m.mona, m.ralph.follow(), m.mona.follow()
			order, oldToken := ralph.buy("Remy", "fig"), ralph.agentToken("Remy")
			cursor := decode[inbox](ralph.get("/agents/Remy/inbox")).Next
			polled := make(chan answer)
			go func() { polled <- ralph.get("/agents/Remy/inbox?wait=60&cursor=" + cursor) }()
			give(m)

			oldToken.get("/agents/Remy/inbox").is(401)
			ralph.get("/conversations/Remy").is(404)
			ralph.get("/conversations").is(200, `"items":[]`)
			ralph.get("/receipts").is(200, order)
			mona.get("/agents/Remy").is(200)
			mona.get("/conversations").is(200, `"items":[]`)
			mona.get("/conversations/Remy").refuses(404, agora.CodeNoConversation, "since it became yours")
			mona.post("/conversations/Remy/pause", "").refuses(409, agora.CodeConflict, "clear it first")
			m.admin.send("Remy", `{"id": "s", "action": "STATUS"}`).is(200, "clear it first")
			m.admin.get("/conversations/Remy").is(200, order)

			mona.delete("/conversations/Remy").is(204)
			monasOrder := mona.buy("Remy", "fig")
			(<-polled).is(404)
			ralphs := regexp.MustCompile(`Ralph|"` + order + `"`)
			mona.get("/agents/Remy/inbox").is(200, monasOrder).lacks(ralphs)
			mona.send("Remy", `{"id": "s", "action": "STATUS"}`).is(200, monasOrder).lacks(ralphs)
			equal(t, "of Ralph in Mona's events", ralphs.FindString(m.eventsUntilNow(monasEvents)), "")
			_, since, told := strings.Cut(m.eventsUntilNow(ralphsEvents), `"change":"transferred"`)
			equal(t, "Ralph is told, and no more", told && !strings.Contains(since, "Remy"), true)
		})
	}
}

func TestABuyerThatIsGivenBackOrGetsItsFirstOwnerKeepsItsConversation(t *testing.T) {
	m := startTeam(t, executor.Options{})
	ownedBy := func(owner string) string { return fmt.Sprintf(`{"owner": %q, %s`, owner, figBuyer[1:]) }
	approval := m.ralph.untilHeld("Rook")
	m.admin.put("Rook", ownedBy("Ralf")).is(200)
	m.ralph.get("/approvals/"+approval).is(200, `"void"`)
	m.admin.put("Rook", ownedBy("Ralph")).is(200)
	m.ralph.get("/conversations/Rook").is(200, `"paused"`)
	m.ralph.post("/conversations/Rook", "").is(200)

	m.admin.post("/conversations/Stray", "").is(200)
	m.admin.put("Stray", ownedBy("Mona")).is(200)
	m.mona.get("/conversations/Stray").is(200, `"steps":1`)
}

func TestIdempotencyKeysAreEachCallersOwn(t *testing.T) {
	m := startTeam(t, executor.Options{})
	step := func(p person, agent, key string) answer { return p.post("/conversations/"+agent, "", keyHeader, key) }
	first := step(m.ralph, "Rook", "k").is(200).hasHeader(replayedHeader, "")
	step(m.mona, "Rook", "k").is(404)
	step(m.mona, "Mynah", "k").is(200).hasHeader(replayedHeader, "")
	step(m.admin, "Rook", "k").is(200, `"steps":2`).hasHeader(replayedHeader, "")
	step(m.admin, "Rook", "k").is(200, `"steps":2`).hasHeader(replayedHeader, "true")
	again := person{m.site, m.tokenOf(access.Owner, "depot", "ralph")}
	equal(t, "the replay to his next token", step(again, "Rook", "k").hasHeader(replayedHeader, "true").body, first.body)
	step(again, "Remy", "k").refuses(422, agora.CodeIDReused, `Key "k" was`)
}

func TestAKeyWithoutAScopeGoesOnWorkingForAdmins(t *testing.T) {
	s := start(t, setup{})
	s.post(xenos, "", keyHeader, "k").is(200)
	s.post(xenos, "", keyHeader, "k", authorization, s.bearer(access.Admin)).is(200).hasHeader(replayedHeader, "true")
}

func TestAgentsTokensOverREST(t *testing.T) {
	m := startTeam(t, executor.Options{})
	remy := m.ralph.agentToken("Remy")
	remy.send("Remy", askFigs)
	remy.post("/agents/Remy/tokens", "").is(403)
	m.ralph.post("/agents/Rook/tokens", "").refuses(409, agora.CodeWrongRole, "hosted")
	m.admin.post("/agents/Archos/tokens", "").refuses(409, agora.CodeWrongRole, "directory")
	m.admin.post("/agents/market/tokens", "").is(422)
	for range 19 {
		m.ralph.agentToken("Remy")
	}
	m.ralph.post("/agents/Remy/tokens", "").refuses(409, agora.CodeConflict, "20 tokens")
	m.ralph.delete("/agents/Remy/tokens").is(204)
	remy.get("/agents/Remy/inbox").is(401)

	events := m.ralph.follow()
	m.eventsUntilNow(events)
	m.revoke(m.ralph.bearer)
	events.ends()
}

func TestRevokingAnOwnersTokenEndsThoseThatItHasCreated(t *testing.T) {
	onBothDatabases(t, func(_ *testing.T, m team) {
		next := person{m.site, m.tokenOf(access.Owner, "depot", "Ralph")}
		byLost, byNext, byAdmin := m.ralph.agentToken("Remy"), next.agentToken("Remy"), m.admin.agentToken("Remy")
		m.revoke(m.ralph.bearer)
		m.revoke(m.admin.bearer)
		byLost.get("/agents/Remy/inbox").is(401)
		byNext.get("/agents/Remy/inbox").is(200)
		byAdmin.get("/agents/Remy/inbox").is(200)
	})
}
