// Package join runs one configured agent outside the server, over MQTT. It decides
// with the same code as a hosted agent, and knows the market only by its messages.
package join

import (
	"log/slog"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/llm"
)

// Options say who joins, and where.
type Options struct {
	Agora *config.Agora
	Agent *agent.Definition
	// Model is the one that the agent names, and nil for a built-in agent.
	Model *llm.Model
	// Models finds the others, which may write its scripts.
	Models func(name string) (*llm.Model, error)
	// Bench is where its code runs. An agent without any needs none.
	Bench think.Bench
	// Client holds the broker's address, the credentials and the client id.
	Client *mqtt.ClientOptions
	// SalesFile is where a seller with limited stock keeps count across restarts.
	SalesFile string
	// Restock has a seller forget what it has sold, and state its full stock afresh.
	Restock bool
	// Registered, if set, is called once a seller is in the directory.
	Registered func() error
	// Confirm shows a person the goals that were read from the task, and calls confirm if the person agrees.
	Confirm func(buyer engine.Summary, confirm func(corrections []byte) error) error
	Logger  *slog.Logger
}

// ClientID names an agent's MQTT session.
func ClientID(agoraName, agentName string) string {
	return "agora-" + agora.ID(agoraName) + "-" + agora.ID(agentName)
}

func (o Options) mind() think.Mind {
	return think.Mind{Model: o.Agent.Model, Bench: o.Bench.In(o.Agora.Folder, o.Agora.Dir), Bill: new(think.Bill),
		Find: func(name string) (*llm.Model, error) {
			if name == o.Agent.Model {
				return o.Model, nil
			}
			return o.Models(name)
		}}
}

// state completes the variables that the agent's instructions can name.
func (o Options) state(variables map[string]any) agent.State {
	variables["agent"], variables["agora"] = o.Agent.Name, o.Agora.Rules.Title
	return agent.State{Values: variables, Folder: o.Agora.Folder}
}

// turnedAway explains an ERROR that leaves the agent nothing to do here.
func (o Options) turnedAway(refusal agora.Message) error {
	if refusal.Code == agora.CodeNameTaken {
		return agora.Errorf(agora.CodeBadConfig,
			`the server refuses %s: %s. To run it here instead, mark it "remote": true on the server, and start that again`,
			o.Agent.Name, refusal.Text)
	}
	return agora.Errorf(refusal.Code, "the server refuses %s: %s", o.Agent.Name, refusal.Text)
}

// recent returns the part of the talk that the agent is given.
func (o Options) recent(talk []agent.Line) []agent.Line {
	return talk[max(len(talk)-think.Recalled(o.Agent), 0):]
}
