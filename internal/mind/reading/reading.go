// Package reading turns a task in prose into goals. A model points at the task's words, and code decides what they
// mean.
//
// The model is asked once, for quotes: the things to buy, what their seller must be, and the dates. Code then finds
// each quote in the task, looks its name up in the directory, and reads the counts, amounts, prices and times
// beside it with the grammars of docs/reference/prose.md. So the model cannot add anything that the task does not say.
//
// It could still leave something out. So each word that is read is marked, and at the end no listed name, tag,
// number, price, date or negation may be left unmarked. What is left, or cannot be read whole, is a doubt. If a
// better reply could settle all doubts, the model is asked once more. Otherwise they are questions for a person.
package reading

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/llm"
)

const (
	// MaxTask is the most bytes in a task.
	MaxTask = 16 << 10
	// mostMentions is the most listed names in a task, and the most prices.
	mostMentions = 400
	// mostNotes bounds the questions of a reading, and what it says of dropped parts.
	mostNotes = 10
)

// Briefing is a task, and the market that it is read for.
type Briefing struct {
	Task  string
	Rules agora.Rules
	Now   time.Time
	// Directory is nil for a buyer outside the server, which has Search instead.
	Directory *agora.Directory
	Search    func(topic string) ([]agora.Listing, error)
	// NeedsBudget says that the buyer has no budget but the one in its task.
	NeedsBudget bool
	// Problem says why the model's last reply could not be used. After one, every doubt becomes a question.
	Problem string
}

// Reader reads one task.
type Reader struct {
	Briefing
	text    *text
	catalog *catalog
}

// New looks the task's words up in the directory.
func New(b Briefing) (*Reader, error) {
	switch {
	case strings.TrimSpace(b.Task) == "":
		return nil, agora.Errorf(agora.CodeInvalid, "the task is empty")
	case len(b.Task) > MaxTask:
		return nil, tooLarge(MaxTask, "bytes")
	}
	r := &Reader{Briefing: b, text: newText(b.Task)}
	r.catalog = newCatalog(cmp.Or(b.Directory, agora.NewDirectory(nil)), r.text)
	if max(len(r.catalog.mentions), len(r.amounts())) > mostMentions {
		return nil, tooLarge(mostMentions, "names or prices")
	}
	return r, r.search(b.Task)
}

func tooLarge(limit int, of string) error {
	return agora.Errorf(agora.CodeTooLarge, `the task is over the limit of %d %s: write "goals" instead`, limit, of)
}

// amounts returns the numbers in the task that have a currency.
func (r *Reader) amounts() []agora.Mention {
	return slices.DeleteFunc(r.Rules.Currency.Mentions(r.Task), func(m agora.Mention) bool { return !m.Marked })
}

// search adds what the directory says of some topics, for a buyer that has no copy of it.
func (r *Reader) search(topics ...string) error {
	if r.Search == nil {
		return nil
	}
	listings := r.catalog.listings
	for _, topic := range topics {
		found, err := r.Search(topic)
		if err != nil {
			return err
		}
		listings = merged(listings, found)
	}
	r.catalog = newCatalog(agora.NewDirectory(listings), r.text)
	return nil
}

// Read checks a model's reply against the task. An error says why the model is to be asked again.
func (r *Reader) Read(result llm.Result) (_ agent.Reading, repairs []string, err error) {
	d, repairs, err := readDraft(result)
	if err != nil {
		return agent.Reading{}, repairs, err
	}
	if err := r.search(d.items()...); err != nil {
		return agent.Reading{}, repairs, err
	}
	c := &check{Reader: r, owners: make([]owner, len(r.text.words)), sellerNouns: r.sellerNouns()}
	read := c.run(d)
	needsPerson := slices.ContainsFunc(c.doubts, func(d doubt) bool { return d.hint == "" })
	if len(c.doubts) > 0 && !needsPerson && r.Problem == "" {
		return read, repairs, errors.New(strings.Join(c.notes(func(d doubt) string { return d.hint }), "; "))
	}
	return read, repairs, nil
}

// doubt is a question for a person. It has a hint if the model might settle it.
type doubt struct{ question, hint string }

// check is the work on one reply.
type check struct {
	*Reader
	// owners says for each word of the task what it has been read as.
	owners []owner
	// things are in the order of the task.
	things []*thing
	// sellerNouns are the task's words for its seller.
	sellerNouns []word
	doubts      []doubt
	dropped     []string
}

// owner is what a word has been read as.
type owner int

const (
	unread owner = iota
	goods
	count
	sellerTag
	money
	date
	unwanted
)

func (c *check) run(d draft) agent.Reading {
	items, qualities := c.sortOut(d.goals)
	c.findThings(items)
	tags := c.readTags(slices.Concat(d.qualities, qualities, c.qualitiesOf(d.seller), c.tagsAmong(d.dates)))
	prices := c.markPrices()
	dates := c.readDates(d.dates)
	c.describeThings()
	wishes := c.groupThings()
	read := agent.Reading{Budget: c.placePrices(prices, wishes), Deadline: c.placeDates(dates, wishes)}
	read.Goals = c.goals(wishes, tags, c.isBundle(d.seller))
	c.checkLeftovers()
	if read.Budget == nil && c.NeedsBudget {
		read.Budget = c.budgetOf(read.Goals)
	}
	if len(read.Goals) == 0 && len(c.doubts) == 0 {
		c.askAgain("What is to be bought? The task names nothing that is on sale.", "there is no goal")
	}
	read.Questions = c.notes(func(d doubt) string { return d.question })
	read.Dropped = append([]string{}, c.dropped[:min(len(c.dropped), mostNotes)]...)
	return read
}

func (c *check) notes(of func(doubt) string) []string {
	notes := []string{}
	for _, d := range c.doubts {
		if len(notes) < mostNotes && !slices.Contains(notes, of(d)) {
			notes = append(notes, of(d))
		}
	}
	return notes
}

// ask records a doubt that only a person can settle.
func (c *check) ask(format string, args ...any) {
	c.doubts = append(c.doubts, doubt{question: fmt.Sprintf(format, args...)})
}

// askAgain records a doubt that the model might settle. Both formats take the same arguments.
func (c *check) askAgain(question, hint string, args ...any) {
	c.doubts = append(c.doubts, doubt{fmt.Sprintf(question, args...), fmt.Sprintf(hint, args...)})
}

func (c *check) drop(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); len(c.dropped) < mostNotes && !slices.Contains(c.dropped, note) {
		c.dropped = append(c.dropped, note)
	}
}

func (c *check) mark(s span, as owner) {
	for i := max(s.from, 0); i < s.to; i++ {
		c.owners[i] = cmp.Or(c.owners[i], as)
	}
}

// isUnread is false outside the task.
func (c *check) isUnread(i int) bool { return i >= 0 && i < len(c.owners) && c.owners[i] == unread }

func (c *check) allUnread(s span) bool {
	return !slices.ContainsFunc(c.owners[s.from:s.to], func(o owner) bool { return o != unread })
}
