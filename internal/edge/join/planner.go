package join

import (
	"context"
	"errors"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/wording"
)

// searcher returns how a task's words are looked up from here: each topic is a QUERY to the directory.
func (b *buyer) searcher(ctx context.Context) func(topic string) ([]agora.Listing, error) {
	return func(topic string) ([]agora.Listing, error) {
		reply, err := b.exchange(ctx, agora.Message{
			Action: agora.ActionQuery, TargetAgent: b.Agora.Rules.Directory,
			Topic: wording.Shorten(topic, agora.MaxText-1),
		})
		if err == nil && reply.Action == agora.ActionError {
			err = b.turnedAway(reply) // an empty answer would say that nobody lists the goods
		}
		return reply.Sellers, err
	}
}

// confirm asks a person about the goals that were read from the task.
func (b *buyer) confirm(ctx context.Context) error {
	if b.Confirm != nil {
		err := b.Confirm(b.conversation.Summary(), func(corrections []byte) error {
			confirmation, err := b.Agora.ParseConfirmation(corrections)
			if err != nil {
				return err
			}
			confirmation.Drive = engine.ToTheEnd
			return b.step(ctx, confirmation)
		})
		if err != nil || !b.conversation.Unconfirmed() {
			return err
		}
	}
	return errors.New(b.Agent.Name + " has bought nothing, and was " + b.conversation.Reason)
}
