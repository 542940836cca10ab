package llm

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// failure is why one attempt failed.
type failure struct {
	cause string // in our words
	// detail is in the words of the server or the network. It may hold the key.
	detail string
	labels string // the error's type, code and param, which tell more than its message

	status     int // 0 unless the server refused the call
	retryAfter time.Duration

	// Without a status, these say what to do.
	fix       string
	permanent bool
}

func (f *failure) Error() string { return f.cause }

func (f *failure) complaint() string { return f.detail + " " + f.labels }

var (
	noCredit      = pattern(`insufficient_quota|credit balance|insufficient (balance|credit)`)
	contextIsFull = pattern(`context.(length|size|window|limit)|prompt is too long|input token count`)
)

func (f *failure) outOfCredit() bool {
	return f.status == http.StatusPaymentRequired || noCredit.MatchString(f.complaint())
}

func (f *failure) promptTooLong() bool {
	return f.status == http.StatusRequestEntityTooLarge || contextIsFull.MatchString(f.complaint())
}

// passing reports whether the same request may succeed later.
func (f *failure) passing() bool {
	switch f.status {
	case 0:
		return !f.permanent
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return !f.outOfCredit()
	}
	return f.status >= 500 && f.status != http.StatusNotImplemented && !f.promptTooLong() &&
		!outOfMemory.MatchString(f.detail)
}

// networkFailure explains an attempt that got no complete response within ctx.
func networkFailure(ctx context.Context, err error, timeout time.Duration) *failure {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &failure{
			cause: fmt.Sprintf("timed out with no reply within %s", timeout),
			fix:   "raise timeout, or lower maxInFlight if the server queues calls",
		}
	}
	f := &failure{
		cause: "the connection failed", detail: err.Error(), fix: "check that the server is running, and baseUrl",
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		f.permanent, f.fix = true, "check baseUrl, or add the server's certificate to the trusted ones"
	}
	if _, plain := errors.AsType[tls.RecordHeaderError](err); plain {
		f.permanent, f.fix = true, "the server does not speak TLS: begin baseUrl with http://"
	}
	return f
}

func statusFailure(response *http.Response, body []byte) *failure {
	status := response.StatusCode
	f := &failure{
		cause:      strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))),
		status:     status,
		retryAfter: retryAfter(response.Header, body),
	}
	f.detail, f.labels = readComplaint(body)
	if f.redirected() {
		f.detail = response.Header.Get("Location")
	}
	return f
}

func (f *failure) redirected() bool { return f.status/100 == 3 }

// emptyFailure is for a success with no message in it. Gateways such as OpenRouter report their upstream's errors that
// way, at the top or in a choice, with the status that it should have had as the error's code.
func emptyFailure(body []byte) *failure {
	f := &failure{cause: "the reply is empty", fix: "try again later, and check that provider fits the server"}
	var reply struct {
		Error   any
		Choices []struct{ Error any }
	}
	_ = json.Unmarshal(body, &reply) // without an error in it, the reply is just empty
	if reply.Error == nil && len(reply.Choices) > 0 {
		reply.Error = reply.Choices[0].Error
	}
	if reply.Error == nil {
		return f
	}
	f.cause = "the reply is an error"
	f.detail, f.labels = complaintIn(object{"error": reply.Error}, string(body))
	fields, _ := reply.Error.(object)
	if code, _ := strconv.Atoi(fmt.Sprint(fields["code"])); code >= 400 && code < 600 {
		f.cause, f.status = fmt.Sprintf("the reply is an error with the code %d", code), code
	}
	return f
}

func malformedFailure(body []byte) *failure {
	if strings.TrimSpace(string(body)) == "" {
		return emptyFailure(body)
	}
	return &failure{
		cause: "the reply is not in the provider's format", detail: string(body),
		fix: "check provider, and that baseUrl is the API's root, which usually ends in /v1",
	}
}

// readComplaint finds the message in an error of any provider's shape, or else returns the whole body.
func readComplaint(body []byte) (message, labels string) {
	var value any
	if json.Unmarshal(body, &value) != nil {
		return string(body), ""
	}
	return complaintIn(value, string(body))
}

func complaintIn(value any, whole string) (message, labels string) {
	if list, ok := value.([]any); ok && len(list) > 0 { // Gemini
		value = list[0]
	}
	fields, _ := value.(object)
	if inner, ok := fields["error"].(object); ok {
		fields = inner
	}
	text := func(name string) string { s, _ := fields[name].(string); return s }
	message = cmp.Or(text("message"), text("error"), text("detail"), whole)
	labels = strings.Join([]string{text("type"), text("code"), text("param")}, " ")
	if upstream, upstreamLabels := upstreamComplaint(fields); upstream != "" {
		return message + ": " + upstream, labels + " " + upstreamLabels
	}
	return message, labels
}

// upstreamComplaint reads OpenRouter's metadata.raw, since its own message is only "Provider returned error".
func upstreamComplaint(fields object) (message, labels string) {
	metadata, _ := fields["metadata"].(object)
	switch raw := metadata["raw"].(type) {
	case string:
		var value any
		_ = json.Unmarshal([]byte(raw), &value) // it may be plain text
		return complaintIn(value, raw)
	case object:
		return complaintIn(raw, "")
	}
	return "", ""
}

// geminiRetryDelay is in the body: Gemini sends no Retry-After.
var geminiRetryDelay = regexp.MustCompile(`"retryDelay"\s*:\s*"([0-9.]+)s"`)

func retryAfter(header http.Header, body []byte) time.Duration {
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(0, time.Until(date))
	}
	wait := cmp.Or(
		duration(header.Get("Retry-After-Ms"), time.Millisecond),
		duration(header.Get("Retry-After"), time.Second),
	)
	if match := geminiRetryDelay.FindSubmatch(body); wait == 0 && match != nil {
		return duration(string(match[1]), time.Second)
	}
	return wait
}

// duration reads a positive number of units, and gives zero for anything else.
func duration(number string, unit time.Duration) time.Duration {
	const longest = 365 * 24 * time.Hour // keeps an absurd number from overflowing
	if n, err := strconv.ParseFloat(number, 64); err == nil && n > 0 {
		return time.Duration(min(n*float64(unit), float64(longest)))
	}
	return 0
}
