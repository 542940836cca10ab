package mailbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	register = `{"id": "r", "action": "REGISTER", "catalog": [{"item": "fig"}]}`
	askAll   = `{"id": "q", "action": "QUERY", "targetAgent": "*", "topic": "fig"}`
	sleep    = `{"id": "w", "action": "WAIT", "until": "2999-01-01"}`
	offer    = `{"id": "o", "action": "OFFER", "replyTo": %q, "offers": [{"items": [{"item": "fig"}], "total": 2}]}`
)

// server has an agora in real time, with a remote buyer who needs approval.
type server struct {
	*testing.T
	*Mailboxes
}

func start(t *testing.T, options executor.Options, limits *Limits) server {
	w := worktest.New(t, worktest.Files{
		"fair/agora.JSON": `{"replyTimeout": "1h"}`, "fair/task.md": "Get {what} for {agent}.",
		"fair/agents/Ann.JSON": `{"remote": true, "budget": 5, "goals": [{"item": "fig"}], "approval": "$total > 1",
			"task": {"file": "task.md"}, "state": {"what": "a fig"}}`,
		"broken/agora.JSON": `{"secret": 1}`,
	})
	e, err := executor.Open(t.Context(), w.Dir, options)
	s := server{t, New(e, limits)}
	s.must(err)
	t.Cleanup(func() { s.must(e.Close()) })
	return s
}

func (s server) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// expect compares each message's action and code.
func (s server) expect(messages []agora.Message, want string) []agora.Message {
	s.Helper()
	var got []string
	for _, m := range messages {
		got = append(got, strings.TrimSpace(fmt.Sprint(m.Action, " ", m.Code)))
	}
	if strings.Join(got, ", ") != want {
		s.Fatalf("got %q, want %q: %+v", got, want, messages)
	}
	return messages
}

func (s server) send(agent, message, want string) []agora.Message {
	s.Helper()
	replies, err := s.Send(s.Context(), "fair", agent, []byte(message))
	s.must(err)
	return s.expect(replies, want)
}

func (s server) read(agent, cursor, want string) (mail []agora.Message, next string) {
	s.Helper()
	mail, next, err := s.Inbox(s.Context(), "fair", agent, cursor, MaxWait)
	s.must(err)
	return s.expect(mail, want), next
}

// later starts a call, and returns a function that waits for its result.
func later(call func() ([]agora.Message, error)) func() ([]agora.Message, error) {
	var messages []agora.Message
	ended := make(chan error, 1)
	go func() {
		var err error
		messages, err = call()
		ended <- err
	}()
	return func() ([]agora.Message, error) {
		err := <-ended
		return messages, err
	}
}

func (s server) sendLater(ctx context.Context, agent, message string) func() ([]agora.Message, error) {
	return later(func() ([]agora.Message, error) { return s.Send(ctx, "fair", agent, []byte(message)) })
}

func (s server) expectLater(result func() ([]agora.Message, error), want string) []agora.Message {
	s.Helper()
	messages, err := result()
	s.must(err)
	return s.expect(messages, want)
}

// awaitEvent returns once the agora has had an event that passes a test.
func (s server) awaitEvent(wanted func(executor.Event) bool) {
	for after := int64(0); ; {
		events, err := s.executor.Events(s.Context(), "fair", after)
		s.must(err)
		for _, event := range events {
			if wanted(event) {
				return
			}
			after = event.ID
		}
	}
}

func isWait(e executor.Event) bool { return e.Message != nil && e.Message.Action == agora.ActionWait }

// trade has a buyer on one server and a seller on another, which may be the same.
func trade(buying, selling server) {
	buying.send("nikos", register, "ANSWER")
	_, cursor := selling.read("nikos", "", "ANSWER")
	polled := later(func() ([]agora.Message, error) {
		mail, _, err := selling.Inbox(selling.Context(), "fair", "nikos", cursor, MaxWait)
		return mail, err
	})
	asked := buying.sendLater(buying.Context(), "Ann", askAll)
	question := selling.expectLater(polled, "QUERY")[0]
	selling.send("nikos", fmt.Sprintf(offer, question.ID), "ANSWER")
	buying.expectLater(asked, "OFFER")

	const buy = `{"id": "b", "action": "BUY", "offerId": "o1"}`
	buying.send("Ann", buy, "ANSWER held")
	selling.send("Ann", buy, "ANSWER held")
	_, cursor = buying.read("Ann", "", "OFFER, ANSWER held")
	_, err := selling.executor.Decide(selling.Context(), "fair", "a1", true)
	selling.must(err)
	buying.read("Ann", cursor, "RECEIPT")
	buying.send("Ann", buy, "ANSWER held, RECEIPT")
	buying.read("nikos", "", "ANSWER, QUERY, ANSWER, RECEIPT")
}

func TestASaleThatNeedsApproval(t *testing.T) {
	t.Run("on one server", func(t *testing.T) {
		s := start(t, executor.Options{}, nil)
		trade(s, s)
	})
	t.Run("on two", func(t *testing.T) {
		// The lease is so long that only notifications can explain progress.
		shared := executor.Options{Database: pgtest.Start(t).NewDatabase(), Lease: time.Hour}
		trade(start(t, shared, nil), start(t, shared, nil))
	})
}

func TestASenderThatHangsUpGetsItsReplyByRepeating(t *testing.T) {
	s := start(t, executor.Options{}, nil)
	s.send("nikos", register, "ANSWER")
	_, cursor := s.read("nikos", "", "ANSWER")
	connected, hangUp := context.WithCancel(t.Context())
	first := s.sendLater(connected, "Ann", askAll)
	questions, _ := s.read("nikos", cursor, "QUERY")
	hangUp()
	if _, err := first(); !errors.Is(err, context.Canceled) {
		t.Errorf("the first call ended with %v", err)
	}
	repeat := s.sendLater(t.Context(), "Ann", askAll)
	decline := fmt.Sprintf(`{"id": "d", "action": "ANSWER", "replyTo": %q}`, questions[0].ID)
	s.send("nikos", decline, "")
	s.send("nikos", decline, "")
	s.expectLater(repeat, "ANSWER")
	s.read("nikos", cursor, "QUERY")
}

func TestAWaitOutlastsAStatusAndEndsWithAClear(t *testing.T) {
	s := start(t, executor.Options{}, nil)
	waited := s.sendLater(t.Context(), "Ann", sleep)
	s.awaitEvent(isWait)
	mission := s.send("Ann", `{"id": "s", "action": "STATUS"}`, "ANSWER")[0].Mission
	if mission.Status != "waiting" || mission.Task != "Get a fig for Ann." {
		t.Errorf("the mission is %+v", mission)
	}
	s.must(s.executor.ClearConversation(t.Context(), "Ann", "fair"))
	s.expectLater(waited, "ERROR conversation_cleared")
}

func TestAShutdownEndsAllWaiting(t *testing.T) {
	s := start(t, executor.Options{}, nil)
	waited := s.sendLater(t.Context(), "Ann", sleep)
	polled := later(func() ([]agora.Message, error) {
		mail, _, err := s.Inbox(t.Context(), "fair", "Ann", "", MaxWait)
		return mail, err
	})
	s.awaitEvent(isWait)
	s.must(s.executor.Close())
	for _, result := range []func() ([]agora.Message, error){waited, polled} {
		if _, err := result(); agora.CodeOf(err) != agora.CodeUnavailable {
			t.Errorf("a call ended with %v", err)
		}
	}
}

func TestOnlyRepliesPassTheRateLimit(t *testing.T) {
	s := start(t, executor.Options{}, NewLimits(1e-6))
	s.send("nikos", register, "ANSWER")
	const leave = `{"id": "l", "action": "LEAVE"}`
	if refusal := s.send("Nikos", leave, "ERROR rate_limited")[0]; refusal.ReplyTo != "l" || refusal.Now.IsZero() {
		t.Errorf("the refusal is %+v", refusal)
	}
	_, cursor := s.read("nikos", "", "ANSWER")
	asked := s.sendLater(t.Context(), "Ann", askAll)
	questions, _ := s.read("nikos", cursor, "QUERY")
	s.read("nikos", cursor, "QUERY")
	s.send("nikos", fmt.Sprintf(offer, questions[0].ID), "ANSWER")
	s.send("nikos", fmt.Sprintf(offer, questions[0].ID), "ERROR rate_limited")
	s.expectLater(asked, "OFFER")
}

func TestAnInboxComesInBoundedPages(t *testing.T) {
	s := start(t, executor.Options{}, nil)
	const sent = 300
	for range sent {
		s.send("Ann", `{}`, "ERROR unknown_action")
	}
	first, cursor, err := s.Inbox(t.Context(), "fair", "Ann", "", 0)
	s.must(err)
	rest, _, err := s.Inbox(t.Context(), "fair", "Ann", cursor, 0)
	if len(first) != 256 || len(rest) != sent-256 || err != nil {
		t.Errorf("the pages have %d and %d messages: %v", len(first), len(rest), err)
	}
}

func TestAnAgentIsNotShownTheFaultsOfAConfiguration(t *testing.T) {
	s := start(t, executor.Options{}, nil)
	_, sending := s.Send(t.Context(), "broken", "Ann", []byte(register))
	_, _, reading := s.Inbox(t.Context(), "broken", "Ann", "", 0)
	for _, err := range []error{sending, reading} {
		if agora.CodeOf(err) != agora.CodeBadConfig || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v", err)
		}
	}
}

func TestABuyKeepsACeilingThatIsNamedAsInTheTools(t *testing.T) {
	s := start(t, executor.Options{}, nil)
	_, _, err := s.executor.PutAgent(t.Context(), "Acme", "fair", []byte(`{"catalog": [{"item": "fig", "price": 2}]}`))
	s.must(err)
	s.send("Ann", askAll, "OFFER")
	s.send("Ann", `{"id": "a", "action": "BUY", "offerId": "o1", "maxTotal": 1}`, "ERROR over_ceiling")
	s.send("Ann", `{"id": "b", "action": "BUY", "offerId": "o1", "max_total": "1.99"}`, "ERROR over_ceiling")
	s.send("Ann", `{"id": "c", "action": "BUY", "offerId": "o1", "maxTotal": 2}`, "ANSWER held")
}
