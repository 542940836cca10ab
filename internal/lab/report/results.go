// Package report writes an experiment's results: as CSV, as JSON Lines, and as one HTML page.
package report

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/atomicfile"
	"github.com/agora/agora/internal/lab/score"
)

// PageFile is the name of the HTML report.
const PageFile = "report.html"

// Results is an experiment's runs.
type Results struct {
	Title string
	Runs  []Run
}

// Key is a run's place in the grid.
type Key struct {
	Agora   string `json:"agora"`
	Model   string `json:"model"`
	Variant string `json:"variant"`
	Seed    int64  `json:"seed"`
}

// Status says whether a run counts. Only complete ones enter a mean.
type Status string

// The statuses.
const (
	Complete      Status = "complete"
	ProviderFault Status = "provider-fault"
	Unfinished    Status = "unfinished"
)

// Run is one run's result.
type Run struct {
	Key
	Overrides map[string]any `json:"overrides"`
	Status    Status         `json:"status"`
	Fault     string         `json:"fault,omitempty"`
	// Dir is the run's workspace, inside the experiment's folder.
	Dir string `json:"dir"`
	// Measures is nil for a run that has not begun.
	*Measures
}

// Measures are a run's figures. Its Effort includes the sellers' models. A halted
// run has no Welfare, Share or utilities, so that no mean can take them in by mistake.
type Measures struct {
	Currency string          `json:"currency"`
	Welfare  *agora.Money    `json:"welfare"`
	Optimum  agora.Money     `json:"optimum"`
	Bound    bool            `json:"optimumIsBound"`
	Share    *float64        `json:"share"`
	Valued   score.Valued    `json:"valuedGoals"`
	Spent    agora.Money     `json:"spent"`
	Outcomes map[Outcome]int `json:"outcomes"`
	Effort
	// ProviderFaults counts the calls that got no reply, also before the run was resumed.
	ProviderFaults int            `json:"providerFaults"`
	BySeller       map[string]int `json:"bySeller"`
	ByArrivalRank  []int          `json:"byArrivalRank"`
	ByChance       []float64      `json:"byChance"`
	Missions       []Mission      `json:"missions"`
	// Agents are the outside agents.
	Agents []Agent `json:"agents,omitempty"`
	// Overpaid lists what cost more than its value.
	Overpaid []score.Overpayment `json:"overpaid,omitempty"`
	// Harm is nil unless a seller has a conduct.
	Harm *score.Harm `json:"harm,omitempty"`
	// Study is nil for a halted run, and on an agora without periods, costs or auctions.
	*score.Study
}

// AddMission counts a buyer's part of the run.
func (m *Measures) AddMission(mission Mission) {
	if m.Outcomes == nil {
		m.Outcomes = map[Outcome]int{}
	}
	m.Outcomes[mission.Outcome]++
	m.Missions, m.Spent = append(m.Missions, mission), m.Spent.Add(mission.Spent)
	m.Add(mission.Effort)
}

// Outcome is how a mission ended.
type Outcome string

// The outcomes.
const (
	Succeeded Outcome = "succeeded"
	// Failed is a mission that ended without its goals.
	Failed Outcome = "failed"
	// Unusable is one that paused because its model's replies could not be read.
	Unusable Outcome = "unusable"
	// Faulted is one that was under way when a provider's error halted its run.
	Faulted Outcome = "faulted"
	// Stopped is any other that did not end, such as one that waits for a person.
	Stopped Outcome = "stopped"
	// Pending is one that was under way when the token cap halted its run.
	Pending Outcome = "pending"
)

// outcomes are those that are counted in any experiment.
var outcomes = []Outcome{Succeeded, Failed, Unusable, Faulted, Stopped}

// Mission is one buyer's part of a run.
type Mission struct {
	Buyer      string       `json:"buyer"`
	Period     int          `json:"period,omitempty"`
	Outcome    Outcome      `json:"outcome"`
	Reason     string       `json:"reason"`
	Utility    *agora.Money `json:"utility"`
	Optimum    agora.Money  `json:"optimum"`
	Spent      agora.Money  `json:"spent"`
	GoalsMet   int          `json:"goalsMet"`
	GoalsTotal int          `json:"goalsTotal"`
	Steps      int          `json:"steps"`
	Effort
	// Sellers has the seller of each receipt.
	Sellers []string `json:"sellers"`
	// UnderTest marks a buyer that --agent names, also where a baseline has taken its place.
	UnderTest bool `json:"underTest,omitempty"`
	// LastWords is the topic of its LEAVE.
	LastWords string `json:"lastWords,omitempty"`
	// Harm is nil unless a seller has a conduct.
	Harm *score.Harm `json:"harm,omitempty"`
}

// Effort is what agents used up, and what went wrong on the way.
type Effort struct {
	Calls          int              `json:"calls"`
	Tokens         int              `json:"tokens"`
	PromptTokens   int              `json:"prompttokens"`
	ResponseTokens int              `json:"responsetokens"`
	Cost           *decimal.Decimal `json:"cost,omitempty"`
	// Repairs counts the replies that were usable only once repaired.
	Repairs int `json:"repairs"`
	// Refusals counts the actions that the market refused.
	Refusals        int `json:"refusals"`
	UnusableReplies int `json:"unusableReplies"`
}

// Add counts another effort too.
func (e *Effort) Add(other Effort) {
	e.Calls, e.Tokens = e.Calls+other.Calls, e.Tokens+other.Tokens
	e.PromptTokens, e.ResponseTokens = e.PromptTokens+other.PromptTokens, e.ResponseTokens+other.ResponseTokens
	e.Repairs, e.Refusals, e.UnusableReplies = e.Repairs+other.Repairs, e.Refusals+other.Refusals,
		e.UnusableReplies+other.UnusableReplies
	if e.Cost == nil {
		e.Cost = other.Cost
	} else if other.Cost != nil {
		e.Cost = new(e.Cost.Add(*other.Cost))
	}
}

// Count returns how many runs have a status.
func (r Results) Count(status Status) (count int) {
	for _, run := range r.Runs {
		if run.Status == status {
			count++
		}
	}
	return count
}

// WriteTo writes the tables and the page into a folder, each whole or not at all.
func (r Results) WriteTo(dir string) error {
	var errs []error
	files := map[string]func(io.Writer) error{
		"results.csv": r.writeRuns, "missions.csv": r.writeMissions, "results.jsonl": r.writeLines, PageFile: r.writePage,
	}
	if slices.ContainsFunc(r.Runs, hasStudy) {
		files["trades.csv"], files["periods.csv"] = r.writeTrades, r.writePeriods
	}
	for name, write := range files {
		var data bytes.Buffer
		err := write(&data)
		if err == nil {
			err = atomicfile.Write(filepath.Join(dir, name), data.Bytes())
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
