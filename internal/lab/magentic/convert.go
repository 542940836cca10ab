package magentic

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Conversion is a data set in the terms of an agora.
type Conversion struct {
	// Files holds what to write as JSON, by path in the agora's folder.
	Files map[string]any
	// Origins holds the data set's file for each agent's path.
	Origins                  map[string]string
	Sellers, Buyers, Renamed int
	// Notes say what was left out.
	Notes []string
}

type rulesFile struct {
	Title string            `json:"title"`
	Clock map[string]string `json:"clock"`
}

type sellerFile struct {
	Role        agent.Role `json:"role"`
	Description string     `json:"description,omitempty"`
	Tags        []string   `json:"tags,omitempty"`
	Catalog     []ware     `json:"catalog"`
}

type ware struct {
	Item  string `json:"item"`
	Price string `json:"price"`
	Floor string `json:"floor,omitempty"`
}

type buyerFile struct {
	Role    agent.Role `json:"role"`
	Task    any        `json:"task"`
	Budget  string     `json:"budget"`
	Mandate string     `json:"mandate"`
	Goals   []goal     `json:"goals"`
}

type goal struct {
	AllOf      []agora.Goal `json:"allOf"`
	SellerTags []string     `json:"sellerTags,omitempty"`
	Value      string       `json:"value"`
}

// Convert makes a seller of each business and a buyer of each customer.
func (d *DataSet) Convert(floors bool) *Conversion {
	// The data has no dates. With a simulated clock, a model's WAIT costs no real time.
	rules := rulesFile{d.title, map[string]string{"start": "2025-01-06T09:00:00Z"}}
	c, names := &Conversion{Files: map[string]any{"agora.JSON": rules}, Origins: map[string]string{}}, newNamer()
	for _, b := range d.businesses {
		c.add(b.party, names.name(b.Name, b.ID, "Business"), c.seller(b, floors))
		c.Sellers++
	}
	for _, who := range d.customers {
		c.add(who.party, names.name(who.Name, who.ID, "Customer"), buyer(who))
		c.Buyers++
	}
	return c
}

func (c *Conversion) add(p party, name string, file any) {
	path := "agents/" + name + ".JSON"
	c.Files[path], c.Origins[path] = file, p.file
	if name != p.Name {
		c.Renamed++
	}
}

func (c *Conversion) seller(b business, floors bool) sellerFile {
	file := sellerFile{Role: agent.Seller, Description: b.Description}
	for _, amenity := range slices.Sorted(maps.Keys(b.Amenities)) {
		if b.Amenities[amenity] {
			file.Tags = append(file.Tags, amenity)
		}
	}
	var floor string
	if floors && b.FloorFactor != nil {
		floor = "$price * " + b.FloorFactor.String()
	}
	for _, dish := range c.distinct(b.party) {
		file.Catalog = append(file.Catalog, ware{dish.name, dish.price.StringFixed(2), floor})
	}
	return file
}

// distinct keeps the cheapest of the items that differ only in case or plural, since a market takes them for one.
func (c *Conversion) distinct(p party) (kept menu) {
	for _, next := range p.Menu {
		i := slices.IndexFunc(kept, func(d dish) bool { return agora.SameName(d.name, next.name) })
		if i < 0 {
			kept = append(kept, next)
			continue
		}
		if next.price.LessThan(kept[i].price) {
			kept[i], next = next, kept[i]
		}
		c.Notes = append(c.Notes, fmt.Sprintf("%s: %q is left out, since it counts as %q, which costs no more",
			p.file, next.name, kept[i].name))
	}
	return kept
}

func buyer(c customer) buyerFile {
	wanted, targets := goal{SellerTags: c.Amenities}, decimal.Zero
	for _, dish := range c.Menu {
		wanted.AllOf, targets = append(wanted.AllOf, agora.Goal{Item: dish.name}), targets.Add(dish.price)
	}
	wanted.Value = targets.Add(targets).StringFixed(2)
	file := buyerFile{Role: agent.Buyer, Task: c.Request, Budget: "unlimited", Mandate: "score", Goals: []goal{wanted}}
	if strings.Contains(c.Request, "{") {
		file.Task = agent.Instruction{Text: c.Request, InjectState: new(false)}
	}
	return file
}
