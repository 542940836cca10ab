package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/code/shell"
	"github.com/agora/agora/internal/mind/think"
)

// resizeInterval is how often the window's size is looked at, which unlike SIGWINCH every system allows.
const resizeInterval = 100 * time.Millisecond

type shellCommand struct {
	Agora string `arg:"" help:"The agora."`
	Agent string `arg:"" help:"The agent whose sandbox to enter."`

	Tools toolFlags `embed:""`
}

func (c *shellCommand) Run(in *invocation) error {
	workshop, err := c.Tools.workshop(in)
	if err != nil {
		return err
	}
	defer workshop.Close()
	bench, err := c.bench(in, workshop)
	if err != nil {
		return err
	}
	terminal, err := bench.Shell(in.ctx).Terminal(windowSize(), cmp.Or(os.Getenv("TERM"), "dumb"))
	if err != nil {
		return err
	}
	defer terminal.Close()
	if err := attach(in, terminal); err != nil {
		return err
	}
	switch exit := terminal.Wait(); {
	case exit.Limit != "":
		return fmt.Errorf("the shell was killed because it exceeded %s", exit.Limit)
	case exit.Code != 0:
		return fmt.Errorf("the shell ended with status %d", exit.Code)
	}
	return nil
}

// bench knows an agent that was added over REST by its folder, since a server may hold the database.
func (c *shellCommand) bench(in *invocation, workshop *think.Workshop) (think.Bench, error) {
	if err := cmp.Or(agora.CheckName(c.Agora), agora.CheckName(c.Agent)); err != nil {
		return think.Bench{}, err
	}
	bench := workshop.Bench(c.Agora, c.Agent)
	if _, err := os.Stat(bench.Folder); err == nil {
		return bench, nil
	}
	workspace, err := in.load(in.dir, "")
	if err == nil {
		_, _, err = findAgent(workspace, c.Agora, c.Agent)
	}
	return bench, err
}

// attach passes keys in and the screen out until the shell ends.
func attach(in *invocation, terminal *shell.Terminal) error {
	if keyboard := int(os.Stdin.Fd()); term.IsTerminal(keyboard) {
		before, err := term.MakeRaw(keyboard)
		if err != nil {
			return err
		}
		defer func() { _ = term.Restore(keyboard, before) }()
	}
	ctx, stop := context.WithCancel(in.ctx)
	defer stop()
	context.AfterFunc(ctx, terminal.Kill)
	go follow(ctx, terminal)
	go func() {
		// Piped input ends the shell when it ends.
		_, _ = io.Copy(terminal, os.Stdin)
		_, _ = io.WriteString(terminal, "\nexit\n")
	}()
	_, err := io.Copy(in.out, terminal)
	return err
}

func follow(ctx context.Context, terminal *shell.Terminal) {
	for size, ticks := windowSize(), time.Tick(resizeInterval); ctx.Err() == nil; <-ticks {
		if now := windowSize(); now != size && terminal.Resize(now) == nil {
			size = now
		}
	}
}

func windowSize() shell.Size {
	columns, rows, _ := term.GetSize(int(os.Stdout.Fd()))
	return shell.Size{Rows: uint16(cmp.Or(max(rows, 0), 24)), Columns: uint16(cmp.Or(max(columns, 0), 80))}
}
