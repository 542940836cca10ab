package httpapi

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/llmtest"
)

const prompt = `{"model": "mock", "task": "Say hello."}`

func TestEveryPostIsReplayed(t *testing.T) {
	model := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Content: "Hello."}))
	s := start(t, setup{executor: withModel(model)})
	for _, call := range []struct {
		path, content string
		status        int
	}{
		{xenos, "", 200}, {xenos + "/pause", "", 200}, {xenos + "/triggers/ended", "", 403},
		{xenos + "/run", "", 202}, {xenos + "/run?wait=true", "", 200}, {heraklion + "/reset", "", 204},
		{"/v1/evaluations", prompt, 200}, {"/v1/expressions", `{"value": "1 + 1"}`, 200},
	} {
		first := s.post(call.path, call.content, keyHeader, call.path).is(call.status).hasHeader(replayedHeader, "")
		again := s.post(call.path, call.content, keyHeader, call.path).is(call.status).hasHeader(replayedHeader, "true")
		equal(t, call.path, again.hasHeader("Content-Type", first.header.Get("Content-Type")).body, first.body)
	}
	equal(t, "model calls", len(model.Requests()), 1)
}

func TestConcurrentDuplicatesTakeEffectOnce(t *testing.T) {
	s := start(t, setup{})
	var calls sync.WaitGroup
	var replays atomic.Int32
	for range 16 {
		calls.Go(func() {
			if s.post(xenos, "", keyHeader, "k").is(200, `"steps":1`).header.Get(replayedHeader) == "true" {
				replays.Add(1)
			}
		})
	}
	calls.Wait()
	equal(t, "replays", replays.Load(), 15)
	s.get(xenos).is(200, `"steps":1`)
}

func TestKeyBelongsToOneRequest(t *testing.T) {
	s := start(t, setup{})
	s.post(xenos+"?a=1&b=2", "", keyHeader, "k").is(200)
	s.post("/v1/agoras/HERAKLION/conversations/%78enos?b=2&a=1", "", keyHeader, "k").is(200).hasHeader(replayedHeader, "true")
	for _, path := range []string{xenos, xenos + "/pause?a=1&b=2", heraklion + "/conversations/Joe?a=1&b=2"} {
		s.post(path, "", keyHeader, "k").refuses(422, agora.CodeIDReused, `"k"`)
	}
	s.post(xenos+"?a=1&b=2", "{}", keyHeader, "k").refuses(422, agora.CodeIDReused, `"k"`)
	s.get(xenos).is(200, `"steps":1`, `"status":"idle"`)
}

func TestKeySurvivesARestart(t *testing.T) {
	with := setup{dir: t.TempDir()}
	s := start(t, with)
	first := s.post(xenos, "", keyHeader, "k").is(200)
	s.stop()
	s = start(t, with)
	equal(t, "the answer", s.post(xenos, "", keyHeader, "k").hasHeader(replayedHeader, "true").body, first.body)
	s.get(xenos).is(200, `"steps":1`)
}

func TestBadKeys(t *testing.T) {
	s := start(t, setup{})
	for _, key := range []string{"", strings.Repeat("k", 256), "\xff"} {
		s.post(xenos, "", keyHeader, key).refuses(422, agora.CodeInvalid, "255 bytes")
	}
	s.post(xenos, "", keyHeader, "a", keyHeader, "b").refuses(422, agora.CodeInvalid, "one key")
	s.post(xenos, "", keyHeader, strings.Repeat("k", 255)).is(200, `"steps":1`)
}

func TestFailureIsNotStored(t *testing.T) {
	model := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Status: http.StatusUnauthorized}, llmtest.Reply{Content: "Hello."}))
	s := start(t, setup{executor: withModel(model)})
	s.post("/v1/evaluations", prompt, keyHeader, "k").refuses(502, agora.CodeModelFailed, "401")
	s.post("/v1/evaluations", prompt, keyHeader, "k").is(200, "Hello.").hasHeader(replayedHeader, "")
}

func TestRetryAfterTheClientLeftMakesNoSecondPlan(t *testing.T) {
	impatient, leave := context.WithCancel(t.Context())
	left := make(chan struct{})
	model := llmtest.OpenAI(t, func(llmtest.Request) llmtest.Reply {
		leave()
		<-left
		return llmtest.Reply{Content: `{"actions": [{"orderNo": 1, "action": "QUERY", "targetAgent": "Archos", "topic": "olives"}]}`}
	})
	options := withModel(model)
	options.BuyerModel = "mock"
	s := start(t, setup{executor: options})

	// Called directly, the handler has returned before the model answers.
	s.Config.Handler.ServeHTTP(newRecording(), s.request(impatient, http.MethodPost, xenos, "", keyHeader, "k"))
	close(left)

	s.post(xenos, "", keyHeader, "k").is(200, `"steps":1`, `"status":"idle"`).hasHeader(replayedHeader, "")
	s.get(xenos).is(200, `"model":"mock"`, `"steps":1`)
	equal(t, "model calls", len(model.Requests()), 1)
	equal(t, "the log", s.log.String(), "")
}
