package llm

import (
	"encoding/json"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

func openAIError(status int, message, code string) llmtest.Reply {
	body, _ := json.Marshal(object{"error": object{"message": message, "type": "invalid_request_error", "code": code}})
	return llmtest.Reply{Status: status, Body: string(body)}
}

func TestAdviceMatchesTheCause(t *testing.T) {
	const settings, name = "check this model's settings", "check the model's name"
	for _, c := range []struct {
		status              int
		message, code, want string
	}{
		{400, "This model does not support logit_bias.", "", settings},
		{400, "The model produced invalid content.", "", settings},
		{400, "Unknown parameter for this model: 'seed'.", "", settings},
		{400, "This API key's project needs a verified organization.", "", settings},
		{400, "Unrecognized request argument supplied: top_k", "", "check top_k in extraBody"},
		{400, "tiny is not a valid model ID", "", name},
		{400, "invalid model ID", "", name},
		{404, "The model `tiny` does not exist.", "model_not_found", name},
		{404, "This model models/tiny is no longer available to new users.", "", "retired this model"},
		{404, "Your organization must be verified to use the model `tiny`.", "model_not_found", "verify your"},
		{404, "This is not a chat model and thus not supported in the v1/chat/completions endpoint.", "", "takes no chat"},
		{404, "The API deployment for this resource does not exist.", "DeploymentNotFound", "name of your deployment"},
		{404, "No endpoints found matching your data policy", "", "the router has no provider"},
		{400, "The response was filtered due to the prompt.", "content_filter", "content filter"},
		{403, "Your chosen model requires moderation and your input was flagged", "", "content filter"},
		{403, "Country, region, or territory not supported", "", "this region"},
		{500, "model requires more system memory (9 GiB) than is available (4 GiB)", "", "choose a smaller one"},
		{400, "`max_tokens` must be greater than `thinking.budget_tokens`.", "", "raise maxTokens"},
	} {
		r := scripted(t, Config{ExtraBody: `{"top_k": 5}`}, openAIError(c.status, c.message, c.code), fine)
		_, err := r.Evaluate(t.Context(), planRequest)
		wantError(t, err, c.want)
	}
}

func TestAReachedOutputLimitIsAReplyThatWasCutOff(t *testing.T) {
	r := scripted(t, Config{}, openAIError(400, "Could not finish the message because max_tokens or model output "+
		"limit was reached. Please try again with higher max_tokens.", ""))
	result := r.mustEvaluate(t, planRequest)
	wantEqual(t, []any{result.CutOff, result.ResponseTokens, len(result.Repairs), r.calls()}, []any{true, 1024, 0, 1})
	wantError(t, r.Check(t.Context()), "raise maxTokens")
}

func TestNothingOfAMalformedCallIsKept(t *testing.T) {
	const finish = "function_call_filter: MALFORMED_FUNCTION_CALL"
	for _, reply := range []llmtest.Reply{
		{Body: `{"choices":[{"finish_reason":"` + finish + `"}],"usage":{"prompt_tokens":90}}`},
		{FinishReason: finish, Content: "{}", Calls: []llmtest.Call{{Name: "f", Arguments: "{}"}}, PromptTokens: 90},
	} {
		r := scripted(t, Config{Provider: "gemini"}, reply)
		wantEqual(t, r.mustEvaluate(t, planRequest),
			Result{BrokenCall: true, PromptTokens: 90, ResponseTokens: 1, Estimated: true})
		wantError(t, r.Check(t.Context()), `set replyMode to "schema"`)
	}
}

func TestOpenRoutersErrorsAreReadAsItsUpstreams(t *testing.T) {
	routed := func(code, raw string) string {
		return `{"error":{"message":"Provider returned error","code":` + code + `,"metadata":{"raw":` + raw + `}}}`
	}
	tooLong := routed("400", `"{\"error\":{\"message\":\"prompt is too long\"}}"`)
	for _, c := range []struct {
		reply llmtest.Reply
		want  string
		calls int
	}{
		{llmtest.Reply{Status: 400, Body: tooLong}, "error: prompt is too long); lower contextTokens", 1},
		{llmtest.Reply{Body: tooLong}, "with the code 400 (Provider returned error: prompt is too long); lower", 1},
		{llmtest.Reply{Body: routed("402", `{"message":"Pay."}`)}, "Pay.); the account is out of credit", 1},
		{llmtest.Reply{Body: routed("429", `"busy upstream"`)}, "busy upstream) after 4 attempts; this is a rate limit", 4},
		{llmtest.Reply{Body: `{"choices":[{"message":{"content":"{"},"error":{"code":502,"message":"Gone."}}]}`}, "502 (Gone.)", 4},
	} {
		r := scripted(t, Config{}, c.reply)
		_, err := r.Evaluate(t.Context(), planRequest)
		wantError(t, err, c.want)
		wantEqual(t, r.calls(), c.calls)
	}
	r := scripted(t, Config{}, llmtest.Reply{Body: routed("400", `"tools are not supported"`)}, fine)
	wantEqual(t, r.mustEvaluate(t, planRequest).Fallback, ReplySchema)
}

func TestAzuresAddress(t *testing.T) {
	const host = "https://shop.openai.azure.com"
	azure := func(path string) Config { return Config{Provider: "openai", Model: "mine", BaseURL: host + path} }
	wantEqual(t, azure("/openai/v1/").Validate(), nil)
	wantError(t, azure("/openai/deployments/mine/chat/completions?api-version=2024-10-21").Validate(), "Azure's older form")
	wantText(t, urlAdvice(azure("")), "ends in /openai/v1")
}

func TestAFallbackSendsTheRequestThatIsComposedForIt(t *testing.T) {
	r := newRig(t, Config{}, refusing(map[string]llmtest.Reply{`"tools"`: complaint(400, "tiny does not support tools")}))
	request := planRequest
	request.Recompose = func(mode ReplyMode) Request {
		return Request{Prompt: Prompt{Task: "in " + string(mode)}, Reply: probe.Reply}
	}
	for range 2 {
		wantEqual(t, r.mustEvaluate(t, request).Fallback, ReplySchema)
		wantText(t, r.last().Body, "in schema", string(probe.Reply.Parameters))
	}
	wantEqual(t, r.calls(), 3)
}
