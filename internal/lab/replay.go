package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/outside"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/lab/score"
)

// Verdict is what a replay found.
type Verdict struct {
	Same bool `json:"same"`
	// Conversations, Entries and Calls count what was recorded.
	Conversations int `json:"conversations"`
	Entries       int `json:"entries"`
	Calls         int `json:"calls"`
	// TimesIgnored says that the agora runs in real time.
	TimesIgnored bool               `json:"timesIgnored,omitempty"`
	Difference   *replay.Difference `json:"difference,omitempty"`
	// PromptDifference is the first place where a run that is otherwise the same has a prompt in other words.
	PromptDifference *replay.Difference `json:"promptDifference,omitempty"`
}

// Replay repeats the run in a scratch folder, with its recorded replies in place
// of models. It changes nothing in the run's folder. Of host, it takes the tools and the logger.
func (r *Run) Replay(ctx context.Context, host executor.Options) (v Verdict, err error) {
	if r.IsCutShort() {
		return v, fmt.Errorf("the run in %s was cut short, and so cannot be replayed", r.Dir)
	}
	workspace, err := config.Load(r.Dir, r.Model)
	if err != nil {
		return v, err
	} else if workspace.Embedded {
		return v, invalid("%s has lost its configurations folder", r.Dir)
	}
	a, options, err := r.Check(workspace)
	if err != nil {
		return v, err
	}
	recorded, err := replay.Conversations(r.Dir, a.Name)
	if err != nil {
		return v, err
	}
	var files []executor.File
	for _, c := range recorded {
		files, v.Entries, v.Calls = append(files, c.File), v.Entries+len(c.Conversation), v.Calls+c.Calls
	}
	if len(files) == 0 || slices.ContainsFunc(files, func(f executor.File) bool { return f.Status == engine.Running }) {
		return v, fmt.Errorf("the run in %s has not ended: resume it first", r.Dir)
	}
	var overrides []config.Override
	// The steps of a run with outside agents have their times.
	v.TimesIgnored = !a.Rules.Simulated() && len(r.Outside) == 0
	if v.TimesIgnored {
		// Deadlines and restocks then fall as they did, and no WAIT takes real time.
		overrides = append(overrides, config.Override{Path: "clock.start", Value: score.Start(files).Format(time.RFC3339Nano)})
	}
	for _, who := range a.Agents {
		if r.beforeStrict && who.Mandate.Strict {
			overrides = append(overrides, config.Override{Path: "agents." + who.Name + ".mandate", Value: "enforce"})
		}
	}
	options.Tools, options.Logger = host.Tools, host.Logger
	replayed, err := r.repeat(ctx, workspace, overrides, options)
	if err != nil {
		return v, err
	}
	v.Conversations = len(recorded)
	v.Difference = replay.Comparison{IgnoreTimes: v.TimesIgnored, IgnorePrompts: true}.First(recorded, replayed)
	v.Same = v.Difference == nil
	if v.Same {
		v.PromptDifference = replay.Comparison{IgnoreTimes: v.TimesIgnored}.First(recorded, replayed)
	}
	return v, nil
}

func (r Run) repeat(ctx context.Context, workspace *config.Workspace, overrides []config.Override, options executor.Options) (_ map[string]replay.Conversation, err error) {
	tape, err := replay.Open(r.Dir)
	if err != nil {
		return nil, err
	}
	files, err := workspace.Vary(r.Agora, overrides)
	if err != nil {
		return nil, err
	}
	// A script that is there already would not be written again.
	files = r.withoutOwnScripts(files)
	original := r.Dir
	if r.Dir, err = os.MkdirTemp("", "agora-replay-"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(r.Dir)) }()
	if err := files.WriteTo(r.Dir); err != nil {
		return nil, err
	}
	options.Intercept = tape.Play
	m, err := r.open(ctx, options, tape)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(m.repeat(ctx, original), m.Close()); err != nil {
		return nil, err
	}
	return replay.Conversations(r.Dir, r.Agora)
}

// repeat does what was done to the market of the run in a folder.
func (m *Market) repeat(ctx context.Context, original string) error {
	if m.stepper != nil {
		return outside.Replay(ctx, original, m.stepper)
	}
	person, err := asRecorded(original, m.run.Agora)
	if err != nil {
		return err
	}
	confirmed := false
	for _, pass := range m.tape.Passes() {
		m.tape.Wind(pass)
		if _, err := m.RunAll(ctx, m.run.Agora); err != nil {
			return err
		}
		if confirmed, err = m.Confirm(ctx, person); err != nil {
			return err
		}
	}
	if confirmed {
		_, err = m.RunAll(ctx, m.run.Agora)
	}
	return err
}
