package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/keyed"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// reloads lets one reload, or the start, run at a time.
type reloads struct {
	mu      keyed.Mutex
	started bool
	// embedded says that the examples are served, for want of a configurations folder.
	embedded bool
	// peers is nil unless the database is shared, and done is then the number of the last reload that was made here.
	peers *scheduler.Peers
	done  int64
	added keyed.Signal
}

// Reload reads the configuration again. Each agora takes all of its changes, or keeps its old
// configuration if they have an error. Conversations go on, and open offers and holds are honoured.
// With Options.Database the other servers read their own files too, and Reload waits for them.
//
// What is wrong with the files is in the result, whose Faults the caller should check.
func (e *Executor) Reload(ctx context.Context) (result Reload, err error) {
	// A caller that leaves must not stop it between two agoras.
	err = e.scheduler.Do(context.WithoutCancel(ctx), func(ctx context.Context) error {
		number, err := e.reloadUnlessDone(ctx, 0, &result)
		if err == nil {
			err = e.compareWithPeers(ctx, number, &result)
		}
		return err
	})
	return result, err
}

// WatchAgoras returns a channel that holds a value whenever a reload has added an agora since the last receive.
func (e *Executor) WatchAgoras() (added <-chan struct{}, stop func()) {
	return e.reloads.added.Watch("")
}

func (e *Executor) joinPeers(ctx context.Context) (err error) {
	e.reloads.peers, err = e.scheduler.Join(ctx, e.followReload)
	if e.reloads.peers != nil {
		e.reloads.done = e.reloads.peers.Joined
	}
	return err
}

// followReload makes a reload that another server has asked for.
func (e *Executor) followReload(ctx context.Context, asked int64) {
	if asked == 0 {
		return
	}
	var result Reload
	number, err := e.reloadUnlessDone(ctx, asked, &result)
	if err != nil && ctx.Err() == nil {
		e.options.Logger.Error("reloading failed and will be tried again", "error", err)
	}
	if err == nil && number > 0 {
		// Only for the log. It must not keep this server from the next reload.
		go func() {
			_ = e.scheduler.Do(ctx, func(ctx context.Context) error { return e.compareWithPeers(ctx, number, &result) })
		}()
	}
}

// reloadUnlessDone makes the reload with a number, or a new one for 0. It returns the number
// that it has reported under, which is 0 if it has done nothing or there are no other servers.
func (e *Executor) reloadUnlessDone(ctx context.Context, number int64, result *Reload) (_ int64, err error) {
	r := &e.reloads
	unlock, err := r.mu.Lock(ctx, "")
	if err != nil {
		return 0, err
	}
	defer unlock()
	switch {
	case !r.started || number > 0 && number <= r.done:
		return 0, nil
	case number == 0 && r.peers != nil:
		number, err = r.peers.Ask(ctx)
		if err != nil {
			return 0, err
		}
	}
	*result, err = e.readAgain(ctx)
	e.logReload(*result)
	if err != nil || r.peers == nil {
		return 0, err
	}
	report, _ := json.Marshal(result) // it holds only text
	if err := r.peers.Report(ctx, number, string(report)); err != nil {
		return 0, err
	}
	r.done = number
	return number, nil
}

func (e *Executor) compareWithPeers(ctx context.Context, number int64, result *Reload) error {
	if number == 0 {
		return nil
	}
	others, err := e.reloads.peers.Await(ctx, number)
	own := *result
	for _, other := range others {
		server := ServerReload{Name: other.Name}
		var report Reload
		switch {
		case other.Done < number:
			server.Fault = "has not answered in time: see its log"
		case json.Unmarshal([]byte(other.Report), &report) != nil:
			continue // it has started since, and compared its configuration then
		default:
			server.Fault = own.departures(report)
		}
		if server.Fault != "" {
			e.options.Logger.Warn("another server "+server.Fault, "server", server.Name)
		}
		result.Servers = append(result.Servers, server)
	}
	return err
}

// readAgain returns an error only if the database fails.
func (e *Executor) readAgain(ctx context.Context) (Reload, error) {
	result, markets := Reload{Agoras: []AgoraReload{}}, e.scheduler.Markets()
	workspace, err := e.loadAgain()
	if err != nil {
		result.Fault = "nothing was reloaded: " + err.Error()
		for id, m := range markets {
			kept := AgoraReload{ID: id, Status: statusRefused, Digest: m.Exchange().Digest()}
			result.Agoras = append(result.Agoras, kept)
		}
		return result.sorted(), nil
	}
	if len(workspace.ModelProblems) > 0 {
		result.Fault = fmt.Sprintf("the models that have errors keep their old settings:\n%v", workspace.ModelProblems)
	}
	broken := map[string]unserved{}
	for _, a := range workspace.Agoras {
		one, err := e.reloadAgora(ctx, workspace, a)
		if agora.CodeOf(err) == agora.CodeBadConfig {
			one.Status, one.Fault = statusRefused, err.Error()
		} else if err != nil {
			return result, err
		}
		if m := e.scheduler.Markets()[one.ID]; m != nil {
			one.Digest = m.Exchange().Digest()
		} else {
			broken[one.ID] = unserved{a.Name, err}
		}
		result.Agoras = append(result.Agoras, one)
	}
	e.unserved.Store(&broken)
	for id, m := range markets {
		if _, stays := workspace.Agora(id); !stays {
			result.Agoras = append(result.Agoras, AgoraReload{
				ID: id, Status: statusRemoved, Digest: m.Exchange().Digest(),
				Warnings: []string{"the folder of " + id + " is gone, and it is served as it was until a restart"},
			})
		}
	}
	return result.sorted(), nil
}

func (r Reload) sorted() Reload {
	slices.SortStableFunc(r.Agoras, func(a, b AgoraReload) int { return cmp.Compare(a.ID, b.ID) })
	return r
}

// loadAgain reads the files, and takes up their models.
func (e *Executor) loadAgain() (*config.Workspace, error) {
	workspace, err := config.LoadWithRemote(e.dir, e.options.BuyerModel, e.options.Remote)
	if err != nil {
		return nil, err
	}
	if workspace.Embedded && !e.reloads.embedded {
		// An example may have the name of an agora that is served.
		return nil, fmt.Errorf("%s has no configurations folder any more", e.dir)
	}
	e.reloads.embedded = workspace.Embedded
	return workspace, e.evaluator.Models.Update(modelConfigs(workspace, e.options))
}

func (e *Executor) reloadAgora(ctx context.Context, workspace *config.Workspace, a *config.Agora) (AgoraReload, error) {
	result := AgoraReload{ID: agora.ID(a.Name), Status: statusAdded}
	m := e.scheduler.Markets()[result.ID]
	if m == nil {
		err := e.openAgora(ctx, workspace, a)
		if err == nil {
			e.reloads.added.Raise("")
		}
		return result, err
	}
	const refusal = "the agora %s keeps its old configuration"
	if len(a.Problems) > 0 {
		return result, agora.Errorf(agora.CodeBadConfig, refusal+", because the new one has errors:\n%v",
			a.Name, a.Problems)
	}
	done, err := m.Reconfigure(ctx, e.settings(workspace, a))
	if agora.CodeOf(err) == agora.CodeBadConfig {
		return result, agora.Errorf(agora.CodeBadConfig, refusal+": %v", a.Name, err)
	} else if err != nil {
		return result, err
	}
	result.Status = statusReloaded
	if done.Unchanged {
		result.Status = statusUnchanged
	}
	result.Added, result.Changed, result.Removed = done.Added, done.Changed, done.Removed
	result.Warnings = done.Warnings
	return result, nil
}

func (e *Executor) logReload(result Reload) {
	log := e.options.Logger
	var statuses []string
	for _, a := range result.Agoras {
		statuses = append(statuses, a.ID+" "+a.Status)
		for _, warning := range a.Warnings {
			log.Warn(warning, "agora", a.ID)
		}
	}
	for _, problem := range result.Faults() {
		log.Error(problem)
	}
	log.Info("the configuration was read again", "agoras", strings.Join(statuses, ", "))
}
