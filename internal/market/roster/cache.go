package roster

import (
	"slices"
	"sync"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/store"
)

// keptVersions is enough for the writer and for the snapshots that are a few commits behind it.
const keptVersions = 8

// Cache keeps the versions of an agora's roster that transactions have used lately. It is safe for concurrent use.
//
// The database decides: a transaction gets the version whose number its books have. If that is not at hand, it is
// derived from the newest one by reading again only the agents in which the two differ. The newest version's trail
// names those whose changes the transaction does not see, because they were rolled back or came after its snapshot.
// The stored changes name those that it sees and this server does not, because another server made them.
type Cache struct {
	Workspace *config.Workspace
	Config    *config.Agora

	readFiles sync.Once
	byFile    map[string]*agent.Definition

	mu     sync.Mutex
	newest *version
	recent []*version // the last used first
}

// versionIn returns the version that some books have.
func (c *Cache) versionIn(books *store.Books) *version {
	found, newest := c.find(books.Roster)
	if found != nil {
		return found
	}
	v, behind := c.derive(books, newest)
	if v == nil {
		v = c.load(books)
	}
	if !books.Failed() {
		c.keep(v, !behind)
	}
	return v
}

func (c *Cache) find(number int64) (found, newest *version) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.newest != nil && c.newest.number == number {
		return c.newest, c.newest
	}
	at := slices.IndexFunc(c.recent, func(v *version) bool { return v.number == number })
	if at < 0 {
		return nil, c.newest
	}
	found = c.recent[at]
	c.recent = slices.Insert(slices.Delete(c.recent, at, at+1), 0, found)
	return found, c.newest
}

func (c *Cache) keep(v *version, isNewest bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if isNewest {
		c.newest = v
	}
	c.recent = slices.Insert(c.recent[:min(len(c.recent), keptVersions-1)], 0, v)
}

// derive makes the books' version from another, and reports whether it is an earlier one on that one's trail.
// It returns nil if the two have no known version in common.
func (c *Cache) derive(books *store.Books, from *version) (v *version, behind bool) {
	if from == nil {
		return nil, false
	}
	shared, later, ok := commonPast(books, from)
	if !ok {
		return nil, false
	}
	v = from.next(books.Roster, slices.Concat(from.trail[:shared], later))
	read := map[string]bool{}
	for _, change := range slices.Concat(from.trail[shared:], later) {
		if !read[change.Agent] {
			read[change.Agent] = true
			v.replace(change.Agent, c.loadMember(books, change.Agent))
		}
	}
	return v, len(later) == 0
}

// commonPast returns how many changes of a version's trail the books have too, and those that they have after these.
func commonPast(books *store.Books, v *version) (shared int, later []store.RosterChange, ok bool) {
	shared = slices.IndexFunc(v.trail, func(change store.RosterChange) bool { return change.Previous == books.Roster })
	if shared >= 0 {
		return shared, nil, true
	}
	number := v.number
	for shared = len(v.trail); ; shared-- {
		later = books.RosterChanges.Since(number)
		if len(later) > 0 || shared == 0 {
			return shared, later, len(later) > 0
		}
		number = v.trail[shared-1].Previous
	}
}
