package agora

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/internal/gtin"
	"github.com/agora/agora/internal/measure"
)

// MaxQuantity is the most units of one item in a message, goal or stock.
const MaxQuantity = 1_000_000_000

// Item is a number of units of one thing.
type Item struct {
	Item     string `json:"item"`
	Variant  string `json:"variant,omitempty"`
	Quantity int64  `json:"quantity"`
	// SKU is the seller's own code, and GTIN the number under the barcode.
	SKU  string `json:"sku,omitempty"`
	GTIN string `json:"gtin,omitempty"`
	// Size is the content of one unit: a mass, volume or length such as "500 g".
	Size string `json:"size,omitempty"`
	// Unverified says that the SKU and the GTIN are only the seller's word, so that they count toward no goal.
	Unverified bool `json:"unverified,omitempty"`
	// UnitPrice and Total, which is that of the whole line, are on offers and receipts where they are known.
	// They are in the agora's currency.
	UnitPrice *Money `json:"unitPrice,omitempty"`
	Total     *Money `json:"total,omitempty"`
	// Aliases are other names for the item, from its seller's catalog. An offer or a
	// receipt has only those that its buyer's goals use.
	Aliases []string `json:"aliases,omitempty"`
}

// Name returns the item with its variant and size. An item that was asked for by a code has that for a name.
func (i Item) Name() string {
	name := cmp.Or(i.Item, i.SKU, i.GTIN)
	switch {
	case i.Variant == "" && i.Size == "":
		return name
	case i.Variant == "" || i.Size == "":
		return fmt.Sprintf("%s (%s)", name, i.Variant+i.Size)
	}
	return fmt.Sprintf("%s (%s / %s)", name, i.Variant, i.Size)
}

// Label returns the name, and a code that tells the item from others of that name.
func (i Item) Label() string {
	if code := cmp.Or(i.SKU, i.GTIN); code != "" && i.Item != "" && i.Item != code {
		return fmt.Sprintf("%s [%s]", i.Name(), code)
	}
	return i.Name()
}

func (i Item) String() string { return fmt.Sprintf("%d × %s", i.Quantity, i.Label()) }

// Is reports whether i is the wanted thing: the same item or an alias of it, case and plural aside, and of the wanted
// variant, size, SKU and GTIN where those are named. A code may also stand in place of the item.
func (i Item) Is(wanted Item) bool {
	switch {
	case wanted.Variant != "" && !SameName(i.Variant, wanted.Variant):
		return false
	case wanted.SKU != "" && !sameSKU(i.SKU, wanted.SKU) && !i.hasAlias(wanted.SKU, sameSKU):
		return false
	case wanted.GTIN != "" && !gtin.Same(i.GTIN, wanted.GTIN) && !i.hasAlias(wanted.GTIN, gtin.Same):
		return false
	}
	byCodeAlone := wanted.SKU+wanted.GTIN != "" && (wanted.Item == "" || wanted.Item == cmp.Or(wanted.SKU, wanted.GTIN))
	named := byCodeAlone || SameName(i.Item, wanted.Item) || i.hasAlias(wanted.Item, SameName) || i.hasCode(wanted.Item)
	return named && (wanted.Size == "" || sameSize(i.Size, wanted.Size))
}

func (i Item) hasAlias(wanted string, same func(a, b string) bool) bool {
	return slices.ContainsFunc(i.Aliases, func(alias string) bool { return same(alias, wanted) })
}

func (i Item) hasCode(code string) bool { return sameSKU(i.SKU, code) || gtin.Same(i.GTIN, code) }

func sameSKU(a, b string) bool { return a != "" && (a == b || keyOf(a) == keyOf(b)) }

func sameSize(a, b string) bool { return a == b || measure.Of(a).Equal(measure.Of(b)) }

func keyOf(text string) string { return strings.Join(strings.Fields(lower(text)), " ") }

// Key identifies a ware within one seller's catalog: by item, variant, size, and SKU or else GTIN.
func (i Item) Key() string {
	key := keyOf(i.Item) + "\n" + keyOf(i.Variant)
	if !i.isDetailed() {
		return key
	}
	return key + "\n" + measure.Of(i.Size).Key() + "\n" + cmp.Or(keyOf(i.SKU), gtin.Key(i.GTIN))
}

func (i Item) isDetailed() bool { return i.Size != "" || i.SKU != "" || i.GTIN != "" }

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
