package engine

import "github.com/agora/agora/agora"

// Yield is the place at which a long plan has stopped, so that the market can serve others. It is never edited.
// Until the plan is resumed, the conversation hears messages and runs no timer.
type Yield struct {
	// Question is a QUERY to "*" that has yet to be put to the sellers in Unasked.
	Question *agora.Message `json:"question,omitempty"`
	Unasked  []string       `json:"unasked,omitempty"`
	// Announced stands for what the caller has last made known of the conversation. The engine only keeps it.
	Announced string `json:"announced,omitempty"`
}

// Yielded reports whether the caller must bring a Resumed for the plan to go on.
func (c *Conversation) Yielded() bool { return c.live() && c.Round != nil && c.Round.Yield != nil }

// Resumed goes on with a plan that has yielded. Routed reports on the sellers that have been asked since, if any.
type Resumed struct{ Routed Routed }

func (r Resumed) apply(s *step) error {
	if s.Yielded() {
		s.takeAnswers(r.Routed)
	}
	return nil
}
