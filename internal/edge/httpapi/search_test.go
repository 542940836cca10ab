package httpapi

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

const deli = `{"role": "seller", "description": "A delicatessen.", "catalog": [
	{"item": "rye bread", "price": 3, "size": "750 g"}, {"item": "eggs", "quantity": 6, "price": 2},
	{"item": "Crème fraîche", "price": 2, "sku": "CF-17"}, {"item": "milk", "size": "1 l", "price": 1},
	{"item": "cherry", "aliases": ["Kirsche"], "price": 1}]}`

func TestASearchFindsAgentsWithTheWaresThatFit(t *testing.T) {
	s := start(t, setup{})
	s.do("PUT", heraklion+"/agents/M%C3%BCller", deli).is(201)
	s.do("PUT", heraklion+"/agents/%C5%81ukasz", `{"catalog": [{"item": "Süßes Smørrebrød", "price": 1}]}`).is(201)
	for search, want := range map[string]string{
		"muller":       "Müller: rye bread +4",
		"delicatessen": "Müller: rye bread +4",
		"lukasz":       "Łukasz: Süßes Smørrebrød +0",
		"SÜSS smorre":  "Łukasz: Süßes Smørrebrød +0",
		"smør":         "Łukasz: Süßes Smørrebrød +0",
		"xen":          "Xenos: +0",
		"CREME":        "Müller: Crème fraîche +0",
		"cf-17":        "Müller: Crème fraîche +0",
		"cherries":     "Müller: cherry +0",
		"chery":        "Müller: cherry +0",
		"kirs":         "Müller: cherry +0",
		"black olives": "Moe: black olives +0",
		"submarine":    "",
		"%_":           "",
	} {
		var found []string
		answer := s.get(heraklion + "/agents?wares=1&search=" + url.QueryEscape(search)).is(200)
		for _, a := range decode[executor.List[executor.Agent]](answer).Items {
			text := a.Name + ":"
			for _, ware := range a.Catalog {
				text += " " + ware.Item.Item
			}
			found = append(found, fmt.Sprintf("%s +%d", text, a.MoreWares))
		}
		equal(t, search, strings.Join(found, ", "), want)
	}
	s.get(heraklion+"/agents?wares=0&search=muller").is(200, `"moreWares":5`)
	s.get(heraklion+"/agents?search="+strings.Repeat("a", 201)).refuses(422, agora.CodeInvalid, "search")

	catalog := heraklion + "/agents/M%C3%BCller/catalog"
	s.get(catalog+"?search=re&limit=1").is(200, "rye bread", `"next":"1"`, `"total":2`)
	s.get(catalog+"?search=re&cursor=1").is(200, "Crème", `"next":null`)
	s.get(catalog+"?search=submarine").is(200, `"items":[]`, `"total":0`)
	all := s.get(catalog).is(200, `"total":5`, `{"price":"4.00","unit":"kg"}`, `{"price":"0.3333","unit":"unit"}`)
	equal(t, "the lines with a price to compare by", strings.Count(all.body, "pricePer"), 2)
}

func TestActivityOfOneSellerAndAfterAnEvent(t *testing.T) {
	s := start(t, setup{})
	s.get(heraklion+"/agents/Moe/activity").is(200, `"sales":0,"turnover":"0.00","receipts":[],"prices":[]`)
	s.get(heraklion+"/agents/Xenos/activity").refuses(409, agora.CodeWrongRole, "buyer")
	s.get(heraklion+"/agents/Mo/activity").refuses(404, agora.CodeUnknownAgent, "Mo")
	s.post(xenos+"/run?wait=true", "").is(200)
	s.do("DELETE", heraklion+"/agents/Moe", "").is(204)
	moe := decode[executor.Activity](s.get(heraklion+"/agents/moe/activity").is(200, `"sales":1,"turnover":"2.00"`))
	equal(t, "Moe's receipts and prices", [2]int{len(moe.Receipts), len(moe.Prices)}, [2]int{1, 2})
	s.get(fmt.Sprintf("%s/activity?after=%d", heraklion, moe.LastEvent)).is(200, `"sales":3`, `"prices":[]`)
}
