package exchange_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
	"github.com/agora/agora/llm"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// TestTranscripts plays each file in testdata on a real database. A file is a transcript, followed by
// the files of the agora "fair". In the transcript a line with "> " is a command, and the indented
// lines behind it are what it leads to. Other lines are comments. The commands:
//
//	NAME plans ACTION; ACTION…   a hosted buyer hands in a plan
//	NAME enters ID               or has the market bid for it, as the built-in buyer does
//	NAME sends ACTION            a remote agent publishes a message
//	NAME posts ACTION            or sends it over HTTP
//	NAME polls [CURSOR]          it reads its inbox
//	NAME goes online|offline     it states its presence
//	approve ID, refuse ID        a person decides
//	resolve ID AMOUNT            the operator settles a dispute
//	open TERMS, show ID          the operator opens an auction, or looks at one
//	damage ID                    an auction's row becomes unreadable
//	funds NAME                   shows a seller's money
//	run NAME                     a hosted buyer is asked to go on
//	settle instant               the agora is reloaded without escrow
//	after DURATION               real time passes, and the timers run
//	pause NAME, clear NAME, delete NAME
//
// An ACTION is its name and the other fields of its JSON object, as in: BUY "offerId": "o1".
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	if len(paths) == 0 {
		t.Fatal("there are no transcripts")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			must(t, err)
			got := open(t, archive.Files).play(string(archive.Comment))
			if *update {
				archive.Comment = []byte(got)
				must(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
			if diff := cmp.Diff(string(archive.Comment), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fair is a market with its database, and how far a transcript has read its events and its outbox.
type fair struct {
	t                 *testing.T
	market            *exchange.Market
	store             *store.Store
	wall              time.Time
	lastEvent, posted int64
	// shown is what the last command has to show besides.
	shown []string
}

func open(t *testing.T, files []txtar.File) *fair {
	contents := worktest.Files{}
	for _, file := range files {
		contents["fair/"+file.Name] = string(file.Data)
	}
	dir := worktest.New(t, contents).Dir
	workspace, err := config.Load(dir, "")
	must(t, err)
	if problems := workspace.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	f := &fair{t: t, wall: time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)}
	f.market = exchange.New(exchange.Settings{Workspace: workspace, Config: workspace.Agoras[0]}, func(string) error { return nil })
	f.store, err = store.Open(t.Context(), store.Place{Workspace: dir})
	must(t, err)
	t.Cleanup(func() { must(t, f.store.Close()) })
	must(t, f.change((*exchange.Turn).Open))
	must(t, f.change(func(t *exchange.Turn) error { return t.Auctions.OpenConfigured() }))
	return f
}

func (f *fair) change(change func(*exchange.Turn) error) error {
	return f.store.Write(f.t.Context(), "fair", func(tx *store.Tx) error {
		_, err := f.market.Change(tx, f.wall, change)
		return err
	})
}

func (f *fair) play(transcript string) string {
	var played strings.Builder
	for line := range strings.Lines(transcript) {
		if strings.HasPrefix(line, "  ") {
			continue
		}
		played.WriteString(line)
		if command, ok := strings.CutPrefix(strings.TrimSpace(line), "> "); ok {
			err := f.run(command)
			for _, result := range f.news() {
				played.WriteString("  " + result + "\n")
			}
			if err != nil {
				fmt.Fprintf(&played, "  refused (%s): %v\n", agora.CodeOf(err), err)
			}
		}
	}
	return played.String()
}

func (f *fair) run(command string) error {
	words := append(strings.SplitN(command, " ", 3), "", "")
	switch first, second := words[0], words[1]; {
	case second == "plans":
		return f.plan(first, words[2])
	case second == "enters":
		bid := agent.Proposal{Message: agora.Message{Action: agora.ActionBid, AuctionID: words[2]}}
		return f.handIn(first, agent.Plan{Actions: []agent.Proposal{bid}})
	case first == "open":
		terms, err := f.market.Config.ReadAuction([]byte(second + " " + words[2]))
		must(f.t, err)
		return f.change(func(t *exchange.Turn) error { return t.Auctions.Open(terms) })
	case first == "damage":
		return f.store.Write(f.t.Context(), "fair", func(tx *store.Tx) error {
			tx.Exec(`UPDATE processes SET body = '{' WHERE id = $1`, process.AuctionKey(second, 0).ID)
			return nil
		})
	case first == "show":
		return f.change(func(t *exchange.Turn) error {
			a, err := t.Auctions.Get(second, "")
			f.shown = append(f.shown, fmt.Sprintf("%s at %s%s, won by %q of %v",
				a.Status, a.ClosesAt.Format("15:04"), describePrices(a), a.Winner, a.Quotes))
			return err
		})
	case second == "polls":
		cursor, _ := strconv.ParseInt(words[2], 10, 64)
		return f.change(func(t *exchange.Turn) error {
			if poll := (exchange.Poll{Agent: first, Cursor: cursor}); t.Mailboxes.IsNews(poll) {
				t.Mailboxes.Note(poll)
			}
			return nil
		})
	case second == "goes":
		return f.change(func(t *exchange.Turn) error {
			t.Presence.Set(first, words[2] == "online")
			return nil
		})
	case second == "sends" || second == "posts":
		incoming := f.market.ReadIncoming(first, []byte(actionJSON(words[2])))
		incoming.Waits = second == "posts"
		return f.change(func(t *exchange.Turn) error {
			_, err := t.Mail.Receive(incoming)
			return err
		})
	case first == "approve" || first == "refuse":
		return f.change(func(t *exchange.Turn) error {
			return t.Approvals.Decide(second, process.Decided{Approve: first == "approve"})
		})
	case first == "pause":
		return f.change(func(t *exchange.Turn) error { return t.Conversations.Pause(second, "paused on request") })
	case first == "resolve":
		refund, err := f.market.Config.Rules.Currency.Parse(words[2])
		must(f.t, err)
		return f.change(func(t *exchange.Turn) error { return t.Orders.Resolve(second, refund, "") })
	case first == "funds":
		return f.change(func(t *exchange.Turn) error {
			balance, held := t.Orders.Funds(second)
			f.shown = append(f.shown, fmt.Sprintf("balance %s, in escrow %s", balance, held))
			return nil
		})
	case first == "run":
		return f.change(func(t *exchange.Turn) error { return t.Conversations.Call(second, engine.ToTheEnd) })
	case first == "settle":
		f.market.Config.Rules.Escrow = nil
		f.market = exchange.New(f.market.Settings, func(string) error { return nil })
		return nil
	case first == "clear":
		return f.change(func(t *exchange.Turn) error { return t.Conversations.Clear(second) })
	case first == "delete":
		return f.change(func(t *exchange.Turn) error { return t.Agents.Delete(second) })
	case first == "after":
		wait, err := time.ParseDuration(second)
		must(f.t, err)
		f.wall = f.wall.Add(wait)
		return f.change(func(t *exchange.Turn) error { return t.Clock.RunTimers() })
	}
	f.t.Fatalf("unknown command %q", command)
	return nil
}

func actionJSON(action string) string {
	name, fields, _ := strings.Cut(strings.TrimSpace(action), " ")
	return strings.TrimSuffix(fmt.Sprintf(`{"action": %q, %s`, name, fields), ", ") + "}"
}

func (f *fair) plan(buyer, actions string) error {
	var objects []string
	for action := range strings.SplitSeq(actions, ";") {
		objects = append(objects, actionJSON(action))
	}
	reply := `{"actions": [` + strings.Join(objects, ",") + `]}`
	view := agent.View{Rules: f.market.Config.Rules, Auctions: make([]agora.Auction, len(f.market.Config.Auctions))}
	plan, _, err := view.ReadPlan(llm.Result{Content: reply, Response: reply})
	must(f.t, err)
	return f.handIn(buyer, plan)
}

func (f *fair) handIn(buyer string, plan agent.Plan) error {
	return f.change(func(t *exchange.Turn) error {
		if err := t.Conversations.Call(buyer, engine.OnePlan); err != nil {
			return err
		}
		c, err := t.Conversations.Get(buyer)
		if err != nil {
			return err
		}
		return t.Conversations.Step(c, engine.Evaluated{Attempt: c.Attempt, Plan: plan})
	})
}

// news returns what buyers were told, what became of approvals and missions, and what was posted to remote agents.
func (f *fair) news() (lines []string) {
	lines, f.shown = f.shown, nil
	must(f.t, f.store.Read(f.t.Context(), func(tx *store.Tx) error {
		t := f.market.Look(tx, f.wall)
		for _, event := range t.Events(f.lastEvent, 1000) {
			f.lastEvent = event.ID
			switch m := event.Message; {
			case m != nil && event.Deferred:
				lines = append(lines, "deferred: "+string(m.Action))
			case m != nil && m.From != event.Agent:
				lines = append(lines, m.From+": "+describe(*m))
			case event.Order != nil:
				lines = append(lines, fmt.Sprintf("%s is %s on %s, with %s refunded",
					event.Order.ID, event.Order.Status, event.Now.Format("Mon 15:04"), event.Order.Refunded))
			case event.Approval != nil:
				lines = append(lines, fmt.Sprintf("%s is %s", event.Approval.ID, event.Approval.Status))
			case event.Summary != nil && event.Summary.Status == engine.Finished:
				lines = append(lines, fmt.Sprintf("%s ends in %s, with %s spent", event.Agent, event.Summary.State, event.Summary.Spent))
			}
		}
		for _, outgoing := range t.Mail.Outgoing(f.posted, 1000) {
			f.posted = outgoing.Seq
			var m agora.Message
			must(f.t, json.Unmarshal(outgoing.Payload, &m))
			lines = append(lines, fmt.Sprintf("posted to %s as %s: %s", outgoing.To, m.ID, describe(m)))
		}
		return nil
	}))
	return lines
}

func describe(m agora.Message) string {
	parts := []string{string(m.Action), string(m.Code), m.Topic, m.OfferID}
	if m.Action == agora.ActionError {
		parts = []string{string(m.Action), "(" + string(m.Code) + ")"}
	}
	if s := m.Mission; s != nil {
		parts = append(parts, fmt.Sprintf("%s, %s left, %d steps left; goals: %d, offers: %d, receipts: %d, approvals: %d",
			s.Status, s.Remaining, s.StepsLeft, len(s.Goals), len(s.Offers), len(s.Receipts), len(s.Approvals)), s.Reason)
	}
	orders := m.Orders
	if m.Mission != nil {
		orders = m.Mission.Orders
	}
	for _, order := range orders {
		parts = append(parts, fmt.Sprintf("[%s is %s]", order.ID, order.Status))
	}
	if m.Auction != nil {
		parts = append(parts, "["+m.AuctionID+describePrices(*m.Auction)+"]")
	}
	for _, a := range m.Auctions {
		parts = append(parts, "["+a.ID+describePrices(a)+"]")
	}
	if m.Total != nil {
		parts = append(parts, "bidding "+m.Total.String())
	}
	for _, offer := range m.Offers {
		parts = append(parts, fmt.Sprintf("[%s: %s]", offer.ID, describeOrder(offer.Receipt(time.Time{}))))
	}
	if r := m.Receipt; r != nil {
		parts = append(parts, fmt.Sprintf("%s: %s", r.ID, describeOrder(*r)))
	}
	if m.Receipt != nil && len(m.OfferIDs) > 0 {
		parts = append(parts, fmt.Sprintf("(of %v, %d more)", m.OfferIDs, m.More))
	}
	return strings.Join(strings.Fields(strings.Join(append(parts, m.Text), " ")), " ")
}

func describeOrder(r agora.Receipt) string {
	var lines []string
	for _, item := range r.Items {
		line := item.String()
		if item.Total != nil {
			line += fmt.Sprintf(" at %s = %s", item.UnitPrice, item.Total)
		}
		lines = append(lines, line)
	}
	text := fmt.Sprintf("%s for %s", strings.Join(lines, " + "), r.Total)
	if r.Currency != "" {
		text += fmt.Sprintf(" %s with %s shipping, on %s", r.Currency, r.Shipping, r.DeliveryAt.Format("Mon 15:04"))
	}
	return text
}

func describePrices(a agora.Auction) (text string) {
	for i, amount := range []*agora.Money{a.BestBid, a.BestAsk, a.Yours, a.Price} {
		if amount != nil {
			text += fmt.Sprintf(", %s %s", []string{"bid", "ask", "yours", "price"}[i], amount)
		}
	}
	return text
}
