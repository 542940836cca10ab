package agora

import (
	"fmt"
	"slices"
	"strings"
)

// MaxQuantity is the most units of one item in a message, goal or stock.
const MaxQuantity = 1_000_000_000

// Item is a number of units of one thing.
type Item struct {
	Item     string `json:"item"`
	Variant  string `json:"variant,omitempty"`
	Quantity int64  `json:"quantity"`
	// Aliases are other names for the item, from its seller's catalog. An offer or a
	// receipt has only those that its buyer's goals use.
	Aliases []string `json:"aliases,omitempty"`
}

// Name returns the item with its variant.
func (i Item) Name() string {
	if i.Variant == "" {
		return i.Item
	}
	return fmt.Sprintf("%s (%s)", i.Item, i.Variant)
}

func (i Item) String() string { return fmt.Sprintf("%d × %s", i.Quantity, i.Name()) }

// Is reports whether i is the wanted thing: the same item or an alias of it,
// case and plural aside, and of the wanted variant if one is named.
func (i Item) Is(wanted Item) bool {
	if wanted.Variant != "" && !SameName(i.Variant, wanted.Variant) {
		return false
	}
	return SameName(i.Item, wanted.Item) ||
		slices.ContainsFunc(i.Aliases, func(alias string) bool { return SameName(alias, wanted.Item) })
}

// Key identifies an item and variant within one seller's catalog.
func (i Item) Key() string {
	return strings.Join(strings.Fields(lower(i.Item)), " ") + "\n" + strings.Join(strings.Fields(lower(i.Variant)), " ")
}

// ListItems writes items for people to read.
func ListItems(items []Item) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.String()
	}
	return strings.Join(names, " + ")
}

// CheckQuantity refuses a quantity below one or above MaxQuantity.
func CheckQuantity(quantity int64) error {
	switch {
	case quantity < 1:
		return invalid("the quantity %d is below one", quantity)
	case quantity > MaxQuantity:
		return invalid("the quantity %d is too large: the limit is %d", quantity, MaxQuantity)
	}
	return nil
}
