package config

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
)

func (v value) text() (string, bool) {
	if !v.expect(jsonfile.String) {
		return "", false
	}
	return v.node.Text, true
}

func (v value) isText(text string) bool { return v.is(jsonfile.String) && v.node.Text == text }

// isBlank reports whether a value is left out or is text with nothing in it.
func (v value) isBlank() bool {
	return !v.given() || v.is(jsonfile.String) && strings.TrimSpace(v.node.Text) == ""
}

// prose reads text of a length that a message can carry.
func (v value) prose() string {
	text, _ := v.text()
	if utf8.RuneCountInString(text) > agora.MaxText {
		v.fail("the limit is %d characters", agora.MaxText)
	}
	return text
}

// composed reads text in one Unicode form, so that what looks equal is equal.
func (v value) composed() (string, bool) {
	text, ok := v.text()
	return norm.NFC.String(text), ok
}

// name reads what agora.CheckName allows.
func (v value) name() (string, bool) {
	name, ok := v.composed()
	return name, ok && v.check(agora.CheckName(name))
}

// oneLine reads an item, variant, alias, tag or title, or "" if it is invalid.
func (v value) oneLine() string {
	text, ok := v.text()
	text = strings.TrimSpace(text)
	if !ok || !v.check(agora.CheckLabel(text)) {
		return ""
	}
	return text
}

// optionalLine takes "" for none, as files made from tables have it.
func (v value) optionalLine() string {
	if v.isBlank() {
		return ""
	}
	return v.oneLine()
}

func (v value) labels() (labels []string) {
	for _, item := range v.list(agora.MaxLabels) {
		labels = append(labels, item.oneLine())
	}
	return labels
}

func (v value) flag() (flag, ok bool) {
	ok = v.expect(jsonfile.Bool)
	return ok && v.node.Text == "true", ok
}

// choice returns the option that the value is in any letter case, or "".
func (v value) choice(what string, options ...string) string {
	text, ok := v.text()
	if !ok {
		return ""
	}
	for _, option := range options {
		if strings.EqualFold(strings.TrimSpace(text), option) {
			return option
		}
	}
	v.fail("unknown %s %s%s", what, quote(text), advise(text, options))
	return ""
}

// choices reads one option or a list of them, and drops repeats.
func choices[T ~string](v value, what string, limit int, options []T) (chosen []T) {
	var known []string
	for _, option := range options {
		known = append(known, string(option))
	}
	for _, entry := range v.oneOrMore(limit) {
		if one := T(entry.choice(what, known...)); one != "" && !slices.Contains(chosen, one) {
			chosen = append(chosen, one)
		}
	}
	return chosen
}

var decimalNumber = regexp.MustCompile(`^-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?$`)

// parseNumber gives an infinity for a number that is too large for a float.
func parseNumber(written string) (float64, bool) {
	number, _ := strconv.ParseFloat(written, 64)
	isDigits := written != "" && strings.Trim(written, "0123456789") == ""
	return number, isDigits || decimalNumber.MatchString(written)
}

func (v value) number() (float64, bool) {
	written, ok := v.figure("a number")
	if !ok {
		return 0, false
	}
	number, ok := parseNumber(written)
	if !ok {
		v.fail("%s is not a plain number such as 1200 or 0.5", quote(written))
	}
	return number, ok
}

// Much of the world writes a thousand this way.
var dottedThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.000$`)

// whole reads a whole number from least to agora.MaxQuantity, which may be
// quoted or written as 3.0.
func (v value) whole(least int64) (int64, bool) {
	number, ok := v.number()
	if !ok {
		return 0, false
	}
	switch written := excerpt(strings.TrimSpace(v.node.Text)); {
	case strings.Contains(written, ".") && dottedThousands.MatchString(written):
		v.fail("%s is ambiguous: write it without the point", written)
	case number != math.Trunc(number):
		v.fail("%s is not a whole number", written)
	case number < float64(least):
		v.fail("%s is below %d", written, least)
	case number > agora.MaxQuantity:
		v.fail("%s is too large: the limit is %d", written, agora.MaxQuantity)
	default:
		return int64(number), true
	}
	return 0, false
}

// positive reads a whole number above zero, or returns the fallback.
func (v value) positive(fallback int) int {
	if number, ok := v.whole(1); ok {
		return int(number)
	}
	return fallback
}

// quantity returns 0 if there is none.
func (v value) quantity() int64 {
	quantity, ok := v.whole(math.MinInt32)
	if !ok || !v.check(agora.CheckQuantity(quantity)) {
		return 0
	}
	return quantity
}

func (v value) time(parse func(string, *time.Location) (time.Time, error), zone *time.Location) time.Time {
	text, ok := v.text()
	if !ok {
		return time.Time{}
	}
	at, err := parse(text, zone)
	v.check(err)
	return at
}
