package think

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/code/kernel"
	"github.com/agora/agora/internal/code/sandbox"
	"github.com/agora/agora/internal/code/shell"
)

// Use makes a tool call, which for a buyer has a counter to reach the market by.
// An error means that the call was not made, or that ctx ended.
func (m Mind) Use(ctx context.Context, call agent.ToolCall, counter *Counter) (used engine.Used, err error) {
	began := time.Now()
	used.Use.ToolCall = call
	switch call.Name {
	case agent.Eval:
		err = m.Bench.eval(ctx, &used, counter)
	case agent.Bash:
		err = m.Bench.bash(ctx, &used.Use)
	case agent.Compute:
		err = m.computeTool(ctx, &used.Use)
	default:
		err = agora.Errorf(agora.CodeInvalid, "there is no tool %q", call.Name)
	}
	used.Use.Millis = time.Since(began).Milliseconds()
	return used, err
}

// Attempt is Use for a model, which reads why a call was refused and can try something else.
// What would differ from run to run is taken out of the result.
func (m Mind) Attempt(ctx context.Context, call agent.ToolCall, counter *Counter) engine.Used {
	used, err := m.Use(ctx, call, counter)
	if err != nil {
		used.Use.Error, used.Plan, used.Use.Planned = err.Error(), nil, false
	}
	for _, text := range []*string{&used.Use.Output, &used.Use.Value, &used.Use.Error} {
		*text = m.Bench.steady(*text)
	}
	return used
}

var memoryAddress = regexp.MustCompile(` at 0x[0-9a-f]{6,}>`)

func (b Bench) steady(text string) string {
	return memoryAddress.ReplaceAllString(strings.ReplaceAll(text, b.Folder, "~"), ">")
}

func timeoutOf(call agent.ToolCall) time.Duration {
	const beyondAnyLimit = 1e9 // and within a Duration
	return time.Duration(max(min(call.Timeout, beyondAnyLimit), -beyondAnyLimit) * float64(time.Second))
}

func (b Bench) eval(ctx context.Context, used *engine.Used, counter *Counter) error {
	use, market := &used.Use, bridge{Counter: counter}
	cell := kernel.Cell{
		Folder: b.Folder, Language: use.Language, Code: use.Code, Timeout: timeoutOf(use.ToolCall), Reset: use.Reset,
	}
	if counter != nil {
		cell.Kernels, cell.Functions = counter.Kernels, market.functions()
	}
	result, err := b.cells.Run(ctx, cell)
	if err != nil {
		return err
	}
	use.Language, use.Output, use.Value = result.Language, result.Output, result.Value
	use.Error, use.TimedOut = result.Error, result.TimedOut
	used.Kernel, use.StateKept = result.Kernel, new(result.Kernel != "" && !result.Lost)
	for _, display := range result.Displays {
		use.Displays = append(use.Displays, agent.Display(display))
	}
	if result.Lost {
		use.Notice = "The kernel was restarted before this cell, so the variables of earlier cells are gone."
	}
	if result.Error == "" {
		used.Plan, use.Planned = market.plan, market.plan != nil
	} else if market.plan != nil {
		use.Notice = strings.TrimSpace(use.Notice + " The plan is not run, because the cell failed after handing it in.")
	}
	return nil
}

func (b Bench) bash(ctx context.Context, use *agent.ToolUse) error {
	if err := b.commands.Acquire(ctx, 1); err != nil {
		return err
	}
	defer b.commands.Release(1)
	timeout := cmp.Or(timeoutOf(use.ToolCall), sandbox.DefaultTimeout)
	result, err := b.Shell(ctx).Run(ctx, shell.Command{Line: use.Command, Timeout: timeout, PTY: use.PTY})
	if err != nil {
		return err
	}
	use.Output, use.ExitCode, use.TimedOut = result.Output, &result.Code, result.TimedOut
	if result.TimedOut {
		use.Error = fmt.Sprintf("the command timed out after %s and was killed", timeout)
	} else if result.Limit != "" {
		use.Error = "the command was killed, since it passed " + result.Limit
	}
	return nil
}
