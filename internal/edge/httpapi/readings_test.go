package httpapi

import (
	"encoding/json"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/llmtest"
)

const heraklionPath = agorasPath + "/heraklion"

func quoting(t *testing.T, replies ...string) *site {
	var script []llmtest.Reply
	for _, reply := range replies {
		script = append(script, llmtest.Reply{Content: reply, PromptTokens: 10, ResponseTokens: 2})
	}
	options := withModel(llmtest.OpenAI(t, llmtest.Script(script...)))
	options.BuyerModel = "mock"
	return start(t, setup{executor: options})
}

func TestATaskIsReadWithoutStartingAnything(t *testing.T) {
	s := quoting(t, "no JSON", `{"goals":[{"item":"black olives"},{"item":"ouzo"}],"sellerMust":["organic"]}`)
	const request = `{"model": "mock", "task": "Get 4 black olives for at most 3$ and ouzo."}`
	read := s.post(heraklionPath+"/readings", request).
		is(200, `{"item":"black olives","quantity":4,"maxPrice":"3.00"}`, `"questions":["No seller lists \"ouzo\"`,
			`"dropped":["a seller that is \"organic\"`, `"calls":2,"tokens":24`)
	s.get(heraklionPath+"/conversations").is(200, `"items":[]`)
	goals := decode[struct{ Goals json.RawMessage }](read).Goals
	s.do("PUT", heraklionPath+"/agents/Ann", `{"budget": 9, "goals": `+string(goals)+`}`).is(201)

	s.post(heraklionPath+"/readings", `{"model": "mock", "task": " "}`).refuses(422, agora.CodeInvalid, "empty")
	s.post(heraklionPath+"/readings", `{"model": "mok", "task": "T"}`).refuses(422, agora.CodeUnknownModel, "mock")
}

func TestGoalsAreConfirmedOverREST(t *testing.T) {
	s, ann := quoting(t, `{"goals":[{"item":"black olives"}]}`), heraklionPath+"/conversations/Ann"
	s.do("PUT", heraklionPath+"/agents/Ann", `{"planner": "builtin", "confirmGoals": true,
		"budget": 9, "task": "Get 4 black olives."}`).is(201)
	s.post(ann+"/run?wait=true", "").
		is(200, `"status":"waiting"`, `"derivedGoals":[{"item":"black olives","quantity":4}]`, `"unconfirmed":true`)
	s.post(ann+"/goals", `{"budget": 10}`).refuses(422, agora.CodeInvalid, "above the 9.00")
	s.post(ann+"/goals?run=false", "").is(200, `"status":"idle"`, `"confirmed":true`)
	s.post(ann+"/goals", `{"goals": ["red bull"]}`).refuses(409, agora.CodeConflict, "no goals that wait")
	s.post(ann+"/run?wait=true", "").is(200, `"state":"success"`, `"spent":"2.00"`)
}
