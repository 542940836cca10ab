package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/agora/agora/internal/config"
)

// The most that is read of an answer. Its body is read only so that the connection can be used again.
const (
	maxAnswerHeader = 64 << 10
	maxAnswerBody   = 4 << 10
)

// endpoint makes the requests of one webhook, over connections of its own.
type endpoint struct {
	credentials
	client *http.Client
}

// attempt is what came of one request.
type attempt struct {
	// status is 0 if there was no answer.
	status int
	// failure is empty after a 2xx.
	failure    string
	retryAfter time.Duration
	// unsendable says that trying again cannot help.
	unsendable bool
}

func newEndpoint(w config.Webhook, getenv func(string) string, timeout time.Duration) (*endpoint, error) {
	c, err := readCredentials(w, getenv)
	if err != nil {
		return nil, err
	}
	return &endpoint{credentials: c, client: &http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, DisableCompression: true, MaxResponseHeaderBytes: maxAnswerHeader,
			// A connection that is being made outlives its request, so it needs limits of its own.
			DialContext: (&net.Dialer{Timeout: timeout}).DialContext, TLSHandshakeTimeout: timeout,
			IdleConnTimeout: 30 * time.Second,
		},
	}}, nil
}

func (e *endpoint) close() { e.client.CloseIdleConnections() }

func (e *endpoint) post(ctx context.Context, id string, body []byte) attempt {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return attempt{failure: "no request can be made for the URL"}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "agora-server")
	e.sign(request.Header, id, body)
	response, err := e.client.Do(request)
	if err != nil {
		return attempt{failure: e.explain(err)}
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBody) // the status has decided
	return judge(response)
}

func (e *endpoint) sign(header http.Header, id string, body []byte) {
	now := time.Now()
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	var signatures []string
	for _, signer := range e.signers {
		signature, _ := signer.Sign(id, now, body) // an HMAC does not fail
		signatures = append(signatures, signature)
	}
	if len(signatures) > 0 {
		header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	}
}

func judge(response *http.Response) attempt {
	result := attempt{status: response.StatusCode}
	if result.status/100 == 2 {
		return result
	}
	result.failure = strings.TrimSpace(fmt.Sprintf("the answer was %d %s", result.status, http.StatusText(result.status)))
	result.retryAfter = retryAfter(response.Header.Get("Retry-After"), time.Now())
	if result.status/100 == 3 {
		result.failure += ", and redirects are not followed"
	} else if result.status == http.StatusGone {
		result.failure += ", which disables the webhook until a test succeeds or a retry is asked for"
	}
	return result
}

// retryAfter reads seconds or a date, and gives 0 for anything else.
func retryAfter(header string, now time.Time) time.Duration {
	wait, err := time.ParseDuration(header + "s")
	if at, notDate := http.ParseTime(header); err != nil && notDate == nil {
		wait = at.Sub(now)
	}
	return min(max(wait, 0), longestRetryAfter)
}

// explain uses none of an error's own text, which has the URL or a part of it.
func (e *endpoint) explain(err error) string {
	var timeout net.Error
	var operation *net.OpError
	switch {
	case errors.As(err, new(*net.DNSError)):
		return "the host's name could not be resolved"
	case errors.As(err, &timeout) && timeout.Timeout():
		return fmt.Sprintf("there was no answer within %s", e.client.Timeout)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "the host's TLS certificate could not be verified"
	case errors.Is(err, http.ErrSchemeMismatch):
		return "the URL starts with https, and the host speaks plain HTTP"
	case errors.As(err, &operation) && operation.Op == "proxyconnect":
		return "the proxy could not be reached"
	case operation != nil && operation.Op == "dial":
		return "the connection was refused, or the host cannot be reached"
	}
	return "the connection ended without a valid answer"
}
