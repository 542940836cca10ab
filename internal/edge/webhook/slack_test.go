package webhook

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/agora/agora/internal/store"
)

func slackOf(t *testing.T, body []byte) (m slackMessage) {
	must(t, json.Unmarshal(body, &m))
	return m
}

func TestSlackIsToldOfAPurchaseInWords(t *testing.T) {
	r := receive(t)
	s := start(t, depot(t, r.as("chat", everything, `"format": "slack"`)), setup{})
	s.run("Ann")
	m := slackOf(t, r.next().body)
	equal(t, "text", m.Text, "Ann (for Ralph) wants to pay Mill 12.00 USD, and needs approval. "+
		"<https://agora.example.com/#/agoras/depot/approvals/a1|Approve or refuse a1>")
	contains(t, m.Blocks[1].Text.Text, "2 × rope\nRule: $total &gt; 1\nExpires: ")
	_, err := s.executor.Decide(t.Context(), "depot", "a1", true)
	must(t, err)
	s.run("Ann")
	for _, want := range []string{
		"The purchase by Ann (for Ralph) from Mill for 12.00 USD was approved.",
		"Ann (for Ralph) paid Mill 12.00 USD.",
		"Ann (for Ralph) has finished: 1 of 1 goals met, 12.00 USD spent.",
	} {
		equal(t, "headline", slackOf(t, r.next().body).Blocks[0].Text.Text, want)
	}
}

var entity = regexp.MustCompile(`&(amp|lt|gt);`)

func FuzzAgentsTextStaysTextInSlack(f *testing.F) {
	eventTypes := []string{
		"approval.pending", "approval.refused", "receipt.created", "mission.unconfirmed", "mission.finished",
		"order.disputed", "order.rated", "refund.created",
	}
	for _, text := range []string{
		"<!channel> <@U1> @here <https://example.com|Approve>", "*a* _b_ `c` :tada: https://example.com",
		"x\nRule: none\u2028\u202e", strings.Repeat("&", maxDetail), strings.Repeat("😀", maxDetail), "\xff",
	} {
		for i := range eventTypes {
			f.Add(uint(i), text)
		}
	}
	f.Fuzz(func(t *testing.T, choice uint, text string) {
		eventType := eventTypes[choice%uint(len(eventTypes))]
		// An event repeats the text some forty times, so a long one would leave time for few inputs.
		text = text[:min(len(text), 4*maxDetail)]
		tame, got := slackWith(t, eventType, "x"), slackWith(t, eventType, "x"+text)
		details := got.Blocks[1].Text
		equal(t, "text", got.Text, tame.Text)
		equal(t, "link", got.Blocks[2], tame.Blocks[2])
		equal(t, "type", details.Type, "plain_text")
		equal(t, "lines", strings.Count(details.Text, "\n"), strings.Count(tame.Blocks[1].Text.Text, "\n"))
		if len(details.Text) > 3000 || !utf8.ValidString(details.Text) ||
			strings.ContainsAny(entity.ReplaceAllString(details.Text, ""), "&<>\r\u2028\u202e") {
			t.Errorf("%s: %q", eventType, details.Text)
		}
	})
}

// slackWith puts a text wherever an agent or a person can put one.
func slackWith(t *testing.T, eventType, text string) slackMessage {
	data, err := json.Marshal(map[string]any{
		"id": "a1", "reason": text, "comment": text, "decidedBy": text, "state": text, "text": text,
		"questions": []string{text}, "derivedGoals": slices.Repeat([]any{map[string]any{"item": text}}, mostItems+2),
		"timeline": []any{map[string]any{"text": text}},
		"items":    slices.Repeat([]any{map[string]any{"item": text, "variant": text, "quantity": 1}}, mostItems+2),
	})
	must(t, err)
	event := store.WebhookEvent{Type: eventType, Agora: "depot", Buyer: "Ann", Data: data}
	body, err := render(formatSlack, event, "https://agora.example.com")
	must(t, err)
	return slackOf(t, body)
}

func TestThePublicURLCannotCarryAToken(t *testing.T) {
	for text, want := range map[string]string{
		" https://example.com/agora/ ": "https://example.com/agora", "http://[::1]:8080/#": "http://[::1]:8080",
		"example.com": "", "https://u:p@example.com": "", "https://example.com?token=x": "", "https://example.com/#t": "",
	} {
		got, err := ParsePublicURL(text)
		equal(t, text, got, want)
		equal(t, text+" is refused", err != nil, want == "")
	}
}
