package lab

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/lab/score"
)

// Stage is a part of a forked run that was played with an earlier configuration.
type Stage struct {
	// Until is the number of rounds that the run had committed when the stage ended.
	Until int `json:"until"`
	Choice
}

// stageDir is the workspace that keeps the configuration of a run's stage.
func stageDir(runDir string, stage int) string {
	return filepath.Join(runDir, "before-fork", strconv.Itoa(stage+1))
}

// setup is a stage with its configuration.
type setup struct {
	Stage
	workspace *config.Workspace
	agora     *config.Agora
	options   executor.Options
}

// record is what a run that has ended left in its folder.
type record struct {
	*Run
	// setups end with the run's own configuration, which lasts to the end.
	setups        []setup
	conversations map[string]replay.Conversation
	tape          *replay.Tape
	// inRealTime says that the run's times cannot come again.
	inRealTime bool
	// overrides are what the configuration needs for the run to repeat.
	overrides []config.Override
}

func (r *Run) readRecord() (_ *record, err error) {
	if r.IsCutShort() {
		return nil, fmt.Errorf("the run in %s was interrupted, so it cannot be replayed", r.Dir)
	}
	rec := &record{Run: r}
	for i, stage := range r.Before {
		if err := rec.addSetup(stageDir(r.Dir, i), stage); err != nil {
			return nil, err
		}
	}
	if err := rec.addSetup(r.Dir, Stage{never, r.Choice}); err != nil {
		return nil, err
	}
	a := rec.lastAgora()
	if rec.conversations, err = replay.Conversations(r.Dir, a.Name); err != nil {
		return nil, err
	}
	files := rec.files()
	if len(files) == 0 || slices.ContainsFunc(files, func(f executor.File) bool { return f.Status == engine.Running }) {
		return nil, fmt.Errorf("the run in %s has not ended: resume it first", r.Dir)
	}
	// The steps of a run with outside agents have their times.
	rec.inRealTime = !a.Rules.Simulated() && len(r.Outside) == 0
	if rec.inRealTime {
		// Deadlines and restocks then fall as they did, and no WAIT takes real time.
		rec.override("clock.start", score.Start(files).Format(time.RFC3339Nano))
	}
	for _, who := range a.Agents {
		if r.beforeStrict && who.Mandate.Strict {
			rec.override("agents."+who.Name+".mandate", "enforce")
		}
	}
	rec.tape, err = replay.Open(r.Dir)
	return rec, err
}

func (rec *record) override(path, value string) {
	rec.overrides = append(rec.overrides, config.Override{Path: path, Value: value})
}

func (rec *record) addSetup(dir string, stage Stage) error {
	workspace, err := config.Load(dir, stage.Model)
	if err != nil {
		return err
	}
	if workspace.Embedded {
		return invalid("%s has lost its configurations folder", dir)
	}
	run := *rec.Run
	run.Choice = stage.Choice
	a, options, err := run.Check(workspace)
	rec.setups = append(rec.setups, setup{stage, workspace, a, options})
	return err
}

func (rec *record) lastAgora() *config.Agora { return rec.setups[len(rec.setups)-1].agora }

func (rec *record) files() (files []executor.File) {
	for _, c := range rec.conversations {
		files = append(files, c.File)
	}
	return files
}

// vary returns a stage's files as they were before the run, with overrides.
func (rec *record) vary(s setup, overrides []config.Override) (config.Files, error) {
	files, err := s.workspace.Vary(rec.Agora, slices.Concat(rec.overrides, overrides))
	if err != nil {
		return nil, invalid("%v", err)
	}
	// A script that is there already would not be written again.
	return rec.withoutOwnScripts(files), nil
}
