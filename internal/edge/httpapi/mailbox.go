package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/mailbox"
)

const (
	messagesPath = agentPath + "/messages"
	inboxPath    = agentPath + "/inbox"
)

// ownRoutes are those below an agent's path on which a client acts as that agent.
var ownRoutes = []string{"messages", "inbox", "mcp"}

// actingAs returns the agent as which a request acts, if it is for one of ownRoutes.
// It splits the path as the router does, before any escape in it is undone.
func actingAs(r *http.Request) (agent mailbox.Account, acts bool) {
	rest, inAgora := strings.CutPrefix(cmp.Or(r.URL.RawPath, r.URL.Path), "/v1/agoras/")
	parts := strings.Split(rest, "/")
	if !inAgora || len(parts) < 4 || parts[1] != "agents" || !slices.Contains(ownRoutes, parts[3]) {
		return agent, false
	}
	agoraName, agentName := parts[0], parts[2]
	if r.URL.RawPath != "" {
		// net/http has refused a path with a bad escape.
		agoraName, _ = url.PathUnescape(agoraName)
		agentName, _ = url.PathUnescape(agentName)
	}
	return mailbox.Account{Agora: agora.ID(agoraName), Agent: agora.ID(agentName)}, true
}

type messageRequest struct {
	OfAgent
	payload []byte
}

// Resolve implements [huma.Resolver]. The market reads the body itself, so that a bad one gets an ERROR as on MQTT.
func (in *messageRequest) Resolve(ctx huma.Context) []error {
	r, _ := humachi.Unwrap(ctx)
	in.payload = contentOf(r)
	return nil
}

type replies struct {
	Replies []agora.Message `json:"replies" doc:"A refusal is an ERROR. A seller's ANSWER has no reply."`
}

type inboxRequest struct {
	OfAgent
	Cursor string  `query:"cursor" doc:"The next of an earlier read. Left out, the list begins with the oldest message."`
	Wait   float64 `query:"wait" minimum:"0" doc:"Seconds to wait for a first message. More than 60 count as 60."`
	Open   bool    `query:"open" doc:"Leave out the questions that the seller has answered, or no longer can."`
}

type inbox struct {
	Items []agora.Message `json:"items"`
	Next  string          `json:"next" doc:"The cursor to go on from, also if there are no items."`
}

func (s *server) addMailboxes() {
	tags := []string{"mailboxes"}
	// It takes no Idempotency-Key: a message has its own id.
	register(s, huma.Operation{
		Method: http.MethodPost, Path: messagesPath, OperationID: "sendMessage", Tags: tags,
		Summary:     "Send a message as an agent, and wait for its reply",
		Description: "The same id again takes no effect and gets the same replies, so a lost request can be repeated.",
	}, s.sendMessage)
	// Had huma seen this earlier, it would refuse a bad body itself.
	s.api.OpenAPI().Paths[messagesPath].Post.RequestBody = &huma.RequestBody{
		Required: true, Description: "One message, as fromBuyer or fromSeller in message.schema.json describes it.",
		Content: map[string]*huma.MediaType{jsonType: {Schema: &huma.Schema{Type: huma.TypeObject}}},
	}
	route(s, huma.Operation{
		Method: http.MethodGet, Path: inboxPath, OperationID: "readInbox", Tags: tags,
		Summary:     "List what an agent was sent, oldest first",
		Description: "Reading removes nothing. A seller counts as online for as long as it keeps reading.",
	}, s.readInbox)
}

func (s *server) sendMessage(ctx context.Context, in *messageRequest) (*body[replies], error) {
	answers, err := s.mailboxes.Send(ctx, in.Agora, in.Agent, in.payload)
	if err == nil {
		err = stillAllowed(ctx)
	}
	return reply(replies{append([]agora.Message{}, answers...)}, err)
}

func (s *server) readInbox(ctx context.Context, in *inboxRequest) (*body[inbox], error) {
	wait := time.Duration(min(in.Wait, mailbox.MaxWait.Seconds()) * float64(time.Second))
	poll := executor.Poll{Cursor: in.Cursor, Wait: wait, Open: in.Open}
	messages, next, err := s.mailboxes.Read(ctx, in.Agora, in.Agent, poll)
	if err == nil {
		err = stillAllowed(ctx)
	}
	return reply(inbox{messages, next}, err)
}
