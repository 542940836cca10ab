package agora

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agora/agora/internal/spell"
)

// fields reads one JSON object that an agent sent. Null and "" count as left
// out. The first error is kept in err, under the path of its field.
type fields struct {
	rules  Rules
	path   string
	values map[string]json.RawMessage
	err    *error
}

func (f fields) fail(key string, err error) {
	if *f.err == nil {
		*f.err = inField(f.path+key, err)
	}
}

func (f fields) raw(key string) (json.RawMessage, bool) {
	raw, ok := f.values[key]
	return raw, ok && string(raw) != "null" && string(raw) != `""`
}

func (f fields) require(key string) {
	if _, ok := f.raw(key); !ok {
		f.fail(key, invalid("this field is required"))
	}
}

// refuseNearMisses is for where a dropped field would do harm: "stok" means no limit on stock.
func (f fields) refuseNearMisses(known ...string) {
	for _, key := range slices.Sorted(maps.Keys(f.values)) {
		if meant, ok := spell.Nearest(key, known); ok && !slices.Contains(known, key) && f.values[meant] == nil {
			f.fail(key, invalid("there is no such field; did you mean %q?", meant))
		}
	}
}

func (f fields) decode(key, kind string, into any) bool {
	raw, ok := f.raw(key)
	if ok && json.Unmarshal(raw, into) != nil {
		f.fail(key, invalid("%s is not %s", excerpt(string(raw)), kind))
		return false
	}
	return ok
}

func (f fields) text(key string, limit int) (text string) {
	f.decode(key, "text", &text)
	if utf8.RuneCountInString(text) > limit {
		f.fail(key, Errorf(CodeTooLarge, "the limit is %d characters", limit))
		return ""
	}
	return text
}

func (f fields) label(key string) string {
	label := strings.TrimSpace(f.text(key, MaxLabel))
	if label != "" {
		f.fail(key, CheckLabel(label))
	}
	return label
}

func (f fields) labels(key string) (labels []string) {
	f.decode(key, "a list of texts", &labels)
	if len(labels) > MaxLabels {
		f.fail(key, Errorf(CodeTooLarge, "the limit is %d entries", MaxLabels))
	}
	for _, label := range labels {
		f.fail(key, CheckLabel(label))
	}
	return labels
}

// CheckLabel refuses an item, variant, alias or tag that is empty, too long or
// more than one line.
func CheckLabel(label string) error {
	switch {
	case strings.TrimSpace(label) == "":
		return invalid("it cannot be empty")
	case utf8.RuneCountInString(label) > MaxLabel:
		return Errorf(CodeTooLarge, "the limit is %d characters", MaxLabel)
	case strings.ContainsFunc(label, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }):
		return invalid("%q holds a control character", excerpt(label))
	}
	return nil
}

func (f fields) flag(key string) (flag bool) {
	f.decode(key, "true or false", &flag)
	return flag
}

// whole reads a whole number, which may be quoted or written as 3.0.
func (f fields) whole(key string) (int64, bool) {
	var number json.Number
	if !f.decode(key, "a whole number", &number) {
		return 0, false
	}
	value, _ := strconv.ParseFloat(number.String(), 64)
	switch {
	case value > MaxQuantity || value < -MaxQuantity:
		f.fail(key, invalid("%s is out of range: the limit is %d", excerpt(number.String()), MaxQuantity))
	case value != float64(int64(value)):
		f.fail(key, invalid("%s is not a whole number", excerpt(number.String())))
	default:
		return int64(value), true
	}
	return 0, false
}

func (f fields) quantity(fallback int64) int64 {
	quantity, ok := f.whole("quantity")
	if !ok {
		return fallback
	}
	f.fail("quantity", CheckQuantity(quantity))
	return quantity
}

func (f fields) stock() *int64 {
	stock, ok := f.whole("stock")
	if !ok {
		return nil
	}
	if stock < 0 {
		f.fail("stock", invalid("%d is negative", stock))
	}
	return &stock
}

func (f fields) money(key string) *Money {
	raw, ok := f.raw(key)
	if !ok {
		return nil
	}
	amount, err := f.rules.Currency.ParseJSON(raw)
	f.fail(key, err)
	return &amount
}

// price reads the price of one lot, which is zero if it is left out.
func (f fields) price() Money {
	raw, ok := f.raw("price")
	if !ok {
		return Money{}
	}
	price, err := f.rules.Currency.ParsePriceJSON(raw)
	f.fail("price", err)
	return price
}

func (f fields) requiredPrice() Money {
	f.require("price")
	return f.price()
}

func (f fields) requiredMoney(key string) Money {
	f.require(key)
	if amount := f.money(key); amount != nil {
		return *amount
	}
	return Money{}
}

func (f fields) time(key string, parse func(string, *time.Location) (time.Time, error)) time.Time {
	text := f.text(key, MaxLabel)
	if text == "" {
		return time.Time{}
	}
	at, err := parse(text, f.rules.Zone)
	f.fail(key, err)
	return at
}

// objects reads a list of objects; one object alone counts as a list of one.
func objects[T any](f fields, key string, limit int, read func(fields) T) []T {
	raw, _ := f.raw(key)
	list := make([]map[string]json.RawMessage, 1)
	var into any = &list
	if bytes.HasPrefix(raw, []byte("{")) {
		into = &list[0]
	}
	if !f.decode(key, "a list of objects", into) {
		return nil
	}
	if len(list) > limit {
		f.fail(key, Errorf(CodeTooLarge, "the limit is %d entries", limit))
		return nil
	}
	var results []T
	for i, values := range list {
		results = append(results, read(fields{f.rules, fmt.Sprintf("%s%s[%d].", f.path, key, i), values, f.err}))
	}
	return results
}
