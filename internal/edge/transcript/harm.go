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
}
