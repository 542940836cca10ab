package agent

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
	"github.com/agora/agora/llm"
)

// remember writes the talk, as much of its end as there is room for, and then
// the standing facts, which always go in whole. The talk comes first because it
// only grows, which keeps the start of the prompt stable.
func remember(self string, rules agora.Rules, talk []Line, standing string, room int) string {
	const heading, gap = "What has happened so far:", "(older messages are left out)"
	room -= llm.EstimateTokens(paragraphs(heading, gap, standing))
	var lines []string
	for line := range backwardWithoutEchoes(self, talk) {
		text := "- " + recall(self, rules, line)
		room -= llm.EstimateTokens(text) + llm.EstimateTokens("\n")
		if room < 0 {
			lines = append(lines, gap)
			break
		}
		lines = append(lines, text)
	}
	if len(lines) == 0 {
		return standing
	}
	slices.Reverse(lines)
	return paragraphs(heading+"\n"+strings.Join(lines, "\n"), standing)
}

// backwardWithoutEchoes leaves out an agent's own requests where the outcome tells all
// that they said. Small models repeat the requests that they read.
func backwardWithoutEchoes(self string, talk []Line) iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		fulfilled := map[string]bool{}
		for i := len(talk) - 1; i >= 0; i-- {
			line := &talk[i]
			if line.ReplyTo != "" && (line.Receipt != nil || len(line.Offers) > 0) {
				fulfilled[line.ReplyTo] = true
			}
			echo := line.From == self && fulfilled[line.ID] &&
				(line.Action == agora.ActionQuery || line.Action == agora.ActionBuy)
			if !echo && !isRoutine(line.Message) && !yield(line) {
				return
			}
		}
	}
}

// quote keeps another agent's words on one line, inside marks that they cannot close.
func quote(words string) string {
	const most = 600
	return strconv.Quote(wording.Shorten(words, most))
}

func quoteEach(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, ", ")
}

func quoteItems(items []agora.Item) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = strconv.FormatInt(item.Quantity, 10) + " × " + quote(item.Label())
	}
	return strings.Join(parts, " + ")
}

func recall(self string, rules agora.Rules, line *Line) string {
	speaker := line.From
	if speaker == self {
		speaker = "You"
	}
	switch {
	case line.Deferred:
		return "Not run, because an answer had to come first: " + recallRequest(line.Message, rules)
	case line.Receipt != nil && line.Receipt.Buyer == self:
		return fmt.Sprintf("You bought %s.", line.Receipt.OfferID) // the standing facts have the details
	case line.Receipt != nil:
		r := line.Receipt
		return fmt.Sprintf("Receipt %s: %s bought %s from %s for %s.", r.ID, r.Buyer, quoteItems(r.Items), r.Seller, r.Total)
	case line.Action == agora.ActionAuction:
		return line.Text // it holds no agent's words
	case line.Order != nil:
		return recallRefund(*line.Order)
	case line.Action == agora.ActionError:
		return fmt.Sprintf("The market refused (%s): %s", line.Code, quote(line.Text))
	case line.Action == agora.ActionOffer || line.Action == agora.ActionAnswer:
		return speaker + recallReply(line.Message, rules)
	}
	return speaker + ": " + recallRequest(line.Message, rules)
}

func recallRequest(m agora.Message, rules agora.Rules) string {
	parts := []string{string(m.Action)}
	if m.TargetAgent != "" {
		parts = append(parts, "to "+m.TargetAgent)
	}
	if m.Topic != "" {
		parts = append(parts, quote(m.Topic))
	}
	if m.Quantity > 0 && !strings.HasPrefix(m.Topic, fmt.Sprint(m.Quantity, " ")) {
		parts = append(parts, fmt.Sprint("quantity ", m.Quantity))
	}
	if len(m.Items) > 0 {
		parts = append(parts, "items "+quoteItems(m.Items))
	}
	if len(m.Tags) > 0 {
		parts = append(parts, "tags "+quoteEach(m.Tags))
	}
	if m.AuctionID != "" {
		parts = append(parts, "in the auction "+quote(m.AuctionID))
	}
	if m.OfferID != "" {
		parts = append(parts, "offer "+m.OfferID)
	}
	if len(m.OfferIDs) > 0 {
		parts = append(parts, "offers "+strings.Join(m.OfferIDs, ", "))
	}
	if m.Total != nil && m.Action == agora.ActionBuy {
		parts = append(parts, "for at most "+m.Total.String())
	} else if m.Total != nil {
		parts = append(parts, "proposing "+m.Total.String())
	}
	if !m.Until.IsZero() {
		parts = append(parts, "until "+Day(m.Until.In(rules.Zone)))
	}
	return strings.Join(parts, " ")
}

func recallReply(m agora.Message, rules agora.Rules) string {
	var parts []string
	for _, offer := range m.Offers {
		parts = append(parts, "offered "+quoteItems(offer.Items)+" for "+offer.Total.String()+" ("+offer.ID+")")
	}
	if m.Text != "" || len(parts) == 0 {
		parts = append(parts, "said "+quote(m.Text))
	}
	if len(m.Offers) == 0 { // otherwise they stand beside the offers
		parts = append(parts, describeTerms(m, rules)...)
	}
	// A long text is cut, and names must not be lost with it.
	if len(m.Agents) > mostAskedByName {
		parts = append(parts, "named "+strings.Join(m.Agents, ", "))
	}
	if at := m.AvailableAt.In(rules.Zone); !at.IsZero() && !strings.Contains(quote(m.Text), Day(at)) {
		parts = append(parts, "expects stock on "+Day(at))
	}
	if len(m.Tags) > 0 && len(m.Offers) == 0 {
		parts = append(parts, describeTags(m.Tags))
	}
	return " " + strings.Join(parts, "; ")
}
