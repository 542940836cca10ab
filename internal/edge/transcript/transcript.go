// Package transcript tells an agora's events as a story for people to read.
package transcript

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/score"
)

// mostIntroduced is how many agents of a role the opening names.
const mostIntroduced = 12

// Story writes one agora's events, each once.
type Story struct {
	executor *executor.Executor
	agora    executor.Agora
	zone     *time.Location
	out      io.Writer

	lastEvent int64
	lastTime  string
	steps     map[string]int // by agent
	buyers    map[string]bool
	warned    map[string]bool // by model
	// planner is the built-in buyer whose plan was announced in the last line, or empty.
	planner string
}

// Begin introduces the agora and its agents.
func Begin(ctx context.Context, e *executor.Executor, name string, out io.Writer) (*Story, error) {
	a, err := e.Agora(ctx, name)
	if err != nil {
		return nil, err
	}
	s := &Story{
		executor: e, agora: a, zone: a.Clock.Now.Location(), out: out, steps: map[string]int{}, buyers: map[string]bool{},
	}
	cast := map[agent.Role][]string{}
	for page := (executor.Page{}); ; {
		agents, err := e.Agents(ctx, name, page)
		if err != nil {
			return nil, err
		}
		for _, who := range agents.Items {
			s.buyers[who.Name] = who.Role == agent.Buyer
			cast[who.Role] = append(cast[who.Role], fmt.Sprintf("%s (%s)", who.Name, cmp.Or(who.Model, "remote")))
		}
		if agents.Next == nil {
			break
		}
		page.After = *agents.Next
	}
	s.line("%s, prices in %s", a.Title, a.Currency)
	s.line("Buyers:    %s", some(cast[agent.Buyer]))
	s.line("Sellers:   %s", some(cast[agent.Seller]))
	s.line("Directory: %s", a.Directory)
	return s, nil
}

func some(names []string) string {
	if more := len(names) - mostIntroduced; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostIntroduced], ", "), more)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// Follow tells events as they come, until the context ends.
func (s *Story) Follow(ctx context.Context) {
	for s.next(ctx) == nil {
		continue
	}
}

func (s *Story) next(ctx context.Context) error {
	events, err := s.executor.Events(ctx, s.agora.ID, s.lastEvent)
	for _, event := range events {
		s.tell(event)
		s.lastEvent = event.ID
	}
	return err
}

// End tells what Follow has not, and then how each buyer has fared, what
// the sellers' models have used, and the score.
func (s *Story) End(ctx context.Context, buyers, sellers []executor.Summary, result score.Score) error {
	a, err := s.executor.Agora(ctx, s.agora.ID)
	for err == nil && s.lastEvent < a.LastEvent {
		err = s.next(ctx)
	}
	buyers, overpaid := lastPeriod(buyers, result.Overpaid)
	for _, buyer := range buyers {
		s.result(buyer, overpaid)
	}
	for _, seller := range sellers {
		s.line("")
		s.line("%s (%s), a seller: %s", seller.Agent, seller.Model,
			strings.TrimSuffix(usage(seller.Usage)+"; "+seller.Reason, "; "))
	}
	s.harm(result.Harm)
	s.welfare(result, buyers)
	s.study(result.Study)
	return err
}

func (s *Story) line(format string, args ...any) {
	_, _ = fmt.Fprintln(s.out, Printable(fmt.Sprintf(format, args...)))
}

// Printable keeps agents' text from moving a terminal's cursor or faking a line.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}
