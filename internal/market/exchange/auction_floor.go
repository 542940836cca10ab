package exchange

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/mind/trader"
)

// hearingsPerUnit is how often a quote can be shown to a trader for one unit of work.
const hearingsPerUnit = 512

// heard is a quote of an agent that is not built in, or the standing quote that it has traded with.
type heard struct {
	side   auction.Side
	price  int64
	traded bool
}

// pendingQuotes are those of an auction that its proxies have yet to answer.
type pendingQuotes struct {
	id    string
	heard []heard
}

// notifyProxies has them answer a quote at the end of the turn. They cannot do that now, since they may trade with
// the buyer whose step is under way.
func (a *auctioneer) notifyProxies(quote *heard) {
	if a.state.Traders == 0 {
		return
	}
	i := slices.IndexFunc(a.pendingQuotes, func(p pendingQuotes) bool { return p.id == a.state.Terms.ID })
	if i < 0 {
		i, a.pendingQuotes = len(a.pendingQuotes), append(a.pendingQuotes, pendingQuotes{id: a.state.Terms.ID})
	}
	if quote != nil {
		a.pendingQuotes[i].heard = append(a.pendingQuotes[i].heard, *quote)
	}
}

// answerQuotes lets the proxies act in each auction where they were notified.
func (t Auctions) answerQuotes() error {
	for _, pending := range t.pendingQuotes {
		a, err := t.findOpen(pending.id)
		if err != nil {
			continue
		}
		if err := a.runTraders(pending.heard); err != nil {
			return err
		}
		a.save()
	}
	t.pendingQuotes = nil
	return nil
}

func (a *auctioneer) runTraders(news []heard) error {
	if a.state.Terms.Kind == agora.English {
		return a.raise()
	}
	s := a.newSession()
	for _, quote := range news {
		if quote.traded {
			s.floor.Traded(quote.side, quote.price)
		} else {
			s.floor.Hear(quote.side, quote.price, false)
		}
	}
	var err error
	paced := (a.state.Paced || len(news) > 0) && a.state.TakesQuotes(a.Now)
	if paced {
		err = s.runRound()
	} else {
		err = s.runToTheEnd()
	}
	s.store()
	a.note(process.TradersActed{Unfinished: s.floor.CanTrade(), Rested: paced})
	return err
}

// session is a batch of the built-in traders' quotes in a double auction. Those that make no trade are never
// stored: only where each trader stands at the end is.
type session struct {
	*auctioneer
	floor  *auction.Floor
	random *rand.Rand
	// stored holds the quotes as the ledger has them, and refused the bidders and sellers that may not deal.
	stored   map[string]ledger.Quote
	refused  map[[2]string]bool
	memories map[string]trader.Memory
	// hearings counts those that have yet to be booked as work.
	hearings int
}

func (a *auctioneer) newSession() *session {
	s := &session{
		auctioneer: a, random: a.random(strconv.FormatInt(a.state.Arrivals, 10)),
		stored: map[string]ledger.Quote{}, refused: map[[2]string]bool{}, memories: map[string]trader.Memory{},
	}
	s.floor = auction.NewFloor(s.random, a.state.Arrivals)
	a.books.Memories.Load(s.topic(), &s.memories)
	for _, quote := range a.quotes().In(a.state.Number, math.MaxInt32) {
		s.admit(quote)
	}
	return s
}

// topic is the same in every period.
func (s *session) topic() string { return "auction/" + s.state.Terms.ID }

func (s *session) admit(quote ledger.Quote) {
	s.stored[quote.Agent] = quote
	if quote.Price > 0 {
		s.floor.Book.Place(quote.Quote)
	}
	if quote.Proxy {
		t := s.state.Terms.Trader(s.strategyOf(quote.Agent), quote.Side, quote.Limit, s.random)
		t.Memory = s.memories[quote.Agent]
		s.floor.Join(quote.Agent, t)
	}
}

// runRound gives each trader one quote, in a random order, or as many of them as the turn has room for.
func (s *session) runRound() error {
	order := slices.Clone(s.floor.Active())
	s.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	for _, agent := range order {
		if s.state.ShoutsLeft() <= 0 {
			break
		}
		_, err := s.shout(agent)
		if err != nil || s.work.exhausted() {
			return err
		}
	}
	return nil
}

// runToTheEnd draws traders until no trade is possible, their quotes are used up, or the turn has done its share.
// It makes a trade or a quote for each trader first, so that loading them is never all that a turn does.
func (s *session) runToTheEnd() error {
	traders := len(s.floor.Active())
	possible, earned := s.floor.CanTrade(), false
	for made := 1; possible && s.state.ShoutsLeft() > 0 && (!earned || !s.work.exhausted()); made++ {
		changed, err := s.shout(s.floor.Draw())
		if err != nil {
			return err
		}
		if changed {
			possible = s.floor.CanTrade()
		}
		earned = earned || changed || made >= traders
	}
	return nil
}

// shout has one trader quote, and reports whether anyone has left the floor for it.
func (s *session) shout(agent string) (changed bool, _ error) {
	s.state.Shouts++
	s.hearings += len(s.stored)
	s.work.add(s.hearings / hearingsPerUnit)
	s.hearings %= hearingsPerUnit
	quote, quotes := s.floor.Quote(agent)
	if !quotes {
		return false, nil
	}
	for _, match := range s.floor.Book.Matches(quote) {
		pair := [2]string{match.Bid.Agent, match.Ask.Agent}
		if s.refused[pair] {
			continue
		}
		result, err := s.attempt(match)
		if err != nil {
			return false, err
		}
		s.refused[pair], changed = len(result.gone) == 0, changed || len(result.gone) > 0
		if result.traded {
			s.floor.Traded(quote.Side.Opposite(), match.Price)
		}
		if slices.Contains(result.gone, agent) {
			return true, nil
		}
	}
	s.floor.Rest(quote)
	return changed, nil
}

func (s *session) attempt(match auction.Trade) (attempt, error) {
	bid, ask := s.stored[match.Bid.Agent], s.stored[match.Ask.Agent]
	if !bid.Proxy || !ask.Proxy {
		s.storeQuotes() // its party is about to be shown the book
	}
	result, err := s.trade(bid, ask, match.Price)
	for _, agent := range result.gone {
		s.floor.Leave(agent)
		delete(s.stored, agent)
	}
	for _, quote := range result.renewed {
		s.admit(quote)
	}
	return result, err
}

func (s *session) storeQuotes() {
	for _, agent := range s.floor.Active() {
		stored := s.stored[agent]
		standing, _ := s.floor.Book.Of(agent)
		if standing.Price != stored.Price || standing.Price > 0 && standing.Rank != stored.Rank {
			stored.Price, stored.Rank = standing.Price, standing.Rank
			s.quotes().Reprice(s.state.Number, stored.Quote)
			s.stored[agent] = stored
		}
	}
}

func (s *session) store() {
	s.storeQuotes()
	s.state.Arrivals = s.floor.Arrivals
	s.work.add(len(s.stored) / readsPerUnit)
	if s.floor.Learnt(s.memories) {
		s.books.Memories.Save(s.topic(), s.memories)
	}
}
