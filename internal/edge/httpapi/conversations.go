package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/executor"
)

const conversationPath = agoraPath + "/conversations/{agent}"

type runRequest struct {
	OfAgent
	Wait bool `query:"wait" doc:"Answer when the conversation has finished, is paused or waits for a trigger."`
}

type runResponse struct {
	Status int
	Body   executor.Summary
}

type triggerRequest struct {
	OfAgent
	Name string `path:"name" doc:"A trigger of the state flow, other than planned, replied and ended." example:"wake"`
}

func (s *server) addConversations() {
	tags := []string{"conversations"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: agoraPath + "/conversations", OperationID: "listConversations", Tags: tags,
		Summary: "List the summaries of the conversations, by agent id",
	}, listing(s.executor.Conversations))
	route(s, huma.Operation{
		Method: http.MethodPost, Path: conversationPath, OperationID: "callConversation", Tags: tags, Summary: "Take a buyer one plan further",
		Description: "Begins the conversation if need be, and answers once the plan's replies are in. A call on a finished one changes nothing.",
	}, ofAgent(s.executor.Conversation))
	route(s, huma.Operation{
		Method: http.MethodGet, Path: conversationPath, OperationID: "getConversation", Tags: tags, Summary: "Get the conversation file",
		Responses: responses[executor.File](s, map[string]string{"200": "OK"}),
	}, s.getConversation)
	route(s, huma.Operation{
		Method: http.MethodDelete, Path: conversationPath, OperationID: "clearConversation", Tags: tags, Summary: "Clear a conversation",
		Description: "Succeeds also when there is none. Receipts stay in the ledger.",
	}, s.clearConversation)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: conversationPath + "/run", OperationID: "runConversation", Tags: tags, Summary: "Run a buyer to the end",
		DefaultStatus: http.StatusAccepted,
		Responses:     responses[executor.Summary](s, map[string]string{"200": "With wait, the final summary", "202": "Running in the background"}),
	}, s.runConversation)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: conversationPath + "/pause", OperationID: "pauseConversation", Tags: tags,
		Summary: "Stop a conversation until it is called or run again",
	}, ofAgent(s.executor.Pause))
	route(s, huma.Operation{
		Method: http.MethodPost, Path: conversationPath + "/triggers/{name}", OperationID: "fireTrigger", Tags: tags, Summary: "Fire a trigger",
		Description: "One that no transition takes in the present state is ignored.",
	}, s.fireTrigger)
}

// ofAgent makes a handler of a method that takes only the names of an agent and an agora.
func ofAgent[T any](method func(context.Context, string, string) (T, error)) func(context.Context, *OfAgent) (*body[T], error) {
	return func(ctx context.Context, in *OfAgent) (*body[T], error) {
		return reply(method(ctx, in.Agent, in.Agora))
	}
}

func (s *server) clearConversation(ctx context.Context, in *OfAgent) (*noContent, error) {
	return nil, s.executor.ClearConversation(ctx, in.Agent, in.Agora)
}

func (s *server) runConversation(ctx context.Context, in *runRequest) (*runResponse, error) {
	run, status := s.executor.Start, http.StatusAccepted
	if in.Wait {
		run, status = s.executor.Run, http.StatusOK
	}
	summary, err := run(ctx, in.Agent, in.Agora)
	return &runResponse{status, summary}, err
}

func (s *server) fireTrigger(ctx context.Context, in *triggerRequest) (*body[executor.Summary], error) {
	return reply(s.executor.Trigger(ctx, in.Agent, in.Agora, in.Name))
}
