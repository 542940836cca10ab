package config

import (
	"cmp"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/auction"
)

const (
	maxAuctions = 1000
	// longestAuction keeps closing times, and their extensions, within the years that can be written.
	longestAuction = 366 * 24 * time.Hour

	defaultDuration  = time.Hour
	defaultExtension = 5 * time.Minute
)

var auctionKeys = []string{
	"id", "kind", "seller", "buyer", "item", "variant", "quantity",
	"reserve", "increment", "extension", "priceRange", "maxQuotes", "duration",
}

// keysOfKinds says which kinds take the keys that not all do.
var keysOfKinds = map[string][]agora.AuctionKind{
	"seller":     {agora.FirstPrice, agora.SecondPrice, agora.English},
	"buyer":      {agora.Reverse},
	"reserve":    {agora.FirstPrice, agora.SecondPrice, agora.English, agora.Reverse},
	"increment":  {agora.English},
	"extension":  {agora.English},
	"priceRange": {agora.Double},
	"maxQuotes":  {agora.Double},
}

// ReadAuction reads the terms of one auction, written as in agora.JSON. Whether its parties exist is left open.
func (a *Agora) ReadAuction(data []byte) (auction.Terms, error) {
	var problems Problems
	terms, _ := a.readAuction(parse("auction", data, &problems))
	if len(problems) > 0 {
		return terms, agora.Errorf(agora.CodeInvalid, "%v", problems.sorted())
	}
	return terms, nil
}

// readAuctions must follow the agents, whom the auctions name.
func (a *Agora) readAuctions(v value) {
	for _, entry := range v.list(maxAuctions) {
		var terms auction.Terms
		var o object
		if !entry.readsCleanly(func() { terms, o = a.readAuction(entry) }) {
			continue
		}
		if slices.ContainsFunc(a.Auctions, func(t auction.Terms) bool { return t.ID == terms.ID }) {
			o.get("id").fail("there is another auction %s: give each its own id", quote(terms.ID))
		}
		if periods := a.Rules.Periods; periods != nil && terms.Duration >= periods.Length {
			o.get("duration").fail("it must be shorter than a period, so that it closes before the missions end")
		}
		a.checkParties(terms, o)
		a.Auctions = append(a.Auctions, terms)
	}
}

func (a *Agora) readAuction(v value) (auction.Terms, object) {
	o, _ := v.object(auctionKeys...)
	id, _ := o.require("id").name()
	kind := o.require("kind").choice("kind", "first-price", "second-price", "english", "reverse", "double")
	terms := auction.Terms{
		ID: agora.ID(id), Kind: agora.AuctionKind(kind), Duration: o.get("duration").auctionTime(a.auctionDuration()),
		Lot: agora.Item{
			Item: o.require("item").oneLine(), Variant: o.get("variant").optionalLine(),
			Quantity: max(o.get("quantity").quantity(), 1),
		},
	}
	if kind == "" {
		return terms, o
	}
	for key, kinds := range keysOfKinds {
		if !slices.Contains(kinds, terms.Kind) {
			o.refuse("not for the kind "+quote(kind), key)
		}
	}
	switch terms.Kind {
	case agora.Double:
		terms.Low, terms.High = a.readPriceRange(o.get("priceRange"))
		terms.MaxQuotes = int64(o.get("maxQuotes").positive(auction.DefaultMaxQuotes))
	case agora.Reverse:
		terms.Buyer, _ = o.require("buyer").name()
		terms.High = a.positiveMinor(o.get("reserve"))
	default:
		terms.Seller, _ = o.require("seller").name()
		terms.Low = a.minor(o.get("reserve"))
	}
	if terms.Kind == agora.English {
		terms.Increment = cmp.Or(a.positiveMinor(o.get("increment")), 1)
		terms.Extension = o.get("extension").auctionTime(min(defaultExtension, terms.Duration/10))
	}
	return terms, o
}

// auctionDuration is that of an auction which states none. It leaves a short period time for what follows.
func (a *Agora) auctionDuration() time.Duration {
	if periods := a.Rules.Periods; periods != nil {
		return min(defaultDuration, periods.Length/2)
	}
	return defaultDuration
}

func (v value) auctionTime(fallback time.Duration) time.Duration {
	length := v.duration(fallback)
	if length > longestAuction {
		v.fail("the limit is 366 days")
	}
	return length
}

func (a *Agora) minor(v value) int64 {
	if amount := a.readMoney(v); amount != nil {
		return amount.Minor()
	}
	return 0
}

func (a *Agora) positiveMinor(v value) int64 {
	amount := a.readMoney(v)
	if amount == nil {
		return 0
	}
	if amount.Minor() == 0 {
		v.fail("it must be more than 0")
	}
	return amount.Minor()
}

func (a *Agora) readPriceRange(v value) (low, high int64) {
	ends := v.list(agora.MaxLabels)
	if len(ends) != 2 {
		if len(ends) > 0 || v.isEmptyList() {
			v.fail(`expected the lowest and the highest price, such as ["0.01", "4.00"]`)
		}
		return 0, 0
	}
	low, high = a.minor(ends[0]), a.positiveMinor(ends[1])
	if low > high && high > 0 {
		v.fail("the lowest price must come first")
	}
	return low, high
}

// checkParties asks for a file also of a remote seller, so that a misspelt name is found.
func (a *Agora) checkParties(terms auction.Terms, o object) {
	key, name, role := "seller", terms.Seller, agent.Seller
	if terms.Kind == agora.Reverse {
		key, name, role = "buyer", terms.Buyer, agent.Buyer
	}
	var names []string
	for _, who := range a.Agents {
		names = append(names, who.Name)
	}
	switch i := slices.IndexFunc(names, sameID(name)); {
	case name == "":
	case i < 0:
		o.get(key).fail("there is no agent file for %s%s", quote(name), advise(name, names))
	case a.Agents[i].Role != role:
		o.get(key).fail("%s is not a %s", quote(name), role)
	case role == agent.Seller && !a.Agents[i].Remote:
		shop := a.Agents[i].Shop
		if nth, err := shop.Find(terms.Lot); o.get("item").check(err) {
			o.get("item").check(auction.CheckLot(terms.Lot, shop.Catalog[nth]))
		}
	}
}
