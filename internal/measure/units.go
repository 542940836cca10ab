package measure

import (
	"strings"

	"github.com/shopspring/decimal"
)

type unit struct {
	symbol    string
	dimension Dimension
	base      decimal.Decimal
}

var baseSymbols = map[Dimension]string{Mass: "g", Volume: "ml", Length: "mm"}

// units holds each unit under all of its spellings, of which the first is its symbol.
// Pounds and inches are those of the international agreement of 1959, which defines them in metric units.
var units = func() map[string]*unit {
	all := map[string]*unit{}
	define := func(dimension Dimension, base, spellings string) {
		names := strings.Fields(spellings)
		u := &unit{names[0], dimension, decimal.RequireFromString(base)}
		for _, name := range names {
			all[name] = u
		}
	}
	define(Mass, "0.001", "mg milligram milligrams")
	define(Mass, "1", "g gram grams gramme grammes")
	define(Mass, "1000", "kg kgs kilo kilos kilogram kilograms kilogramme kilogrammes")
	define(Mass, "1000000", "t tonne tonnes")
	define(Mass, "28.349523125", "oz ounce ounces")
	define(Mass, "453.59237", "lb lbs pound pounds")
	define(Volume, "1", "ml millilitre millilitres milliliter milliliters")
	define(Volume, "10", "cl centilitre centilitres centiliter centiliters")
	define(Volume, "100", "dl decilitre decilitres deciliter deciliters")
	define(Volume, "1000", "l ℓ ltr litre litres liter liters")
	define(Length, "1", "mm millimetre millimetres millimeter millimeters")
	define(Length, "10", "cm centimetre centimetres centimeter centimeters")
	define(Length, "1000", "m metre metres meter meters")
	define(Length, "1000000", "km kilometre kilometres kilometer kilometers")
	define(Length, "25.4", `in inch inches " ″ ”`)
	define(Length, "304.8", "ft foot feet")
	define(Length, "914.4", "yd yard yards")
	return all
}()

// regional holds the units that have one size in the United States and another in Britain, with a unit to use instead.
var regional = map[string]string{
	"fl oz": "ml", "floz": "ml", "fluid ounce": "ml", "cup": "ml", "pt": "ml", "pint": "ml", "qt": "l", "quart": "l",
	"gal": "l", "gallon": "l", "ton": "kg", "cwt": "kg",
}

// IsUnit reports whether a word in lower case is a unit that Parse knows.
func IsUnit(word string) bool { return units[word] != nil }
