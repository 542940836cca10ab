package webhook

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/internal/config"
)

func postTo(t *testing.T, address string, timeout time.Duration) attempt {
	e, err := newEndpoint(config.Webhook{URL: address + "/" + hush}, nil, timeout)
	must(t, err)
	defer e.close()
	return e.post(t.Context(), "msg_1", []byte("{}"))
}

func TestAFailureNamesItsCauseAndNothingOfTheURL(t *testing.T) {
	elsewhere := receive(t)
	untrusted := httptest.NewUnstartedServer(status(http.StatusOK))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	answering := func(answer http.HandlerFunc) string { return receive(t).answers(answer).URL }
	for address, want := range map[string]string{
		answering(status(http.StatusNotFound)): "the answer was 404 Not Found",
		answering(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP): "the answer was " +
			"307 Temporary Redirect, and redirects are not followed",
		answering(func(w http.ResponseWriter, r *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(conn, r.URL.Path+"\r\n\r\n")
			_ = conn.Close()
		}): "the connection ended without a valid answer",
		answering(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Padding", strings.Repeat("x", 2*maxAnswerHeader))
		}): "the connection ended without a valid answer",
		untrusted.URL: "the host's TLS certificate could not be verified",
		strings.Replace(receive(t).URL, "http", "https", 1): "the URL starts with https, and the host speaks plain HTTP",
	} {
		equal(t, "failure", postTo(t, address, patience).failure, want)
	}
	equal(t, "requests after the redirect", len(elsewhere.requests), 0)
	equal(t, "failure", postTo(t, answering(hang), 20*time.Millisecond).failure, "there was no answer within 20ms")
}

func TestAnEndlessAnswerIsNotReadToItsEnd(t *testing.T) {
	r := receive(t).answers(func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 1<<10))
		}
	})
	equal(t, "attempt", postTo(t, r.URL, time.Hour), attempt{status: http.StatusOK})
}

func TestRetryAfterIsReadWithinItsLimit(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"": 0, "30": 30 * time.Second, "-5": 0, "soon": 0, "999999": longestRetryAfter,
		now.Add(time.Minute).Format(http.TimeFormat): time.Minute, now.Add(-time.Minute).Format(http.TimeFormat): 0,
	} {
		equal(t, header, retryAfter(header, now), want)
	}
}

func TestCheckNamesTheVariableAndNotItsValue(t *testing.T) {
	const address = "https://example.com/" + hush
	for _, c := range []struct{ url, secret, refusal, warning string }{
		{url: " " + address + "\r\n", secret: secret + "\r\n"},
		{url: "", secret: secret, refusal: "the variable U, which urlEnv names, is not set"},
		{url: "example.com/" + hush, secret: secret, refusal: "the variable U: expected a whole URL"},
		{url: address, secret: " ", refusal: "the variable S, which secretEnv names, is not set"},
		{url: address, secret: "whsec_" + hush + "!", refusal: "the secret in S is not whsec_ followed by base64"},
		{url: address, secret: "whsec_", refusal: "the secret in S is not"},
		{url: address, secret: hush + " word", refusal: "the secret in S is not"},
		{url: address, secret: "whsec_" + hush, warning: "the secret in S is shorter than 24 bytes"},
	} {
		env := map[string]string{"U": c.url, "S": c.secret}
		warnings, err := Check(config.Webhook{URLEnv: "U", SecretEnv: "S"}, func(name string) string { return env[name] })
		said := strings.Join(warnings, "\n")
		if err != nil {
			said += err.Error()
		}
		contains(t, said, c.refusal+c.warning)
		if (err == nil) != (c.refusal == "") || (len(warnings) == 0) != (c.warning == "") || strings.Contains(said, hush) {
			t.Errorf("%+v: %s", c, said)
		}
	}
}
