package scheduler

import (
	"sync"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
)

// localJobs are the jobs in flight on a server that has the database to itself. What should be
// in flight is stored in the conversations, so a job that is lost can always be started again.
type localJobs struct {
	mu      sync.Mutex
	running map[string]map[string]*Job // by agent id and job id
}

// dispatch makes a conversation's jobs those that its committed state asks for.
func (m *Market) dispatch(c *engine.Conversation) {
	wanted := map[string]*Job{}
	for _, j := range exchange.JobsOf(c) {
		wanted[j.ID] = &Job{Job: j, Market: m, Buyer: c}
	}
	buyer := agora.ID(c.Agent)
	for _, j := range m.jobs.keep(buyer, wanted) {
		j.start(func() { m.jobs.finish(buyer, j) })
	}
}

// keep cancels an agent's jobs that are not wanted, and returns the wanted ones
// that are not running. It is called in the order of the commits.
func (js *localJobs) keep(agent string, wanted map[string]*Job) (missing []*Job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	for id, j := range wanted {
		if running, ok := js.running[agent][id]; ok {
			wanted[id] = running
		} else {
			missing = append(missing, j)
		}
	}
	for id, j := range js.running[agent] {
		if wanted[id] == nil {
			j.cancel()
		}
	}
	if js.running == nil {
		js.running = map[string]map[string]*Job{}
	}
	js.running[agent] = wanted
	if len(wanted) == 0 {
		delete(js.running, agent)
	}
	return missing
}

func (js *localJobs) finish(agent string, j *Job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if js.running[agent][j.ID] == j {
		delete(js.running[agent], j.ID)
	}
}
