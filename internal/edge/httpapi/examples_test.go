package httpapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/llm"
)

// callOf puts an operation's examples together, as a reader of the document would.
func callOf(op *huma.Operation) (path, content string) {
	path = op.Path
	for _, parameter := range op.Parameters {
		for _, example := range parameter.Examples {
			path = strings.Replace(path, "{"+parameter.Name+"}", fmt.Sprint(example.Value), 1)
		}
	}
	if op.RequestBody != nil && op.RequestBody.Content[jsonType] != nil {
		example, _ := op.RequestBody.Content[jsonType].Example.(json.RawMessage)
		content = string(example)
	}
	return path, content
}

func TestTheExampleOfEveryOperationWorks(t *testing.T) {
	model := llmtest.OpenAI(t, func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Content: `{"goals": [{"item": "black olives", "quantity": 4, "quote": "4 black olives"}]}`}
	})
	models := map[string]llm.Config{"local": {Provider: "openai", Model: "m", BaseURL: model.URL}}
	var operations []*huma.Operation
	s := start(t, setup{
		options:  Options{Broker: Broker{URL: "tcp://127.0.0.1:1883"}},
		executor: executor.Options{Models: models},
		adjust:   func(api *server, _ *httptest.Server) { operations = operationsOf(api) },
	})
	admin := s.bearer(access.Admin)
	s.post("/v1/agoras/portobello/conversations/Beatrix", "", authorization, admin).is(200)
	s.post("/v1/agoras/wharf/conversations/Ada/run?wait=true", "", authorization, admin).is(200)

	// These come first, since others need them, or last, since they take away what others need.
	order := map[string]int{
		"putAgent": -1, "sendMessage": -1, "callConversation": -1,
		"deleteAgent": 1, "deleteOverride": 2, "clearConversation": 1, "resetAgora": 1,
	}
	slices.SortStableFunc(operations, func(a, b *huma.Operation) int {
		return cmp.Compare(order[a.OperationID], order[b.OperationID])
	})
	// What these need is not on this server, so they can only be refused for the lack of it.
	lacking := strings.Fields(`confirmGoals getApproval decideApproval getOwner resolveOrder
		listWebhookDeliveries retryWebhook testWebhook retryWebhookDelivery`)
	// These run code, which is tested where there is a sandbox. Their bodies must at least fit their schemas.
	running := strings.Fields("runCell runCommand runSequence")
	for _, op := range operations {
		path, content := callOf(op)
		if content != "" {
			must(t, theContract().validate(content,
				"paths", op.Path, strings.ToLower(op.Method), "requestBody", "content", jsonType, "schema"))
		}
		equal(t, op.OperationID+" lacks an example in its path", strings.Contains(path, "{"), false)
		if op.RequestBody != nil && op.RequestBody.Content[uploadType] != nil {
			content, _ = op.RequestBody.Content[uploadType].Example.(string)
		}
		if slices.Contains(running, op.OperationID) {
			continue
		}
		method := op.Method
		if op.OperationID == "streamEvents" {
			method = http.MethodHead
		}
		got := s.do(method, path, content, authorization, admin, "Accept", "application/json, text/event-stream",
			"Content-Type", jsonType)
		works := got.status < 300
		if slices.Contains(lacking, op.OperationID) {
			works = op.Extensions[needsKeyword] != nil && (works || got.status == 404 || got.status == 409)
		}
		if !works {
			t.Errorf("%s, %s with %q: %d %.300s", op.OperationID, got.request, content, got.status, got.body)
		}
	}
}
