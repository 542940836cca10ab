package engine_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/testing/worktest"
	"github.com/agora/agora/llm"
)

var update = flag.Bool("update", false, "rewrite the expected output of the transcripts")

// TestTranscripts runs the files in testdata. Each is a series of commands, with what the engine
// recorded after each and what it then waits for. Both clocks start on 2024-05-20 at 09:00.
//
//	flow                     The input is the states.JSON of the conversations that follow.
//	begin [remote-seller=S]  The input is the agent file of Ann, whose conversation begins.
//	call [once]              Asks for all plans, or for one.
//	pause                    Pauses the conversation.
//	fire trigger=T           Fires a trigger from outside.
//	advance [market=D] [wall=D]  Lets time pass.
//	plan [tokens=N]          The model replies with the input: an action a line, as ACTION field=value.
//	unusable [tokens=N]      The model's reply cannot be read.
//	fail                     The model cannot be reached.
//	tools calls=N, used      The model calls tools; the first call has been made.
//	computed [value=JSON]    The computation has a value, or has failed.
//	act                      A remote buyer sends the input's action.
//	reply to=ID [item=I total=T] [text=T] [availableAt=TIME]  The seller answers a question.
//	withdraw offer=ID        Its seller withdraws an offer.
//	decide approval=ID [refuse]  A person decides on a held purchase.
//
// A result is for the current attempt, or for the one that the argument attempt=N names.
func TestTranscripts(t *testing.T) {
	if *update {
		check(t, flag.Set("rewrite", "true"))
	}
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, new(script).run)
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// script is the state of one transcript.
type script struct {
	states string
	flow   *engine.Flow
	c      *engine.Conversation
	at     engine.Moment
	market *market
}

func (s *script) run(t *testing.T, d *datadriven.TestData) string {
	switch d.Cmd {
	case "flow":
		s.states = d.Input
		return ""
	case "begin":
		s.begin(t, d)
	case "act":
		if err := s.c.CanAct(); err != nil {
			return describeError(err)
		}
	}
	// A step that fails may leave its conversation half changed, so it gets a copy.
	c := stored(t, s.c)
	output, err := s.step(c, s.event(t, d))
	if err != nil {
		return describeError(err)
	}
	s.c = c
	return output + describeWaits(c)
}

func (s *script) begin(t *testing.T, d *datadriven.TestData) {
	files := worktest.Files{
		"fair/agents/Ann.JSON": d.Input, "fair/agora.JSON": `{"clock": {"start": "2024-05-20T09:00:00Z"}}`,
	}
	if s.states != "" {
		files["fair/states.JSON"] = s.states
	}
	workspace, err := config.Load(worktest.New(t, files).Dir, "")
	check(t, err)
	fair, _ := workspace.Agora("fair")
	if len(fair.Problems) > 0 {
		d.Fatalf(t, "%v", fair.Problems)
	}
	s.flow, s.at = fair.Flow, engine.Moment{Rules: fair.Rules, Now: fair.Rules.Start, Wall: fair.Rules.Start}
	s.c = s.flow.Begin(fair.Name, fair.Rules, fair.Agents[0], 1, nil)
	s.market = newMarket(&s.at, argument(d, "remote-seller"))
}

// stored passes a conversation through JSON, so every transcript also shows that all waiting is stored state.
func stored(t *testing.T, c *engine.Conversation) (again *engine.Conversation) {
	data, err := json.Marshal(c)
	check(t, err)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	check(t, decoder.Decode(&again))
	return again
}

// step applies an event, and has the market route what the engine sends.
func (s *script) step(c *engine.Conversation, event engine.Event) (string, error) {
	var output strings.Builder
	for {
		effects, err := s.flow.Step(c, s.at, event)
		if err != nil {
			return "", err
		}
		output.WriteString(describeEffects(effects))
		if effects.Send == nil {
			return output.String(), nil
		}
		event = s.market.route(c, *effects.Send)
	}
}

func (s *script) event(t *testing.T, d *datadriven.TestData) engine.Event {
	attempt, tokens, calls := s.c.Attempt, 0, 0
	d.MaybeScanArgs(t, "attempt", &attempt)
	d.MaybeScanArgs(t, "tokens", &tokens)
	d.MaybeScanArgs(t, "calls", &calls)
	evaluation := &engine.Evaluation{Model: "model", PromptTokens: tokens}
	switch d.Cmd {
	case "begin":
		return engine.Tick{}
	case "call":
		if d.HasArg("once") {
			return engine.Call{Drive: engine.OnePlan}
		}
		return engine.Call{Drive: engine.ToTheEnd}
	case "pause":
		return engine.Pause{Reason: "on request"}
	case "fire":
		return engine.Fire{Trigger: argument(d, "trigger")}
	case "advance":
		s.at.Now, s.at.Wall = s.at.Now.Add(duration(t, d, "market")), s.at.Wall.Add(duration(t, d, "wall"))
		return engine.Tick{}
	case "plan":
		return engine.Evaluated{Attempt: attempt, Evaluation: evaluation, Plan: s.readPlan(t, d.Input)}
	case "unusable":
		evaluation.Problem = "no JSON"
		return engine.Evaluated{Attempt: attempt, Evaluation: evaluation}
	case "fail":
		return engine.Evaluated{Attempt: attempt, Fault: errors.New("the provider is down")}
	case "tools":
		return engine.Evaluated{Attempt: attempt, Evaluation: evaluation, ToolCalls: make([]agent.ToolCall, calls)}
	case "used":
		return engine.Used{Attempt: attempt}
	case "computed":
		if !d.HasArg("value") {
			return engine.Computed{Attempt: attempt, Fault: errors.New("the script raised an error")}
		}
		return engine.Computed{Attempt: attempt, Value: json.RawMessage(argument(d, "value"))}
	case "act":
		return engine.Acted{Message: s.readPlan(t, d.Input).Actions[0].Message}
	case "reply":
		return engine.Heard{Message: s.market.reply(t, d)}
	case "withdraw":
		return engine.Heard{Message: s.market.withdraw(argument(d, "offer"))}
	case "decide":
		return engine.Heard{Message: s.market.decide(argument(d, "approval"), !d.HasArg("refuse"))}
	}
	d.Fatalf(t, "unknown command %q", d.Cmd)
	return nil
}

// readPlan has the lines read as a model's reply, so that they are checked and ordered like one.
func (s *script) readPlan(t *testing.T, input string) agent.Plan {
	actions := []map[string]string{}
	for line := range strings.Lines(input) {
		name, fields, err := datadriven.ParseLine(strings.TrimSpace(line))
		check(t, err)
		action := map[string]string{"action": name}
		for _, field := range fields {
			action[field.Key] = strings.Join(field.Vals, ", ")
		}
		actions = append(actions, action)
	}
	content, err := json.Marshal(map[string]any{"actions": actions})
	check(t, err)
	plan, _, err := agent.ReadPlan(llm.Result{Content: string(content)}, s.at.Rules)
	check(t, err)
	return plan
}

// argument returns "" for one that is not given.
func argument(d *datadriven.TestData, key string) string {
	given, _ := d.Arg(key)
	return strings.Join(given.Vals, ", ")
}

func duration(t *testing.T, d *datadriven.TestData, key string) (given time.Duration) {
	d.MaybeScanArgs(t, key, &given)
	return given
}

func describeError(err error) string { return fmt.Sprintf("error %s: %v", agora.CodeOf(err), err) }
