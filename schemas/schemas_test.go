package schemas_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/schemas"
)

// fits returns a check against the whole schema, or against one of its definitions.
func fits(t *testing.T, fragment string) func(payload string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schemas.Message))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("message.schema.json", document); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("message.schema.json" + fragment)
	return func(payload string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(payload))
		if err != nil {
			t.Fatalf("%.100s: %v", payload, err)
		}
		return schema.Validate(value)
	}
}

func message(action, fields string) string {
	return fmt.Sprintf(`{"id":"a","action":%q%s}`, action, strings.TrimSuffix(","+fields, ","))
}

func offering(fields string) string {
	return message("OFFER", `"replyTo":"m1","offers":[{`+fields+`}]`)
}

func listing(fields string) string { return message("REGISTER", `"catalog":[{`+fields+`}]`) }

func text(length int) string { return `"` + strings.Repeat("é", length) + `"` }

// list numbers its entries, which have one %d each.
func list(entry string, length int) string {
	entries := make([]string, length)
	for n := range entries {
		entries[n] = fmt.Sprintf(entry, n)
	}
	return "[" + strings.Join(entries, ",") + "]"
}

const olives = `"items":[{"item":"olives","quantity":4}]`

// atLimits returns messages that reach each limit, and pass it by an excess.
func atLimits(excess int) []string {
	return []string{
		`{"action":"LEAVE","id":` + text(128+excess) + `}`,
		message("ANSWER", `"replyTo":`+text(128+excess)),
		message("ANSWER", `"replyTo":"m1","text":`+text(agora.MaxText+excess)),
		message("ANSWER", `"replyTo":"m1","prices":`+list(`{"item":"i%d","price":1}`, agora.MaxQuotes+excess)),
		message("QUERY", `"topic":`+text(agora.MaxText+excess)),
		message("QUERY", fmt.Sprint(`"quantity":`, agora.MaxQuantity+excess)),
		message("QUERY", fmt.Sprint(`"quantity":`, 1-excess)),
		message("QUERY", `"items":`+list(`{"item":"i%d"}`, agora.MaxOrderLines+excess)),
		message("BUY", `"offerId":`+text(agora.MaxLabel+excess)),
		message("REGISTER", `"description":`+text(agora.MaxText+excess)),
		message("REGISTER", `"tags":`+list(`"t%d"`, agora.MaxLabels+excess)),
		message("REGISTER", `"catalog":`+list(`{"item":"i%d"}`, agora.MaxWares+excess)),
		message("OFFER", `"replyTo":"m1","offers":`+list(`{`+olives+`,"total":%d}`, agora.MaxOffers+excess)),
		listing(`"item":` + text(agora.MaxLabel+excess)),
		listing(fmt.Sprint(`"item":"i","stock":`, -excess)),
		listing(`"item":"i","stock":0,"restock":` + list(`{"at":"2024-05-22","stock":%d}`, agora.MaxLabels+excess)),
	}
}

var good = []string{
	message("QUERY", `"orderNo":1,"targetAgent":"*","topic":"olives","quantity":4,"tags":["organic"]`),
	message("NEGOTIATE", `"offerId":"o1","total":"1,50"`),
	message("BUY", `"offerId":"o1"`),
	message("BUY", `"targetAgent":"Moe","topic":"olives"`),
	message("WAIT", ``),
	message("WAIT", `"until":"25.05.2024"`),
	message("LEAVE", `"from":"ignored","unknown":1`),
	message("REGISTER", ``),
	message("ANSWER", `"replyTo":"m1","text":"Sold out.","availableAt":"2024-05-22T09:00:00Z"`),
	message("WITHDRAW", `"offerId":"o1"`),
	listing(`"item":"raki","variant":"half litre","aliases":["tsikoudia"],"price":"10$","stock":0,` +
		`"restock":{"at":"2024-05-22","stock":24}`),
	offering(olives + `,"total":1.5,"expires":"2024-05-25","final":true`),
	offering(olives + `,"total":"$1,600.00"`),
}

var bad = []string{
	`[]`, `"QUERY"`, `null`, `{"id":"a"}`, `{"id":1,"action":"LEAVE"}`,
	message("DANCE", ``),
	message("RECEIPT", ``),
	message("ERROR", ``),
	message("QUERY", `"quantity":1.5`),
	message("QUERY", `"items":[{"quantity":1}]`),
	message("NEGOTIATE", `"total":"cheap"`),
	message("BUY", `"total":true`),
	message("WAIT", `"until":"soon"`),
	message("REGISTER", `"tags":"drinks"`),
	message("REGISTER", `"tags":[" "]`),
	message("OFFER", `"replyTo":"m1"`),
	message("OFFER", `"replyTo":"m1","offers":[]`),
	message("WITHDRAW", ``),
	listing(`"item":"two\nlines"`),
	listing(`"item":"raki","restock":{"at":"2024-05-22","stock":24}`),
	listing(`"item":"raki","stock":0,"restock":{"stock":24}`),
	offering(olives),
	offering(`"items":[],"total":1`),
	offering(olives + `,"total":-1`),
	offering(olives + `,"total":"-1.50"`),
	offering(olives + `,"total":1,"final":"yes"`),
}

func TestSchemaAgreesWithTheMarket(t *testing.T) {
	whole := fits(t, "")
	roles := map[string][]agora.Action{"fromBuyer": agora.BuyerActions(), "fromSeller": agora.SellerActions()}
	for role, actions := range roles {
		check := fits(t, "#/$defs/"+role)
		for _, payload := range slices.Concat(good, atLimits(0), bad, atLimits(1)) {
			_, refusal := agora.DefaultRules("").DecodeMessage([]byte(payload), actions)
			if invalid := check(payload); (invalid == nil) != (refusal == nil) {
				t.Errorf("%s %.100s\nschema: %.200v\nmarket: %v", role, payload, invalid, refusal)
			}
		}
	}
	for _, payload := range slices.Concat(good, atLimits(0)) {
		if err := whole(payload); err != nil {
			t.Errorf("%.100s: %v", payload, err)
		}
	}
	for _, payload := range slices.Concat(bad, atLimits(1), []string{`{"action":"LEAVE"}`, message("ANSWER", ``)}) {
		if whole(payload) == nil {
			t.Errorf("%.100s fits", payload)
		}
	}
}

func TestOutgoingMessagesNeedTheirFields(t *testing.T) {
	check := fits(t, "#/$defs/toAgent")
	const stamp = `"from":"market","now":"2024-05-20T09:00:00Z"`
	for payload, want := range map[string]bool{
		message("ANSWER", stamp): true,
		message("ERROR", `"from":"market","code":"invalid","text":"!"`): true,
		message("ANSWER", `"from":"market"`):                            false,
		message("ANSWER", `"from":"market","now":"2024-05-20"`):         false,
		message("NEGOTIATE", stamp+`,"total":1.5`):                      false,
		message("OFFER", stamp+`,"offers":[{`+olives+`,"total":"1"}]`):  false,
		message("BUY", stamp):                                           false,
		message("ERROR", stamp):                                         false,
		message("RECEIPT", stamp):                                       false,
		message("WITHDRAW", stamp):                                      false,
	} {
		if err := check(payload); (err == nil) != want {
			t.Errorf("%s: got %v", payload, err)
		}
	}
}
