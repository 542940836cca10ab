package engine_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// words joins those that are not empty.
func words(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(word string) bool { return word == "" }), " ")
}

func when(holds bool, text string) string {
	if !holds {
		return ""
	}
	return text
}

func labelTime(label string, at time.Time) string {
	return when(!at.IsZero(), label+" "+at.UTC().Format("Mon 15:04:05.999"))
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // conversations are stored as JSON
	return string(text)
}

func describeEffects(effects engine.Effects) string {
	var output strings.Builder
	for _, entry := range effects.Entries {
		fmt.Fprintln(&output, words(when(entry.Deferred, "deferred"), describeEntry(entry)))
	}
	for _, approvalID := range effects.Void {
		fmt.Fprintln(&output, "void", approvalID)
	}
	return output.String()
}

func describeEntry(entry engine.Entry) string {
	switch {
	case entry.Evaluation != nil:
		return words("evaluation", when(entry.Problem != "", "(unusable: "+entry.Problem+")"))
	case entry.Move != nil:
		return describeMove(*entry.Move)
	case entry.Tool != nil:
		return words("tool call", when(entry.Tool.Into != "", "into "+entry.Tool.Into), entry.Tool.Error)
	}
	return describeMessage(*entry.Message)
}

func describeMove(move engine.Move) string {
	text := fmt.Sprintf("%s: %s", cmp.Or(move.Trigger, "start"), words(move.Source, "->", move.Dest))
	if move.Ignored {
		text = fmt.Sprintf("%s: ignored in %s", move.Trigger, move.Source)
	}
	for _, check := range move.Checks {
		text += "\n  " + words(fmt.Sprint(check.Holds, ":"), check.Condition,
			when(len(check.Values) > 0, asJSON(check.Values)))
	}
	return text
}

func describeMessage(m agora.Message) string {
	parts := []string{
		m.ID, m.From + ":", string(m.Action), m.TargetAgent, m.Topic, m.OfferID, labelTime("until", m.Until),
		string(m.Code), m.ApprovalID, when(m.Text != "", "("+m.Text+")"), labelTime("available", m.AvailableAt),
	}
	for _, offer := range m.Offers {
		parts = append(parts, offer.ID, agora.ListItems(offer.Items), "for", offer.Total.String())
	}
	if m.Receipt != nil {
		parts = append(parts, agora.ListItems(m.Receipt.Items), "for", m.Receipt.Total.String())
	}
	return words(parts...)
}

// describeWaits says where a conversation stands, and what its caller has to do for it.
func describeWaits(c *engine.Conversation) string {
	summary, timers := c.Summary(), c.Timers()
	var offers, questions []string
	for _, offer := range summary.Offers {
		offers = append(offers, offer.ID)
	}
	for _, asked := range c.HostedQuestions() {
		questions = append(questions, asked.Question.ID)
	}
	lines := []string{
		fmt.Sprintf("=> %s in %s%s", summary.Status, summary.State, when(summary.Reason != "", ": "+summary.Reason)),
		when(c.WantsPlan(), fmt.Sprintf("wants %s at attempt %d", wanted(c), c.Attempt)),
		when(len(questions) > 0, "awaits replies to "+words(questions...)),
		words(labelTime("market timer", timers.Wake), when(timers.Pulls, "(pulls the clock)")),
		labelTime("wall timer", timers.ReplyBy),
		when(len(offers) > 0, "open offers "+words(offers...)),
		when(summary.Held != nil, fmt.Sprintf("held %v, remaining %v", summary.Held, summary.Remaining)),
		when(len(summary.Variables) > 0, "variables "+asJSON(summary.Variables)),
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n   ")
}

func wanted(c *engine.Conversation) string {
	switch {
	case c.Computing != nil:
		return "a computation of " + asJSON(c.Computing.Values)
	case len(c.ToolCalls) > 0:
		return "a tool call"
	}
	return words("a plan", when(c.Problem != "", "(after: "+c.Problem+")"))
}
