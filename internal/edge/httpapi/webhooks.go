package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/edge/webhook"
)

const (
	webhooksPath = agoraPath + "/webhooks"
	webhookPath  = webhooksPath + "/{webhook}"
)

// OfWebhook is the part of a path that names a webhook.
type OfWebhook struct {
	InAgora
	Webhook string `path:"webhook" doc:"The webhook's name or id." example:"purchasing"`
}

type webhookList struct {
	Items []webhook.Status `json:"items"`
	Next  *string          `json:"next" doc:"Always null."`
}

type webhookDeliveriesRequest struct {
	OfWebhook
	Paging
	Status string `query:"status" enum:"pending,delivered,failed" doc:"Only those with this status."`
}

type webhookDeliveryList struct {
	Items []webhook.Delivery `json:"items"`
	Next  *string            `json:"next"`
}

type webhookDeliveryRequest struct {
	OfWebhook
	ID string `path:"id" doc:"The delivery's id." example:"msg_3TQF7ZK2M4XW6BHDJ5NRC2VYLA"`
}

type webhookRetries struct {
	Deliveries int `json:"deliveries" doc:"How many will be sent."`
}

func (s *server) addWebhooks() {
	tags := []string{"webhooks"}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: webhooksPath, OperationID: "listWebhooks", Tags: tags,
		Summary:     "List the webhooks, with what waits and what has failed",
		Description: "Only agora.JSON can add one, and no route shows a URL. An owner sees those that name that owner.",
	}, s.listWebhooks)
	route(s, huma.Operation{
		Method: http.MethodGet, Path: webhookPath + "/deliveries", OperationID: "listWebhookDeliveries", Tags: tags,
		Summary: "List a webhook's deliveries, newest first",
	}, s.listWebhookDeliveries)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: webhookPath + "/deliveries/{id}/retry", OperationID: "retryWebhookDelivery",
		Tags: tags, DefaultStatus: http.StatusAccepted, Summary: "Send one delivery again, with the same id",
	}, s.retryWebhookDelivery)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: webhookPath + "/retry", OperationID: "retryWebhook",
		Tags: tags, DefaultStatus: http.StatusAccepted, Summary: "Send all that is pending or has failed, now",
	}, s.retryWebhook)
	route(s, huma.Operation{
		Method: http.MethodPost, Path: webhookPath + "/test", OperationID: "testWebhook", Tags: tags,
		Summary:     "Send a test, and wait for the receiver's answer",
		Description: "A test that fails is a 200 too, with the cause. It is not tried again.",
	}, s.testWebhook)
}

// webhookScope refuses an agora that is not served.
func (s *server) webhookScope(ctx context.Context, in InAgora) (webhook.Scope, error) {
	_, err := s.executor.Agora(ctx, in.Agora)
	return webhook.Scope{Agora: in.Agora, Owner: access.OwnerIn(ctx)}, err
}

func (s *server) listWebhooks(ctx context.Context, in *InAgora) (*body[webhookList], error) {
	scope, err := s.webhookScope(ctx, *in)
	if err != nil {
		return nil, err
	}
	items, err := s.Webhooks.List(ctx, scope)
	return reply(webhookList{Items: items}, err)
}

func (s *server) listWebhookDeliveries(
	ctx context.Context, in *webhookDeliveriesRequest,
) (*body[webhookDeliveryList], error) {
	scope, err := s.webhookScope(ctx, in.InAgora)
	if err != nil {
		return nil, err
	}
	items, next, err := s.Webhooks.Deliveries(ctx, scope, in.Webhook, in.Status, in.Cursor, in.Limit)
	return reply(webhookDeliveryList{items, next}, err)
}

func (s *server) retryWebhookDelivery(
	ctx context.Context, in *webhookDeliveryRequest,
) (*body[webhook.Delivery], error) {
	scope, err := s.webhookScope(ctx, in.InAgora)
	if err != nil {
		return nil, err
	}
	return reply(s.Webhooks.Retry(ctx, scope, in.Webhook, in.ID))
}

func (s *server) retryWebhook(ctx context.Context, in *OfWebhook) (*body[webhookRetries], error) {
	scope, err := s.webhookScope(ctx, in.InAgora)
	if err != nil {
		return nil, err
	}
	count, err := s.Webhooks.RetryAll(ctx, scope, in.Webhook)
	return reply(webhookRetries{count}, err)
}

func (s *server) testWebhook(ctx context.Context, in *OfWebhook) (*body[webhook.TestResult], error) {
	scope, err := s.webhookScope(ctx, in.InAgora)
	if err != nil {
		return nil, err
	}
	return reply(s.Webhooks.Test(ctx, scope, in.Webhook))
}
