package exchange

import (
	"fmt"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

// Job is an evaluation that a conversation asks for. Its id is new each time, so a
// repeat after a crash is recognised.
type Job struct {
	ID string
	// Asked is a question to a hosted seller, or nil for the buyer's own plan.
	Asked *engine.Awaited
	// Resumes says that the job only goes on with a plan that has yielded.
	Resumes bool
}

// JobsOf returns the evaluations that should be in flight for a conversation.
func JobsOf(c *engine.Conversation) (jobs []Job) {
	if c.WantsPlan() {
		jobs = append(jobs, Job{ID: fmt.Sprint(c.Mission, "/", c.Attempt)})
	}
	if c.Yielded() {
		actions, sellers := len(c.Round.Pending), len(c.Round.Yield.Unasked)
		id := fmt.Sprintf("resume/%d/%d/%d/%d/%d", c.Mission, c.Attempt, c.Usage.Steps, actions, sellers)
		jobs = append(jobs, Job{ID: id, Resumes: true})
	}
	questions := c.HostedQuestions()
	for i := range questions {
		asked := &questions[i]
		jobs = append(jobs, Job{ID: asked.Question.ID + "/" + asked.Seller, Asked: asked})
	}
	return jobs
}

// SellerQueue follows a model's name for the jobs of sellers. They queue apart, since
// a buyer's job may be waiting for one.
const SellerQueue = " (sellers)"

// queue offers a conversation's jobs to all servers that share the database.
func (t recorder) queue(c *engine.Conversation) {
	if !t.books.Shared() {
		return
	}
	var rows []store.Job
	for _, job := range JobsOf(c) {
		row, thinker := store.Job{ID: job.ID}, c.Agent
		if job.Asked != nil {
			thinker = job.Asked.Seller
		}
		if member := t.Roster.ByID(agora.ID(thinker)); member != nil && !job.Resumes {
			row.Model = member.Model
		}
		if job.Asked != nil {
			row.Model += SellerQueue
		}
		rows = append(rows, row)
	}
	t.books.Jobs.Set(agora.ID(c.Agent), rows)
}

// adopt makes conversations that a single server has stored known to all that share the database.
func (t recorder) adopt() {
	for _, agent := range t.books.Changes.Unannounced() {
		if c := t.books.Conversations.Get(agent); c != nil {
			t.books.Changes.Announce(c)
			t.queue(c)
		}
	}
}
