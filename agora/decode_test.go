package agora

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

var anyAction = slices.Concat(BuyerActions(), SellerActions())

func TestAMessageKeepsOnlyItsActionsFields(t *testing.T) {
	m, err := DefaultRules("").
		DecodeMessage([]byte(`{"id":"b","action":"offer","from":"Moe","replyTo":"m7","now":"2030-01-01T00:00:00Z",
		"receipt":{"id":"r1"},"tags":["organic"],"quantity":null,
		"offers":[{"offerId":"o1","seller":"Moe","sellerTags":["organic"],"items":[{"item":"olives","quantity":"4","aliases":["gold"]}],"total":1.5}]}`), anyAction)
	got, _ := json.Marshal(m)
	if want := `{"id":"b","action":"OFFER","replyTo":"m7","offers":[{"items":[{"item":"olives","quantity":4}],` +
		`"total":"1.50"}]}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAnAmountIsNotTakenForOneUnit(t *testing.T) {
	for keys, want := range map[string]Code{
		`"amount":"2.5 kg"`: CodeUnclear, `"amount":"2.5 kg","quantity":5`: "", `"amount":"some"`: "",
	} {
		message := `{"action":"QUERY","items":[{"item":"rice",` + keys + `}]}`
		_, err := DefaultRules("").DecodeMessage([]byte(message), anyAction)
		if CodeOf(err) != want {
			t.Errorf("%s: %v, want the code %q", keys, err, want)
		}
	}
}

func TestABadMessageNamesItsField(t *testing.T) {
	for message, want := range map[string]string{
		`[]`:                                                      "one JSON object",
		`{"action":"STEAL"}`:                                      `action: unknown action "STEAL"`,
		`{"action":"RECEIPT"}`:                                    "action: you cannot send RECEIPT",
		`{"action":"QUERY","quantity":0}`:                         "quantity: the quantity 0 is below one",
		`{"action":"QUERY","quantity":1.5}`:                       "quantity: 1.5 is not a whole number",
		`{"action":"QUERY","quantity":1e30}`:                      "quantity: 1e30 is out of range",
		`{"action":"QUERY","topic":["a"]}`:                        `topic: ["a"] is not text`,
		`{"action":"NEGOTIATE","total":"-1"}`:                     "total: the amount \"-1\" is negative",
		`{"action":"WAIT","until":"sometime"}`:                    "until: ",
		`{"action":"REGISTER","catalogue":[]}`:                    `did you mean "catalog"`,
		`{"action":"REGISTER","catalog":[{"item":"a","stok":1}]}`: "catalog[0].stok: ",
		`{"action":"WITHDRAW"}`:                                   "offerId: this field is required",
		`{"action":"OFFER","offers":[]}`:                          "offers: an OFFER needs at least one",
		`{"action":"OFFER","offers":[{"items":[{"item":"a"}]}]}`:  "offers[0].total: this field is required",
		`{"action":"OFFER","offers":[{"items":[{"item":"a","quantity":-1}],"total":1}]}`:  "offers[0].items[0].quantity: ",
		`{"action":"REGISTER","catalog":[{"item":"a\nb"}]}`:                               "catalog[0].item: \"a\\nb\" holds a control character",
		`{"action":"REGISTER","catalog":[{"item":"a","stock":-1}]}`:                       "catalog[0].stock: -1 is negative",
		`{"action":"REGISTER","catalog":[{"item":"a","price":-1}]}`:                       "catalog[0].price: ",
		`{"action":"REGISTER","catalog":[{"item":"a","stock":1},{"item":"A","stock":1}]}`: "listed twice",
		`{"action":"ANSWER","text":"` + strings.Repeat("a", MaxText+1) +
			`"}`: "text: the limit is 4000 characters",
		strings.Repeat(" ", MaxMessage+1): "the limit is 262144",
	} {
		if _, err := DefaultRules("").DecodeMessage([]byte(message), anyAction); CodeOf(err) == "" ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: %v, want %q", message, err, want)
		}
	}
}
