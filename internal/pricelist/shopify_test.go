package pricelist

import "testing"

const (
	olderHeaders = "Handle,Title,Published,Status,Option1 Value,Option2 Value,Variant SKU,Variant Barcode," +
		"Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Image Src\n"
	newerHeaders = "URL handle,Title,Published on online store,Status,Option1 value,Option2 value,SKU,Barcode," +
		"Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,Product image URL\n"

	export = `apron,Apron,TRUE,active,S,Red,'0041,'036000291452,shopify,3,deny,12.00,a.jpg
apron,,,,M,Red,'0042,,shopify,-2,deny,13.00,
apron,,,,,,,,,,,,b.jpg
whisk,Whisk,true,Active,Default Title,,,,,0,deny,4.50,
ladle,Ladle,true,active,Default Title,,,,shopify,-5,CONTINUE,6.00,
sieve,Sieve,FALSE,active,Fine,,,,shopify,9,deny,7.00,
sieve,,,,Coarse,,,,shopify,9,deny,7.00,
wok,Wok,true,draft,Default Title,,,,,,,30.00,
pan,Pan,true,archived,Default Title,,,,,,,20.00,
whisk-1,Whisk,true,active,Default Title,,,,,,,5.50,
cup,Cup,true,active,Default Title,,X1,12345,shopify,,deny,2.00,
mug,Mug,true,active,Default Title,,x1,4.00638E+12,,,,3.00,
jug,Jug,true,active,Default Title,,,,,,,,
pot,Pot,true,active,Default Title,,,,,,,ask,
lid,,,,Large,,,,,,,1.00,
apron,,,,L,Red,'0043,,shopify,1,deny,14.00,
`
)

func TestAShopifyExportNeedsNoMapping(t *testing.T) {
	for _, headers := range []string{olderHeaders, newerHeaders} {
		list := Read([]byte(headers+export), in("USD"))
		expectLines(t, list,
			"gtin=036000291452|item=Apron|price=12|sku=0041|stock=3|variant=S / Red",
			"item=Apron|price=13|sku=0042|stock=0|variant=M / Red",
			"item=Whisk|price=4.5", "item=Ladle|price=6", "item=Whisk|price=5.5|variant=whisk-1",
			"item=Cup|price=2|stock=0", "item=Mug|price=3",
			"item=Apron|price=14|sku=0043|stock=1|variant=L / Red")
		expectRemarks(t, list.Notes,
			`row 3, column J: "Apron" has a stock of -2`,
			`row 7: "Sieve"…not published`, `row 8: "Sieve"…not published`, `row 9: "Wok"…draft`, `row 10: "Pan"…archived`,
			`row 12, column H: "Cup" is sold without its gtin`, `row 13, column H: "Mug"…lost digits`,
			`row 14: "Jug"…no price`, `row 15, column L: "Pot" is left out…not a number`, `row 16: "lid"…title`,
			`row 12, column G: "Cup" is sold without its sku`, `row 13, column G: "Mug" is sold without its sku`,
			`row 11: "Whisk" is also the title in row 5`)
		if list.LeftOut != 7 {
			t.Errorf("%d rows were left out, not 7", list.LeftOut)
		}
	}
}

func TestAnExportWithoutQuantitiesHasUnlimitedStock(t *testing.T) {
	list := Read([]byte("Handle,Title,Variant Inventory Tracker,Variant Price,Variant Grams,"+
		"Unit Price Total Measure,Unit Price Total Measure Unit\n"+
		"tea,Tea,shopify,4.00,300,250,g\nrug,Rug,shopify,90.00,5000,2,m2\n"), in("USD"))
	expectLines(t, list, "item=Tea|price=4|size=250 g", "item=Rug|price=90")
	expectRemarks(t, list.Notes, "no inventory quantities")
}
