package chaos

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/store"
)

// dozer is a remote buyer who only waits, which moves a simulated clock to the last close.
const dozer = "dozer"

// quoters are the remote agents that take part.
var quoters = []string{"rita", "nikos", "mallory"}

// auctions is what the operator and the remote agents do about auctions of figs, in the worlds that have any.
type auctions struct {
	// asked are the ids of those that the operator has asked for, and opened of those that it was told of.
	asked, opened []string
	// quoted holds each amount that a remote agent has sent, by the agent and the auction.
	quoted map[[2]string][]string
	// silent says that nobody quotes any more.
	silent bool
}

func (w *world) addAuctions() {
	w.auctions = &auctions{quoted: map[[2]string][]string{}}
	w.market.files["fair/agents/dozer.JSON"] = `{"remote": true, "budget": 1, "goals": ["plum"]}`
	w.market.figs["Zed"] = 4
	w.market.files["fair/agents/Zed.JSON"] = fmt.Sprintf(
		`{"strategy": %q, "catalog": [{"item": "fig", "price": 9, "cost": 1, "stock": 4}]}`,
		pick(w, "truthful", "zic", "zip"))
}

// begin opens two before the storm, so that the first plans find them.
func (a *auctions) begin(w *world) {
	w.rest()
	a.open(w)
	a.open(w)
	w.rest()
}

func (a *auctions) open(w *world) {
	id, seller := fmt.Sprint("lot", len(a.asked)), pick(w, "Zed", "Zed", "Moe", "nikos")
	duration := pick(w, "4s", "12s", "30s", "20m")
	terms := fmt.Sprintf(`{"id": %q, "item": "fig", "duration": %q, %s}`, id, duration, pick(w,
		`"kind": "first-price", "seller": "`+seller+`"`,
		`"kind": "second-price", "reserve": 0.5, "seller": "`+seller+`"`,
		`"kind": "english", "increment": 0.1, "extension": "3s", "seller": "`+seller+`"`,
		`"kind": "reverse", "buyer": "`+pick(w, "Ann", "Bob", "rita")+`"`,
		`"kind": "double", "priceRange": [0.1, 4], "maxQuotes": 20`))
	a.asked = append(a.asked, id)
	w.clients.ask("open", id, func(ctx context.Context, e *executor.Executor) (any, error) {
		return e.OpenAuction(ctx, fair, []byte(terms))
	})
}

// stir is one step of the storm.
func (a *auctions) stir(w *world) {
	switch n := w.IntN(100); {
	case n < 15:
		a.open(w)
	case n < 30:
		w.clients.decide(w)
	case n < 35:
		w.network.send("rita", `"action": "WAIT"`)
	default:
		a.quote(w, pick(w, "rita", "rita", "nikos", "mallory"), pick(w, a.asked...))
	}
}

func (w *world) price() string { return fmt.Sprintf("%d.%02d", w.IntN(3), w.IntN(100)) }

func (a *auctions) quote(w *world, from, id string) {
	action, total, key := agora.ActionAsk, w.price(), [2]string{from, id}
	if from == "rita" {
		action = agora.ActionBid
	}
	a.quoted[key] = append(a.quoted[key], total)
	w.network.send(from, `"action": %q, "auctionId": %q, "total": %s`, action, id, total)
}

var listedAuction = regexp.MustCompile(`- "(lot\d+)": `)

// bidIn returns a model's bid in one of the auctions that its prompt lists, or "".
func (w *world) bidIn(prompt string) string {
	listed := listedAuction.FindAllStringSubmatch(prompt, -1)
	if len(listed) == 0 || w.chance(25) {
		return ""
	}
	return fmt.Sprintf(`{"actions": [{"action": "BID", "auctionId": %q, "total": %s}]}`,
		pick(w, listed...)[1], w.price())
}

func (a *auctions) hear(w *world, to string, m agora.Message) {
	view := m.Auction
	switch {
	case view == nil:
	case view.Winner != "" || view.Buyer != "" || view.Quotes != nil:
		w.failf("%s was told who else is in the auction %s", to, view.ID)
	case view.Status == agora.AuctionClosed:
	case view.Kind.Sealed() && (view.BestBid != nil || view.BestAsk != nil || view.Price != nil):
		w.failf("%s was shown a sealed quote of the auction %s", to, view.ID)
	case view.Yours != nil && !slices.Contains(a.quoted[[2]string{to, view.ID}], view.Yours.String()):
		w.failf("%s was shown %s as its quote in the auction %s, and has not sent that", to, view.Yours, view.ID)
	case m.ReplyTo != "" && !m.Now.Before(view.ClosesAt):
		w.failf("the auction %s has taken a quote of %s after its close", view.ID, to)
	case m.ReplyTo == "" && view.Yours == nil && !a.silent && slices.Contains(quoters, to) && w.chance(70):
		a.quote(w, to, view.ID)
	}
}

func auctionsIn(b *store.Books) (all []process.Auction) {
	for _, row := range process.In(b).Auctions(0, 1000) {
		state, _ := row.State() // the audit finds one that cannot be read
		run, _ := state.(process.Auction)
		all = append(all, run)
	}
	return all
}

// awaitAuctions checks that every auction closes though nobody acts in it any more.
func (w *world) awaitAuctions() {
	anyOpen := func() (open bool) {
		w.look(func(b *store.Books) { open = len(process.In(b).Open(process.KindAuction, 0, 1)) > 0 })
		return open
	}
	needsDozer := w.market.simulated && anyOpen()
	if needsDozer {
		var until time.Time
		w.look(func(b *store.Books) {
			for _, run := range auctionsIn(b) {
				if run.ClosesAt.After(until) {
					until = run.ClosesAt
				}
			}
		})
		w.network.send(dozer, `"action": "WAIT", "until": %q`, until.Add(time.Minute).Format(time.RFC3339))
	}
	w.runUntil("every auction has closed", func() bool { return w.isQuiet() && !anyOpen() })
	if needsDozer {
		w.network.send(dozer, `"action": "LEAVE"`)
		w.runUntil("the dozer has left", w.isQuiet)
	}
}

// checkAuctions leaves budgets and stock to checkTrade, and each award's price to the audit.
func (w *world) checkAuctions(b *store.Books, receipts []agora.Receipt) {
	if left := ledger.Of(b).Quotes().Rows(); len(left) > 0 {
		w.failf("every auction has closed, and the %s of %s still stands", left[0].Side, left[0].Agent)
	}
	all := auctionsIn(b)
	for _, id := range w.auctions.opened {
		if !slices.ContainsFunc(all, func(run process.Auction) bool { return run.Terms.ID == id }) {
			w.failf("the auction %s was acknowledged and is lost", id)
		}
	}
	for _, run := range all {
		isOther := func(r agora.Receipt) bool { return r.AuctionID != run.Terms.ID }
		sales := slices.DeleteFunc(slices.Clone(receipts), isOther)
		if run.Terms.Kind != agora.Double && (len(sales) > 1 || len(sales) == 1 && w.soldEarly(sales[0], run)) {
			w.failf("the auction %s has sold its lot twice, or before its close: %v", run.Terms.ID, sales)
		}
		w.counts["auction"]++
		w.counts["sale in "+string(run.Terms.Kind)] += len(sales)
		w.counts["win that was not approved"] += run.Trades - len(sales)
		if run.ClosesAt.After(run.OpensAt.Add(run.Terms.Duration)) {
			w.counts["extended close"]++
		}
	}
}

// soldEarly excuses a sale that waited for approval, since the clock may have been set back before it was approved.
func (w *world) soldEarly(sale agora.Receipt, run process.Auction) bool {
	approved := slices.ContainsFunc(w.clients.decided, func(a agora.Approval) bool { return a.ReceiptID == sale.ID })
	return sale.At.Before(run.ClosesAt) && (!approved || w.counts["clock jump"] == 0)
}
