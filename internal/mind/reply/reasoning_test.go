package reply_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/internal/mind/reply"
	"github.com/agora/agora/llm"
)

const (
	analysis = "<|channel|>analysis<|message|>"
	next     = "<|end|><|start|>assistant"
	final    = next + "<|channel|>final<|message|>"
	noAnswer = "reasoning but no answer"
)

// formats has what stands before the reasoning, between it and the answer, and after the answer.
var formats = []struct{ name, opening, closing, end string }{
	{"harmony", analysis, final, "<|return|>"},
	{"harmony with a role", "<|start|>assistant" + analysis, next + "<|channel|>final <|constrain|>json<|message|>", ""},
	{"harmony without ends", analysis, "<|start|>assistant<|channel|>final<|message|>", ""},
	{"harmony preamble", "<|channel|>commentary<|message|>", final, "<|end|>"},
	{"harmony stripped", "analysis", "assistantfinal", ""},
	{"Gemma", "<|channel>thought\n", "<channel|>", "<turn|>"},
	{"MedGemma", "<unused94>thought\n", "<unused95>", "<end_of_turn>"},
	{"Mistral", "[THINK]", "[/THINK]", "</s>"},
	{"Seed-OSS", "<seed:think><seed:cot_budget_reflect>9</seed:cot_budget_reflect>", "</seed:think>", "<seed:eos>"},
	{"Cohere", "<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|><|END_OF_TURN_TOKEN|>"},
	{"Kimi-VL", "◁think▷", "◁/think▷", "<|im_end|>"},
	{"Kimi K3", "<|open|>think<|sep|>", "<|close|>think<|sep|><|open|>response<|sep|>", "<|close|>response<|sep|>"},
	{"Granite 3.2", "Here is my thought process:\n", "Here's my response:", "<|end_of_text|>"},
	{"Granite 3.3", "<think>", "</think><response>", "</response>"},
	{"EXAONE", "<thought>\n", "</thought>", "[|endofturn|]"},
	{"GLM", "\n<think>", "</think><|begin_of_box|>", "<|end_of_box|><|user|>"},
	{"DeepSeek", "<think>", "</think>", "<｜end▁of▁sentence｜>"},
	{"Apertus", "<|inner_prefix|>", "<|inner_suffix|>", "<|assistant_end|>"},
	{"MiniMax", "<mm:think>", "</mm:think>", ""},
	{"LongCat", "<longcat_think>", "</longcat_think>", "</longcat_s>"},
	{"Apriel", "Here are my reasoning steps:\n", "[BEGIN FINAL RESPONSE]", "[END FINAL RESPONSE]<|end|>"},
	{"OpenThinker", "<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>", "<|end_of_solution|>"},
	{"Pangu", "[unused16]", "[unused17]", ""},
}

func TestOnlyTheAnswerIsRead(t *testing.T) {
	const draft = "Maybe " + buyPlan + " but it's too dear."
	for _, format := range formats {
		t.Run(format.name, func(t *testing.T) {
			for _, spell := range []func(string) string{strings.Clone, strings.ToUpper, strings.ToLower} {
				for _, opening := range []string{spell(format.opening), ""} {
					thought := opening + draft + spell(format.closing)
					wantItems(t, content(thought+queryPlan+spell(format.end)), planShape, query)
					wantItems(t, cutOff(thought+"So: "+queryPlan+" since"), planShape, query)
					wantError(t, content(thought+"I will not."+spell(format.end)), planShape, "")
					wantError(t, cutOff(opening+draft), planShape, "reason more briefly")
				}
			}
			wantError(t, content(format.opening+draft), planShape, noAnswer)
		})
	}
}

func TestMarksInStringsAreText(t *testing.T) {
	for _, format := range formats {
		item := `{"action":"QUERY","topic":` + quoted(format.closing+format.opening+"<|new|>") + `}`
		plan := `{"actions":[` + item + `]}`
		wantItems(t, content("So: "+plan), planShape, item)
		wantItems(t, content(format.opening+plan+buyPlan+format.closing+plan), planShape, item)
		wantError(t, content(format.opening+plan+buyPlan), planShape, noAnswer)
		wantError(t, content(format.opening+"Moe said "+quoted(format.closing)+" "+buyPlan), planShape, noAnswer)
	}
}

// quoted leaves angle brackets as they are, which encoding/json would escape.
func quoted(text string) string { return fmt.Sprintf("%q", text) }

func TestHarmonyCalls(t *testing.T) {
	const call = "<|channel|>commentary to=functions.submit_plan <|constrain|>json<|message|>"
	for _, text := range []string{
		analysis + buyPlan + next + call + queryPlan + "<|call|>",
		analysis + buyPlan + next + " to=functions.submit_plan<|channel|>commentary json<|message|>" + queryPlan,
		analysis + buyPlan + "<|end|>" + queryPlan,
		"analysis" + buyPlan + "assistantcommentary to=functions.submit_plan json" + queryPlan,
		"analysis" + buyPlan + "assistant to=functions.submit_plancommentary json" + queryPlan,
		"commentary to=functions.submit_planjson" + queryPlan,
		"final" + queryPlan,
		"<|channel|>final<|message|>" + queryPlan + next + analysis + buyPlan,
	} {
		wantItems(t, content(text), planShape, query)
	}
	wantItems(t, content(call+queryPlan+"<|call|><|start|>assistant"+call+buyPlan), planShape, query+","+buy)
	wantError(t, content(strings.Replace(call, "submit_plan", "note", 1)+buyPlan), planShape, "no function `note`")
	wantError(t, content(strings.Replace(call, "commentary", "analysis", 1)+buyPlan), planShape, noAnswer)
	wantError(t, cutOff("finally, maybe "+buyPlan+" or"), planShape, "reason more briefly")
	wantError(t, content(analysis+final+buyPlan+final+"No."), planShape, "two messages in the final channel")
}

func TestUnknownMarkupRunsNothing(t *testing.T) {
	for _, text := range []string{
		"<|channel|>draft<|message|>%s", "<|channel|>finalize<|message|>%s", "<|channel|>draft<|message|>x" + final + "%s",
		analysis + "x<|channel|>draft<|message|>%s", "<|channel>plan\nx<channel|>%s", "<|start|>user<|message|>%s",
		"<|ponder|>%s<|/ponder|>No.", "%s<|end_of_musing|>No.", "<｜muse▁begin｜>%s", "<|im_start|>think\n%s",
		"<acme:muse>%s", "<ifm|think>%s", "◁muse▷%s", "<unused7>%s", "%s<end_of_thought>No.", "[Start thinking]%s",
		"<deliberation>%s</deliberation>No.", "%s</draft>No.", "[MUSE]%s[/MUSE]No.", "<|observation|>%s",
	} {
		wantError(t, content(fmt.Sprintf(text, buyPlan)), planShape, "unknown markup")
	}
	wantError(t, content("thought\nMaybe "+buyPlan+" no. I will not."), planShape, noAnswer)
	wantError(t, content(`{"analysis":`+buyPlan+`}`), planShape, `no "actions" list`)
}

func TestHarmlessMarkupIsPassedOver(t *testing.T) {
	for _, text := range []string{
		"%s<|im_end|>", "%s<|eot_id|>", "<|python_tag|>%s<|eom_id|>", "<|im_start|>assistant\n%s", "<|tool_call|>[%s]",
		"[TOOL_CALLS]submit_plan[ARGS]%s</s>", "<|START_ACTION|>[%s]<|END_ACTION|>",
		"<|tool_calls_section_begin|><|tool_call_begin|>functions.submit_plan:0<|tool_call_argument_begin|>%s<|tool_call_end|>",
		"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>submit_plan<｜tool▁sep｜>%s<｜tool▁call▁end｜>",
		`<|tools_prefix|>[{"submit_plan":%s}]<|tools_suffix|>`, "<|tool_call>call:submit_plan%s<tool_call|><|tool_response>",
		`<minimax:tool_call><invoke name="submit_plan"><parameter name="plan">%s</parameter></invoke></minimax:tool_call>`,
		"<seed:tool_call><function=submit_plan>%s</function></seed:tool_call>", "<plan>%s</plan>", "<answer>%s</answer>",
		"<b>Plan</b> [NOTE] if 1 < 2 | 3 > 2: %s <i>done</i>", "Analysis: cheap. Finally, as an assistant: %s",
		"<think><|new|></think>%s", "Moe wrote <|new|>.</think>%s",
	} {
		wantItems(t, content(fmt.Sprintf(text, queryPlan)), planShape, query)
	}
}

func TestCallsBesideReasoning(t *testing.T) {
	beside := func(text string) llm.Result { return llm.Result{Content: text, Calls: calls(queryPlan).Calls} }
	for _, text := range []string{"<think>" + buyPlan + "</think>", analysis + buyPlan, "thought\nAsk.", "Asking {"} {
		wantItems(t, beside(text), planShape, query)
	}
	wantError(t, beside("[THINK]I could call "), planShape, "inside the reasoning")
	wantError(t, beside("<|ponder|>I could call "), planShape, "unknown markup")
}

func TestTextLeavesOutReasoning(t *testing.T) {
	const draft, script = "Let's try\n```python\nresult = 1\n```\nNo, that's wrong.", "```python\nresult = 2\n```"
	for _, format := range formats {
		for _, opening := range []string{format.opening, ""} {
			got, err := reply.Text(content(opening + draft + format.closing + script + format.end))
			if err != nil || strings.TrimSpace(got) != script {
				t.Errorf("%s, opened by %q: got %q, %v", format.name, opening, got, err)
			}
		}
	}
	for text, want := range map[string]string{
		"[THINK]" + draft:                    noAnswer,
		"analysis" + draft:                   noAnswer,
		"<think>a</think>\n":                 noAnswer,
		"<|ponder|>" + draft:                 "unknown markup",
		"<draft>\n" + script + "\n</draft>":  "unknown markup",
		"Drop all from <think> to </think>.": "put it in quotes",
		"```\na = 1 # </think>\nb = 2\n```":  "put it in quotes",
		"commentary to=python code print(1)": "calls a function",
	} {
		if got, err := reply.Text(content(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestTextKeepsWhatOnlyLooksLikeMarkup(t *testing.T) {
	for _, text := range []string{
		`result = input_1.split("</think>")[-1]`,
		"```python\nresult = re.sub(r'<think>.*</think>|<|end|>', '', input_1)\n```",
		"analysis = 1\nresult = analysis", "final_price = 2", "result = notes[think] + rows[i][j]", "[a, b] = input_1",
		"Remove `[THINK]` from the text between <answer> and </answer>, and each <b> or </b> tag.",
		"Wrap it in <p> and </p> for me.", "result = a <b and c> d",
	} {
		if got, err := reply.Text(content(text)); err != nil || got != text {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func BenchmarkMarkup(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "Here it's a plain thought. ", "angles": "<", "open tokens": "<|a ", "tags": "<b>[x]", "quotes": `"\`,
		"messages": analysis + buyPlan + next, "comments": "[/*<a", "closers": "</think>",
	} {
		for _, size := range []int{40 << 10, 400 << 10} {
			result := content("<think>" + strings.Repeat(unit, size/2/len(unit)) + "</think>" +
				strings.Repeat(unit, size/2/len(unit)))
			b.Run(fmt.Sprintf("%s/%dKiB", name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					_, _ = reply.Read(result, planShape)
					_, _ = reply.Text(result)
				}
			})
		}
	}
}
