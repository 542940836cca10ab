package reading

import (
	"encoding/json"
	"strings"

	"github.com/agora/agora/llm"
)

// instructions are the same for every task and market, so that a server reads them only once.
const instructions = `You read a shopping task, and copy its own words into one line of JSON. Never translate, and add nothing.
"seller": who is to sell, if the task says so.
"goals": every thing to buy, with its whole name as "item". List both sides of an "or".
"sellerMust": each quality that the seller must have.

Task: I want a shop that has an inner tube and brake pads x4 and offers free returns. It must be open late. Thanks!
{"seller":"a shop","goals":[{"item":"inner tube","quantity":1},{"item":"brake pads","quantity":4}],"sellerMust":["free returns","open late"]}

Task: Get 2 blue pens or 5 pencils. Also get 1.5 kg of wet clay for at most 9$, but no glue. I need it by 3 May.
{"seller":"","goals":[{"item":"blue pens","quantity":2},{"item":"pencils","quantity":5},{"item":"wet clay","quantity":1,"maxPrice":"9$"}],"sellerMust":[],"dates":["by 3 May"]}

Task: Achète 3 bougies.
{"seller":"","goals":[{"item":"bougies","quantity":3}],"sellerMust":[],"dates":[]}`

// mostCandidates is how many listed names a model is shown.
const mostCandidates = 30

// Request returns what the model is asked. It holds no seller's description or message.
func (r *Reader) Request(llm.Config) llm.Request {
	var notes []string
	candidates := r.candidates()
	if len(candidates) > 0 {
		notes = append(notes, `(If a thing is on sale under one of these names, add that as "listed": `+
			quoteAll(candidates, ", ")+")")
	}
	if r.Problem != "" {
		notes = append(notes, "(Your last reply was wrong: "+r.Problem+".)")
	}
	return llm.Request{
		Prompt: llm.Prompt{System: instructions, Task: "Task: " + r.Task, Memory: strings.Join(notes, "\n")},
		Greedy: true,
		Reply: &llm.Function{
			Name: shape.Function, Description: "Hand in what the task asks for.",
			Parameters: r.schema(len(candidates) > 0),
		},
	}
}

// candidates are shown only if the task has no listed name, as when it is in another language. A small model that
// sees a list copies it, and a seller could list a word of the task to have it bought.
func (r *Reader) candidates() []string {
	if len(r.catalog.mentions) > 0 {
		return nil
	}
	return r.catalog.ItemNames(r.Task, mostCandidates)
}

// schema has no field that the task gives no cause for, since a small model fills in whatever it can.
// It is written as text because a model that is held to it writes the fields in this order.
func (r *Reader) schema(withListed bool) json.RawMessage {
	const words = `{"type":"string","maxLength":200}`
	item := `"item":` + words + `,"quantity":{"type":"integer","minimum":1}`
	if len(r.amounts()) > 0 {
		item += `,"maxPrice":` + words
	}
	required := `"item","quantity"`
	if withListed {
		item, required = item+`,"listed":`+words, required+`,"listed"`
	}
	fields := `"seller":` + words + `,"goals":` + list(object(item, required)) + `,"sellerMust":` + list(words)
	required = `"seller","goals","sellerMust"`
	if r.mayHaveDate() {
		fields, required = fields+`,"dates":`+list(words), required+`,"dates"`
	}
	return json.RawMessage(object(fields, required))
}

func list(of string) string { return `{"type":"array","items":` + of + `}` }

func object(properties, required string) string {
	return `{"type":"object","properties":{` + properties + `},"required":[` + required +
		`],"additionalProperties":false}`
}
