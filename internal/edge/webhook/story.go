package webhook

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

const (
	// mostItems is how many items of a purchase a message lists.
	mostItems  = 10
	timeLayout = "2 Jan 2006, 15:04 MST"
)

// story is an event in words, as plain text.
type story struct {
	// headline has no text of an agent's but names, which hold only letters, digits, spaces, "-" and "_".
	headline string
	details  []string
	// action is the label of the link.
	action string
}

// facts are the fields of any event's data that a story uses. Amounts stay as they were written.
type facts struct {
	ID, Status, Seller, Total string
	Items                     []struct {
		Item, Variant, Size, SKU, GTIN string
		Quantity                       int64
	}
	Expires                    time.Time
	Reason, DecidedBy, Comment string
	OrderID, Text              string
	Stars                      int
	Timeline                   []struct{ Text string }
	State, Spent               string
	GoalsMet, GoalsTotal       int
	DerivedGoals               []agora.Goal
	Questions                  []string
}

func tell(event store.WebhookEvent) (story, error) {
	var f facts
	if err := json.Unmarshal(event.Data, &f); err != nil {
		return story{}, err
	}
	s := story{action: "Open the dashboard"}
	buyer, total := event.Buyer, f.Total+" "+event.Currency
	if event.Owner != "" {
		buyer += " (for " + event.Owner + ")"
	}
	switch kind, _, _ := strings.Cut(event.Type, "."); {
	case event.Type == "approval.pending":
		s.headline = fmt.Sprintf("%s wants to pay %s %s, and needs approval.", buyer, f.Seller, total)
		s.details = append(f.goods(), "Rule: "+f.rule(), "Expires: "+f.Expires.UTC().Format(timeLayout))
		s.action = "Approve or refuse " + f.ID
	case kind == "approval":
		s.headline = fmt.Sprintf("The purchase by %s from %s for %s %s.", buyer, f.Seller, total, endings[f.Status])
		s.details = f.goods()
		s.note("Decided by", f.DecidedBy)
		s.note("Comment", f.Comment)
	case kind == "receipt":
		s.headline = fmt.Sprintf("%s paid %s %s.", buyer, f.Seller, total)
		s.details = f.goods()
	case event.Type == "order.rated":
		s.headline = fmt.Sprintf("%s gave %s %d of %d stars.", buyer, f.Seller, f.Stars, agora.MaxStars)
		s.details = f.goods()
		s.note("Comment", f.lastWords())
	case kind == "order":
		s.headline = fmt.Sprintf("The order by %s from %s for %s is %s.", buyer, f.Seller, total, f.Status)
		s.details = f.goods()
		s.note("Comment", f.lastWords())
	case kind == "refund":
		s.headline = fmt.Sprintf("%s got %s back on the order %s from %s.", buyer, total, f.OrderID, f.Seller)
		s.note("Comment", f.Text)
	case event.Type == "mission.unconfirmed":
		s.headline = buyer + " has read its task, and needs its goals confirmed."
		s.details = firstOf(f.DerivedGoals)
		s.note("Questions", strings.Join(f.Questions, " "))
	case event.Type == "mission.finished":
		s.headline = fmt.Sprintf("%s has finished: %d of %d goals met, %s %s spent.",
			buyer, f.GoalsMet, f.GoalsTotal, f.Spent, event.Currency)
		s.note("State", f.State)
		s.note("Reason", f.Reason)
	case event.Type == testEvent:
		s.headline = "This is a test, and the webhook works."
	default:
		// A later version on the same database may have stored it.
		s.headline = fmt.Sprintf("%s: %s.", buyer, event.Type)
	}
	s.note("Agora", strings.TrimSuffix(event.Agora+", "+f.ID, ", "))
	return s, nil
}

var endings = map[string]string{
	string(agora.Approved): "was approved",
	string(agora.Refused):  "was refused",
	string(agora.Expired):  "was not approved in time",
	string(agora.Void):     "is void, because its mission or its buyer is gone",
}

func (s *story) note(label, text string) {
	if text != "" {
		s.details = append(s.details, label+": "+text)
	}
}

func (f facts) goods() []string {
	items := make([]agora.Item, len(f.Items))
	for n, i := range f.Items {
		items[n] = agora.Item{
			Item: i.Item, Variant: i.Variant, Size: i.Size, SKU: i.SKU, GTIN: i.GTIN, Quantity: i.Quantity,
		}
	}
	return firstOf(items)
}

// firstOf returns a line for each of the first mostItems things, and one that counts the rest.
func firstOf[T fmt.Stringer](things []T) (lines []string) {
	for _, thing := range things[:min(len(things), mostItems)] {
		lines = append(lines, thing.String())
	}
	if len(things) > mostItems {
		lines = append(lines, fmt.Sprintf("and %d more", len(things)-mostItems))
	}
	return lines
}

// lastWords are those of whoever last acted on an order.
func (f facts) lastWords() string {
	if len(f.Timeline) == 0 {
		return ""
	}
	return f.Timeline[len(f.Timeline)-1].Text
}

func (f facts) rule() string {
	if f.Reason == "true" {
		return "every purchase"
	}
	return f.Reason
}
