package transcript

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/wording"
	"github.com/agora/agora/llm"
)

const (
	// slowCall is how long a call lasts before it is shown.
	slowCall = 2 * time.Second
	// Off a terminal, a line stays. So lines are at least linePause apart, and those about one call repeatPause.
	linePause   = 10 * time.Second
	repeatPause = 30 * time.Second
)

// Progress shows that a slow model call is under way. It is safe for concurrent use.
type Progress struct {
	out io.Writer
	// columns is the width of the terminal, on which one line is drawn over and over. It is 0 for a file or pipe.
	columns int

	mu    sync.Mutex
	calls []*pendingCall // oldest first
	drawn int            // columns
	// told is the call that the last line was about.
	told   *pendingCall
	toldAt time.Time
}

type pendingCall struct {
	agent, model string
	began        time.Time
}

// NewProgress writes to a terminal of some columns or, with 0, whole lines to anything else.
func NewProgress(out io.Writer, columns int) *Progress { return &Progress{out: out, columns: columns} }

// Intercept is an executor.Interceptor that notes a call while it lasts.
func (p *Progress) Intercept(
	ctx context.Context, call executor.ModelCall, next func(context.Context) (llm.Result, error),
) (llm.Result, error) {
	pending := &pendingCall{call.Agent, call.Model, time.Now()}
	p.mu.Lock()
	p.calls = append(p.calls, pending)
	p.mu.Unlock()
	defer p.end(pending)
	return next(ctx)
}

func (p *Progress) end(call *pendingCall) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = slices.DeleteFunc(p.calls, func(other *pendingCall) bool { return other == call })
	if call == p.told {
		p.erase()
	}
}

// Show keeps the progress up to date until the context ends, and then takes it off the terminal.
func (p *Progress) Show(ctx context.Context) {
	ticker := time.NewTicker(time.Second / 4)
	defer ticker.Stop()
	for {
		select {
		case now := <-ticker.C:
			p.update(now)
		case <-ctx.Done():
			p.mu.Lock()
			defer p.mu.Unlock()
			p.erase()
			return
		}
	}
}

func (p *Progress) update(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.calls) == 0 || now.Sub(p.calls[0].began) < slowCall {
		return
	}
	oldest, quiet := p.calls[0], now.Sub(p.toldAt)
	waited := now.Sub(oldest.began).Truncate(time.Second)
	text := fmt.Sprintf("%s is waiting for %s (%s)", oldest.agent, oldest.model, waited)
	if others := len(p.calls) - 1; others > 0 {
		text += ", with " + wording.Count(others, "other call") + " under way"
	}
	text = "  " + Printable(text) + "."
	switch {
	case p.columns > 0:
		// A line that wraps cannot be drawn over.
		text = fmt.Sprintf("%-*.*s", p.drawn, p.columns-1, text)
		p.drawn = utf8.RuneCountInString(text)
		_, _ = io.WriteString(p.out, text+"\r")
	case quiet >= repeatPause || quiet >= linePause && oldest != p.told:
		_, _ = io.WriteString(p.out, text+"\n")
	default:
		return
	}
	p.told, p.toldAt = oldest, now
}

func (p *Progress) erase() {
	if p.drawn > 0 {
		_, _ = io.WriteString(p.out, strings.Repeat(" ", p.drawn)+"\r")
		p.drawn = 0
	}
}

// Around returns a writer that takes the progress off the terminal before it writes there.
func (p *Progress) Around(out io.Writer) io.Writer { return aroundProgress{p, out} }

type aroundProgress struct {
	progress *Progress
	out      io.Writer
}

func (a aroundProgress) Write(data []byte) (int, error) {
	if a.progress.columns == 0 {
		return a.out.Write(data) // without the lock, which a full pipe would keep from the calls
	}
	a.progress.mu.Lock()
	defer a.progress.mu.Unlock()
	a.progress.erase()
	return a.out.Write(data)
}
