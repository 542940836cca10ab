package web_test

import (
	"testing"

	"github.com/agora/agora/internal/access"
)

func TestATeamsViewsLoseNothingInAnOutage(t *testing.T) {
	s := serveTeam(t, `{}`)
	admin := s.token(access.Admin)
	s.buy("Chairs", "Acme", "1 desk chair")
	p := s.open(office + "/approvals/a1")
	p.signInWith(admin)
	p.fill("[name=comment]", "For the new hire")
	s.outage(func() {
		p.shows("p.offline")
		p.press("Approve")
		p.shows(".verdicts [role=alert]", "cannot be reached")
	})
	p.shows(".verdicts [role=alert]", "may not have been done")
	p.press("Approve")
	p.shows(".review", "You have approved this purchase", "For the new hire")

	// A view that is opened during an outage comes by itself afterwards.
	s.outage(func() {
		s.send("Chairs", `"action": "REJECT", "orderId": "r1", "text": "It wobbles."`)
		p.press("r1")
		p.shows("main [role=alert]", "cannot be reached")
	})
	p.shows("nav .count", "1")
	p.tick("[value=part]")
	p.fill("[name=refund]", "20")
	s.outage(func() {
		p.press("Settle")
		p.shows("form [role=alert]", "cannot be reached")
	})
	p.press("Settle")
	p.shows(".outcome", "The dispute is settled", "Chairs has $20.00 back")

	p.visit(office + "/owners/Ralph")
	p.shows(".stats", "$172.00 of $900.00")
	s.outage(func() {
		s.buy("Desks", "Acme", "1 toner")
		p.press("Save as CSV")
		p.shows(".export [role=alert]", "cannot be reached")
	})
	p.shows(".stats", "$244.00 of $900.00")
	p.until(`!document.body.textContent.includes("cannot be reached")`)
}
