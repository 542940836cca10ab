package join

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/llm"
)

// costly gives a seller a model that declines every question, and takes some tokens for each.
func (m *market) costly(o Options, tokens int) (Options, *llmtest.Server) {
	server := llmtest.OpenAI(m, func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{
			Content: `{"actions": [{"action": "ANSWER", "text": "No."}]}`, PromptTokens: tokens - 1, ResponseTokens: 1,
		}
	})
	o.Agent.Model = "costly"
	o.Model = must(llm.New(llm.Config{Provider: "openai", Model: "costly", BaseURL: server.URL, ReplyMode: llm.ReplyText}))
	return o, server
}

func TestAModelSellerWithoutLimitsHasTheDefaultOnes(t *testing.T) {
	m := serve(t, workspace(t, "Moe", "Xenos").Set(file("Moe"), raki).Set(file("Xenos"), rakiBuyer))
	seller, model := m.costly(m.options("Moe"), agent.DefaultSellerTokens/2)
	m.open(seller)
	buyer, _ := m.withModel(m.options("Xenos"), strings.Repeat(ask("Moe", "raki")+",", 3)+ask("Moe", "raki"),
		`{"action": "LEAVE"}`)
	m.buy(buyer)
	equal(t, "calls", len(model.Requests()), 2)
	m.awaitLog(fmt.Sprintf("the limit of %d tokens was reached", agent.DefaultSellerTokens), 2)
}

func TestQuestionsThatComeTogetherDoNotPassASellersLimitsTogether(t *testing.T) {
	for name, limits := range map[string]agent.Limits{"steps": {Steps: 2}, "tokens": {Tokens: 200}} {
		t.Run(name, func(t *testing.T) {
			const goals = `{"goals": [{"item": "raki"}, {"item": "ouzo"}, {"item": "mead"}, {"item": "cider"}]}`
			const catalog = `{"catalog": [{"item": "raki", "price": 1}, {"item": "ouzo", "price": 1},
				{"item": "mead", "price": 1}, {"item": "cider", "price": 1}]}`
			m := serve(t, workspace(t, "Moe").Set(file("Moe"), catalog).Set(file("Xenos"), goals))
			seller, model := m.costly(m.options("Moe"), 100)
			m.open(limited(seller, limits))
			equal(t, "outcome", m.shop(), "failure 0.00")
			equal(t, "calls", len(model.Requests()), 2)
		})
	}
}
