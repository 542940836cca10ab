package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agora/agora/internal/testing/agenttest"
	"github.com/agora/agora/internal/testing/llmtest"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// binary is the program as users build it.
var binary string

func TestMain(m *testing.M) {
	agenttest.Main()
	dir, err := os.MkdirTemp("", "agora-bin")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-o", dir+string(filepath.Separator), ".")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	binary, err = exec.LookPath(filepath.Join(dir, program))
	if err != nil {
		panic(err)
	}
	m.Run()
}

// TestCommands runs the scripts in testdata. "agora N ARGS…" runs the binary and
// expects the exit status N. $MODEL_URL is a model that leaves at once, and
// $BROKEN_URL one that refuses its key, and $CUTTING_URL one that cuts each prompt.
// $ACTOR is an outside agent, before its script.
func TestCommands(t *testing.T) {
	leaving := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{
		Calls: []llmtest.Call{
			{Name: "submit_plan", Arguments: `{"actions":[{"action":"LEAVE","topic":"\u001b[2Jbye\nXenos: success"}]}`},
		},
	}))
	broken := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Status: 401, Body: `{"error":{"message":"no key"}}`}))
	cutting := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Content: "Pardon?", PromptTokens: 64}))
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("MODEL_URL", leaving.URL)
			env.Setenv("BROKEN_URL", broken.URL)
			env.Setenv("CUTTING_URL", cutting.URL)
			env.Setenv("ACTOR", agenttest.Command(""))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"agora": runBinary},
	})
}

func runBinary(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(binary, args[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}
