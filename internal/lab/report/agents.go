package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/wording"
)

// How an outside agent has fared. The last three are also the outcome of a buyer's mission, whatever it had bought.
const (
	// OK is an agent that took its part, be its mission a success or not.
	OK Outcome = "ok"
	// Crashed is one whose command ended with an exit status other than 0.
	Crashed Outcome = "crashed"
	// Hung is one that spoke, and then kept the market waiting beyond a limit.
	Hung Outcome = "hung"
	// Silent is one that never spoke.
	Silent Outcome = "silent"
)

var agentFailures = []Outcome{Crashed, Hung, Silent}

// Agent is an outside agent's part of a run.
type Agent struct {
	Name    string     `json:"agent"`
	Role    agent.Role `json:"role"`
	Outcome Outcome    `json:"outcome"`
	Reason  string     `json:"reason"`
	// ExitStatus is nil unless the command ended by itself.
	ExitStatus *int `json:"exitStatus"`
	Messages   int  `json:"messages"`
	// Stderr is a path in the run's folder, and LastError the last line there, for an agent that failed.
	Stderr    string `json:"stderr,omitempty"`
	LastError string `json:"lastError,omitempty"`
}

// Failed reports whether the agent crashed, hung or never spoke.
func (a Agent) Failed() bool { return slices.Contains(agentFailures, a.Outcome) }

func (a Agent) String() string {
	text := fmt.Sprintf("%s %s: %s", a.Name, verbFor(a.Outcome), a.Reason)
	if a.LastError != "" {
		text += fmt.Sprintf(" (%s)", a.LastError)
	}
	return text
}

func verbFor(outcome Outcome) string {
	if outcome == Crashed || outcome == Hung {
		return string(outcome)
	}
	return "was " + string(outcome)
}

// FailedAgents returns the run's outside agents that crashed, hung or never spoke.
func (r Run) FailedAgents() []Agent {
	if r.Measures == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Agents), func(a Agent) bool { return !a.Failed() })
}

func hasAgents(r Run) bool { return r.Measures != nil && len(r.Agents) > 0 }

// successes counts those among some of the run's missions. A run in which an outside seller has failed has none:
// that the buyers got by without it is no success of the agent under test.
func (r Run) successes(missions []Mission) (count int) {
	if slices.ContainsFunc(r.FailedAgents(), func(a Agent) bool { return a.Role == agent.Seller }) {
		return 0
	}
	for _, mission := range missions {
		if mission.Outcome == Succeeded {
			count++
		}
	}
	return count
}

func (r Run) agentCells() (cells []cell) {
	for _, outcome := range agentFailures {
		var count any
		if r.Measures != nil {
			count = len(slices.DeleteFunc(r.FailedAgents(), func(a Agent) bool { return a.Outcome != outcome }))
		}
		cells = append(cells, cell{string(outcome), count})
	}
	return cells
}

// underTest returns the missions of the buyers that the command line names.
func (r Run) underTest() []Mission {
	return slices.DeleteFunc(slices.Clone(r.Missions), func(m Mission) bool { return !m.UnderTest })
}

// isMixed reports whether a run has buyers under test beside others, whose figures would hide theirs.
func isMixed(r Run) bool {
	return r.Measures != nil && len(r.underTest()) > 0 && len(r.underTest()) < len(r.Missions)
}

func (c *condition) agentSuccess() estimate {
	var counts []count
	for _, run := range c.complete() {
		counts = append(counts, count{run.successes(run.underTest()), len(run.underTest())})
	}
	return proportionOf(counts)
}

func (c *condition) agentShares() (shares []float64) {
	for _, run := range c.complete() {
		var utility, optimum float64
		for _, mission := range run.underTest() {
			utility += mission.Utility.Decimal().InexactFloat64()
			optimum += mission.Optimum.Decimal().InexactFloat64()
		}
		if optimum > 0 {
			shares = append(shares, utility/optimum)
		}
	}
	return shares
}

// failure is one way in which an outside agent failed in a condition.
type failure struct {
	Model, Variant string
	// Agent is the first such failure, and Log the path of its standard error in the experiment's folder.
	Agent
	Log         string
	Count, Runs int
}

func (m *market) failures() (all []failure) {
	for _, c := range m.conditions {
		places := map[[2]string]int{}
		for _, run := range c.runs {
			for _, a := range run.FailedAgents() {
				key := [2]string{a.Name, string(a.Outcome)}
				if _, seen := places[key]; !seen {
					places[key] = len(all)
					all = append(all, failure{c.Model, c.Variant, a, run.Dir + "/" + a.Stderr, 0, len(c.runs)})
				}
				all[places[key]].Count++
			}
		}
	}
	return all
}

// AgentFailures tells how often outside agents failed in each way, such as "crashed 2 times", or is empty.
func (r Results) AgentFailures() string {
	counts := map[Outcome]int{}
	for _, run := range r.Runs {
		for _, a := range run.FailedAgents() {
			counts[a.Outcome]++
		}
	}
	var parts []string
	for _, outcome := range agentFailures {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%s %s", outcome, wording.Count(counts[outcome], "time")))
		}
	}
	return strings.Join(parts, ", ")
}
