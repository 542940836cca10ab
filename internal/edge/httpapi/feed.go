package httpapi

import (
	"bytes"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agora/agora/executor"
)

const (
	// feedBytes is how much of its newest frames a feed keeps. A stream that is further behind reads the database.
	feedBytes = 4 << 20
	// writeBytes is about the most that a stream takes from a feed at once, and so holds while its client is slow.
	writeBytes = 256 << 10

	// Writing to a connection costs much the same for one event as for fifty. So a feed pauses after each read for
	// the events to gather, the longer the more streams it has. An event on a quiet agora is not delayed.
	pausePerStream = 250 * time.Microsecond
	longestPause   = 250 * time.Millisecond
	// A read that brings backlogEvents, or writeBytes, may have left more behind, and no pause follows it.
	backlogEvents = 200
)

// unknownTokens stands for a count of changes to the tokens that has not been read.
const unknownTokens = -1

// frame is an event as a stream carries it. It does not change.
type frame struct {
	id   int64
	text []byte
}

// framesOf gives the events no name, so that EventSource.onmessage gets them.
func framesOf(events []executor.Event) ([]frame, error) {
	frames := make([]frame, len(events))
	var text bytes.Buffer
	for i, event := range events {
		text.Reset()
		fmt.Fprintf(&text, "id: %d\ndata: ", event.ID)
		if err := writeJSON(&text, event); err != nil {
			return nil, err
		}
		text.WriteByte('\n')
		frames[i] = frame{event.ID, bytes.Clone(text.Bytes())}
	}
	return frames, nil
}

// feed reads and encodes an agora's new events once, for all of its streams. It never waits for a stream.
type feed struct {
	streams atomic.Int64
	stop    func()

	mu sync.RWMutex
	feedState
	frames []frame
	bytes  int // of the frames
}

// feedState is a feed at one moment.
type feedState struct {
	// The feed has all events after the one with the id start, up to the one with the id end.
	start, end int64
	// tokens is the count of changes to the tokens. It was read after those events were.
	tokens int64
	// changed is closed when the state is out of date.
	changed chan struct{}
	// err says why the feed has ended.
	err error
}

// feeds holds those of the agoras that have streams, by id.
type feeds struct {
	mu      sync.Mutex
	byAgora map[string]*feed
}

// joinFeed returns an agora's feed, which runs until its last stream has left.
func (s *server) joinFeed(a executor.Agora) (f *feed, leave func()) {
	s.feeds.mu.Lock()
	defer s.feeds.mu.Unlock()
	f = s.feeds.byAgora[a.ID]
	if f == nil || f.state().err != nil {
		f = s.startFeed(a)
		s.feeds.byAgora[a.ID] = f
	}
	f.streams.Add(1)
	return f, func() {
		if s.leaveFeed(a.ID, f) {
			f.stop()
		}
	}
}

func (s *server) leaveFeed(agoraID string, f *feed) (wasLast bool) {
	s.feeds.mu.Lock()
	defer s.feeds.mu.Unlock()
	wasLast = f.streams.Add(-1) == 0
	if wasLast && s.feeds.byAgora[agoraID] == f {
		delete(s.feeds.byAgora, agoraID)
	}
	return wasLast
}

func (s *server) startFeed(a executor.Agora) *feed {
	// The context is no caller's, so the feed has every event.
	ctx, cancel := context.WithCancel(context.Background())
	f := &feed{feedState: feedState{
		start: a.LastEvent, end: a.LastEvent, tokens: unknownTokens, changed: make(chan struct{}),
	}}
	var filling sync.WaitGroup
	filling.Go(func() { f.fail(s.fill(ctx, f, a.ID)) })
	f.stop = func() {
		cancel()
		filling.Wait()
	}
	return f
}

// fill adds an agora's events to its feed, until an error or the end of the context.
func (s *server) fill(ctx context.Context, f *feed, agoraID string) (err error) {
	defer func() {
		// As in a request's own goroutine, this must not end the server.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	for {
		events, err := s.executor.Events(ctx, agoraID, f.state().end)
		if err != nil {
			return err
		}
		frames, err := framesOf(events)
		if err != nil {
			return err
		}
		size := f.add(frames, s.tokenChanges(ctx))
		if len(frames) >= backlogEvents || size >= writeBytes {
			continue
		}
		select {
		case <-time.After(min(time.Duration(f.streams.Load())*pausePerStream, longestPause)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *server) tokenChanges(ctx context.Context) int64 {
	if s.Access == nil {
		return 0
	}
	changes, err := s.Access.Changes(ctx)
	if err != nil {
		return unknownTokens // so each stream checks its own token, and learns the cause
	}
	return changes
}

// add takes at least one frame, and returns their size.
func (f *feed) add(frames []frame, tokens int64) (size int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, added := range frames {
		size += len(added.text)
	}
	f.frames, f.bytes = append(f.frames, frames...), f.bytes+size
	for f.bytes > feedBytes {
		f.start, f.bytes = f.frames[0].id, f.bytes-len(f.frames[0].text)
		f.frames[0] = frame{} // the array would keep its text
		f.frames = f.frames[1:]
	}
	f.end, f.tokens = frames[len(frames)-1].id, tokens
	f.announce()
	return size
}

func (f *feed) fail(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.err = err
	f.announce()
}

func (f *feed) announce() {
	close(f.changed)
	f.changed = make(chan struct{})
}

func (f *feed) state() feedState {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.feedState
}

// after returns the next frames after the one with an id, and the state that they are from.
// It returns none for an id before the feed's start.
func (f *feed) after(id int64) ([]frame, feedState) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if id < f.start {
		return nil, f.feedState
	}
	later := f.frames[sort.Search(len(f.frames), func(i int) bool { return f.frames[i].id > id }):]
	count := 0
	for size := 0; count < len(later) && size < writeBytes; count++ {
		size += len(later[count].text)
	}
	return slices.Clone(later[:count]), f.feedState
}
