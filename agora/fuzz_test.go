package agora

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Currencies with none, two and three decimals.
var fuzzedCurrencies = []string{"JPY", "USD", "KWD"}

// FuzzParseMoney checks that an amount has the digits that were written, and reads back as itself.
func FuzzParseMoney(f *testing.F) {
	for _, seed := range []string{
		"20$", "1,600.00$", "2,50", "-1", "1 600,5 USD", "20,-", "1.600", "1e3", `"$.5"`, "12,34,567 yen",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, code := range fuzzedCurrencies {
			c := currencyOf(t, code)
			c.Mentions(text)
			amount, err := c.Parse(text)
			checkAmount(t, c, amount, err)
			if err == nil && significantDigits(amount.String()) != significantDigits(text) {
				t.Errorf("%q was read as %s %s", text, amount, code)
			}
			amount, err = c.ParseJSON([]byte(text))
			checkAmount(t, c, amount, err)
		}
	})
}

func checkAmount(t *testing.T, c Currency, amount Money, refusal error) {
	t.Helper()
	if refusal != nil {
		if CodeOf(refusal) != CodeInvalid {
			t.Errorf("a refusal without its code: %v", refusal)
		}
		return
	}
	if amount.Minor() < 0 || amount.Minor() > maxMinor {
		t.Errorf("%s is out of range", amount)
	}
	if again, err := c.Parse(amount.String()); err != nil || again != amount {
		t.Errorf("%s %s is read back as %s, %v", amount, c, again, err)
	}
	var stored Money
	if err := stored.UnmarshalText([]byte(amount.String())); err != nil || stored != amount {
		t.Errorf("%s %s is stored as %s, %v", amount, c, stored, err)
	}
}

func significantDigits(text string) string {
	digits := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	return strings.Trim(norm.NFKC.String(digits), "0") // full-width digits are digits
}

// FuzzWrittenMoney checks the other direction: however an amount is written, it is never read as another.
func FuzzWrittenMoney(f *testing.F) {
	for style, minor := range []uint64{0, 5, 1600, 160000, 1234567, maxMinor} {
		f.Add(minor, uint8(style))
	}
	styles := []struct{ thousands, point string }{{"", "."}, {"", ","}, {",", "."}, {".", ","}, {" ", ","}, {"'", "."}}
	f.Fuzz(func(t *testing.T, minor uint64, styleNumber uint8) {
		style := styles[int(styleNumber)%len(styles)]
		for _, code := range fuzzedCurrencies {
			c := currencyOf(t, code)
			want := c.FromMinor(int64(minor % (maxMinor + 1)))
			whole, fraction, _ := strings.Cut(want.String(), ".")
			for i := len(whole) - 3; i > 0; i -= 3 {
				whole = whole[:i] + style.thousands + whole[i:]
			}
			number := strings.TrimSuffix(whole+style.point+fraction, style.point)
			for _, text := range []string{number, code + " " + number, number + strings.ToLower(code)} {
				if got, err := c.Parse(text); got != want && !strings.Contains(fmt.Sprint(err), "ambiguous") {
					t.Errorf("%q was read as %s, %v", text, got, err)
				}
			}
		}
	})
}

// FuzzDecodeMessage checks that no message passes off what only the market may say,
// and that what the market passes on is read as the same message.
func FuzzDecodeMessage(f *testing.F) {
	for _, seed := range []string{
		`{"action":"OFFER","offers":[{"offerId":"o1","seller":"Moe","round":1,"items":[{"item":"a","quantity":2}],` +
			`"total":"1,50$","expires":"25.05.2024"}]}`,
		`{"action":"QUERY","topic":"3 cans of red bull x 2, 7 up and -1 beer","items":{"item":"a"},"tags":["b"]}`,
		`{"id":"a","action":"REGISTER","catalog":[{"item":"a","aliases":["b"],"stock":0,` +
			`"restock":{"at":"2024-05-22T10:00+03:00","stock":3}}]}`,
		`{"action":"ANSWER","replyTo":"m1","from":"Moe","now":"2030-01-01T00:00:00Z","prices":[{"item":"a","price":2,` +
			`"for":3}],"availableAt":"1 May 2024"}`,
		`{"action":"BUY","offerId":"o1","quantity":"3","receipt":{"id":"r1"},"approvalId":"a1","code":"held"}`,
		`{"action":"REGISTER","currency":"jpy","leadTime":"2 days","minTotal":"¥500","shipping":{"fee":5,"freeOver":9},` +
			`"catalog":[{"item":"a","sku":7,"gtin":"96385074","size":"0,5l","minOrder":2,"tiers":[{"from":3,"price":1.235}]}]}`,
		`{"action":"OFFER","currency":"KWD","offers":[{"items":[{"sku":"a","unitPrice":"0.1","total":1.25,` +
			`"unverified":true}],"total":2,"shipping":1,"deliveryAt":"2024-05-25"}],"rate":9}`,
		`{"action":"NEGOTIATE","orderNo":2,"total":1.5e1}`, `{"action":"WAIT","until":"2024/5/25"}`,
	} {
		f.Add([]byte(seed))
	}
	rules, directory := DefaultRules(""), harbour()
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := rules.DecodeMessage(data, anyAction)
		if speaksForTheMarket(m) {
			t.Errorf("a field of the market's got through: %+v", m)
		}
		if err != nil {
			if CodeOf(err) == "" {
				t.Errorf("a refusal without a code: %v", err)
			}
			return
		}
		directory.Search(m)
		checkBounds(t, m)
		passedOn, err := json.Marshal(m)
		if err != nil {
			t.Fatalf("an accepted message cannot be stored: %v", err)
		}
		read, err := rules.DecodeMessage(passedOn, anyAction)
		if again, _ := json.Marshal(read); len(passedOn) <= MaxMessage && (err != nil || !bytes.Equal(again, passedOn)) {
			t.Errorf("%s is read back as %s, %v", passedOn, again, err)
		}
	})
}

func speaksForTheMarket(m Message) bool {
	stamped := func(o Offer) bool { return o.ID != "" || o.Seller != "" || o.Round != 0 || o.SellerTags != nil }
	return m.From != "" || m.Receipt != nil || !m.Now.IsZero() || m.Code != "" || m.ApprovalID != "" ||
		m.Rate != nil || m.Agents != nil || m.Replies != nil || slices.ContainsFunc(m.Offers, stamped)
}

// checkBounds wants what the ledger relies on.
func checkBounds(t *testing.T, m Message) {
	t.Helper()
	items, sound := slices.Clone(m.Items), slices.Contains(anyAction, m.Action) && m.Quantity >= 0
	for _, offer := range m.Offers {
		items, sound = append(items, offer.Items...), sound && len(offer.Items) > 0 && offer.Total.Minor() >= 0
	}
	for _, ware := range m.Catalog {
		items, sound = append(items, ware.Item), sound && (ware.Stock == nil || *ware.Stock >= 0)
	}
	for _, item := range items {
		sound = sound && CheckLabel(cmp.Or(item.Item, item.SKU, item.GTIN)) == nil && item.Quantity >= 1 &&
			item.Quantity <= MaxQuantity
	}
	if !sound {
		t.Errorf("accepted: %+v", m)
	}
}
