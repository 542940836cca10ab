package llm

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/tmc/langchaingo/llms"
)

// wire is one API format: its langchaingo client, and what that client needs done around it.
type wire interface {
	client(c Config, token string, via *http.Client) (llms.Model, error)
	// amend adds to a request's body what langchaingo cannot express.
	amend(body object, q question)
	// tidy turns a reply into one that langchaingo decodes without loss or panic.
	tidy(body []byte, notes *repairs) (object, *failure)
	// read gathers content, calls, reasoning and counts from langchaingo's choices, of which there is at least one.
	read(choices []*llms.ContentChoice) answer
}

// placeholderToken keeps langchaingo from insisting on a key. The exchange takes it out again.
const placeholderToken = "none"

// answer is what a successful attempt brings.
type answer struct {
	Result
	// tokensRead is the most that the server can have read of the prompt, by its own counts, or zero if it gave none.
	tokensRead int
}

// generate makes one attempt. Each gets a client of its own, which is cheap, so that its exchange can report back.
func generate(ctx context.Context, transport http.RoundTripper, q question, env environment) (answer, *failure) {
	ctx, cancel := context.WithTimeout(ctx, q.config.Timeout)
	defer cancel()
	x := &exchange{next: transport, question: q, env: env}
	client, err := q.wire().client(q.config, cmp.Or(string(env.key), placeholderToken), &http.Client{Transport: x})
	if err != nil {
		return answer{}, clientFailure(err)
	}
	var a answer
	switch response, err := client.GenerateContent(ctx, chatMessages(q), callOptions(q)...); {
	case x.failure != nil && x.failure.spentLimit():
		a.CutOff = true
	case err != nil:
		// langchaingo flattens errors to text, so the exchange's own record is the better one.
		return answer{}, cmp.Or(x.failure, clientFailure(err))
	default:
		a = q.wire().read(response.Choices)
		a.CutOff = slices.Contains(cutOffReasons, response.Choices[0].StopReason)
	}
	a.Repairs = x.repairs
	a.fillResponse()
	a.estimateMissingUsage(q)
	return a, nil
}

var cutOffReasons = []string{"length", "max_tokens", "model_length", "model_context_window_exceeded"}

func clientFailure(err error) *failure {
	return &failure{cause: "the client failed", detail: err.Error(), fix: "check provider and baseUrl", permanent: true}
}

func chatMessages(q question) []llms.MessageContent {
	var messages []llms.MessageContent
	system, user := q.messages()
	if system != "" {
		messages = append(messages, llms.TextParts(llms.ChatMessageTypeSystem, system))
	}
	return append(messages, llms.TextParts(llms.ChatMessageTypeHuman, user))
}

func callOptions(q question) []llms.CallOption {
	options := []llms.CallOption{llms.WithModel(q.config.Model), llms.WithMaxTokens(q.config.MaxTokens)}
	if q.mode() != ReplyTools {
		return options
	}
	var tools []llms.Tool
	for _, f := range q.functions() {
		tools = append(tools, llms.Tool{
			Type:     "function",
			Function: &llms.FunctionDefinition{Name: f.Name, Description: f.Description, Parameters: f.Parameters},
		})
	}
	return append(options, llms.WithTools(tools))
}

// infoCount adds up token counts that langchaingo reports.
func infoCount(choice *llms.ContentChoice, names ...string) (sum int) {
	for _, name := range names {
		n, _ := choice.GenerationInfo[name].(int)
		sum += n
	}
	return sum
}
