package httpapi

import (
	"context"

	"github.com/agora/agora/executor"
)

type listRequest struct {
	InAgora
	Paging
}

// listing makes a handler of one of the executor's lists.
func listing[T any](list func(context.Context, string, executor.Page) (executor.List[T], error)) func(context.Context, *listRequest) (*body[executor.List[T]], error) {
	return func(ctx context.Context, in *listRequest) (*body[executor.List[T]], error) {
		return reply(list(ctx, in.Agora, in.page()))
	}
}
