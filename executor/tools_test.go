package executor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	toolUser  = `{"tools": ["eval", "bash"], "goals": [{"item": "black olives", "quantity": 4}]}`
	buyOlives = `best = min(tool.query("4 black olives"), key=lambda offer: offer["total"])
tool.submit_plan([{"action": "BUY", "offerId": best["offerId"]}])
`
)

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func function(name, arguments string) llmtest.Reply {
	return llmtest.Reply{Calls: []llmtest.Call{{Name: name, Arguments: arguments}}, PromptTokens: 400, ResponseTokens: 25}
}

func cell(code string) llmtest.Reply {
	return function("eval", `{"language": "py", "code": `+asJSON(code)+`}`)
}

func withTools(t *testing.T, replies ...llmtest.Reply) (worktest.Workspace, *llmtest.Server) {
	t.Parallel()
	codetest.Need(t, "python3", "bash")
	w, server := withModel(t, llmtest.Script(replies...))
	return w.Set(xenosFile, toolUser), server
}

func (m market) uses(name string) (uses []agent.ToolUse) {
	m.t.Helper()
	for _, entry := range m.file(name).Conversation {
		if entry.Tool != nil && !entry.Deferred {
			uses = append(uses, *entry.Tool)
		}
	}
	return uses
}

func (m market) cell(code string) agent.ToolUse {
	m.t.Helper()
	use, err := m.UseTool(m.ctx, "Xenos", "heraklion", agent.ToolCall{Name: agent.Eval, Language: "py", Code: code})
	check(m.t, err)
	return use
}

func lastPrompt(server *llmtest.Server) string {
	requests := server.Requests()
	return requests[len(requests)-1].Prompt
}

func TestToolsWorkInEveryReplyMode(t *testing.T) {
	const sum = `"language": "py", "code": "x = 6 * 7\nx"`
	for _, c := range []struct {
		provider, mode, declared string
		first                    llmtest.Reply
	}{
		{"openai", "tools", `"name":"eval"`, function("eval", "{"+sum+"}")},
		{"anthropic", "tools", `"tool_choice":{"type":"any"}`, function("eval", "{"+sum+"}")},
		{"openai", "schema", `"enum":["eval"]`, plan(`{"action": "eval", ` + sum + "}")},
		{
			"openai", "text", `as the only action`,
			llmtest.Reply{Content: "Let me see.\n```json\n{\"action\": \"EVAL\", " + sum + ",}\n```"},
		},
	} {
		t.Run(c.provider+" "+c.mode, func(t *testing.T) {
			w, _ := withTools(t)
			start := map[string]func(testing.TB, func(llmtest.Request) llmtest.Reply) *llmtest.Server{
				"openai": llmtest.OpenAI, "anthropic": llmtest.Anthropic,
			}
			server := start[c.provider](t,
				llmtest.Script(c.first, plan(`{"action": "eval", "code": `+asJSON(buyOlives+"x + 1")+"}")))
			m := open(t, w.With(worktest.Files{
				"models.JSON": fmt.Sprintf(`{"m": {"provider": %q, "model": "m", "baseUrl": %q, "replyMode": %q}}`,
					c.provider, server.URL, c.mode),
			}))
			summary := m.call()
			expect(t, summary, "success finished 2.00")
			equal(t, "plans, tool calls and model calls", fmt.Sprint(summary.Steps, summary.ToolCalls, summary.Calls), "1 1 2")
			contains(t, server.Requests()[0].Body, c.declared, "tool.submit_plan")
			contains(t, lastPrompt(server), `eval py "x = 6 * 7\nx"`, `Result: value "42"`)
			contains(t, asJSON(m.onDisk()),
				`"tool":{"name":"eval","language":"py","code":"x = 6 * 7\nx","value":"42","stateKept":true`, `"value":"43"`,
				`"planned":true`)
		})
	}
}

func TestAModelReadsWhatWentWrongAndNothingThatDiffersBetweenRuns(t *testing.T) {
	w, server := withTools(t,
		function("bash", `{"command": "for i in 1 2; do echo $i; done"}`), function("bash", `{"command": "pwd"}`),
		function("eval", `{"language": "ruby", "code": "1"}`), function("eval", `{"code": 1}`),
		cell(buyOlives+"print(object())\n1 / 0"), plan("LEAVE"))
	m := open(t, w)
	expect(t, m.run(), "failure finished 0.00")
	contains(t, server.Requests()[4].Prompt, `the \"code\" of eval cannot be a JSON number`)
	contains(t, lastPrompt(server), "this is a loop: write it as a cell with eval", `printed "~\n"; exit status 0`,
		"write py or js",
		`printed "<object object>\n"; error "ZeroDivisionError`, "The plan is not run", "o1: 4 × ")
}

func TestToolCallsCountTowardTheLimits(t *testing.T) {
	thrice := cell("1")
	thrice.Calls = append(thrice.Calls, cell("2").Calls[0], cell("3").Calls[0])
	w, server := withTools(t, thrice)
	m := open(t, w.Set(xenosFile, `{"limits": {"steps": 4}}`))
	expect(t, m.call(), "failure finished 0.00", "the limit of 4 steps")
	equal(t, "uses, model calls and calls not made",
		fmt.Sprint(len(m.uses("Xenos")), len(server.Requests()), " ", m.refusals()), "4 2 deferred deferred")
}

func TestAnAgentHasOnlyTheToolsOfItsFile(t *testing.T) {
	w, server := withTools(t, function("bash", `{"command": "ls"}`),
		plan(`{"action": "bash", "command": "ls"}`, "LEAVE"), plan("LEAVE"))
	m := open(t, w.Set(xenosFile, `{"tools": ["eval"]}`))
	expect(t, m.run(), "failure finished 0.00")
	equal(t, "uses", len(m.uses("Xenos")), 0)
	equal(t, "declared", strings.Contains(server.Requests()[0].Body, "bash"), false)
}

func TestACellsPlanIsHeldToTheBudgetTheMandateAndApproval(t *testing.T) {
	buy := func(topic string) llmtest.Reply {
		return cell(fmt.Sprintf(`tool.submit_plan({"actions": [{"action": "BUY", "offerId": max(tool.query(%q), `+
			`key=lambda o: o["totalMinor"])["offerId"]}]})`, topic))
	}
	w, _ := withTools(t, buy("3 pink olives"), buy("40 black olives"), buy("4 black olives"))
	m := open(t, w.Set(xenosFile, `{"budget": 15, "approval": "$total > 1"}`))
	m.call()
	m.call()
	expect(t, m.call(), "waiting-for-offers waiting 0.00", "approval")
	equal(t, "refusals", m.refusals(), "outside_mandate over_budget")
	equal(t, "money", m.cell(`tool.money()["remaining"]`).Value, "13.0")
}

func TestACellRepeatedAfterACrashBuysNothingTwice(t *testing.T) {
	// The cell stalls the first time, once it has handed in its plan.
	stalling := "import os, time\nfirst = not os.path.exists('begun')\n" + buyOlives +
		"open('begun', 'w')\ntime.sleep(first * 100)"
	w, server := withTools(t, cell("x = 1"), cell(stalling))
	m := open(t, w)
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	for begun := filepath.Join(w.Dir, "conversations/.agora/scratch/heraklion/xenos/begun"); ; {
		if _, err := os.Stat(begun); err == nil {
			break
		}
		check(t, m.Ready(m.ctx))
	}
	check(t, m.Close())
	m = open(t, w)
	expect(t, m.eventuallyFinished(), "success finished 2.00")
	equal(t, "receipts and model calls", fmt.Sprint(len(m.ledger()), len(server.Requests())), "1 2")
	contains(t, m.uses("Xenos")[1].Notice, "variables of earlier cells are gone")
}

func TestAfterARestartTheAgentIsToldThatItsVariablesAreGone(t *testing.T) {
	ask := plan("QUERY|Archos|olives")
	w, server := withTools(t, cell("x = 1"), ask, ask, cell("x"), ask)
	m := open(t, w)
	m.call()
	m.call()
	equal(t, "told too early", strings.Contains(lastPrompt(server), "are gone"), false)
	check(t, m.Close())
	open(t, w).call()
	contains(t, server.Requests()[3].Prompt, "The variables of your earlier py cells are gone",
		`Before your last plan: eval py "x = 1"`)
	contains(t, lastPrompt(server), "NameError")
}

func TestACellWaitsForModelAndRemoteSellers(t *testing.T) {
	w, _ := withTools(t, cell(`sorted((o["seller"], o["total"]) for o in tool.query("4 black olives"))`), plan("LEAVE"))
	seller := llmtest.OpenAI(t,
		llmtest.Script(cell("round(3 * 0.6, 2)"), plan(`{"action": "OFFER", "topic": "4 black olives for 1.80$"}`)))
	w.Set("models.JSON", fmt.Sprintf(`{"ann": {"provider": "openai", "model": "m", "baseUrl": %q}}`, seller.URL)).
		With(worktest.Files{
			"heraklion/agents/Ann.JSON": `{"model": "ann", "tools": "eval", "catalog": [{"item": "black olives", ` +
				`"quantity": 4, "price": 3, "floor": 1}]}`,
		})
	p := openPost(t, w.Set("heraklion/agora.JSON", `{"replyTimeout": "1m"}`))
	p.register("nikos")
	p.must(p.Start(p.ctx, "Xenos", "heraklion"))
	p.offer("nikos")
	p.eventuallyFinished()
	equal(t, "offers", p.uses("Xenos")[0].Value, "[('Ann', 1.8), ('Moe', 2.0), ('nikos', 1.5)]")
	equal(t, "the seller's cell", p.uses("Ann")[0].Value, "1.8")
	contains(t, lastPrompt(seller), `value "1.8"`)
}

func TestASilentSellerCostsACellOneTimeout(t *testing.T) {
	w, _ := withTools(t)
	p := openPost(t, w.Set("heraklion/agora.JSON", `{"replyTimeout": "20ms"}`))
	p.register("nikos")
	equal(t, "offers", p.cell(`[o["seller"] for o in tool.query("4 black olives")]`).Value, "['Moe']")
	equal(t, "refusals", p.refusals(), "no_reply")
}

func TestASellerCannotUseToolsForEver(t *testing.T) {
	w, server := withTools(t, function("bash", `{"command": "true"}`))
	m := open(t, w.Set("heraklion/agents/Moe.JSON", `{"model": "m", "tools": ["bash"]}`))
	equal(t, "offers", m.cell(`tool.query("olives", "Moe")`).Value, "[]")
	equal(t, "uses and model calls", fmt.Sprint(len(m.uses("Moe")), len(server.Requests())), "8 11")
}

func TestACellFromOutside(t *testing.T) {
	w, _ := withTools(t)
	m := open(t, w)
	equal(t, "value", m.cell(`x = 1; tool.offers(), tool.goals(), tool.money()`).Value,
		"([], [{'item': 'black olives', 'quantity': 4, 'met': False}], {'budget': 20.0, 'currency': 'USD', 'remaining': "+
			"20.0, 'remainingMinor': 2000, 'spent': 0.0})")
	_, err := m.File(m.ctx, "Xenos", "heraklion")
	equal(t, "after only reading", agora.CodeOf(err), agora.CodeNoConversation)
	contains(t, m.cell(`tool.query("olives", "Nobody")`).Error, "ToolError: unknown_agent")
	contains(t, m.cell(`tool.query("olives", count=2)`).Error, `not "count"`)
	contains(t, m.cell(`tool.submit_plan([{"action": "STEAL"}])`).Error, "ToolError: action 1", "STEAL")
	m.cell(`tool.submit_plan([{"action": "NEGOTIATE", "offerId": tool.query("4 black olives")[0]["offerId"], ` +
		`"total": 0.1 + 0.2}])`)
	contains(t, asJSON(m.file("Xenos")), `"total":"0.30"`)
	contains(t, m.cell("while True: tool.query('figs')").Error, "the limit of 50 queries")

	equal(t, "planned", m.cell(buyOlives).Planned, true)
	expect(t, m.onDisk().Summary, "success finished 2.00")
	contains(t, m.cell(`tool.submit_plan([])`).Error, "the plan is not run", "finished")

	m.cell(`open("kept", "w")`)
	check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	cleared := m.cell(`import os; "x" in globals(), os.listdir()`)
	equal(t, "after a clear", cleared.Value+cleared.Notice, "(False, [])")
}

func TestKernelsAndFilesEndWithoutAConversationToo(t *testing.T) {
	w, _ := withTools(t)
	m := open(t, w)
	moe := func(code string) string {
		use, err := m.UseTool(m.ctx, "Moe", "heraklion", agent.ToolCall{Name: agent.Eval, Language: "py", Code: code})
		check(t, err)
		return use.Value + use.Notice
	}
	for name, forget := range map[string]func() error{
		"clear": func() error { return m.ClearConversation(m.ctx, "Moe", "heraklion") },
		"reset": func() error { return m.Reset(m.ctx, "heraklion") },
		"removal": func() error {
			check(t, m.DeleteAgent(m.ctx, "Moe", "heraklion"))
			_, _, err := m.PutAgent(m.ctx, "Moe", "heraklion", []byte(`{"catalog": [{"item": "fig", "price": 1}]}`))
			return err
		},
	} {
		moe(`x = open("kept", "w")`)
		check(t, forget())
		equal(t, "after a "+name, moe(`import os; "x" in globals(), os.listdir()`), "(False, [])")
	}
}

func TestARepeatedRequestRunsItsCellsPlanOnce(t *testing.T) {
	w, _ := withTools(t)
	m := open(t, w.Set(xenosFile, `{"goals": [{"item": "black olives", "quantity": 8}]}`))
	var runs atomic.Int32
	for range 2 {
		_, _, err := m.Once(m.ctx, "key", "digest", func(ctx context.Context) []byte {
			if _, err := m.UseTool(ctx, "Xenos", "heraklion",
				agent.ToolCall{Name: agent.Eval, Language: "py", Code: buyOlives}); err == nil {
				runs.Add(1)
			}
			return nil // the answer is lost
		})
		check(t, err)
	}
	equal(t, "runs and receipts", fmt.Sprint(runs.Load(), len(m.ledger())), "2 1")
}

func TestACellSeesNoMoreOfTheWorkspaceThanItsFolder(t *testing.T) {
	w, _ := withTools(t)
	m := open(t, w.Set(xenosFile, `{"mandate": "score"}`))
	_, err := m.UseTool(m.ctx, "Moe", "heraklion", agent.ToolCall{Name: agent.Bash, Command: "echo 1 > floor"})
	check(t, err)
	databases, _ := filepath.Glob(filepath.Join(w.Dir, "conversations/.agora/*.db"))
	for _, path := range []string{filepath.Join(w.Dir, "configurations", xenosFile), databases[0], "../moe/floor"} {
		contains(t, m.cell("open("+asJSON(path)+")").Error, "PermissionError")
	}
	equal(t, "hidden goals", m.cell("tool.goals()").Value, "[]")
}

func TestAMissingInterpreterIsToldToTheModel(t *testing.T) {
	w, server := withTools(t, cell("1"), plan("LEAVE"))
	openWith(t, w, executor.Options{Tools: executor.ToolOptions{Python: "no-such-python"}}).run()
	contains(t, lastPrompt(server), "no-such-python, which was not found")
}

func TestARemoteBuyerIsAnsweredWhenASellersModelFails(t *testing.T) {
	server := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Status: 500}))
	p := openPost(t, remoteXenos(t).With(modelsFile(server, "")).Set("heraklion/agents/Moe.JSON", `{"model": "m"}`))
	contains(t, p.ask("a", query("Moe", "olives"), "ANSWER").Text, "ask again")
	p.ask("b", query("Joe", "pink olives"), "OFFER")
}
