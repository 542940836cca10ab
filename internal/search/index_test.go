package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hbollon/go-edlib"
)

// stall is a seller with one item.
type stall struct{ id, item string }

func (s stall) ID() string    { return s.id }
func (s stall) About() string { return "" }
func (s stall) Len() int      { return 1 }
func (s stall) Ware(int) Ware { return Ware{Item: s.item} }

func with(x *Index, id, item string) *Index { return x.With(New([]Listing{stall{id, item}})) }

func sellersOf(x *Index, topic string) (ids []string) {
	q := x.Query()
	best, _ := q.Best(q.Resolve(Words(topic)), Loosely, true)
	for _, e := range best {
		ids = append(ids, e.Seller().id)
	}
	return ids
}

// settled waits for all merges, and returns the index that has their results.
func settled(x *Index) *Index {
	for {
		at := slices.IndexFunc(x.parts, func(p part) bool { return p.merge != nil })
		if at < 0 {
			return x
		}
		<-x.parts[at].merge.done
		x = x.Without("")
	}
}

func TestAChangeLeavesEarlierVersionsAsTheyWere(t *testing.T) {
	first := New([]Listing{stall{"ann", "olives"}, stall{"moe", "olives"}})
	second := with(first, "joe", "olives")
	third := with(second, "ann", "raki").Without("moe")
	branch := second.Without("joe")
	wants := map[*Index]string{first: "[ann moe]", second: "[ann joe moe]", third: "[joe]", branch: "[ann moe]"}
	for x, want := range wants {
		if got := fmt.Sprint(sellersOf(x, "olives")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestASellerThatLeavesDuringAMergeStaysGone(t *testing.T) {
	x := new(Index)
	for _, id := range []string{"a", "b", "c", "d"} {
		x = with(x, id, "olives")
	}
	// A merge of the same sellers that ends only when the test says so takes the place of the real one.
	begun, held := x.parts[0].merge, &merge{done: make(chan struct{})}
	for i := range x.parts {
		x.parts[i].merge = held
	}
	x = with(x.Without("b"), "c", "raki")
	<-begun.done
	held.result = begun.result
	close(held.done)
	x = settled(x)
	if got := fmt.Sprint(sellersOf(x, "olives"), sellersOf(x, "raki"), len(x.parts)); got != "[a d] [c] 2" {
		t.Errorf("got %s", got)
	}
}

func TestSegmentsStayFewAndRemovedSellersAreDropped(t *testing.T) {
	x := new(Index)
	for i := range 5000 {
		x = with(x, fmt.Sprintf("%04d", i%1000), "olives")
	}
	x = settled(x)
	kept := 0
	for _, p := range x.parts {
		kept += len(p.sellers)
	}
	if found := len(sellersOf(x, "olives")); found != 1000 || len(x.parts) > 24 || kept > 2000 {
		t.Errorf("%d sellers are found, and %d kept in %d segments", found, kept, len(x.parts))
	}
}

func TestTheBoundedDistanceAgreesWithTheFullTable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() []rune {
		letters := make([]rune, random.IntN(8))
		for i := range letters {
			letters[i] = []rune("abλ")[random.IntN(3)]
		}
		return letters
	}
	for range 20_000 {
		a, b, limit := word(), word(), random.IntN(maxSlips+1)
		want := min(edlib.OSADamerauLevenshteinDistance(string(a), string(b)), limit+1)
		if got := distance(a, b, limit); got != want {
			t.Fatalf("%q and %q are %d apart within %d, want %d", string(a), string(b), got, limit, want)
		}
	}
}

func BenchmarkChangeAndSearch(b *testing.B) {
	for _, sellers := range []int{100, 10_000, 100_000} {
		b.Run(fmt.Sprint(sellers, " sellers"), func(b *testing.B) {
			listings := make([]Listing, sellers)
			for i := range listings {
				listings[i] = stall{fmt.Sprintf("%06d", i), fmt.Sprint("good", i)}
			}
			x := New(listings)
			for i := 0; b.Loop(); i++ {
				item := fmt.Sprint("new", i)
				x = with(x, fmt.Sprintf("%06d", i%sellers), item)
				if len(sellersOf(x, item)) != 1 {
					b.Fatal("the new item was not found")
				}
			}
		})
	}
}
