// Package agent says what an agent is: its mandate or its shop, the parts of its
// prompt, how its plans are read, and the built-in buyer and seller.
package agent

import (
	"time"

	"github.com/agora/agora/agora"
)

// Builtin is the model name of the rule-based buyer and seller.
const Builtin = "builtin"

// Role says which side of the market an agent is on.
type Role string

// The two roles.
const (
	Buyer  Role = "buyer"
	Seller Role = "seller"
)

// Definition is an agent as its file describes it.
type Definition struct {
	Name string
	Role Role
	// Model is Builtin or the name of a model configuration.
	Model string
	// Remote says that the agent acts over MQTT.
	Remote       bool
	System, Task Instruction
	// State holds the agent's own variables, as JSON values.
	State map[string]any
	// Tools are those that its model may use.
	Tools []Tool
	// Owner is the name of the person for whom a buyer acts, or empty. Names compare by [agora.ID].
	Owner string `fingerprint:"omitzero"`
	// Strategy says how a built-in agent names its prices: "truthful", "zic", "zip" or "undercut". It may be empty.
	Strategy string `fingerprint:"omitzero"`
	// Mandate is a buyer's. Of it, a seller has only the limits.
	Mandate Mandate
	// Shop is a seller's. Its description and tags may also describe a buyer.
	Shop Shop
	// Pricing, if set, turns a seller's list prices into those that it quotes. Its first input is the quote.
	Pricing *Sequence
	// Conduct is zero for an honest seller.
	Conduct Conduct `fingerprint:"omitzero"`
}

// Mandate is what a buyer is to get and what it may use up on the way.
type Mandate struct {
	// Budget is nil until it has been taken from the task.
	Budget   *agora.Budget `json:"budget,omitempty"`
	Deadline time.Time     `json:"deadline,omitzero"`
	// Goals is empty until they have been derived from the task.
	Goals []agora.Goal `json:"goals,omitempty"`
	// Draft holds derived goals of which some are not listed, while the model is asked again.
	Draft []agora.Goal `json:"draft,omitempty"`
	// ScoreOnly hides the goals from a model and lets it buy what it likes.
	ScoreOnly bool `json:"scoreOnly,omitempty"`
	// Strict refuses an offer with a line or a lot that no open goal needs, and takes no seller's word for an alias.
	Strict bool `json:"strict,omitempty"`
	// NoHaggling makes the built-in buyer take prices as they are offered.
	NoHaggling bool `json:"noHaggling,omitempty"`
	// Approval is the condition under which a BUY waits for a person.
	Approval string `json:"approval,omitempty"`
	Limits   Limits `json:"limits"`
	// Derived says which parts came from the task and how: by "model" or "code".
	Derived map[string]string `json:"derived,omitempty"`

	// MinReputation is the least score of a seller from which it may buy, on an agora that shows reputations.
	MinReputation float64 `json:"minReputation,omitempty" fingerprint:"omitzero"`

	// BuiltinPlanner has the model only read the task, and the built-in buyer shop.
	BuiltinPlanner bool `json:"builtinPlanner,omitempty" fingerprint:"omitzero"`
	// ConfirmGoals makes such a buyer wait until a person has confirmed what was read.
	ConfirmGoals bool `json:"confirmGoals,omitempty" fingerprint:"omitzero"`
	// Reading is nil until its task has been read.
	Reading *Reading `json:"reading,omitempty" fingerprint:"omitzero"`
}

// Limits bound one conversation. Zero stands for the default.
type Limits struct {
	Steps  int `json:"steps,omitempty"`
	Tokens int `json:"tokens,omitempty"`
}

// A buyer's default limits.
const (
	DefaultSteps  = 50
	DefaultTokens = 500_000
	// DefaultRemoteSteps is higher because each message of a remote buyer is a step.
	DefaultRemoteSteps = 1000
)

// A model seller's default limits. Each answer is a step.
const (
	DefaultSellerSteps  = 10_000
	DefaultSellerTokens = 20_000_000
)
