package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/transcript"
	"github.com/agora/agora/internal/lab"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/wording"
)

type replayCommand struct {
	Folder string `arg:"" name:"run" help:"The folder of a run that simulate or experiment made."`
	JSON   bool   `help:"Print the result as JSON."`

	Tools toolFlags `embed:""`
}

func (c *replayCommand) Run(in *invocation) error {
	run, err := findRun(c.Folder)
	if err != nil {
		return err
	}
	verdict, err := run.Replay(in.ctx, executor.Options{Tools: c.Tools.options(), Logger: in.batchLog()})
	if err != nil {
		return err
	}
	if verdict.TimesIgnored {
		in.note("This agora has no simulated clock, so times are not compared.")
	}
	switch d := verdict.Difference; {
	case c.JSON:
		err = in.printJSON(verdict)
	case verdict.PromptDifference != nil:
		in.print("The replay has the same messages and receipts. Only the wording of prompts differs.")
		printDifference(in, verdict.PromptDifference)
	case d == nil:
		in.print("The replay is the same: %s, with %s from the record.",
			wording.Count(verdict.Conversations, "conversation"), wording.Count(verdict.Calls, "model call"))
	default:
		printDifference(in, d)
	}
	if verdict.Same && verdict.Rounds > 0 && !c.JSON {
		in.print("It has %s.", wording.Count(verdict.Rounds, "round"))
	}
	if err == nil && !verdict.Same {
		return errors.New("the replay differs from the record")
	}
	return err
}

func findRun(dir string) (*lab.Run, error) {
	run, err := lab.Find(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, usagef(
			"%s is not a recorded run: name a folder that simulate made, or one under an experiment's runs/", dir)
	case err != nil:
		return nil, usageError{err}
	}
	return run, nil
}

func printDifference(in *invocation, d *replay.Difference) {
	place := whose(d.Agent, d.Period) + ", at " + d.Path
	in.print("%s", transcript.Printable("The first difference is in the conversation of "+place))
	in.print("  recorded: %s\n  replayed: %s", transcript.Printable(d.Recorded), transcript.Printable(d.Replayed))
}

func whose(agent string, period int) string {
	if period == 0 {
		return agent
	}
	return fmt.Sprintf("%s in period %d", agent, period)
}
