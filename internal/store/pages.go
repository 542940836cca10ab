package store

import (
	"encoding/json"
	"hash/crc32"
	"slices"
)

// pageLength is the most elements on a page. A shorter list, and the end of a longer one, stay in the row that owns it.
const pageLength = 8

// Pages hold the long lists of conversations, so that a step writes what it has changed and an
// event need not repeat a list. A page is never changed: a new one takes its place.
type Pages struct{ table }

// pageRun is the numbers from a first to a last.
type pageRun [2]int64

func appendToRuns(runs []pageRun, number int64) []pageRun {
	if n := len(runs); n > 0 && runs[n-1][1] == number-1 {
		runs[n-1][1] = number
		return runs
	}
	return append(runs, pageRun{number, number})
}

// pageIndex is what a row says of one of its lists.
type pageIndex struct {
	Runs []pageRun `json:"runs,omitempty"`
	// Last is the last number that was given out. Pages up to Published may be named by events, and so must stay.
	Last      int64 `json:"last,omitempty"`
	Published int64 `json:"published,omitempty"`
	// Checksum covers every page that was written, so that two rows are equal only if their lists are.
	Checksum uint32 `json:"checksum,omitempty"`
}

// page says how many elements of a list a page holds, and in how many bytes.
type page struct {
	number        int64
	length, bytes int
}

// pagedList is one list of one mission as it is stored.
type pagedList struct {
	mission int64
	name    string
	index   pageIndex
	pages   []page
}

func (l pagedList) bytes() (total int) {
	for _, p := range l.pages {
		total += p.bytes
	}
	return total
}

// readPages returns the elements of the pages that a list's index names, followed by its end, and fills in its pages.
func readPages[T any](t Pages, list *pagedList, end []T) (elements []T) {
	var p page
	var body string
	for _, run := range list.index.Runs {
		before := len(list.pages)
		t.Each([]any{&p.number, &body}, func() {
			var some []T
			t.fail(jsonColumn{&some}.Scan(body))
			p.length, p.bytes = len(some), len(body)
			elements, list.pages = append(elements, some...), append(list.pages, p)
		}, `SELECT number, body FROM pages WHERE agora = $1 AND mission = $2 AND list = $3 AND number BETWEEN $4 AND $5
			ORDER BY number`, t.agora, list.mission, list.name, run[0], run[1])
		if int64(len(list.pages)-before) != run[1]-run[0]+1 {
			t.fail(errUnreadable)
		}
	}
	if len(elements) == 0 {
		return end
	}
	return append(elements, end...)
}

// likeness says how an element of a list compares with one that was stored.
type likeness int

const (
	another likeness = iota
	edited
	unchanged
)

// writePages changes a stored list from was to is, and returns the end of it that is on no page.
// The result is right for any change, and cheap if elements were only removed, edited or appended.
func writePages[T any](t Pages, list *pagedList, was, is []T, compare func(was, is *T) likeness) (end []T) {
	stored := list.pages
	list.pages = make([]page, 0, len(stored)+1)
	var dropped []pageRun
	for _, p := range stored {
		length, changed := survivors(was[:p.length], is, compare)
		if !changed {
			list.pages = append(list.pages, p)
		} else if length > 0 {
			t.add(list, length, t.Encode(is[:length]))
		}
		if changed && p.number > list.index.Published {
			dropped = appendToRuns(dropped, p.number)
		}
		was, is = was[p.length:], is[length:]
	}
	for ; len(is) >= pageLength; is = is[pageLength:] {
		t.add(list, pageLength, t.Encode(is[:pageLength]))
	}
	for _, run := range dropped {
		t.Exec(`DELETE FROM pages WHERE agora = $1 AND mission = $2 AND list = $3 AND number BETWEEN $4 AND $5`,
			t.agora, list.mission, list.name, run[0], run[1])
	}
	list.index.Runs = nil
	for _, p := range list.pages {
		list.index.Runs = appendToRuns(list.index.Runs, p.number)
	}
	return slices.Clip(is)
}

// survivors counts the elements at the start of a list that come from a page, and reports whether the page has changed.
func survivors[T any](page, list []T, compare func(was, is *T) likeness) (length int, changed bool) {
	for i := range page {
		like := another
		if length < len(list) {
			like = compare(&page[i], &list[length])
		}
		if like != another {
			length++
		}
		changed = changed || like != unchanged
	}
	return length, changed
}

func (t Pages) add(list *pagedList, length int, body string) {
	index := &list.index
	index.Last++
	index.Checksum = crc32.Update(index.Checksum, crc32.IEEETable, []byte(body))
	list.pages = append(list.pages, page{index.Last, length, len(body)})
	t.Exec(`INSERT INTO pages (agora, mission, list, number, body) VALUES ($1, $2, $3, $4, $5)`,
		t.agora, list.mission, list.name, index.Last, body)
}

// release leaves a mission's pages to be pruned with the events that there are now.
func (t Pages) release(mission int64) {
	t.Exec(`UPDATE pages SET last_event = $3 WHERE agora = $1 AND mission = $2`, t.agora, mission, t.books.LastEvent)
}

func (t Pages) deleteUnreadable(mission int64) {
	type key struct {
		list   string
		number int64
	}
	var unreadable []key
	var k key
	var body string
	t.Each([]any{&k.list, &k.number, &body}, func() {
		if !json.Valid([]byte(body)) {
			unreadable = append(unreadable, k)
		}
	}, `SELECT list, number, body FROM pages WHERE agora = $1 AND mission = $2`, t.agora, mission)
	for _, k := range unreadable {
		t.Exec(`DELETE FROM pages WHERE agora = $1 AND mission = $2 AND list = $3 AND number = $4`,
			t.agora, mission, k.list, k.number)
	}
}

func (t Pages) releaseAll() {
	t.Exec(`UPDATE pages SET last_event = $2 WHERE agora = $1 AND last_event IS NULL`, t.agora, t.books.LastEvent)
}

// prune deletes some of the pages that no event from the oldest on names, and reports whether more may be left.
func (t Pages) prune(oldestEvent int64) (more bool) {
	return t.change(`DELETE FROM pages WHERE agora = $1 AND (mission, list, number) IN
		(SELECT mission, list, number FROM pages WHERE agora = $1 AND last_event < $2 LIMIT $3)`,
		t.agora, oldestEvent, pruneBatch) == pruneBatch
}
