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
	File      string `arg:"" help:"The experiment: a JSON file with agoras, models, overrides and seeds."`
	Out       string `placeholder:"DIR" help:"Where runs and results are kept (default runs/<the file's name>). Runs that are there already are not repeated."`
	Parallel  int    `placeholder:"N" help:"How many runs go on at once, instead of the file's parallel."`
	MaxTokens int    `placeholder:"N" help:"The cap on the tokens of all runs together, instead of the file's maxTokens."`

	Tools toolFlags `embed:""`
}

func (c *experimentCommand) Run(in *invocation) error {
	if c.Parallel < 0 || c.MaxTokens < 0 {
		return usagef("--parallel and --max-tokens cannot be negative")
	}
	workspace, err := in.load(in.dir, "")
	if err != nil {
		return err
	}
	grid, err := workspace.ReadExperiment(c.File)
	if err != nil {
		return usageError{err}
	}
	grid.Parallel, grid.MaxTokens = cmp.Or(c.Parallel, grid.Parallel), cmp.Or(c.MaxTokens, grid.MaxTokens)
	dir := cmp.Or(c.Out, filepath.Join(in.dir, "runs", strings.TrimSuffix(filepath.Base(c.File), filepath.Ext(c.File))))
	experiment, err := lab.NewExperiment(workspace, grid, dir)
	if err != nil {
		return err
	}
	ended, stop := showProgress(in, experiment)
	err = experiment.Run(in.ctx, executor.Options{Tools: c.Tools.options(), Logger: in.batchLog()}, ended)
	if stop(); err != nil {
		return err
	}
	if err := experiment.Results().WriteSummary(in.out); err != nil {
		return err
	}
	in.print("\nThe report is %s, with the tables beside it.", filepath.Join(dir, report.PageFile))
	return whyIncomplete(in, experiment, grid.MaxTokens)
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
			in.note("[%d/%d] %s: %s", done, total, filepath.Base(run.Dir), run.Status)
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
		causes = append(causes, fmt.Errorf("  the token cap is reached, with %d of %d used: raise maxTokens or --max-tokens", spent, limit))
	}
	if i := slices.IndexFunc(results.Runs, func(r report.Run) bool { return r.Status == report.ProviderFault }); i >= 0 {
		causes = append(causes, fmt.Errorf("  a provider's fault halted %s; the first: %s",
			wording.Count(results.Count(report.ProviderFault), "run"), transcript.Printable(results.Runs[i].Fault)))
	}
	return fmt.Errorf("%d of %s could not finish:\n%w\nThe same command resumes the experiment",
		len(results.Runs)-results.Count(report.Complete), wording.Count(len(results.Runs), "run"), errors.Join(causes...))
}
