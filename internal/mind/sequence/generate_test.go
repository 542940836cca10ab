package sequence

import (
	"testing"

	"github.com/agora/agora/llm"
)

func TestAScriptDraftedInReasoningIsNotTheOneRead(t *testing.T) {
	for opening, closing := range map[string]string{
		"":                               "</think>",
		"[THINK]":                        "[/THINK]",
		"<|channel>thought\n":            "<channel|>",
		"<|channel|>analysis<|message|>": "<|end|><|start|>assistant<|channel|>final<|message|>",
		"analysis":                       "assistantfinal",
	} {
		thought := opening + "First:\n```python\nresult = 1\n```\nor {\"code\": \"result = 1\"}. No." + closing
		for answer, withThinking := range map[string]bool{
			"result = 2<|im_end|>":                           false,
			"```python\nresult = 2\n```":                     false,
			`{"thinking": "</think>", "code": "result = 2"}`: true,
		} {
			script, err := readScript(llm.Result{Response: thought + answer}, withThinking)
			if err != nil || script.text != "result = 2\n" {
				t.Errorf("%q: script %q, error %v", thought+answer, script.text, err)
			}
		}
		if script, err := readScript(llm.Result{Response: thought}, false); err == nil {
			t.Errorf("%q: script %q, want an error", thought, script.text)
		}
		if prompt, err := answerIn(llm.Result{Response: thought + "\nDouble it."}); err != nil || prompt != "Double it." {
			t.Errorf("%q: translation %q, error %v", thought, prompt, err)
		}
	}
}
