package httpapi

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

func TestBodyIsJSONWhateverItsLabel(t *testing.T) {
	s := start(t, setup{})
	for _, label := range []string{"", "application/x-www-form-urlencoded", "text/plain", "application/json; charset=utf-8", ";"} {
		s.post("/v1/expressions", `{"value": "1 + 1"}`, "Content-Type", label, "Accept", label).is(200, `"result":2`)
	}
	s.post("/v1/expressions", "\uFEFF"+`{"value": 2}`).is(200, `"result":2`)
}

func TestMalformedJSON(t *testing.T) {
	s := start(t, setup{})
	for content, cause := range map[string]string{
		"":                         "body is required",
		"value=1":                  "not JSON",
		`{"value": 1`:              "not JSON",
		`{"value": 1} {}`:          "more after the end",
		"{\"value\": \"\xff\"}":    "UTF-8",
		strings.Repeat("[", 101):   "the limit is 100 levels",
		strings.Repeat("[", 1<<20): "the limit is 100 levels",
	} {
		s.post("/v1/expressions", content).refuses(400, agora.CodeInvalid, cause)
	}
}

func TestBracketsInTextAreNotNesting(t *testing.T) {
	text := `"\"` + strings.Repeat("[", 200) + `\\"`
	start(t, setup{}).post("/v1/expressions", `{"value": "$a", "variables": {"a": `+text+`}}`).is(200, text)
}

func TestManyFaultsMakeAShortAnswer(t *testing.T) {
	content := `{"value": 1`
	for i := range 1000 {
		content += fmt.Sprintf(`, "key%d": 1`, i)
	}
	start(t, setup{}).post("/v1/expressions", content+"}").refuses(422, agora.CodeInvalid, "and 990 more")
}

func TestBodyLimitHoldsOnEveryRoute(t *testing.T) {
	s := start(t, setup{})
	largest := `{"value": 1}` + strings.Repeat(" ", maxBodyBytes-len(`{"value": 1}`))
	s.post("/v1/expressions", largest).is(200)
	for path, method := range map[string]string{
		"/v1/expressions": http.MethodPost, xenos: http.MethodPost, heraklion + "/agents/Joe": http.MethodPut, "/healthz": http.MethodGet,
	} {
		s.do(method, path, largest+" ").refuses(413, agora.CodeTooLarge, "1 MiB")
		chunked := s.request(t.Context(), method, path, largest+" ")
		chunked.ContentLength = -1
		s.send(chunked).refuses(413, agora.CodeTooLarge, "1 MiB")
	}
	s.get(xenos).refuses(404, agora.CodeNoConversation, "Xenos")
}

func TestBodyThatNeverArrives(t *testing.T) {
	s := start(t, setup{adjust: func(api *server, _ *httptest.Server) { api.bodyTimeout = time.Millisecond }})
	client, err := net.Dial("tcp", s.Listener.Addr().String())
	must(t, err)
	defer func() { _ = client.Close() }()
	_, err = fmt.Fprint(client, "POST /v1/expressions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{")
	must(t, err)
	response, err := http.ReadResponse(bufio.NewReader(client), nil)
	must(t, err)
	s.read(s.request(t.Context(), http.MethodPost, "/v1/expressions", ""), response).refuses(408, codeTimeout, "did not arrive")
}
