package httpapi

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

const authorization = "Authorization"

// bearer creates a token and returns the value of its header.
func (s *site) bearer(role access.Role) string {
	s.t.Helper()
	agoraName, agentName := "", ""
	if role == access.Agent {
		agoraName, agentName = "heraklion", "nikos"
	}
	token, err := s.tokens.Create(s.t.Context(), role, agoraName, agentName)
	must(s.t, err)
	return "Bearer " + token
}

func (s *site) revoke(bearer string) {
	s.t.Helper()
	_, err := s.tokens.Revoke(s.t.Context(), strings.TrimPrefix(bearer, "Bearer "))
	must(s.t, err)
}

func (s stream) ends() {
	s.t.Helper()
	rest, err := io.ReadAll(s.lines)
	must(s.t, err)
	equal(s.t, "the rest of the stream", strings.TrimPrefix(string(rest), keepAliveFrame), "")
}

func TestTheFirstTokenClosesTheServerForGood(t *testing.T) {
	s := start(t, setup{})
	s.get(heraklion, authorization, "Bearer anything").is(200)
	admin := s.bearer(access.Admin)
	s.get(heraklion).refuses(401, codeUnauthorized, "Authorization: Bearer")
	s.get(heraklion, authorization, admin).is(200)
	s.revoke(admin)
	s.get(heraklion, authorization, admin).refuses(401, codeUnauthorized, "revoked")
	s.get(heraklion).is(401)
}

func TestOnlyTheProbesNeedNoToken(t *testing.T) {
	s := start(t, setup{})
	viewer := s.bearer(access.Viewer)
	s.do(http.MethodHead, heraklion, "", authorization, viewer).is(200)
	s.do(http.MethodHead, "/healthz", "").is(200)
	for _, path := range []string{"/nowhere", "/healthz/", "/healthz/../v1/agoras", "//v1/agoras"} {
		s.get(path).is(401)
	}
	s.post("/", "").is(401)
}

func TestTheTokenComesAsABearer(t *testing.T) {
	s := start(t, setup{})
	token := strings.TrimPrefix(s.bearer(access.Admin), "Bearer ")
	s.get(heraklion, authorization, "bearer  "+token).is(200)
	for _, header := range []string{token, "Basic " + token, "Bearer", "Bearer t1", "Bearer " + token + "0"} {
		refusal := s.get(heraklion, authorization, header).is(401)
		equal(t, "the refusal repeats the token", strings.Contains(refusal.body, token), false)
	}
	s.get(heraklion + "?access_token=" + token).is(401)
	equal(t, "the log", s.log.String(), "")
}

func TestOnlyAnAdminGetsAReplay(t *testing.T) {
	s := start(t, setup{})
	admin := s.bearer(access.Admin)
	s.post(xenos, "", keyHeader, "k").is(401)
	s.post(xenos, "", keyHeader, "k", authorization, admin).is(200).hasHeader(replayedHeader, "")
	s.post(xenos, "", keyHeader, "k").is(401)
	s.post(xenos, "", keyHeader, "k", authorization, s.bearer(access.Viewer)).is(403)
	s.post(xenos, "", keyHeader, "k", authorization, admin).is(200).hasHeader(replayedHeader, "true")
}

// noticedRead tells when a body is first wanted.
type noticedRead struct {
	io.Reader
	notice func()
}

func (r *noticedRead) Read(into []byte) (int, error) {
	if r.notice != nil {
		r.notice()
		r.notice = nil
	}
	return r.Reader.Read(into)
}

// putWhenAsked sends a body only once the server begins to read it, if the client is patient enough.
func (s *site) putWhenAsked(path, bearer string, asked func()) answer {
	s.t.Helper()
	r := s.request(s.t.Context(), http.MethodPut, path, oliveShop, "Expect", "100-continue", authorization, bearer)
	r.Body = io.NopCloser(&noticedRead{r.Body, asked})
	return s.send(r)
}

func TestTheTokenIsCheckedBeforeAndAfterTheBodyIsRead(t *testing.T) {
	s := start(t, setup{})
	s.Client().Transport.(*http.Transport).ExpectContinueTimeout = time.Minute
	admin, nikos := s.bearer(access.Admin), heraklion+"/agents/Nikos"
	s.putWhenAsked(nikos, "", func() { t.Error("the server asked for a stranger's body") }).is(401)
	s.putWhenAsked(nikos, admin, func() { s.revoke(admin) }).refuses(401, codeUnauthorized, "revoked")
	s.get(nikos, authorization, s.bearer(access.Viewer)).is(404)
}

func TestAStreamEndsWithItsAccess(t *testing.T) {
	s := start(t, setup{})
	path := heraklion + "/events"
	open := s.follow(path)
	admin := s.bearer(access.Admin)
	open.ends()

	quiet, busy := s.bearer(access.Viewer), s.bearer(access.Viewer)
	kept, ofQuiet, ofBusy := s.follow(path, authorization, admin), s.follow(path, authorization, quiet), s.follow(path, authorization, busy)
	s.revoke(quiet)
	ofQuiet.ends()
	s.revoke(busy)
	s.post(xenos, "", authorization, admin).is(200)
	ofBusy.ends()
	equal(t, "the first event of another token", kept.next().ID, 1)
	equal(t, "the log", s.log.String(), "")
}

func TestAWaitingCallEndsWithItsToken(t *testing.T) {
	// In real time, Ann waits for figs for centuries.
	w := worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"clock": null}`).With(worktest.Files{
		"heraklion/agents/Ann.JSON": `{"budget": 5, "deadline": "2999-01-01", "goals": [{"item": "figs"}]}`,
		"heraklion/agents/Bob.JSON": `{"catalog": [{"item": "figs", "price": 1, "stock": 0, "restock": {"at": "2998-01-01", "stock": 1}}]}`,
	})
	s := start(t, setup{dir: w.Dir})
	admin := s.bearer(access.Admin)
	events := s.follow(heraklion+"/events", authorization, s.bearer(access.Viewer))
	answered := make(chan answer)
	go func() {
		answered <- s.post(heraklion+"/conversations/Ann/run?wait=true", "", authorization, admin)
	}()
	events.next()
	s.revoke(admin)
	(<-answered).refuses(401, codeUnauthorized, "revoked")
}

func TestReadinessTellsStrangersNoCause(t *testing.T) {
	s := start(t, setup{options: Options{Ready: func() error { return errors.New("broker.internal is down") }}})
	s.get("/readyz", authorization, s.bearer(access.Viewer)).refuses(503, agora.CodeUnavailable, "broker.internal")
	for _, bearer := range []string{"", "Bearer wrong", s.bearer(access.Agent)} {
		refusal := s.get("/readyz", authorization, bearer).refuses(503, agora.CodeUnavailable, "MQTT is down")
		equal(t, "the cause is shown", strings.Contains(refusal.body, "broker.internal"), false)
	}
}

func TestTokensThatCannotBeReadLetNobodyIn(t *testing.T) {
	broken, err := access.Open(t.Context(), store.Place{Workspace: t.TempDir()}, "")
	must(t, err)
	must(t, broken.Close())
	s := start(t, setup{adjust: func(api *server, _ *httptest.Server) { api.Access = broken }})
	s.get(heraklion).refuses(503, agora.CodeUnavailable, "database")
	s.get(heraklion, authorization, "Bearer any").refuses(503, agora.CodeUnavailable, "cannot be checked")
	s.get("/healthz").is(200)
}

func TestTheDocumentNamesTheScheme(t *testing.T) {
	paths := decode[struct {
		Paths map[string]map[string]struct{ Security []map[string]any }
	}](start(t, setup{}).get(openAPIPath).is(200, `"scheme":"bearer"`)).Paths
	equal(t, "schemes of the probe", len(paths["/healthz"]["get"].Security), 0)
	equal(t, "schemes of a write", len(paths[agentPath]["put"].Security), 1)
}

func TestAFloodOfWrongTokensIsSlowedAndLocksNobodyOut(t *testing.T) {
	t.Parallel()
	s := start(t, setup{})
	admin := s.bearer(access.Admin)
	const attempts = 60
	answers := make(chan answer, attempts)
	for range attempts {
		go func() { answers <- s.get(heraklion, authorization, "Bearer wrong") }()
	}
	statuses := map[int]int{}
	for range attempts {
		a := <-answers
		statuses[a.status]++
		if a.status == http.StatusTooManyRequests {
			a.hasHeader("Retry-After", "5")
		}
		s.get(heraklion, authorization, admin).is(200)
	}
	if statuses[401] < 10 || statuses[429] == 0 || len(statuses) != 2 {
		t.Errorf("the statuses are %v", statuses)
	}
}

func TestAFloodCannotTellAShortAdminTokenFromAWrongOne(t *testing.T) {
	t.Parallel()
	var keeper *access.Keeper
	s := start(t, setup{adminToken: "hush", adjust: func(api *server, _ *httptest.Server) { keeper = api.Access }})
	s.get(heraklion, authorization, "Bearer hush").is(200)
	gone, hangUp := context.WithCancel(t.Context())
	hangUp()
	// A place in the queue comes free twice a second, so a request may find one.
	for range 20 {
		for flooding := false; !flooding; {
			flooding = keeper.Penalize(gone, s.Listener.Addr().String())
		}
		s.get("/healthz", authorization, "Bearer hush").is(200)
		if a := s.get(heraklion, authorization, "Bearer hush"); a.status != http.StatusOK {
			a.is(a.status, access.ErrDenied.Error())
			return
		}
	}
	t.Error("the right guess was let in amid a flood")
}
