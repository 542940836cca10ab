package roster

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/tidwall/btree"
	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/search"
	"github.com/agora/agora/internal/store"
)

// trailLength is how many of the changes that led to it a version remembers. It is more than one commit holds.
const trailLength = 1024

// version is all members at one moment. Once in use it does not change. A change makes a new version,
// which shares all else with the old one: the trees copy on write, and so does the index.
type version struct {
	number     int64
	byID       *btree.BTreeG[*Member]
	byLikeness *btree.BTreeG[*Member]
	index      *search.Index
	// trail holds the last changes that led here, the oldest first.
	trail []store.RosterChange
}

func newVersion(number int64, members []*Member) *version {
	v := &version{
		number: number,
		byID:   btree.NewBTreeG(func(a, b *Member) bool { return a.id < b.id }),
		byLikeness: btree.NewBTreeG(func(a, b *Member) bool {
			return cmp.Or(strings.Compare(a.likeness, b.likeness), strings.Compare(a.id, b.id)) < 0
		}),
	}
	for _, m := range members {
		v.byID.Set(m)
		v.byLikeness.Set(m)
	}
	var listings []agora.Listing
	var priceLists []*Member
	var indexing errgroup.Group
	indexing.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range v.byID.Items() {
		switch {
		case m.Listing == nil:
		case len(m.Listing.Catalog) > agora.MaxWares:
			priceLists = append(priceLists, m)
		default:
			listings = append(listings, *m.Listing)
		}
		if m.isLarge() {
			indexing.Go(func() error {
				m.Index()
				return nil
			})
		}
	}
	v.index = (*search.Index)(agora.NewDirectory(listings))
	_ = indexing.Wait() // none fails
	// A long price list is indexed once, for itself and for the directory.
	for _, m := range priceLists {
		v.index = v.index.With((*search.Index)(m.Index()))
	}
	return v
}

// next returns a copy with another number and trail, which the caller may change until it shares it.
func (v *version) next(number int64, trail []store.RosterChange) *version {
	trail = trail[max(len(trail)-trailLength, 0):]
	return &version{number, v.byID.Copy(), v.byLikeness.Copy(), v.index, trail}
}

// replace puts a member in place of the one with an id, or removes that if the member is nil.
func (v *version) replace(id string, m *Member) {
	old := v.member(id)
	if old != nil {
		v.byID.Delete(old)
		v.byLikeness.Delete(old)
	}
	if m != nil {
		v.byID.Set(m)
		v.byLikeness.Set(m)
	}
	switch {
	case m != nil && m.Listing != nil:
		v.index = v.index.With((*search.Index)(m.segment()))
	case old != nil && old.Listing != nil:
		v.index = v.index.Without(id)
	}
}

func (v *version) member(id string) *Member {
	m, _ := v.byID.Get(&Member{id: id})
	return m
}

// alike returns a member whose name has a likeness, or nil.
func (v *version) alike(likeness string) (found *Member) {
	v.byLikeness.Ascend(&Member{likeness: likeness}, func(m *Member) bool {
		if m.likeness == likeness {
			found = m
		}
		return false
	})
	return found
}

// namesAround returns the names of up to reach members on either side of an id, in no order.
func (v *version) namesAround(id string, reach int, among func(*Member) bool) (names []string) {
	for _, walk := range []func(*Member, func(*Member) bool){v.byID.Ascend, v.byID.Descend} {
		seen := 0
		walk(&Member{id: id}, func(m *Member) bool {
			if among(m) {
				names = append(names, m.Name)
			}
			seen++
			return seen < reach
		})
	}
	return names
}
