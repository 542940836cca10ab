package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

const (
	maxReplyBytes = 4 << 20
	maxErrorBytes = 64 << 10
)

// exchange is the http.RoundTripper of one attempt. It amends langchaingo's request, and lets nothing through but
// a tidy 200. So no redirect is ever followed.
type exchange struct {
	next     http.RoundTripper
	question question
	env      environment

	failure *failure
	repairs repairs
}

func (x *exchange) RoundTrip(original *http.Request) (*http.Response, error) {
	request, err := x.amend(original)
	if err != nil {
		return nil, err
	}
	var reply object
	if reply, x.failure = x.send(request); x.failure != nil {
		return nil, x.failure
	}
	body, err := json.Marshal(reply)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body)), Request: original}, nil
}

func (x *exchange) amend(original *http.Request) (*http.Request, error) {
	body, err := x.amendBody(original.Body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(
		original.Context(), original.Method, original.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = original.Header.Clone()
	if x.env.key == "" {
		request.Header.Del("Authorization")
		request.Header.Del("X-Api-Key")
	}
	x.question.config.headers().setOn(request.Header, x.env)
	return request, nil
}

func (x *exchange) amendBody(original io.ReadCloser) ([]byte, error) {
	defer func() { _ = original.Close() }()
	body, err := splitObject(original)
	if err != nil {
		return nil, err
	}
	// langchaingo sends an unset temperature as 0, and drops a set one for some models.
	delete(body, "temperature")
	if x.question.sendsTemperature() {
		body["temperature"] = *cmp.Or(x.question.config.Temperature, new(0.0))
	}
	x.question.wire().amend(body, x.question)
	if err := x.question.config.addExtraFields(body, x.env); err != nil {
		return nil, err
	}
	return joinObject(body)
}

func (x *exchange) send(request *http.Request) (object, *failure) {
	response, err := x.next.RoundTrip(request)
	if err != nil {
		return nil, networkFailure(request.Context(), err, x.question.config.Timeout)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // the status says enough without it
		return nil, statusFailure(response, body)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, networkFailure(request.Context(), err, x.question.config.Timeout)
	}
	if len(body) > maxReplyBytes {
		cause := fmt.Sprintf("the reply is larger than %d MiB", maxReplyBytes>>20)
		return nil, &failure{cause: cause, fix: "check baseUrl, or lower maxTokens", permanent: true}
	}
	return x.question.wire().tidy(bytes.TrimPrefix(body, []byte("\ufeff")), &x.repairs)
}
