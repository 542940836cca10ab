package store

import (
	"sync/atomic"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// The names of the paged lists. That of a request's replies is followed by the request's id.
const (
	receiptsList  = "receipts"
	offersList    = "offers"
	awaitedList   = "awaited"
	inquiriesList = "inquiries"
	repliesList   = "replies/"
)

// conversationBody is the body of a conversation's row. A list that has pages holds only its end there.
type conversationBody struct {
	*engine.Conversation
	Pages map[string]pageIndex `json:"pages,omitempty"`
}

// version is a conversation as it is stored at one revision. What it holds never changes.
type version struct {
	body string
	// state is whole, and row is the same with only the ends of the paged lists.
	state, row *engine.Conversation
	lists      map[string]pagedList
	// lent says that the spare capacity of the state's lists has an owner.
	lent atomic.Bool
	// schedule is nil for a version that was decoded, and not written by this process.
	schedule *schedule
	// epoch is that of the writer's memo when it last knew this version to be the stored one.
	epoch atomic.Pointer[epoch]
}

// lend returns the conversation for a write. The first to ask may append to its lists in place, beyond
// what anyone else can see of them, so that a list is not copied each time that it grows.
func (v *version) lend() *engine.Conversation {
	c := v.state.Snapshot()
	if v.lent.CompareAndSwap(false, true) {
		takeCapacity(c, v.state)
	}
	return c
}

// takeCapacity gives a conversation the lists of an equal one, with the capacity that they have there.
func takeCapacity(c, from *engine.Conversation) {
	c.Receipts, c.Offers = from.Receipts, from.Offers
	for i, request := range from.Requests {
		c.Requests[i].Replies = request.Replies
	}
}

func (v *version) bytes() int {
	total := len(v.body)
	for _, list := range v.lists {
		total += list.bytes()
	}
	return total
}

func awaitedOf(c *engine.Conversation) []engine.Awaited {
	if c.Round == nil {
		return nil
	}
	return c.Round.Awaited
}

// readVersion decodes a row's body, and reads the pages that it names.
func (t Pages) readVersion(body string) (*version, error) {
	stored := conversationBody{Conversation: new(engine.Conversation)}
	if err := (jsonColumn{&stored}).Scan(body); err != nil {
		return nil, err
	}
	v := &version{body: body, state: stored.Conversation, row: stored.Conversation}
	if len(stored.Pages) == 0 {
		return v, nil
	}
	c := v.row.Snapshot()
	v.state, v.lists = c, map[string]pagedList{}
	readList(t, v, stored.Pages, receiptsList, &c.Receipts)
	readList(t, v, stored.Pages, offersList, &c.Offers)
	readList(t, v, stored.Pages, inquiriesList, &c.Inquiries)
	if c.Round != nil {
		readList(t, v, stored.Pages, awaitedList, &c.Round.Awaited)
	}
	for i, request := range c.Requests {
		readList(t, v, stored.Pages, repliesList+request.ID, &c.Requests[i].Replies)
	}
	return v, nil
}

func readList[T any](t Pages, v *version, indexes map[string]pageIndex, name string, elements *[]T) {
	if index, paged := indexes[name]; paged {
		list := pagedList{mission: v.state.Mission, name: name, index: index}
		*elements = readPages(t, &list, *elements)
		v.lists[name] = list
	}
}

// writeVersion stores the pages in which a conversation differs from its last version, which is nil if that had none.
// published says that an event will name the pages of its receipts and offers.
func (t Pages) writeVersion(last *version, c *engine.Conversation, published bool) *version {
	if last == nil {
		last = &version{state: new(engine.Conversation)}
	}
	was, row := last.state, c.Snapshot()
	w := &versionWriter{t, last, &version{state: c.Snapshot(), row: row}}
	// The spare capacity passes from the caller to the version.
	takeCapacity(w.next.state, c)
	takeCapacity(c, row)
	row.Receipts = writeList(w, receiptsList, was.Receipts, c.Receipts, compareReceipts)
	row.Offers = writeList(w, offersList, was.Offers, c.Offers, compareOffers)
	row.Inquiries = writeList(w, inquiriesList, was.Inquiries, c.Inquiries, compareAwaited)
	awaited := writeList(w, awaitedList, awaitedOf(was), awaitedOf(c), compareAwaited)
	if row.Round != nil {
		row.Round.Awaited = awaited
	}
	w.writeReplies()

	body := conversationBody{row, map[string]pageIndex{}}
	for name, list := range w.next.lists {
		if published && (name == receiptsList || name == offersList) {
			list.index.Published = list.index.Last
			w.next.lists[name] = list
		}
		body.Pages[name] = list.index
	}
	w.next.body = t.Encode(body)
	return w.next
}

type versionWriter struct {
	pages      Pages
	last, next *version
}

func writeList[T any](w *versionWriter, name string, was, is []T, compare func(was, is *T) likeness) (end []T) {
	list, paged := w.last.lists[name]
	if !paged && len(is) < pageLength {
		return is
	}
	list.mission, list.name = w.next.state.Mission, name
	end = writePages(w.pages, &list, was, is, compare)
	// Numbers can be given out again only if no page is left.
	if len(list.pages) > 0 || list.index.Published > 0 {
		if w.next.lists == nil {
			w.next.lists = map[string]pagedList{}
		}
		w.next.lists[name] = list
	}
	return end
}

func (w *versionWriter) writeReplies() {
	closed := map[string][]agora.Message{}
	for _, request := range w.last.state.Requests {
		closed[request.ID] = request.Replies
	}
	for i := range w.next.row.Requests {
		request := &w.next.row.Requests[i]
		request.Replies = writeList(w, repliesList+request.ID, closed[request.ID], request.Replies, compareMessages)
		delete(closed, request.ID)
	}
	for id, replies := range closed {
		writeList(w, repliesList+id, replies, nil, compareMessages)
	}
}

// The comparisons look only at ids, and at the one thing that a step edits: an offer's round of haggling.

func compareOffers(was, is *agora.Offer) likeness {
	if was.ID == is.ID && was.Round != is.Round {
		return edited
	}
	return unchangedIf(was.ID == is.ID)
}

func compareReceipts(was, is *agora.Receipt) likeness { return unchangedIf(was.ID == is.ID) }
func compareMessages(was, is *agora.Message) likeness { return unchangedIf(was.ID == is.ID) }

func compareAwaited(was, is *engine.Awaited) likeness {
	return unchangedIf(was.Seller == is.Seller && was.Question.ID == is.Question.ID)
}

func unchangedIf(same bool) likeness {
	if same {
		return unchanged
	}
	return another
}
