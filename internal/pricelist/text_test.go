package pricelist

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const clean = "item,price,stock\nCafé crème,1234.50,1200\n\"Nail, 3\"\"\",0.035,\n"

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	tabs := "item\tprice\tstock\r\nCafé crème\t1234.50\t1200\r\nNail, 3\"\t0.035\t\r\n"
	unicodeText, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)
	for name, text := range map[string]string{
		"clean":        clean,
		"BOM":          "\ufeff" + clean,
		"old Mac":      strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":         tabs,
		"Unicode text": unicodeText,
		"semicolons":   "item;price;stock\nCafé crème;1.234,50;1.200\nNail, 3\";0,035;\n",
		"sep line":     "sep=|\nitem|price|stock\nCafé crème|1'234.50|1'200\nNail, 3\"|.035|\n",
		"title":        "\"Best\" prices, 2027; all net\n,,\n\n" + clean + ",,\n  \n",
		"signs":        "item;price;stock\nCafé crème;1\u00a0234,50\u00a0€;1 200 pcs\nNail, 3\";EUR 0,035;-\n",
		"headers": " ITEM , Price (EUR),Stock,Notes\nCafe\u0301\u00a0crème , " +
			"\"€1,234.50\",\"1,200\"\n\"Nail,\n3\"\"\",3.5e-2\n",
		"two pages": "item,price,stock\nCafé crème,1234.5,1200.0\nitem,price,stock\n\"Nail, " +
			"3\"\"\",0.034999999999999996,\n",
	} {
		t.Run(name, func(t *testing.T) {
			list := Read([]byte(text), in("EUR"))
			expectLines(t, list, "item=Café crème|price=1234.5|stock=1200", `item=Nail, 3"|price=0.035`)
			expectRemarks(t, list.Notes)
		})
	}
}

func TestWhatCannotBeReadIsNamedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "the file is empty",
		"item,price\ntea,1.235":                  `row 2, column B: price: "1.235" is ambiguous…1235…1.2350…--decimal`,
		"item;price\ntea;2,50\nrice;1.235":       `row 3, column B: price: "1.235" is ambiguous`,
		"item,price,stock\ntea,2,\"1,200\"":      `row 2, column C: stock: "1,200" is ambiguous`,
		"item,price\ntea,1.2.3":                  `row 2, column B: price: "1.2.3" is not a number`,
		"item,price\ntea,2*3":                    `row 2, column B: price: "2*3" is not a number`,
		"item,price\ntea,$quantity * 2":          `row 2, column B…not part of a price`,
		"item,price\ntea,=2":                     `row 2, column B…never computed`,
		"item,price\ntea,(2.50)":                 `row 2, column B…not part of a price`,
		"item,price\ntea,19⁹⁹":                   `row 2, column B…not part of a price`,
		"item,price\n#N/A,2":                     `row 2, column A…spreadsheet's error`,
		"item,price\ntea,£2":                     `row 2, column B…is in £, but the seller's currency is USD`,
		"item,Price in EUR\ntea,2":               `row 1, column B…is in EUR`,
		"item,Price (per 100)\ntea,2":            `row 1: no column is named price`,
		"item,price,currency\ntea,2,CHF":         `row 2, column C…is in CHF`,
		"item,price,gtin\ntea,2,4.00638E+12":     `row 2, column C: gtin: "4.00638E+12" has lost digits`,
		"item;price;sku\ntea;2;4,00638E+12":      `row 2, column C: sku…has lost digits`,
		"item,price,stock\ntea,2,3 boxes":        `row 2, column C…plain count`,
		"item,price,lead time\ntea,2,3 workdays": `row 2, column C…calendar days`,
		"item,price,tiers\ntea,2,cheaper":        `row 2, column C…"100: 0.90; 500: 0.80"`,
		"item,price,PRICE\ntea,2,3":              `row 1, column C: "PRICE" and column B are both read as price`,
		"item,price\ntea,2,50":                   `row 2, column C: the row has more cells than the header`,
		"item,price,stock\ntea,2,50,\nrice,1,":   `row 2, column D: the row has more cells than the header`,
		"item,price\n\"tea,2\nrice,1":            `row 2, column A: the cell starts with a quote`,
		"item,price\n,2":                         `row 2, column A: item: the cell is empty`,
		"item,price\ncaf\xe9,2":                  `row 2, column A…Windows-1252…"CSV UTF-8"`,
		"i\x00t\x00e\x00m\x00":                   `UTF-16 without a byte order mark`,
		"\xd0\xcf\x11\xe0":                       `old Excel file`,
		// A spreadsheet counts empty rows, but neither the sep line nor a line break within a cell.
		"sep=,\nTitle\n\nitem,price\n\"green\ntea\",2\n\nrice,x": `row 6, column B`,
		"Acme\nArt-Nr;Product name;Unit price ($);x\n1;tea;2;": `row 2: no column is named item or price…"Art-Nr", …` +
			`--column 'item=Product name' --column 'price=Unit price ($)' --column sku=Art-Nr, or`,
	} {
		t.Run(want, func(t *testing.T) { expectRemarks(t, Read([]byte(text), in("USD")).Errors, want) })
	}
}

func TestThreeDigitsAfterAMarkAreReadAsTheFileOrItsUserShows(t *testing.T) {
	for _, c := range []struct{ currency, decimal, other, written, want string }{
		{"USD", "", "2.50", "1.235", "1.235"},
		{"USD", "", "2,50", "1,235", "1.235"},
		{"USD", "", "2,000.50", "1,235", "1235"},
		{"USD", ",", "2", "1.235", "1235"},
		{"USD", ".", "2", "1.235", "1.235"},
		{"USD", "", "2", "1 234,567", "1234.567"},
		{"JPY", "", "200", "¥1,235", "1235"},
	} {
		o := in(c.currency)
		o.Decimal = c.decimal
		list := Read([]byte("item;price\ntea;"+c.written+"\nrice;"+c.other), o)
		if len(list.Errors) > 0 || list.Lines[0].Get("price") != c.want {
			t.Errorf("%+v gives %v, %v", c, list.Lines, list.Errors)
		}
	}
}

func TestEveryKeyIsRead(t *testing.T) {
	list := Read([]byte(`Item,Price,SKU,GTIN,Size (kg),Min. order,lead_time,Tiers,Price 5000+,Aliases,Floor
rice,2,'007,36000291452,1.235,10,3,100: 1.90; 500+: $1.80,1.70,basmati | pilau,1.5
tea,3,="0012",400 6381 333931,500 g,,1-2 weeks,,,,
=1+1,4,1E5,,,,36h,,,,`), in("USD"))
	expectLines(t, list,
		"aliases=basmati|aliases=pilau|floor=1.5|gtin=036000291452|item=rice|leadTime=72h|minOrder=10|price=2|"+
			"size=1.2350 kg|sku=007|tier=100:1.9|tier=5000:1.7|tier=500:1.8",
		"gtin=4006381333931|item=tea|leadTime=336h|price=3|size=500 g|sku=0012",
		"item==1+1|leadTime=36h|price=4|sku=1E5")
}

func TestAMappingGoesBeforeAColumnsOwnName(t *testing.T) {
	text, o := []byte("Name,Price,Net price,Quantity,Size\ntea,3,2,40,XL\n"), in("USD")
	o.Columns = map[string]string{"item": "name", "price": "NetPrice", "stock": "Quantity", "size": ""}
	expectLines(t, Read(text, o), "item=tea|price=2|stock=40")
	euros := []byte("Name,Net price €,Quantity\ntea,2,40\n")
	expectRemarks(t, Read(euros, o).Errors, "row 1, column B…is in €")
	o.Columns["sku"] = "Code"
	expectRemarks(t, Read(text, o).Errors, `row 1: no column has the header "Code", which is named for sku…"Net price"`)
}

func TestHeadingsAndTotalsAreLeftOutWithANote(t *testing.T) {
	list := Read([]byte("sku,item,price\nDrinks,,\n1,tea,2\n2,rum,\n,Total,2\n3,ice,0.00\n"), in("USD"))
	expectLines(t, list, "item=tea|price=2|sku=1", "item=ice|price=0|sku=3")
	expectRemarks(t, list.Notes, `row 2: "Drinks"…no price`, `row 4: "rum"…no price`, `row 5: "Total"…totals`,
		"row 6, column C…given away")
}

func TestZerosThatStandForNoValue(t *testing.T) {
	expectLines(t, Read([]byte("item,price,minOrder\ntea,2,0\n"), in("USD")), "item=tea|price=2")
	list := Read([]byte("item,price,price from 10\ntea,2,1.50\nrum,9,0.00\n"), in("USD"))
	expectRemarks(t, list.Errors, "row 3, column C…leave the cell empty")
}

func TestLimits(t *testing.T) {
	lines := "item,price\n" + strings.Repeat("a,1\n", MaxLines)
	if list := Read([]byte(lines), in("USD")); len(list.Lines) != MaxLines {
		t.Errorf("%d lines were read: %v", len(list.Lines), list.Errors)
	}
	expectRemarks(t, Read([]byte(lines+"a,1\n"), in("USD")).Errors, "100001 lines: the limit is 100000")
	expectRemarks(t, Read([]byte(lines+strings.Repeat(",", maxCells)), in("USD")).Errors, "the table is too large")
}
