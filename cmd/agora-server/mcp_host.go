package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/edge/httpapi"
	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/edge/mcp"
	"github.com/agora/agora/internal/edge/webhook"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/store"
)

// mcpHost is the mcp command without --url, which opens the workspace itself.
type mcpHost struct {
	*mcpCommand
	in        *invocation
	simulated bool
	// started is set once the client is being served. A workspace that is opened later is in mid-play.
	started atomic.Bool
}

func (c *mcpCommand) host(in *invocation) (err error) {
	h := &mcpHost{mcpCommand: c, in: in}
	workspace, err := config.LoadWithRemote(in.dir, "", h.plays)
	if err != nil {
		return usageError{err}
	}
	if workspace.Embedded {
		in.note("There is no configurations folder here, so the embedded examples are used. --dir names a workspace.")
	}
	err = h.check(workspace)
	if err != nil {
		return err
	}
	in.dir, err = h.folder(workspace)
	if err != nil {
		return err
	}
	host := &mcp.Host{Folder: store.DataDir(in.dir), Agora: c.Agora, Agent: c.Agent, Open: h.open, Log: in.log}
	defer func() { err = errors.Join(err, host.Close()) }()
	relay, err := mcp.Relay(in.ctx, host)
	if err != nil {
		return err
	}
	h.started.Store(true)
	return speakMCP(in, relay)
}

// plays reports whether an agent is the client's to play.
func (h *mcpHost) plays(agentName, agoraName string) bool {
	return agora.ID(agentName) == agora.ID(h.Agent) && agora.ID(agoraName) == agora.ID(h.Agora)
}

func (h *mcpHost) check(workspace *config.Workspace) error {
	a, err := chooseAgora(workspace, h.Agora)
	switch {
	case err != nil:
		return err
	case len(a.Problems) > 0:
		return usagef("%v", a.Problems)
	case h.in.database != "":
		return usagef("mcp cannot use --database: start `%s serve` on that database, and connect to it with --url", program)
	case h.Again && !a.Rules.Simulated():
		return usagef("--again: the agora %s runs in real time, and only one with a simulated clock can be reset", a.Name)
	}
	h.simulated = a.Rules.Simulated()
	h.checkAgent(a)
	if h.HTTP == "" {
		return nil
	}
	return new(serveCommand).checkExposure(h.in, "--http", h.HTTP)
}

// checkAgent says what a user may not expect: a misspelt buyer is a new seller, and nobody else is on this market.
func (h *mcpHost) checkAgent(a *config.Agora) {
	var who *agent.Definition
	var buyers []string
	for _, other := range a.Agents {
		if agora.ID(other.Name) == agora.ID(h.Agent) {
			who = other
		}
		if other.Role == agent.Buyer {
			buyers = append(buyers, other.Name)
		}
	}
	if who == nil {
		h.in.note("%s has no agent file, so it joins as a seller%s", h.Agent, cmp.Or(spell.Hint(h.Agent, buyers), "."))
	}
	switch {
	case h.HTTP != "":
	case who == nil || who.Role == agent.Seller:
		h.in.warn("no buyer starts by itself. Add --http 127.0.0.1:8080, and run the buyers from that page.")
	case who.Mandate.Approval != "":
		h.in.warn("a purchase of %s may need approval. Add --http 127.0.0.1:8080, and give it on that page.", who.Name)
	}
}

// folder returns where the data is kept. A desktop assistant starts its servers in the root folder, or in one that
// cannot be written. The embedded examples are then played in the user's cache, where a restart finds them again.
func (h *mcpHost) folder(workspace *config.Workspace) (string, error) {
	dir, err := filepath.Abs(h.in.dir)
	if err != nil {
		return "", err
	}
	movable := workspace.Embedded && h.in.dir == "."
	if isRoot := filepath.Dir(dir) == dir; !isRoot || !movable {
		err = makeWritable(dir)
		if err == nil || !movable {
			return dir, err
		}
	}
	cache, err := os.UserCacheDir()
	if err == nil {
		dir = filepath.Join(cache, "agora", "mcp", agora.ID(h.Agora))
		err = makeWritable(dir)
	}
	if err != nil {
		return "", fmt.Errorf("neither this folder nor your cache folder is writable; name a workspace with --dir: %w", err)
	}
	h.in.note("The market is kept in %s.", dir)
	return dir, nil
}

func makeWritable(workspace string) error {
	data := store.DataDir(workspace)
	if err := os.MkdirAll(data, 0o750); err != nil {
		return fmt.Errorf("the workspace cannot be written: %w", err)
	}
	probe, err := os.CreateTemp(data, "probe")
	if err != nil {
		return fmt.Errorf("the workspace cannot be written: %w", err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (h *mcpHost) open() (_ *mcp.Servers, closeAll func() error, err error) {
	hooks := webhook.New(webhook.Options{Logger: h.in.log})
	e, err := executor.Open(hooks.Attach(h.in.ctx), h.in.dir, executor.Options{Logger: h.in.log, Remote: h.plays})
	if agora.CodeOf(err) == agora.CodeConflict {
		return nil, nil, fmt.Errorf("%w, or give that server's --url", err)
	} else if err != nil {
		return nil, nil, err
	}
	limits := mailbox.NewLimits(0)
	closeAll = func() error {
		hooks.Close()
		return e.Close()
	}
	err = h.prepareMission(e)
	if err == nil && h.HTTP != "" {
		closeAll, err = h.servePage(e, limits, hooks)
	} else if err == nil {
		hooks.Start("")
	}
	if err != nil {
		return nil, nil, errors.Join(err, e.Close())
	}
	servers := mcp.New(e, mailbox.New(e, limits), version(), h.in.log)
	if h.simulated {
		servers.PlayAgain = `To play again, the user restarts this MCP server with "--again" among its arguments.`
	}
	return servers, closeAll, nil
}

// prepareMission carries out --again, and refuses a mission that the agent has begun while it was hosted.
func (h *mcpHost) prepareMission(e *executor.Executor) error {
	file, err := e.File(h.in.ctx, h.Agent, h.Agora)
	switch code := agora.CodeOf(err); {
	case code == agora.CodeNoConversation || code == agora.CodeUnknownAgent:
		return nil
	case err != nil:
		return err
	case h.Again && !h.started.Load() && file.Status == engine.Finished:
		h.in.note("The mission of %s has ended, so %s starts again.", file.Agent, file.Agora)
		return e.Reset(h.in.ctx, h.Agora)
	case file.Model == "remote":
		return nil
	case h.simulated && file.Status == engine.Finished:
		return usagef("%s has already finished a mission here as a hosted agent: add --again to reset the agora", file.Agent)
	}
	return usagef("%s has a conversation here as a hosted agent: clear it under `%s serve`, or name another --dir",
		file.Agent, program)
}

// servePage serves the dashboard and REST, and returns what closes them and the executor.
func (h *mcpHost) servePage(
	e *executor.Executor, limits *mailbox.Limits, hooks *webhook.Sender,
) (closeAll func() error, _ error) {
	listener, err := new(net.ListenConfig).Listen(h.in.ctx, "tcp", h.HTTP)
	if err != nil {
		return nil, fmt.Errorf("--http: %w", err)
	}
	keeper, err := openKeeper(h.in)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	h.in.note("  Page  http://%s", listener.Addr())
	hooks.Start(reachableURL(listener, nil))
	handler := httpapi.New(e, httpapi.Options{
		Version: version(), Logger: h.in.log, Access: keeper, Limits: limits, Webhooks: hooks,
	})
	page, served := *h.in, make(chan error, 1)
	var stop context.CancelFunc
	page.ctx, stop = context.WithCancel(h.in.ctx)
	release := func() {
		hooks.Close()
		_ = e.Close() // closeAll reports the error
	}
	go func() { served <- serveHTTP(&page, listener, nil, handler, release) }()
	return func() error {
		hooks.Close()
		stop()
		return errors.Join(<-served, e.Close(), keeper.Close())
	}, nil
}
