package httpapi

import (
	"bytes"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/executor"
)

type taskToRead struct {
	Task  string `json:"task" doc:"What is wanted, in prose." example:"Get 3 cans of red bull for at most 8$."`
	Model string `json:"model" doc:"A name from models.JSON."`
}

type readingRequest struct {
	InAgora
	Body taskToRead
}

type confirmationRequest struct {
	OfAgent
	Run bool `query:"run" default:"true" doc:"False leaves the buyer idle until it is called or run."`
	// RawBody is parsed as an agent file is.
	RawBody []byte
}

const confirmationPath = conversationPath + "/goals"

func (s *server) addReadings() {
	route(s, huma.Operation{
		Method: http.MethodPost, Path: agoraPath + "/readings", OperationID: "readTask", Tags: []string{"agoras"},
		Summary:     "Read a task into goals, and start nothing",
		Description: "The goals fit an agent file. While there are questions, they are only a proposal.",
	}, s.readTask)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: confirmationPath, OperationID: "confirmGoals", Tags: []string{"conversations"},
		Summary:     "Confirm or correct the goals that were read from a buyer's task",
		Description: "For a buyer with confirmGoals whose summary says unconfirmed. Any other is a 409.",
	}, s.confirmGoals)
	describeCorrections(s.api.OpenAPI().Paths[confirmationPath].Post.RequestBody)
}

func describeCorrections(body *huma.RequestBody) {
	body.Required, body.Description = false, "What is left out stays as it was read."
	body.Content = map[string]*huma.MediaType{jsonType: {Schema: &huma.Schema{
		Type: huma.TypeObject, AdditionalProperties: false,
		Properties: map[string]*huma.Schema{
			"goals":    {Type: huma.TypeArray, Items: &huma.Schema{Ref: componentsPrefix + agentFileName + "Goal"}},
			"budget":   {Ref: componentsPrefix + agentFileName + "Money"},
			"deadline": {Type: huma.TypeString, Examples: []any{"2024-05-25"}},
		},
	}}}
}

func (s *server) readTask(ctx context.Context, in *readingRequest) (*body[executor.TaskReading], error) {
	return reply(s.executor.ReadTask(ctx, in.Agora, in.Body.Model, in.Body.Task))
}

func (s *server) confirmGoals(ctx context.Context, in *confirmationRequest) (*body[executor.Summary], error) {
	return reply(s.executor.ConfirmGoals(ctx, in.Agent, in.Agora, bytes.Clone(in.RawBody), in.Run))
}
