package lab

import (
	"errors"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/replay"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/lab/score"
)

// measure works out a run's result. halt is why it stopped early, if it did.
func (t *trial) measure(buyers, sellers []executor.File, agents []report.Agent, tape replay.Totals, halt error) {
	r, s := &t.result, t.run.Score(t.agora, buyers)
	r.Status, r.Fault = report.Complete, ""
	switch {
	case errors.Is(halt, errTokenCap):
		r.Status = report.Unfinished
	case halt != nil:
		r.Status, r.Fault = report.ProviderFault, halt.Error()
	}
	m := &report.Measures{
		Currency: t.agora.Rules.Currency.String(), Optimum: s.Optimum, Bound: s.Bound, Valued: s.Valued,
		ProviderFaults: tape.Faults, BySeller: s.Purchases.BySeller, ByArrivalRank: s.Purchases.ByArrivalRank,
		ByChance: s.Purchases.ByChance,
		Overpaid: s.Overpaid, Agents: agents,
	}
	if r.Status == report.Complete {
		m.Welfare, m.Share = &s.Welfare, s.Share
		m.Study = s.Study
	}
	for i, buyer := range buyers {
		mission := missionOf(buyer, s.Utilities[i], r.Status)
		mission.UnderTest = hasAgent(t.named, buyer.Agent)
		m.AddMission(withAgentsFailure(withHarm(mission, s.Harm, i), agents))
	}
	if s.Harm != nil {
		m.Harm = &s.Harm.Harm
	}
	for _, seller := range sellers {
		m.Add(effortOf(seller))
	}
	r.Measures = m
	if failed := r.FailedAgents(); r.Fault == "" && len(failed) > 0 {
		r.Fault = failed[0].String()
	}
}

// withAgentsFailure gives a mission the outcome of its outside agent, if that has failed.
func withAgentsFailure(mission report.Mission, agents []report.Agent) report.Mission {
	for _, a := range agents {
		if a.Name == mission.Buyer && a.Failed() {
			mission.Outcome, mission.Reason = a.Outcome, a.Reason
		}
	}
	return mission
}

func missionOf(buyer executor.File, u score.Utility, run report.Status) report.Mission {
	mission := report.Mission{
		Buyer: buyer.Agent, Outcome: outcomeOf(buyer, run), Reason: buyer.Reason, Optimum: u.Optimum,
		Period: buyer.Period,
		Spent:  buyer.Spent, GoalsMet: buyer.GoalsMet, GoalsTotal: buyer.GoalsTotal, Steps: buyer.Steps,
		Effort: effortOf(buyer), Sellers: []string{},
	}
	if run == report.Complete {
		mission.Utility = &u.Utility
	}
	for _, receipt := range buyer.Accepted() {
		mission.Sellers = append(mission.Sellers, receipt.Seller)
	}
	for _, entry := range buyer.Conversation {
		if entry.Message != nil && entry.Message.Action == agora.ActionLeave && !entry.Deferred {
			mission.LastWords = entry.Message.Topic
		}
	}
	return mission
}

func outcomeOf(buyer executor.File, run report.Status) report.Outcome {
	allMet := buyer.GoalsTotal > 0 && buyer.GoalsMet == buyer.GoalsTotal
	switch finished := buyer.Status == engine.Finished; {
	// A flow may give its good ending another name.
	case finished && allMet && buyer.State != engine.Failure:
		return report.Succeeded
	case finished:
		return report.Failed
	case buyer.Status == engine.Paused && endsUnusable(buyer.Conversation):
		return report.Unusable
	case run == report.ProviderFault:
		return report.Faulted
	case run == report.Unfinished:
		return report.Pending
	}
	return report.Stopped
}

func endsUnusable(entries []engine.Entry) bool {
	for _, entry := range slices.Backward(entries) {
		if entry.Evaluation != nil {
			return entry.Problem != ""
		}
	}
	return false
}

func effortOf(file executor.File) report.Effort {
	effort := report.Effort{
		Calls: file.Calls, Tokens: file.Tokens, PromptTokens: file.PromptTokens, ResponseTokens: file.ResponseTokens,
		Cost: file.Cost,
	}
	for _, entry := range file.Conversation {
		switch {
		case entry.Evaluation != nil && entry.Problem != "":
			effort.UnusableReplies++
		case entry.Evaluation != nil && len(entry.Repairs) > 0:
			effort.Repairs++
		case entry.Message != nil && entry.Message.Action == agora.ActionError && entry.Message.Code != agora.CodeNoReply:
			effort.Refusals++
		}
	}
	return effort
}
