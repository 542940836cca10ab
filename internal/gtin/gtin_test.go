package gtin

import (
	"strings"
	"testing"
)

func TestEachLengthIsReadAndPaddedFormsAreTheSame(t *testing.T) {
	for _, written := range []string{
		"96385074", "036000291452", "4 006381 333931", "978-0-306-40615-7", "10036000291459",
	} {
		digits, err := Parse(written)
		if err != nil || !Same(digits, Key(digits)) {
			t.Errorf("%q: %q, %v", written, digits, err)
		}
	}
	if !Same("036000291452", "0036000291452") || Same("036000291452", "10036000291459") || Same("", "") ||
		Same("12", "12") {
		t.Error("forms are compared wrongly")
	}
}

func TestAFaultIsNamed(t *testing.T) {
	for written, cause := range map[string]string{
		"4006381333932": "check digit", "4006381333913": "check digit", "36000291452": "leading zeros",
		"4.00638E+12": "lost digits", "ABC": "only digits", "40063x1333931": "only digits", "": "0 digits",
	} {
		if _, err := Parse(written); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", written, err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("4006381333931", uint8(3), uint8(1))
	f.Fuzz(func(t *testing.T, text string, at, by uint8) {
		digits, err := Parse(text)
		if err != nil {
			return
		}
		// The check digit finds every single wrong digit.
		slip := []byte(digits)
		i := int(at) % len(slip)
		slip[i] = '0' + (slip[i]-'0'+1+by%9)%10
		if _, err := Parse(string(slip)); err == nil {
			t.Errorf("both %s and %s pass", digits, slip)
		}
	})
}
