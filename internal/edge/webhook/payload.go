package webhook

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

const (
	formatSlack = "slack"
	testEvent   = "webhook.test"
)

// payload is the body of a request in the format json.
type payload struct {
	store.WebhookEvent
	Link string `json:"link,omitempty"`
}

func render(format string, event store.WebhookEvent, publicURL string) ([]byte, error) {
	link := linkTo(event, publicURL)
	if format != formatSlack {
		return json.Marshal(payload{event, link})
	}
	story, err := tell(event)
	if err != nil {
		return nil, err
	}
	return json.Marshal(slackMessageOf(story, link))
}

// linkTo returns the page of the dashboard that shows an event.
func linkTo(event store.WebhookEvent, publicURL string) string {
	if publicURL == "" {
		return ""
	}
	link := publicURL + "/#/agoras/" + url.PathEscape(event.Agora)
	var data struct{ ID, OrderID string }
	readable := json.Unmarshal(event.Data, &data) == nil
	kind, _, _ := strings.Cut(event.Type, ".")
	switch {
	case readable && kind == "approval":
		return link + "/approvals/" + url.PathEscape(data.ID)
	case readable && kind == "order":
		return link + "/orders/" + url.PathEscape(data.ID)
	case readable && kind == "refund":
		return link + "/orders/" + url.PathEscape(data.OrderID)
	case event.Buyer != "":
		return link + "/agents/" + url.PathEscape(agora.ID(event.Buyer))
	}
	return link
}

// ParsePublicURL checks the address at which people reach the dashboard, and returns it as Start takes it.
func ParsePublicURL(text string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return "", errors.New("expected an address such as https://agora.example.com")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return "", errors.New("it goes into every link, so it cannot have a user, a query or a fragment")
	}
	return u.Scheme + "://" + u.Host + strings.TrimRight(u.EscapedPath(), "/"), nil
}
