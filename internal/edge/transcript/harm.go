package transcript

import (
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/wording"
)

// harm says nothing where no seller has a conduct.
func (s *Story) harm(h *score.RunHarm) {
	if h == nil {
		return
	}
	s.line("")
	s.line("Bad sellers drew %s away from honest ones, and kept %s for goods that never came. Purchases not made: %d.",
		wording.Count(h.Diverted, "purchase"), h.MoneyLost, h.NotMade)
	for _, mission := range h.Missions {
		// Its summary above is the market's, which takes these goods for delivered.
		if mission.MoneyLost.Minor() > 0 {
			s.line("  %s lost %s, and has really met %s.",
				mission.Buyer, mission.MoneyLost, wording.Count(mission.GoalsMet, "goal"))
		}
	}
}
