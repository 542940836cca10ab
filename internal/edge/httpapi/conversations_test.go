package httpapi

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/llmtest"
)

func TestXenosSucceedsInFiveCalls(t *testing.T) {
	s := start(t, setup{})
	for step := 1; step <= 4; step++ {
		equal(t, "steps", decode[progress](s.post(xenos, "").is(200)).Steps, step)
	}
	last := s.post(xenos, "").is(200, `"state":"success"`, `"spent":"19.50"`, `"steps":5`)
	equal(t, "a call on a finished conversation", s.post(xenos, "").is(200).body, last.body)
	s.get(xenos).is(200, `"spent":"19.50"`, `"conversation":[{`)
}

func TestRun(t *testing.T) {
	s := start(t, setup{})
	s.post(xenos+"/run?wait=soon", "").refuses(422, agora.CodeInvalid, "query.wait")
	s.post(xenos+"/run", "").is(202, `"status":"running"`)
	for events := s.follow(heraklion + "/events"); events.next().Summary.Status != "finished"; {
		continue
	}
	s.post(xenos+"/run?wait=true", "").is(200, `"state":"success"`, `"steps":5`)
}

func TestGetChangesNothing(t *testing.T) {
	s := start(t, setup{})
	s.get(xenos).refuses(404, agora.CodeNoConversation, "Xenos")
	s.post(xenos, "").is(200)
	before := s.get(heraklion).body + s.get(xenos).body
	for _, path := range []string{"/", "/healthz", "/readyz", agorasPath, heraklion + "/agents", heraklion + "/conversations", heraklion + "/receipts"} {
		s.get(path).is(200)
	}
	for _, path := range []string{xenos + "/run", xenos + "/pause", xenos + "/triggers/wake", heraklion + "/reset"} {
		s.get(path).refuses(405, codeWrongMethod, "takes POST")
	}
	equal(t, "the agora and the conversation", s.get(heraklion).body+s.get(xenos).body, before)
}

func TestClearKeepsReceiptsAndResetDoesNot(t *testing.T) {
	s := start(t, setup{})
	s.do(http.MethodDelete, xenos, "").is(204)
	s.post(xenos+"/run?wait=true", "").is(200)
	s.do(http.MethodDelete, xenos, "").is(204)
	s.get(xenos).refuses(404, agora.CodeNoConversation, "Xenos")
	s.get(heraklion+"/receipts").is(200, `"id":"r3"`)
	s.post(heraklion+"/reset", "").is(204)
	s.get(heraklion+"/receipts").is(200, `"items":[]`)
	s.get(heraklion).is(200, `"now":"2024-05-20T09:00:00Z"`)
}

func TestPause(t *testing.T) {
	s := start(t, setup{})
	s.post(xenos+"/pause", "").is(200, `"status":"paused"`, `"steps":0`)
	s.post(xenos, "").is(200)
	s.post(xenos+"/pause", "").is(200, `"status":"paused"`)
	s.post(xenos+"/run?wait=true", "").is(200, `"state":"success"`)
}

func TestTriggers(t *testing.T) {
	s := start(t, setup{})
	beatrix := "/v1/agoras/portobello/conversations/Beatrix"
	s.post(beatrix, "").is(200)
	s.post(beatrix+"/triggers/replied", "").refuses(403, agora.CodeNotAllowed, "only the engine")
	s.post(beatrix+"/triggers/wak", "").refuses(404, agora.CodeUnknownTrigger, "wake")
	for range 10 {
		if decode[struct{ State string }](s.post(beatrix, "")).State == "sleeping-on-it" {
			break
		}
	}
	s.post(beatrix+"/triggers/wake", "").is(200, `"state":"buying"`)
}

func TestCallsThatCannotBeMade(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "conversations", "heraklion", "Xenos.JSON"), "{}")
	s := start(t, setup{dir: dir})
	s.post(xenos, "").refuses(409, agora.CodeForeignFile, "import conversation")
	s.post(heraklion+"/conversations/Joe", "").refuses(409, agora.CodeWrongRole, "seller")
	s.post(heraklion+"/conversations/Xenso", "").refuses(404, agora.CodeUnknownAgent, "Xenos")
	s.post("/v1/agoras/iraklion/conversations/Xenos", "").refuses(404, agora.CodeUnknownAgora, "iraklion")
}

func TestClearingAnswersAWaitingCall(t *testing.T) {
	asked := make(chan struct{})
	options := withModel(llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		close(asked)
		<-r.Context.Done()
		return llmtest.Reply{}
	}))
	options.BuyerModel = "mock"
	s := start(t, setup{executor: options})
	call := make(chan answer, 1)
	go func() { call <- s.post(xenos, "") }()
	<-asked
	s.do(http.MethodDelete, xenos, "").is(204)
	(<-call).refuses(409, agora.CodeCleared, "cleared")
}
