package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

type cellRequest struct {
	Language string `json:"language" doc:"py or js." example:"py"`
	Code     string `json:"code,omitempty" example:"2 + 3"`
	Timeout  any    `json:"timeout,omitempty" doc:"Seconds, or a duration such as \"5s\". The default is 30 seconds, and the limit 10 minutes."`
	Reset    bool   `json:"reset,omitempty" doc:"Start a new kernel first."`
}

type cellResult struct {
	Output    string          `json:"output" doc:"Standard output and standard error. Of more than 32 KiB, the head and the tail."`
	Value     string          `json:"value" doc:"The last expression as the language prints it, or empty."`
	Error     string          `json:"error" doc:"Empty unless the cell failed."`
	StateKept bool            `json:"stateKept" doc:"False if the kernel's variables were lost, before this cell or in it."`
	TimedOut  bool            `json:"timedOut"`
	Displays  []agent.Display `json:"displays,omitempty" doc:"What display() was given."`
	Notice    string          `json:"notice,omitempty"`
	Planned   bool            `json:"planned,omitempty" doc:"The cell handed in a plan, which was run as the conversation's next step."`
}

type commandRequest struct {
	Command string `json:"command" doc:"One command, or a pipeline of two." example:"ls -l"`
	Timeout any    `json:"timeout,omitempty" doc:"As for a cell."`
	PTY     bool   `json:"pty,omitempty" doc:"Run it on a pseudo-terminal."`
}

type commandResult struct {
	Output   string `json:"output" doc:"Standard output and standard error. Of more than 32 KiB, the head and the tail."`
	ExitCode int    `json:"exitCode" doc:"128 plus the signal's number if one ended it."`
	TimedOut bool   `json:"timedOut"`
	Error    string `json:"error,omitempty" doc:"Why it was killed."`
}

// forAgent is a request with a body to one agent.
type forAgent[T any] struct {
	OfAgent
	Body T
}

func (s *server) addCode() {
	route(s, codeOperation("/cells", "runCell", "Run a cell of Python or JavaScript in an agent's sandbox"), s.runCell)
	route(s, codeOperation("/shell", "runCommand", "Run a command in an agent's sandbox"), s.runCommand)
	route(s, codeOperation("/sequences", "runSequence", "Have instructions turned into scripts, and run them on values"), s.runSequence)
}

func codeOperation(path, id, summary string) huma.Operation {
	return huma.Operation{
		Method: http.MethodPost, Path: agentPath + path, OperationID: id, Tags: []string{"tools"}, Summary: summary,
		Description: "It needs an admin's token, even on an open server.",
	}
}

func (s *server) runCell(ctx context.Context, in *forAgent[cellRequest]) (*body[cellResult], error) {
	call := agent.ToolCall{Name: agent.Eval, Language: in.Body.Language, Code: in.Body.Code, Reset: in.Body.Reset}
	use, err := s.useTool(ctx, in.OfAgent, call, in.Body.Timeout)
	if err != nil {
		return nil, err
	}
	return reply(cellResult{use.Output, use.Value, use.Error, *use.StateKept, use.TimedOut, use.Displays, use.Notice, use.Planned}, nil)
}

func (s *server) runCommand(ctx context.Context, in *forAgent[commandRequest]) (*body[commandResult], error) {
	use, err := s.useTool(ctx, in.OfAgent, agent.ToolCall{Name: agent.Bash, Command: in.Body.Command, PTY: in.Body.PTY}, in.Body.Timeout)
	if err != nil {
		return nil, err
	}
	return reply(commandResult{use.Output, *use.ExitCode, use.TimedOut, use.Error}, nil)
}

func (s *server) useTool(ctx context.Context, of OfAgent, call agent.ToolCall, timeout any) (use agent.ToolUse, err error) {
	if call.Timeout, err = seconds(timeout); err != nil {
		return use, err
	}
	return s.executor.UseTool(ctx, of.Agent, of.Agora, call)
}

func seconds(timeout any) (float64, error) {
	if timeout == nil {
		return 0, nil
	}
	written, isText := timeout.(string)
	if !isText {
		number, _ := json.Marshal(timeout) // it came from JSON
		written = string(number)
	}
	if duration, err := time.ParseDuration(written); err == nil {
		return duration.Seconds(), nil
	}
	if count, err := strconv.ParseFloat(written, 64); err == nil && json.Valid([]byte(written)) {
		return count, nil
	}
	return 0, agora.Errorf(agora.CodeInvalid, `timeout: %.40s is not a number of seconds or a duration such as "5s"`, written)
}
