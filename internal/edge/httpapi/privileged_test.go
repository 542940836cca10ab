package httpapi

import (
	"encoding/binary"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf16"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

const (
	ann        = heraklion + "/agents/Ann"
	annsPrefix = `{"budget": 9, "goals": [{"item": "black olives", "quantity": 4}], `
)

func TestPrivilegedKeysNeedAnAdminOnAnOpenServer(t *testing.T) {
	s := start(t, setup{})
	withFile := annsPrefix + `"task": {"file": "states.JSON"}}`
	wide, err := binary.Append(nil, binary.BigEndian, utf16.Encode([]rune("\uFEFF"+withFile)))
	must(t, err)
	deep := strings.Repeat("[", maxDepth-1) + "1e999" + strings.Repeat("]", maxDepth-1)
	for _, content := range []string{
		withFile, string(wide), "// note\n" + withFile, strings.Replace(withFile, `"file"`, `"\u0066ile"/**/`, 1),
		annsPrefix + `"system": {"url": "` + s.URL + `"}}`, annsPrefix + `"tools": []}`, `{"pricing": null}`, `{"Tools": 1}`,
		`{"catalog": [{"pricing": {}}]}`, `{"task": {"file": "a"}, "task": "b"}`, `{"task": {"state": {"file": "a"}}}`,
		`{"budget": "lots", "tools": `, `{"variables": ` + deep + `, "file": "a"}`, "\uFEFF" + `{"value": "\ud800", "url": 1}`,
	} {
		s.do(http.MethodPut, ann, content, authorization, "Bearer any").refuses(401, codeUnauthorized, "token create --role admin")
		s.post("/v1/evaluations", content).is(401)
	}
	s.get(ann).is(404)
}

func TestKeysInDataNeedNoToken(t *testing.T) {
	s := start(t, setup{})
	s.do(http.MethodPut, ann, annsPrefix+`"task": "{\"url\": 1}", "state": {"url": "a", "more": {"tools": ["b"]}}}`).is(201)
	s.post("/v1/expressions", `{"value": "$file", "variables": {"file": "a"}}`).is(200, `"result":"a"`)
	s.post("/v1/expressions", `{"value": {"url": 1}}`).is(200, `"url":1`)
}

func TestAnAdminCanGiveAnInstructionAURL(t *testing.T) {
	var fetched atomic.Bool
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fetched.Store(true)
		_, _ = w.Write([]byte("Buy olives for the feast."))
	}))
	defer page.Close()
	s := start(t, setup{})
	admin, file := s.bearer(access.Admin), annsPrefix+`"task": {"url": "`+page.URL+`"}}`
	s.do(http.MethodGet, ann, file, authorization, s.bearer(access.Viewer)).refuses(403, agora.CodeNotAllowed, `"url"`)
	s.do(http.MethodPut, ann, file, authorization, admin).is(201)
	s.post(heraklion+"/conversations/Ann", "", authorization, admin).is(200)
	equal(t, "the page was fetched", fetched.Load(), true)
}
