package httpapi

import (
	"strings"
	"testing"

	"github.com/agora/agora/agora"
)

func TestExpressions(t *testing.T) {
	s := start(t, setup{})
	for content, result := range map[string]string{
		`{"value": "0.1 + 0.2"}`: `0.3`,
		`{"value": "2**64"}`:     `18446744073709551616`,
		`{"value": "$n + 1", "variables": {"n": 9007199254740993}}`: `9007199254740994`,
		`{"value": "$n > 1", "variables": {"n": 1e400}}`:            `true`,
		`{"value": [2.50, 0.10000000000000000001]}`:                 `[2.50,0.10000000000000000001]`,
		`{"value": 1e400}`:                                        `1e400`,
		`{"value": null}`:                                         `null`,
		`{"value": "None"}`:                                       `null`,
		`{"value": "1 > 2"}`:                                      `false`,
		`{"value": "1 - 1"}`:                                      `0`,
		`{"value": ""}`:                                           `""`,
		`{"value": 7, "strict": true}`:                            `7`,
		`{"value": "555-1234"}`:                                   `"555-1234"`,
		`{"value": "555-1234", "strict": true}`:                   `-679`,
		`{"value": "$a", "variables": {"a": null}}`:               `null`,
		`{"value": "<b>$who</b>", "variables": {"who": "1 + 1"}}`: `"<b>1 + 1</b>"`,
	} {
		equal(t, content, strings.TrimSpace(s.post("/v1/expressions", content).is(200).body), `{"result":`+result+`}`)
	}
}

func TestExpressionsWithoutAnAnswer(t *testing.T) {
	s := start(t, setup{})
	for content, cause := range map[string]string{
		`{"value": "1/0"}`:                  "division by zero",
		`{"value": "9**9**9"}`:              "too large",
		`{"value": 1e999999999}`:            "too large",
		`{"value": "$a >", "strict": true}`: "column",
		`{"value": "$prise", "variables": {"price": 1}, "strict": true}`: "$price",
		`{}`:                             "value",
		`null`:                           "expected object",
		`{"value": 1, "variables": [1]}`: "body.variables",
		`{"value": 1, "vars": {}}`:       "body.vars",
	} {
		s.post("/v1/expressions", content).refuses(422, agora.CodeInvalid, cause)
	}
}
