package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/llm"
)

// Entry is one line of a conversation's record: an evaluation step, a message,
// a use of a tool or a move between states.
type Entry struct {
	// Agent is whoever spoke.
	Agent string `json:"agent"`
	*Evaluation
	Message *agora.Message `json:"message,omitempty"`
	Tool    *agent.ToolUse `json:"tool,omitempty"`
	// Deferred marks an action or a tool call that was never run.
	Deferred bool  `json:"deferred,omitempty"`
	Move     *Move `json:"transition,omitempty"`
}

// Evaluation is what a model was asked and what it replied.
type Evaluation struct {
	Model string `json:"model"`
	// Purpose is empty for a plan, "goals" for the call that derives them, "tools" for a reply
	// that only calls tools, and "translation" or "script" for the two stages of a sequence.
	Purpose        string           `json:"purpose,omitempty"`
	Prompt         llm.Prompt       `json:"prompt"`
	Response       string           `json:"response"`
	ResponseTokens int              `json:"responsetokens"`
	PromptTokens   int              `json:"prompttokens"`
	Estimated      bool             `json:"estimated,omitempty"`
	Cost           *decimal.Decimal `json:"cost,omitempty"`
	Millis         int64            `json:"millis,omitempty"`
	Reasoning      string           `json:"reasoning,omitempty"`
	// Calls are the function calls of a reply that also had text as its Response.
	Calls []llm.Call `json:"calls,omitempty"`
	// Results is the model's claim of what it has got.
	Results json.RawMessage `json:"results,omitempty"`
	Repairs []string        `json:"repairs,omitempty"`
	// Problem says why the reply was unusable.
	Problem string `json:"problem,omitempty"`
	// Warning says that the model may not have seen the whole prompt, and what to do about that.
	Warning string `json:"warning,omitempty"`
	// Error says why the call failed. There was no reply then, and it does not count as a call.
	Error string `json:"error,omitempty"`
}

// Move is a trigger that fired, and what came of it.
type Move struct {
	Trigger string `json:"trigger,omitempty"`
	Source  string `json:"source,omitempty"`
	// Dest is the state afterwards.
	Dest    string    `json:"dest"`
	Ignored bool      `json:"ignored,omitempty"`
	Checks  []Check   `json:"checks,omitempty"`
	At      time.Time `json:"at"`
}

// Check is a condition that had a say in a move.
type Check struct {
	Condition string `json:"condition"`
	Holds     bool   `json:"holds"`
	// Unless says that it is one of a transition's Unless, which allows the move if it does not hold.
	Unless bool `json:"unless,omitempty"`
	// Values are the variables that the condition read, as they were then. Long ones are left out.
	Values map[string]any `json:"values,omitempty"`
}

// Said returns the entry for a message.
func Said(m agora.Message) Entry { return Entry{Agent: m.From, Message: &m} }

// account adds an evaluation to the conversation's usage and returns its entry,
// which leaves out the system and agora parts if they have not changed.
func (c *Conversation) account(e Evaluation) Entry {
	// A buyer whose model has read its task stays that model's, though the built-in buyer makes its plans.
	if e.Purpose != "translation" && e.Purpose != "script" && c.Mandate.Reading == nil {
		c.Model = e.Model
	}
	if !baseline.NeedsNoModel(e.Model) && e.Error == "" {
		c.Usage.Calls++
	}
	c.Usage.PromptTokens += e.PromptTokens
	c.Usage.ResponseTokens += e.ResponseTokens
	c.Usage.Tokens = c.Usage.PromptTokens + c.Usage.ResponseTokens
	c.Usage.Estimated = c.Usage.Estimated || e.Estimated
	if e.Cost != nil {
		total := *e.Cost
		if c.Usage.Cost != nil {
			total = total.Add(*c.Usage.Cost)
		}
		c.Usage.Cost = &total
	}
	for i, part := range []*string{&e.Prompt.System, &e.Prompt.Agora} {
		sum := sha256.Sum256([]byte(*part))
		digest := hex.EncodeToString(sum[:8])
		if digest == c.Written[i] {
			*part = ""
		}
		c.Written[i] = digest
	}
	return Entry{Agent: c.Agent, Evaluation: &e}
}

// AccountAll adds evaluations and uses of tools to the usage, and returns their entries.
func (c *Conversation) AccountAll(work []Entry) (entries []Entry) {
	for _, entry := range work {
		entry.Agent = c.Agent
		if entry.Evaluation != nil {
			entry = c.account(*entry.Evaluation)
		} else {
			c.Usage.ToolCalls++
		}
		entries = append(entries, entry)
	}
	return entries
}
