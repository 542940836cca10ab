// Package gtin checks and compares Global Trade Item Numbers, the digits under a barcode.
package gtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/internal/wording"
)

var separators = strings.NewReplacer(" ", "", "-", "", "\u00a0", "")

// Parse returns the digits of a GTIN-8, UPC, EAN or GTIN-14, which may be written with spaces and hyphens.
func Parse(text string) (string, error) {
	const longest = 40
	digits, shown := separators.Replace(strings.TrimSpace(text)), wording.Shorten(text, longest)
	switch {
	case strings.Contains(strings.ToUpper(digits), "E+"):
		return "", fmt.Errorf("%q has lost digits, as in a spreadsheet: keep a GTIN as text, and not as a number",
			shown)
	case !isDigits(digits):
		return "", fmt.Errorf("%q is not a GTIN, which has only digits", shown)
	case !hasLength(digits):
		return "", fmt.Errorf("%q has %d digits, and a GTIN has 8, 12, 13 or 14, leading zeros included",
			shown, len(digits))
	case checkDigit(digits) != digits[len(digits)-1]:
		return "", fmt.Errorf("%q is mistyped: its check digit, the last one, does not fit the others", shown)
	}
	return digits, nil
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

func hasLength(digits string) bool { return slices.Contains([]int{8, 12, 13, 14}, len(digits)) }

// checkDigit weighs the digits before the last with 3 and 1 in turn, from the right.
func checkDigit(digits string) byte {
	sum, weight := 0, 3
	for i := len(digits) - 2; i >= 0; i-- {
		sum += weight * int(digits[i]-'0')
		weight = 4 - weight
	}
	return byte('0' + (10-sum%10)%10)
}

// Key returns the 14 digits that all forms of one GTIN share, or "" for a text that does not have the form of one.
func Key(digits string) string {
	if !hasLength(digits) || !isDigits(digits) {
		return ""
	}
	return strings.Repeat("0", 14-len(digits)) + digits
}

// Same reports whether two texts are forms of one GTIN.
func Same(a, b string) bool { return Key(a) != "" && Key(a) == Key(b) }
