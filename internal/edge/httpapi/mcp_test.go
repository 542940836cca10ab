package httpapi

import (
	"net/http"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

const (
	nikosTools = heraklion + "/agents/nikos/mcp"
	listTools  = `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`
)

func toolCall(name, arguments string) string {
	return `{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
"params": {"name": "` + name + `", "arguments": ` + arguments + `}}`
}

func TestMCPHasTheRulesOfEveryRoute(t *testing.T) {
	const site = "https://inspector.example"
	s := start(t, setup{options: Options{Origins: []string{site}}})
	// These keys would need an admin's token in an agent file.
	s.post(nikosTools, `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25",
		"capabilities": {"sampling": {"tools": {}}, "elicitation": {"url": {}}},
"clientInfo": {"name": "t", "version": "1"}}}`).
		is(200, "You are a seller")
	s.post(nikosTools, listTools, "Host", "rebound.example").refuses(403, agora.CodeNotAllowed, "Host")
	s.post(nikosTools, listTools, "Origin", "https://other.example").refuses(403, agora.CodeNotAllowed, "Origin")
	s.do(http.MethodOptions, nikosTools, "", "Origin", site, "Access-Control-Request-Method", "POST",
		"Access-Control-Request-Headers", "mcp-protocol-version").hasHeader("Access-Control-Allow-Origin", site)
	s.post("/v1/agoras/heraklon/agents/nikos/mcp", listTools).refuses(404, agora.CodeUnknownAgora, "heraklion")
	s.post(nikosTools, "["+strings.Repeat(listTools+",", maxBatch)+listTools+"]").refuses(413, agora.CodeTooLarge, "batch")

	own := s.bearer(access.Agent)
	s.post(nikosTools, listTools).is(401)
	s.post(nikosTools, listTools, authorization, s.bearer(access.Viewer)).is(403)
	s.post(heraklion+"/agents/xenos/mcp", listTools, authorization, own).is(403)
	s.post(heraklion+"/agents/xenos/mcp", listTools, authorization, s.bearer(access.Admin)).is(200, "get_offers")
	// A proxy passes on its own name, which is safe once tokens are needed.
	s.post(nikosTools, listTools, authorization, own, "Host", "shop.example").is(200, "make_offer")
	s.get(nikosTools, authorization, own).is(405).hasHeader("Allow", "POST")
}

func TestARevokedTokenEndsAToolThatWaits(t *testing.T) {
	s := start(t, setup{})
	own := s.bearer(access.Agent)
	s.post(nikosTools, toolCall("register", `{"catalog": [{"item": "figs"}]}`), authorization, own).
		is(200, "in the directory")
	before, err := s.executor.Agora(t.Context(), "heraklion")
	must(t, err)
	answered := make(chan answer)
	go func() { answered <- s.post(nikosTools, toolCall("questions", `{"wait": 45}`), authorization, own) }()
	// The next event is that the seller is online, which it is once it waits.
	_, err = s.executor.Events(t.Context(), "heraklion", before.LastEvent)
	must(t, err)
	s.revoke(own)
	(<-answered).refuses(401, codeUnauthorized, "revoked")
}
