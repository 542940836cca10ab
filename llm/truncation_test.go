package llm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

func words(n int) Request { return Request{Prompt: Prompt{Task: strings.Repeat("word ", n)}} }

func counting(tokens int) llmtest.Reply { return llmtest.Reply{Content: "fine", PromptTokens: tokens} }

func TestACutPromptIsFlaggedEachTime(t *testing.T) {
	for _, read := range []int{300, 2050, 4096} {
		r := scripted(t, Config{Provider: "ollama"}, counting(read))
		for range 2 {
			wantText(t, r.mustEvaluate(t, words(4500)).Warning,
				fmt.Sprintf("read %d tokens of at least 4500", read), "OLLAMA_CONTEXT_LENGTH=8192")
		}
	}
}

func TestAPromptThatOutgrowsTheContextIsFlagged(t *testing.T) {
	r := scripted(t, Config{}, counting(4010), counting(4096))
	wantEqual(t, r.mustEvaluate(t, words(4000)).Warning, "")
	wantText(t, r.mustEvaluate(t, words(4200)).Warning, "give the server a context of 8192")
}

func TestCachedOrMissingCountsAreNoCut(t *testing.T) {
	chat := func(counts string) llmtest.Reply {
		return llmtest.Reply{Body: `{"choices":[{"message":{"content":"fine"}}],` + counts + `}`}
	}
	for name, c := range map[string]struct {
		provider string
		reply    llmtest.Reply
	}{
		"no count":      {"openai", counting(0)},
		"cached_tokens": {"openai", chat(`"usage":{"prompt_tokens":9,"prompt_tokens_details":{"cached_tokens":2990}}`)},
		"cache_n":       {"openai", chat(`"usage":{"prompt_tokens":9},"timings":{"cache_n":2990}`)},
		"cache read": {"anthropic", llmtest.Reply{
			Body: `{"content":[{"type":"text","text":"fine"}],"usage":{"input_tokens":9,"cache_read_input_tokens":2990}}`}},
	} {
		if warning := scripted(t, Config{Provider: c.provider}, c.reply).mustEvaluate(t, words(3000)).Warning; warning != "" {
			t.Errorf("%s: %s", name, warning)
		}
	}
	silent := scripted(t, Config{}, counting(3010), counting(110), counting(1))
	for _, n := range []int{3000, 3100, 3100} {
		wantEqual(t, silent.mustEvaluate(t, words(n)).Warning, "")
	}
}

func TestFewestTokensCountsWordsInAnyScript(t *testing.T) {
	for text, want := range map[string]int{
		`{"offer_id": "o12", "total": 1250.75}`: 15,
		"Купи три килограмма оливок":            4,
		"मुझे तीन किलो जैतून चाहिए":             5,
		"ซื้อมะกอกสามกิโลกรัม":                  1,
		"请购买三公斤橄榄油":                             3,
		"オリーブをください":                             1,
		strings.Repeat("=", 80) + "\n\n    x":   2,
	} {
		if got := fewestTokens(text); got != want {
			t.Errorf("%s: %d, want %d", text, got, want)
		}
	}
}
