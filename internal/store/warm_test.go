package store

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

func newConversation(agent string, mission int64) *engine.Conversation {
	return &engine.Conversation{Agent: agent, Mission: mission, Position: engine.Position{Due: true}}
}

func topics(entries []engine.Entry) (topics []string) {
	for _, entry := range entries {
		topics = append(topics, entry.Message.Topic)
	}
	return topics
}

// Two stores on one database stand for two servers, each with a memory of its own.
func TestWhatIsKeptWarmNeverDiffersFromTheDatabase(t *testing.T) {
	place := Place{Workspace: t.TempDir()}
	stores, random := []*Store{guest(t, place), guest(t, place)}, rand.New(rand.NewPCG(1, 2))
	errRefused := errors.New("refused")
	var said []string
	for n := range int64(600) {
		s, limit, move := stores[random.IntN(5)/4], 1+random.Int64N(4), random.IntN(20)
		switch topic := fmt.Sprint("topic ", n); {
		case n == 0 || move == 0:
			said = nil
			commit(t, s, func(b *Books) {
				if old := b.Conversations.Get("x"); old != nil {
					b.Conversations.Delete(old)
				}
				b.Conversations.Save(newConversation("x", n+1), nil)
			})
		case move < 10:
			look(t, s, func(b *Books) {
				c := b.Conversations.Get("x")
				if got := topics(b.Entries.Talk(c, limit)); !slices.Equal(got, said[max(len(said)-int(limit), 0):]) || c.Usage.Steps != len(said) {
					t.Fatalf("move %d: %d steps and %q after %q", n, c.Usage.Steps, got, said)
				}
				c.Usage.Steps = -1
			})
		default:
			err := change(t, s, func(b *Books) error {
				c := b.Conversations.Get("x")
				c.Usage.Steps++
				b.Conversations.Save(c, []engine.Entry{engine.Said(agora.Message{Topic: topic}), {Move: &engine.Move{}}})
				if b.Entries.Talk(c, limit); move < 14 {
					return errRefused
				}
				return nil
			})
			if !errors.Is(err, errRefused) {
				must(t, err)
				said = append(said, topic)
			}
		}
	}
}

func TestWarmStaysWithinItsLimitAndLetsGoOfWhatRests(t *testing.T) {
	var w warm
	body := strings.Repeat("x", warmBytes/4)
	for n := range 10 {
		w.keep(warmKey{"a", fmt.Sprint(n)}, &version{state: newConversation("x", 1), body: body})
	}
	if len(w.kept) != 4 || w.bytes != warmBytes {
		t.Fatalf("%d are kept, in %d bytes", len(w.kept), w.bytes)
	}
	finished := func() *version {
		return &version{state: &engine.Conversation{Position: engine.Position{Finished: true}}, body: body[:restingBytes/2]}
	}
	keys := slices.Collect(maps.Keys(w.kept))
	for _, key := range keys {
		w.keep(key, finished())
	}
	if w.kept[keys[2]] == nil || w.kept[keys[3]] == nil || w.bytes != restingBytes {
		t.Errorf("%d are left, in %d bytes, and not the last two", len(w.kept), w.bytes)
	}
	w.keep(keys[2], &version{state: newConversation("x", 1)})
	w.keep(keys[0], finished())
	if w.kept[keys[2]] == nil {
		t.Error("one that runs again was let go as if it rested")
	}
}
