package prose

import "strings"

// Set returns the set of the words in a text.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}

// IsFiller reports whether a word of a question says nothing about the goods.
func IsFiller(word string) bool { return fillers[word] }

var fillers = Set(`a about agent agents all also an any anyone anything are ask at availability available
	best buy by can cheap cheaper cheapest cost costs could d do does each everything find for from get give got has
	have hello hi how i in info information inquire is it item items know like list looking many market marketplace
	me much my need of offer offering offers on order please price prices pricing provide provides purchase quote s
	sale sell seller sellers selling sells show sold some someone stock tell that the their there this to total
	vendor vendors other others offerings goods products wares merchants traders contacts names here want we what when
	where which whichever who will with would you your`)

// leadIns may stand before a count, as fillers may. Search still reads them.
var leadIns = Set(`accept am another buying check confirm exactly inquiry interested just kindly ll m negotiate only pay
	purchasing quantity qty re request requesting send take us yes`)

// IsContainer reports whether a word may stand between a count and its goods, as in "3 cans of cola".
func IsContainer(word string) bool { return containers[word] || pluralContainers[word] }

var (
	containers       = Set("bag bottle box can cup glass jar pack pc piece portion tin unit")
	pluralContainers = Set("bags bottles boxes cans cups glasses jars packs pcs pieces portions tins units")
)

// counterWords are the Chinese and Japanese words for pieces, bottles and the like.
const counterWords = "个個只本件瓶张張枚台盒袋罐杯冊"

// adjectives may stand between a count and its goods though no seller lists them.
var adjectives = Set(`big black blue brown cheap cheapest cold extra fresh good green grey gray hot large medium
	more new nice orange organic pink purple red ripe small used white yellow`)

// contents are the units of what a package holds, so that "2 x 500 g" is two packages.
var contents = Set(`cl dl g gal gallon gallons gr gram gramme grammes grams kg kgs kilo kilogram kilograms kilos l
	lb lbs liter liters litre litres mg ml ounce ounces oz pint pints pound pounds quart quarts ton tonne tonnes tons`)

// dimensions are the other units. "10 x 15 cm" is one size.
var dimensions = Set(`% amp amps centimeter centimeters centimetre centimetres cm feet foot ft gb ghz hz inch inches
	k kb km kw m mah mb meter meters metre metres mhz millimeter millimeters millimetre millimetres mm mp percent tb v
	volt volts w watt watts yard yards yd`)

func isUnit(word string) bool {
	return contents[word] || dimensions[word] || spanUnits[word] != 0 || longSpans[word]
}

// IsCurrency reports whether a token is a currency's symbol, or one of the usual words and codes for money.
func IsCurrency(word string) bool {
	return currencies[word] || strings.ContainsFunc(word, isCurrencySymbol)
}

var currencies = Set(`aud brl buck bucks cad cent cents chf cny czk dkk dollar dollars eur euro euros franc francs
	gbp hkd huf inr jpy krw mxn nok nzd pence pln quid rupee rupees sek sgd usd yen yuan zar 円 元`)

// IsScale reports whether a word multiplies the number before it.
func IsScale(word string) bool {
	return scales[word] || strings.HasPrefix(word, "million") || strings.HasPrefix(word, "billion") ||
		strings.IndexAny(word, "十百千万萬億亿") == 0
}

var scales = Set(`bil bn cr crore crores dozen grand hundred k lac lacs lakh lakhs m mil mill mille milioni millones mio
	mln mn mrd tausend thousand trillion tsd тыс млн`)

// vagueNumbers speak of a number that the grammar does not read. The words of other languages
// are here so that "drei Äpfel" is refused, and not taken for one apple.
var vagueNumbers = Set(`billion billions couple crore dozens few gross half handful hundreds lakh million millions
	multiple pair pairs quarter several thousands twice
	zwei drei vier funf sechs sieben acht neun zehn zwolf zwanzig dreissig hundert tausend dutzend
	deux trois quatre cinq sept huit dix onze douze vingt trente douzaine
	dos tres cuatro cinco seis siete ocho nueve diez doce veinte treinta cien docena
	tre quattro cinque sei sette otto nove dieci dodici venti dozzina
	dois duas quatro sete oito dez doze vinte duzia twee drie vijf zes zeven negen tien twaalf
	δυο τρια τρεις τεσσερα τεσσερις πεντε εξι επτα οκτω εννεα δεκα
	два две три четыре пять шесть семь восемь девять десять`)

var smallNumbers = map[string]int64{
	"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
	"ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16,
	"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
	"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
}
