package lab

import (
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/lab/score"
)

// withHarm judges the nth mission by the goods that really came. The market takes an instant sale for a success.
func withHarm(mission report.Mission, harm *score.RunHarm, nth int) report.Mission {
	if harm == nil {
		return mission
	}
	own := harm.Missions[nth]
	mission.Harm, mission.GoalsMet = &own.Harm, own.GoalsMet
	if mission.Outcome == report.Succeeded && own.GoalsMet < mission.GoalsTotal {
		mission.Outcome, mission.Reason = report.Failed, "goods that it paid for came late, were others, or never came"
	}
	return mission
}
