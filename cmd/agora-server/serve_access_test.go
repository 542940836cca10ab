package main

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

const (
	authorization = "Authorization"
	registration  = `{"id":"a","action":"REGISTER","catalog":[{"item":"black olives"}]}`
)

// runToken runs a token command and returns what it printed.
func runToken(t *testing.T, dir, args string) string {
	t.Helper()
	output, err := command(t, dir, strings.Fields("token "+args)...).Output()
	if err != nil {
		t.Fatalf("token %s: %v", args, err)
	}
	return strings.TrimSpace(string(output))
}

func (s *server) refusesLogin(options ...mqtttest.Option) {
	s.t.Helper()
	if _, err := mqtttest.Connect(s.t, s.mqttURL, options...); err == nil {
		s.t.Error("the broker let a client in")
	}
}

func TestTokensHoldAtOnceWhileServing(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, dir)
	s.call(200, "GET "+heraklion)

	admin := runToken(t, dir, "create --role admin")
	s.call(401, "GET "+heraklion)
	s.call(200, "POST "+xenos, authorization, "Bearer "+admin)
	s.refusesLogin()

	agent := runToken(t, dir, "create --role agent --agora heraklion --agent Nikos")
	s.call(403, "GET "+heraklion, authorization, "Bearer "+agent)
	nikos := mqtttest.Dial(t, s.mqtt, "heraklion", "nikos", mqtttest.Login("nikos", agent))
	nikos.Send(registration)
	nikos.Expect(agora.ActionAnswer)

	runToken(t, dir, "revoke "+agent)
	runToken(t, dir, "revoke t1")
	s.refusesLogin(mqtttest.Login("nikos", agent))
	s.call(401, "GET "+heraklion, authorization, "Bearer "+admin)
	s.call(200, "GET /readyz")
	s.stop()
}

func TestAnAgentPutOverRESTDecidesWhetherItCanHaveAToken(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, dir)
	s.call(201, "PUT "+heraklion+`/agents/Nikos {"catalog": [{"item": "figs", "price": 1}]}`)
	s.call(200, "PUT "+heraklion+`/agents/Joe {"role": "seller", "remote": true}`)
	output, _ := command(t, dir, strings.Fields("token create --role agent --agora heraklion --agent nikos")...).
		CombinedOutput()
	equal(t, "Nikos is refused", strings.Contains(string(output), "Nikos is hosted"), true)
	runToken(t, dir, "create --role agent --agora heraklion --agent joe")
}

func TestTheVariableIsAnAdminsTokenAndIsRemembered(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(adminTokenVariable, "hush")
	s := serve(t, dir)
	s.call(401, "POST "+xenos)
	s.call(200, "POST "+xenos, authorization, "Bearer hush")
	s.stop()
	equal(t, "it is shown", strings.Contains(s.greeting+runToken(t, dir, "list"), "hush"), false)

	t.Setenv(adminTokenVariable, "")
	s = serve(t, dir)
	s.call(401, "GET "+xenos)
	s.call(401, "GET "+xenos, authorization, "Bearer hush")
}

func TestTLSCoversBothListeners(t *testing.T) {
	certificate := mqtttest.NewCertificate(t, "127.0.0.1")
	s := serve(t, t.TempDir(), "--tls-cert", certificate.CertFile, "--tls-key", certificate.KeyFile, "--cors-origin",
		"https://Shop.example/")
	s.client = &http.Client{
		Transport: &http.Transport{TLSClientConfig: certificate.Client.Clone(), ForceAttemptHTTP2: true},
	}
	equal(t, "the URL is secure", strings.HasPrefix(s.http, "https://"), true)
	s.call(200, "GET /readyz", "Origin", s.http)
	s.call(200, `POST /v1/expressions {"value": 1}`, "Origin", "https://shop.example")
	s.call(403, "GET /readyz", "Origin", "https://other.example")

	nikos := mqtttest.Dial(t, s.mqttURL, "heraklion", "nikos", mqtttest.TLS(certificate.Client))
	nikos.Send(registration)
	nikos.Expect(agora.ActionAnswer)
	s.mqttURL = "tcp://" + s.mqtt
	s.refusesLogin()
	s.client.CloseIdleConnections()
	s.stop()
}

// Nothing is bound here, so that the test opens no port to the network.
func TestANetworkAddressNeedsTokensAndShouldHaveTLS(t *testing.T) {
	var notes strings.Builder
	in := &invocation{ctx: t.Context(), dir: t.TempDir(), out: io.Discard, err: &notes}
	plain, secure := serveCommand{}, serveCommand{TLSCert: "cert.pem"}
	equal(t, "the status with TLS but no token", exitStatus(secure.checkExposure(in, "--http", ":8080")), exitUsage)
	runToken(t, in.dir, "create --role viewer")
	equal(t, "with TLS", secure.checkExposure(in, "--http", ":8080"), nil)
	equal(t, "on loopback", plain.checkExposure(in, "--http", "[::1]:8080"), nil)
	equal(t, "the notes so far", notes.String(), "")
	equal(t, "without TLS", plain.checkExposure(in, "--http", ":8080"), nil)
	equal(t, "there is a warning", strings.Contains(notes.String(), "--http :8080 has no TLS"), true)
}
