package executor_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
	"github.com/agora/agora/llm"
)

func asCalls(replies []llmtest.Reply) []llmtest.Reply {
	for i, reply := range replies {
		replies[i].Calls, replies[i].Content = []llmtest.Call{{Name: "submit_plan", Arguments: reply.Content}}, ""
	}
	return replies
}

func TestFourFieldsAreEnoughWithEveryProviderAndReplyMode(t *testing.T) {
	for _, provider := range []string{"openai", "ollama", "gemini", "anthropic"} {
		for mode, replies := range map[string][]llmtest.Reply{"tools": asCalls(story()), "schema": story(), "text": story()} {
			t.Run(provider+" "+mode, func(t *testing.T) {
				start := llmtest.OpenAI
				if provider == "anthropic" {
					start = llmtest.Anthropic
				}
				server := start(t, llmtest.Script(replies...))
				w := worktest.Heraklion(t).Set(xenosFile, `{"model": "m"}`).With(worktest.Files{"models.JSON": fmt.Sprintf(
					`{"m": {"provider": %q, "model": "m", "baseUrl": %q, "replyMode": %q, "inputPrice": 2, "outputPrice": 8}}`,
					provider, server.URL, mode)})
				m := open(t, w)
				summary := m.run()
				expect(t, summary, "success finished 19.50")
				equal(t, "refusals", m.refusals(), "")
				equal(t, "usage", fmt.Sprint(summary.Calls, summary.PromptTokens, summary.ResponseTokens, summary.Cost),
					"5 2000 125 0.005")
			})
		}
	}
}

func TestThePromptIsTheFourPartsInOrderAndStartsTheSameEachStep(t *testing.T) {
	w, server := withModel(t, llmtest.Script(story()...))
	m := open(t, w.Set("heraklion/agora.JSON",
		`{"prompt": "Reply as { \"actions\": [] } in {app:season}.", "state": {"season": "spring"}}`))
	m.run()
	first := m.file("Xenos").Conversation[1].Prompt
	start := "You are Xenos and you act for Ralph.\n\nReply as { \"actions\": [] } in spring.\n\n" + first.Task + "\n\n"
	equal(t, "the first prompt", server.Requests()[0].Prompt, start+first.Memory)
	for _, request := range server.Requests() {
		equal(t, "the start", request.Prompt[:len(start)], start)
	}
}

func TestAnUnusableReplyIsAskedAgainWithTheReasonAFewTimes(t *testing.T) {
	prose, cutOff := llmtest.Reply{Content: "I would love some olives."}, llmtest.Reply{
		Content: `{"actions": [{"action": "LEAVE"}, {"act`, FinishReason: "length",
	}
	w, server := withModel(t, llmtest.Script(append(plans(prose, cutOff, cutOff), story()...)...))
	m := open(t, w)
	paused := m.run()
	expect(t, paused, "entering paused 0.00", "3 unusable replies", "maxTokens")
	equal(t, "steps, calls and estimate", fmt.Sprint(paused.Steps, paused.Calls, paused.Estimated), "0 3 true")
	contains(t, server.Requests()[1].Prompt, "could not be used")
	contains(t, read(t, m.path()), prose.Content)
	expect(t, m.run(), "success finished 19.50")
}

func TestRepairsAreNotedBesideTheRawReply(t *testing.T) {
	untidy := "<think>no</think>```json\n{\"actions\": [{\"orderNo\": \"1\", \"action\": \"query\", " +
		"\"target_agent\": \"archos\", \"topic\": \"olives\"},]}\n```"
	m := open(t, scripted(t, llmtest.Reply{Content: untidy}))
	m.call()
	entries := m.file("Xenos").Conversation
	equal(t, "response", entries[1].Response, untidy)
	contains(t, strings.Join(entries[1].Repairs, "\n"), "capitals", "orderNo", "target_agent", "comma")
	sent := entries[2].Message
	equal(t, "action", fmt.Sprint(sent.OrderNo, sent.Action, " ", sent.TargetAgent), "1QUERY Archos")
}

func TestAProviderFaultPausesWithoutLeakingTheKey(t *testing.T) {
	const key = "sk-secret-0123456789"
	t.Setenv("TEST_MODEL_KEY", key)
	refusal := llmtest.Reply{
		Status: http.StatusUnauthorized, Body: `{"error": {"message": "Incorrect API key provided: ` + key + `"}}`,
	}
	w, server := withModel(t, llmtest.Script(append(append(story()[:3], refusal), story()[3:]...)...))
	m := open(t, w.With(modelsFile(server, `"apiKeyEnv": "TEST_MODEL_KEY"`)))
	expect(t, m.run(), "waiting-for-offers paused 12.00", "the model m failed", "401")
	if strings.Contains(read(t, m.path()), key) {
		t.Error("the key is in the conversation file")
	}
	expect(t, m.run(), "success finished 19.50")
}

func TestAFaultCanHoldTheSimulatedClock(t *testing.T) {
	w := worktest.Heraklion(t).With(modelsFile(llmtest.OpenAI(t, llmtest.Script(
		llmtest.Reply{Status: http.StatusServiceUnavailable}, plan("QUERY|Moe|olives"), plan("BUY|Moe|olives"))), ""))
	w.With(worktest.Files{
		"heraklion/agents/Ann.JSON": `{"model": "m", "budget": 9, "goals": ["black olives"], "deadline": "2024-05-21"}`,
	})
	m := openWith(t, w, executor.Options{HoldClockOnFault: true})
	for _, want := range []string{"paused waiting", "finished finished"} {
		buyers, err := m.RunAll(m.ctx, "heraklion")
		check(t, err)
		equal(t, "statuses", fmt.Sprint(buyers[0].Status, " ", buyers[1].Status), want)
	}
	equal(t, "Ann", m.file("Ann").State, "success")
}

func TestLimitsEndAMissionAlsoAcrossARestart(t *testing.T) {
	for limits, reason := range map[string]string{
		`{"steps": 3}`: "limit of 3 steps", `{"tokens": 1000}`: "limit of 1000 tokens",
	} {
		w := scripted(t, story()...).Set(xenosFile, `{"limits": `+limits+`}`)
		m := open(t, w)
		m.call()
		m.call()
		check(t, m.Close())
		expect(t, open(t, w).run(), "failure finished 12.00", reason)
	}
}

func TestFivePlansInARowThatChangeNothingEndAMission(t *testing.T) {
	for action, steps := range map[string]int{"QUERY|Moe|olives": 6, "BUY|Moe|figs": 5} {
		summary := open(t, scripted(t, plan(action))).run()
		expect(t, summary, "failure finished 0.00", "5 plans in a row changed nothing")
		equal(t, action, summary.Steps, steps)
	}
}

func TestMemoryFitsTheContextAndKeepsWhatMatters(t *testing.T) {
	replies := plans(plan("QUERY|Joker|front row"))
	for i := range 20 {
		replies = append(replies, plan(fmt.Sprintf("QUERY|Archos|%s%d", strings.Repeat("long talk ", 30), i)))
	}
	w, server := withModel(t, llmtest.Script(append(replies, plan("LEAVE"))...))
	open(t, w.With(modelsFile(server, `"contextTokens": 2000, "maxTokens": 200, "replyMode": "text"`))).run()
	for _, request := range server.Requests() {
		if tokens := llm.EstimateTokens(request.Prompt); tokens > 1800 {
			t.Errorf("a prompt has %d tokens", tokens)
		}
	}
	contains(t, server.Requests()[21].Prompt, "(older messages are left out)", "talk 19", "Money left: 20.00", "red bull",
		"o1", "200.00")
}

func TestScoreModeHidesTheGoals(t *testing.T) {
	w, server := withModel(t, llmtest.Script(plan("QUERY|Moe|olives"), plan("LEAVE")))
	w.With(modelsFile(server, `"replyMode": "schema"`)).
		Set(xenosFile, `{"mandate": "score", "task": "Treat yourself.", "goals": ["saffron"]}`)
	open(t, w).run()
	for _, request := range server.Requests() {
		if strings.Contains(request.Body, "saffron") {
			t.Errorf("the goal is in the request: %s", request.Body)
		}
	}
}

func TestInstructionsFromEverySource(t *testing.T) {
	var fetches atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "fetch %d for {principal}", fetches.Add(1))
	}))
	defer site.Close()
	greeting := func(_ context.Context, state agent.State) (string, error) {
		own, err := agent.Inject("{agent}", state)
		return own + " for {principal}", err
	}
	for _, c := range []struct {
		task     string
		function agent.Instruction
		want     string
	}{
		{task: `{"text": "{principal}: {artifact.list.txt} {remaining}"}`, want: "Ralph: figs for {principal} 20.00"},
		{task: `{"text": "for {principal}", "injectState": false}`, want: "for {principal}"},
		{task: `{"file": "artifacts/list.txt"}`, want: "figs for Ralph"},
		{task: fmt.Sprintf(`{"url": %q}`, site.URL), want: "fetch 2 for {principal}"},
		{task: fmt.Sprintf(`{"url": %q, "injectState": true}`, site.URL), want: "fetch 2 for Ralph"},
		{task: `"unused"`, function: agent.Instruction{Func: greeting}, want: "Xenos for {principal}"},
		{task: `"unused"`, function: agent.Instruction{Func: greeting, InjectState: new(true)}, want: "Xenos for Ralph"},
	} {
		fetches.Store(0)
		w, server := withModel(t, llmtest.Script(story()...))
		w.Set(xenosFile, `{"task": `+c.task+`}`).With(worktest.Files{"heraklion/artifacts/list.txt": "figs for {principal}"})
		m := openWith(t, w, executor.Options{
			Instructions: func(string, string) agent.Instructions { return agent.Instructions{Task: c.function} },
		})
		m.call()
		m.call()
		contains(t, server.Requests()[1].Prompt, "\n\n"+c.want+"\n\n")
	}
}

func TestAnInstructionThatCannotBeHadPauses(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(make([]byte, 300<<10))
	}))
	defer site.Close()
	paused := open(t, scripted(t, story()...).Set(xenosFile, fmt.Sprintf(`{"task": {"url": "%s?token=hush"}}`, site.URL))).
		run()
	expect(t, paused, "entering paused 0.00", "Xenos.JSON", "256 KiB")
	if strings.Contains(paused.Reason, "hush") {
		t.Errorf("the reason repeats the query: %s", paused.Reason)
	}
}

func TestADeadlineThatPassesDuringAFaultIsNoFailure(t *testing.T) {
	w := worktest.Heraklion(t).
		With(modelsFile(llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Status: http.StatusUnauthorized}, plan("LEAVE"))), ""))
	m := open(t,
		w.With(worktest.Files{annFile: `{"model": "m", "budget": 9, "goals": ["black olives"], "deadline": "2024-05-21"}`}))
	m.must(m.Run(m.ctx, "Ann", "heraklion"))
	m.run()
	expect(t, m.must(m.Run(m.ctx, "Ann", "heraklion")), "entering paused 0.00", "deadline passed during a pause", "401")
}
