// Package executor runs the agoras of a workspace. It is Agora's Go entry point:
//
//	e, err := executor.Open(ctx, ".", executor.Options{})
//	summary, err := e.Conversation(ctx, "Xenos", "heraklion")
//
// Every change is committed before anything acts on it, so a workspace can be
// opened again after a crash and goes on where it was. Agents and agoras are
// named by name or by id. A refusal is an *agora.Error.
package executor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/keyed"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/runtime/evaluator"
	"github.com/agora/agora/internal/runtime/metrics"
	"github.com/agora/agora/internal/runtime/scheduler"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/store"
)

// Executor is an open workspace. It is safe for concurrent use.
type Executor struct {
	dir       string
	options   Options
	store     *store.Store
	scheduler *scheduler.Scheduler
	evaluator *evaluator.Evaluator
	// unserved holds, by id, the agoras with errors. A reload replaces it whole.
	unserved atomic.Pointer[map[string]unserved]
	reloads  reloads
	// calls has a lock for each conversation that a caller is taking one plan further.
	calls keyed.Mutex
	close func() error
}

type unserved struct {
	name string
	err  error
}

// ErrDatabase is wrapped by every database error, such as a full disk or a lost
// connection. A change that returns it is lost, unless only the commit's answer was.
var ErrDatabase = store.ErrFailed

// Open opens the workspace in a folder, and resumes the conversations that were
// running. An agora whose configuration has errors is listed but not served.
// Without Options.Database, only one process at a time can have a workspace open.
func Open(ctx context.Context, dir string, options Options) (*Executor, error) {
	workspace, err := config.LoadWithRemote(dir, options.BuyerModel, options.Remote)
	if err != nil {
		return nil, err
	}
	if options.Logger == nil {
		options.Logger = slog.Default()
	}
	counts := metrics.New()
	models, err := openModels(workspace, options, counts)
	if err != nil {
		return nil, err
	}
	e := &Executor{
		dir: dir, options: options,
		evaluator: &evaluator.Evaluator{Models: models, Instructions: options.Instructions},
	}
	e.unserved.Store(&map[string]unserved{})
	e.reloads.embedded = workspace.Embedded
	e.store, err = store.Open(ctx, store.Place{Workspace: dir, Database: options.Database, Lease: options.Lease})
	if err != nil {
		return nil, err
	}
	e.scheduler = scheduler.New(ctx, e.store, e.evaluator, scheduler.Options{
		Lockstep: options.Lockstep, Passive: options.Passive, Retention: options.Retention, Metrics: counts,
		Logger: options.Logger,
	})
	e.close = sync.OnceValue(e.shutDown)
	err = e.start(ctx, workspace)
	if err == nil && options.Metrics != nil {
		err = counts.Register(options.Metrics, e.scheduler.Backlogs)
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Executor) start(ctx context.Context, workspace *config.Workspace) error {
	// A reload that another server asks for meanwhile waits for the start.
	unlock, err := e.reloads.mu.Lock(ctx, "")
	if err != nil {
		return err
	}
	defer unlock()
	e.evaluator.Tools, err = openTools(e.dir, workspace, e.options)
	if err != nil {
		return err
	}
	if err := e.joinPeers(ctx); err != nil {
		return err
	}
	broken := map[string]unserved{}
	for _, a := range workspace.Agoras {
		if err := e.openAgora(ctx, workspace, a); agora.CodeOf(err) == agora.CodeBadConfig {
			broken[agora.ID(a.Name)] = unserved{a.Name, err}
		} else if err != nil {
			return err
		}
	}
	e.unserved.Store(&broken)
	e.scheduler.Start()
	e.reloads.started = true
	return nil
}

func (e *Executor) openAgora(ctx context.Context, workspace *config.Workspace, a *config.Agora) error {
	if len(a.Problems) > 0 {
		return agora.Errorf(agora.CodeBadConfig, "the agora %s is not served, because its configuration has errors:\n%v",
			a.Name, a.Problems)
	}
	return e.scheduler.Open(ctx, e.settings(workspace, a))
}

func (e *Executor) settings(workspace *config.Workspace, a *config.Agora) exchange.Settings {
	return exchange.Settings{
		Workspace: workspace, Config: a, Seed: e.options.Seed, HoldClockOnFault: e.options.HoldClockOnFault,
	}
}

// Close stops all work, brings the conversation files up to date and releases
// the workspace. A model call that is cut off is made again after the next Open.
func (e *Executor) Close() error { return e.close() }

func (e *Executor) shutDown() error {
	e.scheduler.Stop()
	if e.evaluator.Tools != nil {
		e.evaluator.Tools.Close()
	}
	err := e.scheduler.Flush()
	if err == nil && e.reloads.started && len(*e.unserved.Load()) == 0 {
		err = e.store.NoteFilesCurrent()
	}
	e.evaluator.Models.Close()
	return errors.Join(err, e.store.Close())
}

// Ready returns nil if the database takes writes.
func (e *Executor) Ready(ctx context.Context) error { return e.scheduler.Ready(ctx) }

func (e *Executor) market(name string) (*scheduler.Market, error) {
	if err := agora.CheckName(name); err != nil {
		return nil, fmt.Errorf("agora: %w", err)
	}
	markets := e.scheduler.Markets()
	if m, ok := markets[agora.ID(name)]; ok {
		return m, nil
	}
	if broken, ok := (*e.unserved.Load())[agora.ID(name)]; ok {
		return nil, broken.err
	}
	return nil, agora.Errorf(agora.CodeUnknownAgora, "there is no agora %q%s",
		name, spell.Hint(name, slices.Sorted(maps.Keys(markets))))
}

func (e *Executor) marketOf(agentName, agoraName string) (*scheduler.Market, error) {
	m, err := e.market(agoraName)
	if err != nil {
		return nil, err
	}
	if err := agora.CheckName(agentName); err != nil {
		return nil, fmt.Errorf("agent: %w", err)
	}
	return m, nil
}
