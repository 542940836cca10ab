package config

import (
	"maps"
	"strings"
	"testing"

	"github.com/agora/agora/agent"
)

var promptFiles = files{
	"m/agora.JSON":  `{"state": {"season": "spring"}}`,
	"m/states.JSON": flowWith(`{"name": "a", "on_enter": {"set": {"user:visits": 1}}}`, ""),
	"m/prompts/good.md": "{agent} {agora} {remaining} {who.name} {app:season} {user:visits} {artifact.menu.md} " +
		"{maybe?} {{literal}}",
	"m/prompts/bad.md":     "{whoo}",
	"m/prompts/large.md":   strings.Repeat("x", maxInstruction+1),
	"m/artifacts/menu.md":  "tea",
	"m/artifacts/.secrets": "key",
}

func buyerWithSystem(system string) string {
	return `{"state": {"who": {"name": "R"}}, ` + someMandate + ",\n\"system\": " + system + "\n}"
}

func TestFormsOfAnInstruction(t *testing.T) {
	for written, want := range map[string]agent.Instruction{
		`"hello"`:                       {Text: "hello"},
		`{"file": "./prompts/good.md"}`: {File: "prompts/good.md"},
		`{"file": "prompts\\bad.md", "injectState": false}`: {File: "prompts/bad.md", InjectState: new(false)},
		`{"text": "{x}", "injectState": false}`:             {Text: "{x}", InjectState: new(false)},
		`{"url": "http://127.0.0.1:1/p"}`:                   {URL: "http://127.0.0.1:1/p"},
	} {
		content := maps.Clone(promptFiles)
		content["m/agents/A.JSON"] = buyerWithSystem(written)
		want.Origin = "configurations/m/agents/A.JSON:2"
		expectEqual(t, sound(t, content).Agents[0].System, want)
	}
}

func TestProblemsOfInstructions(t *testing.T) {
	cases := map[string]string{}
	for written, want := range map[string]string{
		`["a"]`:                          "expected text, or an object",
		`{}`:                             "exactly one of",
		`{"text": "a", "file": "b"}`:     "exactly one of",
		`{"url": "file:///x"}`:           "not an http",
		`{"file": "../m/agora.JSON"}`:    "not a path inside",
		`{"file": "/prompt.md"}`:         "not a path inside",
		`{"file": "artifacts/.secrets"}`: "hidden",
		`{"file": "prompts/god.md"}`:     `did you mean "prompts/good.md"?`,
		`{"file": "prompts"}`:            "cannot be read",
		`{"file": "prompts/large.md"}`:   "limit is 256 KiB",
		`{"file": "prompts/bad.md"}`:     "{whoo} in prompts/bad.md; did you mean {who}?",
		`"{stranger.a} {stranger.b}"`:    "or write {stranger?}",
		`"{season}"`:                     "did you mean {app:season}?",
		`"{app:weather}"`:                "agora.JSON",
		`"{temp:x}"`:                     `no "set"`,
		`"{artifact.menu.txt}"`:          `{artifact.menu.txt}: there is no file`,
	} {
		cases[written] = buyerWithSystem(written + " //! " + want)
	}
	expectEachMarked(t, "m/agents/A.JSON", promptFiles, cases)
}
