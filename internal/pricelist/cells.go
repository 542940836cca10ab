package pricelist

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// The functions here turn one cell into plain form. Their errors go on from the cell's quoted text.

var (
	spreadsheetError = regexp.MustCompile(`^#(?:N/A|NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!|#+)$`)

	errUncomputed = errors.New(
		"is a formula that was saved without its result: open the file in a spreadsheet and save it")
)

// check refuses a cell that no key can take.
func (c cell) check() error {
	switch {
	case c.kind == uncomputedCell:
		return errUncomputed
	case c.kind == numberCell && c.format.date:
		return errors.New("is stored as a date: format the column as text or numbers, and type the value again")
	case strings.HasPrefix(c.text, "#") && spreadsheetError.MatchString(c.text):
		return errors.New("is a spreadsheet's error, not a value")
	}
	return nil
}

// number returns a cell's number in plain form, and the texts beside it.
func (r *reader) number(c cell, usuallyWhole bool) (number string, units []string, err error) {
	if c.kind == numberCell {
		number = withoutNoise(c.text)
		if len(number) > longestFigure || !isDigits(strings.Replace(strings.TrimPrefix(number, "-"), ".", "", 1)) {
			return "", nil, errNoNumber
		}
		return number, []string{c.format.unit}, nil
	}
	f, ok := splitFigure(c.text)
	switch {
	case strings.HasPrefix(c.text, "="):
		return "", nil, errors.New("is a formula, which is never computed: save its value")
	case !ok:
		return "", nil, errNoNumber
	}
	number, err = r.notation.number(f, usuallyWhole)
	return number, []string{f.before, f.after}, err
}

func (r *reader) price(c cell) (string, error) {
	number, marks, err := r.number(c, false)
	if err != nil {
		return "", err
	}
	for _, mark := range marks {
		if err := r.checkCurrency(mark); err != nil {
			return "", err
		}
	}
	return number, nil
}

// rounded returns a price with no more decimals than a price may have.
func rounded(price string) string {
	if _, fraction, _ := strings.Cut(price, "."); len(fraction) <= agora.PriceDecimals {
		return price
	}
	return decimal.RequireFromString(price).Round(agora.PriceDecimals).String()
}

// checkCurrency refuses a mark that does not stand for the seller's currency.
func (r *reader) checkCurrency(mark string) error {
	err, known := r.marks[mark]
	if !known {
		err = checkMark(mark, r.currency)
		r.marks[mark] = err
	}
	return err
}

func checkMark(mark string, currency agora.Currency) error {
	if _, err := currency.Parse(mark + " 1"); err == nil && !strings.ContainsFunc(mark, isDigit) {
		return nil
	}
	if !isCurrency(mark) {
		return fmt.Errorf("has %s, which is not part of a price", quote(mark))
	}
	return fmt.Errorf(`is in %s, but the seller's currency is %s: name the right one with "currency" or --currency`,
		mark, currency)
}

var currencySign = regexp.MustCompile(`^\pL{0,3}\p{Sc}$`)

func isCurrency(mark string) bool {
	_, err := agora.ParseCurrency(mark)
	return err == nil || currencySign.MatchString(mark)
}

var pieces = prose.Set("pc pcs piece pieces unit units ea each x stk stück")

func (r *reader) count(c cell) (string, error) {
	number, units, err := r.number(c, true)
	for _, unit := range units {
		if err == nil && unit != "" && !pieces[fold(unit)] {
			err = fmt.Errorf("has %s: write a plain count of units", quote(unit))
		}
	}
	return number, err
}

// size gives a bare number the unit of its format or header. What else it may be is for the caller to judge.
func (r *reader) size(c cell, headerUnit string) (string, error) {
	number, units, err := r.number(c, false)
	switch {
	case errors.Is(err, errNoNumber), err == nil && len(units) == 2 && units[0] != "":
		return c.text, nil
	case err != nil:
		return "", err
	}
	// A fourth decimal keeps "1.235 kg" from being found ambiguous again.
	if reading, _ := read(number); reading.ambiguous {
		number += "0"
	}
	return strings.TrimSpace(number + " " + cmp.Or(units[len(units)-1], headerUnit)), nil
}

var (
	leadTime  = regexp.MustCompile(`^(?:\d{1,4} ?(?:-|–|to) ?)?(\d{1,4}(?:[.,]\d{1,2})?) ?(\pL*)$`)
	durations = regexp.MustCompile(`^(?:\d+(?:ms|s|m|h|d) ?)+$`)
	hoursIn   = map[string]int64{
		"": 24, "d": 24, "day": 24, "days": 24, "tag": 24, "tage": 24, "h": 1, "hour": 1, "hours": 1,
		"w": 168, "wk": 168, "wks": 168, "week": 168, "weeks": 168, "woche": 168, "wochen": 168,
	}
)

// readLeadTime takes a bare number for days, unless its format or header says otherwise, and the end of a range.
func readLeadTime(c cell, headerUnit string) (string, error) {
	text := prose.Lower(c.text)
	if c.kind == numberCell {
		text = withoutNoise(text) + prose.Lower(c.format.unit)
	}
	if parts := leadTime.FindStringSubmatch(text); parts != nil {
		if hours, known := hoursIn[cmp.Or(parts[2], prose.Lower(headerUnit))]; known {
			count := decimal.RequireFromString(strings.Replace(parts[1], ",", ".", 1))
			return count.Mul(decimal.NewFromInt(hours)).String() + "h", nil
		}
	}
	if durations.MatchString(text) {
		return text, nil
	}
	return "", errors.New(`is not a time in hours, calendar days or weeks, such as "48h", "3 days" or "2 weeks"`)
}

var (
	roundedCode = regexp.MustCompile(`^(\d)(?:[.,](\d+))?[eE]\+(\d{1,2})$`)
	// textFormula is how some exports keep a spreadsheet from taking a code for a number.
	textFormula = regexp.MustCompile(`^="([^"]*)"$`)
)

// code reads a SKU or a GTIN, which a spreadsheet may have taken for a number.
func code(c cell) (string, error) {
	const exactDigits = 15
	if c.kind == numberCell {
		text := withoutNoise(c.text)
		if isDigits(text) && len(text) > exactDigits {
			return "", errors.New("is stored as a number, which keeps only 15 digits: format the column as text")
		}
		return strings.Repeat("0", max(c.format.width-len(text), 0)) + text, nil
	}
	text := strings.TrimSpace(strings.TrimPrefix(c.text, "'"))
	if !strings.ContainsAny(text, "=+") {
		return text, nil
	}
	if parts := textFormula.FindStringSubmatch(text); parts != nil {
		return parts[1], nil
	}
	if roundedCode.MatchString(text) {
		return "", errors.New("has lost digits, since a spreadsheet took it for a number: " +
			"format the column as text, and fill it again from its source")
	}
	return text, nil
}

var gtinSpacing = strings.NewReplacer(" ", "", "-", "")

// readGTIN gives a UPC back the zeros that it loses as a number. They change neither its meaning nor its check digit.
func readGTIN(c cell) (string, error) {
	const upc, ean8 = 12, 8
	text, err := code(c)
	digits := strings.TrimSuffix(gtinSpacing.Replace(text), ".0")
	if err != nil || !isDigits(digits) {
		return text, err
	}
	if len(digits) > ean8 && len(digits) < upc {
		return strings.Repeat("0", upc-len(digits)) + digits, nil
	}
	return digits, nil
}

// entries splits a cell that holds a list. It needs the cell's own text, in which a line break also divides.
func entries(text string) []string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == ';' || r == '|' || r == '\n' })
	for i, part := range parts {
		parts[i] = tidy(part)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// tiers reads a list such as "100: 0.90; 500: 0.80".
func (r *reader) tiers(text string, column int) (tiers []Tier, err error) {
	for _, entry := range entries(text) {
		from, price, found := strings.Cut(entry, ":")
		if !found || strings.Contains(price, ":") {
			return nil, errors.New(`is not a list of tiers such as "100: 0.90; 500: 0.80"`)
		}
		tier := Tier{Column: column}
		tier.From, err = r.count(cell{text: strings.TrimRight(from, "+ ")})
		if err == nil {
			tier.Price, err = r.price(cell{text: strings.TrimSpace(price)})
		}
		if err != nil {
			return nil, fmt.Errorf("has a tier that %w", err)
		}
		tiers = append(tiers, tier)
	}
	return tiers, nil
}
