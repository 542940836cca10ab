package exchange

import (
	"math"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/process"
)

// mostOpenAuctions bounds what each plan and each STATUS has to look through.
const mostOpenAuctions = 1000

// Auctions opens auctions, finds them and runs their timers. What goes on within one is the work of an auctioneer.
type Auctions struct{ *Turn }

// Exist reports whether the agora has any auction, open or not. Without one it has none of their actions.
func (t Auctions) Exist() bool {
	return len(t.Config.Auctions) > 0 || t.processes.table.LastAuction() > 0
}

// OpenConfigured opens those auctions of agora.JSON that have not run yet. With periods, only one that is
// under way can have any.
func (t Auctions) OpenConfigured() error {
	if t.Rules.Periods != nil && !t.Periods.isOpen() {
		return nil
	}
	return t.OpenPeriod(t.Periods.Number())
}

// OpenPeriod opens those auctions of agora.JSON that have not run in a period. It passes over one that cannot open
// yet, such as that of a remote seller who has not registered.
func (t Auctions) OpenPeriod(period int) error {
	for _, terms := range t.Config.Auctions {
		if _, found := t.processes.table.Get(process.AuctionKey(terms.ID, period)); found {
			continue
		}
		if err := t.open(terms, period); err != nil && agora.CodeOf(err) == "" {
			return err
		}
	}
	return nil
}

// Open opens an auction that agora.JSON does not have.
func (t Auctions) Open(terms auction.Terms) error {
	_, taken := t.processes.table.LatestAuction(terms.ID)
	for _, configured := range t.Config.Auctions {
		taken = taken || configured.ID == terms.ID
	}
	if taken {
		return agora.Errorf(agora.CodeConflict, "id: there is an auction %q already: choose another id", terms.ID)
	}
	if len(t.openRows()) >= mostOpenAuctions {
		return agora.Errorf(agora.CodeTooLarge, "the limit is %d open auctions", mostOpenAuctions)
	}
	return t.open(terms, 0)
}

// open refuses before it has changed anything.
func (t Auctions) open(terms auction.Terms, period int) error {
	a := &auctioneer{Turn: t.Turn, state: process.Auction{
		Terms: terms, Period: period, Number: t.processes.table.LastAuction() + 1,
	}}
	if t.Rules.Simulated() {
		a.state.ReplyTimeout = t.Rules.ReplyTimeout
	}
	a.note(process.Started{})
	if err := a.admitInitiator(); err != nil {
		return err
	}
	a.enterBuiltinSellers()
	a.invite(a.parties(), a.describe()+" is open.")
	a.publish()
	if a.state.Paced && terms.Kind == agora.Double && a.state.Traders > 0 {
		// The first to look should find a book.
		if err := a.runTraders(nil); err != nil {
			return err
		}
	}
	a.save()
	return nil
}

// admitInitiator checks the seller of a single lot and reserves that, or checks the buyer of a reverse auction.
func (a *auctioneer) admitInitiator() error {
	terms := &a.state.Terms
	switch terms.Kind {
	case agora.Double:
		return nil
	case agora.Reverse:
		buyer, err := a.Roster.Member(terms.Buyer)
		if err != nil {
			return err
		}
		if buyer.Role != agent.Buyer {
			return agora.Errorf(agora.CodeWrongRole, "buyer: %s is a seller", buyer.Name)
		}
		terms.Buyer = buyer.Name
		return nil
	}
	seller, err := a.Roster.ListedSeller(terms.Seller)
	if err != nil {
		return err
	}
	terms.Seller = seller.Name
	reserve, _ := terms.Bounds()
	_, err = a.placeAsk(seller, reserve, reserve, false)
	return err
}

// CloseAll brings every open auction to its end now, however much work that is.
func (t Auctions) CloseAll() error {
	defer func(was bool) { t.work.unbounded = was }(t.work.unbounded)
	t.work.unbounded = true
	for _, row := range t.openRows() {
		if err := t.stepRow(row, process.Called{}); err != nil {
			return err
		}
	}
	return nil
}

func (t Auctions) openRows() []process.Row {
	return t.processes.table.Open(process.KindAuction, 0, math.MaxInt32)
}

// eachOpen passes over an auction that cannot be read.
func (t Auctions) eachOpen(visit func(*auctioneer) bool) {
	for _, row := range t.openRows() {
		if a, err := t.auctioneerOf(row); err == nil && a.state.TakesQuotes(t.Now) && !visit(a) {
			return
		}
	}
}

func (t Auctions) auctioneerOf(row process.Row) (*auctioneer, error) {
	state, err := row.State()
	if err != nil {
		return nil, agora.Errorf(agora.CodeConflict, "%v", err)
	}
	return &auctioneer{Turn: t.Turn, state: state.(process.Auction)}, nil
}

// find returns the latest run of the auction with an id.
func (t Auctions) find(id string) (*auctioneer, error) {
	row, found := t.processes.table.LatestAuction(agora.ID(id))
	if !found {
		return nil, agora.Errorf(agora.CodeUnknownAuction, "there is no auction %q on the agora %s", id, t.Config.Name)
	}
	return t.auctioneerOf(row)
}

// findOpen is find for a quote.
func (t Auctions) findOpen(id string) (*auctioneer, error) {
	a, err := t.find(id)
	if err == nil && !a.state.TakesQuotes(t.Now) {
		return nil, agora.Errorf(agora.CodeAuctionClosed, "the auction %s closed on %s",
			a.state.Terms.ID, agent.Day(a.state.ClosesAt.In(t.Rules.Zone)))
	}
	return a, err
}

// stepRow applies an event, and then runs the timers that are due for as long as the turn may work.
func (t Auctions) stepRow(row process.Row, event process.Event) error {
	a, err := t.auctioneerOf(row)
	if err != nil {
		return t.abandon(row)
	}
	err = a.step(event)
	for err == nil && a.isDue() && !t.work.exhausted() {
		err = a.step(process.TimerFired{})
	}
	a.save()
	return err
}

// abandon ends an auction that cannot be read without a sale, and gives everyone back what was reserved.
func (t Auctions) abandon(row process.Row) error {
	t.processes.table.Abandon(row.Key)
	for _, quote := range t.Ledger.Quotes().In(row.Number, math.MaxInt32) {
		t.Ledger.Quotes().Withdraw(row.Number, quote.Agent)
		if err := t.tellWithdrawn(quote, process.AuctionID(row.Key), "the auction is damaged"); err != nil {
			return err
		}
	}
	return nil
}

// withdrawAll takes back a mission's bids. Its conversation is told if there is a reason to give.
func (t Auctions) withdrawAll(mission int64, reason string) error {
	for _, bid := range t.Ledger.Quotes().OfMission(mission) {
		t.Ledger.Quotes().Withdraw(bid.Auction, bid.Agent)
		rows := t.processes.table.Auctions(bid.Auction-1, 1)
		if reason == "" || len(rows) == 0 {
			continue
		}
		if err := t.tellWithdrawn(bid, process.AuctionID(rows[0].Key), reason); err != nil {
			return err
		}
	}
	return nil
}

// blockClock reports whether a simulated clock must wait for a remote agent to quote. A buyer that is in
// a WAIT, or has left, has passed.
func (t Auctions) blockClock() bool {
	mayQuote := func(id string) bool {
		member := t.Roster.ByID(id)
		return id == agora.Everyone || member != nil && (member.Role == agent.Seller || t.Conversations.ToMove(id))
	}
	return slices.ContainsFunc(t.processes.table.AwaitingAuctions(), func(row process.Row) bool {
		a, err := t.auctioneerOf(row)
		return err == nil && slices.ContainsFunc(a.state.Awaited, mayQuote)
	})
}
