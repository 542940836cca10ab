package roster

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// fair is Heraklion on one database. Each cache stands for a server.
type fair struct {
	testing.TB
	store     *store.Store
	workspace *config.Workspace
}

func newFair(tb testing.TB, database string) fair {
	tb.Helper()
	dir := worktest.Heraklion(tb).Dir
	workspace, err := config.Load(dir, "")
	if err != nil {
		tb.Fatal(err)
	}
	s, err := store.Open(tb.Context(), store.Place{Workspace: dir, Database: database})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = s.Close() })
	return fair{tb, s, workspace}
}

func (f fair) server() *Cache { return &Cache{Workspace: f.workspace, Config: f.workspace.Agoras[0]} }

var errUndo = errors.New("undo")

// write commits a change unless it returns errUndo.
func (f fair) write(c *Cache, change func(*Roster) error) {
	f.Helper()
	err := f.store.Write(f.Context(), "fair", func(tx *store.Tx) error {
		books := tx.Books("fair")
		defer books.Save()
		return change(c.In(books))
	})
	if err != nil && !errors.Is(err, errUndo) {
		f.Fatal(err)
	}
}

func (f fair) read(c *Cache, read func(*Roster)) {
	f.Helper()
	err := f.store.Read(f.Context(), func(tx *store.Tx) error {
		read(c.In(tx.Books("fair")))
		return nil
	})
	if err != nil {
		f.Fatal(err)
	}
}

func selling(seller string, items ...string) agora.Listing {
	listing := agora.Listing{Seller: seller}
	for _, item := range items {
		listing.Catalog = append(listing.Catalog, agora.Ware{Item: agora.Item{Item: item, Quantity: 1}})
	}
	return listing
}

func (f fair) register(c *Cache, listings ...agora.Listing) {
	f.write(c, func(r *Roster) error {
		for _, listing := range listings {
			r.Register(r.Prepare(listing))
		}
		return nil
	})
}

// describe writes down all that a roster says.
func describe(r *Roster) string {
	var text strings.Builder
	for _, m := range r.Members() {
		fmt.Fprintln(&text, m.Name, m.Source, m.Role, m.Listing != nil, r.CheckUnlike(m.Name+"_"))
	}
	for _, match := range r.Directory().Search(agora.Message{Topic: "olives, raki"}) {
		fmt.Fprintln(&text, match.Seller, match.Wares)
	}
	fmt.Fprintln(&text, r.SellerNames(100))
	return text.String()
}

func (f fair) changeAtRandom(r *Roster, random *rand.Rand) {
	name := []string{"joe", "moe", "ann", "bob", "cy", "dee"}[random.IntN(6)]
	m := r.ByID(name)
	switch kind := random.IntN(5); {
	case kind == 0 && m != nil:
		r.Delete(m)
	case kind == 1 && m != nil && m.Remote && m.Listing != nil:
		r.Unlist(m)
	case kind == 2:
		file := []string{
			`{"role": "seller", "remote": true}`, `{"role": "seller", "catalog": [{"item": "raki", "price": 2}]}`,
		}
		written := []byte(file[random.IntN(2)])
		who, problems := f.workspace.ParseAgent(r.cache.Config, name, written)
		if len(problems) > 0 {
			f.Error(problems)
		} else if _, err := r.Put(NewPut(who), written); err != nil {
			f.Error(err)
		}
	case m == nil || m.Remote:
		r.Register(r.Prepare(selling(name, []string{"olives", "raki", "figs"}[random.IntN(3):]...)))
	}
}

func TestEveryServerSeesWhatIsStored(t *testing.T) {
	t.Run("SQLite", func(t *testing.T) { checkServersAgree(newFair(t, "")) })
	t.Run("PostgreSQL", func(t *testing.T) { checkServersAgree(newFair(t, pgtest.Start(t).NewDatabase())) })
}

func checkServersAgree(f fair) {
	random := rand.New(rand.NewPCG(1, 2))
	servers := []*Cache{f.server(), f.server(), f.server()}
	for step := range 150 {
		f.write(servers[random.IntN(len(servers))], func(r *Roster) error {
			// The longer runs push the committed version out of the cache.
			for range 1 + random.IntN(2)*random.IntN(3*keptVersions) {
				f.changeAtRandom(r, random)
			}
			if random.IntN(3) == 0 {
				return errUndo
			}
			return nil
		})
		var got, want string
		f.read(servers[random.IntN(len(servers))], func(r *Roster) { got = describe(r) })
		f.read(f.server(), func(r *Roster) { want = describe(r) })
		if got != want {
			f.Fatalf("after step %d a server has\n%s\nand the database\n%s", step, got, want)
		}
	}
}

func crowd(sellers, items int) (listings []agora.Listing) {
	for i := range sellers {
		names := make([]string, items)
		for j := range names {
			names[j] = fmt.Sprintf("sort%d good%d", j, (i*31+j*97)%2000)
		}
		listings = append(listings, selling(fmt.Sprint("seller", i), names...))
	}
	return listings
}

func TestOnlyTheAgentsThatChangedAreReadAgain(t *testing.T) {
	f := newFair(t, "")
	here, there := f.server(), f.server()
	var joe *Member
	f.read(here, func(r *Roster) { joe = r.ByID("joe") })
	check := func(after string, r *Roster, hasAnn bool) {
		t.Helper()
		if r.ByID("joe") != joe || joe == nil || (r.ByID("ann") != nil) != hasAnn || r.ByID("seller0") != nil {
			t.Errorf("after %s, the roster is wrong or was read again in full", after)
		}
	}
	undone := func(r *Roster) error {
		for _, listing := range crowd(2*keptVersions, 1) {
			r.Register(r.Prepare(listing))
		}
		return errUndo
	}
	f.write(here, undone)
	f.read(here, func(r *Roster) { check("a rollback", r, false) })
	f.write(here, undone)
	f.register(there, selling("ann", "figs"))
	f.read(here, func(r *Roster) { check("a rollback and another server's change", r, true) })
	f.read(here, func(r *Roster) {
		f.register(here, crowd(2*keptVersions, 1)...)
		check("changes that a snapshot does not see", r, true)
	})
}

func TestAServerThatCannotFollowReadsEverything(t *testing.T) {
	f := newFair(t, "")
	here, there := f.server(), f.server()
	f.read(here, (*Roster).Load)
	f.register(there, selling("ann", "figs"), selling("bob", "figs"))
	f.write(there, func(r *Roster) error {
		r.books.Exec(`DELETE FROM roster_changes WHERE seq = 1`)
		return nil
	})
	f.read(here, func(r *Roster) {
		if found := r.Directory().Search(agora.Message{Topic: "figs"}); len(found) != 2 {
			t.Errorf("found %v", found)
		}
	})
}

func TestNamesAreCheckedAmongManySellers(t *testing.T) {
	f := newFair(t, "")
	c := f.server()
	f.register(c, append(crowd(3*hintReach, 1), selling("zacharias", "figs"))...)
	f.read(c, func(r *Roster) {
		if _, err := r.Member("zachraias"); !strings.Contains(fmt.Sprint(err), `did you mean "zacharias"?`) {
			t.Errorf("an unknown name gives %v", err)
		}
		if err := r.CheckUnlike("se11er7"); !strings.Contains(fmt.Sprint(err), `like "seller7"`) {
			t.Errorf("a look-alike gives %v", err)
		}
		if err := r.CheckUnlike("sellers"); err != nil || r.SellerNames(100) != nil {
			t.Errorf("a new name gives %v, and the sellers are named as %v", err, r.SellerNames(100))
		}
	})
}

// BenchmarkRegisterAndQuery times the pair on one server, and with the query on another.
func BenchmarkRegisterAndQuery(b *testing.B) {
	for _, sellers := range []int{100, 10_000} {
		f := newFair(b, "")
		f.write(f.server(), func(r *Roster) error {
			for _, listing := range crowd(sellers, 20) {
				r.books.Listings.Save(listing)
			}
			return nil
		})
		servers, n := []*Cache{f.server(), f.server()}, 0
		for i, name := range []string{"one server", "two servers"} {
			b.Run(fmt.Sprintf("%d sellers/%s", sellers, name), func(b *testing.B) {
				f.read(servers[i], func(r *Roster) { r.Directory() })
				for b.Loop() {
					n++
					listing := selling(fmt.Sprint("new", n%50), fmt.Sprint("thing", n))
					f.write(servers[0], func(r *Roster) error {
						r.Register(r.Prepare(listing))
						return r.CheckUnlike("newcomer")
					})
					f.read(servers[i], func(r *Roster) {
						if len(r.Directory().Search(agora.Message{Topic: listing.Catalog[0].Item.Item})) != 1 {
							b.Error("the new item was not found")
						}
					})
				}
			})
		}
	}
}

func TestARegistrationFromASnapshotFitsUntilItsSellerChanges(t *testing.T) {
	f := newFair(t, "")
	server := f.server()
	var prepared *Registration
	f.read(server, func(r *Roster) { prepared = r.Prepare(selling("ann", "figs")) })
	for _, c := range []struct {
		registered string
		fits       bool
	}{{"bob", true}, {"ann", false}} {
		f.register(server, selling(c.registered, "raki"))
		f.read(server, func(r *Roster) {
			if r.Fits(prepared) != c.fits {
				t.Errorf("after %s has registered, Fits is %t", c.registered, !c.fits)
			}
		})
	}
}
