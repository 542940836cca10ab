package config

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/agora/agora/internal/timing"
)

func TestEveryRuleIsRead(t *testing.T) {
	a := sound(t, files{"m/agora.JSON": `{
		"title": "T", "prompt": "Welcome to {agora}.", "currency": "eur", "timezone": "Europe/Athens", "directory": "Guide",
		"clock": {"start": "20.05.2024"}, "replyTimeout": 0.5, "offerTTL": "2d", "offerOrder": "arrival",
		"searchResults": 7, "negotiationRounds": 0, "state": {"rate": 1.10, "days": ["mon", null, true]}}`})
	r := a.Rules
	expectEqual(t,
		[]any{r.Title, r.Currency.String(), r.Directory, r.Start.Format(time.RFC3339), r.ReplyTimeout, r.OfferTTL},
		[]any{"T", "EUR", "Guide", "2024-05-20T00:00:00+03:00", 500 * time.Millisecond, 48 * time.Hour})
	expectEqual(t, []any{r.ArrivalOrder, r.SearchResults, r.NegotiationRounds}, []any{true, 7, 0})
	expectEqual(t, r.State, map[string]any{"rate": json.Number("1.10"), "days": []any{"mon", nil, true}})
	expectEqual(t, a.Prompt.Origin, "configurations/m/agora.JSON:2")
}

func TestDurations(t *testing.T) {
	for written, want := range map[string]time.Duration{
		`90`: 90 * time.Second, `"90"`: 90 * time.Second, `"250ms"`: 250 * time.Millisecond,
		`"1.5d"`: 36 * time.Hour, `"1d 12h30m"`: 36*time.Hour + 30*time.Minute, `"36525d"`: timing.MaxDuration,
	} {
		expectEqual(t, sound(t, files{"m/agora.JSON": `{"offerTTL": ` + written + `}`}).Rules.OfferTTL, want)
	}
	for written, want := range map[string]string{
		`0`:        "positive",
		`"-5s"`:    "positive",
		`"36526d"`: "100 years",
		`1e999`:    "100 years",
		`"soon"`:   "not a duration",
		`true`:     "expected a duration",
	} {
		expectProblems(t, load(t, write(t, files{"m/agora.JSON": `{"offerTTL": ` + written + `}`})).Problems(), ":1 "+want)
	}
}

func TestProblemsOfRules(t *testing.T) {
	expectMarked(t, files{"m/agora.JSON": `{
		"title": 5, //! title: expected text, not a number
		"title": "T", //! repeated: it is first on line 2
		"curency": "USD", //! unknown key "curency"; did you mean "currency"?
		"remarks": "", //! expected one of title, prompt
		"timezone": "Local", //! unknown time zone
		"directory": "market", //! the market itself
		"clock": {}, //! "start" is missing
		"offerOrder": "shufled", //! did you mean "shuffled"?
		"searchResults": 1.5, //! not a whole number
		"state": {"app:x": 1, //! cannot start with app:
			"deep": {"a": 1, "a": 2}} //! repeated
	}`})
}

func TestAProblemInTheRulesIsNotRepeatedByTheAgents(t *testing.T) {
	seller := files{
		"m/agents/A.JSON": `{"system": "{app:season}", "catalog": [{"item": "tea", "price": "2€", "floor": "$app:rate"}]}`,
	}
	expectEachMarked(t, "m/agora.JSON", seller, map[string]string{
		"syntax":   `{"currency": "EUR" "state": {}} //! comma is missing`,
		"currency": `{"currency": "EURO", "state": []} //! not a currency code //! expected an object`,
	})
}
