package main

import (
	"path/filepath"
	"regexp"
	"strings"
)

type labCommands struct {
	Generate   generateCommand   `cmd:"" help:"Write an agora of buyers with values and sellers with costs, to study."`
	Experiment experimentCommand `cmd:"" help:"Run a grid of agoras, models, overrides and seeds, and write a report."`
	Replay     replayCommand     `cmd:"" help:"Repeat a recorded run with no model, and check that it comes out the same."`
	Fork       forkCommand       `cmd:"" help:"Repeat a recorded run up to a round, go on with a change, and compare the two."`
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@%+=,-]+$`)

// shellWord writes a path so that it can be pasted into a command.
func shellWord(path string) string {
	if plainWord.MatchString(filepath.ToSlash(path)) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
