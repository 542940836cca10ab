package httpapi

import (
	"bytes"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
)

const keepAliveFrame = ": keep-alive\n\n"

var keepAliveFrames = []frame{{text: []byte(keepAliveFrame)}}

// eventStream is one client's place in an agora's events.
type eventStream struct {
	*server
	agoraID string
	feed    *feed
	// after is the id up to which the client has all events that it may see.
	after int64
	// tokens is a count of changes to the tokens, after which the client was found to have access.
	tokens int64
}

// follow sends events until the client has gone or lost its access, which is no error.
func (s *server) follow(ctx context.Context, w http.ResponseWriter, a executor.Agora, after int64) error {
	f, leave := s.joinFeed(a)
	defer leave()
	stream := eventStream{server: s, agoraID: a.ID, feed: f, after: after, tokens: unknownTokens}
	quiet := time.NewTimer(s.keepAlive)
	defer quiet.Stop()
	// Firefox hands a response to the page only once some of its body has come.
	for frames := keepAliveFrames; s.pushFrames(w, frames) == nil; {
		quiet.Reset(s.keepAlive)
		next, tokens, err := stream.await(ctx, quiet.C)
		if err != nil || !stream.stillAllowed(ctx, tokens) {
			return err
		}
		frames = next
	}
	return nil
}

// await returns the next frames, or a keep-alive once quiet fires. tokens is a count of changes to the tokens that
// was read after the frames were, or unknownTokens.
func (s *eventStream) await(ctx context.Context, quiet <-chan time.Time) (_ []frame, tokens int64, _ error) {
	for {
		frames, state := s.shared(ctx)
		if len(frames) > 0 {
			s.after = frames[len(frames)-1].id
			return frames, state.tokens, nil
		}
		if s.after < state.end {
			frames, err := s.readOwn(ctx, state.end)
			if err != nil || len(frames) > 0 {
				return frames, unknownTokens, err
			}
		}
		if state.err != nil {
			return nil, unknownTokens, state.err
		}
		select {
		case <-state.changed:
		case <-quiet:
			return keepAliveFrames, unknownTokens, nil
		case <-ctx.Done():
			return nil, unknownTokens, ctx.Err()
		}
	}
}

// shared returns the next frames that the client can take from the feed. An owner takes none, since the feed has
// everybody's events: it only learns when to look for its own.
func (s *eventStream) shared(ctx context.Context) ([]frame, feedState) {
	if access.OwnerIn(ctx) != "" {
		return nil, s.feed.state()
	}
	return s.feed.after(s.after)
}

// readOwn reads the client's next frames from the database, which is known to have reached the id end.
func (s *eventStream) readOwn(ctx context.Context, end int64) ([]frame, error) {
	events, err := s.executor.PastEvents(ctx, s.agoraID, s.after)
	if err != nil {
		return nil, err
	}
	s.after = end
	if len(events) > 0 {
		s.after = events[len(events)-1].ID
	}
	return framesOf(events)
}

// stillAllowed lets no event out between a revocation and the signal of it. If the tokens have not changed from the
// last check until after the events were read, none of those events came after a revocation.
func (s *eventStream) stillAllowed(ctx context.Context, tokens int64) bool {
	switch {
	case ctx.Err() != nil:
		return false
	case tokens != unknownTokens && tokens == s.tokens:
		return true
	case tokens != unknownTokens:
		s.tokens = tokens
	}
	return callerOf(ctx).recheck() == nil
}

// writeBuffers join frames for one write. Only a stream that is writing has one.
var writeBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (s *server) pushFrames(w http.ResponseWriter, frames []frame) error {
	joined := writeBuffers.Get().(*bytes.Buffer)
	defer writeBuffers.Put(joined)
	joined.Reset()
	for _, f := range frames {
		joined.Write(f.text)
	}
	return s.push(w, joined)
}
