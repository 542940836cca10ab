package executor

import (
	"context"
	"strconv"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/market/exchange"
)

// Auctions lists an agora's auctions, oldest first, with one entry for each period in which an auction has run.
// A status narrows the list, and a page may then have fewer than the limit, so only a nil Next marks the end.
func (e *Executor) Auctions(
	ctx context.Context, agoraName string, status agora.AuctionStatus, page Page,
) (List[agora.Auction], error) {
	return e.auctions(ctx, agoraName, status, false, page)
}

// NewestAuctions is [Executor.Auctions] with the newest first.
func (e *Executor) NewestAuctions(
	ctx context.Context, agoraName string, status agora.AuctionStatus, page Page,
) (List[agora.Auction], error) {
	return e.auctions(ctx, agoraName, status, true, page)
}

func (e *Executor) auctions(
	ctx context.Context, agoraName string, status agora.AuctionStatus, newestFirst bool, page Page,
) (List[agora.Auction], error) {
	result := List[agora.Auction]{Items: []agora.Auction{}}
	if status != "" && status != agora.AuctionOpen && status != agora.AuctionClosed {
		return result, agora.Errorf(agora.CodeInvalid, "status: %.40q is neither open nor closed", status)
	}
	after, err := page.number("")
	if err != nil {
		return result, err
	}
	return readPage(ctx, e, agoraName, page, func(t *exchange.Turn, limit int) (List[agora.Auction], error) {
		auctions, next := t.Auctions.Page(access.OwnerIn(ctx), status, newestFirst, after, limit)
		found := List[agora.Auction]{Items: auctions}
		if next > 0 {
			found.Next = new(strconv.FormatInt(next, 10))
		}
		return found, nil
	})
}

// Auction returns the latest run of the auction with an id. It has no sealed quote before its close.
func (e *Executor) Auction(ctx context.Context, agoraName, id string) (auction agora.Auction, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return auction, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) (err error) {
		auction, err = t.Auctions.Get(id, access.OwnerIn(ctx))
		return err
	})
	return auction, err
}

// AuctionBook is the bids and asks that stand in an auction.
type AuctionBook = exchange.Book

// AuctionBook returns that of the latest run of the auction with an id. Sealed quotes are only counted.
func (e *Executor) AuctionBook(ctx context.Context, agoraName, id string) (book AuctionBook, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return book, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) (err error) {
		book, err = t.Auctions.Book(id, access.OwnerIn(ctx))
		return err
	})
	return book, err
}

// OpenAuction opens an auction now. Its terms are JSON, like an entry of "auctions" in agora.JSON. It runs once.
func (e *Executor) OpenAuction(ctx context.Context, agoraName string, terms []byte) (auction agora.Auction, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return auction, err
	}
	read, err := m.Config().ReadAuction(terms)
	if err != nil {
		return auction, err
	}
	err = m.WriteOnce(ctx, keyOf(ctx), func(t *exchange.Turn, first bool) (err error) {
		if first {
			err = t.Auctions.Open(read)
		}
		if err == nil {
			auction, err = t.Auctions.Get(read.ID, "")
		}
		return err
	})
	return auction, err
}
