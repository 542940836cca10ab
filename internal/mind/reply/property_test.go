package reply_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/internal/mind/reply"
	"github.com/agora/agora/llm"
)

// bait is all that a repair would act on if it met it outside a string.
var bait = []string{
	`"`, `'`, `\`, `\n`, `\u0041`, "\n", "\t", "\x00", " ", "{", "}", "[", "]", ",]", ",}", ":", "//", "/*", "*/", "#",
	"```", "```json", "<think>", "</think>", "<tool_call>", "True", "None", "key:", "ελιές", "🫒", "“", buyPlan,
	"[THINK]", "[/THINK]", "<|channel>thought", "<channel|>", "<|end|>", "<|channel|>final<|message|>", "assistantfinal",
	"<|channel|>analysis<|message|>", "<|unheard_of|>", "</draft>", "<answer>", "Here is my response:",
}

// spellings are the ways of writing a plan with a given topic.
var spellings = []func(topic string) string{
	func(topic string) string { return `{"actions":[{"action":"QUERY","topic":` + encoded(topic) + `}]}` },
	func(topic string) string { return `{actions:[{action:"QUERY",/**/topic:` + raw(topic, `"`) + `,},]}` },
	func(topic string) string { return `{'actions':[{'action':'QUERY','topic':` + raw(topic, `'`) + `}]}` },
	func(topic string) string { return `[{"action":"QUERY","topic":` + raw(topic, `"`) + `}]` },
}

var packagings = []func(plan string) llm.Result{
	content,
	func(plan string) llm.Result { return content("It's [1]:\n```json\n" + plan + "\n```\n\"Done") },
	func(plan string) llm.Result { return content("<think>" + plan + buyPlan + "</think>" + plan) },
	func(plan string) llm.Result { return content(buyPlan + "</think>" + plan + plan) },
	func(plan string) llm.Result { return content("<tool_call>" + written(encoded(plan)) + "</tool_call>") },
	func(plan string) llm.Result { return content("[THINK]" + plan + buyPlan + "[/THINK]" + plan + "</s>") },
	func(plan string) llm.Result { return content(analysis + plan + buyPlan + final + plan + "<|return|>") },
	func(plan string) llm.Result { return content("analysis" + plan + buyPlan + "assistantfinal" + plan) },
	func(plan string) llm.Result { return content(plan + buyPlan + "<channel|>" + plan) },
	func(plan string) llm.Result {
		return content("<|python_start|>[submit_plan(plan=" + plan + ")]<|python_end|>")
	},
	func(plan string) llm.Result { return named("functions.submit_plan<|channel|>commentary", plan) },
	func(plan string) llm.Result { return cutOff(`{"plan":` + plan + "} and so") },
	func(plan string) llm.Result { return calls(encoded(plan), plan) },
}

// raw escapes as little as it can.
func raw(text, delimiter string) string {
	return delimiter + strings.NewReplacer(`\`, `\\`, delimiter, `\`+delimiter).Replace(text) + delimiter
}

func TestStringsSurviveUnchanged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var topic strings.Builder
		for range random.IntN(8) {
			topic.WriteString(bait[random.IntN(len(bait))])
		}
		for _, spell := range spellings {
			for _, pack := range packagings {
				wantTopic(t, pack(spell(topic.String())), topic.String())
			}
		}
	}
}

func wantTopic(t *testing.T, result llm.Result, want string) {
	t.Helper()
	reading, err := reply.Read(result, planShape)
	if err != nil || len(reading.Items) != 1 {
		t.Fatalf("%+v: items %s, error %v", result, joined(reading.Items), err)
	}
	var item struct{ Topic string }
	if err := json.Unmarshal(reading.Items[0], &item); err != nil || item.Topic != want {
		t.Fatalf("%+v: topic = %q (%v), want %q", result, item.Topic, err, want)
	}
}

// Whatever a model muses around a draft, short of ending its reasoning, the draft is not what is read.
func TestDraftsAreNeverRead(t *testing.T) {
	musings := []string{
		`"`, `'`, "`", `\`, "\n", " ", "{", "}", "[", "]", ":", ",", "//", "/*", "*/", "#", "```", "no", "it's",
		`{"a":`, `{"a":"`, "{a:1", "<b>", "</b>", "<|x|>", "<tool_call>", buyPlan, buy, "f(a=", ")", `"""`,
		"\n" + pythonic(buy) + "\n",
	}
	random := rand.New(rand.NewPCG(3, 4))
	muse := func() string {
		var text strings.Builder
		for range random.IntN(5) {
			text.WriteString(musings[random.IntN(len(musings))])
		}
		return text.String()
	}
	for range 300 {
		for _, format := range formats {
			for _, opening := range []string{format.opening, "Well, "} {
				thought := opening + muse() + buyPlan + muse()
				for _, result := range []llm.Result{
					cutOff(thought), content(thought + format.closing + "I won't."), content(thought + format.closing + queryPlan),
				} {
					if reading, _ := reply.Read(result, planShape); strings.Contains(joined(reading.Items), "BUY") {
						t.Fatalf("%+v: the draft was read", result)
					}
				}
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, format := range formats {
		f.Add(format.opening + "```\nresult = 1\n```" + format.closing + `result = "</think>"`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		answer, err := reply.Text(content(text))
		if err == nil && len(answer) > len(text) {
			t.Fatalf("%q grew to %q", text, answer)
		}
		if _, err := reply.Text(content("<think>" + strings.ReplaceAll(text, "/", ""))); err == nil {
			t.Fatalf("reasoning that never ends gave an answer: %q", text)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.Result.Content, s.Result.CutOff)
	}
	for _, spell := range spellings {
		for _, pack := range packagings {
			f.Add(pack(spell(strings.Join(bait, ""))).Content, false)
		}
	}
	for _, format := range formats {
		f.Add(format.opening+buyPlan+format.closing+queryPlan, false)
	}
	for _, result := range joinedForms {
		f.Add(result.Content, false)
	}
	f.Fuzz(func(t *testing.T, text string, cut bool) {
		unended := llm.Result{Content: "[THINK]" + strings.ReplaceAll(text, "/", ""), CutOff: cut}
		if _, err := reply.Read(unended, planShape); err == nil {
			t.Fatalf("reasoning that never ends was read: %q", unended.Content)
		}
		reading, err := reply.Read(llm.Result{Content: text, CutOff: cut}, planShape)
		if err != nil {
			return
		}
		for key, extra := range reading.Extras {
			if !slices.Contains(planShape.Extras, key) || !json.Valid(extra) {
				t.Fatalf("extra %q = %s", key, extra)
			}
		}
		items := joined(reading.Items)
		tidied := `{"actions":[` + items + `]}`
		if !json.Valid([]byte(tidied)) {
			t.Fatalf("the items are not JSON: %s", items)
		}
		if len(reading.Repairs) == 0 {
			wantStrictlyTheSame(t, text, items)
		}
		// Bare items may be nested too deeply once the object is around them.
		if again, err := reply.Read(content(tidied), planShape); err == nil && len(again.Repairs) > 0 {
			t.Fatalf("%s still needs repairs: %q", tidied, again.Repairs)
		}
	})
}

func wantStrictlyTheSame(t *testing.T, text, items string) {
	t.Helper()
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text)); err != nil {
		t.Fatalf("%q is not JSON, yet has no repairs", text)
	}
	var strict map[string]json.RawMessage
	if err := json.Unmarshal(compact.Bytes(), &strict); err != nil || string(strict["actions"]) != "["+items+"]" {
		t.Fatalf("%q: items = %s, but encoding/json reads %s (%v)", text, items, strict["actions"], err)
	}
}
