package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func withPriceList(text string) files {
	return files{"m/agents/A.JSON": `{"catalog": {"file": "a.csv"}}`, "m/a.csv": text}
}

func TestAPriceListGivesTheSameShopAsInlineLines(t *testing.T) {
	fromFile := sound(t,
		withPriceList(`item;variant;sku;gtin;size;quantity;price;floor;stock;minOrder;leadTime;price from 100;aliases
rice;brown;R-1;4006381333931;0,5 kg;2;1,235;1,10;1.200;4;3 days;1,05;pilau|basmati
tea;;;;;;3;;;;;;`)).Agents[0].Shop
	inline := soundAgent(t, `{"catalog": [
		{"item": "rice", "variant": "brown", "sku": "R-1", "gtin": "4006381333931", "size": "0.5 kg", "quantity": 2,
		 "price": 1.235, "floor": "1.10", "stock": 1200, "minOrder": 4, "leadTime": "3d",
		 "tiers": [{"from": 100, "price": "1.05"}], "aliases": ["pilau", "basmati"]},
		{"item": "tea", "price": 3}]}`).Shop
	if !reflect.DeepEqual(fromFile, inline) {
		t.Errorf("got  %+v\nwant %+v", fromFile, inline)
	}
}

func TestAPriceListGetsTheChecksOfInlineLines(t *testing.T) {
	expectProblems(t, load(t,
		write(t, withPriceList("item,price,floor,gtin\ntea,2,3,\nTeas,2,,\nrum,-1,,\ngin,1,,4006381333932"))).Problems(),
		"a.csv:2 row 2, column C: floor: 3.00 is above the price",
		`a.csv:3 row 3, column A: item: "Teas" is listed twice, first in row 2`,
		"a.csv:4 row 4, column B: price: the amount -1 is negative",
		"a.csv:5 row 5, column D: gtin")
	expectProblems(t, load(t, write(t, withPriceList("item,price\ntea,\n"))).Problems(),
		"a.csv:1 nothing that can be sold", `a.csv:2 "tea" is left out`)
}

func TestPricesAreInTheSellersCurrency(t *testing.T) {
	content := withPriceList("item,price\ntea,€2\n")
	expectProblems(t, load(t, write(t, content)).Problems(), "a.csv:2 the seller's currency is USD")
	content["m/agora.JSON"] = `{"rates": {"EUR": "1.08"}}`
	content["m/agents/A.JSON"] = `{"currency": "EUR", "catalog": {"file": "a.csv"}}`
	sound(t, content)
}

func TestABadLineOfAShopifyExportDoesNotStopTheRest(t *testing.T) {
	list := sound(t, withPriceList("Handle,Title,Variant Price\ntea,Tea,-2\nrum,Rum,3\nrum,,4\n")).PriceLists[0]
	expectEqual(t, [2]int{list.Lines, list.LeftOut}, [2]int{1, 2})
	expectProblems(t, list.Notes, `a.csv:2 "Tea" is left out: price`,
		`a.csv:4 "Rum" is left out: item: "Rum" is listed twice`)
}

func TestRepeatsOfAProblemAreSummarised(t *testing.T) {
	rows, lines, unlike := "item,price,stock\n", "", ""
	for i := range 200 {
		rows += fmt.Sprintf("w%d,£%[1]d,many\n", i)
		lines += fmt.Sprintf("\n"+`{"item": "w%d", "price": "£%[1]d", "weight": 1, "colour": 2},`, i)
		unlike += fmt.Sprintf("\n"+`{"item": "w%d", "price": 1, "key%[1]d": 1},`, i)
	}
	expectProblems(t, load(t, write(t, withPriceList(rows))).Problems(),
		"a.csv:2 (and 199 others like this, in rows 3, 4, 5, 6, …, 201)", "a.csv:2 column C: stock")
	inline := func(lines string) Problems {
		return load(t, write(t, files{"m/agents/A.JSON": `{"catalog": [` + lines + `]}`})).Problems()
	}
	expectProblems(t, inline(lines), "A.JSON:2 199 others like this, in lines 3,", `A.JSON:2 "weight"`,
		`A.JSON:2 "colour"`)
	if problems := inline(unlike); len(problems) != 21 || !strings.Contains(problems[20].Message, "180 more") {
		t.Errorf("got:\n%v", problems)
	}
}

func TestAPriceListLiesInTheAgorasFolder(t *testing.T) {
	content := withPriceList("item,price\ntea,2\n")
	content["secret.csv"] = "item,price\nsecret,x\n"
	dir := write(t, content)
	outside := filepath.Join(dir, configurationsDir, "secret.csv")
	if err := os.Symlink(outside, filepath.Join(dir, configurationsDir, "m", "link.csv")); err != nil {
		t.Skip(err)
	}
	w := load(t, dir)
	for file, want := range map[string]string{
		"../secret.csv": "not a path inside", filepath.ToSlash(outside): "not a path inside", "link.csv": "cannot be read",
		"agents/A.JSON": "cannot be read as a price list", "b.csv": `there is no file "b.csv"`, ".a.csv": "hidden",
	} {
		_, problems := w.ParseAgent(w.Agoras[0], "B", fmt.Appendf(nil, `{"catalog": {"file": %q}}`, file))
		expectProblems(t, problems, "B.JSON:1 "+want)
	}
	who, problems := w.ParseAgent(w.Agoras[0], "B", []byte(`{"catalog": {"file": "a.csv"}}`))
	expectProblems(t, problems)
	expectEqual(t, who.Shop.Catalog[0].Item.Item, "tea")
}
