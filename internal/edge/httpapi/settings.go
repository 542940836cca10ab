package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

type saveSettingsRequest struct {
	OfAgent
	New  bool `query:"new" doc:"Add a buyer. A taken name is refused, unless this request has taken it."`
	Body executor.SettingsChanges
}

type checkSettingsRequest struct {
	InAgora
	Body executor.SettingsChanges
}

// addSettings adds what a form needs that adds or edits a buyer.
func (s *server) addSettings() {
	tags := []string{"agents"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agentPath + "/settings", OperationID: "getSettings", Tags: tags,
		Summary: "Get a buyer's task, model, budget, deadline, approval limit and goals",
	}, s.getSettings)
	route(s, huma.Operation{
		Method: http.MethodPut, Path: agentPath + "/settings", OperationID: "saveSettings", Tags: tags,
		Summary: "Change some settings of a buyer, or add one",
		Description: "What is left out stays, as do the file's other keys, and what is empty is removed. " +
			"A deadline that has passed is refused. A conversation that has begun keeps its own goals and limits.",
	}, s.saveSettings)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: agoraPath + "/settings-checks", OperationID: "checkSettings", Tags: tags,
		Summary:     "Check a buyer's settings, and store nothing",
		Description: "Answers with what was read, the problems by field, and listed names and variants for the goals.",
	}, s.checkSettings)
}

func (s *server) getSettings(ctx context.Context, in *OfAgent) (*body[executor.BuyerSettings], error) {
	return reply(s.executor.Settings(ctx, in.Agent, in.Agora, vetKeys(ctx)))
}

func (s *server) saveSettings(ctx context.Context, in *saveSettingsRequest) (*body[executor.Agent], error) {
	how := executor.SaveOptions{New: in.New, Vet: vetKeys(ctx)}
	return reply(s.executor.SaveSettings(ctx, in.Agent, in.Agora, in.Body, how))
}

// vetKeys counts the keys that an edit leaves alone: with a new task, an agent's tools would run what the caller wants.
func vetKeys(ctx context.Context) func(file []byte) error {
	return func(file []byte) error {
		if checkKeys(callerOf(ctx).Identity, file) == nil {
			return nil
		}
		return agora.Errorf(agora.CodeNotAllowed, "editing a buyer with the key %q needs an admin's token",
			privilegedKeyIn(outline(file), dataKeys))
	}
}

func (s *server) checkSettings(ctx context.Context, in *checkSettingsRequest) (*body[executor.SettingsCheck], error) {
	return reply(s.executor.CheckSettings(ctx, in.Agora, in.Body))
}
