package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

const office = "#/agoras/office"

// team is an agora with escrow and two owners. Its buyers are remote, so that the test makes each of their moves.
type team struct {
	*site
	sent int
}

// serveTeam takes further keys for agora.JSON.
func serveTeam(t *testing.T, settings string) *team {
	buyer := func(owner, rest string) string {
		return fmt.Sprintf(`{"owner": %q, "remote": true, "budget": 1000, "mandate": "score", %s}`, owner, rest)
	}
	w := worktest.New(t, worktest.Files{
		"office/agora.JSON": `{"title": "Office", "settlement": "escrow", "timezone": "Europe/Athens",
			"clock": {"start": "2024-05-20 09:00"},
			"owners": {"Ralph": {"limit": 900, "per": "month"}, "Mona": {"limit": 100, "per": "week"}}}`,
		"office/agents/Acme.JSON": `{"description": "Furniture and supplies.", "shipping": {"fee": 12}, "catalog": [
			{"item": "desk chair", "price": 180}, {"item": "toner", "price": 60}]}`,
		"office/agents/Corner.JSON": `{"catalog": [{"item": "pencil", "price": 1}]}`,
		"office/agents/Rogue.JSON":  `{"conduct": {"wrongGoods": 1}, "catalog": [{"item": "ruler", "price": 2}]}`,
		"office/agents/Slow.JSON": `{"leadTime": "3d", "catalog": [
			{"item": "stapler", "price": 10, "tiers": [{"from": 2, "price": 9}]}]}`,
		"office/agents/Chairs.JSON":  buyer("Ralph", `"approval": "$total > 100", "goals": ["desk chair"]`),
		"office/agents/Desks.JSON":   buyer("Ralph", `"goals": ["toner"]`),
		"office/agents/Printer.JSON": buyer("Mona", `"approval": true, "minReputation": 0.4, "goals": ["toner"]`),
		"annex/agora.JSON":           `{}`,
	}).Set("office/agora.JSON", settings)
	return &team{site: serve(t, w.Dir)}
}

// send takes the fields of a message, without its id.
func (s *team) send(agent, fields string, args ...any) {
	s.t.Helper()
	s.sent++
	message := fmt.Sprintf(`{"id": "m%d", %s}`, s.sent, fmt.Sprintf(fields, args...))
	must(s.t, s.Receive(s.t.Context(), strings.ToLower(agent), "office", []byte(message)))
}

func (s *team) buy(buyer, seller, goods string) {
	s.t.Helper()
	for _, action := range []string{"QUERY", "BUY"} {
		s.send(buyer, `"action": %q, "targetAgent": %q, "topic": %q`, action, seller, goods)
	}
}

func (s *team) tokenOf(owner string) string {
	s.t.Helper()
	token, err := s.tokens.Create(s.t.Context(), access.Owner, "office", owner)
	must(s.t, err)
	return token
}

func (p tab) signInWith(token string) {
	p.t.Helper()
	p.fill("[name=token]", token)
	p.press("Sign in")
}

// set gives a select or a date field a value, which typing would do differently in each locale.
func (p tab) set(selector, value string) {
	p.t.Helper()
	p.until(`document.querySelector(%s)`, selector)
	evaluate[bool](p, `(e => (e.value = %[2]s, ["input", "change"].every(type =>
		e.dispatchEvent(new Event(type, {bubbles: true})))))(document.querySelector(%[1]s))`, selector, value)
}
