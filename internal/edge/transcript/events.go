package transcript

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/wording"
)

func (s *Story) tell(event executor.Event) {
	var lines []string
	switch {
	case event.Message != nil:
		lines = s.message(event)
	case event.Order != nil:
		lines = s.orderChange(*event.Order)
	case event.Auction != nil:
		lines = s.auctionChange(*event.Auction)
	case event.Period != nil:
		lines = []string{fmt.Sprintf("Period %d of %d begins.", event.Period.Number, event.Period.Count)}
		clear(s.steps)
	case event.Evaluation != nil:
		lines = append(s.warning(event), s.evaluation(event)...)
	case event.Tool != nil:
		lines = s.toolUse(event)
	case event.Transition != nil && event.Transition.Source != event.Transition.Dest:
		lines = []string{fmt.Sprintf("  %s is now in the state %s.", event.Agent, event.Transition.Dest)}
	case event.Summary != nil && event.Summary.Status == engine.Paused:
		lines = []string{fmt.Sprintf("  %s is paused: %s", event.Agent, event.Summary.Reason)}
	}
	if len(lines) == 0 {
		return
	}
	s.noteEmptyPlan(event)
	if now := s.day(event.Now); now != s.lastTime {
		s.lastTime = now
		s.line("")
		s.line("%s", now)
	}
	for _, line := range lines {
		s.line("%s", line)
	}
}

// noteEmptyPlan says so if a built-in buyer's plan is followed by none of its deeds, as while its bids stand.
func (s *Story) noteEmptyPlan(next executor.Event) {
	acts := next.Message != nil && next.Agent == s.planner && (next.Deferred || next.Message.From == s.planner)
	if s.planner != "" && !acts {
		s.line("    %s does nothing for now", s.planner)
	}
	s.planner = ""
	if e := next.Evaluation; e != nil && e.Model == agent.Builtin && e.Purpose == "" {
		s.planner = next.Agent
	}
}

func (s *Story) day(at time.Time) string { return agent.Day(at.In(s.zone)) }

func (s *Story) evaluation(event executor.Event) []string {
	e := event.Evaluation
	label := e.Model
	if tokens := e.PromptTokens + e.ResponseTokens; tokens > 0 {
		label += fmt.Sprintf(", %d tokens", tokens)
	}
	switch {
	case e.Error != "":
		// The pause that follows gives the cause.
		return []string{fmt.Sprintf("  %s (%s) gets no reply from its model.", event.Agent, label)}
	case e.Problem != "":
		return []string{fmt.Sprintf("  %s (%s) gives an unusable reply: %s", event.Agent, label, e.Problem)}
	case e.Purpose == "goals":
		return []string{fmt.Sprintf("  %s (%s) derives its goals from the task.", event.Agent, label)}
	case e.Purpose == "tools":
		return []string{fmt.Sprintf("  %s (%s) turns to its tools:", event.Agent, label)}
	case e.Purpose != "":
		return []string{fmt.Sprintf("  %s (%s) writes a %s.", event.Agent, label, e.Purpose)}
	case !s.buyers[event.Agent]:
		return nil
	}
	s.steps[event.Agent]++
	return []string{fmt.Sprintf("  %s (%s) makes plan %d:", event.Agent, label, s.steps[event.Agent])}
}

func (s *Story) toolUse(event executor.Event) []string {
	use := event.Tool
	call := fmt.Sprintf("%s %s", cmp.Or(use.Language, string(use.Name)), excerpt(cmp.Or(use.Code, use.Command)))
	if event.Deferred {
		return []string{fmt.Sprintf("    (not run: %s's %s)", event.Agent, call)}
	}
	lines := []string{fmt.Sprintf("    %s runs %s", event.Agent, call)}
	if use.Error != "" {
		lines = append(lines, "      Error: "+excerpt(use.Error))
	} else if result := cmp.Or(use.Value, use.Output); result != "" {
		lines = append(lines, "      Result: "+excerpt(result))
	}
	if use.Planned {
		s.steps[event.Agent]++
		lines = append(lines, fmt.Sprintf("  %s's code makes plan %d:", event.Agent, s.steps[event.Agent]))
	}
	return lines
}

// excerpt quotes the start of code or its output, which the conversation file has whole.
func excerpt(text string) string {
	const most = 100
	return strconv.Quote(wording.Shorten(strings.TrimSpace(text), most))
}

func (s *Story) message(event executor.Event) (lines []string) {
	m := *event.Message
	if event.Deferred {
		return []string{
			fmt.Sprintf("    (not run: %s's %s %s)",
				event.Agent, m.Action, cmp.Or(strings.Join(m.NamedOffers(), ", "), m.Topic)),
		}
	}
	for _, offer := range m.Offers {
		lines = append(lines, "      "+s.offer(m.From, offer))
	}
	switch {
	case m.Receipt != nil:
		return []string{"      " + payment(*m.Receipt)}
	case m.Action == agora.ActionError:
		return []string{fmt.Sprintf("      Refused (%s): %s", m.Code, m.Text)}
	case m.Code == agora.CodeHeld:
		return []string{
			fmt.Sprintf("      Held: %s waits for the approval %s", strings.Join(m.NamedOffers(), ", "), m.ApprovalID),
		}
	case m.Action == agora.ActionAuction:
		return []string{fmt.Sprintf("      To %s: %s", event.Agent, m.Text)}
	case m.From == event.Agent:
		return []string{"    " + m.From + " " + s.describeAction(m)}
	case m.Text != "":
		lines = append(lines, fmt.Sprintf("      %s: %q", m.From, m.Text))
	}
	return lines
}

func (s *Story) describeAction(m agora.Message) string {
	subject := fmt.Sprintf("%q", m.Topic)
	if len(m.Items) > 0 {
		subject = goods(m.Items)
	}
	if m.Action == agora.ActionQuery && len(m.Tags) > 0 {
		subject += fmt.Sprintf(", with the tags %q", m.Tags)
	}
	switch {
	case m.Action == agora.ActionQuery && m.TargetAgent == s.agora.Directory:
		return fmt.Sprintf("asks %s who sells %s", m.TargetAgent, subject)
	case m.Action == agora.ActionQuery:
		return fmt.Sprintf("asks %s for %s", strings.Replace(m.TargetAgent, agora.Everyone, "every seller", 1), subject)
	case m.Action == agora.ActionNegotiate && m.Total != nil:
		return fmt.Sprintf("bids %s to %s for %s", m.Total, m.TargetAgent, cmp.Or(m.OfferID, subject))
	case m.Action == agora.ActionNegotiate:
		return fmt.Sprintf("asks %s for a better price on %s", m.TargetAgent, cmp.Or(m.OfferID, subject))
	case m.Action == agora.ActionBuy && len(m.OfferIDs) > 0:
		return "buys " + strings.Join(m.OfferIDs, ", ") + ", all or none"
	case m.Action == agora.ActionBuy:
		return fmt.Sprintf("buys %s from %s", cmp.Or(m.OfferID, subject), cmp.Or(m.TargetAgent, "its seller"))
	case m.Action == agora.ActionBid:
		return bidding(m)
	case m.Action == agora.ActionWait && !m.Until.IsZero():
		return "waits until " + s.day(m.Until)
	case m.Action == agora.ActionLeave && m.Topic == "":
		return "leaves"
	case m.Action == agora.ActionLeave:
		return "leaves: " + subject
	}
	return fmt.Sprintf("tries %q with %s", m.Action, subject)
}
