package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/transcript"
	"github.com/agora/agora/internal/lab"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/wording"
)

type simulateCommand struct {
	Agora string `arg:"" optional:"" help:"The agora to run (default: the only one, or else heraklion)."`
	Out   string `placeholder:"DIR" help:"Where to keep the run (default runs/<agora>-<n>). Name an unfinished run to resume it."`
	Seed  *int64 `placeholder:"N" help:"The random seed for the order in which buyers act and see offers (default 0)."`
	JSON  bool   `help:"Print the results as JSON instead of a transcript."`

	Flags   modelFlags   `embed:""`
	Planner plannerFlags `embed:""`
	Outside outsideFlags `embed:""`
	Tools   toolFlags    `embed:""`
}

func (c *simulateCommand) Run(in *invocation) (err error) {
	run, err := c.prepare(in)
	if err != nil {
		return err
	}
	if rules := run.config.Rules; rules.Escrow != nil && !rules.Simulated() {
		in.note(`This agora has no "clock", so its buyers wait for their goods in real time, which can take days.`)
	}
	market, err := run.open(in, c.Tools)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, market.Close()) }()
	var result simulationResult
	if c.JSON {
		result, err = run.play(in.ctx, market.Market)
	} else {
		result, err = run.tell(in.ctx, market.Market, market.progress.Around(in.out))
	}
	if in.ctx.Err() != nil && len(run.Outside) > 0 {
		return errors.New("interrupted; the outside agents are stopped")
	}
	if in.ctx.Err() != nil {
		return fmt.Errorf("interrupted; resume with: %s", run.resumeCommand())
	}
	if err == nil && c.JSON {
		err = in.printJSON(result)
	}
	return cmp.Or(err, errors.Join(run.failedAgents(), run.unfinished(result.Buyers)))
}

type simulationResult struct {
	Dir    string             `json:"dir"`
	Buyers []executor.Summary `json:"buyers"`
	// Sellers are those that have used a model, which alone have conversations.
	Sellers []executor.Summary `json:"sellers,omitempty"`
	// Agents are the outside agents.
	Agents []report.Agent `json:"agents,omitempty"`
	score.Score
}

func (r *simulation) play(ctx context.Context, market *lab.Market) (simulationResult, error) {
	for again := true; again; {
		err := market.Play(ctx)
		again = false
		if err == nil && len(r.Outside) == 0 {
			again, err = market.Confirm(ctx, r.person)
		}
		if err != nil {
			return simulationResult{}, err
		}
	}
	buyers, sellers, err := market.Files(ctx)
	return simulationResult{r.Dir, summaries(buyers), summaries(sellers), r.Agents, r.Score(r.config, buyers)}, err
}

func summaries(files []executor.File) (all []executor.Summary) {
	for _, file := range files {
		all = append(all, file.Summary)
	}
	return all
}

// tell plays, and tells the story as it happens, from its beginning.
func (r *simulation) tell(ctx context.Context, market *lab.Market, out io.Writer) (simulationResult, error) {
	story, err := transcript.Begin(ctx, market.Executor, r.Agora, out)
	if err != nil {
		return simulationResult{}, err
	}
	live, stop := context.WithCancel(ctx)
	var following sync.WaitGroup
	following.Go(func() { story.Follow(live) })
	result, err := r.play(ctx, market)
	stop()
	following.Wait()
	if err != nil {
		return result, err
	}
	return result, story.End(ctx, result.Buyers, result.Sellers, result.Score)
}

// mostNamed is how many agents an error tells of.
const mostNamed = 5

func (r *simulation) failedAgents() error {
	var reasons []error
	for _, a := range r.Agents {
		if a.Failed() {
			reasons = append(reasons, agentFailure(r.Dir, a))
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	return fmt.Errorf("%s failed:\n%w",
		wording.Count(len(reasons), "outside agent"), errors.Join(reasons[:min(len(reasons), mostNamed)]...))
}

func (r *simulation) hasFailed(name string) bool {
	return slices.ContainsFunc(r.Agents, func(a report.Agent) bool { return a.Name == name && a.Failed() })
}

func (r *simulation) unfinished(buyers []executor.Summary) error {
	var reasons []error
	for _, buyer := range buyers {
		// An earlier period cannot be resumed.
		isPast := buyer.Period < buyers[len(buyers)-1].Period
		if buyer.Status != engine.Finished && !r.hasFailed(buyer.Agent) && !isPast {
			reasons = append(reasons, fmt.Errorf("  %s is %s: %s",
				buyer.Agent, buyer.Status, transcript.Printable(buyer.Reason)))
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	err := fmt.Errorf("%s could not finish:\n%w",
		wording.Count(len(reasons), "buyer"), errors.Join(reasons[:min(len(reasons), mostNamed)]...))
	if held := r.heldPurchases(buyers); held != nil {
		return errors.Join(err, held)
	}
	if len(r.Outside) > 0 {
		return err
	}
	return fmt.Errorf("%w\nThe run has its own copy of the configurations, in %s. Resume it with: %s",
		err, r.Dir, r.resumeCommand())
}

// heldPurchases says whose purchases wait for a person, and how to decide them. It returns nil if none does.
func (r *simulation) heldPurchases(buyers []executor.Summary) error {
	var held []string
	for _, buyer := range buyers {
		if buyer.Held != nil {
			held = append(held, fmt.Sprintf("%s (%s)", buyer.Agent, buyer.Held))
		}
	}
	if len(held) == 0 {
		return nil
	}
	if len(held) > mostNamed {
		held = append(held[:mostNamed], fmt.Sprintf("%d more", len(held)-mostNamed))
	}
	text := "A person must approve the purchases of " + strings.Join(held, ", ")
	if r.config.Rules.Simulated() {
		text += ", and the clock stands still until then"
	}
	if len(r.Outside) == 0 {
		text += fmt.Sprintf(".\nDecide with: %s serve --dir %s\nThen resume with: %s",
			program, wording.ShellWord(r.Dir), r.resumeCommand())
	}
	return errors.New(text)
}
