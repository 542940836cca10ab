package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// refusal is the text of a tool error. It is not structured content, which some clients
// hold to the tool's output schema even in an error.
type refusal struct {
	Code agora.Code `json:"code"`
	Text string     `json:"text"`
	Next string     `json:"next"`
}

const (
	askAgain    = "Call get_offers for a new offer."
	tellTheUser = "Tell the user. Calling again will not help until they have acted."
)

// advice says what to do after a refusal, in terms of the tools.
var advice = map[agora.Code]string{
	agora.CodeInvalid:        "Correct the argument, and call again.",
	agora.CodeTooLarge:       "Send less in one call.",
	agora.CodeRateLimited:    "Pause for a second, and make the same call again.",
	agora.CodeUnavailable:    "Make the same call again in a moment. That is safe also for buy, which pays once.",
	agora.CodeUnknownOrder:   "Use the id of one of the orders that status shows.",
	agora.CodeUnknownAuction: "Use the id of one of the auctions that status shows.",
	agora.CodeAuctionClosed:  "Call status for the auctions that are still open.",
	agora.CodeBadPrice:       "Call again with a total that the text allows, or stay out.",
	agora.CodeNameTaken: `Tell the user to connect under another name, or to put "remote": true ` +
		"in this agent's file and restart the server.",
}

var adviceByRole = map[agent.Role]map[agora.Code]string{
	agent.Buyer: {
		agora.CodeUnclear:      "Name the goods without counts or amounts, and put the count in quantity.",
		agora.CodeUnknownAgent: "Call search for the sellers' names, or leave seller out to ask them all.",
		agora.CodeUnknownItem:  "Call search, and spell the item as it does.",
		agora.CodeUnknownOffer: "Use an offerId from get_offers or status.",
		agora.CodeOfferClosed:  "Call status for the offers that are still open, or get_offers for a new one.",
		agora.CodeOfferExpired: askAgain,
		agora.CodeOverBudget:   "Nothing was paid. Negotiate, or find a cheaper offer. status shows what remains.",
		agora.CodeOverLimit: "Nothing was paid. The same purchase will be refused until the limit renews. " +
			"Buy within the ownerLimit that status shows, or tell the user.",
		agora.CodeOverCeiling: "Nothing was paid. Negotiate, or find a cheaper offer.",
		agora.CodeOutOfStock:  "Nothing was paid. Call get_offers for what is left, or wait for a restock.",
		agora.CodeOutsideMandate: "Nothing was paid. Call status, and buy only what an open goal needs, " +
			"under the goal's own name. If the text blames the seller, buy from another.",
		agora.CodeRoundLimit:      "Buy the offer as it is, or try another seller.",
		agora.CodeNoReply:         "Ask another seller, or ask again later.",
		agora.CodeApprovalRefused: "Do not try this purchase again. Look for another way to meet the goal, or leave.",
		agora.CodeApprovalExpired: "Tell the user. To ask for approval again, call get_offers and buy the new offer.",
		agora.CodeUnknownApproval: "Use the approvalId that buy returned.",
		agora.CodeNotAllowed:      "Call status, and go on with another tool.",
		agora.CodeFinished:        "Stop trading. Call status, and tell the user what was bought.",
		agora.CodeCleared:         "A new mission has begun. Call status, and start from there.",
	},
	agent.Seller: {
		agora.CodeUnknownAgent: "Call register first.",
		agora.CodeUnknownItem:  "Offer only what you have registered, or call register with the item in the catalog.",
		agora.CodeUnknownOffer: "Use an offerId that make_offer returned.",
		agora.CodeOfferClosed:  "There is nothing to withdraw. Call questions.",
		agora.CodeOfferExpired: "Leave expires out, or give a later market time.",
		agora.CodeOutOfStock:   "Call register with more stock, or stay out.",
		agora.CodeLate:         "Call questions for the next one. " + slowSeller,
	},
}

const slowSeller = `If you cannot reply in time, ask the user to raise "replyTimeout" in agora.JSON, such as to "2m".`

// advised is a refusal whose code has other causes too, with the advice for this one.
type advised struct {
	error
	next string
}

func (a advised) Unwrap() error { return a.error }

func refuse(role agent.Role, err error) *sdk.CallToolResult {
	code := cmp.Or(agora.CodeOf(err), agora.CodeUnavailable)
	own, _ := errors.AsType[advised](err)
	next := cmp.Or(own.next, adviceByRole[role][code], advice[code], tellTheUser)
	text := encode(refusal{Code: code, Text: err.Error(), Next: next})
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: string(text)}}}
}

// encode leaves <, > and & as they are, for a model to read.
func encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // this package's types can all be written
	return bytes.TrimSpace(out.Bytes())
}
