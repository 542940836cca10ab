package transcript

import (
	"fmt"

	"github.com/agora/agora/executor"
)

// warning tells once for each model what its evaluations warn of, since every later call would repeat it.
func (s *Story) warning(event executor.Event) []string {
	e := event.Evaluation
	if e.Warning == "" || s.warned[e.Model] {
		return nil
	}
	if s.warned == nil {
		s.warned = map[string]bool{}
	}
	s.warned[e.Model] = true
	return []string{fmt.Sprintf("  Warning for %s (%s): %s", event.Agent, e.Model, e.Warning)}
}
