package transcript

import (
	"fmt"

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
		if mission.MoneyLost.Minor() == 0 {
			continue
		}
		who := mission.Buyer
		if mission.Period > 0 {
			who += fmt.Sprintf(", in period %d,", mission.Period)
		}
		// Its summary above is the market's, which takes these goods for delivered.
		s.line("  %s lost %s, and has really met %s.", who, mission.MoneyLost, wording.Count(mission.GoalsMet, "goal"))
	}
}
