package httpapi

import (
	"bytes"
	"encoding/json"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/edge/mcp"
)

const (
	mcpPath = agentPath + "/mcp"
	// maxBatch keeps one request from starting thousands of calls. Only the protocol's version 2025-03-26 has batches.
	maxBatch = 20
)

// mcpHeaders are those that the protocol has a client send.
var mcpHeaders = []string{"Mcp-Protocol-Version", "Mcp-Session-Id", "Mcp-Method", "Mcp-Name"}

func (s *server) addMCP() {
	servers := mcp.New(s.executor, s.mailboxes, s.Version, s.Logger)
	s.router.Post(mcpPath, func(w http.ResponseWriter, r *http.Request) {
		agent, _ := actingAs(r)
		guarded := &recheckedWriter{ResponseWriter: w, caller: callerOf(r.Context())}
		err := checkBatch(contentOf(r))
		if err == nil {
			err = servers.Serve(guarded, r, agent.Agora, agent.Agent)
		}
		if err != nil {
			s.problemOf(r.Context(), "speakMCP", err).write(guarded)
		}
		// The SDK writes nothing for a request that is cut off, which would be a 200.
		guarded.admits()
	})
	jsonRPC := map[string]*huma.MediaType{jsonType: {Schema: &huma.Schema{Type: huma.TypeObject}}}
	inPath := func(name string) *huma.Param {
		return &huma.Param{Name: name, In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}}
	}
	s.api.OpenAPI().AddOperation(&huma.Operation{
		Method: http.MethodPost, Path: mcpPath, OperationID: "speakMCP", Tags: []string{"mailboxes"},
		Summary:     "Use an agent's tools over MCP",
		Description: "Streamable HTTP of the Model Context Protocol, without sessions. Give this URL to an MCP client.",
		Parameters:  []*huma.Param{inPath("agora"), inPath("agent")},
		RequestBody: &huma.RequestBody{Required: true, Description: "A JSON-RPC message.", Content: jsonRPC},
		Responses: map[string]*huma.Response{
			"200": {Description: "The JSON-RPC response.", Content: jsonRPC},
			"202": {Description: "A notification was taken."},
		},
	})
}

// recheckedWriter answers with a refusal if the caller's token was revoked before the answer began.
type recheckedWriter struct {
	http.ResponseWriter
	caller           caller
	checked, refused bool
}

// admits writes the refusal, if there is one, at its first call.
func (w *recheckedWriter) admits() bool {
	if !w.checked {
		refusal := w.caller.recheck()
		w.checked, w.refused = true, refusal != nil
		if w.refused {
			refusal.write(w.ResponseWriter)
		}
	}
	return !w.refused
}

func (w *recheckedWriter) WriteHeader(status int) {
	if w.admits() {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *recheckedWriter) Write(data []byte) (int, error) {
	if !w.admits() {
		return len(data), nil
	}
	return w.ResponseWriter.Write(data)
}

// Unwrap lets an [http.ResponseController] flush.
func (w *recheckedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func checkBatch(content []byte) error {
	var batch []json.RawMessage
	if bytes.HasPrefix(bytes.TrimSpace(content), []byte("[")) {
		_ = json.Unmarshal(content, &batch) // the SDK refuses what is not JSON
	}
	if len(batch) > maxBatch {
		return agora.Errorf(agora.CodeTooLarge, "the batch has %d messages: the limit is %d", len(batch), maxBatch)
	}
	return nil
}
