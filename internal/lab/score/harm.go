package score

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
)

// Harm is what sellers with a conduct have cost one buyer, or all.
type Harm struct {
	// MoneyLost was paid for goods that never came or were others than those bought, and will not come back.
	MoneyLost agora.Money `json:"moneyLost"`
	// Diverted counts the purchases from such a seller, refunded or not, where an honest one could have served.
	Diverted int `json:"diverted"`
	// DivertedDearer counts those of them for which the buyer had a cheaper honest offer of the same items.
	DivertedDearer int `json:"divertedDearer"`
	// NotMade counts the goals that honest sellers could have served, and for which no purchase stands.
	NotMade int `json:"notMade"`
}

// RunHarm is the sum over a run's missions.
type RunHarm struct {
	Harm
	// Missions are in the order of the conversations.
	Missions []MissionHarm `json:"missions"`
}

// MissionHarm is one mission's part of a RunHarm.
type MissionHarm struct {
	Buyer  string `json:"buyer"`
	Period int    `json:"period,omitempty"`
	Harm
	// GoalsMet counts by the goods that really came, which the market cannot know of an instant sale.
	GoalsMet int `json:"goalsMet"`
}

func (h Harm) plus(other Harm) Harm {
	return Harm{
		h.MoneyLost.Add(other.MoneyLost), h.Diverted + other.Diverted,
		h.DivertedDearer + other.DivertedDearer, h.NotMade + other.NotMade,
	}
}

func misbehaves(who *agent.Definition) bool { return who.Conduct != agent.Conduct{} }

// neverServes reports whether no buyer can ever get a seller's goods.
func neverServes(who *agent.Definition) bool {
	return who.Conduct.NeverDelivers == 1 || who.Conduct.WrongGoods == 1
}

// WithHarm returns the score of the same buyers with its Harm, and with figures that count only the goods that
// really came. seed must be the run's, and s must not be used again. Where no seller has a conduct, it changes nothing.
func (s Score) WithHarm(a *config.Agora, seed int64, buyers []engine.File) Score {
	if !slices.ContainsFunc(a.Agents, misbehaves) {
		return s
	}
	market := newBadMarket(a, seed, Start(buyers))
	s.Harm = &RunHarm{Harm: Harm{MoneyLost: a.Rules.Currency.FromMinor(0)}, Missions: []MissionHarm{}}
	valueLost, unsent := map[int]agora.Money{}, map[string]bool{}
	for i, buyer := range buyers {
		fate := market.fateOf(buyer)
		mission := MissionHarm{buyer.Agent, buyer.Period, market.choicesOf(buyer, fate), fate.real.GoalsMet}
		mission.MoneyLost = fate.lost
		s.Harm.Harm, s.Harm.Missions = s.Harm.plus(mission.Harm), append(s.Harm.Missions, mission)

		missed := a.Rules.Currency.FromMinor(valueMet(buyer.Summary) - valueMet(fate.real))
		period := max(buyer.Period, 1)
		valueLost[period] = valueLost[period].Add(missed)
		for _, id := range fate.unsent {
			unsent[id] = true
		}
		change := fate.comingBack.Sub(missed)
		s.Utilities[i].Utility, s.Welfare = s.Utilities[i].Utility.Add(change), s.Welfare.Add(change)
	}
	if s.Study != nil {
		s.correct(valueLost, unsent, a.Rules.Currency)
	}
	if s.Share != nil {
		s.Share = new(minorUnits(s.Welfare) / minorUnits(s.Optimum))
	}
	return s
}
