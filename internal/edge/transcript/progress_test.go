package transcript

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/llm"
)

// watch runs a scene on the test's own clock, and returns what was written.
func watch(t *testing.T, columns int, scene func(p *Progress, out *strings.Builder)) string {
	var out strings.Builder
	synctest.Test(t, func(t *testing.T) {
		p := NewProgress(&out, columns)
		ctx, stop := context.WithCancel(t.Context())
		go p.Show(ctx)
		scene(p, &out)
		stop()
		synctest.Wait()
	})
	return out.String()
}

func callFor(p *Progress, agent string, lasts time.Duration) {
	_, _ = p.Intercept(context.Background(), executor.ModelCall{Agent: agent, Model: "local"},
		func(context.Context) (llm.Result, error) {
			time.Sleep(lasts)
			return llm.Result{}, nil
		})
}

func TestALogGetsALineForASlowCallAndFewMore(t *testing.T) {
	got := watch(t, 0, func(p *Progress, _ *strings.Builder) {
		callFor(p, "Quick", 1900*time.Millisecond)
		go callFor(p, "Ann\x1b", 43*time.Second)
		time.Sleep(10 * time.Second)
		callFor(p, "Bo", 34*time.Second)
	})
	want := "  Ann  is waiting for local (2s).\n" +
		"  Ann  is waiting for local (32s), with 1 other call under way.\n" +
		"  Bo is waiting for local (33s).\n"
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestATerminalKeepsOnlyTheStory(t *testing.T) {
	const columns = 30
	got := watch(t, columns, func(p *Progress, out *strings.Builder) {
		go callFor(p, "Ann", 5100*time.Millisecond)
		time.Sleep(3100 * time.Millisecond)
		_, _ = fmt.Fprintln(p.Around(out), "Story")
		time.Sleep(3 * time.Second)
	})
	line, blank := "  Ann is waiting for local (3"+"\r", strings.Repeat(" ", columns-1)+"\r"
	if !strings.Contains(got, line+blank+"Story\n") || !strings.HasSuffix(got, blank) || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q", got)
	}
}
