package config

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
)

const (
	webhooksKey = "webhooks"
	// maxWebhooks leaves room for one of each owner's own.
	maxWebhooks = 200
)

// webhookEvents are the types of event, each after the name that stands for all of its kind.
var webhookEvents = []string{
	"approval", "approval.pending", "approval.approved", "approval.refused", "approval.expired", "approval.void",
	"receipt", "receipt.created",
	"mission", "mission.unconfirmed", "mission.finished",
	"order", "order.paid", "order.delivered", "order.disputed", "order.completed", "order.cancelled", "order.refunded",
	"order.rated",
	"refund", "refund.created",
}

// Webhook is an address that is told of an agora's events.
type Webhook struct {
	// ID is that of its name, or else a digest of its address, owner and format.
	ID string
	// URL may be a secret: no message repeats it. It is empty if the variable URLEnv holds it.
	URL, URLEnv string
	// SecretEnv names the variable with the signing secret, or is empty for unsigned requests.
	SecretEnv string
	Events    []string
	// Owner is a name, or empty for the events of all buyers.
	Owner string
	// Format is "json" or "slack".
	Format string
}

// Key names the webhook's stored deliveries. It includes the owner, so that a webhook that is
// given to another owner does not take the first one's events along.
func (w Webhook) Key() string { return w.ID + "/" + agora.ID(w.Owner) }

// Takes reports whether the webhook has asked for a type of event.
func (w Webhook) Takes(eventType string) bool {
	kind, _, _ := strings.Cut(eventType, ".")
	return slices.Contains(w.Events, kind) || slices.Contains(w.Events, eventType)
}

func (a *Agora) readWebhooks(v value) {
	defer a.hideSecretsFrom(len(a.Problems))
	taken := map[string]bool{}
	for _, entry := range v.oneOrMore(maxWebhooks) {
		o, ok := entry.object("name", "url", "urlEnv", "secretEnv", "events", "owner", "format")
		if !ok {
			continue
		}
		w := Webhook{
			URL: readWebhookURL(o), URLEnv: o.get("urlEnv").variableName(), SecretEnv: o.get("secretEnv").variableName(),
			Events: readWebhookEvents(o.get("events")), Owner: a.readOwner(o.get("owner")),
			Format: cmp.Or(o.get("format").choice("format", "json", "slack"), "json"),
		}
		name, named := o.get("name").name()
		w.ID = agora.ID(name)
		if !named {
			w.ID = w.derivedID(taken)
		} else if taken[w.ID] {
			o.get("name").fail("another webhook is called %s too", quote(name))
		}
		taken[w.ID] = true
		a.Webhooks = append(a.Webhooks, w)
	}
}

var secretLike = regexp.MustCompile(`(?i)(https?://|whsec_)[^\s"]+`)

// hideSecretsFrom is for a URL or secret in the wrong place, which problems would quote to all who may read them.
func (a *Agora) hideSecretsFrom(first int) {
	for i := first; i < len(a.Problems); i++ {
		a.Problems[i].Message = secretLike.ReplaceAllString(a.Problems[i].Message, "$1…")
	}
}

// derivedID does not depend on the webhook's place in the list, but for entries that are alike.
func (w Webhook) derivedID(taken map[string]bool) string {
	for twin := 0; ; twin++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %d", []string{w.URL, w.URLEnv, agora.ID(w.Owner), w.Format}, twin))
		if id := fmt.Sprintf("%x", sum[:4]); !taken[id] {
			return id
		}
	}
}

func readWebhookURL(o object) string {
	if o.has("url") == o.has("urlEnv") {
		o.fail(`give either "url" or "urlEnv", the name of a variable that holds the URL`)
	}
	text, ok := o.get("url").text()
	text = strings.TrimSpace(text)
	if ok {
		o.get("url").check(CheckWebhookURL(text))
	}
	return text
}

// CheckWebhookURL refuses what a request cannot be sent to, without repeating it.
func CheckWebhookURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.Contains(text, " ") {
		return errors.New("expected a whole URL that starts with https:// or http:// and has no spaces")
	}
	return nil
}

var environmentName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// variableName does not repeat what it refuses, which is likely to be the secret itself.
func (v value) variableName() string {
	name, ok := v.text()
	name = strings.TrimSpace(name)
	if ok && (!environmentName.MatchString(name) || strings.HasPrefix(name, "whsec_")) {
		v.fail(`expected the name of an environment variable, such as "TEAM_WEBHOOK", and not its value`)
	}
	return name
}

func readWebhookEvents(v value) (events []string) {
	if !v.given() {
		return []string{"approval"}
	}
	for _, entry := range v.filled().oneOrMore(agora.MaxLabels) {
		text, ok := entry.text()
		event := strings.ToLower(strings.TrimSpace(text))
		if ok && !slices.Contains(webhookEvents, event) {
			entry.fail("unknown event %s; expected one of %s", quote(text), strings.Join(webhookEvents, ", "))
		}
		events = append(events, event)
	}
	return events
}

// dropWebhooks takes the webhooks out of a copy of an agora. A run in the lab then calls nobody,
// and its folder can be shared without their URLs.
func (files Files) dropWebhooks(a *Agora) error {
	name, document := files.document(path.Join(configurationsDir, a.Name, agoraFile))
	keys, _ := document.(map[string]any)
	if _, found := keys[webhooksKey]; !found {
		return nil
	}
	delete(keys, webhooksKey)
	return files.SetJSON(name, keys)
}
