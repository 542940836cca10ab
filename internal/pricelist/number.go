package pricelist

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// figure is a number as a cell has it, with the text on either side.
type figure struct {
	before, digits, after string
	negative              bool
}

const longestFigure = 60

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) })
}

// splitFigure cuts "-€ 1.234,50" or "12,- EUR" at the first and the last digit.
func splitFigure(text string) (f figure, ok bool) {
	if len(text) > longestFigure {
		return f, false
	}
	text = width.Narrow.String(text)
	start, end := strings.IndexFunc(text, isDigit), strings.LastIndexFunc(text, isDigit)+1
	if start < 0 {
		return f, false
	}
	// A point belongs to ".5" and "$.5", but not to "Fr.5".
	if start > 0 && (text[start-1] == '.' || text[start-1] == ',') && !endsInLetter.MatchString(text[:start-1]) {
		start--
	}
	f = figure{before: text[:start], digits: text[start:end], after: text[end:]}
	f.negative = strings.ContainsAny(f.before, "-−")
	f.before = strings.Trim(f.before, " -−")
	f.after = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(f.after, ",-"), ".-"))
	return f, true
}

var (
	endsInLetter = regexp.MustCompile(`\pL$`)
	scientific   = regexp.MustCompile(`^\d(?:[.,]\d+)?[eE][-+]?\d{1,2}$`)
	// Groups of two are India's lakhs and crores.
	grouped = regexp.MustCompile(`^([1-9]\d{0,2}(?:[.,'’ ]\d{2,3})*[.,'’ ]\d{3})(?:([.,])(\d+))?$`)
)

// reading is what digits and separators say by themselves.
type reading struct {
	whole, fraction string
	// point and group are the marks that it has for decimals and thousands.
	point, group string
	// ambiguous says that the point may as well be a mark for thousands, as in "1.235".
	ambiguous bool
}

func read(digits string) (r reading, ok bool) {
	at := strings.IndexAny(digits, ".,")
	switch {
	case at < 0 && isDigits(digits):
		return reading{whole: digits}, true
	case at >= 0 && (at == 0 || isDigits(digits[:at])) && isDigits(digits[at+1:]):
		r = reading{whole: digits[:at], point: digits[at : at+1], fraction: digits[at+1:]}
		r.ambiguous = len(r.fraction) == 3 && at >= 1 && at <= 3 && digits[0] != '0'
		return r, true
	case scientific.MatchString(digits):
		number, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
		r.whole, r.fraction, _ = strings.Cut(strconv.FormatFloat(number, 'f', -1, 64), ".")
		return r, true
	}
	parts := grouped.FindStringSubmatch(digits)
	if parts == nil {
		return r, false
	}
	r = reading{point: parts[2], fraction: parts[3]}
	r.group = string([]rune(strings.TrimLeftFunc(parts[1], isDigit))[0])
	r.whole = strings.ReplaceAll(parts[1], r.group, "")
	// In "1 234,567" the pattern has taken the decimals for a group.
	if at := strings.IndexAny(r.whole, ".,"); at >= 0 && r.point == "" {
		r.whole, r.point, r.fraction = r.whole[:at], r.whole[at:at+1], r.whole[at+1:]
	}
	return r, isDigits(r.whole) && r.point != r.group && (r.fraction == "" || isDigits(r.fraction))
}

// plain writes the number with a point, and without zeros that say nothing.
func (r reading) plain() string {
	const exactDigits = 15
	whole, fraction := strings.TrimLeft(r.whole, "0"), strings.TrimRight(r.fraction, "0")
	if whole == "" {
		whole = "0"
	}
	switch {
	case fraction == "":
		return whole
	case len(whole)+len(fraction) > exactDigits:
		return withoutNoise(whole + "." + fraction)
	}
	return whole + "." + fraction
}

// withoutNoise keeps the 15 digits of a float that a spreadsheet shows, so that 0.30000000000000004 is 0.3.
func withoutNoise(text string) string {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64)
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// notation is how a file writes numbers, as its plain cases show or its user says.
type notation struct {
	points, groups map[string]bool
	// stated says that the user has named the decimal mark.
	stated bool
}

func otherMark(mark string) string {
	if mark == "." {
		return ","
	}
	return "."
}

func newNotation(decimal string) *notation {
	n := &notation{points: map[string]bool{}, groups: map[string]bool{}, stated: decimal != ""}
	if n.stated {
		n.points[decimal], n.groups[otherMark(decimal)] = true, true
	}
	return n
}

// learn takes a number that can be read in one way only as a witness of the file's marks.
func (n *notation) learn(text string) {
	f, _ := splitFigure(text)
	if r, ok := read(f.digits); ok && !r.ambiguous && !n.stated {
		n.points[r.point], n.groups[r.group] = true, true
	}
}

var errNoNumber = errors.New("is not a number")

// number returns a figure in plain form. "1.235" has decimals if the file's other numbers have a decimal
// point, and is thousands if they have such thousands. For what is usually whole, a decimal comma shows that too.
func (n *notation) number(f figure, usuallyWhole bool) (string, error) {
	r, ok := read(f.digits)
	if !ok {
		return "", errNoNumber
	}
	mark, other := r.point, otherMark(r.point)
	switch {
	case !r.ambiguous && n.stated && mark != "" && !n.points[mark]:
		return "", fmt.Errorf("does not have the decimal mark %q", other)
	case !r.ambiguous, n.points[mark] && !n.points[other] && !n.groups[mark]:
	case !n.points[mark] && (n.groups[mark] || usuallyWhole && n.points[other]):
		r = reading{whole: r.whole + r.fraction}
	default:
		return "", fmt.Errorf(`is ambiguous: write %s for thousands or %s0 for decimals, `+
			`or name the file's decimal mark with "decimal" or --decimal`, r.whole+r.fraction, f.digits)
	}
	if f.negative {
		return "-" + r.plain(), nil
	}
	return r.plain(), nil
}
