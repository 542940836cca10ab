package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// shuffleList removes some elements of a list and appends others, and leaves the list as it is.
func shuffleList[T any](random *rand.Rand, list []T, create func() T) []T {
	odds := []int{1, 4, 30, 1000, 1000, 1000}[random.IntN(6)]
	list = slices.DeleteFunc(slices.Clone(list), func(T) bool { return random.IntN(odds) == 0 })
	for range random.IntN(2) * random.IntN(20) {
		list = append(list, create())
	}
	return list
}

func longListsReadBackAsTheyWereSavedAndPublished(t *testing.T, place Place) {
	stores, random := []*Store{guest(t, place), guest(t, place)}, rand.New(rand.NewPCG(3, 4))
	ids := 0
	id := func() string {
		ids++
		return fmt.Sprint(ids)
	}
	step := func(c *engine.Conversation) {
		awaited := func() engine.Awaited { return engine.Awaited{Seller: id()} }
		c.Receipts = append(c.Receipts, agora.Receipt{ID: id()})
		c.Offers = shuffleList(random, c.Offers, func() agora.Offer { return agora.Offer{ID: id()} })
		if len(c.Offers) > 0 {
			c.Offers[random.IntN(len(c.Offers))].Round++
		}
		c.Inquiries = shuffleList(random, c.Inquiries, awaited)
		c.Round = &engine.Round{Awaited: shuffleList(random, awaitedOf(c), awaited)}
		if len(c.Requests) == 0 || random.IntN(8) == 0 {
			c.Round, c.Requests = nil, []engine.Request{{ID: id()}}
		}
		c.Requests[0].Replies = shuffleList(random, c.Requests[0].Replies, func() agora.Message { return agora.Message{ID: id()} })
	}
	errRefused := errors.New("refused")
	var saved string
	var summaries []string
	for n := range int64(200) {
		refused, published := random.IntN(6) == 0 && n > 0, random.IntN(3) == 0
		err := change(t, stores[random.IntN(2)], func(b *Books) error {
			c := b.Conversations.Get("x")
			if c != nil && b.Encode(c) != saved {
				t.Errorf("move %d reads\n%s\nafter\n%s", n, b.Encode(c), saved)
			}
			if c != nil && n%70 == 0 {
				b.Conversations.Delete(c)
			}
			if n%70 == 0 {
				c = newConversation("x", n+1)
			}
			step(c)
			if published {
				b.Conversations.Publish(c, nil, time.Time{}, time.Now())
			} else {
				b.Conversations.Save(c, nil)
			}
			if refused {
				return errRefused
			}
			saved = b.Encode(c)
			if published {
				summaries = append(summaries, b.Encode(c.Summary()))
			}
			b.Save()
			return nil
		})
		if !errors.Is(err, errRefused) {
			must(t, err)
		}
	}
	commit(t, stores[0], func(b *Books) { b.Reset() })
	look(t, stores[1], func(b *Books) {
		for i, want := range summaries {
			if got := b.Encode(b.Events.After(int64(i), 1)[0].Summary); got != want {
				t.Fatalf("the event %d has\n%s\nfor\n%s", i+1, got, want)
			}
		}
	})
}

func saveOffers(b *Books, count int) {
	c := newConversation("x", 1)
	for n := range count {
		c.Offers = append(c.Offers, agora.Offer{ID: fmt.Sprint("o", n)})
	}
	b.Conversations.Publish(c, nil, time.Time{}, time.Now())
}

func countPages(b *Books) int64 { return b.Number(`SELECT COUNT(*) FROM pages`) }

func TestAStepWritesOnlyThePageThatItChanges(t *testing.T) {
	commit(t, guest(t, Place{Workspace: t.TempDir()}), func(b *Books) {
		saveOffers(b, 100*pageLength)
		for range 3 {
			c := b.Conversations.Get("x")
			c.Offers = slices.Delete(slices.Clone(c.Offers), 400, 401)
			b.Conversations.Save(c, nil)
		}
		// The event keeps the first version of the page, and the two that followed it are gone.
		pages, bytes := countPages(b), b.Number(`SELECT LENGTH(body) FROM conversations`)
		if pages != 101 || bytes > 1000 {
			t.Errorf("there are %d pages, and the row has %d bytes", pages, bytes)
		}
	})
}

func pagesArePrunedWithTheirLastEvent(t *testing.T, place Place) {
	commit(t, guest(t, place), func(b *Books) {
		saveOffers(b, 2*pageLength)
		b.Conversations.Delete(b.Conversations.Get("x"))
		b.Events.AddFor(AllOwners, Event{Type: EventCleared}, time.Now()) // in a row of its own
		b.Prune(time.Now())
		before := countPages(b)
		b.Exec(`DELETE FROM events WHERE seq = 1`)
		b.Prune(time.Now())
		if after := countPages(b); before != 2 || after != 0 {
			t.Errorf("there are %d pages with the event, and %d without", before, after)
		}
	})
}

func TestAMissingPageIsDamage(t *testing.T) {
	place := Place{Workspace: t.TempDir()}
	commit(t, guest(t, place), func(b *Books) {
		saveOffers(b, 3*pageLength)
		b.Exec(`DELETE FROM pages WHERE number = 2`)
	})
	err := change(t, guest(t, place), func(b *Books) error {
		b.Conversations.Get("x")
		return nil
	})
	if damage, found := errors.AsType[*Damage](err); !found || damage.Agent != "x" {
		t.Errorf("reading it gives %v", err)
	}
}
