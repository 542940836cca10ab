package httpapi

import (
	"context"

	"github.com/agora/agora/executor"
)

type listRequest struct {
	InAgora
	Paging
}

// Sorting is the parameter of a list that can be read from either end. Huma reads only exported embedded structs.
type Sorting struct {
	Sort string `query:"sort" enum:"oldest,newest" default:"oldest" doc:"Which come first."`
}

func (s Sorting) newestFirst() bool { return s.Sort == "newest" }

// listing makes a handler of one of the executor's lists.
func listing[T any](list func(context.Context, string, executor.Page) (executor.List[T], error)) func(context.Context, *listRequest) (*body[executor.List[T]], error) {
	return func(ctx context.Context, in *listRequest) (*body[executor.List[T]], error) {
		return reply(list(ctx, in.Agora, in.page()))
	}
}
