package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/edge/transcript"
	"github.com/agora/agora/internal/lab"
	"github.com/agora/agora/internal/lab/replay"
)

type forkCommand struct {
	Folder string   `arg:"" name:"run" help:"The folder of a run that simulate, experiment or fork made."`
	At     int      `required:"" placeholder:"ROUND" help:"How many recorded rounds to keep before the change."`
	Out    string   `required:"" placeholder:"DIR" help:"The new run's folder."`
	Set    []string `sep:"none" placeholder:"PATH=VALUE" help:"A setting to change, such as buyers.budget=20. Repeatable."`
	JSON   bool     `help:"Print the comparison as JSON."`

	Flags modelFlags `embed:""`
	Tools toolFlags  `embed:""`
}

type forkResult struct {
	At        int      `json:"at"`
	FromStart []string `json:"fromStart,omitempty"`
	// Parting is nil if both runs have the same messages.
	Parting  *parting         `json:"parting"`
	Original simulationResult `json:"original"`
	Fork     simulationResult `json:"fork"`
}

// parting is a replay.Difference in a fork's words.
type parting struct {
	Agent    string `json:"agent"`
	Period   int    `json:"period,omitempty"`
	Path     string `json:"path"`
	Recorded string `json:"original"`
	Replayed string `json:"fork"`
}

func (c *forkCommand) Run(in *invocation) error {
	fork, err := c.fork(in)
	if err != nil {
		return err
	}
	if len(fork.FromStart) > 0 {
		in.note("A mission's settings cannot change once it has begun, so %s applies from the start.",
			strings.Join(fork.FromStart, ", "))
	}
	in.note("The fork is kept in %s.", fork.Dir)
	run := &simulation{Run: fork.Run}
	result := forkResult{At: c.At, FromStart: fork.FromStart}
	result.Fork, err = c.playLive(in, run)
	if in.ctx.Err() != nil {
		return fmt.Errorf("interrupted; resume with: %s", run.resumeCommand())
	}
	if err != nil {
		return err
	}
	a, buyers := fork.Original()
	if c.At > 0 && !slices.Equal(costsOf(a), costsOf(run.config)) {
		in.warn("The fork's profit, surplus and efficiency use the new costs for all sales, including those before the fork.")
	}
	result.Original = simulationResult{Dir: c.Folder, Buyers: summaries(buyers), Score: fork.Score(a, buyers)}
	var difference *replay.Difference
	difference, err = fork.Parting()
	if err != nil {
		return err
	}
	result.Parting = (*parting)(difference)
	if c.JSON {
		err = in.printJSON(result)
	} else {
		err = result.print(in)
	}
	return cmp.Or(err, run.unfinished(result.Fork.Buyers))
}

func costsOf(a *config.Agora) (costs []string) {
	for _, who := range a.Agents {
		for _, pricing := range who.Shop.Prices {
			if pricing.Cost != nil {
				costs = append(costs, who.Name+" "+pricing.Cost.Decimal().String())
			}
		}
	}
	return costs
}

func (c *forkCommand) fork(in *invocation) (*lab.Fork, error) {
	branch := lab.Branch{Dir: c.Out, At: c.At, Choice: lab.Choice(c.Flags)}
	for _, setting := range c.Set {
		override, err := config.ParseOverride(setting)
		if err != nil {
			return nil, usagef("--set: %w", err)
		}
		branch.Set = append(branch.Set, override)
	}
	original, err := findRun(c.Folder)
	if err != nil {
		return nil, err
	}
	return original.Fork(in.ctx, branch, executor.Options{Tools: c.Tools.options(), Logger: in.batchLog()})
}

func (c *forkCommand) playLive(in *invocation, run *simulation) (_ simulationResult, err error) {
	if err := run.readOwnCopy(in); err != nil {
		return simulationResult{}, err
	}
	market, err := run.open(in, c.Tools)
	if err != nil {
		return simulationResult{}, err
	}
	defer func() { err = errors.Join(err, market.Close()) }()
	return run.play(in.ctx, market.Market)
}

func (r forkResult) print(in *invocation) error {
	if p := r.Parting; p == nil {
		in.print("The runs do not differ: they have the same messages.\n")
	} else {
		in.print("%s",
			transcript.Printable("The runs first differ in the conversation of "+whose(p.Agent, p.Period)+", at "+p.Path))
		in.print("  original: %s\n  fork:     %s\n", transcript.Printable(p.Recorded), transcript.Printable(p.Replayed))
	}
	return printFigures(in.out, figuresOf(r.Original), figuresOf(r.Fork))
}
