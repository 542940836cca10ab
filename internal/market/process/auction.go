package process

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/auction"
)

// KindAuction is one run of an auction.
const KindAuction Kind = "auction"

// AuctionPhase says how far an auction has come.
type AuctionPhase string

// The phases. An auction is releasing from its award until all that lost have their money or stock back.
const (
	AuctionOpen      AuctionPhase = "open"
	AuctionReleasing AuctionPhase = "releasing"
	AuctionClosed    AuctionPhase = "closed"
)

const (
	// auctionTicks is into how many rounds a double auction is paced for agents that are not built in.
	auctionTicks = 100
	// auctionParts is into how many parts a double auction is cut. Between two, such agents are told how it stands.
	auctionParts = 4
	// mostAwaited bounds the list of remote agents that an auction stores. With more, it waits its full time.
	mostAwaited = 32
)

// Auction holds an auction's times and its result. Its quotes are in the ledger, so that one more costs the same
// however many there are.
type Auction struct {
	Terms    auction.Terms `json:"terms"`
	Period   int           `json:"period,omitempty"`
	Number   int64         `json:"number"`
	Phase    AuctionPhase  `json:"phase"`
	OpensAt  time.Time     `json:"opensAt"`
	ClosesAt time.Time     `json:"closesAt"`

	// Arrivals counts all quotes. Traders counts the proxies, and Shouts their quotes in a double auction.
	Arrivals int64 `json:"arrivals,omitempty"`
	Traders  int64 `json:"traders,omitempty"`
	Shouts   int64 `json:"shouts,omitempty"`
	// TradersAt is when the proxies act next, and RemindAt when the other agents are next told how it stands.
	TradersAt time.Time `json:"tradersAt,omitzero"`
	RemindAt  time.Time `json:"remindAt,omitzero"`
	// Paced says that agents take part that are not built in, and need time to.
	Paced bool `json:"paced,omitempty"`
	// ModelSellers are the ids of those that can supply the lot. Consulted are those among them that have been asked
	// for a price since their last sale and the last reminder.
	ModelSellers []string `json:"modelSellers,omitempty"`
	Consulted    []string `json:"consulted,omitempty"`
	// Welcomed names the sellers that were told of the auction as they registered, which each is once.
	Welcomed []string `json:"welcomed,omitempty"`

	// Awaited are the ids of remote agents that have had news and not quoted since. A simulated clock stands still
	// for them until ActBy, which is real time. ReplyTimeout is 0 under a real clock.
	Awaited      []string      `json:"awaited,omitempty"`
	ActBy        time.Time     `json:"actBy,omitzero"`
	ReplyTimeout time.Duration `json:"replyTimeout,omitempty"`

	// Trades counts the sales. Price and OfferID are those of the last.
	Trades  int    `json:"trades,omitempty"`
	Price   int64  `json:"price,omitempty"`
	OfferID string `json:"offerId,omitempty"`
	// Final are the best rivals for a single lot at the close, with their names. If it was sold, the first has won.
	Final []auction.Quote `json:"final,omitempty"`
}

// AuctionKey orders the runs of one auction by their periods.
func AuctionKey(id string, period int) Key {
	return Key{KindAuction, fmt.Sprintf("%s/%06d", id, period)}
}

// AuctionID returns the id that an AuctionKey was made from.
func AuctionID(key Key) string {
	id, _, _ := strings.Cut(key.ID, "/")
	return id
}

// Invited says that agents which are not built in have had news of the auction. Remote holds the ids of
// those for which a simulated clock does not wait by itself.
type Invited struct{ Remote []string }

// Quoted says that an agent has got a place in the auction.
type Quoted struct {
	Agent string
	Side  auction.Side
	Proxy bool
}

// Raised says that a proxy has taken the lead of an English auction.
type Raised struct{}

// TradersActed ends RunTraders. Unfinished says that a trade is still possible, and Rested that they have
// had all the quotes that they get at this time.
type TradersActed struct{ Unfinished, Rested bool }

// Called ends an auction before its time.
type Called struct{}

func (Invited) isEvent()      {}
func (Quoted) isEvent()       {}
func (Raised) isEvent()       {}
func (TradersActed) isEvent() {}
func (Called) isEvent()       {}

// RunTraders lets the proxies act. TradersActed must follow.
type RunTraders struct{}

// RemindParties tells the agents that are not built in how the auction stands.
type RemindParties struct{}

// Award sells a single lot, and makes the result known.
type Award struct{}

// ReleaseQuotes withdraws as many of the remaining quotes as the turn can. With none left, the auction is closed.
type ReleaseQuotes struct{}

func (RunTraders) isEffect()    {}
func (RemindParties) isEffect() {}
func (Award) isEffect()         {}
func (ReleaseQuotes) isEffect() {}

// Header belongs to no conversation. While the auction is releasing, its timer stays due.
func (a Auction) Header() Header {
	h := Header{Key: AuctionKey(a.Terms.ID, a.Period), Number: a.Number}
	if a.Phase != AuctionClosed {
		h.Open, h.Wake, h.Due = true, agora.Earliest(a.ClosesAt, a.TradersAt, a.RemindAt), a.ActBy
	}
	return h
}

// TakesQuotes reports whether it is in time for one, also where the closing timer has yet to run.
func (a Auction) TakesQuotes(now time.Time) bool {
	return a.Phase == AuctionOpen && now.Before(a.ClosesAt)
}

// Step gives the proxies their last word before the close.
func (a Auction) Step(event Event, at Moment) (State, []Effect, error) {
	var effects []Effect
	switch event := event.(type) {
	case Started:
		a.Phase, a.OpensAt, a.ClosesAt = AuctionOpen, at.Now, at.Now.Add(a.Terms.Duration)
	case Invited:
		a.invite(event.Remote, at)
	case Quoted:
		a.quoted(event, at)
	case Raised:
		a.ClosesAt = a.Terms.Extended(a.ClosesAt, at.Now)
	case TradersActed:
		a.tradersActed(event, at.Now)
	case Called:
		a.ClosesAt, a.Terms.Extension = agora.Earliest(a.ClosesAt, at.Now), 0
	case TimerFired:
		effects = a.runTimers(at)
	default:
		return a, nil, fmt.Errorf("an auction does not take the event %T", event)
	}
	return a, effects, nil
}

func (a *Auction) invite(remote []string, at Moment) {
	if a.Terms.Kind == agora.Double && !a.Paced {
		a.RemindAt = a.nextPart(at.Now)
	}
	a.Paced = true
	if a.ReplyTimeout == 0 || len(remote) == 0 {
		return
	}
	a.Awaited = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Awaited, remote))))
	if len(a.Awaited) > mostAwaited {
		a.Awaited = []string{agora.Everyone}
	}
	a.ActBy = at.Wall.Add(a.ReplyTimeout).UTC()
}

// quoted lets only a bid renew the wait for the others, since a mission's steps are limited and a seller's are not.
func (a *Auction) quoted(q Quoted, at Moment) {
	a.Arrivals++
	a.Awaited = slices.DeleteFunc(slices.Clone(a.Awaited), func(id string) bool { return id == q.Agent })
	if len(a.Awaited) == 0 {
		a.ActBy = time.Time{}
	} else if q.Side == auction.Bid {
		a.ActBy = at.Wall.Add(a.ReplyTimeout).UTC()
	}
	switch {
	case q.Proxy && !a.Terms.Kind.Sealed():
		// All who enter at one moment start together.
		a.Traders++
		a.TradersAt = agora.Earliest(a.TradersAt, at.Now.Add(min(a.tick(), time.Second)), a.ClosesAt)
	case a.Terms.Kind == agora.English && q.Side == auction.Bid:
		a.ClosesAt = a.Terms.Extended(a.ClosesAt, at.Now)
	}
}

func (a Auction) tick() time.Duration {
	return max((a.Terms.Duration / auctionTicks).Truncate(time.Millisecond), time.Millisecond)
}

// nextPart returns the zero time within the last part.
func (a Auction) nextPart(now time.Time) time.Time {
	for part := range time.Duration(auctionParts - 1) {
		if at := a.OpensAt.Add((part + 1) * a.Terms.Duration / auctionParts); at.After(now) {
			return at
		}
	}
	return time.Time{}
}

// ShoutsLeft counts the quotes that the proxies of a double auction may still make.
func (a Auction) ShoutsLeft() int64 { return a.Traders*a.Terms.MaxQuotes - a.Shouts }

func (a *Auction) tradersActed(acted TradersActed, now time.Time) {
	switch {
	case !acted.Unfinished || a.ShoutsLeft() <= 0:
		a.TradersAt = time.Time{}
	case acted.Rested:
		a.TradersAt = agora.Earliest(now.Add(a.tick()), a.ClosesAt)
	default:
		a.TradersAt = now
	}
}

// runTimers does one thing at a time. The timer is still due if there is another.
func (a *Auction) runTimers(at Moment) []Effect {
	if !at.Wall.Before(a.ActBy) {
		a.ActBy = time.Time{}
	}
	isDue := func(timer time.Time) bool { return !timer.IsZero() && !timer.After(at.Now) }
	switch {
	case a.Phase != AuctionOpen:
		return []Effect{ReleaseQuotes{}}
	case isDue(a.TradersAt) || isDue(a.ClosesAt) && !a.TradersAt.IsZero():
		return []Effect{RunTraders{}}
	case isDue(a.ClosesAt):
		a.Phase, a.RemindAt, a.ActBy, a.Awaited, a.Consulted = AuctionReleasing, time.Time{}, time.Time{}, nil, nil
		return []Effect{Award{}, ReleaseQuotes{}}
	case isDue(a.RemindAt):
		a.RemindAt, a.Consulted = a.nextPart(at.Now), nil
		return []Effect{RemindParties{}}
	}
	return nil
}
