package httpapi

import (
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/internal/testing/llmtest"
)

const (
	cells     = heraklion + "/agents/Xenos/cells"
	commands  = heraklion + "/agents/Xenos/shell"
	sequences = heraklion + "/agents/Xenos/sequences"
)

func TestRunningCodeAlwaysNeedsAnAdmin(t *testing.T) {
	s := start(t, setup{})
	requests := map[string]string{cells: `{"language": "py", "code": "1"}`, commands: `{"command": "ls"}`, sequences: `{"instructions": "add"}`}
	for path, content := range requests {
		s.post(path, content).refuses(401, codeUnauthorized, "even on an open server")
		s.post(path, content, authorization, "Bearer any", keyHeader, "k").is(401)
	}
	viewer := s.bearer(access.Viewer)
	for path, content := range requests {
		s.post(path, content, authorization, viewer).is(403)
	}
}

func TestCellsAndCommands(t *testing.T) {
	codetest.Need(t, "python3", "bash")
	s := start(t, setup{executor: executor.Options{Tools: executor.ToolOptions{Node: "no-such-node"}}})
	admin := s.bearer(access.Admin)
	post := func(path, content string) answer { return s.post(path, content, authorization, admin) }
	post(cells, `{"language": "py", "code": "x = 2; print('hi', file=open('note', 'w'), flush=True); print(x); display([x]); x + 3"}`).
		is(200, `{"output":"2\n","value":"5","error":"","stateKept":true`, `"displays":[{"type":"application/json","data":[2]}]`)
	post(cells, `{"language": "py", "code": "import time; time.sleep(9)", "timeout": "50ms"}`).is(200, `"timedOut":true`, "after 50ms")
	post(cells, `{"language": "py", "code": "x", "reset": true, "timeout": 30}`).is(200, "NameError", `"stateKept":true`)
	post(commands, `{"command": "cat note | wc -c"}`).is(200, `{"output":"3\n","exitCode":0,"timedOut":false}`)
	post(commands, `{"command": "test -t 0", "pty": true}`).is(200, `"exitCode":0`)
	post(commands, `{"command": "sleep 9", "timeout": 0.05}`).is(200, `"exitCode":137,"timedOut":true`)

	post(commands, `{"command": "ls; ls"}`).refuses(422, agora.CodeInvalid, "eval")
	post(cells, `{"language": "ruby", "code": "1"}`).refuses(422, agora.CodeInvalid, "py or js")
	post(cells, `{"language": "js", "code": "1"}`).refuses(503, agora.CodeUnavailable, "--node")
	post(heraklion+"/agents/Nobody/cells", `{"language": "py"}`).is(404)
	for _, timeout := range []string{`-1`, `1e99`, `"soon"`, `"NaN"`, `[]`} {
		post(cells, `{"language": "py", "timeout": `+timeout+`}`).refuses(422, agora.CodeInvalid, "timeout")
	}
}

func TestSequences(t *testing.T) {
	codetest.Need(t, "python3")
	model := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Content: "Double it."}, llmtest.Reply{Content: `{"thinking": "Times two.", "code": "result = 2 * input_1"}`}, llmtest.Reply{Status: 401}))
	s := start(t, setup{executor: withModel(model)})
	admin := s.bearer(access.Admin)
	post := func(content string) answer { return s.post(sequences, content, authorization, admin) }
	const double = `{"instructions": "double {1}", "model": "mock", "with_thinking": true, `
	post(double+`"values": [21]}`).is(200, `{"axes":[],"data":42,`, `"thinking":"Times two."`, `"step":"IWI"`)
	post(double+`"values": {"axes": ["v"], "data": [{"url": 1.5}, {}]}, "value_selectors": {"input": 1, "key": "url"}}`).
		is(200, `{"axes":["v"],"data":[3.0,{"error":`, `"errors":[{"at":[1],`)

	post(double+`"values": [1], "value_selectors": [{"input": 1, "kye": "a"}]}`).refuses(422, agora.CodeInvalid, "value_selectors")
	post(double+`"values": [1, "%{script_location}(../a.py)"]}`).refuses(422, agora.CodeInvalid, "not a path inside")
	post(`{"instructions": "triple 1"}`).refuses(422, agora.CodeUnknownModel, `name one in "model"`)
	post(`{"instructions": "triple 1", "model": "mokc"}`).refuses(422, agora.CodeUnknownModel, `did you mean "mock"`)
	post(`{"instructions": "triple 1", "model": "mock"}`).refuses(502, agora.CodeModelFailed, "401")
}
