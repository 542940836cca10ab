package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/transcript"
	"github.com/agora/agora/internal/lab"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/wording"
)

type experimentCommand struct {
	File      string `arg:"" help:"A JSON file that lists the agoras, models, overrides and seeds to combine."`
	Out       string `placeholder:"DIR" help:"Where to keep the runs and results (default runs/<file name>). Runs that are already there are not repeated."`
	Parallel  int    `placeholder:"N" help:"How many runs to do at once. Overrides \"parallel\" in the file."`
	MaxTokens int    `placeholder:"N" help:"The most model tokens that all runs together may use. Overrides \"maxTokens\" in the file."`

	Model   []string `sep:"none" placeholder:"NAME" help:"The buyers' model. Overrides \"models\" in the file. Repeat the flag to compare models."`
	Planner []string `placeholder:"NAME" help:"Who decides what a model buyer buys: model or builtin. Give both to compare them."`
	Require []string `sep:"none" placeholder:"EXPRESSION" help:"Exit with status 1 unless this condition is true for every group of runs. It can use $$share, $$success, $$spent, $$calls and $$tokens. Repeatable."`
	Resume  bool     `group:"Outside agents" help:"Keep the finished runs that had outside agents. By default they are run again, because the programs may have changed."`

	Outside outsideFlags `embed:""`
	Tools   toolFlags    `embed:""`
}

func (c *experimentCommand) Run(in *invocation) error {
	if c.Parallel < 0 || c.MaxTokens < 0 {
		return usagef("--parallel and --max-tokens cannot be negative")
	}
	outsiders, err := c.Outside.parse()
	if err != nil {
		return err
	}
	requirements, err := c.requirements()
	if err != nil {
		return err
	}
	workspace, err := in.load(in.dir, "")
	if err != nil {
		return err
	}
	grid, err := workspace.ReadExperiment(c.File)
	if err != nil {
		return usageError{err}
	}
	if err := grid.UseModels(c.Model); err != nil {
		return usagef("--model: %w", err)
	}
	if err := grid.VaryPlanner(c.Planner); err != nil {
		return usagef("--planner: %w", err)
	}
	grid.Parallel, grid.MaxTokens = cmp.Or(c.Parallel, grid.Parallel), cmp.Or(c.MaxTokens, grid.MaxTokens)
	dir := cmp.Or(c.Out, filepath.Join(in.dir, "runs", strings.TrimSuffix(filepath.Base(c.File), filepath.Ext(c.File))))
	experiment, err := lab.NewExperiment(workspace, grid, dir, outsiders)
	if err != nil {
		return err
	}
	if !c.Resume {
		experiment.ForgetOutsiders()
	}
	ended, stop := showProgress(in, experiment)
	err = experiment.Run(in.ctx, executor.Options{Tools: c.Tools.options(), Logger: in.batchLog()}, ended)
	stop()
	if err != nil {
		return err
	}
	if err := experiment.Results().WriteSummary(in.out); err != nil {
		return err
	}
	in.print("\nThe report is %s, with the tables beside it.", filepath.Join(dir, report.PageFile))
	incomplete := whyIncomplete(in, experiment, grid.MaxTokens)
	if incomplete != nil && outsiders.Any() && !c.Resume {
		incomplete = fmt.Errorf("%w, if you add --resume", incomplete)
	}
	results := experiment.Results()
	return errors.Join(incomplete, failedAgents(results, dir), unmet(results, requirements))
}

func (c *experimentCommand) requirements() (all []report.Requirement, _ error) {
	for _, source := range c.Require {
		requirement, err := report.ParseRequirement(source)
		if err != nil {
			return nil, usagef("--require %q: %w", source, err)
		}
		all = append(all, requirement)
	}
	return all, nil
}

func unmet(results report.Results, requirements []report.Requirement) (err error) {
	for _, requirement := range requirements {
		var lines []string
		for _, line := range results.Unmet(requirement) {
			lines = append(lines, transcript.Printable(line))
		}
		if len(lines) > 0 {
			err = errors.Join(err, fmt.Errorf("the requirement %s is not met for:\n  %s",
				requirement, strings.Join(lines, "\n  ")))
		}
	}
	return err
}

func failedAgents(results report.Results, dir string) error {
	failing := slices.DeleteFunc(slices.Clone(results.Runs), func(r report.Run) bool { return len(r.FailedAgents()) == 0 })
	if len(failing) == 0 {
		return nil
	}
	return fmt.Errorf("outside agents failed in %d of %s; the first:\n%w",
		len(failing), wording.Count(len(results.Runs), "run"),
		agentFailure(filepath.Join(dir, failing[0].Dir), failing[0].FailedAgents()[0]))
}

// showProgress draws a bar on a terminal, and elsewhere writes a line for each run.
func showProgress(in *invocation, experiment *lab.Experiment) (ended func(report.Run), stop func()) {
	results := experiment.Results()
	done, total := results.Count(report.Complete), len(results.Runs)
	if done > 0 {
		in.note("Resuming: %d of %s are complete.", done, wording.Count(total, "run"))
	}
	if file, ok := in.err.(*os.File); done == total || !ok || !term.IsTerminal(int(file.Fd())) {
		return func(run report.Run) {
			done++
			status := string(run.Status)
			if failed := run.FailedAgents(); len(failed) > 0 {
				status = transcript.Printable(failed[0].String())
			}
			in.note("[%d/%d] %s: %s", done, total, filepath.Base(run.Dir), status)
		}, func() {}
	}
	bar := progressbar.NewOptions(total-done, progressbar.OptionSetWriter(in.err), progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionSetWidth(30))
	return func(report.Run) {
		if spent, _ := experiment.Tokens(); spent > 0 {
			bar.Describe(wording.Count(spent, "token"))
		}
		_ = bar.Add(1)
	}, func() { in.note("") }
}

func whyIncomplete(in *invocation, experiment *lab.Experiment, limit int) error {
	results := experiment.Results()
	if results.Count(report.Complete) == len(results.Runs) {
		return nil
	}
	var causes []error
	if in.ctx.Err() != nil {
		causes = append(causes, errors.New("  it was interrupted"))
	}
	if spent, capped := experiment.Tokens(); capped {
		causes = append(causes,
			fmt.Errorf("  the token limit was reached, with %d of %d used: raise maxTokens or --max-tokens", spent, limit))
	}
	if i := slices.IndexFunc(results.Runs, func(r report.Run) bool { return r.Status == report.ProviderFault }); i >= 0 {
		causes = append(causes, fmt.Errorf("  errors from a model provider stopped %s; the first was: %s",
			wording.Count(results.Count(report.ProviderFault), "run"), transcript.Printable(results.Runs[i].Fault)))
	}
	return fmt.Errorf("%d of %s could not finish:\n%w\nThe same command resumes the experiment",
		len(results.Runs)-results.Count(report.Complete), wording.Count(len(results.Runs), "run"), errors.Join(causes...))
}
