package main

import (
	"errors"
	"os"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/wording"
)

type importConversationCommand struct {
	File string `arg:"" help:"The conversation file. It names its agora and agent."`
}

func (c *importConversationCommand) Run(in *invocation) (err error) {
	data, err := os.ReadFile(c.File)
	if err != nil {
		return usagef("%s cannot be read: %w", c.File, wording.Cause(err))
	}
	var file executor.File
	if err := jsonfile.Unmarshal(data, &file); err != nil {
		return usagef("%s is not a conversation file: %w", c.File, err)
	}
	if _, err := in.load(in.dir, ""); err != nil {
		return err
	}
	e, err := executor.Open(in.ctx, in.dir, executor.Options{Logger: in.log, Database: in.database, Passive: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	summary, err := e.Import(in.ctx, file)
	if err == nil {
		in.print("%s at %s: %s in the state %s, %s of %s spent",
			summary.Agent, summary.Agora, summary.Status, summary.State, summary.Spent, summary.Budget)
	}
	return err
}
