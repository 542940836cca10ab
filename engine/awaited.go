package engine

import (
	"time"

	"github.com/agora/agora/agora"
)

// shortAwaited is the longest list of questions from which each is removed as soon as it is over.
const shortAwaited = 16

// Awaited is a question that a seller has yet to answer.
type Awaited struct {
	Seller   string        `json:"seller"`
	Question agora.Message `json:"question"`
	// ReplyBy is the real time by which a remote seller must answer. A hosted one,
	// whose model has to be asked, has none.
	ReplyBy time.Time `json:"replyBy,omitzero"`
}

// HostedQuestions returns what the caller must put to sellers' models.
func (c *Conversation) HostedQuestions() (questions []Awaited) {
	if !c.live() {
		return nil
	}
	for a := range c.awaited {
		if a.ReplyBy.IsZero() {
			questions = append(questions, *a)
		}
	}
	return questions
}

// Awaits returns the open question with an id that was put to a seller.
func (c *Conversation) Awaits(seller, questionID string) (Awaited, bool) {
	for a := range c.awaited {
		if a.Seller == seller && a.Question.ID == questionID {
			return *a, true
		}
	}
	return Awaited{}, false
}

// awaited visits the plan's open questions and then those of cells. They must not be changed.
func (c *Conversation) awaited(visit func(*Awaited) bool) {
	if r := c.Round; r != nil {
		for i := range r.Awaited {
			if !r.isClosed(i) && !visit(&r.Awaited[i]) {
				return
			}
		}
	}
	for i := range c.Inquiries {
		if !visit(&c.Inquiries[i]) {
			return
		}
	}
}

func (c *Conversation) stopAwaiting(over func(*Awaited) bool) {
	c.Inquiries = without(c.Inquiries, over)
	if c.Round != nil {
		c.Round.close(over)
	}
}

func (r *Round) isClosed(i int) bool { return i/8 < len(r.Closed) && r.Closed[i/8]&(1<<(i%8)) != 0 }

// close marks the questions that are over, and removes them once they are half of the list. Removing each
// by itself would copy and store the list for every reply. A list that is not empty always has an open question.
func (r *Round) close(over func(*Awaited) bool) {
	bits, open := make([]byte, (len(r.Awaited)+7)/8), 0
	for i := range r.Awaited {
		if r.isClosed(i) || over(&r.Awaited[i]) {
			bits[i/8] |= 1 << (i % 8)
		} else {
			open++
		}
	}
	if open == len(r.Awaited) {
		return
	}
	r.Closed = bits
	if len(r.Awaited) > shortAwaited && 2*open > len(r.Awaited) {
		return
	}
	kept := make([]Awaited, 0, open)
	for i := range r.Awaited {
		if !r.isClosed(i) {
			kept = append(kept, r.Awaited[i])
		}
	}
	r.Awaited, r.Closed = kept, nil
}
