package scheduler

import (
	"slices"
	"sync"
	"time"

	"github.com/agora/agora/agora"
)

// staleFiles are the agents whose conversation files may be behind the database.
type staleFiles struct {
	mu     sync.Mutex
	agents map[string]staleness
	alarm  *alarm
}

// staleness says since when a file is behind, and when it is to be written. A
// zero due means that it is being written.
type staleness struct{ since, due time.Time }

func newStaleFiles() *staleFiles {
	return &staleFiles{agents: map[string]staleness{}, alarm: newAlarm()}
}

func (s *staleFiles) add(urgent bool, agents ...string) {
	if urgent {
		s.addWithin(0, agents...)
	} else {
		s.addWithin(fileLag, agents...)
	}
}

func (s *staleFiles) addWithin(lag time.Duration, agents ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	at := now.Add(lag)
	for _, agent := range agents {
		if known := s.agents[agent]; known.due.IsZero() || at.Before(known.due) {
			s.agents[agent] = staleness{agora.Earliest(known.since, now), at}
			s.alarm.setNoLaterThan(at)
		}
	}
}

// take returns the agents that are due by a time, or that were taken and not written.
func (s *staleFiles) take(by time.Time) (agents []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alarm.reset()
	var next time.Time
	for agent, known := range s.agents {
		if known.due.After(by) {
			next = agora.Earliest(next, known.due)
		} else {
			agents, s.agents[agent] = append(agents, agent), staleness{since: known.since}
		}
	}
	s.alarm.setNoLaterThan(next)
	slices.Sort(agents)
	return agents
}

// written notes that a file was current when its writing began.
func (s *staleFiles) written(agent string, began time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.agents[agent]; known.due.IsZero() {
		delete(s.agents, agent)
	} else {
		s.agents[agent] = staleness{began, known.due}
	}
}

func (s *staleFiles) behind() (files int64, longest time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, known := range s.agents {
		longest = max(longest, time.Since(known.since))
	}
	return int64(len(s.agents)), longest
}
